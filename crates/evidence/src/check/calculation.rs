//! Figures that follow from two cited figures.

use briefwire_text::quantity::Unit;

use super::figure::{Figure, rounds_to};
use super::timing::When;
use super::{Cited, Passed};

/// Passes if `claimed` is a growth rate, ratio, share, sum or difference of two cited figures.
/// `alongside` are the other figures of its sentence.
pub(super) fn check(claimed: &Figure, alongside: &[Figure], cited: &Cited) -> Passed {
    // Any two cells of a wide row would yield almost any small percentage, so only figures that a
    // claim or the sentence states are operands, as written or as exactly as their quote has them.
    let stated: Vec<&Figure> =
        cited.figures.iter().filter(|figure| figure.is_stated).chain(alongside).collect();
    let is_operand =
        |figure: &&Figure| stated.iter().any(|shown| rounds_to(figure.quantity.value.abs(), shown));
    // A figure plus a trifle is still that figure, and no result.
    let is_other = |it: &&Figure| {
        it.quantity.unit != claimed.quantity.unit || !rounds_to(it.quantity.value.abs(), claimed)
    };
    let operands: Vec<&Figure> =
        cited.figures.iter().filter(is_operand).filter(is_other).take(200).collect();
    let pairs = operands.iter().flat_map(|a| operands.iter().map(move |b| (*a, *b)));
    let mut pairs = pairs.filter(|(a, b)| !std::ptr::eq(*a, *b) && !is_same_figure(a, b));
    require!(
        pairs.any(|(a, b)| follows(claimed, a, b)),
        Value,
        "{claimed} is not a growth rate, ratio, share, sum or difference of two figures in {cited}"
    )
}

/// A claim's figure and the quote's figure behind it are one, and not two to add up.
fn is_same_figure(a: &Figure, b: &Figure) -> bool {
    let repeats = |shown: &Figure, exact: &Figure| {
        shown.is_stated && !exact.is_stated && rounds_to(exact.quantity.value.abs(), shown)
    };
    repeats(a, b) || repeats(b, a)
}

pub(super) fn follows(claimed: &Figure, a: &Figure, b: &Figure) -> bool {
    let value = |figure: &Figure| {
        if figure.quantity.unit == Unit::Percent { figure.signed() } else { figure.signed().abs() }
    };
    let (x, y) = (value(a), value(b));
    let (unit_a, unit_b) = (&a.quantity.unit, &b.quantity.unit);
    let are_amounts = ![unit_a, unit_b].contains(&&Unit::Percent);
    let is_alike = unit_a == unit_b || (are_amounts && [unit_a, unit_b].contains(&&Unit::Plain));
    let gives = |result: f64| result.is_finite() && rounds_to(result.abs(), claimed);

    // A change runs from the earlier figure to the later one.
    let year = |figure: &Figure| figure.when.and_then(When::period).map(|period| period.year());
    let runs_backwards = year(a).zip(year(b)).is_some_and(|(to, from)| to < from);
    let is_undated_twin = (year(a).is_none() || year(b).is_none()) && a.is_stated != b.is_stated;
    let change = a.signed() - b.signed();
    let changes_by = |result: f64| !runs_backwards && !is_undated_twin && gives(result);

    match claimed.quantity.unit {
        Unit::Percent if *unit_a == Unit::Percent && is_alike => gives(x + y) || gives(x - y),
        Unit::Percent => is_alike && (changes_by(change / y * 100.0) || gives(x / y * 100.0)),
        Unit::Multiple => is_alike && gives(x / y),
        Unit::Currency(_) | Unit::Plain => {
            let unit = &claimed.quantity.unit;
            let keeps_unit = unit == unit_a || [unit, unit_a].contains(&&Unit::Plain);
            (is_alike && keeps_unit && (gives(x + y) || changes_by(change)))
                || (are_amounts && gives(x / y))
        }
    }
}
