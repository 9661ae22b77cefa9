# docs/alerts.md says what to do about each. They expect the scrape job to be called `loremesh`,
# and a `component` label that names each target's service.
groups:
  - name: loremesh
    rules:
      - alert: LoremeshDown
        expr: absent(up{job="loremesh", component="gateway"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway is running.

      - alert: LoremeshServiceUnreachable
        expr: max by (namespace, component, peer) (loremesh_peer_replicas{job="loremesh"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.component }} can reach no replica of {{ $labels.peer }}."

      - alert: LoremeshReplicaDown
        expr: up{job="loremesh"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.component }} replica at {{ $labels.instance }} does not answer."

      - alert: LoremeshCallsFailing
        expr: |
          sum by (namespace, component) (rate(loremesh_call_duration_seconds_count{job="loremesh", code=~"internal|unavailable|deadline|untrusted"}[5m]))
            / sum by (namespace, component) (rate(loremesh_call_duration_seconds_count{job="loremesh"}[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.component }} fails {{ $value | humanizePercentage }} of its calls."

      - alert: LoremeshTurnsSlow
        expr: |
          histogram_quantile(0.95, sum by (namespace, phase, le) (rate(loremesh_turn_duration_seconds_bucket{job="loremesh"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One turn in twenty takes over a second to {{ $labels.phase }}."

      - alert: LoremeshOverloaded
        expr: sum by (namespace, component) (rate(loremesh_refusals_total{job="loremesh", code="busy"}[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.component }} is turning calls away."

      - alert: LoremeshKeysRefused
        expr: sum by (namespace, code) (rate(loremesh_refusals_total{job="loremesh", code=~"unauthenticated|rate-limited"}[5m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Calls keep being refused as {{ $labels.code }}."

      - alert: LoremeshCacheMissing
        expr: |
          sum by (namespace, component, cache) (rate(loremesh_cache_lookups_total{job="loremesh", result="miss"}[10m])) > 1
            and
          sum by (namespace, component, cache) (rate(loremesh_cache_lookups_total{job="loremesh", result="miss"}[10m]))
            / sum by (namespace, component, cache) (rate(loremesh_cache_lookups_total{job="loremesh"}[10m])) > 0.5
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.cache }} cache of {{ $labels.component }} misses more often than it hits."

      - alert: LoremeshFetchesFailing
        expr: sum by (namespace) (increase(loremesh_fetches_total{job="loremesh", outcome!="ok"}[30m])) > 5
        labels: {severity: warning}
        annotations:
          summary: Fetches from package indexes are failing.
