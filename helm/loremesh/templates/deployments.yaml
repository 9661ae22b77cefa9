{{- range $name, $service := include "loremesh.services" . | fromYaml }}
{{- $it := list $ $name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  # Long enough for its callers to find a new pod before an old one is stopped.
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "loremesh.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "loremesh.labels" $it | fromYaml) $service.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- /* A pod reads a Secret only as it starts, so a new URL must make new pods. */}}
        {{- $urls := dict "catalog" $.Values.database.url "game" $.Values.database.url "rules" $.Values.redis.url }}
        {{- merge (dict "checksum/url" (get $urls $name | sha256sum | trunc 8)) $service.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "loremesh.pod" (list $ $service) | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $service.drainSeconds $service.finishSeconds 5 }}
      # Peers are looked up by their whole names, every few seconds.
      dnsConfig:
        options: [{name: ndots, value: "3"}]
      {{- with $service.spreadOver }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "loremesh.selector" $it | nindent 14 }}
        {{- end }}
      {{- end }}
      {{- $volumes := $service.volumes }}
      {{- $mounts := $service.volumeMounts }}
      {{- with $.Values.meshTLS.secretName }}
      {{- $volumes = append $volumes (dict "name" "mesh-tls" "secret" (dict "secretName" .)) }}
      {{- $mounts = append $mounts (dict "name" "mesh-tls" "mountPath" "/etc/loremesh/mesh-tls" "readOnly" true) }}
      {{- end }}
      containers:
        - name: {{ $name }}
          {{- include "loremesh.container" $ | nindent 10 }}
          args: [serve, {{ $name }}]
          env:
            {{- include "loremesh.env" (list (include "loremesh.settings" $it | fromYaml) $service.env) | trim | nindent 12 }}
          ports:
            - {name: grpc, containerPort: {{ $service.port }}}
            - {name: metrics, containerPort: 9464}
          # Five minutes, in which it may be migrating, if there is no Job for that.
          startupProbe:
            grpc: {port: {{ $service.port }}, service: liveness}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            grpc: {port: {{ $service.port }}}
            periodSeconds: 2
            timeoutSeconds: 2
          # Unlike readiness it asks nothing of the database, whose outage should restart no pod.
          livenessProbe:
            grpc: {port: {{ $service.port }}, service: liveness}
            timeoutSeconds: 5
          resources:
            {{- toYaml $service.resources | nindent 12 }}
          {{- with $mounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
