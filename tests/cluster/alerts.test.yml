# For `promtool test rules`. Each alert fires on the trouble that it names, and not beside it.
rule_files: [../../helm/loremesh/files/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="loremesh", component="gateway", instance="a"}', values: 1x10 0x10}
      - {series: 'up{job="loremesh", component="game", instance="b"}', values: 1x21}
      - {series: 'loremesh_peer_replicas{job="loremesh", component="game", peer="story"}', values: 2x10 0x10}
      - {series: 'loremesh_peer_replicas{job="loremesh", component="game", peer="world"}', values: 2x10 1x10}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 10m}
      - expr: count by (alertname, component, peer) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="LoremeshDown"}', value: 1}
          - {labels: '{alertname="LoremeshReplicaDown", component="gateway"}', value: 1}
          - {labels: '{alertname="LoremeshServiceUnreachable", component="game", peer="story"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'up{job="loremesh", component="gateway"}', values: 1x60}
      - {series: 'loremesh_call_duration_seconds_count{job="loremesh", component="game", code="ok"}', values: 0+900x60}
      - {series: 'loremesh_call_duration_seconds_count{job="loremesh", component="game", code="internal"}', values: 0+30x60}
      - {series: 'loremesh_call_duration_seconds_count{job="loremesh", component="catalog", code="not-found"}', values: 0+90x60}
      - {series: 'loremesh_turn_duration_seconds_bucket{job="loremesh", phase="begin", le="0.5"}', values: 0+99x60}
      - {series: 'loremesh_turn_duration_seconds_bucket{job="loremesh", phase="begin", le="2.5"}', values: 0+100x60}
      - {series: 'loremesh_turn_duration_seconds_bucket{job="loremesh", phase="begin", le="+Inf"}', values: 0+100x60}
      - {series: 'loremesh_turn_duration_seconds_bucket{job="loremesh", phase="commit", le="0.5"}', values: 0+80x60}
      - {series: 'loremesh_turn_duration_seconds_bucket{job="loremesh", phase="commit", le="2.5"}', values: 0+100x60}
      - {series: 'loremesh_turn_duration_seconds_bucket{job="loremesh", phase="commit", le="+Inf"}', values: 0+100x60}
      - {series: 'loremesh_refusals_total{job="loremesh", component="rules", code="busy"}', values: 0+30x60}
      - {series: 'loremesh_refusals_total{job="loremesh", component="gateway", code="rate-limited"}', values: 0+120x60}
      - {series: 'loremesh_refusals_total{job="loremesh", component="gateway", code="unauthenticated"}', values: 0+2x60}
      - {series: 'loremesh_cache_lookups_total{job="loremesh", cache="worlds", result="miss"}', values: 0+120x60}
      - {series: 'loremesh_cache_lookups_total{job="loremesh", cache="worlds", result="hit"}', values: 0+60x60}
      - {series: 'loremesh_cache_lookups_total{job="loremesh", cache="stories", result="miss"}', values: 0+120x60}
      - {series: 'loremesh_cache_lookups_total{job="loremesh", cache="stories", result="hit"}', values: 0+900x60}
      - {series: 'loremesh_fetches_total{job="loremesh", outcome="failed"}', values: 0+1x60}
    promql_expr_test:
      - expr: count by (alertname, component, phase, code, cache) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="LoremeshCallsFailing", component="game"}', value: 1}
          - {labels: '{alertname="LoremeshTurnsSlow", phase="commit"}', value: 1}
          - {labels: '{alertname="LoremeshOverloaded", component="rules"}', value: 1}
          - {labels: '{alertname="LoremeshKeysRefused", code="rate-limited"}', value: 1}
          - {labels: '{alertname="LoremeshCacheMissing", cache="worlds"}', value: 1}
          - {labels: '{alertname="LoremeshFetchesFailing"}', value: 1}
