use briefwire_domain::{Fact, FactValue, Field};

use super::*;

/// Beside revenue of $412 million in FY2024.
#[track_caller]
fn check(facts: Vec<Fact>, expected: Option<&str>) {
    let card = card(|draft| draft.facts.extend(facts));
    let told = card.measures[&ConflictResolution].shortfalls.concat();
    assert!(expected.map_or(told.is_empty(), |words| told.contains(words)), "{told}");
    assert!(told.is_empty() || evaluate(card).verdict != Verdict::Pass);
}

fn figure(field: Field, period: &str, millions: f64) -> Fact {
    Fact { field, period: Some(period.into()), ..revenue("f3", millions * 1e6) }
}

#[test]
fn a_part_may_not_exceed_its_whole() {
    check(vec![figure(Field::Revenue, "FY2024-Q2", 500.0)], Some("$500 million"));
    check(vec![figure(Field::Revenue, "FY2025-Q2", 500.0)], None);
    check(vec![figure(Field::GrossProfit, "FY2024", 500.0)], Some("gross profit"));
    check(
        vec![Fact { unit: Some("SEK".into()), ..figure(Field::GrossProfit, "FY2024", 500.0) }],
        None,
    );
}

#[test]
fn segments_may_exceed_the_total_by_their_sales_to_each_other() {
    let lines = |millions, splits: [&str; 2]| {
        let line = |(name, split): (&str, &str)| Fact {
            qualifier: Some(name.into()),
            basis: Some(split.into()),
            ..figure(Field::SegmentRevenue, "FY2024", millions)
        };
        ["Vans", "North"].into_iter().zip(splits).map(line).collect()
    };
    check(lines(300.0, ["by segment"; 2]), None);
    check(lines(410.0, ["by segment"; 2]), Some("add up to $820 million"));
    check(lines(410.0, ["by segment", "by region"]), None);
}

#[test]
fn one_person_holds_both_offices_only_if_a_source_says_so() {
    let both = || {
        [Field::Ceo, Field::Cfo].map(|office| Fact {
            current: true,
            ..Fact::new(office, FactValue::Text("Mara Voss".into()), id("t1"))
        })
    };
    check(both().into(), Some("Mara Voss as both"));
    let said = card(|draft| {
        draft.facts.extend(both());
        let claim = draft.claims.iter_mut().find(|claim| claim.id == id("t1")).unwrap();
        claim.text = "Mara Voss is the chief executive and chief financial officer.".into();
    });
    assert!(said.measures[&ConflictResolution].shortfalls.is_empty());
}
