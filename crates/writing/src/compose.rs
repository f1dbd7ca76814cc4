//! The evidence-only writer. It prints figures and quotes words; it rates nothing and advises nothing.

mod changes;
mod checks;
mod comparison;
mod financial;
mod market;
mod product;
mod quotes;
mod sentiment;
mod summary;
mod team;

use std::collections::BTreeSet;

use briefwire_domain::{
    Claim, ClaimId, ClaimKind, Field, Finding, Paragraph, Part, SectionId, Sector, Sentence,
    SentenceKind, Topic,
};
use briefwire_text::prose::stems;

pub use self::quotes::{ALSO, AMBITIONS};
use crate::material::Material;
use crate::wording::{list, stopped};
use crate::{Prose, tables};

/// The headings of the implications. A landscape finds each list by its heading.
pub const CHANGES: &str = "What changed lately, largest first";
pub const COMPARISON: &str = "Against our own figures";
pub const CHECKS: &str = "What to verify";

/// A longer claim is a pasted passage, which a director should not have to read.
const LONGEST_CLAIM: usize = 75;
const NEIGHBOURING_BYTES: usize = 1_000;
const MOST_NAMES: usize = 8;

pub fn compose(material: &Material) -> Prose {
    // The first page has first choice of claims.
    let mut page = Page::new(material);
    Prose::from([
        (SectionId::ExecutiveSummary, summary::write(&mut page)),
        (SectionId::Implications, implications(&mut page)),
        (SectionId::Product, page.section(SectionId::Product, product::write)),
        (SectionId::Market, page.section(SectionId::Market, market::write)),
        (SectionId::Financial, page.section(SectionId::Financial, financial::write)),
        (SectionId::Team, page.section(SectionId::Team, team::write)),
        (SectionId::Sentiment, page.section(SectionId::Sentiment, sentiment::write)),
    ])
}

fn implications(page: &mut Page) -> Vec<Part> {
    let lists = [
        (CHANGES, changes::largest(page)),
        (COMPARISON, comparison::items(page.material)),
        (CHECKS, checks::items(page.material)),
    ];
    let headed = |(heading, items): (&str, Vec<Vec<Sentence>>)| {
        let items = items.into_iter().map(|sentences| Paragraph { sentences }).collect();
        let ordered = heading == CHANGES;
        [Part::Heading { text: heading.to_owned() }, Part::List { ordered, items }]
    };
    lists.into_iter().filter(|(_, items)| !items.is_empty()).flat_map(headed).collect()
}

/// For each group, its best claims up to a number for each topic. None is said twice.
pub fn points<const N: usize>(
    material: &Material,
    groups: [&[(Topic, usize)]; N],
) -> [Vec<Sentence>; N] {
    let mut page = Page::new(material);
    groups.map(|topics| page.tell(topics))
}

/// Recent deals and other events, largest first.
pub fn news(material: &Material) -> Vec<Sentence> {
    changes::news(&mut Page::new(material))
}

/// Whether this claim is among the largest changes, or is set against the reader's own figures.
pub fn is_prominent(material: &Material, claim: &ClaimId) -> bool {
    let items = [changes::largest(&mut Page::new(material)), comparison::items(material)];
    items.iter().flatten().flatten().any(|sentence| sentence.claims.contains(claim))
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

    /// Its prose does not recite its tables.
    fn section(&mut self, id: SectionId, write: fn(&mut Page) -> Vec<Option<Part>>) -> Vec<Part> {
        let tables = tables::of(id, self.material);
        let cells = tables.iter().flat_map(Part::sentences);
        self.said.extend(cells.flat_map(|cell| cell.claims.clone()));
        write(self).into_iter().flatten().collect()
    }

    /// The first wording for a firm that sells products, the second for a bank, utility or the like.
    fn by_sector<'s>(&self, ordinary: &'s str, other: &'s str) -> &'s str {
        if self.material.target.sector == Sector::General { ordinary } else { other }
    }

    /// Whether a claim is printable and adds to what has been said.
    fn is_new(&self, claim: &Claim) -> bool {
        let gist = gist(claim);
        let repeats = |other: &BTreeSet<String>| {
            gist.intersection(other).count() * 5 >= gist.len().max(1) * 4
        };
        // Lawyers word a merger at length, and it is still the news.
        let is_deal = matches!(claim.topic, Topic::Acquisitions | Topic::RecentEvents);
        !self.said.contains(&claim.id)
            && (is_deal || claim.text.split_whitespace().count() <= LONGEST_CLAIM)
            && !self.gists.iter().any(repeats)
    }

    fn say(&mut self, claim: &Claim) -> Sentence {
        self.said.insert(claim.id.clone());
        self.gists.push(gist(claim));
        restate(claim)
    }

    fn say_if_new(&mut self, id: &ClaimId) -> Option<Sentence> {
        let claim = self.material.claim(id)?;
        self.is_new(claim).then(|| self.say(claim))
    }

    /// The first few of these that are not yet said.
    fn say_first(&mut self, findings: Vec<&Finding>, most: usize) -> Vec<Sentence> {
        findings.iter().filter_map(|it| self.say_if_new(&it.claim.id)).take(most).collect()
    }

    /// The first claim not yet said. The company's praise of itself comes last.
    fn first_new(&self, findings: Vec<&'a Finding>) -> Option<&'a Claim> {
        let new = findings.into_iter().map(|f| &f.claim).filter(|claim| self.is_new(claim));
        new.min_by_key(|claim| quotes::is_boast(claim))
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
        self.say_first(self.material.recent(topic), most)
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
}

/// A paragraph under a bold label, if there is anything to say.
fn labelled(label: &str, mut body: Vec<Sentence>) -> Option<Part> {
    quotes::attribute_once(&mut body);
    let lead = (!body.is_empty()).then(|| Sentence::note(label).strong())?;
    Some(Part::paragraph([lead].into_iter().chain(body).collect()))
}

fn gist(claim: &Claim) -> BTreeSet<String> {
    let text = quotes::words(&claim.text);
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
