//! What an officer did before, from the biographies in a filing.

use briefwire_schemas::Evidence;

use crate::draft::tidy;
use crate::names::surname;
use crate::pattern::pattern;
use crate::reading::Corpus;

const MAX_WORDS: usize = 45;

pub(super) struct Background {
    /// The source's sentence, with the full name in place of "Ms. Lee".
    pub sentence: String,
    pub role: Option<String>,
    pub evidence: Evidence,
}

/// A job before joining the company if there is one, or else an earlier job.
pub(super) fn of(corpus: &Corpus, name: &str) -> Option<Background> {
    let career = pattern!(
        r"^(?:(?:Prior to|Before) (?:joining )?(?P<firm>[A-Za-z ]+?)",
        r"(?: in [A-Za-z]* ?\d{4})?, |From [A-Za-z\d ]+ to [A-Za-z\d ]+, ",
        r"|Previously, )?",
        r"(?P<who>(?:Mr|Ms|Mrs|Dr)\. (?P<surname>[A-Za-zÀ-ž'’-]+)) ",
        r"(?P<earlier>previously )?(?:served as|was|held|spent|worked (?:at|for",
        r"|as)|co-founded) (?P<role>.+)\.$"
    );
    let wanted = surname(name);
    let filings = corpus.sentences().filter(|(document, sentence)| {
        sentence.own && !document.superseded && sentence.text.contains(". ")
    });
    let candidates = filings.filter_map(|(document, sentence)| {
        let parts = career.captures(sentence.text)?;
        let who = parts.name("who")?;
        let elsewhere = parts
            .name("firm")
            .map(|firm| corpus.is(firm.as_str()) || matches!(firm.as_str(), "us" | "the Company"));
        let is_past = who.start() > 0 || parts.name("earlier").is_some();
        let fits = parts.name("surname")?.as_str().to_lowercase() == wanted
            && is_past
            && elsewhere != Some(false)
            && sentence.text.split(' ').count() < MAX_WORDS
            && !pattern!(r"\b(?:our|we|us|that|this|board)\b|�")
                .is_match(parts.name("role")?.as_str());
        fits.then_some((elsewhere.is_none(), document, sentence, parts))
    });
    let (_, document, sentence, parts) = candidates.min_by_key(|(inside, ..)| *inside)?;
    let role =
        pattern!(r",? (?:from|where|between|since) ").split(parts.name("role")?.as_str()).next();
    let is_office = pattern!(r"\b(?:served as|was) ").is_match(sentence.text);
    Some(Background {
        sentence: tidy(
            &sentence
                .text
                .replacen(parts.name("who")?.as_str(), name, 1)
                .replace("joining us", &format!("joining {}", corpus.name())),
        ),
        role: role.filter(|_| is_office).map(tidy),
        evidence: document.evidence(sentence.span),
    })
}
