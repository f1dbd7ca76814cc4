//! Whether a text keeps to the periods of its ground.

use briefwire_schemas::{RejectionReason as Reason, Span};
use briefwire_text::period::{self, Period};
use briefwire_text::prose::{after, before};
use briefwire_text::quantity::Unit;

use super::figure::{Figure, Setting};
use super::ground::Ground;
use super::timing::{self, When};
use super::{Fault, Verdict, balance, fault, measure};

pub(super) fn periods(text: &str, ground: &Ground) -> Verdict {
    for (claimed, span) in period::find(text) {
        let is_source_date = ground.is_source_date(claimed) && !timing::dates_founding(text, span);
        let is_amount = || matches!(claimed, Period::Year(year) if ground.figures.iter().any(|f| f.quantity.value == f64::from(year)));
        let is_known = ground.states(claimed) || names_quarter(claimed, text, span, ground);
        if !is_known && !is_source_date && !is_amount() {
            return fault(
                Reason::Period,
                format!("\"{}\" is not a period of {}", span.of(text), ground.name),
            );
        }
    }
    Ok(())
}

/// "The quarter to October 2025" names a quarter of the ground by its last month.
fn names_quarter(month: Period, text: &str, span: Span, ground: &Ground) -> bool {
    let is_quarter = pattern!(r"(?i)\b(?:quarter|three months) (?:to|end(?:ed|ing)(?: in)?) $")
        .is_match(before(text, span.0, 32))
        || after(text, span.1, 8) == " quarter";
    is_quarter && ground.periods.iter().any(|p| ground.calendar.last_month_of(*p) == Some(month))
}

/// A quarter without a year is one of the ground's, if the ground names any.
pub(super) fn quarters(text: &str, ground: &Ground) -> Verdict {
    let quarter = |when: When| match when {
        When::Unnamed { months: 3, part } => part,
        When::Named(Period::Quarter(_, part), _) => Some(part),
        When::Named(Period::Date(end), _) => ground.calendar.quarter(end).map(|(_, part)| part),
        _ => None,
    };
    for (when, span) in timing::marks(text) {
        let When::Unnamed { months: 3, part: Some(claimed) } = when else { continue };
        let spoken = timing::marks(&ground.wording).into_iter().map(|(when, _)| when);
        let named = ground.periods.iter().map(|period| When::Named(*period, None));
        let stated: Vec<u8> = spoken.chain(named).filter_map(quarter).collect();
        if !stated.is_empty() && !stated.contains(&claimed) {
            let detail = format!("\"{}\" is not a period of {}", span.of(text), ground.name);
            return fault(Reason::Period, detail);
        }
    }
    Ok(())
}

/// Whether `claimed`, a figure of `text`, has the period of the `stated` one that it repeats.
pub(super) fn figure(claimed: &Figure, text: &str, stated: &Figure, ground: &Ground) -> Verdict {
    let written = claimed.written();
    // A rate of growth in prose may stand beside the period that it is measured from.
    let is_rate = stated.setting == Setting::Prose
        && stated.quantity.unit == Unit::Percent
        && [claimed.when, stated.when].contains(&Some(When::Earlier));
    if let (Some(ours), Some(theirs), false) = (claimed.when, stated.when, is_rate) {
        let is_change = theirs == When::Unnamed { months: 0, part: None }
            && claimed.rises.is_some()
            && measure::claimed_field(claimed, ground).is_none();
        let is_same_day = (stated.setting == Setting::Prose || balance::speaks_of_close(text))
            && balance::closes_with(stated, ours, ground.calendar);
        if !is_change && !is_same_day && !ground.calendar.agree(theirs, ours, stated.latest) {
            return Err(wrong_period(written, theirs, ours, ground));
        }
    }
    if let (Some(ours), None, Some(latest @ Period::Quarter(..))) =
        (claimed.when, stated.when, stated.latest)
    {
        // An undated result in a quarter's report is that quarter's.
        let is_result = !stated.is_forecast
            && stated.quantity.unit != Unit::Percent
            && stated.setting == Setting::Prose
            && measure::claimed_field(claimed, ground).is_some();
        let is_whole_year = matches!(ours, When::Named(Period::FiscalYear(_), _))
            && !pattern!(r"(?i)\b(?:annual|year)").is_match(stated.left());
        if is_result && is_whole_year {
            return Err(wrong_period(written, When::Named(latest, None), ours, ground));
        }
    }
    Ok(())
}

pub(super) fn wrong_period(written: &str, theirs: When, ours: When, ground: &Ground) -> Fault {
    let theirs = match theirs {
        When::Unnamed { months: 0, .. } => "the change between periods".to_owned(),
        other => other.words(),
    };
    Fault(
        Reason::Period,
        format!("in {}, {written} is for {theirs}, not for {}", ground.name, ours.words()),
    )
}

/// The period that words such as "our Q1 outlook" name, on a call about a `reported` quarter.
pub(super) fn guided(opening: &str, reported: &[Period]) -> Option<Period> {
    let (when, _) = *timing::marks(opening).first()?;
    let current = reported.iter().rev().find_map(|period| match *period {
        Period::Quarter(year, quarter) => Some((year, quarter)),
        _ => None,
    });
    match (when, current) {
        // "We beat our Q2 guidance", on the call about Q2, looks back.
        (When::Named(period, _), Some((year, quarter))) => {
            let is_over = period == Period::Quarter(year, quarter)
                || (quarter == 4 && period == Period::FiscalYear(year));
            (!is_over).then_some(period)
        }
        (When::Named(period, _), None) => Some(period),
        (When::Unnamed { months: 3, part: Some(next) }, Some((year, quarter))) => {
            (next == quarter % 4 + 1).then(|| Period::Quarter(year + i32::from(next == 1), next))
        }
        (When::Unnamed { months: 12, .. }, Some((year, quarter))) => {
            Some(Period::FiscalYear(year + i32::from(quarter == 4)))
        }
        _ => None,
    }
}
