# Wherever `existingSecret: {name, key}` is offered, it names a Secret of yours to read the value from.

image:
  # Where you pushed the image that the Dockerfile builds.
  repository: loremesh
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Starts every name. By default the release's name, with "-loremesh" unless it has that word.
fullnameOverride: ""
clusterDomain: cluster.local

# What every service gets, unless its entry in `services` says otherwise.
defaults:
  # Not used while autoscaling is on.
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 6
    targetCPUPercent: 70
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 512Mi}
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  # Replicas are spread over these node labels where they can be.
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  # After SIGTERM a pod is unready but serves on for drainSeconds. Running calls then get finishSeconds.
  drainSeconds: 5
  finishSeconds: 20
  # More variables, such as LOREMESH_LIMITS__CALLS_PER_SECOND: 50. A value may be a `valueFrom`
  # source, such as {secretKeyRef: {name: a, key: b}}. These overrule the chart's own.
  env: {}
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

services:
  # These two may each hold two imports of 132 MiB.
  gateway:
    resources:
      limits: {memory: 1Gi}
  catalog:
    resources:
      limits: {memory: 2Gi}
    autoscaling:
      maxReplicas: 3
  rules: {}
  story: {}
  world: {}
  game:
    # Time for the narrator to finish a reply.
    finishSeconds: 120

# Give a postgres:// URL or a Secret that holds one. With neither, the chart runs one small
# PostgreSQL, for trying things out.
database:
  url: ""
  existingSecret: {name: "", key: url}
  # For each replica of catalog and game.
  maxConnections: 10
  bundled:
    image: postgres:17-bookworm
    storage: 2Gi
    storageClassName: ""
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}

# The same, with a redis:// or rediss:// URL. It is only a cache, and may be turned off.
redis:
  enabled: true
  url: ""
  existingSecret: {name: "", key: url}
  bundled:
    image: redis:7-bookworm
    resources:
      requests: {cpu: 25m, memory: 64Mi}
      limits: {memory: 256Mi}

# The chart makes these two at random and keeps them over upgrades. Tools that only render it,
# such as Argo CD, would make new ones each time: give those an existingSecret.
adminKey:
  existingSecret: {name: "", key: admin-key}
meshSecret:
  existingSecret: {name: "", key: mesh-secret}

# TLS between the services.
meshTLS:
  # A Secret with tls.crt, tls.key and ca.crt. The certificate names
  # FULLNAME-SERVICE.NAMESPACE.svc.CLUSTERDOMAIN for catalog, rules, story, world and game.
  secretName: ""
  mutual: true

# An OpenAI-compatible model for PlayTurn. With no URL, the built-in narrator tells the story.
narrator:
  url: ""
  model: ""
  existingSecret: {name: "", key: key}

# A Job that runs `loremesh migrate` whenever the image or the database changes. Without it,
# catalog and game migrate their own tables as they start.
migration:
  enabled: true

# The Service that clients call.
service:
  type: ClusterIP
  port: 7420
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  # Have your controller take bodies of 180 MB, and leave answers unbuffered.
  annotations: {}

log:
  level: info
  format: json

telemetry:
  # An OTLP/gRPC collector, such as http://collector.monitoring:4317.
  otlpEndpoint: ""
  sampleRatio: 1
  # For the Prometheus Operator. `labels` are those that your Prometheus selects by.
  podMonitor: {enabled: false, labels: {}}
  prometheusRule: {enabled: false, labels: {}}

# `from` and `to` are lists of NetworkPolicy peers. An empty list allows any address.
# `port` counts only where the chart sees no URL to read the port from.
networkPolicy:
  enabled: true
  clients: {from: []}
  metrics:
    from: [{namespaceSelector: {}}]
  dns: {to: []}
  database: {to: [], port: 5432}
  redis: {to: [], port: 6379}
  telemetry: {to: []}
  narrator: {to: []}
  # Package indexes, for catalog.
  indexes:
    port: 443
    to:
      - ipBlock:
          cidr: 0.0.0.0/0
          except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      - ipBlock:
          cidr: 2000::/3

# For Loremesh's own pods. They meet the `restricted` Pod Security Standard.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
