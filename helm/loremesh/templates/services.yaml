{{- range $name, $service := include "loremesh.mesh" . | fromYaml }}
---
# Headless: its name gives each ready pod's address, and callers balance over those.
apiVersion: v1
kind: Service
metadata:
  {{- include "loremesh.metadata" (list $ $name) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "loremesh.selector" (list $ $name) | nindent 4 }}
  ports:
    - {name: grpc, port: {{ $service.port }}, targetPort: grpc}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "loremesh.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "loremesh.labels" (list . "gateway") | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "loremesh.selector" (list . "gateway") | nindent 4 }}
  ports:
    - {name: api, port: {{ .Values.service.port }}, targetPort: grpc}
