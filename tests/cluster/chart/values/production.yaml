# Every secret by reference, and everything turned on.
image: {repository: registry.example/loremesh, tag: "1.2", pullSecrets: [registry]}
defaults:
  nodeSelector: {pool: games}
  tolerations: [{key: games, operator: Exists}]
  podLabels: {team: games}
  podAnnotations: {example.com/owner: games}
  disruptionBudget: {maxUnavailable: 25%}
services:
  game:
    autoscaling: {maxReplicas: 20}
    env: {LOREMESH_NARRATOR__OPTIONS: '{"temperature": 0.7}'}
  gateway:
    env: {LOREMESH_LIMITS__BURST: 1000000}
database:
  existingSecret: {name: mine, key: database}
redis:
  existingSecret: {name: mine, key: redis}
adminKey:
  existingSecret: {name: mine}
meshSecret:
  existingSecret: {name: mine}
meshTLS: {secretName: mesh-tls}
narrator:
  url: http://model.example:8080/v1
  model: teller
  existingSecret: {name: mine, key: narrator}
service: {port: 80}
ingress: {enabled: true, className: public, host: games.example, tlsSecretName: games-tls}
telemetry:
  otlpEndpoint: http://collector.example:4317
  sampleRatio: 0.1
  podMonitor: {enabled: true, labels: {release: monitoring}}
  prometheusRule: {enabled: true, labels: {release: monitoring}}
networkPolicy:
  clients:
    from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
  database:
    to: [{ipBlock: {cidr: 192.0.2.0/24}}]
    port: 6432
