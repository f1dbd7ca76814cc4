global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: briefwire
    # Docker answers a service's name with the address of each replica.
    dns_sd_configs:
      - names: [orchestrator, researcher, analyst, analyst-financial, synthesis, quality-gate, publisher, gateway]
        type: A
        port: 9464
        refresh_interval: 10s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: role
