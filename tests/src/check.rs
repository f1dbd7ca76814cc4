//! `briefwire check`, from end to end.

use briefwire_check::types::{CheckReport, Verdict};
use serde_json::json;

use crate::support::{Asked, Cluster, Home, ROLES, Reply, example, script};

const MEMO: &str = "# Dunmarrick <b>today</b>

Dunmarrick's revenue was $214.6 million in fiscal 2025. Payments revenue was $43.3 million in fiscal 2025.
All plans require a 12-month contract and a minimum of five technicians. It was founded by Ila <i>Vexlorn</i>.
";

async fn check(home: &Home, arguments: &[&str]) -> crate::support::Finished {
    home.write("memo.md", MEMO);
    home.run(&[&["check", "memo.md", "--out", "out"], arguments].concat()).await
}

async fn verdicts(home: &Home) -> Vec<Verdict> {
    let CheckReport { outcome, .. } = home.verified("check.json").await;
    outcome.statements.iter().map(|it| it.verdict).collect()
}

fn sources() -> String {
    example("dunmarrick").display().to_string()
}

#[tokio::test]
async fn code_alone_checks_a_memo_against_documents_or_a_run() {
    let home = Home::new().await;
    check(&home, &["--sources", &sources(), "--company", "Dunmarrick"])
        .await
        .exits(0)
        .says("1 unjudged");
    let by_documents = verdicts(&home).await;
    assert!(matches!(
        by_documents[..],
        [
            Verdict::Supported,
            Verdict::Contradicted | Verdict::NotFound,
            Verdict::Supported,
            Verdict::Unjudged
        ]
    ));
    assert!(home.read("out/check.html").contains("<mark>All plans require"));
    home.alter("out/check.json", r#""verdict": "unjudged""#, r#""verdict": "supported""#);
    home.run(&["verify", "out"]).await.exits(1).says("`statements`");

    home.brief(&["--id", "earlier", "--out", "brief"]).await.exits(0);
    check(&home, &["--run", "earlier", "--strict"]).await.exits(3);
    assert_eq!(verdicts(&home).await, by_documents);
    check(&home, &["--run", "absent"]).await.refuses("from_run");
}

#[tokio::test]
async fn a_judge_reads_each_statement_and_its_silence_is_no_pass() {
    for (is_down, last) in [(false, Verdict::NotFound), (true, Verdict::Unjudged)] {
        let judge = move |asked: &Asked| {
            Reply::Json(if is_down {
                json!({"verdicts": []})
            } else {
                script::fair_verdicts(asked)
            })
        };
        let (home, _) = Home::with_model(judge).await;
        let flags = ["--sources", &sources(), "--model", "none", "--judge-model", "openai/judge"];
        let said = check(&home, &flags).await.exits(0).stdout;
        assert_eq!(
            (verdicts(&home).await[3], said.contains("gave no verdict")),
            (last, is_down),
            "{said}"
        );
    }
}

#[tokio::test]
async fn bad_input_is_named_and_a_memo_is_never_its_own_source() {
    let home = Home::new().await;
    check(&home, &[]).await.refuses("add --sources");
    home.run(&["check", "absent.md", "--run", "r"]).await.refuses("absent.md");
    check(&home, &["--sources", "memo.md"]).await.exits(1).complains("apart from itself");
    home.write("broken.docx", b"PK\x03\x04 cut short");
    home.run(&["check", "broken.docx", "--sources", "memo.md"])
        .await
        .exits(1)
        .complains("broken.docx could not be read");
    home.write("long.txt", "It sold 4 vans.\n\n".repeat(2_001));
    home.run(&["check", "long.txt", "--sources", "memo.md"])
        .await
        .exits(1)
        .complains("the limit is 2000");
    home.write("empty.md", "# Notes\n\nShould we buy it?\n");
    let empty = ["check", "empty.md", "--sources", "memo.md", "--out", "out"];
    home.run(&empty).await.exits(0).says("no statement that can be checked");
}

#[tokio::test]
async fn a_check_is_asked_for_on_its_subject_and_its_text_stays_text() {
    let cluster = Cluster::new().await;
    let (_workers, mut done) =
        (cluster.roles(ROLES).await, cluster.listen("briefwire.done.>").await);
    let text = "It sells <script>alert(1)</script> to 40 fleets.";
    let document = |name| json!({"name": name, "text": format!("{text}\n\n{name}")});
    let request = json!({"request_id": "c", "memo": document("<u>memo.txt"), "documents": [document("notes.txt")]});
    cluster.publish("briefwire.request.check", request).await;
    assert_eq!(done.next().await["status"], "delivered");
    cluster.home.run(&["export", "c", "--out", "out"]).await.exits(0);
    assert_eq!(verdicts(&cluster.home).await[0], Verdict::Supported);
    let page = cluster.home.read("out/check.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<u>"));
}
