//! Quoted claims as a briefing would put them. "Acme said in May: “We sell through dealers.”"
//! becomes "Acme sells through dealers." Where that is not safe, the quotation stays.

use briefwire_schemas::{Claim, Sentence, SourceType, Topic};
use briefwire_text::period;

use crate::material::Material;
use crate::wording::has_word;

/// A boast stays in quotation marks, as the company's own opinion.
const BOASTS: &str = "best comprehensive leader leading pioneered powerful trusted unique uniquely \
    unmatched world";
/// These state an ambition, and say nothing of the business.
pub const AMBITIONS: &str = "mission vision purpose committed";
/// These need the date of the words that they stand in.
const RELATIVE_TIME: &str = "ago currently last next now recently this today upcoming";
/// So do these, where no year is named.
const PART_OF_A_YEAR: &str = "quarter year january february march april may june july august september october \
    november december";
/// Present tenses that only take an "s".
const VERBS: &str = "believe build compete continue deliver depend design develop distribute \
    employ expect help hold host intend license maintain make manage manufacture market offer \
    operate own plan provide report run sell serve support target use work";
const UNCHANGED: &str = "began bought brought built can did had held made may paid sold spent \
    took will won";

/// The attribution and the words of a claim that is one quotation.
pub fn quotation(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix('”')?.split_once(": “")
}

pub fn is_boast(claim: &Claim) -> bool {
    let is_pitch =
        matches!(claim.topic, Topic::ProductOverview | Topic::KeyFeatures | Topic::TargetMarket);
    is_pitch
        && quotation(&claim.text)
            .is_some_and(|(_, words)| has_word(words, BOASTS) || words.contains("#1"))
}

/// What the company states in a formal document, in the third person.
pub fn reported(claim: &Claim, material: &Material) -> Option<String> {
    let (_, words) = quotation(&claim.text)?;
    let sources = material.sources_of(claim);
    let is_formal = sources
        .iter()
        .all(|s| matches!(s.source_type, SourceType::Filing | SourceType::PressRelease));
    let is_opinion = matches!(claim.topic, Topic::PositioningStatement | Topic::MessagingThemes)
        || has_word(words, BOASTS);
    let needs_date = has_word(words, RELATIVE_TIME)
        || (has_word(words, PART_OF_A_YEAR) && period::find(words).is_empty());
    if !is_formal || claim.speaker.is_some() || is_opinion || needs_date {
        return None;
    }
    third_person(&without_definitions(words), material.name())
}

/// Drops a short name that only repeats the words before it: Bolt Ltd (‘Bolt’).
fn without_definitions(text: &str) -> String {
    let mut pieces = text.split(" (");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(')') {
            Some((term, rest))
                if term.starts_with('‘') && plain.contains(term.trim_matches(['‘', '’'])) =>
            {
                plain += rest
            }
            _ => plain += &format!(" ({piece}"),
        }
    }
    plain
}

fn third_person(text: &str, name: &str) -> Option<String> {
    let text = text.replace("the Company", name).replace("The Company", name);
    let mut words: Vec<String> = Vec::new();
    let (mut is_named, mut awaits_verb, mut is_present) = (false, false, false);
    for token in text.split(' ') {
        let word = token.trim_end_matches([',', '.', ';', ':']);
        let follows_and =
            words.last().is_some_and(|last| last.ends_with(',') || last == "and" || last == "or");
        let new = match word {
            "also" if awaits_verb => word.to_owned(),
            _ if awaits_verb && word.ends_with("ly") => word.to_owned(),
            _ if awaits_verb => {
                let verb = singular(word)?;
                (awaits_verb, is_present) = (false, is_present || verb != word);
                verb
            }
            "We" | "we" => {
                awaits_verb = true;
                if is_named { "it" } else { name }.to_owned()
            }
            "us" => if is_named { "it" } else { name }.to_owned(),
            "Our" | "our" if is_named => "its".to_owned(),
            "Our" | "our" => format!("{name}’s"),
            // A second verb of "we", or a pronoun in a form that is not handled above.
            _ if is_present && follows_and && has_word(word, VERBS) => return None,
            _ if is_present && follows_and && has_word(word, "are do have were") => return None,
            _ if has_word(word, "we our ours ourselves") => return None,
            _ => word.to_owned(),
        };
        is_named |= new != word;
        words.push(token.replacen(word, &new, 1));
    }
    Some(words.join(" "))
}

fn singular(verb: &str) -> Option<String> {
    Some(match verb {
        "are" => "is".to_owned(),
        "were" => "was".to_owned(),
        "have" => "has".to_owned(),
        "do" => "does".to_owned(),
        _ if has_word(verb, VERBS) => format!("{verb}s"),
        _ if (verb.ends_with("ed") && !verb.ends_with("eed")) || has_word(verb, UNCHANGED) => {
            verb.to_owned()
        }
        _ => return None,
    })
}

/// Two neighbours that quote the same source become one sentence, and a third is left out.
fn join_quotations(sentences: &mut Vec<Sentence>) {
    const MOST_WORDS: usize = 55;
    sentences.dedup_by(|next, first| {
        let (Some((voice, said)), Some((same, more))) =
            (first.text.split_once('“'), next.text.split_once('“'))
        else {
            return false;
        };
        let is_headline = voice.ends_with("headlined ");
        if voice != same || !(is_headline || voice.ends_with(": ")) {
            return false;
        }
        if said.contains('“') {
            return true;
        }
        let said = said.trim_end_matches(['.', '”']);
        let link = if is_headline { ", and another" } else { " and" };
        let text = format!("{voice}“{said}”{link} “{more}");
        let fits = text.split_whitespace().count() <= MOST_WORDS;
        if fits {
            first.text = text;
            first.claims.append(&mut next.claims);
        }
        fits
    });
}

/// A sentence that opens as the one before it does, as an addition to it.
fn continuation(before: &str, text: &str, name: &str) -> Option<String> {
    let (occasion, rest) = text.split_once(&format!("{name} "))?;
    let rest_before = before.strip_prefix(occasion)?.strip_prefix(name)?.trim_start();
    if occasion.ends_with(", ") && rest.starts_with(char::is_lowercase) {
        return Some(format!("It also {rest}"));
    }
    let state = rest.strip_prefix("is ").filter(|_| occasion.is_empty())?;
    let is_same = rest_before.strip_prefix("is ")?.split(' ').take(2).eq(state.split(' ').take(2));
    is_same.then(|| format!("It is also {state}"))
}

/// Keeps neighbouring sentences from opening with the same name or attribution.
pub fn vary(sentences: &mut Vec<Sentence>, name: &str) {
    join_quotations(sentences);
    let mut before = String::new();
    for sentence in sentences {
        let text = sentence.text.clone();
        let is_subject = |text: &str| {
            let rest = text.strip_prefix(name).and_then(|rest| rest.strip_prefix(' '));
            rest.is_some_and(|rest| rest.starts_with(char::is_lowercase))
        };
        let owner = format!("{name}’s ");
        if is_subject(&before) || before.starts_with(&owner) {
            if is_subject(&text) && is_subject(&before) {
                sentence.text = text.replacen(name, "It", 1);
            } else if text.starts_with(&owner) {
                sentence.text = text.replacen(&owner, "Its ", 1);
            }
        }
        if let Some(further) = continuation(&before, &text, name) {
            sentence.text = further;
        }
        before = text;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_person_becomes_the_third_only_where_that_is_safe() {
        let cases = [
            ("We sell through our dealers.", Some("Acme sells through its dealers.")),
            ("Our buyers trust us.", Some("Acme’s buyers trust it.")),
            ("In 2024, we also acquired Bolt (‘Bolt’).", Some("In 2024, Acme also acquired Bolt.")),
            (
                "We believe that we are ahead in the US.",
                Some("Acme believes that it is ahead in the US."),
            ),
            ("The Company’s plant closed.", Some("Acme’s plant closed.")),
            ("We design and sell vans.", None),
            ("We sell vans and have depots.", None),
            ("We strive to grow.", None),
            ("We’ve grown.", None),
        ];
        for (quote, expected) in cases {
            assert_eq!(third_person(&without_definitions(quote), "Acme").as_deref(), expected);
        }
    }
}
