//! From either writer's prose to a draft: tables, notes, the last check and source numbers.

use briefwire_domain::{
    ClaimId, Draft, Paragraph, Part, RejectedClaim, Section, SectionId, Sentence, SentenceKind,
    markdown,
};
use briefwire_evidence::Checker;
use briefwire_writing::material::Material;
use briefwire_writing::numbering::{Numbered, renumber};
use briefwire_writing::{Prose, notes, tables, unknowns};

use super::appendix;
use crate::writer::confidence::Confidence;
use crate::writer::{confidence, parts, titles};

pub enum Authorship {
    Code,
    /// With the sections that code wrote in the model's place.
    Model {
        replaced: Vec<SectionId>,
        /// Finished sections of the last draft.
        kept: Prose,
        confidence: Option<Confidence>,
    },
}

impl Authorship {
    fn is_by_code(&self, section: SectionId) -> bool {
        match self {
            Self::Code => true,
            Self::Model { replaced, .. } => replaced.contains(&section),
        }
    }

    /// Whether code wrote the whole first page.
    pub fn is_evidence_only(&self) -> bool {
        self.is_by_code(SectionId::ExecutiveSummary) && self.is_by_code(SectionId::Implications)
    }

    fn confidence(&self) -> Confidence {
        match self {
            Self::Model { confidence: Some(stated), .. } => *stated,
            _ => Confidence::Medium,
        }
    }
}

/// The draft, and the sentences that failed their check and were left out of it.
pub fn assemble(
    mut prose: Prose,
    by: &Authorship,
    material: &Material,
    checker: &Checker,
) -> (Draft, Vec<RejectedClaim>) {
    let mut rejected = Vec::new();
    let mut holds = |sentence: &Sentence| {
        sentence.kind == SentenceKind::Note
            || material.check(sentence, checker).map_err(|r| rejected.push(r)).is_ok()
    };
    let mut body = Vec::new();
    for id in SectionId::ALL.into_iter().filter(|id| *id != SectionId::Appendix) {
        if let Authorship::Model { kept, .. } = by
            && let Some(parts) = kept.get(&id)
        {
            body.push((id, parts.clone()));
            continue;
        }
        let mut parts = prose.remove(&id).unwrap_or_default();
        add_tables(&mut parts, id, by, material);
        parts.extend(notes::contested(id, material));
        parts.retain_mut(|part| sift(part, &mut holds, material));
        drop_bare_headings(&mut parts);
        let age = notes::age(&parts, material);
        match id {
            SectionId::ExecutiveSummary if by.is_by_code(id) => {
                parts.push(Part::paragraph(age.into_iter().chain([notes::unrated()]).collect()));
            }
            SectionId::ExecutiveSummary => {
                let confidence = confidence::note(&parts, by.confidence(), material);
                let notes = confidence.into_iter().chain(age).chain([notes::scale()]);
                parts.push(Part::paragraph(notes.collect()));
            }
            SectionId::Implications if by.is_by_code(id) => {
                parts.extend(unknowns::paragraph(material));
            }
            _ if by.is_evidence_only() => {
                parts.extend(notes::short_closing(id, parts.is_empty(), material));
            }
            _ => parts.extend(notes::closing(id, parts.is_empty(), age, material)),
        }
        body.push((id, parts));
    }
    (number(body, by, material), rejected)
}

/// The figures open code's financial section, and follow the first paragraph of a model's.
fn add_tables(parts: &mut Vec<Part>, id: SectionId, by: &Authorship, material: &Material) {
    let mut tables = tables::of(id, material);
    tables.retain(|table| !tables::is_replaced(table, id, parts));
    let at = match id {
        SectionId::Financial if by.is_by_code(id) => 0,
        SectionId::Financial => parts.len().min(1),
        _ => parts.len(),
    };
    parts.splice(at..at, tables);
}

fn drop_bare_headings(parts: &mut Vec<Part>) {
    let is_heading = |part: &Part| matches!(part, Part::Heading { .. });
    parts.reverse();
    parts.dedup_by(|earlier, later| is_heading(earlier) && is_heading(later));
    parts.reverse();
    parts.pop_if(|last| is_heading(last));
}

/// Drops the sentences that do not hold and dates the old. False if nothing is left.
fn sift(part: &mut Part, holds: &mut impl FnMut(&Sentence) -> bool, material: &Material) -> bool {
    let mut sift_paragraph = |paragraph: &mut Paragraph| {
        let before = paragraph.sentences.len();
        paragraph.sentences.retain(&mut *holds);
        let is_whole = paragraph.sentences.len() == before;
        notes::date(paragraph, material);
        is_whole || paragraph.sentences.iter().any(|s| s.kind != SentenceKind::Note)
    };
    match part {
        Part::Heading { .. } => true,
        Part::Paragraph(paragraph) => sift_paragraph(paragraph),
        Part::List { items, .. } => {
            items.retain_mut(sift_paragraph);
            !items.is_empty()
        }
        Part::Table { rows, .. } => {
            for cell in rows.iter_mut().flatten().filter(|cell| !holds(cell)) {
                *cell = tables::blank();
            }
            rows.retain(|row| row.iter().any(|cell| cell.kind != SentenceKind::Note));
            !rows.is_empty()
        }
    }
}

fn number(mut body: Vec<(SectionId, Vec<Part>)>, by: &Authorship, material: &Material) -> Draft {
    // Every format prints the implications on the first page, straight after the summary.
    body.sort_by_key(|(id, _)| {
        !matches!(id, SectionId::ExecutiveSummary | SectionId::Implications)
    });
    let own = material.settle(body.iter_mut().flat_map(|(_, all)| all).flat_map(parts::sentences));
    let all: Vec<_> = material.claims.iter().cloned().chain(own).collect();
    let sentences = body.iter().flat_map(|(_, parts)| parts).flat_map(Part::sentences);
    let in_text = sentences.flat_map(|sentence| &sentence.claims);
    let in_conflict = material.ledger.conflicts.iter().flat_map(|conflict| &conflict.claims);
    let ids: Vec<_> = in_text.chain(in_conflict).cloned().collect();
    let cited = markdown::support(&ids, &all);
    body.sort_by_key(|(id, _)| *id);

    let mut claims = all.clone();
    claims.retain(|c| !c.id.has_letter(ClaimId::PROFILE) || cited.iter().any(|k| k.id == c.id));
    let Numbered { sources, cited: cited_sources } =
        renumber(&cited, material.sources, &mut claims);

    let ledger = material.ledger;
    let mut draft = Draft {
        target: material.target.clone(),
        prepared_for: material.profile.and_then(|profile| profile.name.clone()),
        evidence_to: Draft::date_of(sources.iter().take(cited_sources), &cited),
        sections: Vec::new(),
        claims,
        facts: ledger.findings.iter().flat_map(|finding| finding.facts.clone()).collect(),
        details: ledger
            .findings
            .iter()
            .filter_map(|f| Some((f.claim.id.clone(), f.detail.clone()?)))
            .collect(),
        conflicts: ledger.conflicts.clone(),
        gaps: ledger.gaps.clone(),
        sources,
        agents: ledger.agents.clone(),
        evidence_only: by.is_evidence_only(),
        comparison: Vec::new(),
    };
    let section = |id, parts: Vec<Part>, draft: &Draft| Section {
        id,
        title: titles::of(id, draft.evidence_only, material).to_owned(),
        markdown: markdown::render(&parts, &draft.claims),
        parts,
    };
    draft.sections = body.into_iter().map(|(id, parts)| section(id, parts, &draft)).collect();
    let listed: Vec<_> =
        draft.claims.iter().filter(|claim| cited.iter().any(|c| c.id == claim.id)).collect();
    let appendix = appendix::write(&draft, &listed, cited_sources, by);
    draft.sections.push(section(SectionId::Appendix, appendix, &draft));
    draft
}
