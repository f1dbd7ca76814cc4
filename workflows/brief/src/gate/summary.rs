//! Whether the executive summary stands alone.

use briefwire_domain::{ClaimId, Draft, Field, SectionId, Sentence, SentenceKind, Topic};
use briefwire_evidence::names_target;
use briefwire_gate::measure::{Fault, Measure, has_any_word, is_statement, paragraphs, parts};

use super::readiness::word_count;

const LEVELS: [&str; 3] = ["low", "moderate", "high"];
const SCALE_FIELDS: [Field; 8] = [
    Field::Revenue,
    Field::NetInterestIncome,
    Field::Arr,
    Field::Employees,
    Field::Customers,
    Field::Users,
    Field::Valuation,
    Field::TotalFunding,
];
pub const IDENTITY: [Topic; 5] = [
    Topic::ProductOverview,
    Topic::KeyFeatures,
    Topic::PositioningStatement,
    Topic::CompanyProfile,
    Topic::TargetMarket,
];
const MOST_WORDS: usize = 180;

pub fn clarity(draft: &Draft) -> Measure {
    let all: Vec<_> =
        paragraphs(parts(draft, SectionId::ExecutiveSummary)).flat_map(|p| &p.sentences).collect();
    let (statements, notes): (Vec<&Sentence>, Vec<_>) =
        all.into_iter().partition(|sentence| is_statement(sentence));
    let name = &draft.target.name;
    let mut measure = Measure::of(10);
    let fault = |text: &str| Fault::writer(format!("Executive summary: {text}"));

    if statements.is_empty() {
        measure.deduct(9, fault("it is missing. Write a verdict in three to five sentences."));
        return measure;
    }
    if !(3..=5).contains(&statements.len()) {
        let count = statements.len();
        measure.deduct(3, fault(&format!("write three to five sentences, not {count}.")));
    }
    if word_count(statements.iter().copied()) > MOST_WORDS {
        measure.deduct(1, fault(&format!("cut it to {MOST_WORDS} words.")));
    }
    if !statements.iter().any(|s| s.text.contains(name) || names_target(&draft.target, &s.text)) {
        measure.deduct(2, fault(&format!("name {name}.")));
    }

    let describes = |id: &ClaimId| draft.claim(id).is_some_and(|c| IDENTITY.contains(&c.topic));
    if !statements.iter().flat_map(|s| &s.claims).any(describes) {
        let remedy =
            draft.claims.iter().map(|claim| &claim.id).find(|id| describes(id)).map(|id| {
                fault(&format!("say what {name} sells or to whom, as claim {id} does."))
                    .about(Some(id))
            });
        measure.deduct(2, remedy);
    }

    let sizes: Vec<&ClaimId> =
        draft.facts.iter().filter(|f| SCALE_FIELDS.contains(&f.field)).map(|f| &f.claim).collect();
    let size = statements.iter().position(|s| {
        s.claims.iter().any(|id| sizes.contains(&id)) && s.text.contains(|c: char| c.is_numeric())
    });
    if size.is_none() {
        let remedy = sizes.first().map(|id| {
            fault(&format!("say how large {name} is, as claim {id} does.")).about(Some(id))
        });
        measure.deduct(2, remedy);
    }
    let is_key_fact = |(at, s): (usize, &&Sentence)| {
        Some(at) != size && s.kind != SentenceKind::Inference && !s.claims.is_empty()
    };
    if !statements.iter().enumerate().any(is_key_fact) {
        measure.deduct(2, fault("beside its size, state the one fact that matters most."));
    }

    if !statements.iter().any(|s| is_verdict(s)) {
        let text = "open with a verdict that rates the threat low, moderate or high, and says why.";
        measure.deduct(6, fault(text));
    } else if !notes.iter().any(|s| LEVELS.iter().all(|level| has_any_word(&s.text, &[level]))) {
        measure.deduct(1, fault("state the scale that the threat is rated on."));
    }
    measure
}

fn is_verdict(sentence: &Sentence) -> bool {
    sentence.kind == SentenceKind::Inference
        && !sentence.claims.is_empty()
        && has_any_word(&sentence.text, &["threat"])
        && has_any_word(&sentence.text, &LEVELS)
}
