//! What came of the runs, from the broker's streams and the model's own count.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use briefwire_bus::{Bus, Position, RecordKind};
use briefwire_engine::{Entry, Event};
use briefwire_protocol::{Done, RunId};
use chrono::{DateTime, Utc};

use super::Faults;
use super::fleet::Harm;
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
    /// Its sender died while it was posting. A chat cannot be asked, so a person is told to look.
    #[expect(dead_code, reason = "it is only printed")]
    notices_in_doubt: usize,
    pub calls: usize,
    /// The same request came again after the journal had its reply.
    journaled_calls_repeated: usize,
    /// Its reply never reached the journal, and it was made again.
    calls_repeated_in_flight: usize,
    /// Its sender was frozen on the point of sending, before the journal had the reply.
    calls_sent_late_by_a_frozen_worker: usize,
    /// From a worker's death to another's sending the call that it had in flight.
    takeovers: Takeovers,
    /// The same, where the broker, the model or the role's other worker was failing too.
    takeovers_amid_other_faults: Takeovers,
}

/// In milliseconds.
#[derive(Default)]
struct Takeovers(Vec<i64>);

impl std::fmt::Debug for Takeovers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut all = self.0.clone();
        all.sort();
        let (count, quick) = (all.len(), all.partition_point(|it| *it < 10_000));
        let [median, longest] = [all.get(count / 2), all.last()].map(|it| it.unwrap_or(&0));
        write!(f, "{count}, of which {quick} under 10 s; median {median} ms, longest {longest} ms")
    }
}

impl Report {
    pub async fn of(
        bus: &Bus,
        runs: usize,
        heard: &[Done],
        calls: &[Call],
        (harms, faults): (&[Harm], &Faults),
    ) -> Self {
        let dead_letters = bus.dead_letters().await.unwrap().into_iter();
        let (in_doubt, dead_letters): (Vec<_>, _) = dead_letters
            .map(|(_, letter)| letter.error)
            .partition(|it| it.contains("may or may not have taken it"));
        let mut report = Self {
            calls: calls.len(),
            dead_letters,
            notices_in_doubt: in_doubt.len(),
            ..Self::default()
        };
        // Two tasks of a run may send one prompt, and each is then journaled for itself.
        let (mut journaled, mut of_tasks) = (BTreeMap::new(), BTreeSet::new());
        let mut heard_of = BTreeMap::<RunId, Vec<_>>::new();
        heard.iter().for_each(|done| heard_of.entry(done.run_id.clone()).or_default().push(done));
        let asked_for = (0..runs).map(super::requests::run);
        for run in BTreeSet::from_iter(asked_for.chain(bus.all_runs().await.unwrap())) {
            report.check_result(bus, &run, &heard_of.remove(&run).unwrap_or_default()).await;
            report.check_log(&run, bus.read_log(&run, &mut Position::default()).await.unwrap());
            for record in bus.records(RecordKind::Journal(&run)).await.unwrap() {
                let Some(number) = number_in(&record.body) else { continue };
                let (hash, task) = (&calls[number].request_hash, record.subject.split('.').nth(3));
                let is_new = of_tasks.insert((run.clone(), task.map(str::to_owned), hash));
                report.journaled_calls_repeated += usize::from(!is_new);
                let (at, numbers) = journaled.entry(hash).or_insert((record.stored_at, Vec::new()));
                *at = record.stored_at.max(*at);
                numbers.push(number);
            }
        }
        assert!(journaled.len() > runs, "the journal's replies were not recognised");
        let mut seen = BTreeMap::new();
        for (number, call) in calls.iter().enumerate() {
            if let Some(lost) = seen.insert(&call.request_hash, call)
                && let Some(time) = takeover(lost, call, harms)
            {
                let of_the_other = |it: &Harm| {
                    it.member == lost.member ^ 1
                        && it.from < time.end
                        && time.start < it.until.unwrap_or(it.from) + AFTER_A_FREEZE
                };
                match faults.had_an_outage(&time) || harms.iter().any(of_the_other) {
                    true => &mut report.takeovers_amid_other_faults,
                    false => &mut report.takeovers,
                }
                .0
                .push((time.end - time.start).num_milliseconds());
            }
            *match journaled.get(&call.request_hash) {
                Some((_, numbers)) if numbers.contains(&number) => continue,
                Some((at, _)) if *at < call.at && was_frozen(call, *at, harms) => {
                    &mut report.calls_sent_late_by_a_frozen_worker
                }
                Some((at, _)) if *at < call.at => {
                    let (late, in_outage) = (call.at - *at, faults.had_an_outage(&(*at..call.at)));
                    println!(
                        "a call came {} ms after its reply was journaled; in an outage: {in_outage}",
                        late.num_milliseconds()
                    );
                    &mut report.journaled_calls_repeated
                }
                _ => &mut report.calls_repeated_in_flight,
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

    async fn check_result(&mut self, bus: &Bus, run: &RunId, heard: &[&Done]) {
        let stored = bus.records(RecordKind::Result(run)).await.unwrap();
        let Some(first) = stored.first() else { return self.lost_or_stuck.push(run.clone()) };
        let done: Done = serde_json::from_slice(&first.body).unwrap();
        if stored.len() > 1 || heard.iter().any(|other| **other != done) {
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

fn takeover(lost: &Call, again: &Call, harms: &[Harm]) -> Option<Range<DateTime<Utc>>> {
    let kill = harms.iter().find(|Harm { member, from, until }| {
        let after = (*from - lost.at).num_milliseconds();
        *member == lost.member && until.is_none() && (0..600).contains(&after) && *from < again.at
    })?;
    Some(kill.from..again.at)
}

fn was_frozen(call: &Call, journaled_at: DateTime<Utc>, harms: &[Harm]) -> bool {
    harms.iter().any(|Harm { member, from, until }| {
        let is_soon_after = until.is_some_and(|until| call.at < until + AFTER_A_FREEZE);
        *member == call.member && *from < journaled_at && is_soon_after
    })
}
