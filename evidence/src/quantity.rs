//! Money, counts and percentages, as documents write them.

mod digits;
mod spelled;

use briefwire_schemas::Span;

use crate::text::{before, overlap};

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
    /// With its ISO code. A bare `$` is `USD`.
    Currency(String),
    Percent,
    /// As in "3x".
    Multiple,
    Plain,
}

impl Quantity {
    /// Whether `exact` rounds to this quantity as it is shown.
    pub fn is_rounding_of(&self, exact: f64) -> bool {
        (self.value - exact).abs() <= self.precision / 2.0 + exact.abs() * 1e-12
    }

    pub(crate) fn times(&self, scale: f64) -> Self {
        Self {
            value: multiply(self.value, scale),
            precision: self.precision * scale,
            scaled: true,
            ..self.clone()
        }
    }
}

/// Keeps 4.1 million from becoming 4,099,999.9999.
fn multiply(value: f64, scale: f64) -> f64 {
    let product = value * scale;
    if scale > 1.0 && (product - product.round()).abs() <= product.abs() * 1e-14 {
        product.round()
    } else {
        product
    }
}

/// Every quantity in `text`, in order. Years, dates and digits in names (H100, 10-K) are none.
pub fn find(text: &str) -> Vec<Quantity> {
    let periods = crate::period::find(text);
    let mut found = digits::find(text);
    found.extend(spelled::find(text));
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
    let scale = pattern!(r"[0-9]\s?([A-Za-z]+)$")
        .captures(high.span.of(text))
        .and_then(|found| scale_of(&found[1]));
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

fn scale_of(word: &str) -> Option<f64> {
    Some(match word.to_lowercase().trim_end_matches('s') {
        "k" | "thousand" | "000" => 1e3,
        "lakh" => 1e5,
        "m" | "mm" | "mn" | "mln" | "mio" | "million" => 1e6,
        "crore" => 1e7,
        "b" | "bn" | "bln" | "billion" => 1e9,
        "t" | "tn" | "trillion" => 1e12,
        _ => return None,
    })
}

/// The scale that a caption or header sets for the figures under it: "in millions", "($B)", "£'000".
pub fn table_scale(text: &str) -> Option<f64> {
    scale_note(text).map(|(scale, _)| scale)
}

pub(crate) fn scale_note(text: &str) -> Option<(f64, Span)> {
    let notes = pattern!(
        r"(?ix) \bin\s(?:[$€£¥₹]\s?|(?:{CURRENCY_CODES})\s)?(?<word>thousand|million|billion|lakh|crore)s?\b(?<of>\sof\s[a-z.]+)?
        | (?:[$€£¥₹]|\b(?:{CURRENCY_CODES}))[\s_]?['’]?(?<short>(?:thousand|million|billion|crore)s?|000s?|mm|mn|bn|[kmb])\b
        | \((?<bare>thousands|millions|billions|000s)[,)]"
    );
    notes.captures_iter(text).find_map(|found| {
        let of_money =
            pattern!(r"(?i)dollar|u\.?s|euro|pound|yen|franc|rupee|canadian|australian|swiss|kron|yuan|renminbi|\b(?:{CURRENCY_CODES})\b");
        // "In millions of homes" is prose.
        if found.name("of").is_some_and(|of| !of_money.is_match(of.as_str())) {
            return None;
        }
        let word = found.name("word").or(found.name("short")).or(found.name("bare"))?;
        Some((scale_of(word.as_str())?, crate::text::span_of(found.get(0)?)))
    })
}

pub(crate) const CURRENCY_CODES: &str = "USD|EUR|GBP|JPY|CNY|RMB|INR|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|SGD|HKD|TWD|KRW|BRL|MXN|ZAR|ILS|AED";
pub(crate) const CURRENCY_SIGNS: &str = r"(?:US|CA?|AU?|NZ|HK|NT|S|R)?\$|[€£¥₹₩]";

/// The ISO code for a currency's sign, code or name.
pub(crate) fn currency_code(written: &str) -> String {
    let upper = written.to_uppercase();
    match upper.as_str() {
        "$" | "US$" | "DOLLAR" | "DOLLARS" => "USD",
        "€" | "EURO" | "EUROS" => "EUR",
        "£" | "POUNDS" => "GBP",
        "¥" | "YEN" => "JPY",
        "₹" | "RUPEES" => "INR",
        "₩" => "KRW",
        "RMB" | "YUAN" => "CNY",
        "C$" | "CA$" => "CAD",
        "A$" | "AU$" => "AUD",
        "NZ$" => "NZD",
        "HK$" => "HKD",
        "NT$" => "TWD",
        "S$" => "SGD",
        "R$" => "BRL",
        code => code,
    }
    .to_owned()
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

/// A count as a board reads it: "76,453", "4.5", "100 million".
pub fn format_count(value: f64) -> String {
    let size = value.abs();
    let amount = in_large_units(size).unwrap_or_else(|| without_zeros(&grouped(size, 2)));
    format!("{}{amount}", if value < 0.0 { "-" } else { "" })
}

fn in_large_units(size: f64) -> Option<String> {
    let (scale, word) = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")]
        .into_iter()
        .find(|(scale, _)| size >= scale * 0.99995)?;
    let decimals = if size / scale < 10.0 { 2 } else { 1 };
    // Rounded before it is scaled, so that a half goes up as it does in a company's own reports.
    let step = scale / 10f64.powi(decimals as i32);
    let rounded = (size / step).round() * step;
    Some(format!("{} {word}", without_zeros(&grouped(rounded / scale, decimals))))
}

fn without_zeros(decimal: &str) -> String {
    decimal.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn grouped(size: f64, decimals: usize) -> String {
    let mut text = format!("{size:.decimals$}");
    let whole = text.find('.').unwrap_or(text.len());
    for at in (1..whole).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}
