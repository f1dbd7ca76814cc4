//! What a passage is worth whatever the query. A filing matches almost any words with its legal
//! boilerplate, its accounting policies and its lists of contents.

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::{prose, quantity};

/// Sections that every filing has, in much the same words.
const STANDARD_SECTIONS: Phrases = "forward-looking|forward looking|safe harbor|cautionary|disclaimer|\
    risk factors|risks related|risks relating|accounting policies|accounting pronouncements|\
    accounting standards|controls and procedures|exhibits|exhibit index|certification|\
    registered public accounting firm|independent auditor|power of attorney|glossary";
const IN_A_STANDARD_SECTION: f32 = 0.6;
const FOR_EACH_STANDARD_PHRASE: f32 = 0.8;
const CONTENTS_LIST: f32 = 0.4;

pub(super) fn of<'a>(words: &str, mut headings: impl Iterator<Item = &'a str>) -> f32 {
    let phrases = pattern!(
        r"(?i-u)\b(?:forward-looking|incorporated (?:herein )?by reference|risks and uncertainties|adversely (?:affect|impact)|adverse effect|could harm|no assurance|(?:may|could|might) (?:not|be|result|cause)\b|in accordance with|pursuant to|not a substitute|press star|one question)"
    );
    if !has_content(words) {
        return 0.0;
    }
    let is_standard = headings.any(|heading| heading.has(STANDARD_SECTIONS));
    let section = if is_standard { IN_A_STANDARD_SECTION } else { 1.0 };
    let list =
        if lists_contents(words) || words.contains("\"@type\"") { CONTENTS_LIST } else { 1.0 };
    section * list * FOR_EACH_STANDARD_PHRASE.powi(phrases.find_iter(words).take(3).count() as i32)
}

/// "Learn more" would match a query by its heading alone.
fn has_content(words: &str) -> bool {
    let mut content = prose::words(words).filter(|word| !prose::is_function_word(word));
    content.nth(2).is_some() || !quantity::find(words).is_empty()
}

/// Most lines are words and then a page number, and those rise.
fn lists_contents(words: &str) -> bool {
    let page = |line: &str| {
        let (title, page) = line.rsplit_once(' ')?;
        let is_title = !title.trim_end_matches([' ', '|']).ends_with(|c: char| c.is_ascii_digit());
        page.trim_start_matches("F-").parse::<u16>().ok().filter(|_| is_title)
    };
    let pages = Vec::from_iter(words.lines().filter_map(page));
    pages.len() >= 5 && pages.len() * 2 > words.lines().count() && pages.is_sorted()
}
