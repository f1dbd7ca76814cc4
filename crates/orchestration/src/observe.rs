//! Metrics, spans and log lines for each new entry. Only the replica that wrote it counts it.

use briefwire_bus::Incoming;
use briefwire_engine::{Cause, Command, Entry, Event, Spec};
use briefwire_protocol::{Agent, Delivery, Output, RunSettings};
use briefwire_runtime::metrics::{self, word};
use briefwire_runtime::{Registry, Span};

use crate::Orchestrator;

impl Orchestrator {
    /// `log` ends with the new entry, and `message` brought its event.
    pub(crate) fn observe(&self, spec: &Spec, log: &[Entry], message: Option<&Incoming>) {
        let (Some(first), Some(entry)) = (log.first(), log.last()) else { return };
        let (run, root) = (&spec.run_id, spec.span());
        let _span = tracing::info_span!("run", %run, trace = root.trace_id).entered();
        if let Event::Delivered { task, attempt, delivery } = &entry.event
            && let Some(agent) = self.workflows().agent(task)
        {
            let ordered = log.iter().find(|entry| entry.order(task, *attempt).is_some());
            let took = entry.at - ordered.unwrap_or(first).at;
            metrics::step_seconds(agent).record(took.as_seconds_f64());
            count_delivery(agent, delivery);
        }
        if let Event::Spent { task, calls } = &entry.event
            && let Some(agent) = self.workflows().agent(task)
        {
            metrics::count_spending(agent, calls);
        }
        let span = |name: &str, context, parent, start, error| Span {
            name: name.to_owned(),
            context,
            parent,
            start,
            end: entry.at,
            attributes: vec![("briefwire.run_id", run.to_string())],
            error,
        };
        let trace = |span: &dyn Fn() -> Span| self.worker.trace(spec.binding.offline, span);
        if let Some(message) = message.filter(|_| log.len() > 1) {
            // A person's decision may come in a trace of its own.
            let sender = message.span.clone().filter(|span| span.trace_id == root.trace_id);
            let parent = sender.unwrap_or_else(|| root.clone());
            let start = message.stored_at.min(entry.at);
            trace(&|| {
                span("decide", parent.child(&message.identity), Some(parent.clone()), start, None)
            });
        }
        for command in &entry.commands {
            count_command(command, &spec.binding, self.workflows());
            if let Command::Finish(done) = command {
                tracing::info!(status = word(&done.status), "run ended");
                metrics::runs(done.status).increment(1);
                metrics::run_seconds().record((entry.at - first.at).as_seconds_f64());
                let error = || done.error.as_ref().map(|it| spec.binding.for_operator(it).into());
                trace(&|| span("run", root.clone(), spec.caller_span.clone(), first.at, error()));
            }
        }
    }
}

fn count_delivery(agent: &Agent, delivery: &Delivery) {
    metrics::count_spending(agent, &delivery.calls);
    delivery.error.iter().for_each(|failure| metrics::failures(word(&failure.class)).increment(1));
    match &delivery.output {
        Some(Output::Evaluation(evaluation)) => metrics::count_evaluation(evaluation),
        Some(Output::Ledger { conflicts, .. }) => {
            conflicts.iter().for_each(|it| metrics::conflicts(word(&it.resolution)).increment(1));
        }
        _ => {}
    }
}

fn count_command(command: &Command, binding: &RunSettings, workflows: Registry) {
    match command {
        Command::Assign(order) if matches!(order.cause, Cause::Revision | Cause::FullRetry) => {
            workflows.agent(&order.task).iter().for_each(|it| metrics::revisions(it).increment(1));
        }
        Command::Withdraw { task, failure: Some(failure), .. } => {
            tracing::warn!(%task, "{}", binding.for_operator(&failure.message));
            metrics::failures(word(&failure.class)).increment(1);
        }
        Command::Escalate { task, escalation } => {
            tracing::info!(%task, "escalated: {}", binding.for_operator(&escalation.summary));
            metrics::escalations(word(&escalation.reason)).increment(1);
        }
        _ => {}
    }
}
