//! The analysts' reports as one ledger.

use briefwire_evidence::reconcile;
use briefwire_schemas::{AgentConfidence, AnalystReport, Area, Dossier, Gap, Ledger};

/// `missing` holds a gap for each analyst that delivered nothing.
pub fn gather(dossier: &Dossier, reports: Vec<AnalystReport>, missing: &[Gap]) -> Ledger {
    let confidence = |area| reports.iter().find(|r| r.area == area).map(|r| r.output.confidence);
    let agents = Area::ALL
        .map(|area| AgentConfidence { area, confidence: confidence(area).unwrap_or(0.0) })
        .to_vec();

    let mut gaps: Vec<Gap> = Vec::new();
    for gap in missing.iter().chain(reports.iter().flat_map(|r| &r.gaps)).chain(&dossier.gaps) {
        if !gaps.contains(gap) {
            gaps.push(gap.clone());
        }
    }

    let sources: Vec<_> = dossier.sources.iter().map(|stored| stored.source.clone()).collect();
    let findings = reports.into_iter().flat_map(|report| report.findings).collect();
    let (findings, conflicts) = reconcile(findings, &sources);
    Ledger { findings, conflicts, gaps, agents }
}
