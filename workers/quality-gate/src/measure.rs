//! What code can measure in a draft: one function for each dimension.

mod citations;
mod conflicts;
mod contradictions;
mod coverage;
pub mod decision;
mod evidence_only;
mod implications;
pub mod landscape;
mod readiness;
pub mod strategy;
mod summary;

use std::collections::BTreeMap;

use briefwire_schemas::{
    Area, Claim, ClaimId, Dimension, Draft, Paragraph, Part, Scorer, Section, SectionId, Sentence,
    SentenceKind, TaskId, WRITER, markdown,
};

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

/// Something that one agent can mend.
pub struct Fault {
    pub task: TaskId,
    pub claim: Option<ClaimId>,
    pub instruction: String,
    /// It asks an analyst to look again, and not to mend a claim.
    pub is_search: bool,
}

/// Measures a draft. `texts` holds the stored text of its sources, by their SHA-256.
pub fn measure(draft: &Draft, texts: &BTreeMap<String, String>) -> Scorecard {
    let (rigour, uncited_critical) = citations::rigour(draft, &[], texts);
    if draft.evidence_only {
        let (measures, missing) = (evidence_only::measures(draft, rigour), missing(draft));
        return Scorecard { measures, has_implications: true, missing, uncited_critical }
            .suited_to(draft);
    }
    let measures = BTreeMap::from([
        (Dimension::ExecutiveSummaryClarity, summary::clarity(draft)),
        (Dimension::DataCitationRigour, rigour),
        (Dimension::StrategicImplicationSpecificity, implications::specificity(draft)),
        (Dimension::ConflictResolution, conflicts::resolution(draft)),
        (Dimension::Completeness, coverage::completeness(draft)),
        (Dimension::SourceDiversity, coverage::diversity(draft)),
        (Dimension::ConfidenceCalibration, coverage::calibration(draft)),
        (Dimension::BoardReadiness, readiness::readiness(draft)),
    ]);
    let has_implications = implications::are_drawn(draft);
    Scorecard { measures, has_implications, missing: missing(draft), uncited_critical }
}

impl Scorecard {
    /// An evidence-only draft keeps the dimensions that apply to it. Code would write it the same
    /// again, so nobody is asked to revise it.
    fn suited_to(mut self, draft: &Draft) -> Self {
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
    fn after<const N: usize>(section: &str, checks: [(bool, u8, &str); N]) -> Self {
        let mut measure = Self::of(10);
        for (_, points, instruction) in checks.into_iter().filter(|(fails, ..)| *fails) {
            measure.deduct(points, Fault::writer(format!("{section}: {instruction}")));
        }
        measure
    }

    fn deduct(&mut self, points: u8, fault: impl Into<Option<Fault>>) {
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

    fn analyst(area: Area, instruction: impl Into<String>) -> Self {
        Self { task: TaskId::of(area.agent()), ..Self::writer(instruction) }
    }

    fn search(area: Area, instruction: impl Into<String>) -> Self {
        Self { is_search: true, ..Self::analyst(area, instruction) }
    }

    fn about(self, claim: Option<&ClaimId>) -> Self {
        Self { claim: claim.cloned(), ..self }
    }
}

/// The sections that a director reads: all but the appendix.
pub fn body(draft: &Draft) -> impl Iterator<Item = &Section> {
    draft.sections.iter().filter(|section| section.id != SectionId::Appendix)
}

fn missing(draft: &Draft) -> Vec<SectionId> {
    SectionId::ALL.into_iter().filter(|id| parts(draft, *id).is_empty()).collect()
}

fn parts(draft: &Draft, id: SectionId) -> &[Part] {
    draft.section(id).map_or(&[], |section| &section.parts)
}

/// Paragraphs and list items.
fn paragraphs(parts: &[Part]) -> impl Iterator<Item = &Paragraph> {
    parts.iter().flat_map(|part| match part {
        Part::Paragraph(paragraph) => std::slice::from_ref(paragraph),
        Part::List { items, .. } => items.as_slice(),
        Part::Heading { .. } | Part::Table { .. } => &[],
    })
}

/// Whether a sentence speaks of the company, and not of the brief.
fn is_statement(sentence: &Sentence) -> bool {
    sentence.kind != SentenceKind::Note
}

/// The claims that sentences cite, and those that they in turn rest on.
fn cited<'a>(draft: &'a Draft, sentences: impl Iterator<Item = &'a Sentence>) -> Vec<&'a Claim> {
    let ids: Vec<_> = sentences.flat_map(|sentence| &sentence.claims).cloned().collect();
    markdown::support(&ids, &draft.claims)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn has_any_word(text: &str, wanted: &[&str]) -> bool {
    words(text).any(|word| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted)))
}

/// Enough of a sentence for its author to find it.
fn excerpt(text: &str) -> String {
    let opening: String = text.chars().take(120).collect();
    format!("\"{opening}{}\"", if opening.len() < text.len() { "…" } else { "" })
}
