use briefwire_schemas::SectionId::*;

use super::*;
use crate::write::from_evidence;

const COURIERS: &str = "We sell route planning to couriers.";

#[track_caller]
fn draft(case: Case) -> Draft {
    let inputs = case.inputs();
    let outcome = from_evidence(&inputs.material(), &inputs.checker());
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
    let draft = draft(case);
    for words in expected {
        assert!(
            text(&draft, section).contains(words),
            "no {words:?} in\n{}",
            text(&draft, section)
        );
    }
}

#[test]
fn the_threat_level_follows_its_rule() {
    let cases = [
        (Case::with_results(1000, 1250, 250), "high wherever we compete with it"),
        (Case::with_results(1250, 1100, 20), "moderate wherever we compete with it"),
        (Case::with_results(90, 80, -20), "low wherever we compete with it"),
        (Case::quillon().with_profile(COURIERS, 32), "is high:"),
        (Case::quillon().with_profile("We bake bread for hotels.", 32), "is moderate:"),
        (Case::empty(), "is not rated"),
    ];
    for (case, verdict) in cases {
        check(case, ExecutiveSummary, &[verdict, "low, moderate or high", "evidence-only"]);
    }
}

#[test]
fn growth_margin_and_price_changes_are_calculated() {
    check(Case::quillon(), ExecutiveSummary, &["$1.25 billion in fiscal 2024, up 25%"]);
    check(Case::quillon(), Financial, &["net margin of 20% (calculated)"]);
    check(Case::quillon(), Appendix, &["(1250000000 / 1000000000 - 1) × 100"]);
    check(Case::with_results(379, 415, 25), ExecutiveSummary, &["up 9% on"]);
    check(Case::with_results(37_895, 41_525, 250), ExecutiveSummary, &["up 9.6%"]);
    check(Case::quillon(), Product, &["raised prices", "Up 25% (calculated)"]);
    check(Case::with_results(90, 80, -20), Financial, &["spends more than it earns", "net loss"]);
}

#[test]
fn implications_turn_on_the_readers_profile() {
    let ours = |price| Case::quillon().with_profile(COURIERS, price);
    check(ours(32), Implications, &["We undercut Fleet", "25% above our $32", "route planning"]);
    check(ours(50), Implications, &["Quillon undercuts us", "20% below our $50"]);
    check(Case::quillon(), Implications, &["Fleet customers", "would sharpen them"]);
}

#[test]
fn the_profile_adds_its_cited_claims_and_no_facts() {
    let draft = draft(Case::quillon().with_profile(COURIERS, 32));
    let ours = draft.claims.iter().map(|c| c.id.as_str()).filter(|id| id.starts_with('o'));
    assert_eq!(ours.collect::<Vec<_>>(), ["o1", "o2"]);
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
fn old_evidence_is_dated_and_gaps_end_their_section() {
    let mut case = Case::quillon();
    case.gaps.push(Gap { section: Market, reason: "No competitor was named".into() });
    let ending = "**What we do not know.** No competitor was named.";
    check(
        case,
        Market,
        &[
            "van dealers [3]. (That dates from March 2022, 3 years before the newest source.)",
            ending,
        ],
    );
    check(Case::empty(), Team, &["too little to write this section"]);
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
    let draft = from_evidence(&inputs.material(), &inputs.checker()).draft;
    for words in ["**Contested — requires validation.**", "$400 million", "$900 million"] {
        assert!(text(&draft, Financial).contains(words), "{}", text(&draft, Financial));
    }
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
fn reviews_of_a_side_product_are_scoped_and_give_no_advice() {
    let mut case = Case::with_results(1000, 1250, 250);
    for (id, name, mentions) in [("v1", "alerts", 4), ("v2", "clutter", 7)] {
        let text = format!("Of 19 reviews of Pinwheel, {mentions} criticise {name}.");
        case.claim(id, Topic::NegativeThemes, ARTICLE, &text);
        let theme = Theme { name: name.into(), product: "Pinwheel".into(), mentions, reviews: 19 };
        case.findings.last_mut().unwrap().detail = Some(Detail::Theme(theme));
    }
    let draft = draft(case.with_profile(COURIERS, 32));
    for words in ["7 criticise clutter and 4 criticise alerts", "cover Pinwheel only"] {
        assert!(text(&draft, Sentiment).contains(words), "{}", text(&draft, Sentiment));
    }
    assert!(!text(&draft, Implications).contains("Pinwheel"));
}

#[test]
fn what_we_do_not_sell_is_a_gap_and_no_overlap() {
    let case = || Case::quillon().with_profile("We do not offer route planning.", 32);
    check(case(), Implications, &["It can sell route planning, where we have no offer"]);
    check(case(), ExecutiveSummary, &["no overlap"]);
}

#[test]
fn our_price_is_set_against_the_plan_that_includes_what_ours_does() {
    let mut case = Case::empty();
    let plans = [
        ("p1", "Solo", 30, "live maps"),
        ("p2", "Fleet", 48, "phone support"),
        ("p3", "Depot", 90, "phone support"),
    ];
    for (id, name, price, feature) in plans {
        let text = format!("Quillon lists {name} at ${price} per user per month, with {feature}.");
        case.claim(id, Topic::PricingTiers, PRICES, &text);
        case.fact(Field::Price, Some(name), price.into(), "USD/user/month", "2025-03-01");
        let (price, includes) = (format!("${price}"), vec![feature.into()]);
        let plan = Plan { name: name.into(), price, cadence: String::new(), includes };
        case.findings.last_mut().unwrap().detail = Some(Detail::Plan(plan));
    }
    let ours = "We charge $32 per user per month, with phone support included.";
    case.claim("o1", Topic::OurCompany, PROFILE, ours);
    case.fact(Field::Price, None, 32.0, "USD/user/month", "2025-03-01");
    case.ours = case.findings.split_off(plans.len());
    check(
        case,
        Implications,
        &["Fleet, its cheapest plan that lists phone support", "50% above", "list prices"],
    );
}

#[test]
fn the_first_page_tells_what_changed_and_no_mission_or_old_news() {
    let mut case = Case::with_results(1000, 1250, 250);
    let mission = "Quillon says: “Quillon is a company with a mission to move the world.”";
    case.claim("m1", Topic::PositioningStatement, FILING, mission);
    case.claim("f4", Topic::Acquisitions, FILING, "Quillon bought Pinwheel in May 2019.");
    case.claim("f5", Topic::Acquisitions, FILING, "Quillon bought Harrowgate in November 2024.");
    case.claim(
        "t1",
        Topic::RecentKeyHires,
        FILING,
        "Mara Voss became finance chief in January 2025.",
    );
    let draft = draft(case);
    let (summary, advice) = (text(&draft, ExecutiveSummary), text(&draft, Implications));
    assert!(summary.contains("Harrowgate") && !summary.contains("mission"), "{summary}");
    assert!(advice.starts_with("**What changed lately.** Mara Voss"), "{advice}");
    assert!(!advice.contains("Pinwheel") && !advice.contains("--"), "{advice}");
}

#[test]
fn the_appendix_shows_coverage_and_second_opinions() {
    let mut case = Case::quillon();
    case.findings[0].claim.support = Some(Support::Supported);
    case.findings[1].claim.support = Some(Support::Unchecked);
    let mut inputs = case.inputs();
    inputs.ledger.agents = vec![AgentConfidence { area: Area::Team, confidence: 0.5 }];
    let draft = from_evidence(&inputs.material(), &inputs.checker()).draft;
    let appendix = text(&draft, Appendix);
    assert!(appendix.starts_with("### Sources\n\n1. "), "{appendix}");
    for words in [
        "opinion: supported",
        "opinion: unchecked",
        "1 source (regulatory filing), to February 2025",
    ] {
        assert!(appendix.contains(words), "no {words:?} in {appendix}");
    }
}
