{{/* The user's Secret, or else the chart's. Takes (list $ EXISTING_SECRET OUR_SUFFIX OUR_KEY). */}}
{{- define "loremesh.secretRef" -}}
{{- $existing := index . 1 -}}
{{- $ours := dict "name" (printf "%s-%s" (include "loremesh.fullname" (first .)) (index . 2)) "key" (index . 3) -}}
{{- dict "secretKeyRef" (ternary $ours $existing (empty $existing.name)) | toJson -}}
{{- end }}

{{- define "loremesh.adminKeyRef" -}}
{{- include "loremesh.secretRef" (list . .Values.adminKey.existingSecret "secrets" "admin-key") -}}
{{- end }}

{{- define "loremesh.databaseRef" -}}
{{- $secret := ternary "secrets" "postgres" (empty (include "loremesh.bundlesPostgres" .)) -}}
{{- include "loremesh.secretRef" (list . .Values.database.existingSecret $secret "database-url") -}}
{{- end }}

{{/* One service's settings, as a map of variables. Takes (list $ SERVICE). */}}
{{- define "loremesh.settings" -}}
{{- $root := first . -}}
{{- $name := last . -}}
{{- $values := $root.Values -}}
{{- $services := include "loremesh.services" $root | fromYaml -}}
{{- $service := get $services $name -}}
LOREMESH_LISTEN: 0.0.0.0:{{ $service.port }}
LOREMESH_LOG__LEVEL: {{ $values.log.level }}
LOREMESH_LOG__FORMAT: {{ $values.log.format }}
LOREMESH_SHUTDOWN__DRAIN_MS: {{ mul $service.drainSeconds 1000 }}
LOREMESH_SHUTDOWN__DEADLINE_MS: {{ mul $service.finishSeconds 1000 }}
LOREMESH_MESH__SECRET: {{ include "loremesh.secretRef" (list $root $values.meshSecret.existingSecret "secrets" "mesh-secret") }}
LOREMESH_TELEMETRY__METRICS_LISTEN: 0.0.0.0:9464
{{- with $values.telemetry.otlpEndpoint }}
LOREMESH_TELEMETRY__OTLP_ENDPOINT: {{ quote . }}
LOREMESH_TELEMETRY__SAMPLE_RATIO: {{ $values.telemetry.sampleRatio }}
{{- end }}
{{- $scheme := ternary "http" "https" (empty $values.meshTLS.secretName) }}
{{- range $service.calls }}
LOREMESH_PEERS__{{ upper . }}: {{ $scheme }}://{{ include "loremesh.host" (list $root .) }}:{{ (get $services .).port }}
{{- end }}
{{- if $values.meshTLS.secretName }}
LOREMESH_MESH__TLS__CERT_FILE: /etc/loremesh/mesh-tls/tls.crt
LOREMESH_MESH__TLS__KEY_FILE: /etc/loremesh/mesh-tls/tls.key
LOREMESH_MESH__TLS__CA_FILE: /etc/loremesh/mesh-tls/ca.crt
LOREMESH_MESH__TLS__MUTUAL: {{ $values.meshTLS.mutual }}
{{- end }}
{{- if has $name (list "catalog" "game") }}
LOREMESH_DATABASE__URL: {{ include "loremesh.databaseRef" $root }}
LOREMESH_DATABASE__MAX_CONNECTIONS: {{ $values.database.maxConnections }}
LOREMESH_DATABASE__MIGRATE: {{ not $values.migration.enabled }}
{{- end }}
{{- if eq $name "catalog" }}
LOREMESH_KEYS__ADMIN: {{ include "loremesh.adminKeyRef" $root }}
{{- end }}
{{- if and (eq $name "rules") $values.redis.enabled }}
LOREMESH_REDIS__URL: {{ include "loremesh.secretRef" (list $root $values.redis.existingSecret "secrets" "redis-url") }}
{{- end }}
{{- if and (eq $name "game") $values.narrator.url }}
LOREMESH_NARRATOR__URL: {{ quote $values.narrator.url }}
LOREMESH_NARRATOR__MODEL: {{ quote $values.narrator.model }}
{{- if $values.narrator.existingSecret.name }}
LOREMESH_NARRATOR__KEY: {{ dict "secretKeyRef" $values.narrator.existingSecret | toJson }}
{{- end }}
{{- end }}
{{- end }}

{{/* A container's `env`. Takes (list THE_CHARTS_VARIABLES THE_USERS); the user's win. */}}
{{- define "loremesh.env" -}}
{{- $variables := first . -}}
{{- range $name, $value := last . }}{{ $_ := set $variables $name $value }}{{ end -}}
{{- range $name, $value := $variables }}
- name: {{ quote $name }}
  {{- if kindIs "map" $value }}
  valueFrom: {{ toJson $value }}
  {{- else }}
  {{- /* toJson, since `quote` alone would write a million as 1e+06. */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
  {{- end }}
{{- end }}
{{- end }}
