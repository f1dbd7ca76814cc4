//! A finding's facts, which programs compare and whose numbers therefore must be exact. The judge
//! reads their fields and names.

use briefwire_domain::Field::*;
use briefwire_domain::{Claim, ClaimKind, Fact, FactValue};
use briefwire_text::period::Period;
use briefwire_text::quantity::{Unit, format_count};

use super::figure::{self, Figure};
use super::statement::{self, TextKind};
use super::timing::When;
use super::{Cited, Passed, dating};

pub(super) fn check(fact: &Fact, claim: &Claim, cited: &Cited) -> Passed {
    let (id, named) = (&claim.id, &fact.claim);
    require!(id == named, Ungrounded, "a fact of {id} names {named} as its claim")?;
    let period = fact.period.as_deref().map(str::parse::<Period>).transpose();
    if let Some(period) = period.map_err(|error| fault!(Period, "{error}"))? {
        let is_possible = dating::is_possible(period, cited);
        require!(is_possible, Period, "the fact's period, {period}, is not a period of {cited}")?;
    }
    match (&fact.value, fact.field) {
        (FactValue::Number(year), Founded) => founding(&year.to_string(), cited),
        (FactValue::Text(date), Founded) => founding(date, cited),
        // "Free" is no number.
        (FactValue::Number(0.0), Price) => Ok(()),
        (FactValue::Number(value), _) => number(fact, *value, claim, cited),
        (FactValue::Text(words), _) if claim.text.contains(words.as_str()) => Ok(()),
        (FactValue::Text(words), _) => statement::check(words, cited, TextKind::Judges),
    }
}

fn founding(written: &str, cited: &Cited) -> Passed {
    let is_quoted =
        |claimed| cited.periods.iter().any(|stated| cited.calendar.implies(*stated, claimed));
    require!(
        written.parse().is_ok_and(is_quoted),
        Value,
        "the founding date {written} is not in {cited}"
    )
}

fn number(fact: &Fact, value: f64, claim: &Claim, cited: &Cited) -> Passed {
    let is_close = |stated: f64| (stated.abs() - value.abs()).abs() <= value.abs() * 0.005;
    // An estimate's own figure was checked as a calculation, with its text.
    let derived = figure::in_text(if claim.kind == ClaimKind::Estimate { &claim.text } else { "" });
    let shown = format!("the fact's value, {},", format_count(value));
    let compare = |stated: &Figure| compare(fact, value, stated, cited);
    let figures = cited.figures.iter().chain(&derived);
    statement::first_to_pass(figures, &shown, is_close, compare, cited).map(drop)
}

fn compare(fact: &Fact, value: f64, stated: &Figure, cited: &Cited) -> Passed {
    let (currency, heading) = (fact.currency(), stated.currency());
    let is_count = matches!(fact.field, Employees | Customers | Users);
    let fits_unit = match &stated.quantity.unit {
        Unit::Percent => currency.is_none() && !is_count,
        Unit::Currency(_) if is_count => false,
        _ if currency.is_none() || currency == heading => true,
        Unit::Currency(shown) => currency == Some(shown),
        _ => heading.is_none() && !stated.is_prose(),
    };
    require!(fits_unit, Value, "{stated} in {cited} is not in the fact's unit")?;
    let can_be_negative =
        matches!(fact.field, NetIncome | OperatingIncome | GrossProfit | OperatingCashFlow);
    // Prose has many ways to call an amount a loss, so only a sign that is known counts.
    let is_known = stated.signed() < 0.0 || super::sign::of(stated).is_some();
    let is_opposite = can_be_negative && is_known && (value < 0.0) != (stated.signed() < 0.0);
    require!(!is_opposite, Sign, "the fact's value has the opposite sign of {stated} in {cited}")?;
    // A price or a round is dated by its source, whatever other date its sentence holds.
    let is_result = can_be_negative || matches!(fact.field, Revenue | SegmentRevenue | Arr);
    let period = fact.period.as_deref().and_then(|period| period.parse().ok());
    let Some(period) = period.filter(|it| is_result || is_count || !cited.is_source_date(*it))
    else {
        return Ok(());
    };
    let is_balance = is_count || matches!(fact.field, Cash | Arr);
    dating::agrees(stated, stated, When::Named(period, None), is_balance, cited)
}
