{{/* Short enough for the longest suffix, and for a StatefulSet's revision label. */}}
{{- define "loremesh.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-loremesh" .Release.Name) (contains "loremesh" .Release.Name) -}}
{{- $name = .Values.fullnameOverride | default $name | replace "." "-" -}}
{{- if not (regexMatch "^[a-z]" $name) }}{{ $name = printf "loremesh-%s" $name }}{{ end -}}
{{- if gt (len $name) 42 -}}
{{- printf "%s-%s" (trunc 35 $name) (sha256sum $name | trunc 6) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end }}

{{/* These three take (list $ COMPONENT). */}}
{{- define "loremesh.selector" -}}
app.kubernetes.io/name: loremesh
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "loremesh.labels" -}}
{{- $root := first . -}}
{{ include "loremesh.selector" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "loremesh.metadata" -}}
{{- $root := first . -}}
name: {{ include "loremesh.fullname" $root }}-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "loremesh.labels" . | nindent 2 }}
{{- end }}

{{/* A Service's whole name, which the resolver finds without trying each search domain. */}}
{{- define "loremesh.host" -}}
{{- $root := first . -}}
{{ include "loremesh.fullname" $root }}-{{ last . }}.{{ $root.Release.Namespace }}.svc.{{ $root.Values.clusterDomain }}
{{- end }}
