# promtool test rules alerts.test.yml. Each alert fires on one input, and stays quiet on another.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - { series: 'briefwire_runs_at_work', values: 0 0 stale }
    alert_rule_test:
      - alertname: BriefwireNoOrchestrator
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "No orchestrator is running."
              runbook: docs/guides/runbook.md#briefwirenoorchestrator
  - interval: 1m
    input_series:
      - { series: 'briefwire_runs_at_work', values: 0x60 }
    alert_rule_test:
      - alertname: BriefwireNoOrchestrator
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_queue_age_seconds{queue="analyst-team"}', values: 0+60x60 }
      - { series: 'briefwire_queue_in_hand{queue="analyst-team"}', values: 0x60 }
    alert_rule_test:
      - alertname: BriefwireQueueUnserved
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: critical, queue: analyst-team }
            exp_annotations:
              summary: "Nothing takes the work in analyst-team."
              runbook: docs/guides/runbook.md#briefwirequeueunserved
  - interval: 1m
    input_series:
      - { series: 'briefwire_queue_age_seconds{queue="orchestrator-batch"}', values: 0+60x60 }
      - { series: 'briefwire_queue_in_hand{queue="orchestrator-batch"}', values: 0x60 }
    alert_rule_test:
      - alertname: BriefwireQueueUnserved
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_queue_age_seconds{queue="analyst-team"}', values: 700x60 }
      - { series: 'briefwire_queue_in_hand{queue="analyst-team"}', values: 4x60 }
    alert_rule_test:
      - alertname: BriefwireQueueSlow
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, queue: analyst-team }
            exp_annotations:
              summary: "Work waits over ten minutes in analyst-team."
              runbook: docs/guides/runbook.md#briefwirequeueslow
  - interval: 1m
    input_series:
      - { series: 'briefwire_queue_age_seconds{queue="analyst-team"}', values: 100x60 }
      - { series: 'briefwire_queue_in_hand{queue="analyst-team"}', values: 4x60 }
    alert_rule_test:
      - alertname: BriefwireQueueSlow
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_runs_total{status="failed"}', values: 0+1x60 }
      - { series: 'briefwire_runs_total{status="delivered"}', values: 0+1x60 }
    alert_rule_test:
      - alertname: BriefwireRunsFailing
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "Over a fifth of runs fail."
              runbook: docs/guides/runbook.md#briefwirerunsfailing
  - interval: 1m
    input_series:
      - { series: 'briefwire_runs_total{status="failed"}', values: 0+1x60 }
      - { series: 'briefwire_runs_total{status="delivered"}', values: 0+10x60 }
    alert_rule_test:
      - alertname: BriefwireRunsFailing
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_open_escalations{reason="material_conflict"}', values: 1x60 }
    alert_rule_test:
      - alertname: BriefwireEscalationsWaiting
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, reason: material_conflict }
            exp_annotations:
              summary: "Runs wait for a person (material_conflict)."
              runbook: docs/guides/runbook.md#briefwireescalationswaiting
  - interval: 1m
    input_series:
      - { series: 'briefwire_open_escalations{reason="material_conflict"}', values: 1x20 0x40 }
    alert_rule_test:
      - alertname: BriefwireEscalationsWaiting
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_kept_dead_letters', values: 1x60 }
    alert_rule_test:
      - alertname: BriefwireDeadLetters
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "There are dead letters."
              runbook: docs/guides/runbook.md#briefwiredeadletters
  - interval: 1m
    input_series:
      - { series: 'briefwire_kept_dead_letters', values: 1x10 0x50 }
    alert_rule_test:
      - alertname: BriefwireDeadLetters
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_provider_requests_total{service="tavily",outcome="failed"}', values: 0+2x60 }
      - { series: 'briefwire_provider_requests_total{service="tavily",outcome="answered"}', values: 0+1x60 }
    alert_rule_test:
      - alertname: BriefwireProviderFailing
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, service: tavily }
            exp_annotations:
              summary: "Most requests to tavily fail."
              runbook: docs/guides/runbook.md#briefwireproviderfailing
  - interval: 1m
    input_series:
      - { series: 'briefwire_provider_requests_total{service="tavily",outcome="failed"}', values: 0+2x60 }
      - { series: 'briefwire_provider_requests_total{service="tavily",outcome="answered"}', values: 0+9x60 }
    alert_rule_test:
      - alertname: BriefwireProviderFailing
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_storage_used_ratio', values: 0.75x60 }
    alert_rule_test:
      - alertname: BriefwireStorageFilling
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "The broker is over 70% full. No run begins past 80%."
              runbook: docs/guides/runbook.md#briefwirestoragefilling
  - interval: 1m
    input_series:
      - { series: 'briefwire_storage_used_ratio', values: 0.5x60 }
    alert_rule_test:
      - alertname: BriefwireStorageFilling
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_redeliveries_total{queue="analyst-team"}', values: 0+3x60 }
    alert_rule_test:
      - alertname: BriefwireWorkersUnstable
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "Work keeps changing hands."
              runbook: docs/guides/runbook.md#briefwireworkersunstable
  - interval: 1m
    input_series:
      - { series: 'briefwire_redeliveries_total{queue="analyst-team"}', values: 0+1x60 }
    alert_rule_test:
      - alertname: BriefwireWorkersUnstable
        eval_time: 45m
        exp_alerts: []
  - interval: 1m
    input_series:
      - { series: 'briefwire_gate_verdicts_total{verdict="fail"}', values: 0+2x60 }
      - { series: 'briefwire_gate_verdicts_total{verdict="pass"}', values: 0+1x60 }
    alert_rule_test:
      - alertname: BriefwireQualityLow
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "The gate fails most drafts."
              runbook: docs/guides/runbook.md#briefwirequalitylow
  - interval: 1m
    input_series:
      - { series: 'briefwire_gate_verdicts_total{verdict="fail"}', values: 0+1x60 }
      - { series: 'briefwire_gate_verdicts_total{verdict="pass"}', values: 0+2x60 }
    alert_rule_test:
      - alertname: BriefwireQualityLow
        eval_time: 45m
        exp_alerts: []
