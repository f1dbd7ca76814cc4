//! Whether the implications could have been written about this company only.

use std::collections::BTreeSet;

use briefwire_evidence::text::stems;
use briefwire_schemas::{Claim, ClaimId, Draft, Paragraph, Part, SectionId, SentenceKind};

use super::{Fault, Measure, cited, excerpt, has_any_word, is_statement, parts, words};

/// Words that are true of any company, and so show nothing about this one.
const COMMONPLACE: &str = "business company competition competitive competitor customer growing \
    growth industry innovation leader leading market opportunity platform position product revenue \
    service solution strategy strong team technology threat";
/// Advice that commits nobody to anything.
const EMPTY_ADVICE: [&str; 8] = [
    "monitor the",
    "monitor closely",
    "keep an eye",
    "stay competitive",
    "remain competitive",
    "stay vigilant",
    "stay agile",
    "continue to innovate",
];
const MODALS: [&str; 4] = ["should", "must", "recommend", "propose"];
const IMPERATIVES: [&str; 44] = [
    "aim",
    "approach",
    "ask",
    "assign",
    "avoid",
    "brief",
    "build",
    "buy",
    "check",
    "commission",
    "compare",
    "compete",
    "cut",
    "decide",
    "defend",
    "do",
    "find",
    "fund",
    "give",
    "hire",
    "hold",
    "launch",
    "lead",
    "list",
    "make",
    "match",
    "move",
    "obtain",
    "offer",
    "partner",
    "plan",
    "prepare",
    "price",
    "protect",
    "publish",
    "put",
    "raise",
    "renew",
    "review",
    "sell",
    "set",
    "target",
    "test",
    "use",
];

/// The list items of the section that draw a conclusion.
pub fn items(draft: &Draft) -> Vec<&Paragraph> {
    parts(draft, SectionId::Implications)
        .iter()
        .flat_map(|part| match part {
            Part::List { items, .. } => items.as_slice(),
            _ => &[],
        })
        .filter(|item| item.sentences.iter().any(|s| s.kind == SentenceKind::Inference))
        .collect()
}

pub fn specificity(draft: &Draft) -> Measure {
    let items = items(draft);
    let name = &draft.target.name;
    let mut faults = Vec::new();
    let mut points = 0;
    let (mut about_reader, mut has_own_advice) = (0, false);
    for (number, item) in (1..).zip(&items) {
        let statements = || item.sentences.iter().filter(|s| is_statement(s));
        let text = statements().map(|s| s.text.as_str()).collect::<Vec<_>>().join(" ");
        let (ours, theirs): (Vec<_>, Vec<_>) = cited(draft, statements())
            .into_iter()
            .partition(|claim| claim.id.has_letter(ClaimId::PROFILE));
        let fault = |remedy: &str| {
            Fault::writer(format!("Implication {number}, {}, {remedy}", excerpt(&text)))
        };
        if !is_particular(&text, &theirs, name) {
            points += 2;
            faults.push(fault(&format!(
                "could be said of any company. Name the product, price, customer group or figure \
                 of {name} that it rests on, and cite that claim."
            )));
            continue;
        }
        about_reader += usize::from(!ours.is_empty());
        let judgements = || statements().filter(|s| s.kind == SentenceKind::Inference);
        points += 10;
        if judgements().any(|sentence| is_particular(&sentence.text, &theirs, name)) {
            has_own_advice = true;
        } else {
            points -= 3;
            faults.push(fault("has specific evidence and stock advice. Say what follows from it."));
        }
        if !judgements().any(|sentence| is_action(&sentence.text)) {
            points -= 5;
            faults.push(fault("asks for nothing. Say who should do what."));
        }
    }

    let mean = points / items.len().max(1);
    let mut measure = Measure { faults, ..Measure::of(u8::try_from(mean).unwrap_or(10)) };
    if !(3..=5).contains(&items.len()) {
        let text = format!("Give three to five implications, not {}.", items.len());
        measure.deduct(if items.len() < 3 { 3 } else { 1 }, Fault::writer(text));
    }
    // Advice to an unknown reader is less specific, though no agent can mend that.
    let has_profile = draft.sources.iter().any(|source| source.our_company);
    if about_reader * 2 < items.len() {
        let text = "Tie most implications to our own offer, citing the claims of our profile.";
        let points = if has_profile && about_reader == 0 { 4 } else { 2 };
        measure.deduct(points, has_profile.then(|| Fault::writer(text)));
    }
    // Facts pasted under advice that fits any company must not pass.
    if !has_own_advice {
        measure.score = measure.score.min(4);
    }
    measure
}

/// Whether the text takes a figure, a name or several uncommon words from the claims it cites.
fn is_particular(text: &str, claims: &[&Claim], company: &str) -> bool {
    let common: BTreeSet<_> = stems(COMMONPLACE).into_iter().chain(stems(company)).collect();
    let theirs: BTreeSet<_> = claims.iter().flat_map(|claim| stems(&claim.text)).collect();
    let is_shared = |stem: &String| theirs.contains(stem) && !common.contains(stem);
    let shared: BTreeSet<_> = stems(text).into_iter().filter(is_shared).collect();
    // A capital shows a name unless the word comes first in both the claim and the text.
    let has_name =
        claims.iter().flat_map(|claim| words(&claim.text).enumerate()).any(|(at, word)| {
            word.starts_with(char::is_uppercase)
                && stems(word).iter().any(is_shared)
                && words(text).skip(usize::from(at == 0)).any(|own| own == word)
        });
    // The citation check has already tied each figure to these claims.
    let has_figure = !claims.is_empty() && text.replace(company, "").contains(char::is_numeric);
    has_figure || has_name || shared.len() >= 3
}

fn is_action(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let commands = words(&lower).next().is_some_and(|first| IMPERATIVES.contains(&first));
    (commands || has_any_word(sentence, &MODALS))
        && !EMPTY_ADVICE.iter().any(|phrase| lower.contains(phrase))
}
