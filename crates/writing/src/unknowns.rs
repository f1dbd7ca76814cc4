//! What the documents did not give, said once for a whole evidence-only brief.

use briefwire_domain::{Part, Sentence, SourceType, not_found};

use crate::material::Material;
use crate::notes::UNKNOWN;
use crate::wording::{counted, list};

/// What follows a document's name in a gap that says why not all of it was read.
const UNREAD: [&str; 3] = [" could not be read", " was read in part", not_found::NOT_ENGLISH];
const MOST_NAMED: usize = 3;

pub fn paragraph(material: &Material) -> Option<Part> {
    let notes = [missing(material), unread(material), one_voice(material)];
    let mut notes = notes.into_iter().flatten().map(Sentence::note).peekable();
    notes.peek()?;
    Some(Part::paragraph([Sentence::note(UNKNOWN).strong()].into_iter().chain(notes).collect()))
}

/// All that the analysts did not find, as one sentence.
pub fn missing(material: &Material) -> Option<String> {
    let reasons = material.ledger.gaps.iter().map(|gap| gap.reason.as_str());
    let documents = material.sources.iter().filter(|source| !source.our_company).count();
    not_found::sentence(documents, &Vec::from_iter(reasons.flat_map(not_found::things)))
}

fn unread(material: &Material) -> Option<String> {
    let name = |reason: &'_ str| {
        UNREAD.iter().find_map(|words| Some(reason.split_once(words)?.0.to_owned()))
    };
    let mut names: Vec<_> = material.ledger.gaps.iter().filter_map(|it| name(&it.reason)).collect();
    names.sort();
    names.dedup();
    let named = match names.len() {
        0 => return None,
        1..=MOST_NAMED => list(&names),
        many => counted(many, "document"),
    };
    Some(format!("Some or all of {named} could not be read; the appendix says why."))
}

fn one_voice(material: &Material) -> Option<String> {
    use SourceType::*;
    let claims = material.ledger.findings.iter().map(|finding| &finding.claim);
    let mut sources = claims.flat_map(|claim| material.sources_of(claim)).peekable();
    sources.peek()?;
    sources
        .all(|it| matches!(it.source_type, Filing | PressRelease | Transcript | CompanySite))
        .then(|| "Everything here is the company's own account.".to_owned())
}
