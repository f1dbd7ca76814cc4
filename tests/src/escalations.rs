//! Waiting for a person. Each command is a new process on the private broker, so every step is a restart.

use briefwire_domain::{Field, Resolution, SourceType};
use briefwire_protocol::{Escalation, Report, RunStatus};

use crate::support::script::competent;
use crate::support::{Asked, Home, ModelServer, Reply, disputed};

/// A fictional person.
const BY: [&str; 2] = ["--by", "Reviewer One"];

async fn open(home: &Home) -> Escalation {
    let waiting = home.run(&["escalations", "--json"]).await.json();
    serde_json::from_value(waiting[0]["escalation"].clone()).unwrap()
}

async fn finish(home: &Home, run: &str, decision: &[&str]) -> Report {
    home.run(&[&["resolve", run], decision, &BY].concat()).await.exits(0);
    home.run(&["follow", run, "--on-escalation", "proceed"]).await.exits(0);
    home.run(&["export", run, "--out", "out"]).await.exits(0);
    home.verified("brief.json").await
}

fn revenue(brief: &Report) -> Vec<f64> {
    let current = brief.draft.facts.iter().filter(|it| it.field == Field::Revenue && it.current);
    current.filter_map(|fact| fact.value.number()).collect()
}

#[tokio::test]
async fn scenario_07_agent_disagreement() {
    let home = Home::new().await;
    disputed::start(&home).await;
    // Two sources against one settle nothing.
    let lone = open(&home).await.choices.iter().position(|side| side.contains("$61.5")).unwrap();
    home.run(&["resolve", disputed::RUN, "choose", "9"]).await.refuses("choose NUMBER");

    let choice = ["choose", &(lone + 1).to_string(), "--note", "The others were corrected."];
    let brief = finish(&home, disputed::RUN, &choice).await;

    assert_eq!(revenue(&brief), [61.5e6]);
    let [conflict] = &brief.draft.conflicts[..] else { panic!("{:?}", brief.draft.conflicts) };
    assert_eq!((conflict.resolution, conflict.claims.len()), (Resolution::Resolved, 2));
    assert!(!brief.caveats.concat().contains("contested"));
    let markdown = home.read("out/brief.md");
    let (body, appendix) = markdown.split_once("## Appendix").unwrap();
    assert!(body.contains("61.5") && !body.contains("48.2"), "{body}");
    let decisions = appendix.split_once("### Decisions").unwrap().1;
    assert!(decisions.contains("Reviewer One chose") && decisions.contains("were corrected"));
}

#[tokio::test]
async fn a_supplied_value_is_quoted_as_an_internal_source() {
    let home = Home::new().await;
    disputed::start(&home).await;
    let brief = finish(&home, disputed::RUN, &["supply", "$55 million"]).await;

    assert_eq!(revenue(&brief), [55e6]);
    let supplied = brief.draft.claim(brief.draft.conflicts[0].preferred.as_ref().unwrap()).unwrap();
    let source = brief.draft.source(&supplied.evidence[0].source).unwrap();
    assert!(source.source_type == SourceType::Internal && source.title.contains("Reviewer One"));
}

#[tokio::test]
async fn to_proceed_keeps_both_sides_and_to_abort_gives_no_brief() {
    let home = Home::new().await;
    disputed::start(&home).await;
    home.run(&["backup", "waiting.tar.gz"]).await.exits(0);
    let brief = finish(&home, disputed::RUN, &["proceed"]).await;
    assert_eq!(brief.draft.conflicts[0].resolution, Resolution::Contested);
    assert!(brief.caveats.concat().contains("no person has validated"));

    home.run(&["delete", disputed::RUN]).await.exits(0);
    home.run(&["restore", "waiting.tar.gz"]).await.exits(0);
    home.run(&["resolve", disputed::RUN, "abort"]).await.exits(0);
    home.run(&["follow", disputed::RUN]).await.exits(1).complains("aborted at an escalation");
}

async fn block_the_financial_analyst(home: &mut Home) -> ModelServer {
    let script = |asked: &Asked| match (asked.schema.as_str(), asked.earlier) {
        ("FinancialFindings", 0) => Reply::Error(400),
        ("BriefVerdict", _) if !asked.user.contains("$31.3 million") => Reply::Error(400),
        _ => competent(asked),
    };
    let model = ModelServer::start(home, script).await;
    let waiting = home.brief(&["--id", "r1", "--on-escalation", "wait"]).await.exits(4);
    assert!(waiting.stdout.contains("briefwire resolve r1 retry | supply VALUE | proceed | abort"));
    model
}

#[tokio::test]
async fn scenario_14_human_escalation() {
    let mut home = Home::new().await;
    let model = block_the_financial_analyst(&mut home).await;

    let Escalation { details, diagnosis: told, .. } = open(&home).await;
    assert!(details[0].contains("400") && told.state.contains("Blocked: financial"));
    assert!(told.affected.contains(&"SynthesisAgent".to_owned()) && told.attempts.len() == 1);
    for part in [told.uncertainty, told.impact, told.recommendation, told.resumes_at] {
        assert!(!part.is_empty());
    }
    let brief = finish(&home, "r1", &["retry"]).await;

    assert_eq!(brief.status, RunStatus::Delivered);
    assert_eq!(brief.decisions[0].who(), BY[1]);
    assert!(home.read("out/brief.html").contains("Reviewer One asked for a retry"));
    assert_eq!(model.calls("ProductFindings").len(), 1);
}

#[tokio::test]
async fn a_person_can_supply_what_a_blocked_financial_analyst_could_not() {
    let mut home = Home::new().await;
    block_the_financial_analyst(&mut home).await;
    let statement = "Dunmarrick's revenue was $215 million in fiscal 2025.";
    let brief = finish(&home, "r1", &["supply", statement]).await;

    let financial = brief.draft.section(briefwire_domain::SectionId::Financial).unwrap();
    assert!(financial.markdown.contains("215 million"), "{}", financial.markdown);
}
