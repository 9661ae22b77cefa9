# The Prometheus of Compose's telemetry profile.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: loremesh
    # Compose gives a service's name one address for each replica.
    dns_sd_configs:
      - names: [gateway, catalog, rules, story, world, game]
        type: A
        port: 9464
        refresh_interval: 10s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: component
