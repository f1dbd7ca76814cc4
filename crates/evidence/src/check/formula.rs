//! An estimate's formulas: every operand is a cited figure, a stated assumption or a unit of the calendar.

use briefwire_domain::Calculation;
use briefwire_text::quantity::Unit;

use super::arithmetic::evaluate;
use super::cited::{Cited, Derived};
use super::figure::{self, Figure, rounds_to};
use super::{Fault, Verdict, calculation, names};

/// For percentages, and quarters, months, weeks and days in a year.
const CONSTANTS: [f64; 6] = [1.0, 100.0, 4.0, 12.0, 52.0, 365.0];
/// With more, constants alone could build any number.
const MAX_CONSTANTS: usize = 4;
const OPERAND_TOLERANCE: f64 = 0.005;

pub(super) fn derive(calculation: &Calculation, cited: &Cited) -> Result<Derived, Fault> {
    let mut stated = Vec::new();
    for assumption in &calculation.assumptions {
        names::check(&format!("assuming {assumption}"), cited)?;
        stated.extend(figure::in_text(assumption));
    }
    let mut derived = Derived::default();
    for formula in &calculation.formulas {
        let (result, operands) = evaluate(formula)
            .ok_or_else(|| fault!(Value, "{formula:?} is not arithmetic on plain numbers"))?;
        let (mut figures, mut constants) = (0, 0);
        for operand in operands {
            let assumed = stated.iter().find(|figure| stands_for(operand, figure));
            if cited.figures.iter().any(|figure| stands_for(operand, figure)) {
                figures += 1;
            } else if assumed.is_none() {
                constants += 1;
                require!(
                    CONSTANTS.contains(&operand) && constants <= MAX_CONSTANTS,
                    Value,
                    "{operand} in {formula:?} is neither in {cited}, in base units, nor a stated assumption"
                )?;
            }
            derived.assumed.extend(assumed.map(|figure| figure.quantity.value.abs()));
        }
        require!(figures > 0, Ungrounded, "{formula:?} uses no figure of {cited}")?;
        derived.results.push(result);
    }
    Ok(derived)
}

/// A percentage may be written as 8 or as 0.08.
fn stands_for(operand: f64, figure: &Figure) -> bool {
    let size = figure.quantity.value.abs();
    let close = |value: f64| (value - size).abs() <= size * OPERAND_TOLERANCE;
    close(operand) || (figure.quantity.unit == Unit::Percent && close(operand * 100.0))
}

impl Derived {
    /// None if `claimed`, a figure of `text`, is no result and no assumption.
    pub fn check(&self, claimed: &Figure, text: &str, cited: &Cited) -> Option<Verdict> {
        if self.assumed.contains(&claimed.quantity.value.abs()) {
            let supposes =
                pattern!(r"(?i)\b(?:assum|illustrat|suppos|if\b|for an?\b|would\b|typical)");
            let says_so = supposes.is_match(text);
            return Some(require!(says_so, Value, "{claimed} is only an assumption; say so"));
        }
        let result = self.results.iter().find(|result| rounds_to(result.abs(), claimed))?;
        // Swapping the operands must not turn a dated rise into a fall.
        let opposite = Figure { rises: claimed.rises.map(|rises| !rises), ..claimed.clone() };
        let is_reversed = calculation::check(claimed, &[], cited).is_err()
            && calculation::check(&opposite, &[], cited).is_ok();
        let is_wrong = is_reversed || (claimed.rises == Some(true) && *result < 0.0);
        Some(require!(!is_wrong, Sign, "{claimed} is a change in the other direction"))
    }
}
