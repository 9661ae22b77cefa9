{{/* A URL's port, or its scheme's. Takes (list URL PORT_WITH_NO_URL). */}}
{{- define "loremesh.portOf" -}}
{{- $url := urlParse (first .) -}}
{{- $usual := dict "http" 80 "https" 443 "postgres" 5432 "postgresql" 5432 "redis" 6379 "rediss" 6379 -}}
{{- regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (get $usual $url.scheme) | default (last .) -}}
{{- end }}

{{/* A rule for pods of this release. Takes (list $ "to" or "from" COMPONENT PORT). */}}
{{- define "loremesh.podRule" -}}
{{- $selector := include "loremesh.selector" (list (first .) (index . 2)) | fromYaml -}}
- {{ index . 1 }}: [{podSelector: {matchLabels: {{ toJson $selector }}}}]
  ports: [{port: {{ last . }}}]
{{- end }}

{{/* A rule for peers that the user lists. Takes (list "to" or "from" PEERS PORT). */}}
{{- define "loremesh.outsideRule" -}}
- ports: [{port: {{ last . }}}]
  {{- if index . 1 }}
  {{ first . }}: {{ index . 1 | toJson }}
  {{- end }}
{{- end }}

{{- define "loremesh.egress" -}}
{{- $root := first . -}}
{{- $name := last . -}}
{{- $values := $root.Values -}}
{{- $policy := $values.networkPolicy -}}
{{- $mesh := include "loremesh.mesh" $root | fromYaml -}}
- ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
  {{- with $policy.dns.to }}
  to: {{ toJson . }}
  {{- end }}
{{- range ternary (list "gateway") (dig $name "calls" list $mesh) (eq $name "test") }}
{{ include "loremesh.podRule" (list $root "to" . (get $mesh .).port) }}
{{- end }}
{{- if has $name (list "catalog" "game" "migrate") }}
{{- if include "loremesh.bundlesPostgres" $root }}
{{ include "loremesh.podRule" (list $root "to" "postgres" 5432) }}
{{- else }}
{{ include "loremesh.outsideRule" (list "to" $policy.database.to (include "loremesh.portOf" (list $values.database.url $policy.database.port))) }}
{{- end }}
{{- end }}
{{- if and (eq $name "rules") $values.redis.enabled }}
{{- if include "loremesh.bundlesRedis" $root }}
{{ include "loremesh.podRule" (list $root "to" "redis" 6379) }}
{{- else }}
{{ include "loremesh.outsideRule" (list "to" $policy.redis.to (include "loremesh.portOf" (list $values.redis.url $policy.redis.port))) }}
{{- end }}
{{- end }}
{{- if eq $name "catalog" }}
{{ include "loremesh.outsideRule" (list "to" $policy.indexes.to $policy.indexes.port) }}
{{- end }}
{{- if and (eq $name "game") $values.narrator.url }}
{{ include "loremesh.outsideRule" (list "to" $policy.narrator.to (include "loremesh.portOf" (list $values.narrator.url 0))) }}
{{- end }}
{{- if and (hasKey $mesh $name) $values.telemetry.otlpEndpoint }}
{{ include "loremesh.outsideRule" (list "to" $policy.telemetry.to (include "loremesh.portOf" (list $values.telemetry.otlpEndpoint 0))) }}
{{- end }}
{{- end }}

{{- define "loremesh.ingress" -}}
{{- $root := first . -}}
{{- $name := last . -}}
{{- $policy := $root.Values.networkPolicy -}}
{{- $mesh := include "loremesh.mesh" $root | fromYaml -}}
{{- with get $mesh $name }}
{{- $port := .port }}
{{ include "loremesh.outsideRule" (list "from" $policy.metrics.from 9464) }}
{{- range $caller, $service := $mesh }}
{{- if has $name $service.calls }}
{{ include "loremesh.podRule" (list $root "from" $caller $port) }}
{{- end }}
{{- end }}
{{- if eq $name "gateway" }}
{{ include "loremesh.outsideRule" (list "from" $policy.clients.from $port) }}
{{ include "loremesh.podRule" (list $root "from" "test" $port) }}
{{- end }}
{{- end }}
{{- if eq $name "postgres" }}
{{- range list "catalog" "game" "migrate" }}
{{ include "loremesh.podRule" (list $root "from" . 5432) }}
{{- end }}
{{- end }}
{{- if eq $name "redis" }}
{{ include "loremesh.podRule" (list $root "from" "rules" 6379) }}
{{- end }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $callers := concat (include "loremesh.mesh" . | fromYaml | keys | sortAlpha) (list "migrate" "test") }}
{{- $stores := list }}
{{- if include "loremesh.bundlesPostgres" . }}{{ $stores = append $stores "postgres" }}{{ end }}
{{- if include "loremesh.bundlesRedis" . }}{{ $stores = append $stores "redis" }}{{ end }}
{{- range concat $callers $stores }}
{{- $it := list $ . }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "loremesh.selector" $it | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with include "loremesh.ingress" $it | trim }}
  ingress:
    {{- nindent 4 . }}
  {{- end }}
  {{- if has . $callers }}
  egress:
    {{- include "loremesh.egress" $it | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
