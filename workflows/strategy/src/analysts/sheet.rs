//! The user message of one call, within its budget of tokens.

use briefwire_agent::passages::{fitting, passage_block};
use briefwire_agent::prompt::block;
use briefwire_agent::retrieve;
use briefwire_domain::{Claim, ClaimId, RejectedClaim, SourceType, Topic};
use briefwire_evidence::{Library, Passage};
use briefwire_text::prose::estimate_tokens;

use super::docket::Docket;

const KNOWN_SHARE: usize = 4;
const BACKGROUND_SHARE: usize = 4;
const FAILURES_SHARE: usize = 8;
const MEND: &str = "Your findings that passed are now known, under new ids. Those under <failed> were \
    removed, with every statement that cited one. Give your whole analysis again, mending what the passages \
    support and leaving out the rest. Give as findings only those that are new or mended.";

#[derive(Clone, Default)]
pub struct Sheet {
    pub heading: String,
    /// Further lines of data, under their tag.
    pub background: Option<(&'static str, Vec<String>)>,
    /// Of earlier tasks, the most useful first.
    pub known: Vec<ClaimId>,
    /// The most useful first.
    pub passages: Vec<Passage>,
}

impl Sheet {
    /// The message, and the passages in it in the order of their labels.
    pub fn write(
        &self,
        docket: &Docket,
        failures: &[RejectedClaim],
        budget: usize,
    ) -> (String, Vec<Passage>) {
        let mut text = self.heading.clone();
        if let Some((tag, lines)) = &self.background {
            text += &block(tag, lines.iter().cloned(), budget / BACKGROUND_SHARE);
        }
        let earlier =
            self.known.iter().filter_map(|id| docket.known.iter().find(|it| it.id == *id));
        let known = docket.findings.iter().map(|finding| &finding.claim).chain(earlier);
        let known = known.filter(|claim| claim.topic != Topic::Request);
        text +=
            &block("known", known.map(|claim| line(claim, &docket.library)), budget / KNOWN_SHARE);
        let failure = |it: &RejectedClaim| format!("{} Why it failed: {}", it.text, it.detail);
        text += &block("failed", failures.iter().map(failure), budget / FAILURES_SHARE);
        let request =
            if failures.is_empty() { "Give your findings and your analysis." } else { MEND };
        let room = budget.saturating_sub(estimate_tokens(&text) + estimate_tokens(request));
        let passages = fitting(&docket.library, self.passages.iter().cloned(), room);
        (format!("{text}{}\n{request}", passage_block(&docket.library, &passages)), passages)
    }
}

fn line(claim: &Claim, library: &Library) -> String {
    let entry = claim.evidence.first().and_then(|quote| library.entry(&quote.source));
    let origin = entry.map(|entry| {
        let date = entry.source.published.map(|date| date.format(", %Y-%m").to_string());
        format!(" [{}{}]", entry.source.source_type.label(), date.unwrap_or_default())
    });
    format!("{}{}: {}", claim.id, origin.unwrap_or_default(), claim.text)
}

/// The passages that the queries find, the most worthwhile first. Answers are shown whole elsewhere.
pub fn ranked(library: &Library, queries: &[String]) -> Vec<Passage> {
    let fit = |source_type| match source_type {
        SourceType::Internal => 2.0,
        SourceType::Api | SourceType::Jobs | SourceType::Community => 0.5,
        _ => 1.0,
    };
    let mut passages = retrieve::ranked(library, fit, queries);
    passages.retain(|passage| {
        library
            .entry(&passage.source)
            .is_some_and(|it| it.source.source_type != SourceType::Interview)
    });
    passages
}
