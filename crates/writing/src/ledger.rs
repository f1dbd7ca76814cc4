//! The analysts' reports as one ledger.

use std::collections::BTreeSet;

use briefwire_domain::{
    AgentConfidence, Area, Conflict, Finding, Gap, Ledger, Resolution, SectionId, Source,
};
use briefwire_evidence::reconcile;
use briefwire_protocol::{AnalystReport, Dossier};

use crate::compose::is_prominent;
use crate::material::Material;
use crate::wording::list;

const LEFT_OUT: &str = "Left out, being offline or switched off: ";

/// Adds what the analysts' searches found, and says whether there was any.
pub fn add_found_sources(dossier: &mut Dossier, reports: &[AnalystReport]) -> bool {
    let before = dossier.sources.len();
    reports.iter().for_each(|report| dossier.add_sources(&report.sources));
    dossier.sources.len() > before
}

/// `missing` holds a gap for each analyst that delivered nothing.
pub fn gather(dossier: &Dossier, reports: Vec<AnalystReport>, missing: &[Gap]) -> Ledger {
    let confidence = |area| reports.iter().find(|r| r.area == area).map(|r| r.output.confidence);
    let agents = Area::ALL
        .map(|area| AgentConfidence { area, confidence: confidence(area).unwrap_or(0.0) })
        .to_vec();

    let stated = missing.iter().chain(reports.iter().flat_map(|r| &r.gaps)).chain(&dossier.gaps);
    let mut gaps: Vec<Gap> = stated.cloned().collect();

    let sources: Vec<_> = dossier.sources.iter().map(|stored| stored.source.clone()).collect();
    let findings = reports.into_iter().flat_map(|report| report.findings).collect();
    let (findings, conflicts) = reconcile(findings, &sources);
    gaps.retain(|gap| !is_disproved(gap, &findings, &sources));
    let gaps = tidy(gaps, &sources);
    let mut ledger = Ledger { findings, conflicts, gaps, agents };
    mark_material(&mut ledger, dossier, &sources);
    ledger
}

/// All agents' gaps, each once, with one for the pages that were only read as snippets.
pub fn tidy(stated: Vec<Gap>, sources: &[Source]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for gap in stated {
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    join_left_out(&mut gaps);
    gaps.extend(snippets_only(sources));
    gaps
}

/// Each agent lists the services that it left out, and a reader needs one list.
fn join_left_out(gaps: &mut Vec<Gap>) {
    let lists: Vec<Gap> = gaps.extract_if(.., |gap| gap.reason.starts_with(LEFT_OUT)).collect();
    let lists = lists.iter().filter_map(|gap| gap.reason.strip_prefix(LEFT_OUT));
    let names: BTreeSet<_> =
        lists.flat_map(|list| list.trim_end_matches('.').split(", ")).collect();
    if !names.is_empty() {
        let reason = format!("{LEFT_OUT}{}.", Vec::from_iter(names).join(", "));
        gaps.push(Gap { section: SectionId::Appendix, reason });
    }
}

fn snippets_only(sources: &[Source]) -> Option<Gap> {
    let snippets = sources.iter().filter(|s| s.fetched.is_some_and(|fetched| fetched.snippet));
    let hosts = snippets.filter_map(|source| source.url.as_deref()?.split('/').nth(2));
    let hosts: BTreeSet<_> = hosts.map(|host| host.trim_start_matches("www.")).collect();
    let reason = format!(
        "Pages on {} forbid automated reading or could not be fetched, so only their search \
         snippets were read.",
        list(&Vec::from_iter(hosts.iter().copied()))
    );
    (!hosts.is_empty()).then_some(Gap { section: SectionId::Appendix, reason })
}

/// Beside scale, funding and ownership, a contested point is material if either side of it would
/// stand among the largest changes, or be set against the reader's own figures.
pub fn mark_material(ledger: &mut Ledger, dossier: &Dossier, sources: &[Source]) {
    let decisive: Vec<_> = (0..ledger.conflicts.len())
        .map(|at| would_be_prominent(at, ledger, dossier, sources))
        .collect();
    for (conflict, is_decisive) in ledger.conflicts.iter_mut().zip(decisive) {
        conflict.material |= is_decisive;
    }
}

/// Whether a gap says that there is no source of a type, and its section quotes one.
fn is_disproved(gap: &Gap, findings: &[Finding], sources: &[Source]) -> bool {
    let denied =
        |source: &&Source| gap.reason.starts_with(&format!("No {}", source.source_type.label()));
    let claims = findings.iter().map(|f| &f.claim).filter(|claim| claim.section == gap.section);
    let quoted: Vec<_> = claims.flat_map(|claim| &claim.evidence).map(|e| &e.source).collect();
    sources.iter().filter(denied).any(|source| quoted.contains(&&source.id))
}

/// Whether a side of this contested point would be prominent, were that side true.
fn would_be_prominent(at: usize, ledger: &Ledger, dossier: &Dossier, sources: &[Source]) -> bool {
    let is_open = |c: &&Conflict| c.resolution == Resolution::Contested && !c.material;
    let Some(conflict) = ledger.conflicts.get(at).filter(is_open) else { return false };
    conflict.claims.iter().any(|side| {
        let mut settled = ledger.clone();
        if let Some(conflict) = settled.conflicts.get_mut(at) {
            (conflict.resolution, conflict.preferred) = (Resolution::Resolved, Some(side.clone()));
        }
        let material = Material::new(&dossier.target, sources, &settled, dossier.profile.as_ref());
        is_prominent(&material, side)
    })
}
