//! Drives each workflow in virtual time through a bus that repeats, reorders and loses what it may,
//! with power cuts, a full disk, and orchestrators that race and crash between any two writes.
//!
//! `SIMULATOR_SEEDS=FIRST..END` runs other seeds than the first hundred. `scripts/test` runs three thousand.
#![cfg(test)]

mod actors;
mod checks;
mod orchestrator;
mod power;
mod work;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use actors::Queued;
use briefwire_engine::{Plan, Policy, *};
use briefwire_protocol::*;
use briefwire_workflows::WORKFLOWS;
use chrono::{DateTime, TimeDelta, Utc};
use fastrand::Rng;
use orchestrator::{Bug, Input, Job};

/// Far more than the longest run takes, so only one that hangs gets here.
const MAX_MOVES: usize = 60_000;

struct Simulation {
    rng: Rng,
    now: DateTime<Utc>,
    bug: Option<Bug>,
    /// The share of moves that are faults.
    trouble: f64,
    log: Vec<Entry>,
    /// What the log has led to.
    run: Option<Rc<Run>>,
    inputs: Vec<Input>,
    sent: usize,
    tasks: Vec<Queued>,
    timers: BTreeSet<DateTime<Utc>>,
    /// The orchestrators' work in hand.
    jobs: Vec<Job>,
    /// All that a live subscriber would hear.
    results: Vec<Done>,
    /// The numbers of the stored escalations.
    announced: Vec<u32>,
    disk: power::Disk,
    most_cuts: usize,
    /// How many more decisions the person will make.
    patience: u32,
    /// The model answers no call before this.
    model_is_back: DateTime<Utc>,
}

impl Simulation {
    fn new(seed: u64, bug: Option<Bug>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let modes = [OnEscalation::Wait, OnEscalation::Proceed, OnEscalation::Abort];
        let workflow = rng.choice(WORKFLOWS.0).unwrap();
        let Description { name, needs_model, .. } = workflow.description();
        let model = if !needs_model && rng.u8(..5) == 0 { "none" } else { "openai/m" };
        let parameters = work::parameters(name, &mut rng);
        let is_exported = workflow.writes_a_report(&parameters) && rng.bool();
        let plan = Plan::in_stages(workflow.stages(&parameters));
        let mut spec = Spec::new(RunId::for_request("r1"), "Acme".into(), parameters, plan);
        spec.binding.model = model.parse().unwrap();
        spec.policy.on_escalation = modes[[0, 0, 0, 1, 1, 2][rng.usize(..6)]];
        spec.docs_folder = is_exported.then(|| "folder".into());
        spec.policy.run_deadline_seconds = [600, 3_000, 86_400, 86_400][rng.usize(..4)];
        spec.policy.outage_seconds = [0, 100, 100, 1_800][rng.usize(..4)];
        let mut simulation = Self {
            now: DateTime::UNIX_EPOCH,
            bug,
            trouble: [0.02, 0.1, 0.3][rng.usize(..3)],
            log: Vec::new(),
            run: None,
            inputs: Vec::new(),
            sent: 0,
            tasks: Vec::new(),
            timers: BTreeSet::new(),
            jobs: Vec::new(),
            results: Vec::new(),
            announced: Vec::new(),
            disk: power::Disk::default(),
            most_cuts: rng.usize(..6),
            patience: rng.u32(..8),
            model_is_back: DateTime::UNIX_EPOCH,
            rng,
        };
        simulation.send(Event::Requested(spec.into()));
        simulation
    }

    fn unlucky(&mut self) -> bool {
        self.rng.f64() < self.trouble
    }

    /// Stores a message for the orchestrator, at times twice.
    fn send(&mut self, event: Event) {
        for _ in 0..1 + usize::from(self.unlucky()) {
            self.sent += 1;
            self.inputs.push(Input { id: self.sent, event: event.clone() });
        }
    }

    fn run(&self) -> Option<Rc<Run>> {
        self.run.clone()
    }

    /// As one sees it who has `read` so many entries.
    fn run_after(&self, read: usize) -> Option<Rc<Run>> {
        match read == self.log.len() {
            true => self.run(),
            false => Run::replay(&WORKFLOWS, &self.log[..read]).unwrap().map(Rc::new),
        }
    }

    fn append(&mut self, entry: Entry) {
        match &mut self.run {
            Some(run) => Rc::make_mut(run).apply(&entry),
            None => {
                self.run =
                    Run::replay(&WORKFLOWS, std::slice::from_ref(&entry)).unwrap().map(Rc::new)
            }
        }
        self.log.push(entry);
    }

    fn play(mut self) -> Result<Self, String> {
        for _ in 0..MAX_MOVES {
            self.now += TimeDelta::milliseconds(self.rng.i64(0..500));
            self.flush_or_cut();
            self.fill_the_disk();
            let is_busy = !self.jobs.is_empty()
                || !self.inputs.is_empty()
                || self.a_timer_is_due()
                || self.disk.mended < self.disk.cuts;
            match self.rng.u8(..10) {
                0..7 if is_busy => self.orchestrate(),
                _ if self.work() || is_busy => {}
                _ if self.has_lost_an_order() => {
                    if !self.sweep_again() {
                        return Err(self.with_its_log("an order was lost for good".to_owned()));
                    }
                }
                _ if self.decide() || self.let_time_pass() => {}
                _ => return self.check_end().map(|()| self),
            }
        }
        Err(self.with_its_log("it neither ends nor comes to rest".to_owned()))
    }

    fn a_timer_is_due(&self) -> bool {
        self.timers.first().is_some_and(|due| *due <= self.now)
    }

    /// To the next timer, or to long after it, as when every process was down.
    fn let_time_pass(&mut self) -> bool {
        let Some(next) = self.timers.first().copied() else { return false };
        // With the person gone, a task that no worker takes is watched for ever.
        let is_left = self.patience == 0
            && self.sightings().iter().all(|sighting| sighting.seen == AttemptProgress::Unserved)
            && self.run().is_some_and(|run| self.has_told_of(&run) && run.wakes_at().is_none());
        let down = if self.unlucky() && self.unlucky() { self.rng.i64(0..400_000) } else { 0 };
        self.now = self.now.max(next) + TimeDelta::seconds(down);
        !is_left
    }
}

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("SIMULATOR_SEEDS") else { return 0..100 };
    let (first, end) = range.split_once("..").expect("SIMULATOR_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn every_run_ends_once_or_waits_for_a_person() {
    let (mut endings, mut reasons, mut cuts) = (BTreeMap::new(), BTreeSet::new(), 0);
    for seed in seeds() {
        let played = Simulation::new(seed, None).play();
        let played = played.unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        let run = played.run().unwrap();
        let Tracking { workflow, status, .. } = run.tracking();
        *endings.entry(format!("{workflow} {status:?}")).or_insert(0) += 1;
        cuts += played.disk.cuts;
        let raised =
            played.log.iter().flat_map(|entry| &entry.commands).filter_map(|it| match it {
                Command::Escalate { escalation, .. } => Some(format!("{:?}", escalation.reason)),
                _ => None,
            });
        reasons.extend(raised);
        reasons.extend(run.has_failed_in_outage().then(|| "past the outage's limit".to_owned()));
        reasons.extend((run.is_whole() && run.resumptions() > 0).then(|| "resumed".to_owned()));
    }
    println!("{cuts} power cuts\n{endings:?}\n{reasons:?}");
    if seeds().count() >= 3_000 {
        // Of the fourteen, the rarest takes more seeds.
        let is_varied = endings.len() == 5 * WORKFLOWS.0.len() && reasons.len() >= 13;
        assert!(is_varied, "unreached: {endings:?} {reasons:?}");
    }
}

#[test]
fn it_catches_each_bug_that_is_put_in() {
    for bug in Bug::ALL {
        let fault = |seed| Some((seed, Simulation::new(seed, Some(bug)).play().err()?));
        let (seed, fault) = (0..1_000).find_map(fault).unwrap_or_else(|| panic!("{bug:?} got by"));
        println!("{bug:?}: seed {seed}: {}", fault.lines().next().unwrap());
    }
}
