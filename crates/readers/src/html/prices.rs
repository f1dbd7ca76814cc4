//! Prices, which pages set in pieces and keep in places that look like navigation.

const SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// Whether a run of text holds a price, or the sign of one whose digits stand in another element.
pub fn has_price(text: &str) -> bool {
    text.len() < 200
        && text.contains(SIGNS)
        && (text.trim().chars().count() < 4 || text.contains(|c: char| c.is_ascii_digit()))
}

/// The two digits of what may be cents.
pub fn cents(text: &str) -> Option<&str> {
    let digits = text.trim_start_matches(['.', ',']);
    (digits.len() == 2 && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// What stands before the whole number that `line` ends in, and whether a decimal mark follows it.
fn whole_amount(line: &str) -> Option<(&str, bool)> {
    let whole = line.strip_suffix(['.', ',']).unwrap_or(line);
    let before = whole.trim_end_matches(|c: char| c.is_ascii_digit() || c == ',');
    let is_whole = whole.ends_with(|c: char| c.is_ascii_digit()) && !before.ends_with('.');
    is_whole.then(|| (before.trim_end(), whole.len() < line.len()))
}

/// What to put between the end of `line` and raised digits if they are cents: the number before
/// them has a currency, in front or at the start of `next`, or they are named as cents.
pub fn decimal_mark(line: &str, next: &str, is_named: bool) -> Option<&'static str> {
    let (before, has_mark) = whole_amount(line)?;
    let is_code = |word: Option<&str>| {
        word.is_some_and(|word| word == "kr" || briefwire_text::currency::is_unambiguous(word))
    };
    let is_price = is_named
        || before.ends_with(SIGNS)
        || is_code(before.rsplit(' ').next())
        || next.starts_with(SIGNS) && !next.contains(|c: char| c.is_ascii_digit())
        || is_code(next.split([' ', '/']).next());
    is_price.then_some(if has_mark { "" } else { "." })
}
