{{- if include "loremesh.bundlesRedis" . }}
{{- $it := list . "redis" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
spec:
  selector:
    {{- include "loremesh.selector" $it | nindent 4 }}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "loremesh.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "loremesh.selector" $it | nindent 8 }}
    spec:
      {{- include "loremesh.bundledPod" . | nindent 6 }}
      containers:
        - name: redis
          image: {{ .Values.redis.bundled.image | quote }}
          args: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, allkeys-lru]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          resources:
            {{- toYaml .Values.redis.bundled.resources | nindent 12 }}
{{- end }}
