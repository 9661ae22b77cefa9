{{- if include "loremesh.bundlesPostgres" . }}
{{- $it := list . "postgres" }}
{{- $name := printf "%s-postgres" (include "loremesh.fullname" .) }}
{{- $password := lookup "v1" "Secret" .Release.Namespace $name | dig "data" "password" (randAlphaNum 32 | b64enc) | b64dec }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
  annotations:
    # The volume outlives the release, and is of no use without its password.
    helm.sh/resource-policy: keep
data:
  password: {{ b64enc $password }}
  database-url: {{ printf "postgres://loremesh:%s@%s:5432/loremesh" $password (include "loremesh.host" $it) | b64enc }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "loremesh.selector" $it | nindent 4 }}
  ports:
    - {name: postgres, port: 5432}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
spec:
  serviceName: {{ $name }}
  selector:
    matchLabels:
      {{- include "loremesh.selector" $it | nindent 6 }}
  template:
    metadata:
      # Without the chart's version, so that an upgrade does not restart it.
      labels:
        {{- include "loremesh.selector" $it | nindent 8 }}
    spec:
      {{- include "loremesh.bundledPod" . | nindent 6 }}
      containers:
        - name: postgres
          image: {{ .Values.database.bundled.image | quote }}
          args: [postgres, -c, max_connections=200]
          env:
            - {name: POSTGRES_USER, value: loremesh}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ $name }}, key: password}
            # A volume's top folder belongs to root.
            - {name: PGDATA, value: /var/lib/postgresql/data/loremesh}
          ports:
            - {name: postgres, containerPort: 5432}
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=loremesh]
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          resources:
            {{- toYaml .Values.database.bundled.resources | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.database.bundled.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.database.bundled.storage }}}
{{- end }}
