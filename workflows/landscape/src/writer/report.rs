//! A landscape as it is put together: checked once more, and its sources numbered.

mod sections;

use std::collections::BTreeMap;

use briefwire_domain::comparison::{CompanyClaims, Row};
use briefwire_domain::{
    Area, Draft, Part, RejectedClaim, SectionId, Sentence, SentenceKind, Source, Target,
};
use briefwire_evidence::{Checker, ComparisonChecker};
use briefwire_protocol::{ChildBrief, Template, slug};
use briefwire_writing::Inputs;
use briefwire_writing::draft::{drop_failed, empty_draft, renumber, section};
use briefwire_writing::wording::SEARCHED;

use super::findings::{self, Item};
use super::overview::Overview;
use super::rival::Rival;
use super::{battlecard, flags, matrix};
use crate::types::{Battlecard, Coverage, Depth, LandscapeDraft, Member, Study};

/// An analyst's confidence under this, or fewer claims than this, is thin coverage.
const SOLID_CONFIDENCE: f64 = 0.6;
const SOLID_CLAIMS: usize = 5;

pub struct ReportBuilder {
    /// It has no sections yet.
    pub draft: Draft,
    pub members: Vec<Member>,
    pub overviews: Vec<Overview>,
    pub findings: Vec<Item>,
    pub actions: Vec<Item>,
    pub is_by_model: bool,
    pub rejected: Vec<RejectedClaim>,
    /// What the table's flags mean.
    pub notes: Vec<String>,
    /// The feature matrix and a template's sections, with their titles.
    matrices: Vec<(SectionId, String, Vec<Part>)>,
    team_rows: Vec<String>,
    /// One for each source; empty where no claim quotes it.
    texts: Vec<String>,
}

impl ReportBuilder {
    pub fn new(
        children: &[ChildBrief],
        rivals: &[Rival],
        template: Option<Template>,
        inputs: Inputs,
    ) -> Self {
        let Inputs { dossier, ledger, sources, texts } = inputs;
        let overview = |rival: &Rival| {
            let all = sources.iter().zip(texts.iter().map(String::as_str));
            let own = all.filter(|(it, _)| rival.sources.contains(it));
            Overview::of(rival, &Checker::new(&rival.target, own))
        };
        let overviews = Vec::from_iter(rivals.iter().map(overview));
        let row = |it: &Overview| Row {
            company: it.name.clone(),
            cells: it.entries.iter().map(|(metric, entry)| (*metric, entry.cell.clone())).collect(),
        };
        let mut comparison = Vec::from_iter(overviews.iter().map(row));
        let notes = flags::mark(&mut comparison);
        let researched =
            |number| rivals.iter().zip(&overviews).find(|(rival, _)| rival.number == number);
        let prepared_for = rivals.iter().find_map(|it| it.prepared_for.clone());
        let mut draft = empty_draft(dossier.target, &ledger, &sources);
        draft.claims.extend(overviews.iter().flat_map(|it| it.calculated.clone()));
        draft.verdicts.extend(rivals.iter().flat_map(|it| it.verdicts.clone()));
        Self {
            members: children
                .iter()
                .zip(1..)
                .filter_map(|(child, number)| member(child, researched(number)))
                .collect(),
            findings: findings::key_findings(&overviews, &comparison),
            actions: findings::actions(&overviews),
            draft: Draft { prepared_for, comparison, ..draft },
            overviews,
            is_by_model: false,
            rejected: Vec::new(),
            notes,
            matrices: matrix::sections(template.as_ref(), rivals),
            team_rows: template.map(|it| it.team_rows).unwrap_or_default(),
            texts,
        }
    }

    /// The companies that have a brief.
    pub fn researched(&self) -> impl Iterator<Item = (&Member, &Overview)> {
        self.members.iter().filter(|it| it.own.error.is_none()).zip(&self.overviews)
    }

    pub fn panel(&self) -> ComparisonChecker<'_> {
        let sources = self.draft.sources.iter().zip(self.texts.iter().map(String::as_str));
        ComparisonChecker::new(&self.draft.target, self.members.iter().map(|it| &it.own), sources)
    }

    /// With the sentences that failed their check and were left out.
    pub fn finish(mut self) -> (LandscapeDraft, Vec<RejectedClaim>) {
        let (mut body, mut battlecards) = (sections::body(&self), self.battlecards());
        body.extend(self.matrices.iter().map(|(id, _, parts)| (*id, parts.clone())));
        body.sort_by_key(|(id, _)| (id.place(), *id));
        let (panel, mut dropped) = (self.panel(), Vec::new());
        let mut holds = |it: &Sentence| {
            it.kind == SentenceKind::Note
                || panel.sentence(it, &self.draft.claims).map_err(|it| dropped.push(it)).is_ok()
        };
        for parts in body
            .iter_mut()
            .map(|(_, parts)| parts)
            .chain(battlecards.iter_mut().map(|it| &mut it.parts))
        {
            parts.retain_mut(|part| drop_failed(part, &mut holds));
        }
        self.rejected.extend(dropped);

        let has_advice = self.overviews.iter().any(|it| !it.implications.is_empty());
        let Self { mut draft, mut members, is_by_model, rejected, matrices, .. } = self;
        draft.evidence_only = !is_by_model && !has_advice;
        let parts = body
            .iter()
            .flat_map(|(_, parts)| parts)
            .chain(battlecards.iter().flat_map(|it| &it.parts));
        let ids = Vec::from_iter(parts.flat_map(Part::sentences).flat_map(|it| it.claims.clone()));
        let earlier = draft.sources.clone();
        let cited = renumber(&mut draft, &ids);
        for id in members.iter_mut().flat_map(|it| &mut it.own.sources) {
            let old = earlier.iter().find(|it| it.id == *id);
            let is_it = |new: &&Source| {
                old.is_some_and(|old| {
                    old.sha256 == new.sha256
                        && **new == Source { id: new.id.clone(), ..old.clone() }
                })
            };
            *id = draft.sources.iter().find(is_it).map_or(id.clone(), |it| it.id.clone());
        }
        body.push((SectionId::Appendix, sections::appendix(&draft, cited, is_by_model)));
        body.sort_by_key(|(id, _)| (id.place(), *id));
        let title =
            |id: SectionId| matrices.iter().find(|it| it.0 == id).map_or(id.title(), |it| &it.1);
        let section = |(id, parts): (SectionId, _)| section(id, title(id), parts, &draft.claims);
        draft.sections = body.into_iter().map(section).collect();
        let (verdicts, cards) =
            (std::mem::take(&mut draft.verdicts), battlecards.iter().flat_map(|it| &it.parts));
        draft.keep_verdicts(&verdicts, cards.flat_map(Part::sentences).cloned().collect());
        (LandscapeDraft { draft, study: Study { companies: members, battlecards } }, rejected)
    }

    fn battlecards(&self) -> Vec<Battlecard> {
        let is_wanted =
            self.draft.sources.iter().any(|it| it.our_company) || !self.team_rows.is_empty();
        let ours = self.draft.prepared_for.as_deref().map(slug);
        let card = |(member, overview): (&Member, &Overview)| Battlecard {
            company: member.name.clone(),
            slug: member.slug.clone(),
            parts: battlecard::parts(overview, &self.matrices),
            team_rows: self.team_rows.clone(),
        };
        let rivals = self.researched().filter(|(it, _)| is_wanted && Some(slug(&it.name)) != ours);
        rivals.map(card).collect()
    }
}

fn member(child: &ChildBrief, researched: Option<(&Rival, &Overview)>) -> Option<Member> {
    let (rival, report) = (researched.map(|(rival, _)| rival), child.report.as_ref()?);
    let claims = || rival.into_iter().flat_map(|it| &it.ledger.findings).map(|it| &it.claim);
    let coverage = |area: Area| {
        let count = claims().filter(|claim| claim.topic.area() == Some(area)).count();
        let confidence = rival
            .and_then(|it| it.ledger.agents.iter().find(|it| it.area == area))
            .map_or(0.0, |it| it.confidence);
        let gaps = rival
            .into_iter()
            .flat_map(|it| &it.ledger.gaps)
            .filter(|gap| gap.section == area.section() && !gap.reason.starts_with(SEARCHED));
        let depth = match count {
            _ if rival.is_none() || !report.delivered.contains(&area.into()) => Depth::Failed,
            0 => Depth::NothingFound,
            SOLID_CLAIMS.. if confidence >= SOLID_CONFIDENCE => Depth::Covered,
            _ => Depth::Thin,
        };
        let gaps = gaps.map(|gap| gap.reason.clone()).collect();
        (area, Coverage { depth, claims: count, confidence, gaps })
    };
    let target = rival.map_or_else(
        || Target { name: child.company.company_name.clone(), ..Target::default() },
        |it| it.target.clone(),
    );
    Some(Member {
        name: target.name.clone(),
        slug: child.company.slug(),
        run_id: report.run_id.clone(),
        reused: report.reused,
        named_by: child.named_by.clone(),
        coverage: BTreeMap::from(Area::ALL.map(coverage)),
        own: CompanyClaims {
            error: child.error().map(str::to_owned),
            target,
            claims: claims()
                .chain(researched.into_iter().flat_map(|(_, it)| &it.calculated))
                .map(|claim| claim.id.clone())
                .collect(),
            sources: rival.into_iter().flat_map(|it| &it.sources).map(|it| it.id.clone()).collect(),
        },
    })
}
