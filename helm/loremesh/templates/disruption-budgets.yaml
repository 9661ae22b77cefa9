{{- range $name, $service := include "loremesh.services" . | fromYaml }}
{{- if $service.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "loremesh.metadata" (list $ $name) | nindent 2 }}
spec:
  maxUnavailable: {{ $service.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "loremesh.selector" (list $ $name) | nindent 6 }}
{{- end }}
{{- end }}
