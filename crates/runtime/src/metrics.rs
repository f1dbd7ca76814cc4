//! Every metric. A label's values come from a closed list, and each series is made when its role starts.

use briefwire_bus::{Depth, Queue};
use briefwire_domain::{RejectionReason, Resolution};
use briefwire_protocol::{
    Agent, Delivery, Dimension, EscalationReason, Evaluation, FailureClass, ModelCall, RunStatus,
    Verdict,
};
use briefwire_providers::{CallOutcome, Service};
use chrono::{DateTime, TimeDelta, Utc};
use metrics::{Counter, Histogram, counter, gauge, histogram};
use metrics_exporter_prometheus::{BuildError, Matcher, PrometheusBuilder, PrometheusHandle};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

const SECONDS: [f64; 14] =
    [0.05, 0.25, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 7200.0, 86400.0];
const SCORES: [f64; 10] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0];
const ENDINGS: [RunStatus; 4] =
    [RunStatus::Delivered, RunStatus::DeliveredWithCaveat, RunStatus::Failed, RunStatus::Cancelled];
const TRIES: [(CallOutcome, &str); 4] = [
    (CallOutcome::Answered, "answered"),
    (CallOutcome::Throttled, "throttled"),
    (CallOutcome::Failed, "failed"),
    (CallOutcome::Refused, "refused"),
];

pub(crate) fn install() -> Result<PrometheusHandle, BuildError> {
    PrometheusBuilder::new()
        .set_buckets(&SECONDS)?
        .set_buckets_for_metric(Matcher::Suffix("_score".to_owned()), &SCORES)?
        .install_recorder()
}

/// Makes the series of a process that does these agents' tasks.
pub(crate) fn start_worker(agents: &[&Agent]) {
    for agent in agents {
        _ = (tasks(agent, "delivered"), tasks(agent, "error"), task_seconds(agent));
        words::<RejectionReason>().for_each(|reason| _ = rejected_claims(agent, reason));
    }
    for service in Service::ALL {
        TRIES.into_iter().for_each(|(outcome, _)| _ = provider_requests(service, outcome));
    }
    _ = (cache_lookups(true), cache_lookups(false), repeated_calls());
}

/// Makes the series of an orchestrator.
pub fn start_orchestrator(agents: &[&Agent]) {
    ENDINGS.into_iter().for_each(|status| _ = runs(status));
    _ = (run_seconds(), rejected_requests(), duplicates_dropped(), unpriced_calls());
    for agent in agents {
        _ = (step_seconds(agent), revisions(agent), cost(agent));
        _ = (tokens(agent, "input"), tokens(agent, "output"));
    }
    Dimension::ALL.into_iter().for_each(|dimension| _ = gate_score(dimension));
    words::<Verdict>().for_each(|verdict| _ = verdicts(verdict));
    words::<Resolution>().for_each(|resolution| _ = conflicts(resolution));
    words::<FailureClass>().for_each(|class| _ = failures(class));
    words::<EscalationReason>().for_each(|reason| _ = escalations(reason));
    let empty = Depth { waiting: 0, in_hand: 0, since: None };
    Queue::all(agents).for_each(|queue| set_depth(&queue, &empty, Utc::now()));
    Service::ALL.into_iter().for_each(|service| set_breaker(service, false));
    set_open_escalations(&[]);
    set_broker_contents(BrokerContents::default());
}

/// An enum's value as a label.
pub fn word(value: &impl Serialize) -> String {
    briefwire_domain::word(value).to_lowercase()
}

/// All values of an enum, from its schema, so that a new one cannot be forgotten.
fn words<T: JsonSchema>() -> std::vec::IntoIter<String> {
    fn collect(schema: &Value) -> Vec<String> {
        let list = |key| schema[key].as_array().into_iter().flatten();
        let own = list("enum").chain([&schema["const"]]).filter_map(Value::as_str);
        own.map(str::to_lowercase).chain(list("oneOf").flat_map(collect)).collect()
    }
    collect(schemars::schema_for!(T).as_value()).into_iter()
}

fn tasks(agent: &Agent, outcome: &'static str) -> Counter {
    counter!("briefwire_tasks_total", "agent" => agent.slug, "outcome" => outcome)
}

fn task_seconds(agent: &Agent) -> Histogram {
    histogram!("briefwire_task_duration_seconds", "agent" => agent.slug)
}

fn rejected_claims(agent: &Agent, reason: String) -> Counter {
    counter!("briefwire_rejected_claims_total", "agent" => agent.slug, "reason" => reason)
}

pub(crate) fn count_task(agent: &Agent, delivery: &Delivery, took: TimeDelta) {
    tasks(agent, if delivery.error.is_some() { "error" } else { "delivered" }).increment(1);
    task_seconds(agent).record(took.as_seconds_f64());
    for claim in &delivery.rejected {
        rejected_claims(agent, word(&claim.reason)).increment(1);
    }
}

pub(crate) fn redeliveries(queue: &Queue) -> Counter {
    counter!("briefwire_redeliveries_total", "queue" => queue.name().to_owned())
}

pub(crate) fn dead_letters(queue: &Queue) -> Counter {
    counter!("briefwire_dead_letters_total", "queue" => queue.name().to_owned())
}

pub(crate) fn provider_requests(service: Service, outcome: CallOutcome) -> Counter {
    let outcome = TRIES.into_iter().find(|(it, _)| *it == outcome).map_or("", |(_, word)| word);
    counter!("briefwire_provider_requests_total", "service" => service.slug(), "outcome" => outcome)
}

pub(crate) fn cache_lookups(is_hit: bool) -> Counter {
    counter!("briefwire_cache_lookups_total", "result" => if is_hit { "hit" } else { "miss" })
}

pub(crate) fn repeated_calls() -> Counter {
    counter!("briefwire_repeated_calls_total")
}

pub fn runs(status: RunStatus) -> Counter {
    counter!("briefwire_runs_total", "status" => word(&status))
}

pub fn run_seconds() -> Histogram {
    histogram!("briefwire_run_duration_seconds")
}

pub fn step_seconds(agent: &Agent) -> Histogram {
    histogram!("briefwire_step_duration_seconds", "agent" => agent.slug)
}

pub fn rejected_requests() -> Counter {
    counter!("briefwire_rejected_requests_total")
}

pub fn duplicates_dropped() -> Counter {
    counter!("briefwire_duplicates_dropped_total")
}

pub fn revisions(agent: &Agent) -> Counter {
    counter!("briefwire_revisions_total", "agent" => agent.slug)
}

pub fn conflicts(resolution: String) -> Counter {
    counter!("briefwire_conflicts_total", "resolution" => resolution)
}

pub fn failures(class: String) -> Counter {
    counter!("briefwire_failed_attempts_total", "class" => class)
}

pub fn escalations(reason: String) -> Counter {
    counter!("briefwire_escalations_total", "reason" => reason)
}

fn gate_score(dimension: Dimension) -> Histogram {
    histogram!("briefwire_gate_score", "dimension" => word(&dimension))
}

fn verdicts(verdict: String) -> Counter {
    counter!("briefwire_gate_verdicts_total", "verdict" => verdict)
}

pub fn count_evaluation(evaluation: &Evaluation) {
    verdicts(word(&evaluation.verdict)).increment(1);
    for (dimension, score) in &evaluation.dimension_scores {
        gate_score(*dimension).record(*score);
    }
}

fn tokens(agent: &Agent, direction: &'static str) -> Counter {
    counter!("briefwire_tokens_total", "agent" => agent.slug, "direction" => direction)
}

/// Counters hold whole numbers.
fn cost(agent: &Agent) -> Counter {
    counter!("briefwire_cost_microdollars_total", "agent" => agent.slug)
}

fn unpriced_calls() -> Counter {
    counter!("briefwire_unpriced_calls_total")
}

pub fn count_spending(agent: &Agent, calls: &[ModelCall]) {
    for call in calls {
        tokens(agent, "input").increment(call.input_tokens);
        tokens(agent, "output").increment(call.output_tokens);
        match call.cost_usd {
            Some(dollars) => cost(agent).increment((dollars * 1e6).round() as u64),
            None => unpriced_calls().increment(1),
        }
    }
}

pub fn set_depth(queue: &Queue, depth: &Depth, now: DateTime<Utc>) {
    let labels = [("queue", queue.name().to_owned())];
    gauge!("briefwire_queue_waiting", &labels).set(depth.waiting as f64);
    gauge!("briefwire_queue_in_hand", &labels).set(depth.in_hand as f64);
    let age = depth.since.map_or(0.0, |since| (now - since).as_seconds_f64().max(0.0));
    gauge!("briefwire_queue_age_seconds", &labels).set(age);
}

pub(crate) fn set_breaker(service: Service, is_open: bool) {
    gauge!("briefwire_breaker_open", "service" => service.slug()).set(u8::from(is_open));
}

/// One reason for each run that waits.
pub fn set_open_escalations(open: &[EscalationReason]) {
    for reason in words::<EscalationReason>() {
        let count = open.iter().filter(|it| word(it) == reason).count();
        gauge!("briefwire_open_escalations", "reason" => reason).set(count as f64);
    }
}

/// What the broker holds.
#[derive(Default)]
pub struct BrokerContents {
    pub runs_at_work: u64,
    pub dead_letters: usize,
    pub fullness: f64,
}

pub fn set_broker_contents(
    BrokerContents { runs_at_work, dead_letters, fullness }: BrokerContents,
) {
    gauge!("briefwire_runs_at_work").set(runs_at_work as f64);
    gauge!("briefwire_kept_dead_letters").set(dead_letters as f64);
    gauge!("briefwire_storage_used_ratio").set(fullness);
}
