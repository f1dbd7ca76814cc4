//! What came of the runs, from the broker's streams and the model's own count.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use briefwire_bus::{Bus, Position, RecordKind};
use briefwire_engine::{Entry, Event};
use briefwire_protocol::{Done, RunId};
use chrono::{DateTime, Utc};

use super::fleet::Freeze;
use super::model::{Call, number_in};

/// A frozen process is thawed within a second of its time, and then sends what it was about to.
const AFTER_A_FREEZE: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub struct Report {
    lost_or_stuck: Vec<RunId>,
    /// Failed, or delivered without a brief that can be read.
    without_a_brief: Vec<(RunId, String)>,
    duplicate_results: Vec<RunId>,
    /// Tasks that delivered twice, where once was asked for.
    finished_tasks_redone: Vec<(RunId, String)>,
    tasks_taken_over: usize,
    failed_attempts: BTreeMap<String, usize>,
    dead_letters: Vec<String>,
    pub calls: usize,
    /// The same request came again after the journal had its reply.
    journaled_calls_repeated: usize,
    /// It came again before that.
    calls_repeated_in_flight: usize,
    /// Its sender was frozen on the point of sending, before the journal had the reply.
    calls_sent_late_by_a_frozen_worker: usize,
}

impl Report {
    pub async fn of(
        bus: &Bus,
        runs: usize,
        heard: &[Done],
        calls: &[Call],
        freezes: &[Freeze],
    ) -> Self {
        let dead_letters = bus.dead_letters().await.unwrap().into_iter();
        let dead_letters = dead_letters.map(|(_, letter)| letter.error).collect();
        let mut report = Self { calls: calls.len(), dead_letters, ..Self::default() };
        let mut journaled = BTreeMap::new();
        for run in (0..runs).map(|number| RunId::for_request(&format!("r{number}"))) {
            report.check_result(bus, &run, heard).await;
            report.check_log(&run, bus.read_log(&run, &mut Position::default()).await.unwrap());
            for record in bus.records(RecordKind::Journal(&run)).await.unwrap() {
                let call = number_in(&record.body).map(|number| &calls[number]);
                journaled.extend(call.map(|call| (&call.request_hash, record.stored_at)));
            }
        }
        assert!(journaled.len() > runs, "the journal's replies were not recognised");
        let mut seen = BTreeSet::new();
        for call in calls.iter().filter(|call| !seen.insert(&call.request_hash)) {
            *match journaled.get(&call.request_hash).filter(|at| **at < call.at) {
                None => &mut report.calls_repeated_in_flight,
                Some(at) if was_frozen(call, *at, freezes) => {
                    &mut report.calls_sent_late_by_a_frozen_worker
                }
                Some(_) => &mut report.journaled_calls_repeated,
            } += 1;
        }
        report
    }

    pub fn is_clean(&self) -> bool {
        self.lost_or_stuck.is_empty()
            && self.without_a_brief.is_empty()
            && self.duplicate_results.is_empty()
            && self.finished_tasks_redone.is_empty()
            && self.dead_letters.is_empty()
            && self.journaled_calls_repeated == 0
    }

    async fn check_result(&mut self, bus: &Bus, run: &RunId, heard: &[Done]) {
        let stored = bus.records(RecordKind::Result(run)).await.unwrap();
        let Some(first) = stored.first() else { return self.lost_or_stuck.push(run.clone()) };
        let done: Done = serde_json::from_slice(&first.body).unwrap();
        if stored.len() > 1 || heard.iter().any(|other| other.run_id == *run && *other != done) {
            self.duplicate_results.push(run.clone());
        }
        let brief = match done.artifacts.first() {
            Some(brief) => bus.get_bytes(run, &brief.blob).await.map_err(|error| error.to_string()),
            None => Err(done.error.unwrap_or_default()),
        };
        self.without_a_brief.extend(brief.err().map(|cause| (run.clone(), cause)));
    }

    fn check_log(&mut self, run: &RunId, log: Vec<Entry>) {
        let mut finished = BTreeSet::new();
        for entry in log {
            let Event::Delivered { task, delivery, .. } = entry.event else { continue };
            self.tasks_taken_over += usize::from(delivery.handovers > 0);
            match delivery.error {
                Some(failure) => *self.failed_attempts.entry(failure.message).or_default() += 1,
                None if finished.insert(task.clone()) => {}
                None => self.finished_tasks_redone.push((run.clone(), task.to_string())),
            }
        }
    }
}

fn was_frozen(call: &Call, journaled_at: DateTime<Utc>, freezes: &[Freeze]) -> bool {
    freezes.iter().any(|Freeze { member, from, until }| {
        *member == call.member && *from < journaled_at && call.at < *until + AFTER_A_FREEZE
    })
}
