//! Job boards, price lists, filings and articles.

use briefwire_changes::{Earlier, in_sources, own_names};
use briefwire_domain::{Draft, SourceType, Target};
use briefwire_evidence::Entry;

use crate::{between, entry};

fn told(old: Vec<Entry>, new: &[Entry]) -> Vec<(String, bool)> {
    let target = Target { name: "Alder".into(), ..Target::default() };
    let draft = Draft {
        target,
        sources: old.iter().map(|it| it.source.clone()).collect(),
        ..Draft::default()
    };
    let earlier =
        Vec::from_iter(old.into_iter().map(|entry| Earlier { entry, rotating: Vec::new() }));
    let found = in_sources([&draft; 2], &earlier, new, &["Ostrevane".to_owned()]);
    found.changes.into_iter().map(|it| (it.summary, it.material)).collect()
}

#[test]
fn a_job_board_gives_one_trend_and_a_role_that_is_posted_again_none() {
    let board = |title: &str, sales: usize| {
        let rows = format!("| {title} | Product | Leeds |\n")
            + &"| Seller | Sales | Austin |\n".repeat(sales);
        entry(
            "jobs.md",
            &format!("| Title | Team | Location |\n|---|---|---|\n{rows}"),
            SourceType::Jobs,
        )
    };
    assert_eq!(between(board("Designer", 1), &board("Senior designer", 1)), Some(Vec::new()));
    let trend = "Open roles: 2 → 6. By team: Sales 1 → 5. By place: Austin 1 → 5";
    assert_eq!(
        told(vec![board("Designer", 1)], &[board("Designer", 5)]),
        [(trend.to_owned(), true)]
    );
}

#[test]
fn a_dated_price_list_is_compared_with_the_one_before_key_by_key() {
    let list = |year: u32, guests: u32, more: &str| {
        let text = format!(
            "createdAt: '{year}-01-05'\nplans:\n  PLUS:\n    description: Of {year}\n    guestsLimit: {guests}\n{more}"
        );
        entry(&format!("pricing-{year}.yml"), &text, SourceType::Dataset)
    };
    let changes = told(vec![list(2024, 100, "")], &[list(2025, 10, "  PRO:\n    price: 30\n")]);
    assert_eq!(
        changes,
        [
            ("plans › plus › guests limit: 100 → 10".to_owned(), true),
            ("plans, added: pro (30)".to_owned(), true)
        ]
    );
}

#[test]
fn articles_on_one_event_are_one_change_which_is_not_told_again_and_a_mention_is_material() {
    let article = |(title, words): (&str, &str)| {
        entry(&format!("{title}.md"), &format!("# {title}\n\n{words}"), SourceType::News)
    };
    let [first, second, third, other] = [
        ("Alder raises $40 million to expand", "So it said."),
        ("Scheduling firm Alder raises $40M", "So it was told."),
        ("Alder raises Series B to expand abroad", "So we hear."),
        ("Alder opens an office in Austin", "It will take on Ostrevane there."),
    ]
    .map(article);
    let changes = told(Vec::new(), &[first.clone(), second.clone(), third, other]);
    let summaries = Vec::from_iter(
        changes.iter().map(|(summary, material)| (summary.rsplit('”').next().unwrap(), *material)),
    );
    assert_eq!(
        summaries,
        [("", true), (", and 2 more articles", true), ("", false)],
        "{changes:?}"
    );
    assert!(changes[0].0.contains("names us"));
    assert_eq!(told(vec![first], &[second]), []);
}

#[test]
fn a_new_annual_report_gives_the_risks_that_were_added_or_dropped_and_none_that_was_reworded() {
    let report = |year: i32, own: [&str; 2]| {
        let usual = [
            "Storms may close our depots",
            "Lenders may refuse us credit",
            "Tariffs may raise the cost of tablets",
            "Hackers may steal our records",
        ];
        let risks = usual.into_iter().chain(own).map(|it| {
            format!(
                "<p><b>{it}, and so harm our results.</b></p><p>{}</p>",
                "That has not happened so far, and we watch for it every day. ".repeat(3)
            )
        });
        let text = format!(
            "<h1>Alder, Inc. Annual Report on Form 10-K</h1><p>For the fiscal year ended December 31, {year}</p><h2>Item 1A. Risk Factors</h2>{}<h2>Item 2. Properties</h2><p>Leeds.</p>",
            String::from_iter(risks)
        );
        let mut entry = entry(&format!("10-K-{year}.htm"), &text, SourceType::Filing);
        entry.source.published = chrono::NaiveDate::from_ymd_opt(year + 1, 3, 1);
        entry
    };
    let old =
        report(2025, ["Rivals may undercut our prices", "A pandemic may keep technicians at home"]);
    let changes = told(
        vec![old],
        &[report(
            2026,
            [
                "Larger rivals could undercut our list prices",
                "Automated agents may replace dispatchers",
            ],
        )],
    );
    let risks = [
        (
            "Risk factor, added: “Automated agents may replace dispatchers, and so harm our results.”",
            true,
        ),
        (
            "Risk factor, dropped: “A pandemic may keep technicians at home, and so harm our results.”",
            false,
        ),
    ];
    assert_eq!(changes[1..], risks.map(|(summary, material)| (summary.to_owned(), material)));
}

#[test]
fn a_profile_names_the_firm_and_its_products() {
    let names = own_names(
        Some("Ostrevane, Inc."),
        "We sell software.\n\n- **Products:** Vanboard, Pay Later and scheduling.\n",
    );
    assert_eq!(names, ["Vanboard", "Pay Later", "Ostrevane"]);
}
