//! From an answer's text and claims to its draft.

use std::collections::BTreeSet;

use briefwire_agent::Findings;
use briefwire_agent::analyst::Answer;
use briefwire_domain::markdown::support;
use briefwire_domain::{
    Claim, Field, Finding, Gap, JudgeVerdict, Ledger, Paragraph, Part, PlacesRead, SectionId,
    Sentence,
};
use briefwire_evidence::Passage;
use briefwire_protocol::Dossier;
use briefwire_writing::appendix::{self, note};
use briefwire_writing::draft::{drop_failed, empty_draft, renumber, section};

use super::Matches;
use super::sources::Sources;
use super::written::Written;
use crate::types::{AnswerDraft, DESCRIPTION, FoundPassage, Outcome};

pub const NO_ANSWER: &str = "No answer was found in these documents.";
const MOST_PASSAGES: usize = 10;
/// With fewer, a chart says no more than the sentence does.
const LEAST_CHARTED: usize = 3;

#[derive(Default)]
pub struct Content {
    pub parts: Vec<Part>,
    /// All that the parts may cite.
    pub findings: Vec<Finding>,
    pub verdicts: Vec<JudgeVerdict>,
    pub not_found: Vec<String>,
    /// The passages that a model was shown last, and all that it read.
    pub shown: Vec<Passage>,
    pub read: Option<PlacesRead>,
}

impl Content {
    /// Drops what cites a claim that is no longer among its findings, and states the replacements.
    pub(super) fn take_corrections(&mut self, replacements: Vec<Finding>) {
        let mut stands = |it: &Sentence| {
            it.claims.iter().all(|id| self.findings.iter().any(|it| it.claim.id == *id))
        };
        self.parts.retain_mut(|part| drop_failed(part, &mut stands));
        self.parts.extend(replacements.iter().map(|it| Part::paragraph(vec![it.claim.sentence()])));
        self.parts.extend(self.parts.is_empty().then(|| note(NO_ANSWER)));
        self.findings.extend(replacements);
    }

    /// None if the model wrote an answer and none of it stands.
    pub(super) fn written(
        answer: Answer<Written>,
        checked: Findings,
        matches: &Matches,
    ) -> Option<Self> {
        let mut parts = answer.analysis.into_parts(&checked.claims());
        if parts.is_empty() && answer.fallen > 0 {
            return None;
        }
        parts.extend(parts.is_empty().then(|| note(NO_ANSWER)));
        let Findings { findings, verdicts, not_found, read, .. } = checked;
        let findings = [matches.findings.clone(), findings].concat();
        Some(Self {
            parts,
            findings,
            verdicts,
            not_found,
            shown: answer.passages,
            read: Some(read),
        })
    }
}

/// `found` are the passages that the question itself finds.
pub fn assemble(
    question: String,
    content: Content,
    found: &[Passage],
    sources: Sources,
) -> (AnswerDraft, Dossier) {
    let Content { mut parts, mut findings, verdicts, not_found, shown, read } = content;
    let Sources { library, mut dossier, company, thread, .. } = sources;
    let cited =
        Vec::from_iter(parts.iter().flat_map(Part::sentences).flat_map(|it| it.claims.clone()));
    let claims = Vec::from_iter(findings.iter().map(|it| it.claim.clone()));
    let used = support(&cited, &claims);
    findings.retain(|finding| used.iter().any(|it| it.id == finding.claim.id));
    let quoted = used.iter().flat_map(|claim| &claim.evidence).filter_map(|quote| {
        let holding = shown
            .iter()
            .chain(found)
            .find(|it| it.source == quote.source && it.span.holds(quote.span));
        holding.cloned().or_else(|| library.passage_at(quote))
    });
    // Without a model, the search's order is the only judgement that there is.
    let mut passages =
        Vec::from_iter(quoted.filter(|_| read.is_some()).chain(found.iter().cloned()));
    let mut seen = BTreeSet::new();
    passages.retain(|it| seen.insert((it.source.clone(), it.span)));

    let mut gaps = Vec::from_iter(dossier.gaps.iter().cloned());
    let unanswered = (!not_found.is_empty())
        .then(|| format!("Not found in the passages read: {}.", not_found.join("; ")));
    let unanswered = unanswered.or(cited.is_empty().then(|| NO_ANSWER.to_owned()));
    parts.extend(unanswered.iter().filter(|it| *it != NO_ANSWER).map(note));
    dossier.count_read(read.clone().unwrap_or_default());
    let listed = Vec::from_iter(dossier.sources.iter().map(|it| it.source.clone()));
    let ledger = Ledger { findings, conflicts: Vec::new(), gaps: gaps.clone(), agents: Vec::new() };
    let mut draft = empty_draft(dossier.target.clone(), &ledger, &listed);
    let cited_sources = renumber(&mut draft, &cited);

    let mut closing = vec![Part::Heading { text: "Sources".to_owned() }];
    closing.extend(appendix::sources(&draft, cited_sources, DESCRIPTION.noun));
    if !gaps.is_empty() {
        closing.extend([Part::Heading { text: "Gaps".to_owned() }, appendix::gaps(&draft)]);
    }
    let sections = [
        (SectionId::ExecutiveSummary, "Answer", parts),
        (SectionId::Financial, "Revenue", revenue(&ledger.findings, read.is_some())),
        (SectionId::Basis, "Workings", workings(&draft.claims)),
        (SectionId::Appendix, "Appendix", closing),
    ];
    let filled = sections.into_iter().filter(|(.., parts)| !parts.is_empty());
    draft.sections =
        filled.map(|(id, title, parts)| section(id, title, parts, &draft.claims)).collect();
    draft.keep_verdicts(&verdicts, Vec::new());
    gaps.extend(unanswered.map(|reason| Gap { section: SectionId::ExecutiveSummary, reason }));
    draft.gaps = gaps;

    let renumbered = |Passage { source, span, text }| {
        let entry = library.entry(&source)?;
        let source = draft.sources.iter().find(|it| it.sha256 == entry.source.sha256)?.id.clone();
        Some(FoundPassage { source, page: entry.page_at(span), text })
    };
    let passages = passages.into_iter().take(MOST_PASSAGES).filter_map(renumbered).collect();
    let answer = draft.sections.first().map(|it| it.markdown.clone()).unwrap_or_default();
    let outcome = Outcome { answer, passages, earlier: thread };
    (AnswerDraft { draft, question, company, outcome }, dossier)
}

fn list(items: impl Iterator<Item = Vec<Sentence>>) -> Vec<Part> {
    let items = Vec::from_iter(items.map(|sentences| Paragraph { sentences }));
    Vec::from_iter((!items.is_empty()).then_some(Part::List { ordered: false, items }))
}

/// The renderer draws this section's chart from the revenue that the answer cites.
fn revenue(findings: &[Finding], is_written: bool) -> Vec<Part> {
    let is_revenue = |it: &&Finding| {
        it.claim.figure.is_some() && it.facts.iter().any(|fact| fact.field == Field::Revenue)
    };
    let charted =
        Vec::from_iter(findings.iter().filter(is_revenue).map(|it| vec![it.claim.sentence()]));
    if is_written && charted.len() >= LEAST_CHARTED {
        list(charted.into_iter())
    } else {
        Vec::new()
    }
}

/// Each calculation, with its formula.
fn workings(claims: &[Claim]) -> Vec<Part> {
    list(claims.iter().filter_map(|it| {
        Some(vec![it.sentence(), Sentence::note(format!("Worked out as {}.", it.method.as_ref()?))])
    }))
}
