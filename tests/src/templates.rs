//! A user's own sections, questions and comparison rows, and a team's battlecards.

use briefwire_domain::SectionId;
use briefwire_protocol::{Report, Template};
use serde_json::json;

use crate::landscape::home_with_folders;
use crate::support::{Home, Reply, script};

const OWN: &str =
    "# Ours\n\n## Terms <b>\n\n- How long is the contract?\n- Does it sell submarines?\n";
const ROWS: &str =
    "## Compare\n\n- Single sign-on [SSO]\n- Mobile app\n\n## Battlecard\n\n- Objections\n";
const LANDSCAPE: [&str; 7] =
    ["landscape", "Alder", "Birch", "--sources", "src", "--our-company", "us.md"];

fn own(report: &Report) -> &str {
    &report.draft.section(SectionId::Own1).unwrap().markdown
}

#[tokio::test]
async fn a_question_gets_a_cited_answer_or_says_that_there_is_none_and_can_be_corrected() {
    let home = Home::new().await;
    home.write("own.md", OWN);
    let brief = home.delivered(&["--template", "own.md", "--id", "r"]).await;
    home.run(&["verify", "out"]).await.exits(0);
    let (contract, submarines) = own(&brief).split_once("Does it sell submarines?").unwrap();
    assert!(contract.contains("12-month contract") && !submarines.contains('“'), "{}", own(&brief));
    assert!(home.read("out/brief.html").contains("Terms &lt;b&gt;"));

    let section = brief.draft.section(SectionId::Own1).unwrap();
    let answer = section.sentences().find(|it| it.text.contains("12-month")).unwrap();
    home.run(&["correct", "r", answer.claims[0].as_str(), "reject", "--out", "out"]).await.exits(0);
    assert!(!own(&home.verified("brief.json").await).contains(&answer.text));
    assert!(!own(&home.delivered(&["--template", "own.md"]).await).contains(&answer.text));
}

#[tokio::test]
async fn each_shipped_template_gives_a_brief_that_verifies_and_a_bad_one_is_refused_with_its_line()
{
    let home = Home::new().await;
    for (name, _) in Template::SHIPPED {
        home.run(&["templates"]).await.says(name);
        assert!(!own(&home.delivered(&["--template", name]).await).is_empty());
        home.run(&["verify", "out"]).await.exits(0);
    }
    home.write("bad.md", "# Ours\n\n## Empty\n\n## Terms\n\n- How long?\n");
    home.brief(&["--template", "bad.md"]).await.refuses("line 3");
    home.brief(&["--template", "battlecard"]).await.refuses("sales-battlecard");
}

#[tokio::test]
async fn a_model_answers_from_what_it_quotes_and_what_it_invents_is_left_out() {
    let (home, _) = Home::with_model(|asked| match asked.schema.as_str() {
        "OwnAnswersReply" => {
            let evidence = [script::quote(asked, "All plans require a 12-month contract")];
            let text = "Every plan requires a 12-month contract.";
            let say = |text: &str| json!([{"claims": ["n1"], "kind": "fact", "text": text}]);
            Reply::Json(json!({
                "findings": [{"id": "n1", "topic": "terms", "kind": "fact", "evidence": evidence, "text": text}],
                "analysis": {"answers": [
                    {"number": 1, "row": null, "sentences": say(text)},
                    {"number": 2, "row": null, "sentences": say("It sells 40 submarines to Vexlorn.")},
                ]},
            }))
        }
        _ => script::competent(asked),
    })
    .await;
    home.write("own.md", OWN);
    let brief = home.delivered(&["--template", "own.md"]).await;
    assert!(own(&brief).contains("Every plan requires a 12-month contract"), "{}", own(&brief));
    assert!(!own(&brief).contains("Vexlorn"));
    home.run(&["verify", "out"]).await.exits(0);
}

#[tokio::test]
async fn a_landscape_has_a_cited_matrix_and_the_rows_of_the_team_survive_a_refresh_and_a_backup() {
    let home = home_with_folders().await;
    home.write("rows.md", ROWS);
    home.write(
        "src/alder/features.md",
        "# Alder features\n\nEvery Alder plan includes single sign-on.",
    );
    home.write("src/birch/features.md", "# Birch features\n\nBirch does not offer SSO yet.");
    let flags = ["--template", "rows.md", "--id", "l", "--out", "out"];
    home.run(&[&LANDSCAPE[..], &flags].concat()).await.exits(0);
    let report: Report = home.verified("landscape.json").await;
    let matrix = &report.draft.section(SectionId::Features).unwrap().markdown;
    let row = matrix.lines().find(|it| it.contains("Single sign-on**")).unwrap();
    assert!(
        row.contains("includes single sign-on") && row.contains("does not offer SSO"),
        "{matrix}"
    );

    home.run(&["battlecard", "l", "Cedar"]).await.refuses("no battlecard on Cedar");
    for text in ["They say that we are *small*.", "They say that we are dear."] {
        home.run(&["battlecard", "l", "alder", "objections", text, "--by", "Ana"]).await.exits(0);
    }
    home.run(&["refresh", "l", "--id", "again", "--out", "out"]).await.exits(0);
    home.run(&["users", "--monthly-budget", "20"]).await.exits(0);
    home.run(&["backup", "all.tar.gz"]).await.exits(0);
    let other = Home::new().await;
    other.run(&["restore", home.path("all.tar.gz").to_str().unwrap()]).await.exits(0);
    let card = other.run(&["battlecard", "again", "Alder", "--json"]).await.exits(0).json();
    assert_eq!(
        card["rows"][0]["text"],
        "They say that we are *small*.\nThey say that we are dear."
    );
    other.run(&["users"]).await.says("$20");
    other.run(&["search", "offer", "sso"]).await.says("Birch does not offer SSO yet");
}

#[tokio::test]
async fn a_claim_that_is_struck_in_a_landscape_is_gone_from_it_and_from_a_later_brief() {
    let home = home_with_folders().await;
    home.run(&[&LANDSCAPE[..], &["--id", "l", "--out", "out"]].concat()).await.exits(0);
    let first: Report = home.verified("landscape.json").await;
    let claim = first.draft.claims.iter().find(|it| it.text.contains("$220 million")).unwrap();
    home.run(&["correct", "l", claim.id.as_str(), "reject", "--out", "out"]).await.exits(0);
    let has_it =
        |report: Report| report.draft.claims.iter().any(|it| it.text.contains("$220 million"));
    assert!(!has_it(home.verified("landscape.json").await));
    assert!(!home.read("out/landscape.md").contains("Birch had $220 million"));
    home.run(&["sign-off", "l-v2", "--out", "out"]).await.exits(0);
    home.run(&["brief", "Birch", "--sources", "src/birch", "--out", "later"]).await.exits(0);
    assert!(!has_it(serde_json::from_str(&home.read("later/brief.json")).unwrap()));
}
