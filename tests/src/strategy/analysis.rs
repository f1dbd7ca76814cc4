//! From the analysts to the report: the check, coherence, the summary and the gate.

use briefwire_domain::{Argued, SectionId, word};
use briefwire_protocol::Verdict;
use briefwire_strategy::types::*;
use briefwire_writing::section::BlockType;
use serde_json::json;

use super::strategist::{self, HEADLINE};
use super::{analyse, borrowed, command, insider};
use crate::support::script::INVENTED;
use crate::support::{Asked, Home, ModelServer, Reply, items};

async fn home_with(edit: fn(&Asked, &mut serde_json::Value)) -> (Home, ModelServer) {
    let script = move |asked: &Asked| {
        let mut reply = strategist::reply(asked, &strategist::usual);
        edit(asked, &mut reply);
        Reply::Json(reply)
    };
    Home::with_model(script).await
}

#[tokio::test]
async fn an_analyst_may_calculate_from_the_claims_of_earlier_tasks() {
    const HALF: &str = "Half of the revenue of fiscal 2025 is $107.3 million.";
    let (home, model) = Home::with_model(|asked: &crate::support::Asked| {
        let mut reply = super::strategist::reply(asked, &super::strategist::usual);
        let known = super::strategist::listed(asked, "known").into_iter();
        if let Some((id, _)) = known
            .filter(|_| asked.schema == "ValueChainReply")
            .find(|it| it.1.contains("$214.6 million"))
        {
            let calculation = json!({"formulas": ["214.6e6 / 2"], "assumptions": []});
            reply["calculations"] =
                json!([{"id": "n99", "based_on": [id], "calculation": calculation, "text": HALF}]);
        }
        crate::support::Reply::Json(reply)
    })
    .await;
    let Strategy { report, .. } = analyse(&home, &["--no-slides", "--no-report"]).await;
    assert!(model.calls("Verdicts").iter().any(|it| it.user.contains(HALF)));
    assert!(model.calls("").iter().all(|it| !it.user.contains("attempt")), "{:?}", report.caveats);
}

#[tokio::test]
async fn the_report_answers_the_question_and_every_part_traces_to_its_analysis() {
    let (home, model) = home_with(|asked, reply| {
        if asked.schema == "MacroEconomyReply" {
            reply["analysis"]["cycle_phase"]["value"] = "contraction".into();
        }
    })
    .await;
    let Strategy { report, analysis, .. } =
        analyse(&home, &[&borrowed(&insider())[..], &["--no-slides"]].concat()).await;
    assert_eq!(report.quality.as_ref().unwrap().verdict, Verdict::Pass);
    for call in model.calls("") {
        crate::providers::schema_limits::check(&call.schema, &call.json_schema);
    }

    let summary = &analysis.executive_summary;
    assert_eq!(summary.summary_headline.text, HEADLINE, "it may name what only the question names");
    let opening = &report.draft.sections[0].markdown;
    assert!(opening.starts_with("**Favourable, with caveats.** It can keep its margins"));
    assert_eq!((summary.key_takeaways.len(), summary.immediate_actions.len()), (3, 3));
    let all = json!(analysis);
    for traced in summary
        .key_takeaways
        .iter()
        .map(|it| json!(it))
        .chain(analysis.swot_synthesis.threats.iter().map(|it| json!(it)))
    {
        let origin = match traced["source_agent"].as_str().unwrap() {
            "documents" => all["document_insights"].to_string(),
            lens => all[format!("{lens}_analysis")].to_string(),
        };
        assert!(
            items(&traced["claims"]).iter().any(|id| origin.contains(&id.to_string())),
            "{traced}"
        );
        assert!(!traced["supporting_evidence"].as_array().unwrap().is_empty());
    }

    assert_eq!(
        Vec::from_iter(analysis.coherence_flags.iter().map(|it| it.flag)),
        [Flag::TimingRisk]
    );
    assert_eq!(
        (summary.critical_risks.len(), summary.critical_risks[3].source_analysis.as_str()),
        (4, "timing_risk")
    );
    assert!(report.draft.sections[0].markdown.contains("while the economy contracts"));

    let full = &analysis.full_report;
    assert_eq!(
        Vec::from_iter(full.table_of_contents.iter().map(|it| it.section_id)),
        SectionId::STRATEGY
    );
    for section in [&full.external_environment, &full.firm_analysis, &full.strategic_position] {
        assert!(section.key_insight.is_some() && section.confidence_note.starts_with("Confidence"));
        let has = |kind| section.content.iter().any(|block| block.block_type == kind);
        assert!(has(BlockType::DataTable) && has(BlockType::CrossReference), "{}", section.title);
    }
    for lens in Lens::ALL {
        let confidence = &all[format!("{}_analysis", word(lens))]["confidence"];
        assert!(confidence["overall"].as_f64() > Some(0.0));
    }
    assert!(
        !analysis.final_narrative.citations().is_empty()
            && full.source_attribution.contains_key("interview")
    );
    assert!(
        model.calls("CompetitiveStrategyReply")[0].user.contains("primary_activities:\n    - [")
    );

    let edited = home.read("out/strategy.json").replacen(
        "The evidence bears on monetization status.",
        "It earns $9 million.",
        1,
    );
    home.write(
        "out/strategy.json",
        edited.replace("The evidence bears on mone", "It earns $9 million on mone"),
    );
    home.run(&["verify", "out"]).await.exits(1).says("the analysis: \"It earns $9 million");
}

#[tokio::test]
async fn what_a_model_invents_is_sent_back_once_and_reaches_no_file() {
    let (home, model) = home_with(|asked, reply| match asked.schema.as_str() {
        "SubstitutesReply" => {
            reply["analysis"]["direct_substitutes"][0]["name"] = INVENTED.into();
            reply["analysis"]["defensibility_zones"][0]["claims"] = json!(["n99"]);
            reply["analysis"]["defensibility_zones"][0]["text"] =
                format!("It rests on nothing but {}.", INVENTED.to_lowercase()).into();
        }
        "StrategySummary" => {
            reply["immediate_actions"][0]["success_metric"] =
                format!("Win 4711 accounts from {INVENTED}.").into()
        }
        _ => {}
    })
    .await;
    let analysis = analyse(&home, &["--max-revisions", "0"]).await.analysis;
    assert_eq!(analysis.substitutes_analysis.unwrap().analysis.direct_substitutes.len(), 2);
    assert_eq!(analysis.executive_summary.immediate_actions.len(), 2);
    for schema in ["SubstitutesReply", "StrategySummary"] {
        let calls = model.calls(schema);
        assert!(calls.len() == 2 && calls[1].user.contains("<failed>"), "{schema}");
    }
    for file in ["strategy.json", "strategy.md", "strategy.html"] {
        assert!(
            !home.read(&format!("out/{file}")).to_lowercase().contains(&INVENTED.to_lowercase()),
            "{file}"
        );
    }
}

#[tokio::test]
async fn a_hedged_verdict_is_sent_back_and_only_the_summary_is_written_again() {
    let (home, model) = home_with(|asked, reply| {
        if asked.schema == "StrategySummary" && asked.earlier == 0 {
            reply["summary_headline"]["text"] = "It might perhaps keep its margins.".into();
        }
    })
    .await;
    let Strategy { report, analysis, .. } = analyse(&home, &["--no-slides", "--no-report"]).await;
    assert_eq!(
        (
            report.quality.as_ref().unwrap().verdict,
            analysis.executive_summary.summary_headline.text.as_str()
        ),
        (Verdict::Pass, HEADLINE)
    );
    assert!(model.calls("StrategySummary")[1].user.contains("the headline hedges"));
    assert_eq!(["Narrative", "Chapters"].map(|schema| model.calls(schema).len()), [1, 1]);

    let analysts = model.calls("Reply").len();
    home.run(&["replay", "s", "--from", "swot", "--id", "t", "--out", "again"]).await.exits(0);
    assert_eq!((model.calls("Reply").len(), model.calls("Narrative").len()), (analysts, 2));
}

#[tokio::test]
async fn one_failed_analyst_is_a_caveat_and_a_summary_without_a_verdict_is_no_report() {
    let (home, _model) = home_with(|asked, reply| match asked.schema.as_str() {
        "JobsToBeDoneReply" => *reply = json!("nonsense"),
        "StrategySummary" if asked.user.contains("Who buys") => {
            reply["summary_headline"] = json!(null)
        }
        _ => {}
    })
    .await;
    let Strategy { report, analysis, .. } = analyse(&home, &["--no-slides"]).await;
    assert!(
        analysis.jtbd_analysis.is_none()
            && report.caveats[0].contains("jobs to be done could not be done")
    );
    assert!(
        home.read("out/strategy.md")
            .contains("### Jobs to be done\n\nNothing here could be supported")
    );
    let failed = home.run(&borrowed(&command(&["--id", "t", "--question", "Who buys it?"]))).await;
    failed.exits(1).complains("gave no strategy report").complains("no headline");
}

#[tokio::test]
async fn a_struck_claim_is_in_no_part_of_the_next_version() {
    let (home, _) = Home::with_model(strategist::competent).await;
    let first = analyse(&home, &[]).await.report;
    let claim = first.draft.claims.iter().find(|it| it.text.contains("$214.6 million")).unwrap();
    home.run(&["correct", "s", claim.id.as_str(), "reject", "--out", "out"]).await.exits(0);
    let second = super::bundle(&home).await.report;
    assert!(second.draft.claims.iter().all(|it| it.text != claim.text));
    assert_eq!(second.corrections.version, Some(2));
}
