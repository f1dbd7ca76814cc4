//! The analysts' reports as one ledger.

use briefwire_domain::{AgentConfidence, Area, Conflict, Finding, Gap, Ledger, Resolution, Source};
use briefwire_evidence::reconcile;
use briefwire_protocol::{AnalystReport, Dossier};
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::gaps::tidy;

use crate::writer::compose::is_prominent;

/// Adds what the analysts' searches found, and how much of each source they read. False if that
/// changes nothing.
pub fn add_found_sources(dossier: &mut Dossier, reports: &[AnalystReport]) -> bool {
    let before = dossier.sources.len();
    reports.iter().for_each(|report| dossier.add_sources(&report.sources));
    reports.iter().for_each(|report| dossier.count_read(report.read.clone()));
    dossier.sources.len() > before || !dossier.read.is_empty()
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
        let fact_base = FactBase::new(&dossier.target, sources, &settled, dossier.profile.as_ref());
        is_prominent(&fact_base, side)
    })
}
