//! Amounts and counts in short pieces of text.

use briefwire_text::quantity::{self, Unit};

/// The first amount of money, in base units, with its currency code.
pub(crate) fn first_amount(text: &str) -> Option<(f64, String)> {
    amounts(text).into_iter().next()
}

pub(crate) fn amounts(text: &str) -> Vec<(f64, String)> {
    let amount = |found: quantity::Quantity| match found.unit {
        Unit::Currency(code) => Some((found.value, code.to_string())),
        _ => None,
    };
    quantity::find(text).into_iter().filter_map(amount).collect()
}

/// The value of a count such as "over 100M" or "76,453".
pub(crate) fn count(text: &str) -> Option<f64> {
    let parts =
        crate::pattern::pattern!(r"(\d[\d,]*(?:\.\d+)?) ?((?i:billion|million|thousand|[bmk]\b))?")
            .captures(text)?;
    let number: f64 = parts.get(1)?.as_str().replace(',', "").parse().ok()?;
    Some(number * parts.get(2).map_or(1.0, |word| scale(word.as_str())))
}

/// What a word or letter such as "million" or "B" multiplies by.
pub(crate) fn scale(word: &str) -> f64 {
    match word.to_lowercase().chars().next() {
        Some('b') => 1e9,
        Some('m') => 1e6,
        Some('k' | 't') => 1e3,
        _ => 1.0,
    }
}

/// The code of the first currency that `text` shows by a sign, code or name.
pub(crate) fn currency(text: &str) -> Option<&str> {
    let found = crate::pattern::pattern!(
        r"\b(?:CA?|AU?|HK|NT|R)\$|[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|DKK|NOK|INR|CNY|RMB|KRW)\b",
        r"|(?i:\b(?:yen|euros?|swiss francs|(?:canadian|australian) dollars)\b)"
    )
    .find(text)?;
    Some(match found.as_str().to_lowercase().as_str() {
        "$" => "USD",
        "€" | "euro" | "euros" => "EUR",
        "£" => "GBP",
        "¥" | "yen" => "JPY",
        "₹" => "INR",
        "rmb" => "CNY",
        "swiss francs" => "CHF",
        "c$" | "ca$" | "canadian dollars" => "CAD",
        "a$" | "au$" | "australian dollars" => "AUD",
        "hk$" => "HKD",
        "nt$" => "TWD",
        "r$" => "BRL",
        _ => found.as_str(),
    })
}
