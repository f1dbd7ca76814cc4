//! The eight dimensions for a brief: one function for each.

mod coverage;
mod evidence_only;
mod implications;
mod readiness;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use briefwire_domain::{Draft, SectionId};
use briefwire_gate::Rubric;
use briefwire_gate::measure::{Scorecard, citations, conflicts, parts};
use briefwire_protocol::Dimension;

pub const RUBRIC: Rubric<Draft> =
    Rubric { measure, instructions: include_str!("../prompts/gate.md"), question: |_| None };

/// Measures a draft. `texts` holds the stored text of its sources, by their SHA-256.
fn measure(draft: &Draft, texts: &BTreeMap<String, String>) -> Scorecard {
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

fn missing(draft: &Draft) -> Vec<SectionId> {
    SectionId::ALL.into_iter().filter(|id| parts(draft, *id).is_empty()).collect()
}
