{{- range $store := list "database" "redis" }}
{{- with get $.Values $store }}
{{- if and .url .existingSecret.name }}
{{- fail (printf "give %s.url or %s.existingSecret.name, not both" $store $store) }}
{{- end }}
{{- end }}
{{- end }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (printf "%s-secrets" (include "loremesh.fullname" .)) }}
{{- $data := dict }}
{{- range $key, $given := dict "admin-key" .Values.adminKey "mesh-secret" .Values.meshSecret }}
{{- if not $given.existingSecret.name }}
{{- $_ := set $data $key (dig "data" $key (randAlphaNum 48 | b64enc) $installed) }}
{{- end }}
{{- end }}
{{- with .Values.database.url }}
{{- $_ := set $data "database-url" (b64enc .) }}
{{- end }}
{{- if include "loremesh.bundlesRedis" . }}
{{- $_ := set $data "redis-url" (printf "redis://%s:6379" (include "loremesh.host" (list . "redis")) | b64enc) }}
{{- else if and .Values.redis.enabled .Values.redis.url }}
{{- $_ := set $data "redis-url" (b64enc .Values.redis.url) }}
{{- end }}
{{- with $data }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "loremesh.metadata" (list $ "secrets") | nindent 2 }}
data:
  {{- toYaml . | nindent 2 }}
{{- end }}
