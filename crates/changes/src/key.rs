//! A text as the words that carry its meaning: without case, punctuation, dates or ways of writing a number.

use briefwire_text::pattern;
use briefwire_text::phrases::{Phrases, Words};

pub type Key = Vec<String>;

/// Stands for any date, time or build's hash.
pub const PASSING: &str = "#";

const MONTH: &str = r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?";
const DAY: &str = r"\d{1,2}(?:st|nd|rd|th)?\b";
/// Beside these, a date is a term that customers are held to.
const DEADLINES: Phrases = "end of support|end of life|support ends|support for|supported until|sunset|retired|retire|\
    deprecated|discontinued|shut down|stop working|no longer|will|planned|expected";
const COUNTS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// The last takes out any other apostrophe.
#[rustfmt::skip]
const SHORT_FORMS: [(&str, &str); 11] = [
    ("can't", "cannot"), ("won't", "will not"), ("n't", " not"), ("'re", " are"), ("'ll", " will"), ("'ve", " have"),
    ("i'm", "i am"), ("it's", "it is"), ("that's", "that is"), ("ere's", "ere is"), ("'", ""),
];

fn without_dates(lower: &str) -> String {
    let date = pattern!(
        r"(?x)\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,?\ )?(?:
            \d{{4}}-\d\d-\d\d(?:t[\d:.]+z?)? | \d{{1,2}}/\d{{1,2}}/\d{{2,4}}\b | \d{{1,2}}\.\d{{1,2}}\.\d{{4}}\b
            | {DAY}\ (?:of\ )?{MONTH}(?:,?\ \d{{4}}\b)? | {MONTH},?\ \d{{4}}\b | {MONTH}\ {DAY}(?:,?\ \d{{4}}\b)?
            | (?:(?:about|over|less\ than)\ )?(?:\d+\+?|an?|one|two|three|a\ few)\ ?(?:[a-z]{{1,7}})\ ago\b
            | \d+\ ?d(?:ays?)?\W+\d+\ ?h(?:(?:ou)?rs?)?\b(?:\W+\d+\ ?(?:m|mins?|minutes?|s|secs?|seconds?)\b)*
            | (?:yesterday|just\ now|last\ (?:week|month|year))\b | (?:today|this\ (?:week|month))\s*(?:$|[.!·|•])
            | \d{{1,2}}:\d\d(?::\d\d\b(?:\ ?[ap]m\b)?|(?:\ ?[ap]m)?\ (?:utc|gmt)\b))"
    );
    // Opening hours are worth a notice, so a plain time passes only beside a date.
    let time = pattern!(
        r"(#|updated|as of|checked|time(?: is)?:?)(?:\W+(?:at )?)\d{{1,2}}:\d\d(?: ?[ap]m\b)?"
    );
    let text = date.replace_all(lower, " # ");
    let text = time.replace_all(&text, "$1 # ");
    match text.contains('©') || text.contains("copyright") || text.contains("(c)") {
        true => pattern!(r"\b(?:19|20)\d\d\b|copyright|\(c\)|all rights reserved")
            .replace_all(&text, " # ")
            .into_owned(),
        false => text.into_owned(),
    }
}

fn token(written: &str) -> Option<String> {
    let scales =
        [("k", 1e3), ("m", 1e6), ("million", 1e6), ("bn", 1e9), ("billion", 1e9), ("", 1.0)];
    let number = scales.into_iter().find_map(|(word, scale)| {
        let digits = written.strip_suffix(word)?.trim_end().replace(',', "");
        Some(
            digits
                .parse::<f64>()
                .ok()
                .filter(|_| digits.starts_with(char::is_numeric) && !digits.contains('e'))?
                * scale,
        )
    });
    let count = COUNTS.iter().position(|it| *it == written).map(|at| at as f64 + 2.0);
    let is_hash = written.len() >= 7
        && written.contains(char::is_numeric)
        && written.bytes().all(|it| it.is_ascii_hexdigit());
    Some(match written {
        _ if number.or(count).is_some() => number.or(count)?.to_string(),
        _ if is_hash => PASSING.to_owned(),
        "a" | "an" | "the" | "per" | "logo" | "x" => return None,
        "every" => "each".to_owned(),
        "single" => "one".to_owned(),
        "&" => "and".to_owned(),
        "mo" | "monthly" => "month".to_owned(),
        "yr" | "yearly" | "annually" => "year".to_owned(),
        "percent" => "%".to_owned(),
        _ => written.to_owned(),
    })
}

pub fn of(text: &str) -> Key {
    // The number of a clause or a step.
    let text = pattern!(
        r"(?i)^(?:(?:section|clause|article|step) \d+(?:\.\d+)*[.:)]?|\d{{1,2}}[.)])(?: |$)"
    )
    .replace(text, "");
    let lower = text.to_lowercase().replace(['’', '‘'], "'").replace(['\u{ad}', '\u{200b}'], "");
    let lower = SHORT_FORMS
        .iter()
        .filter(|_| lower.contains('\''))
        .fold(lower.clone(), |text, (short, long)| text.replace(short, long));
    let tokens = pattern!(
        r"\b[0-9a-f]{{7,40}}\b|\d+(?:\.\d+){{2,}}|\d+(?:,\d{{3}})*(?:\.\d+)?(?:(?:k|m|bn| million| billion)\b)?|\p{{L}}+|[\p{{Sc}}%&#∞]"
    );
    let lower = lower.replace('#', " ").replace("(0)", "");
    let text = if lower.has(DEADLINES) { lower } else { without_dates(&lower) };
    // References, generated names and telephone numbers, which may be made anew at each visit.
    let identifier = pattern!(
        r"(?x)\b[0-9a-f]{{4,}}(?:-[0-9a-f]{{4,}}){{2,}}\b | \b(?:[a-z]+-){{2,}}\d{{4,}}\b
        | \b(?:ref|reference|id|ticket)\b[:.\ ]+[a-z-]*\d[\w-]{{3,}}
        | (?:\+\d{{1,3}}\ ?)?(?:\(\d{{2,5}}\)\ ?|\b\d{{3}}[\ .-]|\b0\d{{2,4}}\ )\d{{3,4}}[\ .-]\d{{4}}\b | \+\d[\d\ ().-]{{7,}}\d"
    );
    let text = identifier.replace_all(&text, " # ");
    let minor_unit = |found: &regex::Captures| {
        format!("{}0.{:0>2}", if &found[2] == "¢" { '$' } else { '£' }, &found[1])
    };
    let text = pattern!(r"\b(\d\d?)(¢|p\b)").replace_all(&text, minor_unit);
    let mut key = Vec::from_iter(tokens.find_iter(&text).filter_map(|it| token(it.as_str())));
    key.dedup_by(|one, other| one == other && number(one).is_none());
    key
}

/// A table says yes and no in many ways.
pub fn of_cell(text: &str) -> Key {
    match text.to_lowercase().trim_matches(['\u{fe0f}', ' ']) {
        "✓" | "✔" | "✅" | "☑" | "●" | "•" | "included" | "available" | "check" | "checkmark" => {
            of("yes")
        }
        "✗" | "✘" | "✕" | "×" | "❌" | "x" | "-" | "–" | "—" | "not included" | "not available"
        | "n/a" => of("no"),
        _ => of(text),
    }
}

pub fn number(token: &str) -> Option<f64> {
    token.parse().ok().filter(|_| token.starts_with(char::is_numeric))
}

/// The share of their words that two keys have in common.
pub fn likeness(one: &[String], other: &[String]) -> f64 {
    let shared =
        |own: &[String], others: &[String]| own.iter().filter(|it| others.contains(it)).count();
    (shared(one, other) + shared(other, one)) as f64 / (one.len() + other.len()).max(1) as f64
}
