//! Money, counts and percentages, as documents write them.

mod cell;
mod digits;
mod scale;
mod spelled;

pub use self::cell::{Notation, cell, decimal, exact, is_an_amount, nearest};
pub use self::scale::{ScaleNote, scale_note, scale_of, table_scale};
use crate::Span;
use crate::prose::{before, overlap};

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// Signed, in base units. Ten percent is 10.
    pub value: f64,
    pub unit: Unit,
    pub span: Span,
    /// What the last digit shown is worth: 100 million for "$41.5 billion".
    pub precision: f64,
    /// Whether it has a scale of its own, so that a table's "in millions" does not apply.
    pub scaled: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unit {
    /// With its ISO code.
    Currency(String),
    Percent,
    /// As in "3x".
    Multiple,
    Plain,
}

impl Quantity {
    /// The ISO code, if it is money.
    pub fn currency(&self) -> Option<&str> {
        match &self.unit {
            Unit::Currency(code) => Some(code),
            _ => None,
        }
    }

    /// Whether `exact` rounds to this quantity as it is shown.
    pub fn is_rounding_of(&self, exact: f64) -> bool {
        (self.value - exact).abs() <= self.precision / 2.0 + exact.abs() * 1e-12
    }

    /// What its own word for a scale multiplies by. `text` is what it was found in.
    pub fn scale_in(&self, text: &str) -> Option<f64> {
        let words = self.span.of(text).split(|c: char| !c.is_alphabetic());
        let letter = |word: &str| scale_of(word).or_else(|| table_scale(word));
        words.filter(|_| self.scaled).find_map(letter)
    }

    pub fn times(&self, scale: f64) -> Self {
        Self {
            value: multiply(self.value, scale),
            precision: self.precision * scale,
            scaled: true,
            ..self.clone()
        }
    }
}

/// In decimals, so that 4.1 million does not become 4,099,999.9999.
fn multiply(value: f64, scale: f64) -> f64 {
    let product = exact(value).zip(exact(scale)).and_then(|(a, b)| a.checked_mul(b));
    product.map_or(value * scale, nearest)
}

/// A count that stands alone, in digits or words: "52", "Fifty-two".
pub fn whole_number(written: &str) -> Option<u32> {
    let spelled = spelled::count_of(&written.to_lowercase()) as u32;
    written.parse().ok().or((spelled > 0).then_some(spelled))
}

/// Every quantity in `text`, in order. Years, dates and digits in names (H100, 10-K) are none.
pub fn find(text: &str) -> Vec<Quantity> {
    find_in(text, None)
}

/// [`find`] in a document whose reporting currency is `local`, which settles a bare `$` or `¥`.
pub fn find_in(text: &str, local: Option<&str>) -> Vec<Quantity> {
    let periods = crate::period::find(text);
    let mut found = digits::find(text, local);
    found.extend(spelled::find(text, local));
    found.retain(|quantity| {
        let next = periods.partition_point(|(_, span)| span.1 <= quantity.span.0);
        !periods.get(next).is_some_and(|(_, span)| overlap(*span, quantity.span))
    });
    found.sort_by_key(|quantity| quantity.span);
    for index in 1..found.len() {
        if let Some([low, high]) = found.get_mut(index - 1..=index) {
            complete_range(text, low, high);
        }
    }
    found
}

/// The sums of money that [`find_in`] finds.
pub fn money(text: &str, local: Option<&str>) -> Vec<Quantity> {
    find_in(text, local).into_iter().filter(|it| it.currency().is_some()).collect()
}

/// In "$10-11 billion" each end borrows what only the other shows.
fn complete_range(text: &str, low: &mut Quantity, high: &mut Quantity) {
    let joined = match Span(low.span.1, high.span.0).of(text).trim() {
        "-" | "–" | "to" => true,
        "and" => before(text, low.span.0, 8).eq_ignore_ascii_case("between "),
        _ => false,
    };
    let one_unit = low.unit == high.unit || low.unit == Unit::Plain || high.unit == Unit::Plain;
    if !joined || !one_unit {
        return;
    }
    let scale = high.scale_in(text);
    if let Some(scale) = scale
        .filter(|scale| !low.scaled && low.unit != Unit::Percent && low.value * scale <= high.value)
    {
        *low = low.times(scale);
    }
    let is_narrow = low.value <= high.value && high.value <= low.value * 20.0;
    match (&low.unit, &high.unit) {
        (Unit::Plain, Unit::Percent | Unit::Multiple) if low.value <= high.value => {
            low.unit = high.unit.clone();
        }
        (Unit::Plain, Unit::Currency(_)) if is_narrow => low.unit = high.unit.clone(),
        (Unit::Currency(_), Unit::Plain) if is_narrow => high.unit = low.unit.clone(),
        _ => {}
    }
}

/// Money as a board reads it: "$41.5 billion", "-€3.26 million", "$12.50", "CHF 1,200".
pub fn format_money(value: f64, currency: &str) -> String {
    let code = currency.split('/').next().unwrap_or_default();
    let symbol = match code {
        "USD" => "$".to_owned(),
        "EUR" => "€".to_owned(),
        "GBP" => "£".to_owned(),
        "JPY" => "¥".to_owned(),
        "INR" => "₹".to_owned(),
        other => format!("{other} "),
    };
    let size = value.abs();
    let amount = match in_large_units(size) {
        Some(amount) => amount,
        None if size.fract() == 0.0 || size >= 1e4 => grouped(size, 0),
        None if (size * 100.0 - (size * 100.0).round()).abs() > 1e-6 && size < 1.0 => {
            size.to_string()
        }
        None => grouped(size, 2),
    };
    format!("{}{symbol}{amount}", if value < 0.0 { "-" } else { "" })
}

/// Money with all the digits that it was given with: "$11.125 billion".
pub fn format_exactly(value: f64, currency: &str) -> String {
    let short = format_money(value, currency);
    let unit = LARGE_UNITS.into_iter().find(|(scale, _)| value >= *scale);
    match unit.zip(short.find(|c: char| c.is_ascii_digit())) {
        Some(((scale, word), at)) => {
            format!("{}{} {word}", &short[..at], multiply(value, scale.recip()))
        }
        None => short,
    }
}

const LARGE_UNITS: [(f64, &str); 3] = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];

/// A count as a board reads it: "76,453", "4.5", "100 million".
pub fn format_count(value: f64) -> String {
    let size = value.abs();
    let amount = in_large_units(size).unwrap_or_else(|| without_zeros(&grouped(size, 2)));
    format!("{}{amount}", if value < 0.0 { "-" } else { "" })
}

fn in_large_units(size: f64) -> Option<String> {
    let (scale, word) = LARGE_UNITS.into_iter().find(|(scale, _)| size >= scale * 0.99995)?;
    let decimals = if size / scale < 10.0 { 2 } else { 1 };
    // Rounded before it is scaled, so that a half goes up as it does in a company's own reports.
    let step = scale / 10f64.powi(decimals as i32);
    let rounded = (size / step).round() * step;
    Some(format!("{} {word}", without_zeros(&grouped(rounded / scale, decimals))))
}

fn without_zeros(decimal: &str) -> String {
    decimal.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// With commas between its thousands.
pub fn grouped(size: f64, decimals: usize) -> String {
    let mut text = format!("{size:.decimals$}");
    let whole = text.find('.').unwrap_or(text.len());
    for at in (1..whole).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}
