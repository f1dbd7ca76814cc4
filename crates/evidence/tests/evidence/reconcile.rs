//! Duplicates, conflicts and current values.

use briefwire_domain::Field::*;
use briefwire_domain::SourceType::*;
use briefwire_domain::*;
use briefwire_evidence::reconcile;

use crate::support;

/// A source's type and date, and the value and period that it gives.
type Row<'a> = (SourceType, &'a str, &'a str, &'a str);

/// A value may be `qualifier=value`, and may end in words for the claim's text after a `+`.
fn reconciled(field: Field, reports: &[Row]) -> (Vec<Finding>, Vec<Conflict>) {
    let (mut findings, mut sources) = (Vec::new(), Vec::new());
    for (number, (source_type, published, written, period)) in (1..).zip(reports) {
        let source = support::source(number, *source_type, published);
        let value = written.split('+').next().unwrap_or_default();
        let (qualifier, value) =
            value.split_once('=').map_or((None, value), |(q, v)| (Some(q.into()), v));
        let quote = Evidence {
            source: source.id.clone(),
            quote: value.into(),
            span: Span(0, 1),
            page: None,
            context: Vec::new(),
        };
        let topic = if field == Price { Topic::PricingTiers } else { Topic::Revenue };
        let text = format!("{number}: {written}");
        let claim = Claim::fact(ClaimId::new('f', number), topic, text, vec![quote]);
        let facts = vec![Fact { qualifier, ..support::fact(&claim.id, field, value, period) }];
        findings.push(Finding { claim, facts, detail: None });
        sources.push(source);
    }
    let once = reconcile(findings, &sources);
    assert_eq!(reconcile(once.0.clone(), &sources), once, "a second pass changed the result");
    once
}

/// `expected` lists the claims that are left, with `*` on the current ones, and then each conflict.
#[track_caller]
fn check(field: Field, reports: &[Row], expected: &str) {
    let (findings, conflicts) = reconciled(field, reports);
    let claims = findings
        .iter()
        .map(|f| format!("{}{}", f.claim.id, if f.facts[0].current { "*" } else { "" }));
    let conflicts = conflicts.iter().map(|c| {
        format!("{:?}/{:?}{}", c.kind, c.resolution, if c.material { "/material" } else { "" })
    });
    assert_eq!(claims.chain(conflicts).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn one_value_written_two_ways_is_no_conflict() {
    let revenues = [(Transcript, "", "41.5e9", "FY2026"), (Filing, "", "41525e6", "FY2026")];
    check(Revenue, &revenues, "f2*");
    let names =
        [(Filing, "2025-02-01", "Mei-Lin Okafor", ""), (News, "2025-03-01", "Meilin Okafor", "")];
    check(Ceo, &names, "f1*");
    let addresses = [(Filing, "", "1 Main St, Dayton, Ohio", ""), (News, "", "Dayton, OH", "")];
    check(Headquarters, &addresses, "f1*");
}

#[test]
fn joint_officers_lists_and_series_are_no_conflict() {
    let officers = [(Filing, "", "Ann Lee+co-CEO", ""), (Filing, "", "Bo Tran+co-CEO", "")];
    check(Ceo, &officers, "f1* f2*");
    check(Investor, &[(News, "", "Oak", ""), (News, "", "Elm", "")], "f1* f2*");
    let series =
        [(Filing, "", "9", "FY2024"), (Filing, "", "12", "FY2025"), (Filing, "", "4", "FY2026-Q1")];
    check(Revenue, &series, "f1 f2* f3*");
}

#[test]
fn reprints_do_not_outvote_a_filing() {
    let mut reports = vec![(News, "2025-06-01", "500e6", "FY2025"); 5];
    reports.push((Filing, "2025-03-01", "412e6", "FY2025"));
    check(Revenue, &reports, "f1 f6* Numeric/Resolved/material");
    assert_eq!(
        reconciled(Revenue, &reports).1[0].note,
        "On revenue in fiscal 2025, a regulatory filing of March 2025 gives $412 million and a press \
         article of June 2025 gives $500 million. The first is the stronger source and is used."
    );
}

#[test]
fn equals_and_internal_documents_contest() {
    let years = [(News, "2020-01-01", "2013", ""), (Encyclopedia, "", "2016", "")];
    check(Founded, &years, "f1* f2 Factual/Contested");
    let reports = [(Filing, "", "412e6", "FY2025"), (Internal, "", "300e6", "FY2025")];
    check(Revenue, &reports, "f1* f2 Numeric/Contested/material");
    let close = [(News, "", "412e6", "FY2025"), (News, "", "431e6", "FY2025")];
    check(Revenue, &close, "f1* f2 Numeric/Resolved");
}

#[test]
fn a_changed_value_is_dated_and_both_are_valid() {
    let officers =
        [(Transcript, "2020-11-24", "Ann Lee", ""), (Filing, "2025-03-01", "Bo Tran", "")];
    check(Cfo, &officers, "f1 f2* Temporal/BothValid");
    let within_a_year =
        [(Filing, "2025-03-05", "Ann Lee", ""), (Transcript, "2026-02-25", "Bo Tran", "")];
    check(Cfo, &within_a_year, "f1 f2* Temporal/BothValid");
    let staff = [(Filing, "", "900", "2024-01-28"), (Filing, "", "1200", "2025-01-26")];
    check(Employees, &staff, "f1 f2* Temporal/BothValid");
    let undated = [(Filing, "2022-03-01", "900", ""), (News, "", "2000", "")];
    check(Employees, &undated, "f1* f2 Numeric/Resolved/material");
}

#[test]
fn the_companys_dated_price_stands() {
    let reports =
        [(CompanySite, "2025-03-01", "Pro=100", ""), (News, "2026-06-01", "Pro plan=75", "")];
    check(Price, &reports, "f1* f2 Numeric/Resolved");
    let lists = [
        (Dataset, "2022-11-01", "Team=75", ""),
        (Dataset, "2025-03-01", "Pro=100", ""),
        (Dataset, "2025-03-01", "Max=165", ""),
    ];
    check(Price, &lists, "f1 f2* f3*");
}

#[test]
fn the_latest_guidance_is_current_for_every_horizon() {
    let reports = [
        (Transcript, "2025-02-25", "revenue=400e6", "FY2026"),
        (Transcript, "2026-02-25", "revenue=500e6", "FY2027"),
        (Transcript, "2026-02-25", "revenue=900e6", "FY2030"),
    ];
    check(Guidance, &reports, "f1 f2* f3*");
}
