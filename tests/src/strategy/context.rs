//! The foundation, the documents and the interview.

use briefwire_domain::{Field, Resolution, SourceType};
use briefwire_protocol::Response;
use briefwire_strategy::types::*;
use serde_json::json;

use super::strategist::{self, DISCREPANCY, FOLLOW_UP};
use super::{QUESTION, analyse, borrowed, bundle, command, insider};
use crate::support::{Cluster, Home, ModelServer, ROLES, items, until};

const JSON_ONLY: [&str; 2] = ["--no-slides", "--no-report"];

#[tokio::test]
async fn bad_input_is_refused_at_once_with_its_fix() {
    let mut home = Home::new().await;
    let refused = async |home: &Home, arguments: &[&str]| {
        home.run(&borrowed(&command(arguments))).await.exits(2)
    };
    refused(&home, &[]).await.complains("needs a model").complains("--model");
    let model = ModelServer::start(&mut home, strategist::competent).await;
    home.run(&["strategy", "Dunmarrick"]).await.refuses("--question");
    refused(&home, &["--question", " "]).await.complains("question: it is empty");
    refused(&home, &["--role", "boss"]).await.complains("investor, employee, competitor");
    home.write("answers.json", r#"{"advantages.mote": "Data"}"#);
    refused(&home, &["--answers", "answers.json"])
        .await
        .complains("did you mean `advantages.moat`");
    refused(&home, &["--deep-research", "gemini"]).await.complains("Gemini");
    assert!(model.calls("").is_empty() && !home.path(".local").exists(), "no broker was started");
}

#[tokio::test]
async fn bad_requests_on_the_bus_are_rejected_and_a_stray_answer_is_kept() {
    let cluster = Cluster::new().await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    let mut rejected = cluster.listen("briefwire.rejected").await;
    for (rest, field) in [
        (json!({}), "question"),
        (json!({"question": "Why?", "role": "boss"}), "role"),
        (json!({"question": "Why?"}), "model"),
    ] {
        let mut request = rest;
        request["company_name"] = "Dunmarrick".into();
        cluster.publish("briefwire.request.strategy", request).await;
        assert_eq!(rejected.next().await["field"], field);
    }
    let mut dead = cluster.listen("briefwire.dead.orchestrator").await;
    cluster
        .publish("briefwire.control.nobody.answer", json!({"answers": {"advantages.moat": "Data"}}))
        .await;
    assert!(dead.next().await["body"].as_str().unwrap().contains("Data"));
}

#[tokio::test]
async fn partial_context_keeps_answers_states_gaps_and_flags_a_contradiction() {
    let (home, model) = Home::with_model(strategist::competent).await;
    let insider = insider();
    let arguments =
        [&borrowed(&insider)[..], &["--horizon", "3 years", "--ticker", "DNMK", "--no-slides"]]
            .concat();
    let Strategy { report, analysis, .. } = analyse(&home, &arguments).await;

    let foundation = json!({
        "company_name": "Dunmarrick", "company_ticker": "DNMK", "industry": "field service software",
        "sub_industry": "dispatch software", "geography": "United States", "company_size": "mid_cap",
        "company_stage": "growth", "user_role": "advisor", "strategic_question": QUESTION, "time_horizon": "3 years",
        "output_preferences": {"generate_slides": false, "generate_report": true},
    });
    assert_eq!(json!(analysis.foundation_context), foundation);
    assert!(
        !model.calls("Classification")[0].user.contains("Larkspur"),
        "it is searched for, so it saw no memo"
    );

    let DocumentInsights {
        documents_processed, extracted, confidence_boost, remaining_gaps, ..
    } = &analysis.document_insights;
    assert_eq!((documents_processed.len(), *confidence_boost, remaining_gaps.len()), (7, 0.07, 10));
    for (insights, words) in [
        (&extracted.extracted_strategy, "depth of its scheduling"),
        (&extracted.extracted_customers, "Cancellations"),
        (&extracted.extracted_financials, "revenue"),
        (&extracted.extracted_competitive, "Jobthistle"),
        (&extracted.extracted_partnerships, "Tillmarsh"),
    ] {
        assert!(
            insights.iter().any(|insight| insight.text.contains(words)),
            "{words}: {insights:?}"
        );
    }

    let interview = &analysis.interview;
    assert_eq!(
        (interview.questions_asked, interview.questions_answered, interview.interview_completed),
        (10, 5, false)
    );
    let completeness = json!({"complements": 1.0, "substitutes": 0.5, "advantages": 0.5, "value_chain": 0.5, "jtbd": 0.5, "strategy": 0.67});
    assert_eq!(json!(interview.context_completeness), completeness);
    assert_eq!(
        interview.user_context[&InterviewDomain::Complements].source,
        ContextSource::Document
    );
    let advantages = &interview.user_context[&InterviewDomain::Advantages];
    assert_eq!(advantages.raw_responses[1].response, Response::DontKnow);
    assert!(advantages.gaps_remaining[0].ends_with("Every advantage counts as open to attack."));
    assert!(advantages.synthesized_insights[0].text.contains("retrain"));

    assert_eq!(
        (analysis.analysis_mode, analysis.confidence_multiplier),
        (AnalysisMode::DocumentEnriched, 0.9)
    );
    let confidence = &analysis.executive_summary.confidence;
    assert!((0.35..0.65).contains(&confidence.overall), "{confidence:?}");
    assert!(confidence.limiting_factors[0].contains("unanswered on substitutes"));

    let conflict =
        report.draft.conflicts.iter().find(|conflict| conflict.field == Field::Statement).unwrap();
    assert_eq!((conflict.resolution, conflict.note.as_str()), (Resolution::Contested, DISCREPANCY));
    let type_of = |id| {
        report
            .draft
            .source(&report.draft.claim(id).unwrap().evidence[0].source)
            .unwrap()
            .source_type
    };
    assert_eq!(
        Vec::from_iter(conflict.claims.iter().map(type_of)),
        [SourceType::Interview, SourceType::Internal]
    );
    assert!(report.caveats.iter().any(|caveat| caveat.contains("contradicts a document")));
    let markdown = home.read("out/strategy.md");
    for words in [
        "go to Jobthistle (interview) [",
        "risen this year (internal document) [",
        "Interview answer, undated",
    ] {
        assert!(markdown.contains(words), "{words}");
    }
    assert!(!home.path("out/slides.pdf").exists());
}

#[tokio::test]
async fn minimal_context_warns_and_a_second_run_reuses_what_was_read() {
    let (home, model) = Home::with_model(strategist::competent).await;
    let Strategy { report, analysis, .. } = analyse(&home, &JSON_ONLY).await;
    assert_eq!(
        (analysis.analysis_mode, analysis.confidence_multiplier),
        (AnalysisMode::QuickPublic, 0.5)
    );
    assert!(analysis.executive_summary.confidence.overall <= 0.3);
    assert!(report.caveats[0].starts_with("Low confidence"), "{:?}", report.caveats);
    assert!(report.caveats[1].contains("no search service"), "{:?}", report.caveats);
    assert!(!home.path("out/strategy.pdf").exists());
    home.run(&borrowed(&command(&["--strict", "--no-slides", "--no-report"]))).await.exits(3);

    let readings = || model.calls("DocumentReadingReply").len();
    let first = readings();
    let as_investor = ["--id", "t", "--question", "Who buys it?", "--role", "investor"];
    let again = analyse(&home, &[&JSON_ONLY[..], &as_investor].concat()).await;
    assert!(
        again.analysis.document_insights.documents_processed.iter().all(|document| document.cached)
    );
    assert_eq!(again.analysis.document_insights.extracted, analysis.document_insights.extracted);
    assert_eq!(readings(), first);

    home.run(&["delete", "s", "t"]).await.exits(0);
    analyse(&home, &JSON_ONLY).await;
    assert_eq!(readings(), 2 * first, "what was read goes with the runs that held it");
}

#[tokio::test]
async fn the_interview_waits_and_is_answered_later_with_a_follow_up() {
    let (home, model) = Home::with_model(strategist::competent).await;
    let memo = &insider()[..2];
    let start = command(
        &[&borrowed(memo)[..], &["--on-escalation", "wait", "--role", "investor"], &JSON_ONLY]
            .concat(),
    );
    let waiting = home.run(&borrowed(&start)).await.exits(4).says("briefwire answer s");
    let waiting = waiting.says("What do you think protects Dunmarrick").stdout;
    assert!(
        !waiting.contains("strategy.position") && !waiting.contains("complements.partners"),
        "the memo answers these"
    );
    home.run(&["answer", "s"]).await.exits(4).says("# Why: The analysis tests that belief");

    home.run(&["answer", "s", "strategy.position=Cost"])
        .await
        .refuses("not a question that can be answered");
    let answer = async |given: &str| home.run(&["answer", "s", given]).await.exits(0);
    let first = "substitutes.destinations=Most of the small shops go over to Jobthistle.";
    answer(first).await.says("still open: 9");
    let open = home.run(&["answer", "s", "--json"]).await.exits(4).json();
    let rest = items(&open)
        .iter()
        .map(|it| (it["id"].as_str().unwrap().to_owned(), json!("I don't know")));
    home.write("rest.json", json!(serde_json::Map::from_iter(rest)).to_string());
    home.run(&["answer", "s", "--answers", "rest.json"]).await.exits(0);

    home.run(&["follow", "s"]).await.exits(4).says(FOLLOW_UP);
    answer("substitutes.destinations.more=About two in three of those who leave go there.").await;
    home.run(&borrowed(&start)).await.exits(0);
    let interview = bundle(&home).await.analysis.interview;
    assert_eq!(
        (interview.questions_asked, interview.questions_answered, interview.interview_completed),
        (11, 2, true)
    );
    assert_eq!(interview.user_context[&InterviewDomain::Jtbd].source, ContextSource::Unknown);
    assert!(model.calls("SubstitutesReply")[0].user.contains("two in three"));
    home.run(&["answer", "s", "--finish"]).await.refuses("no open question");
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn the_interview_is_held_at_a_terminal() {
    let (home, _model) = Home::with_model(strategist::competent).await;
    let typed = "On being different from the others in its market.\n\ndon't know\nMost of the small shops go over to Jobthistle.\nskip\nskip\nAbout half.\n";
    let start = command(&["--role", "student", "--question", "Why?", "--no-slides", "--no-report"]);
    let screen = home.at_terminal(&borrowed(&start), typed).await.exits(0);
    screen.says("1/6  As you see it").says("Why: Marketing often").says(FOLLOW_UP);
    let interview = bundle(&home).await.analysis.interview;
    assert_eq!(
        (interview.questions_asked, interview.questions_answered, interview.interview_completed),
        (7, 3, true)
    );
}

#[tokio::test]
async fn a_plain_client_requests_answers_and_hears_the_result() {
    let (cluster, _) = Cluster::with_model(strategist::competent).await;
    let _roles = cluster.roles(ROLES).await;
    let (mut asked, mut done) =
        (cluster.listen("briefwire.escalation.s").await, cluster.listen("briefwire.done.s").await);
    let documents = crate::support::example_request()["documents"].take();
    let request = json!({"request_id": "s", "company_name": "Dunmarrick", "question": QUESTION, "documents": documents, "generate_report": false});
    cluster.publish("briefwire.request.strategy", request).await;

    let question = asked.next().await["questions"][0].take();
    let id = question["id"].as_str().unwrap();
    cluster
        .publish(
            "briefwire.control.s.answer",
            json!({"answers": {id: "It means to be different."}, "finish": true}),
        )
        .await;
    let result = done.next().await;
    let names = Vec::from_iter(items(&result["artifacts"]).iter().map(|it| it["name"].clone()));
    assert_eq!(names, ["strategy.json", "slides.pdf", "slides.pptx"]);
    until("the run to be listed", async || {
        cluster.home.run(&["runs", "--json"]).await.json()[0]["workflow"] == "strategy"
    })
    .await;
}
