//! A balance belongs to a day, so the end of the fourth quarter is also the end of the year.

use briefwire_text::period::{Calendar, Period};

use super::figure::Figure;
use super::timing::When;

/// Whether `stated` is a balance, and its period ends on the same day as `claimed`.
pub(super) fn closes_with(stated: &Figure, claimed: When, calendar: Calendar) -> bool {
    let end = |when| last_quarter(when, stated.latest, calendar);
    stated.when.and_then(end).is_some_and(|theirs| end(claimed) == Some(theirs))
        && is_balance(stated)
}

/// Whether `words` speak of the end of a period. "The quarter ended June 30" only names one.
pub(super) fn speaks_of_close(words: &str) -> bool {
    pattern!(
        r"(?i)\b(?:(?:end|clos|finish|exit)(?:ed|ing) (?:(?:the|this|our) (?:\w+ )?(?:year|quarter|half)|q[1-4]|h[12]|fiscal|fy)|(?:end|close) of\b|(?:year|quarter|period)[ -]end\b)"
    )
    .is_match(words)
}

/// The fiscal year and quarter with which `when` ends. `latest` is the period that is reported on.
fn last_quarter(when: When, latest: Option<Period>, calendar: Calendar) -> Option<(i32, u8)> {
    let reported = || last_quarter(When::Named(latest?, None), None, calendar);
    match when {
        When::Named(Period::FiscalYear(year), None | Some(12)) => Some((year, 4)),
        When::Named(Period::Date(day), _) => calendar.quarter(day),
        When::Named(period, _) => period.last_quarter(),
        When::Unnamed { months: 3, part: None } => reported(),
        When::Unnamed { months: 12, .. } => Some((reported()?.0, 4)),
        When::Unnamed { months, part: Some(part) } => {
            Some((reported()?.0, if months == 6 { part * 2 } else { part }))
        }
        _ => None,
    }
}

fn is_balance(figure: &Figure) -> bool {
    let stocks = pattern!(
        r"(?i)\b(?:(?:recurring|deferred|unearned) revenue|revenue (?:attrition|retention)|arr|c?rpo|performance obligations?|backlog|cash(?: and|,)|debt|total (?:assets|liabilities|equity)|inventor(?:y|ies)|employees|headcount|customers|subscribers|members|stores)\b"
    );
    let flows = pattern!(
        r"(?i)\b(?:flows?|revenues?|sales|income|earnings|eps|profit|loss|margin|bookings|expenses?|costs?|charges?|deals|wins|new|net|add(?:ed|itions)|hired|opened|paid|repa[a-z]+|spent|generated|returned|repurchased|changes?|write[a-z-]*)\b"
    );
    let (words, is_held) = match figure.label() {
        Some(label) => (label.to_owned(), stocks.is_match(label) || speaks_of_close(label)),
        None => (own_clause(figure), speaks_of_close(&figure.line)),
    };
    is_held && !flows.is_match(&stocks.replace_all(&words, ""))
}

/// The words between the figures on either side of `figure`.
fn own_clause(figure: &Figure) -> String {
    let left = pattern!(r"[$€£][0-9]|%|;").split(figure.left()).last();
    let right = pattern!(r"[$€£0-9,;]| and ").split(figure.right()).next();
    format!("{} {}", left.unwrap_or_default(), right.unwrap_or_default())
}
