use briefwire_domain::SectionId::*;
use briefwire_domain::{Detail, Sector, SentenceKind, Theme, not_found};

use super::*;

const COURIERS: &str = "We sell route planning to couriers.";

#[track_caller]
fn draft(case: Case) -> Draft {
    let inputs = case.inputs();
    let outcome = from_evidence(&inputs.fact_base(), &inputs.checker(), Default::default());
    assert_eq!(outcome.rejected, [], "code's own sentences must pass the check");
    assert_stands_alone(&outcome.draft, &inputs.texts);
    let sentences = outcome.draft.sections.iter().flat_map(Section::sentences);
    for sentence in sentences.filter(|s| s.kind == SentenceKind::Calculated && s.text.contains('%'))
    {
        let mut claims = sentence.claims.iter().filter_map(|id| outcome.draft.claim(id));
        assert!(claims.any(|claim| claim.calculation.is_some()), "no formula for {sentence:?}");
    }
    outcome.draft
}

#[track_caller]
fn check(case: Case, section: SectionId, expected: &[&str]) {
    assert_has(text(&draft(case), section), expected);
}

#[track_caller]
fn lacks(case: Case, section: SectionId, unwanted: &[&str]) {
    let draft = draft(case);
    for words in unwanted {
        assert!(!text(&draft, section).contains(words), "{words:?} in\n{}", text(&draft, section));
    }
}

#[test]
fn no_threat_is_rated_and_no_advice_is_given() {
    for case in [Case::quillon(), Case::quillon().with_profile(COURIERS, 32), Case::empty()] {
        let draft = draft(case);
        assert!(draft.evidence_only);
        assert!(text(&draft, ExecutiveSummary).contains("not rated without a model"));
        let sentences = draft.sections.iter().flat_map(Section::sentences);
        assert!(sentences.into_iter().all(|it| it.kind != SentenceKind::Inference));
    }
}

#[test]
fn growth_margin_and_price_changes_are_calculated() {
    check(Case::quillon(), ExecutiveSummary, &["$1.25 billion in fiscal 2024, up 25%"]);
    check(Case::quillon(), Financial, &["| Net margin |", "| 20% (calculated)"]);
    check(Case::quillon(), Appendix, &["(1250000000 / 1000000000 - 1) × 100"]);
    check(Case::with_results(379, 415, 25), ExecutiveSummary, &["up 9% on"]);
    check(Case::with_results(37_895, 41_525, 250), ExecutiveSummary, &["up 9.6%"]);
    check(Case::quillon(), Product, &["Up 25% (calculated)"]);
    check(Case::with_results(90, 80, -20), Financial, &["-$20 million", "-25%"]);
}

#[test]
fn only_like_figures_give_a_percentage() {
    let with_last_year = |edit: fn(&mut Fact)| {
        let mut case = Case::with_results(1000, 1250, 250);
        edit(&mut case.findings[1].facts[0]);
        case
    };
    let edits: [fn(&mut Fact); 3] = [
        |fact| fact.unit = Some("EUR".into()),
        |fact| fact.basis = Some("third-party report".into()),
        |fact| fact.qualifier = Some("15 months".into()),
    ];
    for edit in edits {
        let inputs = with_last_year(edit).inputs();
        assert_eq!(inputs.fact_base().year(Field::Revenue).unwrap().change(), None);
    }

    let mut moved = Case::with_results(1000, 1250, 250);
    for (finding, end) in moved.findings.iter_mut().zip(["2024-12-31", "2023-06-30"]) {
        finding.claim.as_of = end.parse().ok();
    }
    assert_eq!(moved.inputs().fact_base().year(Field::Revenue).unwrap().change(), None);

    let mut case = Case::with_results(1000, 1250, 250);
    case.figure(Field::NetIncome, None, "a net loss", -50, "FY2023");
    let draft = draft(case);
    let changes = text(&draft, Implications);
    assert!(changes.contains("net loss of $50 million") && !changes.contains('%'), "{changes}");
}

#[test]
fn a_bank_has_its_own_measures_and_headings() {
    let mut case = Case::empty();
    case.figure(Field::NetInterestIncome, None, "net interest income", 220, "FY2024");
    case.figure(Field::NetInterestIncome, None, "net interest income", 200, "FY2023");
    case.figure(Field::NetIncome, None, "net income", 70, "FY2024");
    case.figure(Field::OperatingCashFlow, None, "operating cash flow", 900, "FY2024");
    let mut inputs = case.inputs();
    inputs.dossier.target.sector = Sector::Bank;
    let draft = by_code(&inputs);
    assert!(text(&draft, ExecutiveSummary).contains("net interest income of $220 million"));
    let figures = text(&draft, Financial);
    assert!(figures.contains("Up 10%") && !figures.contains("margin") && !figures.contains("$900"));
    assert_eq!(draft.section(Product).unwrap().title, "Business & Operations");
}

#[test]
fn the_top_line_has_the_companys_label_and_a_quarter_its_own_table() {
    let mut case = Case::with_results(1000, 1250, 250);
    case.findings[0].facts[0].label = Some("NET SALES (Note 3)".into());
    case.figure(Field::Revenue, None, "revenue", 330, "FY2025-Q1");
    case.figure(Field::Revenue, None, "revenue", 300, "FY2024-Q1");
    check(
        case,
        Financial,
        &["| Results | Net sales", "| Latest quarter | First quarter of fiscal 2025"],
    );
}

#[test]
fn the_readers_figures_are_compared_in_one_currency_and_cadence() {
    let ours = |price| Case::quillon().with_profile(COURIERS, price);
    check(ours(32), Implications, &["Fleet", "25% above our $32", "list prices"]);
    check(ours(50), Implications, &["20% below our $50"]);
    let mut yearly = ours(32);
    yearly.ours[1].facts[0].per = Some("user/year".into());
    lacks(yearly, Implications, &["our $32"]);

    let stating = |revenue| Case::quillon().with_profile(revenue, 32);
    let in_dollars = stating("Our revenue was $25 million in 2024.");
    check(in_dollars, Implications, &["50 times our $25 million"]);
    for other in ["Our revenue was €25 million.", "Our revenue target is $25 million."] {
        lacks(stating(other), Implications, &["25 million"]);
    }
}

#[test]
fn the_profile_adds_its_cited_claims_and_no_facts() {
    let draft = draft(Case::quillon().with_profile(COURIERS, 32));
    let ours = draft.claims.iter().map(|c| c.id.as_str()).filter(|id| id.starts_with('o'));
    assert_eq!(ours.collect::<Vec<_>>(), ["o2"]);
    assert!(draft.facts.iter().all(|fact| !fact.claim.has_letter(ClaimId::PROFILE)));
    assert_eq!(draft.prepared_for.as_deref(), Some("Larkspur"));
}

#[test]
fn sources_are_numbered_as_first_cited_and_quotes_follow_them() {
    let draft = draft(Case::quillon());
    let order: Vec<_> = draft.sources.iter().map(|s| format!("{}={}", s.id, s.name)).collect();
    assert_eq!(order, ["s1=3.txt", "s2=1.txt", "s3=2.txt", "s4=4.txt", "s5=5.txt", "s6=6.txt"]);
    let texts = Case::quillon().texts;
    for evidence in draft.claims.iter().flat_map(|claim| &claim.evidence) {
        let hash = &draft.source(&evidence.source).unwrap().sha256;
        let stored = texts.iter().find(|text| &sha256(text) == hash).unwrap();
        assert_eq!(evidence.span.of(stored), evidence.quote);
    }
    assert_eq!(draft.sections.iter().map(|s| s.id).collect::<Vec<_>>(), SectionId::ALL);
}

#[test]
fn what_is_old_or_may_change_is_dated() {
    let old = "van dealers [3]. (That dates from March 2022, 3 years before the newest source.)";
    check(Case::quillon(), Market, &[old]);
    check(Case::quillon(), Team, &["chief executive of Quillon [1]. (As of February 2025.)"]);
    check(Case::empty(), Team, &["Nothing was found on its people."]);
}

#[test]
fn what_was_not_found_is_said_once() {
    let mut case = Case::quillon();
    for (section, thing) in [(Market, "its competitors"), (Team, "its headcount")] {
        case.gaps.push(Gap { section, reason: not_found::sentence(5, &[thing]).unwrap() });
    }
    case.gaps.push(Gap { section: Appendix, reason: "a.pdf was read in part: page 3.".into() });
    let draft = draft(case);
    let whole: String = draft.sections.iter().map(|section| section.markdown.as_str()).collect();
    assert_eq!(whole.matches("Not found").count(), 1, "{whole}");
    let said = "these 5 documents: its competitors; its headcount. Some or all of a.pdf could not";
    assert!(text(&draft, Implications).contains(said), "{whole}");
}

#[test]
fn a_contested_figure_is_shown_from_both_sides_and_used_nowhere_else() {
    let mut case = Case::empty();
    for (id, source, millions) in [("f1", FILING, 400), ("f2", PRICES, 900)] {
        let text = format!("Quillon had revenue of ${millions} million in fiscal 2024.");
        case.claim(id, Topic::Revenue, source, &text);
        case.fact(Field::Revenue, None, f64::from(millions) * 1e6, "USD", "FY2024");
    }
    let mut inputs = case.inputs();
    inputs.ledger.conflicts[0].resolution = Resolution::Contested;
    let draft = by_code(&inputs);
    let sides = ["**Contested — requires validation.**", "$400 million", "$900 million"];
    assert_has(text(&draft, Financial), &sides);
    assert!(!text(&draft, ExecutiveSummary).contains("million"));
}

#[test]
fn only_lines_that_add_up_to_revenue_share_a_table() {
    let mut case = Case::with_results(1000, 1250, 250);
    let lines =
        [("Americas", 900), ("Europe", 350), ("Maps", 700), ("Dispatch", 400), ("Fuel", 150)];
    for (number, (line, millions)) in (10..).zip(lines) {
        let text = format!("Quillon’s {line} revenue was ${millions} million in fiscal 2024.");
        case.claim(&format!("f{number}"), Topic::Revenue, FILING, &text);
        case.fact(Field::SegmentRevenue, Some(line), f64::from(millions) * 1e6, "USD", "FY2024");
    }
    let draft = draft(case);
    let shown = lines.map(|(line, _)| text(&draft, Financial).contains(line));
    assert_eq!(shown, [false, false, true, true, true]);
}

#[test]
fn each_split_has_a_table_of_its_own() {
    let mut case = Case::with_results(1000, 1250, 250);
    let lines = [("Americas", 900), ("Europe", 350), ("Maps", 800), ("Dispatch", 450)];
    for ((line, millions), split) in
        lines.into_iter().zip(["region", "region", "segment", "segment"])
    {
        let label = format!("{line} revenue");
        case.figure(Field::SegmentRevenue, Some(line), &label, millions, "FY2024");
        case.findings.last_mut().unwrap().facts[0].basis = Some(format!("by {split}"));
    }
    let draft = draft(case);
    let (segments, regions) = text(&draft, Financial).split_once("Revenue by region").unwrap();
    assert!(
        segments.contains("Maps") && !segments.contains("Europe") && regions.contains("Europe")
    );
}

#[test]
fn reviews_of_a_side_product_are_scoped_and_give_no_advice() {
    let mut case = Case::with_results(1000, 1250, 250);
    for (id, name, mentions) in [("v1", "alerts", 4), ("v2", "clutter", 7)] {
        let text = format!("Of 19 reviews of Pinwheel, {mentions} criticise {name}.");
        case.claim(id, Topic::NegativeThemes, ARTICLE, &text);
        let theme = Theme { name: name.into(), product: "Pinwheel".into(), mentions, reviews: 19 };
        case.findings.last_mut().unwrap().detail = Some(Detail::Theme(theme));
    }
    let draft = draft(case.with_profile(COURIERS, 32));
    let scoped = ["4 criticise alerts; 7 criticise clutter", "cover Pinwheel only"];
    assert_has(text(&draft, Sentiment), &scoped);
    assert!(!text(&draft, Implications).contains("Pinwheel"));
}

#[test]
fn a_deal_is_told_however_long_its_sentence_is() {
    let mut case = Case::with_results(1000, 1250, 250);
    let terms = ", subject to the terms that the parties set out".repeat(10);
    let text = format!("In November 2024, Quillon agreed to be bought by Harrowgate{terms}.");
    case.claim("f4", Topic::RecentEvents, FILING, &text);
    check(case, Implications, &["bought by Harrowgate"]);
}

#[test]
fn changes_come_largest_first_without_old_news_or_repeats() {
    let mut case = Case::with_results(1000, 1250, 250);
    case.figure(Field::NetIncome, None, "net income", 200, "FY2023");
    let mission = "Quillon says: “Quillon is a company with a mission to move the world.”";
    case.claim("m1", Topic::PositioningStatement, FILING, mission);
    let events = [
        ("t1", Topic::RecentKeyHires, "Mara Voss became finance chief in January 2025."),
        ("f4", Topic::Acquisitions, "Quillon bought Pinwheel for $2 billion in May 2019."),
        ("f5", Topic::RecentEvents, "Quillon closed a depot in June 2024 at a cost of $3 million."),
        ("f6", Topic::Acquisitions, "Quillon bought Harrowgate for $400 million in November 2024."),
    ];
    for (id, topic, text) in events {
        case.claim(id, topic, FILING, text);
    }
    let draft = draft(case);
    let changes = text(&draft, Implications);
    let places = ["Harrowgate", "Net income rose 25%", "depot", "Voss"].map(|it| changes.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{changes}");
    assert!(!changes.contains("Pinwheel") && !text(&draft, Financial).contains("Harrowgate"));
    assert!(!text(&draft, ExecutiveSummary).contains("mission"));
}

#[test]
fn a_deal_of_the_latest_reported_year_is_a_change_whatever_page_is_newer() {
    let mut case = Case::empty();
    case.figure(Field::Revenue, None, "revenue", 900, "FY2023");
    let deal = "Quillon bought Harrowgate for $400 million in March 2023.";
    case.claim("f1", Topic::Acquisitions, FILING, deal);
    for (finding, date) in case.findings.iter_mut().zip(["2023-12-31", "2023-03-01"]) {
        finding.claim.as_of = date.parse().ok();
    }
    check(case, Implications, &["Harrowgate"]);
}

#[test]
fn the_appendix_shows_coverage() {
    let mut inputs = Case::quillon().inputs();
    inputs.ledger.agents = vec![AgentConfidence { area: Area::Team, confidence: 0.5 }];
    let draft = by_code(&inputs);
    let appendix = text(&draft, Appendix);
    assert!(appendix.starts_with("### Sources\n\n1. "), "{appendix}");
    assert_has(appendix, &["1 source (regulatory filing), to February 2025"]);
}
