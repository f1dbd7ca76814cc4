//! The words that multiply a number, and the notes that do so for a whole table.

use crate::prose::{after, before, span_of};
use crate::{Span, currency, period};

/// What a word or letter such as "million", "crore" or "B" multiplies by.
pub fn scale_of(word: &str) -> Option<f64> {
    Some(match word.to_lowercase().trim_end_matches(['s', '.']) {
        "k" | "thousand" | "000" | "tsd" => 1e3,
        "lakh" | "lac" => 1e5,
        "m" | "mm" | "mn" | "mil" | "mill" | "mln" | "mio" | "million" => 1e6,
        "crore" | "cr" => 1e7,
        "b" | "bn" | "bln" | "mrd" | "billion" => 1e9,
        "t" | "tn" | "trillion" => 1e12,
        _ => return None,
    })
}

/// What a caption or header says of the figures under it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScaleNote {
    pub scale: f64,
    pub span: Span,
    /// The currency that is part of the note's own word, as in "KSEK" and "€m".
    pub currency: Option<Span>,
}

/// The scale that a caption or header sets: "in millions", "($B)", "£'000", "KSEK", "₹ crore".
pub fn table_scale(text: &str) -> Option<f64> {
    scale_note(text).map(|note| note.scale)
}

pub fn scale_note(text: &str) -> Option<ScaleNote> {
    const WORD: &str = "(?i:(?:thousand|million|billion|trillion|lakh|lac|crore)s?)";
    let notes = pattern!(
        r"(?x) \b(?i:in)\s(?:{marks}\s?)?(?<word>{WORD}|['’‘]?000s?)\b
             | (?:(?<before>{marks}|\bR)|{names})[\s/]?\(?['’‘`]?\s?(?<short>{WORD}|1[,.'’\s]000|000['’]?s?|(?i:mm|mn|mill?|mln|mio|bn|cr|[kmb]))\b
             | \b(?<prefix>[kKTMmB]|bn|Mio\.?\s?|Mrd\.?\s?|Tsd\.?\s?|{WORD}\s|1[,.\s]000\s)(?<after>(?:{codes}|RMB)\b|[€$£])
             | (?:^|[^0-9\s]\s?|^\s)\b(?<indian>(?i:crore|lakh)s?)\s?(?:\)|$)
             | (?:\(|^)(?<bare>{WORD}|['’‘]?000['’]?s?)(?:[,)]|$|\s(?i:of|omitted)\b)",
        marks = *currency::MARKS,
        codes = *currency::CODES,
        names = *currency::NAMES
    );
    // A data file's headers have underscores for spaces.
    let text = &text.replace('_', " ");
    notes.captures_iter(text).find_map(|found| {
        let span = span_of(found.get(0)?);
        let right = after(text, span.1, 40);
        // "In millions of homes" is prose, and "€5 million" or "M€ 12" an amount.
        let of = right.strip_prefix(" of ").or(span.of(text).ends_with(" of").then_some(right));
        if of.is_some_and(|of| currency::find(of).next().is_none() && !is_money_word(of)) {
            return None;
        }
        let word = ["word", "short", "prefix", "indian", "bare"]
            .iter()
            .find_map(|name| found.name(name))?;
        let is_amount = found.name("prefix").is_some()
            && text.get(..span.0)?.trim_end().ends_with(|c: char| c.is_ascii_digit())
            && period::find(before(text, span.0, 6)).is_empty();
        let letters = word.as_str().trim().replace(['\'', '’', '‘'], "");
        let scale = match letters.as_str() {
            // "RMB" is not billions of ringgit.
            _ if is_amount || currency::code(span.of(text), None).is_some() => return None,
            // The T of "TEUR" is for thousands.
            "T" => 1e3,
            // "€1,000 a month" is an amount, and "(NOK 1 000)" a note.
            thousand if thousand.starts_with('1') => {
                let is_alone = found.name("prefix").is_some()
                    || right.starts_with([')', ','])
                    || right.is_empty() && text.len() < 40;
                is_alone.then_some(1e3).filter(|_| !span.of(text).starts_with('$'))?
            }
            other => scale_of(other)?,
        };
        let currency = found.name("before").or(found.name("after")).map(span_of);
        Some(ScaleNote { scale, span, currency })
    })
}

/// A currency that is named too loosely to tell which it is still makes a note one on money.
fn is_money_word(words: &str) -> bool {
    let lower = words.to_lowercase();
    ["franc", "kron", "peso", "dinar", "dirham", "riyal", "shilling", "won"]
        .iter()
        .any(|word| lower.split(' ').take(3).any(|part| part.starts_with(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_of_every_style_give_their_scale() {
        let thousands = [
            "(In thousands, except per share data)",
            "KSEK",
            "Amounts in kSEK",
            "TEUR",
            "in T€",
            "£'000",
            "£000",
            "CHF 000",
            "in CHF 1’000",
            "(NOK 1 000)",
            "(x € 1,000)",
            "(Euro/000)",
            "(000’s omitted)",
            "R'000",
            "RMB’000",
            "1,000 EUR",
            "$000s",
            "(000s)",
            "US$ thousands",
            "Thousands of euros",
        ];
        let millions = [
            "Dollars in millions",
            "(millions of dollars)",
            "MSEK",
            "SEKm",
            "2025 Rm",
            "revenue_usd_m",
            "€m",
            "EUR million",
            "in Mio. EUR",
            "(Millions of yen)",
            "A$m",
            "2025 MEUR",
            "ISK m",
        ];
        let others =
            [("(₹ crore)", 1e7), ("( crore)", 1e7), ("Rs. in lakhs", 1e5), ("Valuation ($B)", 1e9)];
        let cases = thousands.map(|it| (it, 1e3)).into_iter().chain(millions.map(|it| (it, 1e6)));
        for (note, scale) in cases.chain(others) {
            assert_eq!(table_scale(note), Some(scale), "{note}");
        }
        for prose in [
            "in millions of homes",
            "Thousands of customers",
            "sales of 12 MSEK",
            "$5m",
            "(958 crore)",
            "€1,000 a month",
            "RMB",
        ] {
            assert_eq!(table_scale(prose), None, "{prose}");
        }
    }
}
