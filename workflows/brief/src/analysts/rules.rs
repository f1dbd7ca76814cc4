//! Each analyst's own rules of evidence, on top of the claim check.

use std::sync::LazyLock;

use briefwire_domain::{
    Area, ClaimKind, Finding, RejectedClaim, RejectionReason, SourceType, Topic,
};
use briefwire_evidence::Library;
use regex::Regex;

static PRIVATE_DETAIL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)\w@[\w-]+\.\w|\d{3}[-. )]+\d{3}[-. ]\d{4}\b|\b(?:his|her) (?:wife|husband|children|home|illness)\b|\bdiagnosed with\b";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn check(finding: &Finding, area: Area, library: &Library) -> Result<(), RejectedClaim> {
    let claim = &finding.claim;
    let quoted = claim.kind == ClaimKind::Fact;
    let quotes_one_of = |types: &[SourceType]| {
        let mut quoted = claim.evidence.iter().filter_map(|it| library.entry(&it.source));
        quoted.any(|entry| types.contains(&entry.source.source_type))
    };
    let broken = match claim.topic {
        topic if topic.area() != Some(area) => "its topic is another analyst's",
        _ if area == Area::Team && PRIVATE_DETAIL.is_match(&claim.text) => {
            "only professional information may be reported"
        }
        _ if !quoted && finding.detail.is_some() => {
            "a plan, a round or an officer must be quoted, not inferred"
        }
        Topic::KeyFeatures
        | Topic::MarketingChannels
        | Topic::CSuite
        | Topic::BoardMembers
        | Topic::RedFlags
            if !quoted =>
        {
            "this topic takes only quoted facts"
        }
        Topic::HiringFocusAreas
            if quoted && !quotes_one_of(&[SourceType::Jobs, SourceType::CompanySite]) =>
        {
            "hiring focus must come from job postings"
        }
        Topic::PositiveThemes | Topic::NegativeThemes
            if !quotes_one_of(&[
                SourceType::Reviews,
                SourceType::Community,
                SourceType::Dataset,
            ]) =>
        {
            "a review theme must quote customers' reviews, not the company or the press"
        }
        _ => return Ok(()),
    };
    Err(RejectedClaim {
        text: claim.text.clone(),
        reason: RejectionReason::Unsupported,
        detail: broken.to_owned(),
    })
}
