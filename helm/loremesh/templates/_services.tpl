{{/* The six services: each one's port, and whom it calls. */}}
{{- define "loremesh.mesh" -}}
gateway: {port: 7420, calls: [catalog, rules, story, world, game]}
game: {port: 7425, calls: [catalog, rules, story, world]}
rules: {port: 7422, calls: [catalog]}
story: {port: 7423, calls: [catalog]}
world: {port: 7424, calls: [catalog]}
catalog: {port: 7421, calls: []}
{{- end }}

{{/* The same, with each one's own values laid over the defaults. */}}
{{- define "loremesh.services" -}}
{{- $services := include "loremesh.mesh" . | fromYaml -}}
{{- range $name, $service := $services -}}
{{- $_ := mergeOverwrite $service (deepCopy $.Values.defaults) (deepCopy (get $.Values.services $name | default dict)) -}}
{{- end -}}
{{- toYaml $services -}}
{{- end }}

{{/* Each is "true" or empty. */}}
{{- define "loremesh.bundlesPostgres" -}}
{{- if not (or .Values.database.url .Values.database.existingSecret.name) }}true{{ end -}}
{{- end }}

{{- define "loremesh.bundlesRedis" -}}
{{- if and .Values.redis.enabled (not (or .Values.redis.url .Values.redis.existingSecret.name)) }}true{{ end -}}
{{- end }}

{{/* What the specs of all of Loremesh's own pods hold. Takes (list $ SERVICE_VALUES). */}}
{{- define "loremesh.pod" -}}
{{- $root := first . -}}
{{- include "loremesh.account" $root }}
securityContext:
  {{- toYaml $root.Values.podSecurityContext | nindent 2 }}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "loremesh.account" -}}
serviceAccountName: {{ include "loremesh.fullname" . }}-pods
automountServiceAccountToken: false
enableServiceLinks: false
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "loremesh.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
{{- end }}

{{/* For the bundled PostgreSQL and Redis, whose Debian images both have user 999. */}}
{{- define "loremesh.bundledPod" -}}
{{ include "loremesh.account" . }}
securityContext:
  runAsNonRoot: true
  runAsUser: 999
  runAsGroup: 999
  fsGroup: 999
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end }}
