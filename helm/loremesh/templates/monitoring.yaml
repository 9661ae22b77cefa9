{{- with .Values.telemetry.podMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "loremesh.metadata" (list $ "metrics") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- omit (include "loremesh.selector" (list $ "metrics") | fromYaml) "app.kubernetes.io/component" | toYaml | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
      # The labels that the alerts go by.
      relabelings:
        - {targetLabel: job, replacement: loremesh}
        - {targetLabel: component, sourceLabels: [__meta_kubernetes_pod_container_name]}
{{- end }}
{{- end }}
{{- with .Values.telemetry.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "loremesh.metadata" (list $ "alerts") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- $ours := printf "job=\"loremesh\", namespace=%q" $.Release.Namespace }}
  {{- $.Files.Get "files/alerts.yml" | replace "job=\"loremesh\"" $ours | nindent 2 }}
{{- end }}
{{- end }}
