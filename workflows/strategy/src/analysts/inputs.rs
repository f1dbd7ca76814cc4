//! What an analyst is shown.

use briefwire_agent::prompt::{claim_line, origin};
use briefwire_agent::{Findings, Prompt, retrieve};
use briefwire_domain::{Claim, ClaimId, RejectedClaim, SourceType, Topic};
use briefwire_evidence::{Library, Passage};
use serde_json::Value;

const REPAIR: &str = "Your findings that passed are now known, under new ids. Those under <failed> were \
    removed, with every statement that cited one. Give your whole analysis again, fixing what the passages \
    support and leaving out the rest. Give as findings only those that are new or fixed.";

#[derive(Clone, Default)]
pub struct Inputs {
    pub heading: String,
    /// Further data, under its tag.
    pub background: Option<(&'static str, Value)>,
    /// Of earlier tasks, the most useful first.
    pub known: Vec<ClaimId>,
    /// The most useful first.
    pub passages: Vec<Passage>,
}

impl Inputs {
    /// The message, and the passages in it in the order of their labels.
    pub fn write(
        &self,
        checked: &Findings,
        failures: &[RejectedClaim],
        budget: usize,
    ) -> (String, Vec<Passage>) {
        let mut prompt = Prompt::new(budget, "Give your findings and your analysis.");
        if !failures.is_empty() {
            prompt.ask_for_repair(budget / 8, failures, REPAIR);
        }
        prompt.line(&self.heading);
        if let Some((tag, data)) = &self.background {
            prompt.nested(tag, budget / 4, data);
        }
        let earlier =
            self.known.iter().filter_map(|id| checked.known.iter().find(|it| it.id == *id));
        let known = checked.findings.iter().map(|finding| &finding.claim).chain(earlier);
        let line = |claim: &Claim| {
            let entry = claim.evidence.first().and_then(|it| checked.library.entry(&it.source));
            claim_line(claim, &origin(entry.map(|it| &it.source)), false)
        };
        prompt.block("known", budget / 4, known.filter(|it| it.topic != Topic::Request).map(line));
        let passages = prompt.passages(&checked.library, self.passages.iter().cloned());
        (prompt.finish(), passages)
    }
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
