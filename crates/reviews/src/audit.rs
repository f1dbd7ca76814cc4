//! Counting again.

use std::collections::BTreeSet;

use briefwire_domain::{Count, Detail, Finding, Span};
use briefwire_text::prose::span_in;

use crate::review;

/// Checks a finding that has `count` against the `text` of the source that it quotes. The error says what is wrong.
pub fn audit(count: &Count, finding: &Finding, text: &str) -> Result<(), String> {
    let Finding { claim, facts, detail } = finding;
    let agrees =
        |detail: &Detail| matches!(detail, Detail::Theme(theme) if *theme == count.theme());
    if claim.text != count.statement() || !facts.is_empty() || !detail.iter().all(agrees) {
        return Err(format!("it says other than its count does: {:?}", count.statement()));
    }
    if !are_whole_and_apart(count, text) {
        return Err("its rule does not count whole tables, or counts some twice".to_owned());
    }
    let (mut matches, mut total) = (0, 0);
    let mut uncounted = BTreeSet::from_iter(claim.evidence.iter().map(|it| it.span));
    review::each(text, &count.records, &count.fields, |review| {
        if review.product_name().map_or(count.includes_unnamed, |name| name == count.product) {
            total += 1;
            if let Some(words) = review.passes(&count.test) {
                matches += 1;
                uncounted.remove(&span_in(text, words));
            }
        }
    });
    let has_one_source = claim.evidence.windows(2).all(|pair| pair[0].source == pair[1].source);
    if (matches, total) != (count.matches, count.total) {
        Err(format!("its rule counts {matches} of {total} reviews in the source"))
    } else if !uncounted.is_empty() || !has_one_source {
        Err("one of its examples is not among the reviews that its rule counts".to_owned())
    } else {
        Ok(())
    }
}

/// Blocks are apart by a blank line, so no rule can pick the rows that suit it.
fn are_whole_and_apart(count: &Count, text: &str) -> bool {
    let spans = Vec::from_iter(count.records.iter().map(|it| it.span()));
    let is_whole = |span: &Span| {
        (span.0 == 0 || Span(0, span.0).of(text).ends_with("\n\n"))
            && (span.1 == text.len() || Span(span.1, text.len()).of(text).starts_with("\n\n"))
    };
    spans.iter().all(is_whole) && spans.windows(2).all(|pair| pair[0].1 <= pair[1].0)
}
