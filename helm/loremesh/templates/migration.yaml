{{- define "loremesh.migrationPod" -}}
{{- $catalog := (include "loremesh.services" . | fromYaml).catalog -}}
metadata:
  labels:
    {{- merge (include "loremesh.labels" (list . "migrate") | fromYaml) .Values.defaults.podLabels | toYaml | nindent 4 }}
  annotations:
    {{- merge (dict "checksum/url" (sha256sum .Values.database.url | trunc 8)) .Values.defaults.podAnnotations | toYaml | nindent 4 }}
spec:
  {{- include "loremesh.pod" (list . .Values.defaults) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: migrate
      {{- include "loremesh.container" . | nindent 6 }}
      args: [migrate]
      {{- /* It takes catalog's variables and volumes, which may hold the database's certificate. */}}
      env:
        {{- $settings := dict "LOREMESH_DATABASE__URL" (include "loremesh.databaseRef" . | fromJson) }}
        {{- include "loremesh.env" (list $settings $catalog.env) | trim | nindent 8 }}
      resources:
        {{- toYaml .Values.defaults.resources | nindent 8 }}
      {{- with $catalog.volumeMounts }}
      volumeMounts:
        {{- toYaml . | nindent 8 }}
      {{- end }}
  {{- with $catalog.volumes }}
  volumes:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- if .Values.migration.enabled }}
{{- $pod := include "loremesh.migrationPod" . }}
# Not a hook, which would run before its Secret, its NetworkPolicy and a bundled database exist.
# A Job's pod cannot be changed, so the Job is named after it.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "loremesh.fullname" . }}-migrate-{{ sha256sum $pod | trunc 6 }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "loremesh.labels" (list . "migrate") | nindent 4 }}
spec:
  backoffLimit: 8
  template:
    {{- $pod | nindent 4 }}
{{- end }}
