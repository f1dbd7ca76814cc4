//! The second pass, and the recommendation.

use briefwire_decision::types::*;
use briefwire_domain::{ClaimKind, SectionId};
use briefwire_protocol::{RunStatus, Verdict};
use serde_json::json;

use super::adviser::{ADVICE, PRICE, SAVING, framework, point};
use super::{FOUR, bundle, decide, home_with};
use crate::providers::schema_limits;
use crate::support::example;

fn known() -> String {
    json!({PRICE: "The vendor quotes $120,000 up front.", SAVING: "About $5,000."}).to_string()
}

#[tokio::test]
async fn each_framework_gives_its_own_output_and_an_eleventh_needs_only_a_file() {
    let (mut home, model) = home_with(|_, _| {}).await;
    home.write("known.json", known());
    home.write("mine/ooda-loop.md", std::fs::read(example("decision/ooda-loop.md")).unwrap());
    home.set("BRIEFWIRE_FRAMEWORK_DIR", "mine");
    let (mut shapes, mut text) = (Vec::new(), String::new());
    for (id, four) in [
        ("a", FOUR),
        ("b", "pros-cons,five-whys,five-ws,ten-ten-ten"),
        ("c", "kepner-tregoe,decision-tree,ooda-loop,swot"),
    ] {
        decide(&home, &["--id", id, "--frameworks", four, "--answers", "known.json"])
            .await
            .exits(0);
        let DecisionReport { report, deliberation } = bundle(&home).await;
        assert_eq!(
            (report.quality.as_ref().unwrap().verdict, deliberation.ranking.frameworks.len()),
            (Verdict::Pass, 11)
        );
        shapes.extend(
            deliberation.agent_reports.iter().map(|it| json!(it.analysis)["shape"].to_string()),
        );
        text += &home.read("out/decision.md");
        assert!(
            home.read("out/decision.html").contains(ADVICE.trim_end_matches('.'))
                && home.path("out/decision.pdf").exists()
        );
    }
    assert!(
        Shape::ALL.iter().all(|shape| shapes.contains(&json!(shape).to_string())),
        "{shapes:?}"
    );
    for wanted in [
        "Buy: the net present value is $34,626 over 3 years, at a discount rate of 8% (assumption)",
        "Buy: payback takes 2 years",
        "Discount rate: 8% (assumption)",
        "| Licence | Cost | $120,000 |",
        "“Keep” overtakes “Buy” if the weight of “Reliability” falls from 60% past 50%",
        "Keep: it is ruled out, as it fails “Runs on time”",
        "Buy: the expected value is $30,000, with -$170,000 at worst and $80,000 at best",
        "| Strengths",
        "| First sign",
        "| Against",
        "**The root cause.**",
        "**Where.**",
        "In ten years",
        "## OODA loop",
    ] {
        assert!(text.replace("\\$", "$").contains(wanted), "{wanted}\n{text}");
    }
    assert!(!text.contains("The stars object"));
    assert!(model.calls("GeneralReply")[0].system.contains("John Boyd"));
    model
        .calls("")
        .iter()
        .filter(|it| it.schema != "embeddings")
        .for_each(|it| schema_limits::check(&it.schema, &it.json_schema));

    home.run(&["replay", "c", "--out", "again"]).await.exits(0);
    home.alter("out/decision.json", "\"value\": 80.0", "\"value\": 80.5");
    let report = home.run(&["verify", "out"]).await.exits(1);
    assert!(
        (report.stdout + &report.stderr)
            .contains("Decision tree: its results do not follow from its figures")
    );
}

#[tokio::test]
async fn when_one_framework_fails_the_other_three_deliver_with_every_caveat() {
    let (home, _model) =
        home_with(|asked, reply| match (asked.schema.as_str(), framework(asked)) {
            (_, "Pre-mortem") => *reply = json!(null),
            ("Conclusion", "SWOT") => reply["caveat"] = point("Nothing is known of the rivals."),
            ("Conclusion", "Cost-benefit analysis") => {
                reply["caveat"] = point("The $7 million at Vexlorn is unknown.")
            }
            _ => {}
        })
        .await;
    decide(&home, &["--frameworks", FOUR, "--strict"]).await.exits(3);
    let DecisionReport { report, deliberation } = bundle(&home).await;
    assert_eq!(
        (report.status, deliberation.agent_reports.len()),
        (RunStatus::DeliveredWithCaveat, 3)
    );
    let result = deliberation.final_recommendation;
    let openings = [
        "Pre-mortem failed",
        "Cost-benefit analysis: Information is still missing",
        "SWOT: Nothing is known",
        "3 of 3 questions",
        "The model assumed 6 of the 6",
    ];
    assert_eq!((&result.caveats, result.caveats.len()), (&report.caveats, openings.len()));
    for (caveat, opening) in result.caveats.iter().zip(openings) {
        assert!(caveat.starts_with(opening), "{:?}", result.caveats);
    }
    assert_eq!(result.confidence_score, 95 - 15 - 2 * 5 - 20 - 20);
    assert!(report.draft.section(SectionId::Framework3).unwrap().markdown.contains("failed"));
}

#[tokio::test]
async fn with_no_framework_left_there_is_no_recommendation() {
    let (home, model) = home_with(|asked, reply| {
        if asked.schema.ends_with("Reply") {
            *reply = json!(null);
        }
    })
    .await;
    decide(&home, &[]).await.exits(1).complains("gave no recommendation");
    assert!(model.calls("Advice").is_empty());
}

#[tokio::test]
async fn an_invented_figure_is_removed_or_labelled_and_a_vote_is_sent_back() {
    let (home, model) = home_with(|asked, reply| match (asked.schema.as_str(), asked.earlier) {
        ("SwotGridReply", _) => {
            reply["assumptions"] = json!([{"id": "n1", "text": "Moving the data takes 9 months."}]);
            let threats = &mut reply["analysis"]["threats"];
            threats[0] = json!({"claims": ["n1"], "text": "Both systems would run for 9 months."});
            threats[1] = point("Vexlorn charges 30% less.");
        }
        ("WeightedMatrixReply", 0) => reply["analysis"]["criteria"][0]["scores"] = json!([8]),
        ("Advice", 0) => {
            reply["rationale"][0]["sentences"][0]["text"] = "Most frameworks favour it.".into()
        }
        _ => {}
    })
    .await;
    decide(&home, &["--frameworks", FOUR]).await.exits(0);
    let report = bundle(&home).await.report;
    let text = home.read("out/decision.md");
    assert!(text.contains("Both systems would run for 9 months (assumption)"), "{text}");
    assert!(
        !home.read("out/decision.json").contains("Vexlorn") && !text.contains("Most frameworks")
    );
    assert_eq!(
        report.draft.claims.iter().find(|it| it.text.starts_with("Moving")).unwrap().kind,
        ClaimKind::Estimate
    );
    let repair = &model.calls("WeightedMatrixReply")[1];
    assert!(repair.user.contains("needs one score from 0 to 10 for each option"));
    assert!(model.calls("Advice")[1].user.contains("it counts the frameworks"));
}

#[tokio::test]
async fn a_decision_cites_the_sources_of_the_run_that_grounds_it_and_outlives_that_run() {
    let (home, model) = home_with(|asked, reply| {
        let lines = crate::strategy::strategist::listed(asked, "claims");
        let revenue = lines
            .into_iter()
            .find(|(_, line)| line.contains("regulatory filing") && line.contains("214.6"));
        if let ("SwotGridReply", Some((id, line))) = (asked.schema.as_str(), revenue) {
            reply["analysis"]["threats"][0] =
                json!({"claims": [id], "text": line.split_once("]: ").unwrap().1});
        }
    })
    .await;
    home.brief(&["--id", "b", "--model", "none", "--out", "brief"]).await.exits(0);
    decide(&home, &["--from-run", "b", "--frameworks", FOUR, "--on-escalation", "wait"])
        .await
        .exits(4);
    home.run(&["delete", "b"]).await.exits(0);
    home.run(&["reopen", "d", "--out", "out", "--on-escalation", "proceed"]).await.exits(0);

    let DecisionReport { report, deliberation } = bundle(&home).await;
    assert_eq!(
        (report.company.as_str(), deliberation.from_run.unwrap().as_str()),
        ("Dunmarrick", "b")
    );
    let swot = report.draft.section(SectionId::Framework4).unwrap();
    let claim = report
        .draft
        .claim(&swot.sentences().find(|it| it.text.contains("214.6")).unwrap().claims[0])
        .unwrap();
    assert!(
        report.draft.source(&claim.evidence[0].source).unwrap().title.contains("Annual Report")
    );
    assert!(model.calls("FirstPass").iter().all(|it| it.user.contains("<earlier_conclusions>")));
    decide(&home, &["--id", "e", "--from-run", "d"]).await.refuses("run d is a decision");
}
