//! What the documents did not give, said once for a whole evidence-only brief.

use briefwire_domain::{Part, Sentence, SourceType, not_found};

use crate::fact_base::FactBase;
use crate::wording::{UNKNOWN, counted, list};

/// What follows a document's name in a gap that says why not all of it was read.
const UNREAD: [&str; 3] = [" could not be read", " was read in part", not_found::NOT_ENGLISH];
const MOST_NAMED: usize = 3;

pub fn paragraph(fact_base: &FactBase) -> Option<Part> {
    let notes = [missing(fact_base), unread(fact_base), one_voice(fact_base)];
    let mut notes = notes.into_iter().flatten().map(Sentence::note).peekable();
    notes.peek()?;
    Some(Part::paragraph([Sentence::note(UNKNOWN).strong()].into_iter().chain(notes).collect()))
}

/// All that the analysts did not find, as one sentence.
pub fn missing(fact_base: &FactBase) -> Option<String> {
    let reasons = fact_base.ledger.gaps.iter().map(|gap| gap.reason.as_str());
    let documents = fact_base.sources.iter().filter(|source| !source.our_company).count();
    not_found::sentence(documents, &Vec::from_iter(reasons.flat_map(not_found::things)))
}

fn unread(fact_base: &FactBase) -> Option<String> {
    let name = |reason: &'_ str| {
        UNREAD.iter().find_map(|words| Some(reason.split_once(words)?.0.to_owned()))
    };
    let mut names: Vec<_> =
        fact_base.ledger.gaps.iter().filter_map(|it| name(&it.reason)).collect();
    names.sort();
    names.dedup();
    let named = match names.len() {
        0 => return None,
        1..=MOST_NAMED => list(&names),
        many => counted(many, "document"),
    };
    Some(format!("Some or all of {named} could not be read; the appendix says why."))
}

fn one_voice(fact_base: &FactBase) -> Option<String> {
    use SourceType::*;
    let claims = fact_base.ledger.findings.iter().map(|finding| &finding.claim);
    let mut sources = claims.flat_map(|claim| fact_base.sources_of(claim)).peekable();
    sources.peek()?;
    sources
        .all(|it| matches!(it.source_type, Filing | PressRelease | Transcript | CompanySite))
        .then(|| "Everything here is the company's own account.".to_owned())
}
