//! Choosing claims to print in their own words, each once.

pub mod changes;
pub mod quotes;

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimId, Field, Finding, Sector, Sentence, SentenceKind, Topic};
use briefwire_text::prose::stems;

pub use self::quotes::{ALSO, AMBITIONS};
use crate::fact_base::FactBase;
use crate::wording::{list, stopped};

/// The headings of the implications. A landscape finds each list by its heading.
pub const CHANGES: &str = "What changed lately, largest first";
pub const COMPARISON: &str = "Against our own figures";
pub const CHECKS: &str = "What to verify";

/// A longer claim is a pasted passage, which a director should not have to read.
const LONGEST_CLAIM: usize = 75;
const NEIGHBOURING_BYTES: usize = 1_000;
const MOST_NAMES: usize = 8;

/// For each group, its best claims up to a number for each topic. None is said twice.
pub fn points<const N: usize>(
    fact_base: &FactBase,
    groups: [&[(Topic, usize)]; N],
) -> [Vec<Sentence>; N] {
    let mut composer = Composer::new(fact_base);
    groups.map(|topics| composer.tell(topics))
}

/// Recent deals and other events, largest first.
pub fn news(fact_base: &FactBase) -> Vec<Sentence> {
    changes::news(&mut Composer::new(fact_base))
}

/// The facts, and which of them have been printed so far.
pub struct Composer<'m, 'a> {
    pub fact_base: &'m FactBase<'a>,
    pub used: BTreeSet<ClaimId>,
    gists: Vec<BTreeSet<String>>,
}

impl<'m, 'a> Composer<'m, 'a> {
    pub fn new(fact_base: &'m FactBase<'a>) -> Self {
        Self { fact_base, used: BTreeSet::new(), gists: Vec::new() }
    }

    /// The first wording for a firm that sells products, the second for a bank, utility or the like.
    pub fn by_sector<'s>(&self, ordinary: &'s str, other: &'s str) -> &'s str {
        if self.fact_base.target.sector == Sector::General { ordinary } else { other }
    }

    /// Whether a claim is printable and adds to what has been said.
    pub fn is_new(&self, claim: &Claim) -> bool {
        let gist = gist(claim);
        let repeats = |other: &BTreeSet<String>| {
            gist.intersection(other).count() * 5 >= gist.len().max(1) * 4
        };
        // Lawyers word a merger at length, and it is still the news.
        let is_deal = matches!(claim.topic, Topic::Acquisitions | Topic::RecentEvents);
        !self.used.contains(&claim.id)
            && (is_deal || claim.text.split_whitespace().count() <= LONGEST_CLAIM)
            && !self.gists.iter().any(repeats)
    }

    pub fn say(&mut self, claim: &Claim) -> Sentence {
        self.used.insert(claim.id.clone());
        self.gists.push(gist(claim));
        restate(claim)
    }

    pub fn say_if_new(&mut self, id: &ClaimId) -> Option<Sentence> {
        let claim = self.fact_base.claim(id)?;
        self.is_new(claim).then(|| self.say(claim))
    }

    /// The first few of these that are not yet said.
    pub fn say_first(&mut self, findings: Vec<&Finding>, most: usize) -> Vec<Sentence> {
        findings.iter().filter_map(|it| self.say_if_new(&it.claim.id)).take(most).collect()
    }

    /// The first claim not yet said. The company's praise of itself comes last.
    pub fn first_new(&self, findings: Vec<&'a Finding>) -> Option<&'a Claim> {
        let new = findings.into_iter().map(|f| &f.claim).filter(|claim| self.is_new(claim));
        new.min_by_key(|claim| quotes::is_boast(claim))
    }

    /// The best claims not yet said, up to a number for each topic.
    pub fn tell(&mut self, topics: &[(Topic, usize)]) -> Vec<Sentence> {
        let mut sentences = Vec::new();
        for (topic, most) in topics {
            let mut told = Vec::new();
            for _ in 0..*most {
                let next = self.first_new(self.fact_base.topic(*topic));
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
    pub fn tell_recent(&mut self, topic: Topic, most: usize) -> Vec<Sentence> {
        self.say_first(self.fact_base.recent(topic), most)
    }

    /// Marks as said the claims that a sentence of code's own sums up.
    pub fn cover(&mut self, sentence: Sentence) -> Sentence {
        self.used.extend(sentence.claims.iter().cloned());
        sentence
    }

    /// Several claims that each give a name, as one sentence.
    pub fn roll(&mut self, field: Field, opening: &str) -> Option<Sentence> {
        let (names, claims) = self.fact_base.names(field, MOST_NAMES);
        let is_new = claims.iter().any(|id| !self.used.contains(id));
        (names.len() > 1 && is_new)
            .then(|| self.cover(fact(format!("{opening} {}.", list(&names)), claims)))
    }
}

fn gist(claim: &Claim) -> BTreeSet<String> {
    let text = quotes::words(&claim.text);
    let figures = text.split_whitespace().filter(|word| word.contains(char::is_numeric));
    stems(text).into_iter().chain(figures.map(str::to_owned)).collect()
}

/// A claim in its own words.
pub fn restate(claim: &Claim) -> Sentence {
    Sentence { text: stopped(&claim.text), ..claim.sentence() }
}

pub fn fact(text: String, claims: Vec<ClaimId>) -> Sentence {
    Sentence::new(SentenceKind::Fact, text, claims)
}
