//! Edits that say nothing new: mended spelling, counters and buttons' labels.

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::is_function_word;

use crate::key::{self, Key, PASSING};
use crate::units::{Kind, Unit};
use crate::volatile::COUNTED;

const CALLS: Phrases = "get|start|try|book|request|learn|read|see|view|sign|log|login|subscribe|contact|talk|watch|\
    download|explore|choose|select|buy|apply|join|schedule|back to|skip|share|follow|find out|show|load|go|take|\
    discover|browse|speak|chat|compare|meet|ask|create|continue|check out|visit|click|let's|let’s";
const TO_SALES: Phrases = "sales|contact|talk|speak|quote";
const LONGEST_CALL: usize = 7;
/// A sentence means the same with or without them.
const PADDING: Phrases =
    "new|that|which|who|is|are|was|were|very|just|really|also|simply|morning|afternoon|evening";
const ABOUT_A_LOGO: Phrases =
    "of|company|brand|icon|badge|wordmark|official|white|dark|customer|client|partner";
/// What stands around a date, and on badges.
const FILLER: &str = "last updated posted published modified reviewed checked effective date new most popular \
    featured top menu close loading good morning afternoon evening welcome back utc gmt hello hi happy \
    monday tuesday wednesday thursday friday saturday sunday weekend";
/// An exact count that moves by less than this has only ticked on.
const DRIFT: f64 = 0.03;

pub fn is_a_call(unit: &Unit) -> bool {
    unit.kind == Kind::Sentence
        && unit.words() <= LONGEST_CALL
        && unit.text.trim_start_matches(|it: char| !it.is_alphanumeric()).opens_with(CALLS)
        && !unit.text.ends_with('.')
        // The terms beside a button are not its label.
        && !unit.text.has("required|needed")
        && !unit.key.iter().any(|it| key::number(it).is_some())
}

pub fn has_money(unit: &Unit) -> bool {
    unit.text.contains(['$', '€', '£', '¥', '₹'])
        || !briefwire_text::quantity::money(unit.text, None).is_empty()
}

/// A sentence that opens with "Today" tells how things stand, and not what a day has brought.
/// "More than" goes with a figure that someone chose.
fn is_counted(unit: &Unit) -> bool {
    unit.text.strip_prefix("Today").unwrap_or(unit.text).has(COUNTED) && !unit.text.has("more than")
}

/// Whether its coming or going is no news.
pub fn is_empty(unit: &Unit) -> bool {
    let is_filler = |word: &String| {
        word == PASSING || is_function_word(word) || FILLER.split_whitespace().any(|it| it == word)
    };
    let is_a_counter =
        unit.words() <= 8 && is_counted(unit) && unit.text.contains(char::is_numeric);
    let is_a_position =
        briefwire_text::pattern!(r"(?i)^(?:(?:slide|page) \d+ of|\d+ /) \d+$").is_match(unit.text);
    !matches!(unit.kind, Kind::Cell | Kind::Column | Kind::Logo)
        && (is_a_call(unit)
            || is_a_position
            || unit.key.iter().all(is_filler)
            || is_a_counter && unit.group.is_empty() && !has_money(unit))
}

fn is_misspelt(one: &str, other: &str) -> bool {
    let length = one.len().max(other.len());
    let slips = if length >= 9 { 2 } else { 1 };
    let is_swapped = sorted(one.chars()) == sorted(other.chars());
    one.chars().chain(other.chars()).all(char::is_alphabetic)
        && one.chars().next() == other.chars().next()
        && (length >= 5 || is_swapped)
        && strsim::osa_distance(one, other) <= slips
}

/// As "St" does "Street". The short word comes with its text, in which it must end a name or have a full stop.
fn abbreviates((short, text): (&str, &str), long: &str) -> bool {
    let mut letters = long.chars();
    (2..5).contains(&short.len())
        && long.len() >= short.len() + 2
        && short.chars().next() == long.chars().next()
        && short.chars().all(|own| own.is_alphabetic() && letters.any(|it| it == own))
        && text.split(&format!(" {}", briefwire_text::wording::capitalised(short))).skip(1).any(
            |rest| {
                rest.starts_with('.')
                    || text.contains(char::is_numeric)
                        && !rest.starts_with(|it: char| it.is_alphabetic() || it == ' ')
            },
        )
}

fn is_an_acronym(unit: &Unit, words: &Key) -> bool {
    let initials = String::from_iter(words.iter().filter_map(|it| it.chars().next()));
    words.len() > 2 && unit.text.trim_end_matches('s') == initials.to_uppercase()
}

pub fn sorted<T: Ord>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::from_iter(all);
    all.sort();
    all
}

fn has_ticked_on(old: &Unit, new: &Unit, (before, after): (f64, f64)) -> bool {
    // "88 of 102" is a tally.
    let is_a_tally = briefwire_text::pattern!(
        r"(?i)\d (?:out )?of \d[\d,]+ (?:people|readers|visitors|users|found)\b"
    );
    let is_live =
        is_a_tally.is_match(old.text) || is_counted(old) || old.heading.has(COUNTED) || old.rotates;
    let is_exact = |it: f64| it >= 100.0 && it % 10.0 != 0.0 && !(1900.0..2100.0).contains(&it);
    let drifts = (after - before).abs() < DRIFT * before && (is_exact(before) || is_exact(after));
    let is_a_cell_of_visits = new.kind == Kind::Cell && old.text.has("viewed|applicants");
    (new.group.is_empty() || is_a_cell_of_visits)
        && if has_money(new) { drifts && before > 1e5 } else { is_live || drifts }
}

/// Whether the two say the same.
pub fn is_cosmetic(old: &Unit, new: &Unit) -> bool {
    if is_a_call(old) && is_a_call(new) {
        // A plan or a trial that can no longer be had without a call is news.
        let is_an_offer =
            !new.group.is_empty() || old.text.has("free|trial") != new.text.has("free|trial");
        return !is_an_offer || old.text.has(TO_SALES) == new.text.has(TO_SALES);
    }
    let plain = |unit: &Unit| {
        Key::from_iter(unit.whole_key().into_iter().filter(|it| it != PASSING && !it.is(PADDING)))
    };
    let (before, after) = (plain(old), plain(new));
    // "Acme" and "Logo of Acme" name one firm.
    let name = |key: &Key| Key::from_iter(key.iter().filter(|it| !it.is(ABOUT_A_LOGO)).cloned());
    if old.kind == Kind::Logo && name(&before) == name(&after) {
        return true;
    }
    let has_numbers = before.iter().any(|it| key::number(it).is_some());
    let agree = |(one, other): (&String, &String)| match key::number(one).zip(key::number(other)) {
        _ if one == other => true,
        Some(numbers) => has_ticked_on(old, new, numbers),
        None => {
            is_misspelt(one, other)
                || abbreviates((one, old.text), other)
                || abbreviates((other, new.text), one)
        }
    };
    old.group.eq_ignore_ascii_case(new.group)
        && (before.concat() == after.concat()
            || is_an_acronym(old, &after)
            || is_an_acronym(new, &before)
            || !has_numbers && sorted(&before) == sorted(&after)
            || before.len() == after.len() && before.iter().zip(&after).all(agree))
}
