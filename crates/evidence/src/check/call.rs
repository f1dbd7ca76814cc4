//! On a call, only management speaks for the company, and a transcriber may mishear a unit.

use briefwire_domain::{Claim, ContextRole, Evidence, SourceType};
use briefwire_text::prose::{after, before, stems};
use briefwire_text::quantity::Unit;

use super::figure::Figure;
use super::{Checker, Verdict};
use crate::speaker::{Outsider, name_in, outsider};

fn voice(checker: &Checker, evidence: &Evidence) -> Option<Outsider> {
    let stored = checker.sources.get(&evidence.source)?;
    (stored.source.source_type == SourceType::Transcript)
        .then(|| outsider(stored.text, evidence.span))?
}

/// A claim that rests on outsiders alone says whose words they are.
pub(super) fn check(checker: &Checker, claim: &Claim) -> Verdict {
    let voices: Option<Vec<_>> = claim.evidence.iter().map(|quote| voice(checker, quote)).collect();
    let (who, credit) = match voices.as_deref() {
        Some([Outsider::Analyst, ..]) => ("an analyst's", pattern!(r"(?i)\banalysts?\b")),
        Some([Outsider::Summary, ..]) => {
            ("a summary's", pattern!(r"(?i)\b(?:summary|third[ -]party)\b"))
        }
        _ => return Ok(()),
    };
    let says_so = credit.is_match(&claim.text);
    require!(
        says_so,
        Subject,
        "these are {who} words, not management's; say so, or quote management"
    )
}

/// Who said the claim's first quote, if it is from a call.
pub(super) fn speaker(checker: &Checker, claim: &Claim) -> Option<String> {
    let evidence = claim.evidence.first()?;
    let turn = evidence.context.iter().find(|part| part.role == ContextRole::Speaker);
    let name = turn.map(|turn| name_in(&turn.quote));
    match voice(checker, evidence) {
        Some(Outsider::Summary) => Some("machine summary".to_owned()),
        Some(Outsider::Analyst) => {
            Some(name.map_or("analyst".to_owned(), |name| format!("{name}, analyst")))
        }
        None => claim.speaker.clone().or(name.map(str::to_owned)),
    }
}

/// Whether `figure` is written as money, where `transcript` elsewhere has the same number as a count
/// of what is spoken of here.
pub(super) fn is_miswritten_count(figure: &Figure, transcript: &str) -> bool {
    let number = figure.written().trim_start_matches('$');
    let is_distinct = number.matches(|c: char| ('1'..='9').contains(&c)).count() > 1;
    let is_sum = matches!(figure.quantity.unit, Unit::Currency(_)) && figure.quantity.scaled;
    let of_money = pattern!(
        r"(?i)^ (?:in|of|and|or|to|for|up|down|from|at|on|this|last|with|dollars?|revenue|sales|arr|cash|run)\b"
    );
    let counts_the_same = |(at, _): (usize, &str)| {
        let right = after(transcript, at + number.len(), 60);
        let noun = stems(pattern!(r"^(?: \pL+){{1,3}}").find(right).map_or("", |it| it.as_str()));
        let here = stems(&format!("{} {}", figure.right(), figure.nearby[1]));
        pattern!(r"\pL $").is_match(before(transcript, at, 4))
            && !of_money.is_match(right)
            && noun.first().is_some_and(|noun| here.contains(noun))
    };
    is_sum && is_distinct && transcript.match_indices(number).any(counts_the_same)
}
