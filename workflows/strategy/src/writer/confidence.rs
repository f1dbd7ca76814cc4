//! Confidence by the kinds of source, times the analysis mode's multiplier. No model sets it.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimId, Resolution, Source, SourceType, Topic};

use super::CheckedWork;
use crate::types::{AnalysisMode, ConfidenceMetadata};

const VERIFIED_DOCUMENT: f64 = 1.0;
const CONFIRMED_ANSWER: f64 = 0.8;
const STRUCTURED: f64 = 0.6;
const UNSTRUCTURED: f64 = 0.4;
const THIN_INFERENCE: f64 = 0.2;

pub fn of_evidence(claims: &[&Claim], sources: &[Source]) -> f64 {
    let own = || claims.iter().filter(|claim| claim.topic != Topic::Request);
    let quotes = || own().flat_map(|claim| &claim.evidence);
    let quoted = sources.iter().filter(|source| quotes().any(|quote| quote.source == source.id));
    let types: BTreeSet<SourceType> = quoted.map(|source| source.source_type).collect();
    let is_public = types.iter().any(|kind| !kind.is_private());
    let has = |kinds: &[SourceType]| kinds.iter().any(|kind| types.contains(kind));
    let structured =
        [SourceType::Filing, SourceType::Api, SourceType::Dataset, SourceType::Internal];
    match () {
        () if is_public && has(&[SourceType::Internal]) => VERIFIED_DOCUMENT,
        () if is_public && has(&[SourceType::Interview]) => CONFIRMED_ANSWER,
        () if has(&structured) => STRUCTURED,
        () => UNSTRUCTURED,
    }
}

/// What holds for the whole run.
pub struct ConfidenceScale<'a> {
    pub work: &'a CheckedWork,
    pub mode: AnalysisMode,
}

impl ConfidenceScale<'_> {
    pub fn of_statement(&self, ids: &[ClaimId]) -> f64 {
        self.scaled(self.base(ids))
    }

    /// A judgement on one unstructured claim, or on a contested one, is a thin inference.
    fn base(&self, ids: &[ClaimId]) -> f64 {
        let mut claims = self.work.cited(ids);
        claims.retain(|claim| claim.topic != Topic::Request);
        let conflicts = self.work.ledger.conflicts.iter();
        let mut contested = conflicts.filter(|it| it.resolution == Resolution::Contested);
        let is_contested =
            contested.any(|conflict| conflict.claims.iter().any(|id| ids.contains(id)));
        match of_evidence(&claims, &self.work.sources) {
            score if is_contested || (score <= UNSTRUCTURED && claims.len() < 2) => THIN_INFERENCE,
            score => score,
        }
    }

    fn scaled(&self, base: f64) -> f64 {
        ((base * self.mode.multiplier()).min(1.0) * 100.0).round() / 100.0
    }

    /// `limits` are each a limiting factor, and what would lift it.
    pub fn metadata(
        &self,
        statements: &[Vec<ClaimId>],
        limits: Vec<(String, String)>,
    ) -> ConfidenceMetadata {
        let sum: f64 = statements.iter().map(|ids| self.base(ids)).sum();
        let cited = self.work.cited(&statements.concat());
        let ids = |is_high: bool| {
            let chosen = cited.iter().filter(|claim| (claim.confidence >= STRUCTURED) == is_high);
            chosen.map(|claim| claim.id.clone()).collect()
        };
        let (limiting_factors, mut would_improve_with): (_, Vec<String>) =
            limits.into_iter().unzip();
        would_improve_with.dedup();
        ConfidenceMetadata {
            overall: self.scaled(sum / statements.len().max(1) as f64),
            limiting_factors,
            high_confidence_claims: ids(true),
            low_confidence_claims: ids(false),
            would_improve_with,
        }
    }
}

pub fn in_words(confidence: f64) -> String {
    format!("{} ({confidence:.2})", level_of(confidence))
}

pub fn level_of(confidence: f64) -> &'static str {
    match confidence {
        0.65.. => "high",
        0.35.. => "medium",
        _ => "low",
    }
}
