//! Small edits that make a true claim false. An edit that might leave it true is not made.

use std::ops::Range;

use crate::case::{Case, Corruption};
use crate::dice::Dice;

/// Adds each kind that `case` lacks and allows.
pub fn complete(case: &mut Case, dice: &mut Dice) {
    let (text, quote) = (case.text.as_str(), case.quoted());
    // Bounds and suppositions can stay true when their number or year changes.
    let is_firm =
        !pattern!(r"(?i)\b(?:would|could|may|if|not|no|none|hypothetical)\b").is_match(text);
    let firm = |edit: Option<String>| edit.filter(|_| is_firm);
    for (kind, edit) in [
        (Corruption::Digit, firm(digit(text, &quote, dice))),
        (Corruption::Scale, firm(scale(text, dice))),
        (Corruption::Period, firm(period(text, &quote, dice))),
    ] {
        if case.corruptions.iter().all(|(own, _)| *own != kind) {
            case.corruptions.extend(edit.map(|edit| (kind, edit)));
        }
    }
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> String {
    let mut text = text.to_owned();
    text.replace_range(range, new);
    text
}

/// A figure's digits, its scale word and whether it is hedged. Ceilings are left out.
fn figures(text: &str) -> impl Iterator<Item = (regex::Match<'_>, Option<regex::Match<'_>>, bool)> {
    let figures = pattern!(
        r"(?x)(?:(?<ceiling>(?i:up\ to|under|less\ than|below|within))\ |(?<hedge>(?i:about|around|roughly|approximately|some|nearly|almost|over|than|least|above|passed|topped|exceeded|of\ over))\ )?
        (?<dollar>\$)?\b(?<digits>[0-9]+(?:,[0-9]{{3}})*(?:\.[0-9]+)?)(?:\ (?<scale>[mb]illion)|(?<percent>%|\ percent))?"
    );
    figures.captures_iter(text).filter_map(|found| {
        let digits = found.name("digits")?;
        let is_figure =
            ["dollar", "scale", "percent"].iter().any(|mark| found.name(mark).is_some())
                || digits.as_str().contains(',');
        (is_figure && found.name("ceiling").is_none())
            .then(|| (digits, found.name("scale"), found.name("hedge").is_some()))
    })
}

/// One digit moves by two or more, and never to zero, so that the result is no rounding. A hedged
/// figure grows by a third or more.
fn digit(text: &str, quote: &str, dice: &mut Dice) -> Option<String> {
    let (digits, _, is_hedged) = dice.pick(figures(text))?;
    let places = digits.as_str().char_indices().filter_map(|(at, c)| Some((at, c.to_digit(10)?)));
    let (at, old) = dice.pick(places.take(if is_hedged { 1 } else { usize::MAX }))?;
    let new =
        if is_hedged { old + 3 } else { dice.pick((1..10).filter(|n| old.abs_diff(*n) > 1))? };
    let changed = replaced(digits.as_str(), at..at + 1, &new.to_string());
    (!quote.contains(&changed)).then(|| replaced(text, digits.range(), &changed))
}

fn scale(text: &str, dice: &mut Dice) -> Option<String> {
    let (word, is_hedged) =
        dice.pick(figures(text).filter_map(|(_, word, is_hedged)| Some((word?, is_hedged))))?;
    let new = match word.as_str() {
        "million" => "billion",
        _ if is_hedged => "trillion",
        _ => "million",
    };
    Some(replaced(text, word.range(), new))
}

/// A year becomes the nearest earlier one that the quote lacks, or a quarter another quarter.
fn period(text: &str, quote: &str, dice: &mut Dice) -> Option<String> {
    // Two columns of a row may hold the same amount.
    figures(text).next().filter(|_| !quote.contains(briefwire_domain::CELL_SEPARATOR))?;
    let periods = pattern!(r"\b(?:20[0-9]{{2}}|(?:first|second|third|fourth) quarter|Q[1-4])\b");
    let old = dice.pick(periods.find_iter(text))?;
    let others: Vec<String> = match old.as_str().parse::<u32>() {
        Ok(year) => (1..6).map(|back| (year - back).to_string()).collect(),
        Err(_) if old.len() == 2 => (1..5).map(|n| format!("Q{n}")).collect(),
        Err(_) => ["first", "second", "third"].map(|n| format!("{n} quarter")).into(),
    };
    let new = others.iter().find(|new| !quote.contains(*new) && !text.contains(*new))?;
    Some(replaced(text, old.range(), new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_might_stay_true_is_not_made() {
        let dice = &mut Dice(1);
        assert_eq!(digit("It may borrow up to $5 billion.", "", dice), None);
        assert_eq!(
            digit("It has over 2,000 staff.", "", dice).as_deref(),
            Some("It has over 5,000 staff.")
        );
        assert_eq!(scale("over $1 billion", dice).as_deref(), Some("over $1 trillion"));
        assert_eq!(period("$5 in 2024", "2024 and 2023", dice).as_deref(), Some("$5 in 2022"));
    }
}
