//! From either writer's prose to a draft: tables, notes, the last check and source numbers.

use std::collections::BTreeMap;

use briefwire_domain::{
    ClaimId, Draft, Paragraph, Part, RejectedClaim, SectionId, Sentence, SentenceKind, markdown,
};
use briefwire_evidence::Checker;
use briefwire_writing::draft::{empty_draft, renumber, section};
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::wording::blank;
use briefwire_writing::{Prose, unknowns};

use super::appendix;
use crate::writer::confidence::Confidence;
use crate::writer::{confidence, notes, tables, titles};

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

/// The draft, and the sentences that failed their check and were left out of it. `own` are a template's sections.
pub fn assemble(
    (mut prose, own): (Prose, Vec<(SectionId, String, Vec<Part>)>),
    by: &Authorship,
    fact_base: &FactBase,
    checker: &Checker,
) -> (Draft, Vec<RejectedClaim>) {
    let mut rejected = Vec::new();
    let mut holds = |sentence: &Sentence| {
        sentence.kind == SentenceKind::Note
            || fact_base.check(sentence, checker).map_err(|r| rejected.push(r)).is_ok()
    };
    let mut body = Vec::<(SectionId, Vec<Part>)>::new();
    for id in SectionId::ALL.into_iter().filter(|id| *id != SectionId::Appendix) {
        if let Authorship::Model { kept, .. } = by
            && let Some(parts) = kept.get(&id)
        {
            body.push((id, parts.clone()));
            continue;
        }
        let mut parts = prose.remove(&id).unwrap_or_default();
        let others = SectionId::ALL
            .into_iter()
            .filter(|it| *it > id)
            .flat_map(|it| tables::of(it, fact_base));
        let others = Vec::from_iter(others.chain(body.iter().flat_map(|(_, parts)| parts.clone())));
        parts.retain(|own| {
            id == SectionId::ExecutiveSummary || !others.iter().any(|it| tables::repeats(own, it))
        });
        add_tables(&mut parts, id, by, fact_base);
        parts.extend(notes::contested(id, fact_base));
        parts.retain_mut(|part| drop_failed(part, &mut holds, fact_base));
        drop_bare_headings(&mut parts);
        let age = notes::age(&parts, fact_base);
        match id {
            SectionId::ExecutiveSummary if by.is_by_code(id) => {
                parts.push(Part::paragraph(age.into_iter().chain([notes::unrated()]).collect()));
            }
            SectionId::ExecutiveSummary => {
                let confidence = confidence::note(&parts, by.confidence(), fact_base);
                let notes = confidence.into_iter().chain(age).chain([notes::scale()]);
                parts.push(Part::paragraph(notes.collect()));
            }
            SectionId::Implications if by.is_by_code(id) => {
                parts.extend(unknowns::paragraph(fact_base));
            }
            _ if by.is_evidence_only() => {
                parts.extend(notes::short_closing(id, parts.is_empty(), fact_base));
            }
            _ => parts.extend(notes::closing(id, parts.is_empty(), age, fact_base)),
        }
        body.push((id, parts));
    }
    body.extend(own.iter().map(|(id, _, parts)| (*id, parts.clone())));
    let own_titles = BTreeMap::from_iter(own.into_iter().map(|(id, title, _)| (id, title)));
    (number(body, &own_titles, by, fact_base), rejected)
}

/// The figures open code's financial section, and follow the first paragraph of a model's.
fn add_tables(parts: &mut Vec<Part>, id: SectionId, by: &Authorship, fact_base: &FactBase) {
    let mut tables = tables::of(id, fact_base);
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
fn drop_failed(
    part: &mut Part,
    holds: &mut impl FnMut(&Sentence) -> bool,
    fact_base: &FactBase,
) -> bool {
    let mut in_paragraph = |paragraph: &mut Paragraph| {
        let before = paragraph.sentences.len();
        paragraph.sentences.retain(&mut *holds);
        let is_whole = paragraph.sentences.len() == before;
        notes::date(paragraph, fact_base);
        is_whole || paragraph.sentences.iter().any(|s| s.kind != SentenceKind::Note)
    };
    match part {
        Part::Heading { .. } => true,
        Part::Paragraph(paragraph) => in_paragraph(paragraph),
        Part::List { items, .. } => {
            items.retain_mut(in_paragraph);
            !items.is_empty()
        }
        Part::Table { rows, .. } => {
            for cell in rows.iter_mut().flatten().filter(|cell| !holds(cell)) {
                *cell = blank();
            }
            rows.retain(|row| row.iter().any(|cell| cell.kind != SentenceKind::Note));
            !rows.is_empty()
        }
    }
}

fn number(
    mut body: Vec<(SectionId, Vec<Part>)>,
    own_titles: &BTreeMap<SectionId, String>,
    by: &Authorship,
    fact_base: &FactBase,
) -> Draft {
    body.sort_by_key(|(id, _)| id.place());
    let own =
        fact_base.settle(body.iter_mut().flat_map(|(_, all)| all).flat_map(Part::sentences_mut));
    let all: Vec<_> = fact_base.claims.iter().cloned().chain(own).collect();
    let sentences = body.iter().flat_map(|(_, parts)| parts).flat_map(Part::sentences);
    let in_text = sentences.flat_map(|sentence| &sentence.claims);
    let in_conflict = fact_base.ledger.conflicts.iter().flat_map(|conflict| &conflict.claims);
    let ids: Vec<_> = in_text.chain(in_conflict).cloned().collect();
    let cited = markdown::support(&ids, &all);
    body.sort_by_key(|(id, _)| *id);

    let mut draft = Draft {
        prepared_for: fact_base.profile.and_then(|profile| profile.name.clone()),
        claims: all.clone(),
        evidence_only: by.is_evidence_only(),
        ..empty_draft(fact_base.target.clone(), fact_base.ledger, fact_base.sources)
    };
    draft
        .claims
        .retain(|c| !c.id.has_letter(ClaimId::PROFILE) || cited.iter().any(|k| k.id == c.id));
    let cited_sources = renumber(&mut draft, &ids);
    let section = |id, parts, draft: &Draft| {
        let usual = titles::of(id, draft.evidence_only, fact_base);
        section(id, own_titles.get(&id).map_or(usual, String::as_str), parts, &draft.claims)
    };
    draft.sections = body.into_iter().map(|(id, parts)| section(id, parts, &draft)).collect();
    let listed: Vec<_> =
        draft.claims.iter().filter(|claim| cited.iter().any(|c| c.id == claim.id)).collect();
    let appendix = appendix::write(&draft, &listed, cited_sources, !matches!(by, Authorship::Code));
    draft.sections.push(section(SectionId::Appendix, appendix, &draft));
    draft
}
