{{- $it := list . "test" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data:
  {{- (.Files.Glob "files/turn.playtest.json").AsConfig | nindent 2 }}
---
# Plays a turn through every service with the first admin key, and deletes its game.
apiVersion: v1
kind: Pod
metadata:
  {{- include "loremesh.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  {{- include "loremesh.pod" (list . .Values.defaults) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: play
      {{- include "loremesh.container" . | nindent 6 }}
      args:
        - playtest
        - /playtest/turn.playtest.json
        - --server=http://{{ include "loremesh.fullname" . }}:{{ .Values.service.port }}
      env:
        - name: LOREMESH_KEY
          valueFrom: {{ include "loremesh.adminKeyRef" . }}
      resources:
        {{- toYaml .Values.defaults.resources | nindent 8 }}
      volumeMounts:
        - {name: playtest, mountPath: /playtest, readOnly: true}
  volumes:
    - name: playtest
      configMap: {name: {{ include "loremesh.fullname" . }}-test}
