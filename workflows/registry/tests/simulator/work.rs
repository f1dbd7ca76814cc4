//! What is asked of each workflow, and what its agents deliver.

use briefwire_ask::types as ask;
use briefwire_brief::types as brief;
use briefwire_check::types as check;
use briefwire_decision::types as decision;
use briefwire_domain::{Conflict, ConflictKind, Field, Identity, Resolution};
use briefwire_landscape::types as landscape;
use briefwire_strategy::types as strategy;

use super::*;

fn blob() -> BlobRef {
    BlobRef::of(b"blob")
}

fn question(id: &str) -> Question {
    Question { id: id.into(), text: "Why?".into(), why: String::new(), fallback: String::new() }
}

/// Those of the workflow `name`.
pub fn parameters(name: &str, rng: &mut Rng) -> Parameters {
    let names = &["Alder", "Birch", "Cedar"][..rng.usize(1..4)];
    match name {
        "brief" => Parameters::default(),
        "strategy" => {
            Parameters::new(&strategy::StrategyParameters::new("Can it keep its margins?"))
        }
        "decision" => Parameters::new(&decision::DecisionParameters {
            material: Some(decision::StoredInputs {
                catalog: blob(),
                titles: BTreeMap::new(),
                grounding: None,
                figures: BTreeMap::new(),
                earlier_notes: BTreeMap::new(),
            }),
            ..Default::default()
        }),
        "landscape" => Parameters::new(&landscape::LandscapeParameters {
            companies: names.iter().map(|name| Company::named(*name)).collect(),
            discover: rng.bool(),
            ..Default::default()
        }),
        "check" => Parameters::new(&check::CheckParameters {
            has_documents: rng.bool(),
            ..Default::default()
        }),
        "ask" => Parameters::new(&ask::AskParameters {
            companies: names.iter().map(|name| name.to_string()).collect(),
            has_documents: rng.bool(),
            ..Default::default()
        }),
        other => panic!("the simulator does not know the workflow {other}; add it here"),
    }
}

pub fn output(run: &Run, order: &Order, rng: &mut Rng) -> Output {
    let (agent, luck) = (WORKFLOWS.agent(&order.task).unwrap(), rng.u8(..10));
    match &order.payload {
        Payload::Research(task) if luck == 0 && task.choice.is_none() => {
            let named = |name: &str| Identity { name: name.into(), ..Identity::default() };
            let candidates = ["Acme Inc", "Acme Ltd"].map(named).into();
            Output::Candidates { candidates, has_documents: rng.bool() }
        }
        Payload::Research(_) => Output::Dossier { dossier: blob() },
        Payload::Evaluate(_) => Output::Evaluation(evaluation(run, luck, rng)),
        Payload::Publish(_) => {
            let artifacts = vec![Artifact { name: "report".into(), blob: blob() }];
            Output::Bundle { artifacts, sources: blob() }
        }
        Payload::Export(_) => Output::Exported { url: "https://docs.example/1".into() },
        Payload::Own(_) if *agent == RECONCILER => ledger(luck < 3),
        Payload::Own(_) if *agent == WRITER => Output::Draft { draft: blob(), gist: None },
        Payload::Own(step) => own(run.spec.parameters.workflow.as_str(), step, luck),
    }
}

fn own(workflow: &str, step: &Opaque, luck: u8) -> Output {
    let (dossier, draft, found) = (blob(), blob(), usize::from(luck > 0));
    match workflow {
        "brief" => Output::own(&brief::Analysed { report: blob(), claims: found }),
        "check" => {
            let status =
                check::CheckStatus { supported: found, contradicted: 0, not_found: 0, unjudged: 0 };
            Output::own(&check::Checked { dossier, draft, status })
        }
        "ask" => {
            let status = ask::AnswerStatus { opening: String::new() };
            Output::own(&ask::Answered { dossier, draft, status })
        }
        "strategy" => {
            let (target, classification) = Default::default();
            let subject =
                Some(strategy::Subject { target, classification, may_search: true }.into());
            let mut digest = strategy::Digest { statements: found, subject, ..Default::default() };
            if let Some(strategy::Step::Interview { may_follow_up: true, .. }) = step.read() {
                digest.follow_ups.push(question("more"));
            }
            Output::own(&strategy::StoredNotes { notes: blob(), digest })
        }
        _ => Output::own(&decision::Delivered { outcome: decided(step.read().unwrap(), luck) }),
    }
}

fn decided(step: decision::Step, luck: u8) -> decision::StepResult {
    use decision::{Assessment, Ranked, Ranking, Relevance, Step, StepResult, Sufficiency};
    let ranked =
        |id: &str| Ranked { id: id.into(), title: id.into(), score: 1, criteria: BTreeMap::new() };
    match step {
        Step::Rank { .. } => StepResult::Ranking(Ranking {
            question: BTreeMap::new(),
            relevance: Relevance::Lexical { because: String::new() },
            frameworks: ["a", "b", "c", "d", "e"].map(ranked).into(),
        }),
        Step::Assess { case, slot } => StepResult::Assessment(Assessment {
            framework: case.frameworks[slot].clone(),
            status: Sufficiency::Sufficient,
            questions: Vec::new(),
        }),
        Step::Merge { .. } => StepResult::Questions {
            questions: ["q1", "q2"].into_iter().take((luck % 3).into()).map(question).collect(),
        },
        _ => StepResult::Application { notes: blob() },
    }
}

fn ledger(is_disputed: bool) -> Output {
    let note = "Two revenues.".to_owned();
    let conflict = Conflict {
        field: Field::Revenue,
        kind: ConflictKind::Numeric,
        claims: Vec::new(),
        resolution: Resolution::Contested,
        material: true,
        preferred: None,
        note: note.clone(),
    };
    let dispute = Dispute { note, sides: vec!["It was 1.".into(), "It was 2.".into()] };
    let (conflicts, disputes) = is_disputed.then_some((conflict, dispute)).into_iter().unzip();
    Output::Ledger { ledger: blob(), conflicts, dossier: Some(blob()), disputes }
}

fn evaluation(run: &Run, luck: u8, rng: &mut Rng) -> Evaluation {
    let (verdict, score) = match luck {
        0..5 => (Verdict::Revise, 6),
        5 => (Verdict::Fail, 3),
        _ => (Verdict::Pass, 9),
    };
    let revisers = [run.flow.revisers(), vec![&WRITER]].concat();
    let reviser = rng.choice(revisers).filter(|_| verdict != Verdict::Pass && rng.u8(..4) > 0);
    let dimension = Dimension::Completeness;
    let instruction = |agent| RevisionInstruction {
        task: TaskId::of(agent),
        dimension,
        claim: None,
        instruction: "Add more.".into(),
    };
    Evaluation {
        verdict,
        score: score.into(),
        dimension_scores: BTreeMap::from([(dimension, score)]),
        scored_by: BTreeMap::new(),
        revision_instructions: Vec::from_iter(reviser.map(instruction)),
        shortfalls: Vec::new(),
        escalation_reason: None,
    }
}

/// How a child brief has ended.
pub fn report(run: &Run, child: usize, has_failed: bool, rng: &mut Rng) -> Event {
    let found = ChildReport { paper: blob(), sources: blob(), rivals: vec!["Dogwood".into()] };
    let report = ChildOutcome {
        run_id: RunId::for_request("brief"),
        reused: false,
        usage: Usage::default(),
        delivered: Vec::new(),
        outcome: if has_failed { Err("it broke".into()) } else { Ok(found) },
    };
    let (resumptions, in_outage) = (run.resumptions(), has_failed && rng.bool());
    Event::Reported { child, report: report.into(), resumptions, in_outage }
}
