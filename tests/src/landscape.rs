//! Landscapes, diffs and the watchlist. Alder, Birch and Cedar are fictional.

mod corpus;
pub mod digest;
mod scenarios;
pub mod watchlist;

use briefwire_domain::comparison::{Flag, Metric};
use briefwire_domain::{SectionId, Sentence};
use briefwire_landscape::types::Landscape;
use serde_json::{Value, json};

use crate::support::{Asked, Home, ModelServer, Reply, example, items, script};

fn results(name: &str, year: u32, [revenue, before, income]: [&str; 3]) -> String {
    format!(
        "# {name} reports results for fiscal {year}\n\n{name} is a software company that schedules field technicians.\n\n\
         {name} reported revenue of {revenue} for fiscal {year}.\n\n{name} reported revenue of {before} for fiscal {}.\n\n\
         {name} reported {income} for fiscal {year}.\n\nAs of December 31, {year}, {name} had 400 employees.\n",
        year - 1
    )
}

pub fn pricing(name: &str, team: u32) -> String {
    format!(
        "<!doctype html><html lang=en><title>Pricing | {name}</title><h1>Pricing</h1><h2>Solo</h2><p>$19 per user per month</p>\
         <h2>Team</h2><p>${team} per user per month</p>"
    )
}

fn document(name: &str, text: String, kind: &str, published: &str) -> Value {
    json!({"name": name, "text": text, "type": kind, "published": published})
}

/// Birch reports for an earlier year and makes a loss, and Cedar reports in euros.
pub fn companies() -> Vec<Value> {
    let company = |name: &str, year: u32, figures, more: &str| {
        let text = results(name, year, figures) + more;
        let release = document("results.md", text, "press_release", &format!("{}-02-10", year + 1));
        let prices =
            document("pricing.html", pricing(name, 40 + year - 2020), "company_site", "2026-03-01");
        json!({"company_name": name, "documents": [release, prices]})
    };
    vec![
        company(
            "Alder",
            2025,
            ["$90 million", "$60 million", "net income of $9 million"],
            "\nOur competitors include Birch and Vexlorn.\n",
        ),
        company("Birch", 2024, ["$220 million", "$200 million", "a net loss of $44 million"], ""),
        company("Cedar", 2025, ["€500 million", "€400 million", "net income of €25 million"], ""),
    ]
}

/// As `src/<slug>/`.
pub async fn home_with_folders() -> Home {
    let home = Home::new().await;
    for company in companies() {
        let folder = format!("src/{}", company["company_name"].as_str().unwrap().to_lowercase());
        let mut listed = company["documents"].as_array().unwrap().clone();
        for document in &mut listed {
            home.write(
                &format!("{folder}/{}", document["name"].as_str().unwrap()),
                document["text"].as_str().unwrap(),
            );
            document["file"] = document["name"].clone();
        }
        home.write(&format!("{folder}/sources.json"), json!(listed).to_string());
    }
    home.write("us.md", std::fs::read(example("our-company.md")).unwrap());
    home
}

async fn bundle(home: &Home) -> Landscape {
    home.verified("landscape.json").await
}

fn json_file(home: &Home, name: &str) -> Value {
    serde_json::from_str(&home.read(&format!("out/{name}"))).unwrap()
}

const ALL: [&str; 8] = ["landscape", "Alder", "Birch", "Cedar", "--sources", "src", "--out", "out"];

#[tokio::test]
async fn each_cell_is_cited_and_dated_and_unlike_figures_are_flagged_and_not_ranked() {
    let home = home_with_folders().await;
    home.run(&[&ALL[..], &["--our-company", "us.md", "--id", "l"]].concat()).await.exits(0);
    let Landscape { report, study } = bundle(&home).await;
    let cell = |row: usize, metric| &report.draft.comparison[row].cells[&metric];
    assert_eq!(
        [0, 1, 2].map(|row| cell(row, Metric::Scale).flags.clone()),
        [vec![], vec![Flag::Period], vec![Flag::Currency]]
    );
    assert_eq!(
        [cell(0, Metric::Growth).value, cell(1, Metric::Margin).value],
        [Some(50.0), Some(-20.0)]
    );
    let mut cells = report.draft.comparison.iter().flat_map(|row| row.cells.values());
    assert!(cells.all(|it| !it.sentence.claims.is_empty() && it.period.is_some()));
    let text = home.read("out/landscape.md");
    for wanted in [
        "**Birch is larger than Alder◊**",
        "There is no like figure for Cedar.",
        "not converted, for Cedar (EUR)",
        "Loss of 20% of revenue",
    ] {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
    assert!(
        home.read("out/landscape.html")
            .contains("Birch, fiscal 2024 220.0; Alder, fiscal 2025 90.0.\"")
    );

    assert_eq!(study.battlecards.len(), 3);
    assert!(home.read("out/battlecards/alder.md").contains("### What to verify"));
    let card = std::fs::read(home.path("out/battlecards/alder.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&card).replace(' ', "").contains("/Count1"));
    let mut workbook =
        zip::ZipArchive::new(std::fs::File::open(home.path("out/landscape.xlsx")).unwrap())
            .unwrap();
    let sheet = workbook.by_name("xl/worksheets/sheet2.xml").unwrap();
    assert!(std::io::read_to_string(sheet).unwrap().contains("<v>220000000</v>"));

    home.run(&["replay", "l", "--out", "again"]).await.exits(0);
    home.alter("out/landscape.json", "Birch had $220", "Alder had $220");
    let faults = home.run(&["verify", "out"]).await.exits(1);
    assert!((faults.stdout + &faults.stderr).contains("was changed after publishing"));
}

#[tokio::test]
async fn discovery_adds_competitors_a_failure_stops_no_other_and_fresh_briefs_are_reused() {
    let home = home_with_folders().await;
    home.run(&["brief", "Alder", "--sources", "src/alder", "--id", "first"]).await.exits(0);
    let discover =
        ["landscape", "Alder", "--discover", "--sources", "src", "--out", "out", "--strict"];
    home.run(&[&discover[..], &["--id", "l"]].concat()).await.exits(3);
    let Landscape { report, study } = bundle(&home).await;
    let found = Vec::from_iter(
        study.companies.iter().map(|it| (it.name.as_str(), it.reused, it.own.error.is_some())),
    );
    assert_eq!(found, [("Alder", true, false), ("Birch", false, false), ("Vexlorn", false, true)]);
    assert_eq!(
        (study.companies[0].run_id.as_str(), study.companies[1].named_by.as_deref()),
        ("first", Some("Alder"))
    );
    let opening = "Vexlorn is left out: there is nothing to read";
    let caveat = report.caveats.iter().find(|it| it.starts_with(opening)).unwrap();
    assert!(!caveat.contains("--"), "{caveat}");
    let manifest = json_file(&home, "manifest.json");
    assert_eq!([&manifest["birch-market"], &manifest["vexlorn-market"]], ["completed", "failed"]);

    home.run(&["delete", "l"]).await.exits(0);
    assert_eq!(items(&home.run(&["runs", "--json"]).await.json()).len(), 1);
    home.run(&[&discover[..], &["--cache-hours", "0"]].concat()).await.exits(3);
    assert!(!bundle(&home).await.study.companies[0].reused);
}

fn view(asked: &Asked) -> Value {
    let id = |row: &str| {
        let line = asked.user.lines().find(|line| line.starts_with(row)).unwrap();
        line.split(['[', ']']).nth(1).unwrap().to_owned()
    };
    let (alder, birch) = (id("Alder, Scale"), id("Birch, Scale"));
    let line = |kind: &str, text: &str, claims: &[&String]| json!({"claims": claims, "kind": kind, "text": text});
    let finding = json!({
        "lead": {"claims": [&alder, &birch], "text": "Birch is far larger than Alder."},
        "support": [
            line("fact", "Alder had revenue of $90 million in fiscal 2025.", &[&alder]),
            line("inference", "Alder had revenue of $220 million in fiscal 2024.", &[&alder, &birch]),
            line("fact", "Alder had revenue of $220 million in fiscal 2024.", &[&birch]),
        ],
    });
    let action = json!({"lead": {"claims": [&alder], "text": "Sales should list the deals lost to Alder."}, "support": []});
    json!({"key_findings": [finding, finding, finding], "action_items": [action, action, action]})
}

#[tokio::test]
async fn a_model_writes_the_findings_and_cannot_give_one_company_the_figure_of_another() {
    let mut home = home_with_folders().await;
    let model = ModelServer::start(&mut home, |asked| match asked.schema.as_str() {
        "LandscapeView" => Reply::Json(view(asked)),
        "BriefVerdict" => Reply::Error(400),
        "Verdicts" => {
            Reply::Json(script::verdicts(asked, |it| it.contains("Alder had revenue of $220")))
        }
        _ => script::competent(asked),
    })
    .await;
    home.run(&["landscape", "Alder", "Birch", "--sources", "src", "--out", "out"]).await.exits(0);
    let Landscape { report, .. } = bundle(&home).await;
    let findings = report.draft.section(SectionId::KeyFindings).unwrap();
    let said = Vec::from_iter(findings.sentences().map(|it: &Sentence| it.text.as_str()));
    let kept =
        ["Birch is far larger than Alder.", "Alder had revenue of $90 million in fiscal 2025."];
    assert_eq!(said, kept.repeat(3));
    assert!(model.calls("Verdicts").iter().any(|it| it.user.contains("gathered on Birch")));
    assert!(model.calls("LandscapeView")[1].user.contains("its sources do not state this"));
    assert!(report.usage.model_calls > 10, "the briefs' calls count too");
}

#[tokio::test]
async fn bad_input_gets_its_cause_and_remedy() {
    let home = home_with_folders().await;
    for (arguments, says) in [
        (&["landscape", "Alder"][..], "--discover"),
        (&["landscape", "Alder", "alder inc."], "named twice"),
        (&["landscape", "Alder", "Birch", "--sources", "src/alder"], "a folder of that name"),
        (&["diff", "a", "b"], "there is no run a"),
        (&["watchlist", "add", "Alder", "--every", "often"], "like 12h"),
        (&["watchlist", "remove", "Alder"], "is not watched"),
    ] {
        home.run(arguments).await.refuses(says);
    }
    home.run(&["landscape", "Elm", "Fir"])
        .await
        .exits(1)
        .complains("no company could be researched. Elm is left out");
}

#[tokio::test]
async fn a_diff_shows_a_changed_price_with_both_quotes_and_nothing_for_the_same_documents() {
    let home = home_with_folders().await;
    let brief = async |name: &str, id: &str| {
        home.run(&[
            "brief",
            name,
            "--sources",
            &format!("src/{}", name.to_lowercase()),
            "--id",
            id,
        ])
        .await
        .exits(0);
    };
    brief("Alder", "a").await;
    brief("Alder", "same").await;
    brief("Birch", "other").await;
    home.write(
        "src/alder/pricing.html",
        pricing("Alder", 55).replace("<h1>Pricing", "<h1>Simple pricing"),
    );
    brief("Alder", "raised").await;
    std::fs::remove_file(home.path("src/alder/pricing.html")).unwrap();
    brief("Alder", "failed").await;

    let diff = async |after| home.run(&["diff", "a", after, "--json"]).await.exits(0).json();
    assert_eq!(diff("same").await["changes"], json!([]));
    let raised = diff("raised").await;
    let [change, title] = &raised["changes"].as_array().unwrap()[..] else { panic!("{raised}") };
    assert_eq!((&change["material"], &title["material"]), (&json!(true), &json!(false)));
    assert_eq!(title["summary"], "Headline: “Pricing” → “Simple pricing”");
    assert_eq!(change["summary"], "Price of Team: $45 → $55 per user per month");
    assert!(
        change["before"]["quote"].as_str().unwrap().contains("$45")
            && change["after"]["quote"].as_str().unwrap().contains("$55")
    );
    let failed = diff("failed").await;
    assert_eq!((&failed["changes"], items(&failed["unconfirmed"]).len()), (&json!([]), 2));
    home.run(&["diff", "a", "other"]).await.refuses("give two runs on one company");
}

#[tokio::test]
async fn undated_registry_data_is_dated_by_its_results() {
    let home = home_with_folders().await;
    for slug in ["alder", "birch"] {
        std::fs::remove_file(home.path(format!("src/{slug}/sources.json"))).unwrap();
    }
    let year = json!({"start": "2025-01-01", "end": "2025-12-31", "val": 90_000_000, "accn": "0000000001-26-000001",
        "fy": 2025, "fp": "FY", "form": "10-K", "filed": "2026-02-20"});
    let facts = json!({"us-gaap": {"Revenues": {"label": "Revenues", "units": {"USD": [year]}}}});
    home.write(
        "src/alder/results.md",
        "Alder is a software company that schedules field technicians.",
    );
    home.write(
        "src/alder/facts.json",
        json!({"cik": 1, "entityName": "Alder", "facts": facts}).to_string(),
    );
    home.run(&["landscape", "Alder", "Birch", "--sources", "src", "--out", "out"]).await.exits(0);
    assert_eq!(bundle(&home).await.report.draft.evidence_to, "2025-12-31".parse().ok());
}
