//! The `briefwire` command, with its private broker.

use briefwire_domain::{AnalystFields, FactValue, Field, SectionId};
use serde_json::json;

use crate::support::{Cluster, Home, ROLES, example, items, traced_bundle, until};

const NOTE: &str = "Zelvane Labs is a privately held company that makes payroll software. Zelvane Labs was founded in 2019 and is headquartered in Lyon, France. Zelvane Labs has 40 employees.";

#[tokio::test]
async fn the_example_gives_a_cited_brief_for_its_reader() {
    let home = Home::new().await;
    let run = home.brief(&["--out", "out"]).await.exits(0);
    run.complains("evidence-only").complains("FinancialAnalyst  complete").says("out/brief.html");

    let brief = traced_bundle(&home.path("out"));
    assert_eq!(
        brief.draft.sections.iter().map(|section| section.id).collect::<Vec<_>>(),
        SectionId::ALL
    );
    let revenue = brief
        .draft
        .facts
        .iter()
        .find(|fact| fact.field == Field::Revenue && fact.period.as_deref() == Some("FY2025"));
    assert_eq!(revenue.unwrap().value, FactValue::Number(214_600_000.0));
    assert!(
        brief.draft.section(SectionId::Implications).unwrap().markdown.contains("$69"),
        "our own price is compared"
    );
    assert!(brief.draft.conflicts.iter().any(|conflict| conflict.field == Field::Founded));
    assert_eq!((brief.analysts.len(), brief.usage.model_calls), (5, 0));
}

#[tokio::test]
async fn the_same_id_returns_the_same_run_and_refuses_another_request() {
    let home = Home::new().await;
    home.brief(&["--id", "q3 review", "--out", "first"]).await.exits(0);
    home.brief(&["--id", "q3 review", "--out", "second"]).await.exits(0);
    let bytes = |folder: &str| std::fs::read(home.path(folder).join("brief.json")).unwrap();
    assert_eq!(bytes("first"), bytes("second"));
    home.brief(&["--id", "q3 review", "--ticker", "X"]).await.refuses("use a new id");

    let status = home.run(&["status", "q3 review", "--json"]).await.exits(0).json();
    assert_eq!(
        (&status["target_company"], &status["critical_path_status"]),
        (&json!("Dunmarrick"), &json!("complete"))
    );
    assert!(items(&status["agents"]).iter().all(|agent| agent["output_received"] == true));
    assert_eq!(items(&home.run(&["runs", "--json"]).await.json()).len(), 1);
}

#[tokio::test]
async fn bad_input_exits_2_with_the_field_and_the_fix() {
    let home = Home::new().await;
    home.write("file", "text");
    home.write("bad.json", "{\"company_name\": ");
    let cases: [(&[&str], &str); 9] = [
        (&["brief", " "], "company_name: it is empty"),
        (&["brief", "A", "--sources", "absent"], "--sources: cannot open absent"),
        (&["brief", "A", "--our-company", "absent"], "--our-company: cannot use absent"),
        (&["brief", "A", "--out", "file/in"], "--out: file is a file"),
        (&["brief", "A", "--model", "gpt"], "openai/NAME"),
        (&["brief", "A", "--model", "openai/m"], "set OPENAI_API_KEY"),
        (&["submit", "bad.json"], "not valid JSON"),
        (&["status", "absent"], "there is no run absent"),
        (&["follow", "absent"], "there is no run absent"),
    ];
    for (arguments, complaint) in cases {
        home.run(arguments).await.refuses(complaint);
    }
}

#[tokio::test]
async fn an_unreadable_file_is_named_and_thin_evidence_falls_back_with_a_caveat() {
    let home = Home::new().await;
    home.write("docs/note.txt", NOTE);
    home.write("docs/broken.pdf", "%PDF-1.7\nnothing follows");
    home.run(&["brief", "Zelvane Labs", "--sources", "docs", "--out", "out", "--strict"])
        .await
        .exits(3)
        .complains("broken.pdf");

    let brief = traced_bundle(&home.path("out"));
    assert!(
        brief.draft.gaps.iter().any(|gap| gap.reason.starts_with("broken.pdf could not be read"))
    );
    assert!(brief.caveats[0].starts_with("QUALITY REVIEW REQUIRED"));
    assert!(brief.caveats[0].contains("Add its latest annual report"), "{:?}", brief.caveats);
    for output in brief.analysts {
        match output.fields {
            AnalystFields::Product(product) => {
                assert_eq!(product.pricing_tiers[0].record.name, "Not found")
            }
            AnalystFields::Financial(financial) => {
                let estimate = financial.revenue_estimates.text;
                assert!(estimate.starts_with("Estimated: If"), "{estimate}");
                assert!(estimate.contains("$4 million to $16 million"), "{estimate}");
                assert!(output.confidence <= 0.3);
            }
            AnalystFields::Sentiment(sentiment) => {
                assert_eq!(sentiment.overall_sentiment.text, "Not found in these documents.")
            }
            AnalystFields::Market(_) | AnalystFields::Team(_) => assert!(output.confidence <= 0.5),
        }
    }
}

#[tokio::test]
async fn a_document_in_another_language_gives_a_brief_with_a_gap_and_no_figure() {
    let home = Home::new().await;
    let prose = "Im Geschäftsjahr 2024 erzielte die Gruppe einen Umsatz von 1.250 Mio. Euro, \
        getragen von einer starken Nachfrage in allen Regionen.\n\n";
    home.write("bericht.md", format!("# Zelvane AG: Geschäftsbericht\n\n{}", prose.repeat(3)));
    home.run(&["brief", "Zelvane", "--sources", "bericht.md", "--out", "out"]).await.exits(0);
    let draft = traced_bundle(&home.path("out")).draft;
    assert!(draft.gaps.iter().any(|gap| gap.reason.contains("is not in English")));
    assert_eq!(draft.facts, []);
}

#[tokio::test]
async fn documents_about_someone_else_give_no_brief() {
    let home = Home::new().await;
    home.write("note.txt", NOTE);
    home.run(&["brief", "Quorbit", "--sources", "note.txt", "--out", "out"])
        .await
        .exits(1)
        .complains("read 1 document");
    assert!(!home.path("out").exists());
}

#[tokio::test]
async fn requests_wait_for_up_and_one_bad_row_does_not_stop_the_others() {
    let home = Home::new().await;
    home.write("list.csv", "company_name;request_id\r\n;nameless\r\nQuorbit;row2\r\n");
    let submitted = home.run(&["submit", "list.csv"]).await.refuses("row 2: company_name");
    assert_eq!(submitted.stdout, "row2\n");

    let up = home.start("briefwire", &["up"]).await;
    let id = home.run(&["submit", example("request.json").to_str().unwrap()]).await.exits(0).stdout;
    home.run(&["follow", id.trim()]).await.exits(0);
    home.run(&["follow", "row2"]).await.exits(1).complains("nothing to read about Quorbit");
    up.stop().await;

    home.exported(id.trim()).await;
}

#[tokio::test]
async fn the_private_broker_wants_a_credential_and_dies_with_its_parent() {
    let home = Home::new().await;
    let up = home.start("briefwire", &["up"]).await;
    let address = up
        .ready
        .split_whitespace()
        .find_map(|word| word.strip_prefix("nats://"))
        .unwrap()
        .to_owned();
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let refusal = async_nats::connect(&address).await.unwrap_err();
    assert_eq!(refusal.kind(), async_nats::ConnectErrorKind::AuthorizationViolation);

    up.kill().await;
    until("the broker to exit", async || tokio::net::TcpStream::connect(&address).await.is_err())
        .await;
}

#[tokio::test]
async fn commands_at_the_same_time_share_the_private_broker() {
    let home = Home::new().await;
    let (a, b, c) =
        tokio::join!(home.brief(&["--out", "a"]), home.brief(&["--out", "b"]), home.run(&["runs"]));
    for finished in [a, b, c] {
        finished.exits(0);
    }
    assert_ne!(traced_bundle(&home.path("a")).run_id, traced_bundle(&home.path("b")).run_id);
}

#[tokio::test]
async fn with_a_broker_named_the_sources_are_uploaded_to_its_workers() {
    let cluster = Cluster::new().await;
    let _workers = cluster.roles(ROLES).await;
    // Enough files that their list is uploaded too; repeats of one content are read once.
    (0..120).for_each(|number| {
        cluster
            .home
            .write(&format!("more/{number}.txt"), "Minutes of a meeting about nothing much.")
    });
    assert_eq!(cluster.home.delivered(&["--sources", "more"]).await.draft.sources.len(), 8);
}

#[tokio::test]
async fn a_flag_beats_a_variable_which_beats_the_file() {
    let mut home = Home::new().await;
    home.write("briefwire.toml", "\u{feff}max_name_chars = 1\r\njson = true\r\n");
    home.run(&["brief", "Quorbit"]).await.refuses("longer than 1 ");
    assert_eq!(home.run(&["runs"]).await.exits(0).json(), json!([]));
    home.set("BRIEFWIRE_MAX_NAME_CHARS", "2");
    home.run(&["brief", "Quorbit"]).await.refuses("longer than 2 ");
    home.run(&["brief", "Quorbit", "--max-name-chars", "3"]).await.refuses("longer than 3 ");

    home.write("briefwire.toml", "modle = \"none\"");
    home.run(&["runs"]).await.refuses("did you mean `model`");
    home.write("briefwire.toml", "concurrency = 0");
    home.run(&["runs"]).await.refuses("briefwire.toml: `concurrency` cannot be \"0\"");
}
