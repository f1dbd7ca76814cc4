//! A number that fills a table's cell, exactly.

use rust_decimal::Decimal;

use crate::currency;

/// Which mark stands before the decimals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// Digits with their separators. Groups have three digits, or two as in India.
pub fn decimal(digits: &str, notation: Notation) -> Option<Decimal> {
    let point = if notation == Notation::Point { '.' } else { ',' };
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '.' | '\'' | '’');
    let groups: Vec<&str> = whole.split(is_separator).collect();
    let is_grouped = match groups.as_slice() {
        [only] => !only.is_empty() || !fraction.is_empty(),
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        [] => false,
    };
    let plain = format!("0{}.{fraction}", groups.concat());
    let is_digits = plain.bytes().filter(|byte| !byte.is_ascii_digit()).count() == 1;
    let value = Decimal::from_str_exact(plain.trim_end_matches('.')).ok();
    value.filter(|it| is_grouped && is_digits && is_an_amount(it))
}

/// False past 21 digits, which no accounts have. So sums and multiples of amounts cannot overflow.
pub fn is_an_amount(value: &Decimal) -> bool {
    value.abs() < Decimal::from(10_i128.pow(21))
}

/// The amount in a cell, as printed: signed, and before any scale. A dash is nil, and a
/// percentage is no amount.
pub fn cell(text: &str, notation: Notation) -> Option<Decimal> {
    let sign = currency::find(text).next().map(|span| span.of(text));
    let bare = sign.map_or(text.to_owned(), |sign| text.replacen(sign, "", 1));
    // A rupee sign in its old font comes out as a backtick.
    let bare = bare.trim_matches([' ', '\u{a0}', '*', '`', char::REPLACEMENT_CHARACTER]);
    let is_dash = |c: char| matches!(c, '-' | '‐'..='―' | '−');
    if !bare.is_empty() && (bare.chars().all(is_dash) || bare.eq_ignore_ascii_case("nil")) {
        return Some(Decimal::ZERO);
    }
    let negative = (bare.strip_prefix('(').map(|rest| rest.trim_end_matches(')')))
        .or_else(|| bare.strip_prefix(|c| is_dash(c) || matches!(c, '△' | '▲')))
        .or_else(|| bare.strip_suffix(is_dash));
    let size = decimal(negative.unwrap_or(bare.trim_start_matches('+')).trim(), notation)?;
    Some(if negative.is_some() { -size } else { size })
}

/// The decimal that a float was read from.
pub fn exact(value: f64) -> Option<Decimal> {
    value.to_string().parse().ok().filter(is_an_amount)
}

/// The float that prints as `value` does.
pub fn nearest(value: Decimal) -> f64 {
    value.to_string().parse().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_read_exactly() {
        use Notation::*;
        for (text, notation, value) in [
            ("$ 1,058.9", Point, Some("1058.9")),
            ("$(3,258)", Point, Some("-3258")),
            ("(3,258", Point, Some("-3258")),
            ("2,55,324", Point, Some("255324")),
            ("1 234,5", Comma, Some("1234.5")),
            ("1.234", Comma, Some("1234")),
            ("1.234", Point, Some("1.234")),
            ("−1'234", Point, Some("-1234")),
            ("△120", Point, Some("-120")),
            ("RMB 12", Point, Some("12")),
            (".25", Point, Some("0.25")),
            ("—", Point, Some("0")),
            ("12,5", Point, None),
            ("4.1.2", Point, None),
            ("12%", Point, None),
            ("$", Point, None),
            ("Note 4", Point, None),
            ("79228162514264337593543950335", Point, None),
        ] {
            assert_eq!(cell(text, notation).map(|it| it.to_string()).as_deref(), value, "{text}");
        }
    }
}
