use briefwire_engine::{Policy, *};
use briefwire_protocol::*;
use chrono::DateTime;

use crate::types::{
    DeepResearch, Digest, Pictures, StoredNotes, StrategyParameters, Subject, UserRole,
};
use crate::{StrategyWorkflow, types};

/// A run whose agents do their jobs at once, a stage at a time.
#[derive(Default)]
struct World {
    log: Vec<Entry>,
    /// The tasks that were open together, in turn.
    stages: Vec<String>,
    by_documents: Vec<String>,
    failing: Vec<(&'static str, FailureClass)>,
}

impl World {
    fn new(strategy: StrategyParameters, on_escalation: OnEscalation) -> Self {
        let parameters = Parameters::new(&strategy);
        let plan = Plan::in_stages(StrategyWorkflow.stages(&parameters));
        let spec = Spec {
            binding: RunSettings { model: "openai/m".parse().unwrap(), ..RunSettings::default() },
            policy: Policy { on_escalation, ..Policy::default() },
            ..Spec::new(RunId::for_request("r1"), "Acme".into(), parameters, plan)
        };
        let mut world = Self::default();
        world.tell(Event::Requested(spec.into())).unwrap();
        world
    }

    fn run(&self) -> Run {
        Run::replay(&&StrategyWorkflow, &self.log).unwrap().unwrap()
    }

    fn tell(&mut self, event: Event) -> Result<(), Box<Admission>> {
        match Run::admit(&&StrategyWorkflow, &self.log, event, DateTime::UNIX_EPOCH).unwrap() {
            Admission::New(entry) => self.log.push(entry),
            other => return Err(other.into()),
        }
        Ok(())
    }

    fn answer(&mut self, id: &str, text: &str, finish: bool) -> Result<(), Box<Admission>> {
        let given = Answers { answers: [(id.into(), text.into())].into(), finish };
        self.tell(Event::Answered { message: format!("{id} {text}"), given })
    }

    /// Until the run ends or waits.
    fn work(&mut self) -> Tracking {
        loop {
            let orders: Vec<Order> = self.run().open_orders().cloned().collect();
            if orders.is_empty() {
                return self.run().tracking();
            }
            self.stages.push(Vec::from_iter(orders.iter().map(|it| it.task.as_str())).join(" "));
            for order in orders {
                let delivery = self.delivery(&order).into();
                let _ = self.tell(Event::Delivered {
                    task: order.task,
                    attempt: order.attempt,
                    delivery,
                });
            }
        }
    }

    fn delivery(&self, order: &Order) -> Delivery {
        if let Some((_, class)) = self.failing.iter().find(|(task, _)| *task == order.task.as_str())
        {
            return Delivery::failed(Failure { class: *class, message: "it broke".into() });
        }
        let (blob, mut digest) =
            (BlobRef::of(b"blob"), Digest { statements: 1, ..Digest::default() });
        let output = match &order.payload {
            Payload::Research(_) => Output::Dossier { dossier: blob },
            Payload::Evaluate(_) => Output::Evaluation(Evaluation {
                verdict: Verdict::Pass,
                score: 9.0,
                dimension_scores: Default::default(),
                scored_by: Default::default(),
                revision_instructions: Vec::new(),
                shortfalls: Vec::new(),
                escalation_reason: None,
            }),
            Payload::Own(step) => match &step.read().unwrap() {
                types::Step::Collate { .. } => Output::Ledger {
                    ledger: blob,
                    conflicts: Vec::new(),
                    dossier: None,
                    disputes: Vec::new(),
                },
                types::Step::Write { .. } => Output::Draft { draft: blob, gist: None },
                types::Step::Illustrate { .. } => Output::own(&Pictures { pictures: Vec::new() }),
                step => {
                    let (target, classification) = Default::default();
                    digest.subject =
                        Some(Subject { target, classification, may_search: true }.into());
                    digest.answered.clone_from(&self.by_documents);
                    if let types::Step::Interview { may_follow_up: true, exchanges, .. } = step {
                        let first = exchanges[0].question.clone();
                        digest
                            .follow_ups
                            .push(Question { id: format!("{}.more", first.id), ..first });
                    }
                    Output::own(&StoredNotes { notes: blob, digest })
                }
            },
            _ => Output::Bundle { artifacts: Vec::new(), sources: blob },
        };
        Delivery::complete(output, "")
    }

    fn open_questions(&mut self) -> Vec<String> {
        self.work().escalation.unwrap().questions.into_iter().map(|it| it.id).collect()
    }

    fn orders(&self, task: &str) -> Vec<String> {
        let orders = self.log.iter().flat_map(|entry| &entry.commands).filter_map(|it| match it {
            Command::Assign(order) if order.task.as_str() == task => Some(format!("{order:?}")),
            _ => None,
        });
        orders.collect()
    }
}

fn student() -> StrategyParameters {
    StrategyParameters {
        role: UserRole::Student,
        ..StrategyParameters::new("Can it keep its secret margins?")
    }
}

#[test]
fn the_phases_follow_each_other_and_each_starts_all_its_tasks_at_once() {
    let mut world = World::new(student(), OnEscalation::Proceed);
    assert_eq!(world.work().status, RunStatus::Delivered);
    let stages = [
        "research",
        "documents foundation",
        "interview",
        "company_overview competitor_landscape industry_trends value_chain_economics",
        "complements macro_economy substitutes",
        "comparative_advantage jtbd value_chain",
        "competitive_strategy",
        "reconcile",
        "swot",
        "write",
        "evaluate",
        "publish",
    ];
    assert_eq!(world.stages, stages);
}

#[test]
fn the_interview_skips_what_documents_and_the_request_answer() {
    let answers = [("jtbd.hired_for".to_owned(), "Speed".to_owned())].into();
    let mut world = World::new(StrategyParameters { answers, ..student() }, OnEscalation::Wait);
    world.by_documents = vec!["strategy.position".into(), "advantages.moat".into()];
    let open = ["substitutes.destinations", "complements.partners", "value_chain.margins"];
    assert_eq!(world.open_questions(), open);
}

#[test]
fn answers_come_in_any_order_are_followed_up_once_and_reach_no_research_task() {
    let mut world = World::new(student(), OnEscalation::Wait);
    for id in world.open_questions().into_iter().rev() {
        assert_eq!(world.run().tracking().status, RunStatus::Waiting);
        world.answer(&id, "A secret answer", false).unwrap();
    }
    assert_eq!(world.open_questions(), ["strategy.position.more"]);
    world.answer("strategy.position.more", "A secret detail", false).unwrap();
    assert_eq!(world.work().status, RunStatus::Delivered);
    let interviews = world.orders("interview");
    assert!(interviews.len() == 2 && interviews[1].contains("A secret detail"));
    assert!(!world.orders("company_overview")[0].contains("secret"));
}

#[test]
fn ending_the_interview_early_keeps_its_answers_and_asks_no_more() {
    let mut world = World::new(student(), OnEscalation::Wait);
    world.work();
    world.answer("advantages.moat", "Its data", true).unwrap();
    assert_eq!(world.work().status, RunStatus::Delivered);
    assert!(world.orders("interview")[0].contains("Its data"));
}

#[test]
fn an_answer_to_no_open_question_is_refused_and_a_repeat_is_not_logged() {
    let mut world = World::new(student(), OnEscalation::Wait);
    let early = world.answer("advantages.moat", "Early", false);
    assert!(matches!(*early.unwrap_err(), Admission::Refused(_)));
    world.work();
    let refused = world.answer("advantages.mote", "Its data", false);
    assert!(
        matches!(*refused.unwrap_err(), Admission::Refused(why) if why.contains("`advantages.moat`"))
    );
    world.answer("advantages.moat", "Its data", false).unwrap();
    let repeat = world.answer("advantages.moat", "Its data", false);
    assert!(matches!(*repeat.unwrap_err(), Admission::Repeat(_)));
}

#[test]
fn it_goes_on_without_a_study_an_analyst_or_the_pictures() {
    let image_model = Some("gemini/m".parse().unwrap());
    let mut world =
        World::new(StrategyParameters { image_model, ..student() }, OnEscalation::Proceed);
    world.failing =
        ["industry_trends", "jtbd", "illustrate"].map(|it| (it, FailureClass::Transient)).into();
    let done = world.work().done.unwrap();
    assert_eq!(done.caveats, ["The analysis of jobs to be done could not be done: it broke."]);
    assert!(world.orders("write")[0].contains("it failed: it broke"));
}

#[test]
fn a_wrong_key_ends_the_run_and_code_never_writes_in_the_models_place() {
    for (task, class) in
        [("documents", FailureClass::Settings), ("write", FailureClass::InvalidOutput)]
    {
        let strategy = StrategyParameters { deep_research: Some(DeepResearch::None), ..student() };
        let mut world = World::new(strategy, OnEscalation::Proceed);
        world.failing = vec![(task, class)];
        assert_eq!(world.work().done.unwrap().error.as_deref(), Some("it broke"));
        assert!(world.orders(task).iter().all(|order| order.contains("without_model: false")));
    }
}
