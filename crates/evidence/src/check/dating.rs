//! Whether a text keeps to the periods of its evidence.

use briefwire_text::period::{self, Calendar, Order, Period};
use briefwire_text::quantity::Unit;

use super::figure::Figure;
use super::timing::When;
use super::{Cited, Passed};

/// Refuses a period that the evidence rules out.
pub(super) fn periods(text: &str, cited: &Cited) -> Passed {
    let [day_first, month_first] = Order::BOTH.map(|order| period::find_in(text, order));
    for ((claimed, span), (other, _)) in day_first.into_iter().zip(month_first) {
        let holds = is_possible(claimed, cited) || is_possible(other, cited);
        require!(holds, Period, "\"{}\" is not a period of {cited}", span.of(text))?;
    }
    Ok(())
}

/// A day must be one that the evidence gives. A longer period may be "last year" or "next quarter"
/// there, so it need only be near the period that its source reports on.
pub(super) fn is_possible(claimed: Period, cited: &Cited) -> bool {
    let implies = |stated: &Period| cited.calendar.implies(*stated, claimed);
    let is_amount = |figure: &Figure| claimed == Period::Year(figure.quantity.value as i32);
    if cited.periods.iter().any(implies)
        || cited.is_source_date(claimed)
        || cited.figures.iter().any(is_amount)
    {
        return true;
    }
    let (mut stated, year) = (cited.periods.iter().copied(), claimed.year());
    let mut own_years = cited
        .reported
        .iter()
        .copied()
        .chain(cited.published.iter().copied().map(Period::Date))
        .map(Period::year);
    match claimed {
        _ if cited.periods.is_empty() && cited.published.is_empty() => true,
        Period::Date(day) => {
            let is_close =
                period::month_of_end(day) != period::month_of_end(day + chrono::Days::new(17));
            is_close
                && stated
                    .any(|it| !matches!(it, Period::Date(_)) && cited.calendar.implies(claimed, it))
        }
        _ => stated.any(|it| it.year() == year) || own_years.any(|own| own.abs_diff(year) <= 1),
    }
}

/// Whether `claimed` has the period of the `stated` figure that it repeats.
pub(super) fn figure(claimed: &Figure, stated: &Figure, cited: &Cited) -> Passed {
    // A rate of growth stands beside both the period that it is for and the one that it is from.
    let is_rate = stated.quantity.unit == Unit::Percent && stated.is_prose();
    // In "to $6 million from $5 million in 2025", the year may be that of the change.
    let is_start = pattern!(r"(?i)\bto [^,;]*[0-9][^,;]*,? (?:up |down )?from $")
        .is_match(claimed.left())
        && period::find(&claimed.line).len() == 1;
    match claimed.when {
        Some(ours) if !is_rate && !is_start && ours != When::Earlier => {
            let may_close = speaks_of_close(&claimed.line) || speaks_of_close(&stated.line);
            agrees(claimed, stated, ours, may_close, cited)
        }
        _ => Ok(()),
    }
}

/// Whether `stated`, which a rejection writes as `shown` does, may be said to be for `ours`. A
/// balance `may_close` any period that ends on its day.
pub(super) fn agrees(
    shown: &Figure,
    stated: &Figure,
    ours: When,
    may_close: bool,
    cited: &Cited,
) -> Passed {
    let Some(theirs) = stated.when.filter(|it| *it != When::CHANGE) else { return Ok(()) };
    let end = |when| last_quarter(when, stated.latest, cited.calendar);
    let holds = theirs.agrees(ours, stated.latest, cited.calendar)
        || (may_close
            && end(theirs).zip(end(ours)).is_none_or(|(a, b)| a == b)
            && theirs.period().zip(ours.period()).is_none_or(|(a, b)| a.year() == b.year()));
    require!(holds, Period, "in {cited}, {shown} is for {theirs}, not for {ours}")
}

/// Whether `words` speak of the end of a period. "The quarter ended June 30" only names one.
fn speaks_of_close(words: &str) -> bool {
    pattern!(
        r"(?i)\b(?:(?:end|clos|finish|exit)(?:ed|ing) (?:(?:the|this|our) (?:\w+ )?(?:year|quarter|half)|q[1-4]|h[12]|fiscal|fy)|(?:end|close) of\b|(?:year|quarter|period)[ -]end\b)"
    )
    .is_match(words)
}

/// The fiscal year and quarter with which `when` ends. `latest` is the period that is reported on.
fn last_quarter(when: When, latest: Option<Period>, calendar: Calendar) -> Option<(i32, u8)> {
    let reported = || last_quarter(When::Named(latest?, None), None, calendar);
    match when {
        When::Named(Period::FiscalYear(year) | Period::Year(year), None | Some(12)) => {
            Some((year, 4))
        }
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
