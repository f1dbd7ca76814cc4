//! One company's brief, under ids that no other company has.

use std::collections::BTreeMap;

use briefwire_corrections::Struck;
use briefwire_domain::{
    ClaimId, Conflict, Draft, Gap, JudgeVerdict, Ledger, Part, Section, SectionId, Source,
    SourceId, Target,
};
use briefwire_protocol::{ChildBrief, Dossier, Report, StoredSource};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::draft::drop_failed;
use briefwire_writing::fact_base::FactBase;

use crate::types;

pub struct Rival {
    /// Its seat's, from 1.
    pub number: usize,
    pub target: Target,
    pub prepared_for: Option<String>,
    pub sources: Vec<Source>,
    /// With the writer's claims and those of the reader's profile.
    pub ledger: Ledger,
    pub verdicts: Vec<JudgeVerdict>,
    /// What people have corrected in its figures.
    pub corrected: Option<String>,
    /// By the landscape's own corrections.
    pub struck: Struck,
    sections: Vec<Section>,
}

/// Those that have a brief, and all their sources. A source that several have read is there once.
pub async fn load(
    task: &Task,
    children: &[ChildBrief],
) -> Result<(Vec<Rival>, Dossier), TaskError> {
    let (mut rivals, mut dossier) = (Vec::new(), Dossier::default());
    for (child, number) in children.iter().zip(1..) {
        let Some(found) = child.found() else { continue };
        let Report { draft, corrections, .. } = task.load(&found.paper).await?;
        let (mut ids, mut sources) = (BTreeMap::new(), Vec::new());
        for stored in task.load::<Vec<StoredSource>>(&found.sources).await? {
            let own_id = stored.source.id.clone();
            let source = shelve(&mut dossier, stored);
            ids.insert(own_id, source.id.clone());
            sources.push(source);
        }
        let mut rival = Rival {
            corrected: corrections.on_figures(),
            ..Rival::new(number, draft, &ids, sources)
        };
        let own = task.assignment.binding.corrections.of_company(rival.name());
        let Ledger { findings, conflicts, .. } = &mut rival.ledger;
        rival.struck = briefwire_corrections::strike([&mut *findings], &own, &dossier);
        let stands = |id: &ClaimId| findings.iter().any(|it| it.claim.id == *id);
        conflicts.retain(|it| it.claims.iter().all(stands));
        for section in &mut rival.sections {
            // A table keeps its shape, and a question its place.
            let is_asked_for = section.id.is_asked_for();
            section.parts.retain_mut(|part| {
                drop_failed(part, &mut |it| it.claims.iter().all(stands)) || is_asked_for
            });
        }
        rivals.push(rival);
    }
    let names = Vec::from_iter(rivals.iter().map(Rival::name));
    let aliases = names.iter().map(|name| name.to_string()).collect();
    dossier.target = Target { name: types::title(&names), aliases, ..Target::default() };
    Ok((rivals, dossier))
}

fn shelve(dossier: &mut Dossier, mut stored: StoredSource) -> Source {
    let is_same = |known: &&StoredSource| {
        let (known, new) = (&known.source, &stored.source);
        known.sha256 == new.sha256
            && *known == Source { id: known.id.clone(), fetched: known.fetched, ..new.clone() }
    };
    if let Some(known) = dossier.sources.iter().find(is_same) {
        return known.source.clone();
    }
    stored.source.id = SourceId::new(dossier.sources.len() + 1);
    dossier.sources.push(stored.clone());
    stored.source
}

impl Rival {
    fn new(
        number: usize,
        mut draft: Draft,
        source_ids: &BTreeMap<SourceId, SourceId>,
        sources: Vec<Source>,
    ) -> Self {
        let rename = |id: &mut ClaimId| *id = id.of_company(number);
        let mut findings = Vec::from_iter(draft.claims.iter().map(|claim| draft.finding(claim)));
        for finding in &mut findings {
            let claim = &mut finding.claim;
            claim.based_on.iter_mut().chain([&mut claim.id]).for_each(rename);
            finding.facts.iter_mut().map(|fact| &mut fact.claim).for_each(rename);
            for evidence in &mut claim.evidence {
                evidence.source =
                    source_ids.get(&evidence.source).unwrap_or(&evidence.source).clone();
            }
        }
        draft
            .conflicts
            .iter_mut()
            .flat_map(|it| it.claims.iter_mut().chain(&mut it.preferred))
            .for_each(rename);
        let parts = draft.sections.iter_mut().flat_map(|section| &mut section.parts);
        parts
            .flat_map(Part::sentences_mut)
            .flat_map(|sentence| &mut sentence.claims)
            .for_each(rename);
        let Draft { target, prepared_for, sections, conflicts, gaps, agents, verdicts, .. } = draft;
        Self {
            number,
            target,
            prepared_for,
            sources,
            verdicts,
            corrected: None,
            struck: Struck::default(),
            sections,
            ledger: Ledger { findings, conflicts, gaps, agents },
        }
    }

    pub fn name(&self) -> &str {
        &self.target.name
    }

    pub fn fact_base(&self) -> FactBase<'_> {
        FactBase::new(&self.target, &self.sources, &self.ledger, None)
    }

    pub fn parts(&self, id: SectionId) -> &[Part] {
        self.sections.iter().find(|it| it.id == id).map_or(&[], |section| &section.parts)
    }

    /// Each says whose it is.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict> {
        self.ledger
            .conflicts
            .iter()
            .map(|it| Conflict { note: format!("{}: {}", self.name(), it.note), ..it.clone() })
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        self.ledger
            .gaps
            .iter()
            .map(|it| Gap { reason: format!("{}: {}", self.name(), it.reason), ..it.clone() })
    }
}
