//! The evidence-only writer: prose from facts and claim texts, by fixed rules.

mod changes;
mod financial;
mod implications;
mod market;
mod overlap;
mod product;
mod sentiment;
mod summary;
mod team;
mod threat;
mod voice;

use std::collections::BTreeSet;

use briefwire_schemas::{
    Claim, ClaimId, ClaimKind, Field, Finding, Part, SectionId, Sentence, SentenceKind, Topic,
};
use briefwire_text::prose::stems;

pub use self::threat::RULE as THREAT_RULE;
pub use self::voice::AMBITIONS;
use crate::assemble::Prose;
use crate::material::Material;
use crate::wording::{list, stopped};

/// A longer claim is a pasted passage, which a director should not have to read.
const LONGEST_CLAIM: usize = 45;
const NEIGHBOURING_BYTES: usize = 1_000;
const MOST_NAMES: usize = 6;

pub fn compose(material: &Material) -> Prose {
    // The first page has first choice of claims.
    let mut page = Page::new(material);
    Prose::from([
        (SectionId::ExecutiveSummary, summary::write(&mut page)),
        (SectionId::Implications, implications::write(&mut page)),
        (SectionId::Product, page.section(product::write)),
        (SectionId::Market, page.section(market::write)),
        (SectionId::Financial, page.section(financial::write)),
        (SectionId::Team, page.section(team::write)),
        (SectionId::Sentiment, page.section(sentiment::write)),
    ])
}

/// For each group, its best claims up to a number for each topic. None is said twice.
pub fn points<const N: usize>(
    material: &Material,
    groups: [&[(Topic, usize)]; N],
) -> [Vec<Sentence>; N] {
    let mut page = Page::new(material);
    groups.map(|topics| page.tell(topics))
}

/// What changed lately.
pub fn news(material: &Material) -> Vec<Sentence> {
    let part = changes::write(&mut Page::new(material));
    part.iter().flat_map(Part::sentences).filter(|it| !it.claims.is_empty()).cloned().collect()
}

/// Whether one of the implications that the rules draw cites this claim.
pub fn advice_rests_on(material: &Material, claim: &ClaimId) -> bool {
    let items = implications::items(&mut Page::new(material));
    items.iter().flat_map(|item| &item.sentences).any(|sentence| sentence.claims.contains(claim))
}

/// The material, and what has been said of it so far.
struct Page<'m, 'a> {
    material: &'m Material<'a>,
    said: BTreeSet<ClaimId>,
    gists: Vec<BTreeSet<String>>,
}

impl<'m, 'a> Page<'m, 'a> {
    fn new(material: &'m Material<'a>) -> Self {
        Self { material, said: BTreeSet::new(), gists: Vec::new() }
    }

    /// A section repeats the first page only if it would otherwise seem to have found nothing.
    fn section(&mut self, write: fn(&mut Page) -> Vec<Option<Part>>) -> Vec<Part> {
        let parts: Vec<_> = write(self).into_iter().flatten().collect();
        let sentences = parts.iter().flat_map(Part::sentences);
        if sentences.flat_map(|sentence| &sentence.claims).collect::<BTreeSet<_>>().len() > 1 {
            return parts;
        }
        write(&mut Page::new(self.material)).into_iter().flatten().collect()
    }

    /// Whether a claim is printable and adds to what has been said.
    fn is_new(&self, claim: &Claim) -> bool {
        let gist = gist(claim);
        let repeats = |other: &BTreeSet<String>| {
            gist.intersection(other).count() * 5 >= gist.len().max(1) * 4
        };
        !self.said.contains(&claim.id)
            && self.words(claim).split_whitespace().count() <= LONGEST_CLAIM
            && !self.gists.iter().any(repeats)
    }

    fn words(&self, claim: &Claim) -> String {
        voice::reported(claim, self.material).unwrap_or_else(|| claim.text.clone())
    }

    fn say(&mut self, claim: &Claim) -> Sentence {
        self.said.insert(claim.id.clone());
        self.gists.push(gist(claim));
        Sentence { text: stopped(&self.words(claim)), ..restate(claim) }
    }

    fn say_if_new(&mut self, id: &ClaimId) -> Option<Sentence> {
        let claim = self.material.claim(id)?;
        self.is_new(claim).then(|| self.say(claim))
    }

    /// The first claim not yet said. The company's praise of itself comes last.
    fn first_new(&self, findings: Vec<&'a Finding>) -> Option<&'a Claim> {
        let new = findings.into_iter().map(|f| &f.claim).filter(|claim| self.is_new(claim));
        new.min_by_key(|claim| voice::is_boast(claim))
    }

    /// The best claims not yet said, up to a number for each topic.
    fn tell(&mut self, topics: &[(Topic, usize)]) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        for (topic, most) in topics {
            let mut told = Vec::new();
            for _ in 0..*most {
                let next = self.first_new(self.material.topic(*topic));
                told.extend(next.map(|claim| (claim.evidence.first(), self.say(claim))));
            }
            // One passage may lean on the one before it, so a source's order is kept.
            if let [(Some(a), _), (Some(b), _)] = told.as_slice()
                && a.source == b.source
                && a.span > b.span
                && a.span.0 - b.span.0 < NEIGHBOURING_BYTES
            {
                told.reverse();
            }
            sentences.extend(told.into_iter().map(|(_, sentence)| sentence));
        }
        sentences
    }

    /// Like [`Self::tell`], for events that matter only while they are news.
    fn tell_recent(&mut self, topic: Topic, most: usize) -> Vec<Sentence> {
        let findings = self.material.recent(topic);
        findings
            .iter()
            .filter_map(|finding| self.say_if_new(&finding.claim.id))
            .take(most)
            .collect()
    }

    /// Marks as said the claims that a sentence of code's own sums up.
    fn cover(&mut self, sentence: Sentence) -> Sentence {
        self.said.extend(sentence.claims.iter().cloned());
        sentence
    }

    /// Several claims that each give a name, as one sentence.
    fn roll(&mut self, field: Field, opening: &str) -> Option<Sentence> {
        let (names, claims) = self.material.names(field, MOST_NAMES);
        let is_new = claims.iter().any(|id| !self.said.contains(id));
        (names.len() > 1 && is_new)
            .then(|| self.cover(fact(format!("{opening} {}.", list(&names)), claims)))
    }

    /// A paragraph under a bold lead: its conclusion where a rule gives one, else its subject.
    fn paragraph(
        &self,
        lead: Option<Sentence>,
        subject: &str,
        mut body: Vec<Sentence>,
    ) -> Option<Part> {
        if body.is_empty() {
            return None;
        }
        voice::vary(&mut body, self.material.name());
        let lead = lead.unwrap_or_else(|| Sentence::note(subject)).strong();
        Some(Part::paragraph([lead].into_iter().chain(body).collect()))
    }
}

fn gist(claim: &Claim) -> BTreeSet<String> {
    let text = voice::quotation(&claim.text).map_or(claim.text.as_str(), |(_, words)| words);
    let figures = text.split_whitespace().filter(|word| word.contains(char::is_numeric));
    stems(text).into_iter().chain(figures.map(str::to_owned)).collect()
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

fn inference(text: impl Into<String>, claims: Vec<ClaimId>) -> Sentence {
    Sentence::new(SentenceKind::Inference, text, claims)
}

/// The claims that sentences cite, each once.
fn cited(sentences: &[Sentence]) -> Vec<ClaimId> {
    let mut seen = BTreeSet::new();
    sentences.iter().flat_map(|s| &s.claims).filter(|id| seen.insert(*id)).cloned().collect()
}
