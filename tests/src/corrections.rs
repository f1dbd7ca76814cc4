//! Correcting a brief, and the library that later briefs draw on. Orla Marine is fictional.

use briefwire_domain::{Claim, Field, SectionId};
use briefwire_protocol::{Report, RunStatus};

use crate::support::script::competent;
use crate::support::{Home, ModelServer, RUN, example, traced_bundle};

const ABOUT: &str = "---\npublished: 2025-03-01\n---\n# About Orla Marine\n\nOrla Marine makes berth booking software for marinas. \
    Orla Marine was founded in 2017 and is headquartered in Cork, Ireland. Orla Marine has 85 employees.";

/// Runs a command that writes a brief to `out`, which must verify.
async fn written(home: &Home, out: &str, arguments: &[&str]) -> Report {
    home.run(&[arguments, &["--out", out]].concat()).await.exits(0);
    home.run(&["verify", out]).await.exits(0);
    traced_bundle(&home.path(out))
}

fn claim_of(brief: &Report, field: Field) -> Option<&Claim> {
    brief.draft.claim(&brief.draft.facts.iter().find(|it| it.field == field && it.current)?.claim)
}

/// Without the appendix and the first page's note, which name what was struck.
fn body(brief: &Report) -> String {
    let sections = brief.draft.sections.iter().filter(|it| it.id != SectionId::Appendix);
    sections
        .flat_map(|it| it.markdown.lines())
        .filter(|it| !it.contains("people have corrected"))
        .collect()
}

#[tokio::test]
async fn each_edit_makes_a_version_that_verifies_and_a_sign_off_clears_the_call_for_review() {
    let home = Home::new().await;
    home.write("about.md", ABOUT);
    let first =
        written(&home, "v1", &["brief", "Orla Marine", "--sources", "about.md", "--id", "r"]).await;
    assert!(first.caveats[0].contains("REVIEW REQUIRED") && body(&first).contains("85 employees"));
    let id = |field| claim_of(&first, field).unwrap().id.as_str();

    let struck = written(
        &home,
        "v2",
        &["correct", "r", id(Field::Employees), "reject", "Out of date", "--by", "Ana"],
    )
    .await;
    assert!(
        claim_of(&struck, Field::Employees).is_none() && !body(&struck).contains("85 employees")
    );
    assert!(home.read("v2/brief.md").contains("Ana struck"));

    let unsourced = written(
        &home,
        "v3",
        &["correct", "r", id(Field::Founded), "replace", "It began in 2015 <b>."],
    )
    .await;
    assert!(
        claim_of(&unsourced, Field::Founded).is_none()
            && claim_of(&unsourced, Field::Employees).is_none()
    );
    assert!(
        body(&unsourced).contains("with no checked source")
            && !home.read("v3/brief.html").contains("2015 <b>")
    );

    let words = "Orla Marine was founded in 2017 and is headquartered in Cork, Ireland.";
    let quoted =
        written(&home, "v4", &["correct", "r", id(Field::Founded), "replace", words]).await;
    assert!(
        quoted.draft.claims.iter().any(|it| it.text.contains(words) && it.id.as_str() == "edit1")
    );
    assert!(
        body(&quoted).contains("Its source says: “Orla") && !body(&quoted).contains("2015"),
        "{}",
        body(&quoted)
    );

    let remarked =
        written(&home, "v5", &["remark", "r-v4", "We met them in May.", "--section", "team"]).await;
    assert!(
        remarked.draft.section(SectionId::Team).unwrap().markdown.contains("We met them in May")
    );
    home.run(&["sign-off", "r-v4"]).await.refuses("there is a version 5");
    let signed = written(&home, "v6", &["sign-off", "r-v5", "--by", "Bo"]).await;
    assert_eq!((signed.status, body(&signed)), (RunStatus::Delivered, body(&remarked)));
    assert!(home.read("v6/brief.md").contains("Version 6, signed off by Bo"));

    let restored = written(&home, "v7", &["correct", "r", id(Field::Employees), "confirm"]).await;
    assert!(
        body(&restored).contains("85 employees")
            && restored.status == RunStatus::DeliveredWithCaveat
    );
    assert_eq!(home.exported("r").await.draft, first.draft);
    home.run(&["replay", "r-v4"]).await.exits(0);
    home.run(&["correct", "r", "z9", "reject"]).await.refuses("no claim z9");
    home.run(&["correct", "r", id(Field::Founded), "replace"]).await.refuses("the text is empty");
}

#[tokio::test]
async fn the_library_serves_later_briefs_and_comes_back_from_a_backup() {
    let home = Home::new().await;
    home.write("about.md", ABOUT);
    home.write(
        "us.md",
        "# Tarn Harbours\n\nTarn Harbours sells berth software for $30 per user per month.",
    );
    home.run(&["companies", "Orla Marine", "--add", "about.md"]).await.exits(0).says("about.md");
    home.write("us.rtf", r"{\rtf1 Tarn Harbours}");
    home.run(&["profile", "us.rtf"]).await.refuses("RTF");
    home.run(&["profile", "us.md"]).await.exits(0);
    home.write("none.md", "");
    home.run(&["profile", "none.md"]).await.exits(0).says("No profile is saved");
    home.run(&["profile", "us.md"]).await.exits(0);
    let first = written(&home, "first", &["brief", "Orla Marine", "--id", "r"]).await;
    assert!(first.draft.sources.iter().any(|it| it.our_company));
    written(
        &home,
        "v2",
        &["correct", "r", claim_of(&first, Field::Employees).unwrap().id.as_str(), "reject"],
    )
    .await;
    home.run(&["comment", "r", "Ask Sales."]).await.exits(0);
    home.run(&["backup", "all.tar.gz"]).await.exits(0);

    let other = Home::new().await;
    other.run(&["restore", home.path("all.tar.gz").to_str().unwrap()]).await.exits(0);
    other.run(&["versions", "r-v2"]).await.exits(0).says("Version 2").says("Ask Sales.");
    other.run(&["profile"]).await.says("Tarn Harbours");
    let later = written(&other, "later", &["brief", "Orla Marine Ltd"]).await;
    assert!(body(&later).contains("Cork") && !body(&later).contains("85 employees"));
    other
        .run(&["ask", "How many employees has it?", "--company", "Orla Marine", "--out", "asked"])
        .await
        .exits(0);
    assert!(other.read("asked/answer.json").contains("about.md"));
    let answer: serde_json::Value = serde_json::from_str(&other.read("asked/answer.json")).unwrap();
    let answer = answer["answer"].as_str().unwrap();
    assert!(answer.starts_with("No answer was found"), "{answer}");

    other.write("news.md", "---\npublished: 2026-06-01\n---\n# About Orla Marine\n\nOrla Marine has 85 employees and is hiring.");
    let newer = written(&other, "newer", &["brief", "Orla Marine", "--sources", "news.md"]).await;
    assert!(body(&newer).contains("85 employees"), "{}", body(&newer));
    assert!(
        newer.caveats.iter().any(|it| it.contains("Confirm it, or correct it again")),
        "{:?}",
        newer.caveats
    );
    let page = other.run(&["companies", "orla marine", "--json"]).await.exits(0).json();
    assert_eq!(page["reports"].as_array().unwrap().last().unwrap()["run_id"], "r-v2");
    other
        .run(&["companies", "Orla Marine", "--remove", "none.md"])
        .await
        .refuses("has no document");
}

#[tokio::test]
async fn a_correction_reaches_the_legal_name_and_a_landscape_and_outlives_no_deleted_id() {
    let home = Home::new().await;
    let first = home.delivered(&["--id", "r"]).await;
    let revenue = first.draft.claims.iter().find(|it| it.text.contains("$214.6 million")).unwrap();
    written(&home, "v2", &["correct", "r", revenue.id.as_str(), "replace", "It was $212 million."])
        .await;
    let sources = example("dunmarrick");
    let later = written(
        &home,
        "later",
        &["brief", "Dunmarrick Software, Inc.", "--sources", sources.to_str().unwrap()],
    )
    .await;
    assert!(later.draft.claims.iter().all(|it| it.text != revenue.text));
    assert!(later.draft.sections[0].markdown.contains("$212 million"));
    home.write("about.md", ABOUT);
    home.run(&["companies", "Orla Marine", "--add", "about.md"]).await.exits(0);
    home.run(&["companies", "Dunmarrick", "--add", sources.to_str().unwrap()]).await.exits(0);
    home.run(&["landscape", "Dunmarrick", "Orla Marine", "--out", "both"]).await.exits(0);
    assert!(home.read("both/landscape.md").contains("$212 million"));

    home.run(&["delete", "r"]).await.exits(0);
    let other = written(&home, "other", &["brief", "Orla Marine", "--id", "r"]).await;
    let claim = claim_of(&other, Field::Founded).unwrap().id.as_str();
    assert_eq!(
        written(&home, "other-2", &["correct", "r", claim, "reject"]).await.company,
        "Orla Marine"
    );
    home.run(&["versions", "r-v2"]).await.says("Version 1 (not stored)").says("$212 million");
    home.run(&["remark", "r-v2", "More."]).await.refuses("first version was deleted");
}

#[tokio::test]
async fn a_model_writes_again_only_what_rested_on_the_claim_and_judges_a_replacement() {
    let mut home = Home::new().await;
    let model = ModelServer::start(&mut home, competent).await;
    let first = home.delivered(&["--id", RUN]).await;
    let (research, before) = (model.calls("Findings").len(), model.calls("").len());
    let old = claim_of(&first, Field::Founded).unwrap();
    let words = old.text.replace("founded", "established");
    let second = written(&home, "v2", &["correct", RUN, old.id.as_str(), "replace", &words]).await;
    assert!(second.draft.claims.iter().any(|it| it.text == words && it.verdict.is_some()));
    assert!(second.draft.claim(&old.id).is_none() && model.calls("Findings").len() == research);
    let product = |brief: &Report| brief.draft.section(SectionId::Product).unwrap().parts.clone();
    assert_eq!(product(&second), product(&first));
    let asked = model.calls("").len();
    assert!(asked - before < before / 2, "{asked} after {before}");
    written(&home, "v3", &["sign-off", second.run_id.as_str()]).await;
    assert_eq!(model.calls("").len(), asked);
}
