//! Claims that are nothing but whole lines of a text that the run itself wrote down.

use briefwire_schemas::{Claim, ClaimKind, Finding, RejectionReason, SourceType, Span, Topic};

use super::{Checker, Verdict, fault};

/// The kind of such a claim, and the only type of source that it may quote.
pub(super) fn form_of(topic: Topic) -> Option<(ClaimKind, SourceType)> {
    match topic {
        Topic::Given | Topic::Request => Some((ClaimKind::Fact, SourceType::Interview)),
        Topic::Assumption => Some((ClaimKind::Estimate, SourceType::Assumption)),
        Topic::Calculation => Some((ClaimKind::Estimate, SourceType::Calculation)),
        _ => None,
    }
}

pub(super) fn check(checker: &Checker, Finding { claim, facts, detail }: &Finding) -> Verdict {
    let [evidence] = claim.evidence.as_slice() else {
        return fault(RejectionReason::Ungrounded, "it needs exactly one quote");
    };
    let stored = checker.verified(claim, evidence)?;
    let (before, after) = (
        Span(0, evidence.span.0).of(stored.text),
        Span(evidence.span.1, stored.text.len()).of(stored.text),
    );
    let is_whole = before.ends_with('\n') && (after.is_empty() || after.starts_with('\n'));
    if form_of(claim.topic) != Some((claim.kind, stored.source.source_type)) {
        return fault(
            RejectionReason::Unsupported,
            "its kind or its source does not go with its topic",
        );
    } else if !is_whole || claim.text != evidence.quote || !facts.is_empty() || detail.is_some() {
        return fault(
            RejectionReason::Unsupported,
            "it must be whole lines of its source, word for word",
        );
    }
    Ok(())
}

/// Whether `text` only repeats such a claim.
pub(super) fn is_repeat(text: &str, claim: &Claim) -> bool {
    form_of(claim.topic).is_some() && claim.text == text
}
