//! Quantities written in digits.

use super::{Notation, Quantity, Unit, decimal, multiply, nearest, scale_of};
use crate::currency::{self, CODES, MARKS, NAMES};
use crate::period::MONTH;
use crate::prose::{after, before, is_function_word, line_around, span_of};
use crate::{CELL_SEPARATOR, Span};

pub(super) fn find(text: &str, local: Option<&str>) -> Vec<Quantity> {
    let numbers = pattern!(
        r"(?x) \b[1-9][0-9]{{0,2}}(?:['’\x20\u{{a0}}\u{{202f}}\u{{2009}}][0-9]{{3}})+(?:[.,][0-9]{{1,2}})?\b
        | [1-9][0-9]{{0,2}}(?:\.[0-9]{{3}}){{2,}}(?:,[0-9]{{1,2}})?\b
        | [0-9]{{1,3}}(?:,[0-9]{{3}})+\b(?:\.[0-9]+)? | [0-9]{{1,3}}(?:\.[0-9]{{3}})+,[0-9]{{1,2}}\b
        | [0-9]{{1,2}}(?:,[0-9]{{2}})+,[0-9]{{3}}\b(?:\.[0-9]+)? | [0-9]{{1,3}}(?:,[0-9]{{3}})+ | [0-9]+,[0-9]{{1,2}}\b
        | [0-9]+(?:[.:][0-9]+)*"
    );
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(number) = numbers.find_at(text, from) {
        let mut span = span_of(number);
        if let Some(space) =
            number.as_str().find([' ', '\u{a0}']).filter(|_| !is_one_number(text, span))
        {
            span.1 = span.0 + space;
        }
        let quantity = read(text, span, local);
        // The bracket of "EUR 492.6 (468.1) million" is last year's figure, and no loss.
        from = quantity.as_ref().map_or(span.1, |it| it.span.1.max(span.1));
        found.extend(quantity);
    }
    found
}

/// Whether digits with spaces between them are one number, and not two columns of a table that was
/// read as lines: they fill a cell, have a decimal comma, or run on into a sentence, be it
/// past last year's figure in brackets.
fn is_one_number(text: &str, span: Span) -> bool {
    let (left, right) = (before(text, span.0, 12), after(text, span.1, 24));
    let fills_cell = pattern!(r"\| [-−(€£]{{0,2}}$").is_match(left)
        && pattern!(r"^\)?(?: \||\n|$)").is_match(right);
    let runs_on = pattern!(
        r"^(?:(?: \([0-9][0-9 \u{{a0}}]*)?\))?(?:[ \u{{a0}}](?:\p{{Ll}}{{2}}|[€£](?:[^0-9]|$)|(?:{})\b)|[.,](?: |\n|$))",
        *CODES
    )
    .is_match(right);
    let follows_figure = pattern!(r"(?:[0-9][ .,]|\$ ?|(?i:\b{MONTH}) )$").is_match(left);
    let has_decimal_comma =
        span.of(text).contains(',') && !after(text, span.1, 1).starts_with(char::is_numeric);
    fills_cell || (!follows_figure && (runs_on || has_decimal_comma))
}

fn read(text: &str, digits: Span, local: Option<&str>) -> Option<Quantity> {
    let (mut value, mut precision) = parse(digits.of(text))?;
    let left = before(text, digits.0, 24);
    let prefix = pattern!(
        r"(?<minus>[-−])?(?<outer>\()?(?:(?:(?<currency>{}|\bR)|\b(?<scale>[kKTMB])(?<scaled>{}))[ \u{{a0}}]?)?(?<inner>\( ?)?(?<late_minus>[-−])?$", *MARKS, *CODES
    )
    .captures(left)?;
    let suffix = pattern!(
        r"(?x)^(?<early>\x20?\))?
        (?:(?:\x20\([-−]?[0-9][0-9,.]*\))?[\x20\u{{a0}}-]?(?<word>(?i:thousand|million|billion|trillion|lakh|lac|crore|cr|bn|mn|mln|bln|mio|tn))s?\b | (?<letter>MM|mm|[KkMmBbT])\b | \x20(?<spaced>[MBm])\b)?
        (?:\x20?(?<percent>%|(?i:percent(?:age\x20points?)?|per\x20cent|pp?ts)\b) | (?<times>[xX]\b|×)
          | [\x20\u{{a0}}]?(?<scale>[kKTMB])??(?<currency>(?:{})\b|{}|[€£]))?
        (?<late>\))?", *CODES, *NAMES
    )
    .captures(after(text, digits.1, 40))?;

    // "R2" is a name, and "R2 billion" is rand.
    let sign =
        prefix.name("currency").filter(|it| it.as_str() != "R" || suffix.name("word").is_some());
    let opener = sign.or(prefix.name("scale"));
    // "40 pounds" may be a weight, and in "12 €5" the sign is the next number's.
    let closer = suffix.name("currency").filter(|name| {
        !name.as_str().starts_with("pound")
            && !after(text, digits.1 + name.end(), 1).starts_with(|c: char| c.is_ascii_digit())
    });
    let currency = sign.or(prefix.name("scaled")).or(closer);
    let unit = match currency {
        _ if suffix.name("percent").is_some() => Unit::Percent,
        Some(written) => Unit::Currency(currency::code(written.as_str(), local)?.to_owned()),
        None if suffix.name("times").is_some() => Unit::Multiple,
        None => Unit::Plain,
    };
    let scale_mark = suffix.name("word").or(suffix.name("letter")).or(suffix.name("spaced"));
    let scale_mark = scale_mark.filter(|mark| {
        // Without a currency, "5m" is metres, "5 M" an initial and "8T" a model.
        let is_clear =
            suffix.name("spaced").is_none() && !matches!(mark.as_str(), "m" | "mm" | "b" | "T");
        currency.is_some() || is_clear
    });
    let marks = [scale_mark, suffix.name("percent"), suffix.name("times"), closer];
    let mut span = Span(
        opener.map_or(digits.0, |sign| digits.0 - left.len() + sign.start()),
        digits.1 + marks.iter().flatten().map(|mark| mark.end()).max().unwrap_or(0),
    );
    if is_part_of_name(text, span, span == digits) {
        return None;
    }

    let opening = prefix.name("inner").or(prefix.name("outer"));
    let closing = suffix.name("early").or(suffix.name("late"));
    let mut negative = false;
    if let (Some(opening), Some(closing)) = (opening, closing) {
        // "(3,258)", "$(1.2) billion" and "(3)%" are accounting; "Europe (12%)" is an aside.
        let digits_only = suffix.name("early").is_some()
            && (prefix.name("inner").is_some() || prefix.name("currency").is_none());
        negative = digits_only || stands_in_table(text, span);
        if negative {
            span.0 = span.0.min(digits.0 - left.len() + opening.start());
            span.1 = span.1.max(digits.1 + closing.end());
        }
    }
    if let Some(minus) = prefix.name("minus").or(prefix.name("late_minus")) {
        let is_hyphen =
            left[..minus.start()].ends_with(|c: char| c.is_alphanumeric() || "%-+)".contains(c));
        if !is_hyphen || (prefix.name("late_minus").is_some() && prefix.name("currency").is_some())
        {
            negative = true;
            span.0 = span.0.min(digits.0 - left.len() + minus.start());
        }
    }

    // The letter of "MSEK" or "TEUR", whose T is for thousands.
    let letter = prefix.name("scale").or(suffix.name("scale").filter(|_| closer.is_some()));
    let letter = letter.map(|letter| letter.as_str().replace('T', "k"));
    let scale = scale_mark.map(|mark| mark.as_str()).or(letter.as_deref()).and_then(scale_of);
    value = multiply(value, scale.unwrap_or(1.0));
    precision *= scale.unwrap_or(1.0);
    let value = if negative { -value } else { value };
    value.is_finite().then_some(Quantity { value, unit, span, precision, scaled: scale.is_some() })
}

/// The value and what its last digit is worth. Times and version numbers do not parse.
fn parse(digits: &str) -> Option<(f64, f64)> {
    let value = decimal(digits, Notation::Point).or_else(|| decimal(digits, Notation::Comma))?;
    Some((nearest(value), 10f64.powi(-(value.scale() as i32))))
}

fn stands_in_table(text: &str, span: Span) -> bool {
    let line = line_around(text, span, 8);
    line.of(text).contains(CELL_SEPARATOR) || line.of(text).len() <= span.1 - span.0 + 2
}

fn is_part_of_name(text: &str, span: Span, is_bare: bool) -> bool {
    let (left, right) = (before(text, span.0, 32), after(text, span.1, 24));
    let starts_with_digit = span.of(text).starts_with(|c: char| c.is_ascii_digit());
    let glued_left = pattern!(r"(?:[A-Za-z_#]|[A-Z][A-Za-z]*-)$").is_match(left);
    let is_range_end = pattern!(r"[0-9][KMB]-$").is_match(left);
    if starts_with_digit && glued_left && !is_range_end && !left.ends_with("\\n") {
        return !span.of(text).ends_with('%');
    }
    if !is_bare {
        return false;
    }
    let is_measure =
        pattern!(r"^(?:[KMGTP]B|[kMG]Wh?|[MG]Hz|bps|nm|mm|km|kg|ms)\b").is_match(right);
    let glued_right = pattern!(r"^(?:[A-Za-z_]|-[A-Z]\b|\([a-z]\))").is_match(right);
    let is_day = pattern!(r"(?i)\b{MONTH}\.? $").is_match(left)
        || pattern!(r"^ (?i:{MONTH})\b").is_match(right);
    let is_reference = left.ends_with('[') && right.starts_with(']');
    (glued_right && !is_measure)
        || (is_day && span.1 - span.0 <= 2)
        || is_reference
        || follows_proper_noun(left, span.of(text), right)
}

/// As in "Microsoft 365" and "Fortune 500", but not "Over 500" or the row "Stores 412 371".
fn follows_proper_noun(left: &str, digits: &str, right: &str) -> bool {
    let Some(word) = pattern!(r"\b([a-z]?[A-Z][A-Za-z]*) $").captures(left) else { return false };
    let word = word[1].to_lowercase();
    let leads_a_count = pattern!(
        r"^(?:approximately|around|nearly|roughly|almost|up|down|total|rated|rating|score|nps|revenues?|income|loss|sales|profit|cash|headcount|employees|staff|customers|users|stores|price|arr|has|had|today|now|[a-z]+ed|[a-z]{{3,}}ing|employs|serves|includes|offers|supports|lists|costs)$"
    );
    let in_a_row = pattern!(
        r"^(?: +[$(]?[0-9]|-[0-9]|\+|/[0-9]| (?:of|out of|employees|people|stars|reviews)\b)"
    )
    .is_match(right);
    digits.len() <= 4
        && !digits.contains(',')
        && !in_a_row
        && !is_function_word(&word)
        && !leads_a_count.is_match(&word)
}
