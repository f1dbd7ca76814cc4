//! Whether a text keeps to the periods of its evidence.

use briefwire_domain::Span;
use briefwire_text::period::{self, Order, Period};
use briefwire_text::prose::{after, before};
use briefwire_text::quantity::Unit;

use super::figure::Figure;
use super::timing::When;
use super::{Cited, Verdict, balance, measure, timing};

pub(super) fn periods(text: &str, cited: &Cited) -> Verdict {
    let [day_first, month_first] = Order::BOTH.map(|order| period::find_in(text, order));
    for ((claimed, span), (other, _)) in day_first.into_iter().zip(month_first) {
        let is_meant = |period| cited.states(period) || cited.is_source_date(period);
        let claimed = if is_meant(other) { other } else { claimed };
        let is_source_date = cited.is_source_date(claimed) && !timing::dates_founding(text, span);
        let is_amount = || matches!(claimed, Period::Year(year) if cited.figures.iter().any(|f| f.quantity.value == f64::from(year)));
        let is_known = cited.states(claimed) || names_quarter(claimed, text, span, cited);
        let holds = is_known || is_source_date || is_amount();
        require!(holds, Period, "\"{}\" is not a period of {cited}", span.of(text))?;
    }
    Ok(())
}

/// "The quarter to October 2025" names a quarter of the evidence by its last month.
fn names_quarter(month: Period, text: &str, span: Span, cited: &Cited) -> bool {
    let is_quarter = pattern!(r"(?i)\b(?:quarter|three months) (?:to|end(?:ed|ing)(?: in)?) $")
        .is_match(before(text, span.0, 32))
        || after(text, span.1, 8) == " quarter";
    is_quarter && cited.periods.iter().any(|p| cited.calendar.last_month_of(*p) == Some(month))
}

/// A quarter without a year is one of the evidence's, if the evidence names any.
pub(super) fn quarters(text: &str, cited: &Cited) -> Verdict {
    let quarter = |when: When| match when {
        When::Unnamed { months: 3, part } => part,
        When::Named(Period::Quarter(_, part), _) => Some(part),
        When::Named(Period::Date(end), _) => cited.calendar.quarter(end).map(|(_, part)| part),
        _ => None,
    };
    for (when, span) in timing::marks(text) {
        let When::Unnamed { months: 3, part: Some(claimed) } = when else { continue };
        let spoken = timing::marks(&cited.wording).into_iter().map(|(when, _)| when);
        let named = cited.periods.iter().map(|period| When::Named(*period, None));
        let stated: Vec<u8> = spoken.chain(named).filter_map(quarter).collect();
        let holds = stated.is_empty() || stated.contains(&claimed);
        require!(holds, Period, "\"{}\" is not a period of {cited}", span.of(text))?;
    }
    Ok(())
}

/// Whether `claimed`, a figure of `text`, has the period of the `stated` one that it repeats.
pub(super) fn figure(claimed: &Figure, text: &str, stated: &Figure, cited: &Cited) -> Verdict {
    // A rate of growth in prose may stand beside the period that it is measured from.
    let is_rate = stated.is_prose()
        && stated.quantity.unit == Unit::Percent
        && [claimed.when, stated.when].contains(&Some(When::Earlier));
    let Some(ours) = claimed.when.filter(|_| !is_rate) else { return Ok(()) };
    let is_headline = || measure::claimed_field(claimed, cited).is_some();
    match (stated.when, stated.latest) {
        (Some(When::CHANGE), _) if claimed.rises.is_some() && !is_headline() => Ok(()),
        (Some(_), _) => {
            let may_close = stated.is_prose() || balance::speaks_of_close(text);
            agrees(claimed, stated, ours, may_close, cited)
        }
        // An undated result in a quarter's report is that quarter's.
        (None, Some(latest @ Period::Quarter(..))) => {
            let is_result =
                !stated.is_forecast && stated.quantity.unit != Unit::Percent && stated.is_prose();
            let is_whole_year = matches!(ours, When::Named(Period::FiscalYear(_), _))
                && !pattern!(r"(?i)\b(?:annual|year)").is_match(stated.left());
            let (holds, theirs) = (!(is_result && is_whole_year && is_headline()), latest.words());
            require!(holds, Period, "in {cited}, {claimed} is for {theirs}, not for {ours}")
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
) -> Verdict {
    let Some(theirs) = stated.when else { return Ok(()) };
    let holds = theirs.agrees(ours, stated.latest, cited.calendar)
        || (may_close && balance::closes_with(stated, ours, cited.calendar));
    require!(holds, Period, "in {cited}, {shown} is for {theirs}, not for {ours}")
}

/// The period that words such as "our Q1 outlook" name, on a call about a `reported` quarter.
pub(super) fn guided(opening: &str, reported: &[Period]) -> Option<Period> {
    let (when, _) = *timing::marks(opening).first()?;
    let Some(&Period::Quarter(year, quarter)) =
        reported.iter().rfind(|period| matches!(period, Period::Quarter(..)))
    else {
        return when.period();
    };
    match when {
        // "We beat our Q2 guidance", on the call about Q2, looks back.
        When::Named(period, _) => {
            let is_over = period == Period::Quarter(year, quarter)
                || (quarter == 4 && period == Period::FiscalYear(year));
            (!is_over).then_some(period)
        }
        When::Unnamed { months: 3, part: Some(next) } => {
            (next == quarter % 4 + 1).then(|| Period::Quarter(year + i32::from(next == 1), next))
        }
        When::Unnamed { months: 12, .. } => {
            Some(Period::FiscalYear(year + i32::from(quarter == 4)))
        }
        _ => None,
    }
}
