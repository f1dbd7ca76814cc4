//! Whether the implications could have been written about this company only.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimId, Draft, Paragraph, Part, SectionId, Sentence, SentenceKind};
use briefwire_gate::measure::{
    Fault, Measure, cited, excerpt, has_any_word, is_statement, parts, words,
};
use briefwire_text::period;
use briefwire_text::prose::{is_among, stems};
use briefwire_text::quantity::{self, Quantity, Unit};

/// Words that are true of any company, and so show nothing about this one.
const COMMONPLACE: &str = "business company competition competitive competitor customer growing \
    growth industry innovation leader leading market opportunity platform position product revenue \
    service solution strategy strong team technology threat";
/// Advice that commits nobody to anything.
const EMPTY_ADVICE: [&str; 9] = [
    "should monitor",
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
const IMPERATIVES: &str = "aim approach ask assign avoid brief build buy check commission \
    compare compete cut decide defend do find fund give hire hold launch lead list make match move \
    obtain offer partner plan prepare price protect publish put raise renew review sell set target \
    test use";

/// The list items of the section that draw a conclusion.
fn items(draft: &Draft) -> Vec<&Paragraph> {
    parts(draft, SectionId::Implications)
        .iter()
        .flat_map(|part| match part {
            Part::List { items, .. } => items.as_slice(),
            _ => &[],
        })
        .filter(|item| item.sentences.iter().any(|s| s.kind == SentenceKind::Inference))
        .collect()
}

/// Whether any conclusion or advice is about this company. Stock advice is none, whatever it cites.
pub fn are_drawn(draft: &Draft) -> bool {
    items(draft).into_iter().any(|item| {
        let mut theirs = cited(draft, item.sentences.iter());
        theirs.retain(|claim| !claim.id.has_letter(ClaimId::PROFILE));
        let mut judgements = item.sentences.iter().filter(|s| s.kind == SentenceKind::Inference);
        judgements.any(|Sentence { text, .. }| {
            is_particular(text, &theirs, &draft.target.name) && !is_empty_advice(text)
        })
    })
}

pub fn specificity(draft: &Draft) -> Measure {
    let items = items(draft);
    let name = &draft.target.name;
    let mut faults = Vec::new();
    let mut points = 0;
    let mut about_reader = 0;
    for (number, item) in (1..).zip(&items) {
        let statements = || item.sentences.iter().filter(|s| is_statement(s));
        let text = statements().map(|s| s.text.as_str()).collect::<Vec<_>>().join(" ");
        let (ours, theirs): (Vec<_>, Vec<_>) = cited(draft, statements())
            .into_iter()
            .partition(|claim| claim.id.has_letter(ClaimId::PROFILE));
        let fault = |remedy: &str| {
            let claim = theirs.first().map(|claim| &claim.id);
            let basis = claim.map(|id| format!(" (on claim {id})")).unwrap_or_default();
            Fault::writer(format!("Implication {number}{basis}, {}, {remedy}", excerpt(&text)))
                .about(claim)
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
        let is_own = |sentence: &Sentence| is_particular(&sentence.text, &theirs, name);
        let actions: Vec<_> = judgements().filter(|sentence| is_action(&sentence.text)).collect();
        if !judgements().any(is_own) {
            points -= 4;
            faults.push(fault("has specific evidence and stock advice. Say what follows from it."));
        } else if !actions.is_empty()
            && !actions
                .iter()
                .any(|action| is_particular(&without_rates(&action.text), &theirs, name))
        {
            points -= 2;
            faults.push(fault("ends in an action that fits any rival. Say what it is aimed at."));
        }
        if actions.is_empty() {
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
    // Advice to an unknown reader is less specific, though no agent can fix that.
    let has_profile = draft.sources.iter().any(|source| source.our_company);
    if about_reader * 2 < items.len() {
        let text = "Tie most implications to our own offer, citing the claims of our profile.";
        let points = if has_profile && about_reader == 0 { 4 } else { 2 };
        measure.deduct(points, has_profile.then(|| Fault::writer(text)));
    }
    if !are_drawn(draft) {
        measure.score = 1;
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
    // The citation check has tied amounts to these claims. A date or a deadline shows nothing.
    let dates = period::find(text);
    let stated: Vec<_> = claims.iter().flat_map(|claim| quantity::find(&claim.text)).collect();
    let is_theirs = |figure: &Quantity| {
        !dates.iter().any(|(_, date)| (date.0..date.1).contains(&figure.span.0))
            && (figure.unit != Unit::Plain || stated.iter().any(|own| own.value == figure.value))
    };
    let has_figure = !claims.is_empty() && quantity::find(text).iter().any(is_theirs);
    has_figure || has_name || shared.len() >= 3
}

/// A rate sizes an action, and does not say what it is aimed at.
fn without_rates(text: &str) -> String {
    text.split(' ').filter(|word| !word.contains('%')).collect::<Vec<_>>().join(" ")
}

fn is_empty_advice(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    EMPTY_ADVICE.iter().any(|phrase| lower.contains(phrase))
}

fn is_action(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let commands = words(&lower).next().is_some_and(|first| is_among(first, IMPERATIVES));
    (commands || has_any_word(sentence, &MODALS)) && !is_empty_advice(sentence)
}
