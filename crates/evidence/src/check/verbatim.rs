//! Claims that are nothing but whole lines of a text that the run itself wrote down.

use briefwire_domain::{ClaimKind, Finding, SourceType, Topic};
use briefwire_text::prose::line_around;

use super::{Checker, Passed, Stored};

/// The kind of such a claim, and the only type of source that it may quote.
pub(super) fn form_of(topic: Topic) -> Option<(ClaimKind, SourceType)> {
    match topic {
        Topic::Given | Topic::Request => Some((ClaimKind::Fact, SourceType::Interview)),
        Topic::Assumption => Some((ClaimKind::Estimate, SourceType::Assumption)),
        Topic::Calculation => Some((ClaimKind::Estimate, SourceType::Calculation)),
        _ => None,
    }
}

pub(super) fn check(checker: &Checker, Finding { claim, facts, detail }: &Finding) -> Passed {
    let [evidence] = claim.evidence.as_slice() else {
        return Err(fault!(Ungrounded, "it needs exactly one quote"));
    };
    let Stored { source, text, .. } = checker.verified(claim, evidence)?;
    let has_form = form_of(claim.topic) == Some((claim.kind, source.source_type));
    require!(has_form, Unsupported, "its kind or its source does not go with its topic")?;
    let is_whole = evidence.span.0 > 0 && line_around(text, evidence.span, 4) == evidence.span;
    let is_bare = claim.text == evidence.quote && facts.is_empty() && detail.is_none();
    require!(
        is_whole && is_bare,
        Unsupported,
        "it must be whole lines of its source, word for word"
    )
}
