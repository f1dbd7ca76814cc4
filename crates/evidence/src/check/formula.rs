//! An estimate's formulas: every operand is a cited figure, a stated assumption or a unit of the calendar.

use briefwire_domain::Calculation;
use briefwire_text::quantity::{Quantity, Unit};

use super::Fault;
use super::arithmetic::evaluate;
use super::cited::{Cited, Derived};
use super::figure::{self, Figure, rounds_to};

/// For percentages, for averages of a few years, and quarters, months, weeks and days in a year.
const CONSTANTS: [f64; 8] = [1.0, 100.0, 2.0, 3.0, 4.0, 12.0, 52.0, 365.0];
/// With more, constants alone could build any number.
const MAX_CONSTANTS: usize = 4;
const OPERAND_TOLERANCE: f64 = 0.005;

pub(super) fn derive(calculation: &Calculation, cited: &Cited) -> Result<Derived, Fault> {
    let stated = Vec::from_iter(calculation.assumptions.iter().flat_map(|it| figure::in_text(it)));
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
    /// Whether `claimed` is a result or an assumption.
    pub fn gives(&self, claimed: &Figure) -> bool {
        // To two decimals, a small ratio is far from its exact value.
        let Quantity { value, precision, .. } = claimed.quantity;
        let is_short_ratio = |result: f64| {
            precision <= 0.011 && (result.abs() - value.abs()).abs() <= precision / 2.0
        };
        self.assumed.contains(&claimed.quantity.value.abs())
            || self
                .results
                .iter()
                .any(|result| rounds_to(result.abs(), claimed) || is_short_ratio(*result))
    }
}
