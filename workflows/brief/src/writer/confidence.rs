//! How far the verdict can be relied on.

use briefwire_domain::{Part, Resolution, Sentence};
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::wording::list;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::writer::notes::is_dated;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

/// Under this, a claim comes from the press or a forum.
const FIRM_CLAIM: f64 = 0.7;

/// The writer's own confidence, but no more than the claims of its summary allow.
pub fn note(summary: &[Part], stated: Confidence, fact_base: &FactBase) -> Option<Sentence> {
    let prose = summary.iter().filter(|part| matches!(part, Part::Paragraph(_)));
    let verdict = prose.flat_map(Part::sentences).next()?;
    let claims: Vec<_> = verdict.claims.iter().filter_map(|id| fact_base.claim(id)).collect();
    if claims.is_empty() {
        return None;
    }
    let most = |count: usize| count * 2 > claims.len();
    let is_hearsay = most(claims.iter().filter(|claim| claim.confidence < FIRM_CLAIM).count());
    let is_stale = most(claims.iter().filter(|claim| is_dated(claim, fact_base)).count());
    let mut conflicts = fact_base.ledger.conflicts.iter();
    let is_contested = conflicts.any(|c| c.material && c.resolution == Resolution::Contested);
    let limits = [
        (is_hearsay, Confidence::Low, "it rests mainly on second-hand sources"),
        (is_contested, Confidence::Low, "a point that bears on it is contested"),
        (is_stale, Confidence::Medium, "most of its evidence is over a year old"),
        (fact_base.profile.is_none(), Confidence::Medium, "it takes no account of our own offer"),
    ];
    let limits: Vec<_> = limits.into_iter().filter(|(applies, ..)| *applies).collect();
    let level = match limits.iter().map(|(_, level, _)| *level).fold(stated, Ord::min) {
        Confidence::Low => "low",
        Confidence::Medium => "medium",
        Confidence::High => "high",
    };
    let reasons = list(&limits.iter().map(|(.., reason)| *reason).collect::<Vec<_>>());
    let colon = if reasons.is_empty() { "" } else { ": " };
    Some(Sentence::note(format!("Confidence in the verdict is {level}{colon}{reasons}.")))
}
