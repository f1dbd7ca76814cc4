use briefwire_domain::{ClaimId, Conflict, ConflictKind, FactValue, Resolution};

use super::*;
use crate::tests::{brief, fact};

/// Each fact is "field plan value unit period", and the first two may be in conflict.
fn check(facts: &[&str], resolution: Option<Resolution>, expected: Option<&str>) {
    let mut draft = brief("Acme").draft;
    let ids: Vec<_> = (10..10 + facts.len()).map(|number| ClaimId::new('f', number)).collect();
    for (position, line) in facts.iter().enumerate() {
        let words: Vec<_> = line.split(' ').collect();
        draft.claims.push(fact(10 + position, 1, line, ""));
        let field = serde_json::from_value(words[0].into()).unwrap();
        let value = FactValue::Number(words[2].parse().unwrap());
        draft.facts.push(Fact {
            qualifier: (words[1] != "-").then(|| words[1].into()),
            unit: Some(words[3].into()),
            period: Some(words[4].into()),
            current: true,
            ..Fact::new(field, value, ids[position].clone())
        });
    }
    draft.conflicts.extend(resolution.map(|resolution| Conflict {
        field: Field::Revenue,
        kind: ConflictKind::Numeric,
        claims: ids[..2].to_vec(),
        resolution,
        material: false,
        preferred: Some(ids[1].clone()),
        note: String::new(),
    }));
    let chart = of(SectionId::Financial, &draft).or(of(SectionId::Product, &draft));
    assert!(chart.iter().all(|chart| chart.caption[0].marks.sources == [1]));
    let words = chart.map(|chart| chart.alternative());
    assert_eq!(words.as_deref().map(|words| words.rsplit_once(": ").unwrap().1), expected);
}

#[test]
fn only_like_figures_are_drawn_together() {
    let year = "revenue - 20e6 USD FY2025";
    for unlike in ["- 9e6 EUR FY2024", "- 9e6 USD FY2024-Q2", "Cloud 9e6 USD FY2024"] {
        check(&[year, &format!("revenue {unlike}")], None, None);
    }
    let loss = [year, "revenue - 9e6 USD FY2024", "net_income - -4e3 USD FY2024"];
    check(&loss, None, Some("FY2024 −0.004."));

    let pro = "price Pro 1200 USD/month 2025";
    check(&[pro, "price Lite 9.5 USD/month 2025"], None, Some("Lite $9.50; Pro $1,200."));
    for unlike in ["USD/year 2025", "EUR/month 2025", "USD/month 2022"] {
        check(&[pro, &format!("price Lite 9 {unlike}")], None, None);
    }
}

#[test]
fn figures_in_doubt_are_left_out() {
    let facts =
        ["revenue - 30e6 USD FY2025", "revenue - 20e6 USD FY2025", "revenue - 9e6 USD FY2024"];
    check(&facts, Some(Resolution::Resolved), Some("FY2024 9.0; FY2025 20.0."));
    check(&facts, None, None);
    check(&facts[1..], Some(Resolution::Contested), None);
}
