groups:
  - name: briefwire
    rules:
      - alert: BriefwireNoOrchestrator
        expr: >-
          absent(briefwire_runs_at_work)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No orchestrator is running."
          runbook: docs/guides/runbook.md#briefwirenoorchestrator
      - alert: BriefwireQueueUnserved
        expr: >-
          max by (queue) (briefwire_queue_age_seconds{queue!="orchestrator-batch"}) > 300
          and max by (queue) (briefwire_queue_in_hand) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Nothing takes the work in {{ $labels.queue }}."
          runbook: docs/guides/runbook.md#briefwirequeueunserved
      - alert: BriefwireQueueSlow
        expr: >-
          max by (queue) (briefwire_queue_age_seconds{queue!="orchestrator-batch"}) > 600
          and max by (queue) (briefwire_queue_in_hand) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Work waits over ten minutes in {{ $labels.queue }}."
          runbook: docs/guides/runbook.md#briefwirequeueslow
      - alert: BriefwireRunsFailing
        expr: >-
          sum(increase(briefwire_runs_total{status="failed"}[30m])) > 2
          and sum(increase(briefwire_runs_total{status="failed"}[30m]))
            / sum(increase(briefwire_runs_total[30m])) > 0.2
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "Over a fifth of runs fail."
          runbook: docs/guides/runbook.md#briefwirerunsfailing
      - alert: BriefwireEscalationsWaiting
        expr: >-
          max by (reason) (briefwire_open_escalations) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "Runs wait for a person ({{ $labels.reason }})."
          runbook: docs/guides/runbook.md#briefwireescalationswaiting
      - alert: BriefwireDeadLetters
        expr: >-
          max(briefwire_kept_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "There are dead letters."
          runbook: docs/guides/runbook.md#briefwiredeadletters
      - alert: BriefwireProviderFailing
        expr: >-
          sum by (service) (increase(briefwire_provider_requests_total{outcome=~"failed|refused", service!="pages"}[15m])) > 5
          and sum by (service) (increase(briefwire_provider_requests_total{outcome=~"failed|refused"}[15m]))
            / sum by (service) (increase(briefwire_provider_requests_total[15m])) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Most requests to {{ $labels.service }} fail."
          runbook: docs/guides/runbook.md#briefwireproviderfailing
      - alert: BriefwireStorageFilling
        expr: >-
          max(briefwire_storage_used_ratio) > 0.7
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The broker is over 70% full. No run begins past 80%."
          runbook: docs/guides/runbook.md#briefwirestoragefilling
      - alert: BriefwireWorkersUnstable
        expr: >-
          sum(increase(briefwire_redeliveries_total{queue!~"courier-.*"}[15m])) > 20
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Work keeps changing hands."
          runbook: docs/guides/runbook.md#briefwireworkersunstable
      - alert: BriefwireQualityLow
        expr: >-
          sum(increase(briefwire_gate_verdicts_total{verdict="fail"}[3h])) > 5
          and sum(increase(briefwire_gate_verdicts_total{verdict="fail"}[3h]))
            / sum(increase(briefwire_gate_verdicts_total[3h])) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The gate fails most drafts."
          runbook: docs/guides/runbook.md#briefwirequalitylow
