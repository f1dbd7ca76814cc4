//! One period under several names: balances, and what a call reports or forecasts.

use briefwire_domain::*;
use briefwire_evidence::Library;

use crate::support::{self, Expected, entry, fact, quoting, rejection, source, target};

const CALL: &str = "Acme Q4 FY26 earnings call

Dana Reyes

Chief Financial Officer

We beat our Q4 guidance. We expect to save $3 million on rent.

Revenue was $14 million. We ended the quarter with $52 million in cash. We ended the fourth quarter with 640 employees. We ended Q4 with free cash flow of $6 million. We closed 55 deals in Q4. Bookings for the fourth quarter ended January 31, 2026 were $17 million. We ended fiscal 2026 with $8 million of debt.

Now moving to our Q1 outlook.

We expect revenue of $15 million. We expect to hire 90 people over time.

Turning to our guidance for the full year.

We expect an operating margin of 12%.

Operator

The first question comes from Lee Park of Globex Securities.

Dana Reyes

We expect the new plant to cost $21 million.";

const RELEASE: &str = "Acme results for Q4 FY26

(in millions)

Measure | Q4 FY26 | Q3 FY26
Deferred revenue | $44 | $39
Operating expenses | $11 | $10

Costs for the year

Fiscal Year Ended January 31, | Variance Dollars
(in millions) | 2026 | As a % of Total Revenues | 2025 | As a % of Total Revenues
Marketing | $19 | 35% | $16 | 37% | $3";

fn library() -> Library {
    let entries = vec![
        entry(source(1, SourceType::Transcript, "2026-02-25"), CALL),
        entry(source(2, SourceType::PressRelease, "2026-02-25"), RELEASE),
    ];
    Library::new(target(), entries)
}

const WRONG: Expected = Some(RejectionReason::Period);

#[track_caller]
fn check(cases: &[(&str, &str, Expected)]) {
    support::check(&library(), cases);
}

#[test]
fn a_balance_at_the_end_of_the_last_quarter_is_the_years() {
    let deferred = "Deferred revenue | $44 | $39";
    check(&[
        ("$52 million in cash", "Acme ended fiscal 2026 with $52 million in cash.", None),
        ("$52 million in cash", "Acme ended fiscal 2025 with $52 million in cash.", WRONG),
        ("$8 million of debt", "Acme had $8 million of debt at the end of Q4 FY26.", None),
        ("$8 million of debt", "Acme had $8 million of debt at the end of Q3 FY26.", WRONG),
        (deferred, "Deferred revenue was $44 million at the end of fiscal 2026.", None),
        (deferred, "Deferred revenue was $39 million at the end of fiscal 2026.", WRONG),
    ]);
    let library = library();
    let mut finding = quoting(&library, "with 640 employees", "Acme has 640 employees.");
    finding.facts.push(fact(&finding.claim.id, Field::Employees, "640", "FY2026"));
    assert_eq!(rejection(&library, &finding), None);
}

#[test]
fn a_flow_of_the_last_quarter_is_not_the_years() {
    check(&[
        ("closed 55 deals", "Acme closed 55 deals in fiscal 2026.", WRONG),
        ("were $17 million", "Bookings were $17 million in fiscal 2026.", WRONG),
        (
            "Operating expenses | $11 | $10",
            "Operating expenses were $11 million in fiscal 2026.",
            WRONG,
        ),
    ]);
}

#[test]
fn a_calls_quarter_may_be_named_for_its_last_month() {
    let revenue = "Revenue was $14 million.";
    check(&[
        (revenue, "Revenue was $14 million in Q4 FY26.", None),
        (revenue, "Revenue was $14 million in the quarter to January 2026.", None),
    ]);
}

#[test]
fn the_judge_is_shown_the_outlook_that_dates_a_forecast() {
    let library = library();
    let finding = quoting(
        &library,
        "We expect revenue of $15 million.",
        "Acme expects $15 million in Q1 FY27.",
    );
    assert_eq!(rejection(&library, &finding), None);
    let shown = library.checker().cited_finding(&finding, &[]);
    assert!(shown.passages[0].context.contains("Q1 outlook"), "{shown:?}");
}

#[test]
fn a_last_column_that_is_headed_a_row_higher_does_not_shift_the_others() {
    let row = "Marketing | $19 | 35% | $16 | 37% | $3";
    check(&[
        (row, "Acme spent $19 million on marketing in fiscal 2026.", None),
        (row, "Acme spent $16 million on marketing in fiscal 2025.", None),
        (row, "Acme spent $16 million on marketing in fiscal 2026.", WRONG),
    ]);
}

#[test]
fn a_date_with_slashes_has_its_documents_order_or_else_either() {
    let sentence = "On 03/04/2025, Acme had 640 employees.";
    let row = "Cash | $52 | $47";
    for (more, is_april, is_march) in
        [("", true, true), ("Signed 25/04/2025.", true, false), ("Signed 04/25/2025.", false, true)]
    {
        let text = format!(
            "Acme results\n\n{sentence}\n\n(in millions)\n\nBalance | 03/04/2025 | 01/02/2025\n{row}\n\nEnd. {more}"
        );
        let entries = vec![entry(source(1, SourceType::PressRelease, ""), &text)];
        let library = Library::new(target(), entries);
        for (day, passes) in [
            ("3 April 2025", is_april),
            ("March 4, 2025", is_march),
            ("03/04/2025", true),
            ("9 May 2025", false),
            ("05/09/2025", false),
        ] {
            for (quote, claim) in [(sentence, "640 employees"), (row, "cash of $52 million")] {
                let claim = format!("On {day}, Acme had {claim}.");
                let result = library.checker().finding(&quoting(&library, quote, &claim), &[]);
                assert_eq!(result.is_ok(), passes, "{more} {claim} {result:?}");
            }
        }
    }
}

#[test]
fn a_long_chain_of_ranges_is_checked_without_following_it() {
    let quote = format!("Acme had 640 employees in teams of 2{}.", "-1".repeat(3_000));
    let library =
        Library::new(target(), vec![entry(source(1, SourceType::News, "2026-01-05"), &quote)]);
    let check = |claim| rejection(&library, &quoting(&library, &quote, claim));
    assert!(
        check("Acme had 640 employees.").is_none() && check("Acme had 900 employees.").is_some()
    );
}
