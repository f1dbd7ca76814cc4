//! The evidence-only writer: prose from facts and claim texts, by fixed rules.

mod financial;
mod implications;
mod narrative;
mod overlap;
mod summary;
mod threat;

use std::collections::BTreeSet;

use briefwire_evidence::text::stems;
use briefwire_schemas::{
    Claim, ClaimId, ClaimKind, Finding, Part, SectionId, Sentence, SentenceKind, Topic,
};

use crate::assemble::Prose;
use crate::material::Material;
use crate::wording::stopped;

pub use threat::RULE as THREAT_RULE;

/// A longer claim is a pasted passage, which a director should not have to read.
const LONGEST_CLAIM: usize = 55;

pub fn compose(material: &Material) -> Prose {
    let mut page = Page { material, said: BTreeSet::new(), gists: Vec::new() };
    // The first page has first choice of claims, and no later section repeats them.
    let summary = summary::write(&mut page);
    let implications = implications::write(&mut page);
    Prose::from([
        (SectionId::ExecutiveSummary, summary),
        (SectionId::Implications, implications),
        (SectionId::Product, narrative::product(&mut page)),
        (SectionId::Market, narrative::market(&mut page)),
        (SectionId::Financial, financial::write(&mut page)),
        (SectionId::Team, narrative::team(&mut page)),
        (SectionId::Sentiment, narrative::sentiment(&mut page)),
    ])
}

/// The material, and what has been said of it so far.
struct Page<'m, 'a> {
    material: &'m Material<'a>,
    said: BTreeSet<ClaimId>,
    gists: Vec<BTreeSet<String>>,
}

impl<'a> Page<'_, 'a> {
    /// Whether a claim is printable and adds to what has been said.
    fn is_new(&self, claim: &Claim) -> bool {
        let gist = gist(claim);
        let repeats = |other: &BTreeSet<String>| {
            gist.intersection(other).count() * 5 >= gist.len().max(1) * 4
        };
        !self.said.contains(&claim.id)
            && claim.text.split_whitespace().count() <= LONGEST_CLAIM
            && !self.gists.iter().any(repeats)
    }

    fn say(&mut self, claim: &Claim) -> Sentence {
        self.said.insert(claim.id.clone());
        self.gists.push(gist(claim));
        restate(claim)
    }

    fn first_new(&self, findings: Vec<&'a Finding>) -> Option<&'a Claim> {
        findings.into_iter().map(|finding| &finding.claim).find(|claim| self.is_new(claim))
    }

    /// The best claims not yet said, up to a number for each topic.
    fn tell(&mut self, topics: &[(Topic, usize)]) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        for (topic, most) in topics {
            for _ in 0..*most {
                let next = self.first_new(self.material.topic(*topic));
                sentences.extend(next.map(|claim| self.say(claim)));
            }
        }
        sentences
    }

    /// Marks as said the claims that a sentence of code's own sums up.
    fn cover(&mut self, sentence: Sentence) -> Sentence {
        self.said.extend(sentence.claims.iter().cloned());
        sentence
    }
}

fn gist(claim: &Claim) -> BTreeSet<String> {
    let figures = claim.text.split_whitespace().filter(|word| word.contains(char::is_numeric));
    stems(&claim.text).into_iter().chain(figures.map(str::to_owned)).collect()
}

/// A claim in its own words.
pub fn restate(claim: &Claim) -> Sentence {
    let kind = match claim.kind {
        ClaimKind::Fact => SentenceKind::Fact,
        ClaimKind::Estimate => SentenceKind::Estimate,
        ClaimKind::Inference => SentenceKind::Inference,
    };
    Sentence::new(kind, stopped(&claim.text), vec![claim.id.clone()])
}

fn fact(text: String, claims: Vec<ClaimId>) -> Sentence {
    Sentence::new(SentenceKind::Fact, text, claims)
}

fn calculated(text: String, claims: Vec<ClaimId>) -> Sentence {
    Sentence::new(SentenceKind::Calculated, text, claims)
}

fn inference(text: impl Into<String>, claims: Vec<ClaimId>) -> Sentence {
    Sentence::new(SentenceKind::Inference, text, claims)
}

/// A paragraph under a bold lead: its conclusion where a rule gives one, else its subject.
fn paragraph(lead: Option<Sentence>, subject: &str, sentences: Vec<Sentence>) -> Option<Part> {
    if sentences.is_empty() && lead.is_none() {
        return None;
    }
    let lead = lead.unwrap_or_else(|| Sentence::note(subject)).strong();
    Some(Part::paragraph([lead].into_iter().chain(sentences).collect()))
}
