//! Quantities written in words.

use super::{Quantity, Unit, scale_of};
use crate::currency;
use crate::prose::{after, before, span_of};

const SMALL: &str = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen";
const TENS: &str = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";

pub(super) fn find(text: &str, local: Option<&str>) -> Vec<Quantity> {
    let phrases = pattern!(
        r"(?ix)\b(?<count>(?:(?:a|{SMALL})\x20hundred\x20(?:and\x20)?)?(?:(?:{TENS})(?:[\x20-](?:{SMALL}))?|{SMALL})(?:\x20hundred|\x20dozen)?|half\x20a|a\x20hundred|a\x20dozen|a)
        (?:\x20(?<scale>thousand|million|billion|trillion))?
        (?:\x20(?<percent>percent|per\x20cent)|\x20(?<currency>dollars|euros))?\b"
    );
    let read = |found: regex::Captures| {
        let span = span_of(found.get(0)?);
        let count = found["count"].to_lowercase();
        let scale = found.name("scale").and_then(|word| scale_of(word.as_str()));
        let unit = match found.name("currency") {
            Some(name) => Unit::Currency(currency::code(name.as_str(), local)?.to_owned()),
            None if found.name("percent").is_some() => Unit::Percent,
            None => Unit::Plain,
        };
        // "One" is more often a pronoun than a count.
        let needs_scale =
            matches!(count.as_str(), "a" | "half a") || (count == "one" && unit == Unit::Plain);
        let is_compound = before(text, span.0, 1) == "-" || after(text, span.1, 1) == "-";
        let is_name = span.of(text).starts_with(char::is_uppercase)
            && pattern!(r"^ \p{{Lu}}\p{{Ll}}").is_match(after(text, span.1, 6))
            && pattern!(r"[\p{{Ll}},] $").is_match(before(text, span.0, 4));
        if scale.is_none() && (needs_scale || is_compound || is_name) {
            return None;
        }
        let value = count_of(&count);
        let precision = if value < 1.0 { 0.1 } else { 1.0 };
        let quantity = Quantity { value, unit, span, precision, scaled: false };
        Some(scale.map_or(quantity.clone(), |scale| quantity.times(scale)))
    };
    phrases.captures_iter(text).filter_map(read).collect()
}

pub(super) fn count_of(phrase: &str) -> f64 {
    let place = |list: &str, word| list.split('|').position(|name| name == word).map(|i| i as f64);
    match phrase {
        "half a" => 0.5,
        _ => phrase.split([' ', '-']).fold(0.0, |sum, word| match word {
            "a" => 1.0,
            "hundred" => sum * 100.0,
            "dozen" => sum * 12.0,
            _ => {
                let small = place(SMALL, word).map(|index| index + 1.0);
                sum + small.or(place(TENS, word).map(|index| (index + 2.0) * 10.0)).unwrap_or(0.0)
            }
        }),
    }
}
