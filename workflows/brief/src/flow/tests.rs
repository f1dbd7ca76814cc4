use std::collections::{BTreeMap, VecDeque};

use briefwire_domain::*;
use briefwire_engine::{Plan, Policy, *};
use briefwire_protocol::*;
use chrono::{DateTime, Utc};

use crate::BriefWorkflow;
use crate::types::*;

/// How an agent answers one order. With no scripted answer it does its job well.
#[derive(Debug, Clone, Copy)]
enum Answer {
    Fails(FailureClass),
    FindsNothing,
    SendsTokens(u64),
    /// Dollars, and whether that was all it had.
    Spends(f64, bool),
    /// Finds two companies; with documents or without.
    Hesitates(bool),
    Disputes,
    /// A verdict, its score, and the task that is told to revise.
    Judges(Verdict, f64, &'static str),
}
use Answer::*;

mod outage;
mod recovery;
mod rerun;
mod research;
mod retry;

const DOWN: Answer = Fails(FailureClass::Transient);
const MODEL_DOWN: Answer = Fails(FailureClass::ModelOutage);
const REST: &str = "reconcile write evaluate publish";

struct World {
    log: Vec<Entry>,
    open: VecDeque<Order>,
    script: Vec<(&'static str, Answer)>,
    /// Each command in a word or two.
    story: Vec<String>,
    now: DateTime<Utc>,
}

const FLOWS: &&BriefWorkflow = &&BriefWorkflow;

fn spec(model: &str, on_escalation: OnEscalation, fingerprint: &str) -> Spec {
    let plan = Plan::in_stages(BriefWorkflow.stages(&Parameters::default()));
    Spec {
        request_id: Some("r1".into()),
        fingerprint: fingerprint.into(),
        binding: RunSettings { model: model.parse().unwrap(), ..RunSettings::default() },
        policy: Policy { on_escalation, ..Policy::default() },
        ..Spec::new(RunId::for_request("r1"), "Acme".into(), Parameters::default(), plan)
    }
}

fn request(model: &str, on_escalation: OnEscalation, fingerprint: &str) -> Event {
    Event::Requested(spec(model, on_escalation, fingerprint).into())
}

fn retried(message: &str, run: &Run) -> Event {
    Event::Retried { message: message.into(), by: None, policy: run.spec.policy.clone().into() }
}

fn delivery(order: &Order, answer: Option<Answer>) -> Event {
    let blob = BlobRef::of(format!("{}{}", order.task, order.attempt).as_bytes());
    let evaluation = |verdict, score, task: &str| Evaluation {
        verdict,
        score,
        dimension_scores: BTreeMap::from([(Dimension::Completeness, score as u8)]),
        scored_by: BTreeMap::new(),
        revision_instructions: Vec::from_iter(task.parse().ok().map(|task| RevisionInstruction {
            task,
            dimension: Dimension::Completeness,
            claim: None,
            instruction: "Add more.".into(),
        })),
        shortfalls: Vec::new(),
        escalation_reason: None,
    };
    let dispute = Conflict {
        field: Field::Revenue,
        kind: ConflictKind::Numeric,
        claims: Vec::new(),
        resolution: Resolution::Contested,
        material: true,
        preferred: None,
        note: "Two revenues.".into(),
    };
    let output = match (&order.payload, answer) {
        (Payload::Research(_), Some(Hesitates(has_documents))) => {
            let named = |name: &str| Identity { name: name.into(), ..Identity::default() };
            Output::Candidates {
                candidates: ["Acme Inc", "Acme Ltd"].map(named).into(),
                has_documents,
            }
        }
        (Payload::Research(_), _) => Output::Dossier { dossier: blob },
        (_, Some(Disputes)) => {
            let sides = vec!["It was 1.".into(), "It was 2.".into()];
            let disputes = vec![Dispute { note: dispute.note.clone(), sides }];
            Output::Ledger { ledger: blob, conflicts: vec![dispute], dossier: None, disputes }
        }
        (Payload::Own(step), _) if step.kind == ReconcileTask::TAG => Output::Ledger {
            ledger: blob,
            conflicts: Vec::new(),
            dossier: None,
            disputes: Vec::new(),
        },
        (Payload::Own(step), _) if step.kind == WriteTask::TAG => {
            Output::Draft { draft: blob, gist: None }
        }
        (Payload::Evaluate(_), Some(Judges(verdict, score, task))) => {
            Output::Evaluation(evaluation(verdict, score, task))
        }
        (Payload::Evaluate(_), _) => Output::Evaluation(evaluation(Verdict::Pass, 9.0, "")),
        (Payload::Publish(task), _) => Output::Bundle {
            artifacts: vec![Artifact { name: "draft".into(), blob: task.draft.clone() }],
            sources: blob,
        },
        (Payload::Own(_), _) => Output::own(&Analysed {
            report: blob,
            claims: usize::from(!matches!(answer, Some(FindsNothing))),
        }),
        (Payload::Export(_), _) => Output::Exported { url: "https://docs.example/1".into() },
    };
    let delivery = match answer {
        Some(Fails(class)) => Delivery::failed(Failure { class, message: "it broke".into() }),
        Some(SendsTokens(input_tokens)) => {
            let usage = Usage { model_calls: 1, input_tokens, ..Usage::default() };
            Delivery { usage, ..Delivery::complete(output, "") }
        }
        Some(Spends(dollars, budget_reached)) => {
            let usage = Usage { model_calls: 1, cost_usd: Some(dollars), ..Usage::default() };
            Delivery { usage, budget_reached, ..Delivery::complete(output, "") }
        }
        _ => Delivery::complete(output, "read 1 source"),
    };
    Event::Delivered { task: order.task.clone(), attempt: order.attempt, delivery: delivery.into() }
}

impl World {
    fn start(model: &str, on_escalation: OnEscalation, script: &[(&'static str, Answer)]) -> Self {
        Self::start_with(request(model, on_escalation, "same"), script)
    }

    fn start_with(request: Event, script: &[(&'static str, Answer)]) -> Self {
        let mut world = Self {
            log: Vec::new(),
            open: VecDeque::new(),
            script: script.to_vec(),
            story: Vec::new(),
            now: DateTime::UNIX_EPOCH,
        };
        world.send(request);
        world
    }

    fn admit(&self, event: Event) -> Admission {
        Run::admit(FLOWS, &self.log, event, self.now).unwrap()
    }

    fn send(&mut self, event: Event) {
        let Admission::New(entry) = self.admit(event) else { return };
        for command in &entry.commands {
            self.story.push(match command {
                Command::Assign(order) => {
                    self.open.push_back(Order::clone(order));
                    let cause = if order.cause == Cause::Ready {
                        String::new()
                    } else {
                        format!(":{:?}", order.cause)
                    };
                    let by = if order.without_model { ":code" } else { "" };
                    format!("{}{cause}{by}", order.task)
                }
                Command::Watch { .. } => continue,
                Command::StartBrief(_) => panic!("a brief starts no other"),
                Command::Withdraw { task, .. } => {
                    self.open.retain(|order| order.task != *task);
                    format!("stop:{task}")
                }
                Command::ExcludeDowntime { .. } => "excuse".into(),
                Command::Rebuild { .. } => "rebuild".into(),
                Command::Reopen { .. } => "reopen".into(),
                Command::FinishWithoutModel => "hurry".into(),
                Command::Block { task } => format!("block:{task}"),
                Command::Escalate { escalation, .. } if escalation.actions.is_empty() => {
                    "tell".into()
                }
                Command::Escalate { .. } => "ask".into(),
                Command::Wake { due } => format!("wake:{}", due.timestamp()),
                Command::Resume => "resume".into(),
                Command::GiveUpSearch { .. } => "unsearched".into(),
                Command::Finish(done) => format!("{:?}", done.status),
            });
        }
        // Through JSON, as the real log goes.
        self.log.push(serde_json::from_str(&serde_json::to_string(&entry).unwrap()).unwrap());
    }

    fn settle(mut self) -> Self {
        while let Some(order) = self.open.pop_front() {
            let scripted = self.script.iter().position(|(task, _)| *task == order.task.as_str());
            let answer = scripted.map(|index| self.script.remove(index).1);
            self.send(delivery(&order, answer));
        }
        self
    }

    fn resolve(self, action: Action) -> Self {
        self.decide(action, None)
    }

    fn decide(self, action: Action, choice: Option<usize>) -> Self {
        self.rule(Decision { choice, ..action.into() })
    }

    fn rule(mut self, decision: Decision) -> Self {
        self.send(Event::Resolved { message: self.log.len().to_string(), decision });
        self.settle()
    }

    /// Lets the time of the last wake come.
    fn wake(mut self) -> Self {
        let due = self.run().wakes_at().unwrap();
        self.send(Event::Woken { due });
        self.settle()
    }

    fn retry(mut self) -> Self {
        self.open.clear();
        self.send(retried(&self.log.len().to_string(), &self.run()));
        self.settle()
    }

    fn run(&self) -> Run {
        Run::replay(FLOWS, &self.log).unwrap().unwrap()
    }

    fn orders(&self) -> Vec<&Order> {
        let commands = self.log.iter().flat_map(|entry| &entry.commands);
        commands
            .filter_map(|c| if let Command::Assign(order) = c { Some(&**order) } else { None })
            .collect()
    }

    fn tracking(&self) -> Tracking {
        self.run().tracking()
    }

    fn done(&self) -> Done {
        self.tracking().done.unwrap()
    }

    /// Checks the commands that follow the first assignment of the five analysts.
    #[track_caller]
    fn check(self, expected: &str) -> Self {
        assert_eq!(
            self.story[..6],
            ["research", "product", "market", "financial", "team", "sentiment"]
        );
        assert_eq!(self.story[6..].join(" "), expected);
        self
    }
}

fn run(script: &[(&'static str, Answer)]) -> World {
    World::start("openai/m", OnEscalation::Wait, script).settle()
}

fn unattended(script: &[(&'static str, Answer)]) -> World {
    World::start("openai/m", OnEscalation::Proceed, script).settle()
}

fn start_with(change: impl FnOnce(&mut Spec), script: &[(&'static str, Answer)]) -> World {
    let mut spec = spec("openai/m", OnEscalation::Wait, "same");
    change(&mut spec);
    World::start_with(Event::Requested(spec.into()), script)
}

#[test]
fn a_good_draft_is_published() {
    let tracking = run(&[]).check("reconcile write evaluate publish Delivered").tracking();
    assert_eq!(
        (tracking.quality_gate_status, tracking.critical_path_status),
        (GateStatus::Passed, CriticalPath::Complete)
    );
}

#[test]
fn a_revision_goes_to_the_responsible_agent_alone() {
    run(&[("evaluate", Judges(Verdict::Revise, 6.0, "write"))])
        .check("reconcile write evaluate write:Revision evaluate publish Delivered");
    run(&[("evaluate", Judges(Verdict::Revise, 6.0, "team"))])
        .check("reconcile write evaluate team:Revision reconcile write evaluate publish Delivered");
}

#[test]
fn after_two_revisions_a_person_decides() {
    let spent = "reconcile write evaluate write:Revision evaluate write:Revision evaluate ask";
    let waiting = || run(&[("evaluate", Judges(Verdict::Revise, 6.0, "write")); 3]).check(spent);
    waiting().resolve(Action::Proceed).check(&format!("{spent} publish DeliveredWithCaveat"));
    waiting()
        .resolve(Action::Retry)
        .check(&format!("{spent} write:Revision evaluate publish Delivered"));
    waiting().resolve(Action::Abort).check(&format!("{spent} Cancelled"));
}

#[test]
fn fail_gets_one_retry_and_then_the_better_draft_goes_out_with_a_caveat() {
    let done = run(&[("evaluate", Judges(Verdict::Fail, 4.0, "market")), ("evaluate", Judges(Verdict::Fail, 3.0, "market"))])
        .check("reconcile write evaluate market:FullRetry reconcile write evaluate tell publish DeliveredWithCaveat")
        .done();
    assert_eq!((done.score, &done.artifacts[0].blob), (Some(4.0), &BlobRef::of(b"write1")));
    assert!(
        done.caveats[0].starts_with("QUALITY REVIEW REQUIRED")
            && done.caveats[0].contains("little or no evidence")
    );
}

#[test]
fn the_default_cap_on_tokens_allows_the_first_revision_and_no_more() {
    let script = |tokens| {
        let weak = || ("evaluate", Judges(Verdict::Revise, 6.0, "write"));
        let by_default = |spec: &mut Spec| spec.policy.always_revises_once = true;
        start_with(by_default, &[("write", SendsTokens(tokens)), weak(), weak()]).settle()
    };
    let revised = "reconcile write evaluate write:Revision evaluate";
    script(1_000).check(&format!("{revised} write:Revision evaluate publish Delivered"));
    script(900_000).check(&format!("{revised} ask"));
}

#[test]
fn code_is_never_asked_to_revise() {
    let script = [("evaluate", Judges(Verdict::Revise, 6.0, "write"))];
    World::start("none", OnEscalation::Wait, &script)
        .settle()
        .check("reconcile write evaluate tell publish DeliveredWithCaveat");
}

#[test]
fn a_blocked_analyst_is_a_stated_gap() {
    let done = run(&[("team", DOWN); 2])
        .check("team:Retry block:team reconcile write evaluate publish DeliveredWithCaveat")
        .done();
    assert_eq!(done.caveats, ["The team analysis could not be done: it broke."]);
}

#[test]
fn a_blocked_financial_analyst_escalates() {
    let blocked = "financial:Retry block:financial";
    let script = [("financial", DOWN); 2];
    run(&script).resolve(Action::Retry).check(&format!(
        "{blocked} ask financial:Person reconcile write evaluate publish Delivered"
    ));
    World::start("openai/m", OnEscalation::Abort, &script)
        .settle()
        .check(&format!("{blocked} tell Cancelled"));
}

#[test]
fn a_material_dispute_is_raised_once_and_before_writing() {
    run(&[("reconcile", Disputes), ("reconcile", Disputes), ("evaluate", Judges(Verdict::Revise, 6.0, "team"))])
        .check("reconcile ask")
        .resolve(Action::Proceed)
        .check("reconcile ask write evaluate team:Revision reconcile write evaluate publish DeliveredWithCaveat");
}

#[test]
fn a_wrong_key_is_not_retried_and_waits_to_be_mended_if_anyone_can() {
    let script = ["product", "financial"].map(|task| (task, Fails(FailureClass::Settings)));
    unattended(&script).check("block:product Failed");
    run(&script).resolve(Action::Retry).check(
        "block:product block:financial ask financial:Person product:Person reconcile write evaluate publish Delivered",
    );
}

#[test]
fn a_spent_quota_leaves_no_gap_at_any_step() {
    for task in ["sentiment", "write", "evaluate"] {
        let script = [(task, Fails(FailureClass::NoAccess))];
        let failed = unattended(&script);
        assert_eq!(failed.done().status, RunStatus::Failed, "{task}");
        assert_eq!(failed.retry().done().status, RunStatus::Delivered, "{task}");
        let asked = run(&script).resolve(Action::Retry);
        assert_eq!(asked.done().status, RunStatus::Delivered, "{task}");
    }
}

#[test]
fn code_writes_when_the_model_cannot() {
    run(&[("write", DOWN); 2])
        .check("reconcile write write:Retry write:Retry:code evaluate publish DeliveredWithCaveat");
}

#[test]
fn nothing_found_is_no_brief() {
    let error = run(&Area::ALL.map(|area| (area.slug(), FindsNothing)))
        .check("Failed")
        .done()
        .error
        .unwrap();
    assert!(error.contains("Acme (read 1 source)"), "{error}");
}

#[test]
fn a_repeat_resends_only_what_is_still_open() {
    let repeated = |world: &World| match world.admit(request("none", OnEscalation::Wait, "same")) {
        Admission::Repeat(entry) => entry.commands.len(),
        other => panic!("{other:?}"),
    };
    let world = World::start("none", OnEscalation::Wait, &[]);
    assert_eq!(repeated(&world), 2, "the watch and the research");
    assert_eq!(world.admit(request("none", OnEscalation::Wait, "another")), Admission::IdTaken);
    assert_eq!(repeated(&world.settle()), 0);
}

#[test]
fn a_result_after_cancelling_is_stale() {
    let mut world = World::start("none", OnEscalation::Wait, &[]);
    world.send(Event::Cancelled { by: None });
    assert_eq!(world.admit(delivery(&world.open[0], None)), Admission::Stale);
}
