//! How far a source is trusted, and the confidence that follows for a claim.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimKind, Source, SourceId, SourceType, Topic};
use briefwire_text::phrases::Words;

/// Higher is stronger. On what it sells and at what price, a company's own page comes first.
pub(crate) fn rank(source_type: SourceType, is_about_offer: bool) -> u8 {
    use SourceType::*;
    match source_type {
        CompanySite if is_about_offer => 5,
        Filing | Api => 4,
        PressRelease | Transcript | CompanySite => 3,
        Dataset | Internal | Interview | Jobs => 2,
        News | Encyclopedia => 1,
        Reviews | Community | Assumption | Calculation => 0,
    }
}

/// The rank of `source` as support for `claim`. On a call only management speaks for the company.
pub(crate) fn rank_for(claim: &Claim, source: &Source) -> u8 {
    let is_about_offer =
        matches!(claim.topic, Topic::PricingTiers | Topic::ProductOverview | Topic::KeyFeatures);
    let is_outsider =
        |it: &str| it.closes_with("analyst|summary|customer") || it.opens_with("analyst");
    let rank = rank(source.source_type, is_about_offer);
    if claim.speaker.as_deref().is_some_and(is_outsider) { rank.min(2) } else { rank }
}

pub(crate) fn confidence<'a>(
    claim: &Claim,
    source: impl Fn(&SourceId) -> Option<&'a Source>,
    accepted: &[Claim],
) -> f64 {
    let value = match claim.kind {
        ClaimKind::Fact => of_fact(claim, source),
        ClaimKind::Estimate | ClaimKind::Inference => {
            let bases = accepted.iter().filter(|base| claim.based_on.contains(&base.id));
            let weakest = bases.map(|base| base.confidence).fold(1.0, f64::min);
            (weakest * 0.75).clamp(0.5, 0.7).min(weakest)
        }
    };
    (value * 100.0).round() / 100.0
}

fn of_fact<'a>(claim: &Claim, source: impl Fn(&SourceId) -> Option<&'a Source>) -> f64 {
    let quoted =
        claim.evidence.iter().filter_map(|quote| Some((source(&quote.source)?, &quote.quote)));
    let mut quoted: Vec<_> = quoted.collect();
    // A reprint has its original's words, and confirms nothing.
    quoted.sort_by_key(|(source, _)| std::cmp::Reverse(rank_for(claim, source)));
    let mut heard: Vec<String> = Vec::new();
    quoted.retain(|(_, quote)| {
        let words =
            format!(" {} ", briefwire_text::prose::words(quote).collect::<Vec<_>>().join(" "));
        let is_new = !heard.iter().any(|other| other.contains(&words) || words.contains(other));
        heard.push(words);
        is_new
    });
    let sources: Vec<&Source> = quoted.into_iter().map(|(source, _)| source).collect();
    let alone = |source: &&Source| match (rank_for(claim, source), source.source_type) {
        _ if source.our_company => 0.9,
        (5, _) => 0.92,
        (4, _) => 0.95,
        (3, SourceType::CompanySite) => 0.8,
        (3, _) => 0.88,
        (2, _) => 0.75,
        (1, _) => 0.65,
        (_, SourceType::Reviews) => 0.55,
        _ => 0.5,
    };
    let best = sources.iter().map(alone).fold(0.0, f64::max);
    // Sources of one type often copy each other, so only another type counts as confirmation.
    let types: BTreeSet<SourceType> = sources.iter().map(|source| source.source_type).collect();
    let corroboration = 0.03 * types.len().saturating_sub(1) as f64;
    let repetition =
        if best < 0.6 { 0.02 * sources.len().saturating_sub(1).min(5) as f64 } else { 0.0 };
    (best + corroboration + repetition).min(0.98)
}
