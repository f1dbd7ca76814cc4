//! What code can measure in any draft, and the words that measures are made of.

pub mod citations;
pub mod conflicts;
mod contradictions;

use std::collections::BTreeMap;

use briefwire_domain::{
    Area, Claim, ClaimId, Draft, Paragraph, Part, Section, SectionId, Sentence, SentenceKind,
    markdown,
};
use briefwire_protocol::{Dimension, Scorer, TaskId, WRITER};

const HEDGES: [&str; 7] =
    ["may", "might", "perhaps", "possibly", "unclear", "uncertain", "potentially"];
pub const LONGEST_SENTENCE: usize = 50;

pub struct Scorecard {
    pub measures: BTreeMap<Dimension, Measure>,
    pub has_implications: bool,
    /// Sections that are not there at all, even to say that nothing was found.
    pub missing: Vec<SectionId>,
    /// Statements in the summary, or with a figure, that cannot be traced to a source.
    pub uncited_critical: usize,
}

pub struct Measure {
    pub score: u8,
    pub scorer: Scorer,
    pub faults: Vec<Fault>,
    /// What the reader is told if the draft does not pass.
    pub shortfalls: Vec<String>,
}

/// Something that one agent can fix.
pub struct Fault {
    pub task: TaskId,
    pub claim: Option<ClaimId>,
    pub instruction: String,
    /// It asks an analyst to look again, and not to fix a claim.
    pub is_search: bool,
}

impl Scorecard {
    /// An evidence-only draft keeps the dimensions that apply to it. Code would write it the same
    /// again, so nobody is asked to revise it.
    pub fn suited_to(mut self, draft: &Draft) -> Self {
        if draft.evidence_only {
            self.has_implications = true;
            self.measures.retain(|dimension, _| dimension.applies_to_evidence_only());
            self.measures.values_mut().for_each(|measure| measure.faults.clear());
        }
        self
    }

    /// For every draft after the first: what the analysts did not find when asked is not there.
    /// The scores stay as they are.
    pub fn give_up_searches(&mut self) {
        for measure in self.measures.values_mut() {
            measure.faults.retain(|fault| !fault.is_search);
        }
    }
}

impl Measure {
    pub fn of(score: u8) -> Self {
        Self {
            score: score.clamp(1, 10),
            scorer: Scorer::Code,
            faults: Vec::new(),
            shortfalls: Vec::new(),
        }
    }

    /// Each check is whether it fails, what that costs, and what the writer is told.
    pub fn after<const N: usize>(section: &str, checks: [(bool, u8, &str); N]) -> Self {
        let mut measure = Self::of(10);
        for (_, points, instruction) in checks.into_iter().filter(|(fails, ..)| *fails) {
            measure.deduct(points, Fault::writer(format!("{section}: {instruction}")));
        }
        measure
    }

    pub fn deduct(&mut self, points: u8, fault: impl Into<Option<Fault>>) {
        self.score = self.score.saturating_sub(points).max(1);
        self.faults.extend(fault.into());
    }
}

impl Fault {
    pub fn writer(instruction: impl Into<String>) -> Self {
        Self {
            task: TaskId::of(&WRITER),
            claim: None,
            instruction: instruction.into(),
            is_search: false,
        }
    }

    pub fn analyst(area: Area, instruction: impl Into<String>) -> Self {
        Self { task: TaskId::from(area), ..Self::writer(instruction) }
    }

    pub fn search(area: Area, instruction: impl Into<String>) -> Self {
        Self { is_search: true, ..Self::analyst(area, instruction) }
    }

    pub fn about(self, claim: Option<&ClaimId>) -> Self {
        Self { claim: claim.cloned(), ..self }
    }
}

/// The sections that a director reads: all but the appendix.
pub fn body(draft: &Draft) -> impl Iterator<Item = &Section> {
    draft.sections.iter().filter(|section| section.id != SectionId::Appendix)
}

pub fn parts(draft: &Draft, id: SectionId) -> &[Part] {
    draft.section(id).map_or(&[], |section| &section.parts)
}

/// Paragraphs and list items.
pub fn paragraphs(parts: &[Part]) -> impl Iterator<Item = &Paragraph> {
    parts.iter().flat_map(|part| match part {
        Part::Paragraph(paragraph) => std::slice::from_ref(paragraph),
        Part::List { items, .. } => items.as_slice(),
        Part::Heading { .. } | Part::Table { .. } => &[],
    })
}

/// Whether a sentence speaks of the company, and not of the brief.
pub fn is_statement(sentence: &Sentence) -> bool {
    sentence.kind != SentenceKind::Note
}

/// The claims that sentences cite, and those that they in turn rest on.
pub fn cited<'a>(
    draft: &'a Draft,
    sentences: impl Iterator<Item = &'a Sentence>,
) -> Vec<&'a Claim> {
    let ids: Vec<_> = sentences.flat_map(|sentence| &sentence.claims).cloned().collect();
    markdown::support(&ids, &draft.claims)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn has_any_word(text: &str, wanted: &[&str]) -> bool {
    words(text).any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
}

/// Whether a headline avoids taking a side. "May" is taken for the month.
pub fn is_hedged(headline: &str) -> bool {
    has_any_word(&headline.replace("May", ""), &HEDGES)
        || headline.to_lowercase().contains("it depends")
}

/// Enough of a sentence for its author to find it.
pub fn excerpt(text: &str) -> String {
    let opening: String = text.chars().take(120).collect();
    format!("\"{opening}{}\"", if opening.len() < text.len() { "…" } else { "" })
}
