//! What an analyst is shown.

use briefwire_domain::{Claim, ClaimId, RejectedClaim, Topic};
use briefwire_evidence::Passage;
use serde_json::Value;

use crate::prompt::{claim_line, origin};
use crate::tools::Tools;
use crate::{Findings, Prompt, Reader};

const REPAIR: &str = "Your findings that passed are now known, under new ids. Those under <failed> were \
    removed, with every statement that cited one. Give your whole analysis again, fixing what the passages \
    support and leaving out the rest. Give as findings and calculations only those that are new or fixed.";
/// Of the first message, where each further step sends it again, and of the repair that follows.
const OPENING_TOKENS: usize = 7_500;

#[derive(Clone, Default)]
pub struct Inputs {
    pub heading: String,
    /// Further data, under its tag.
    pub background: Option<(&'static str, Value)>,
    /// Of earlier tasks, the most useful first.
    pub known: Vec<ClaimId>,
    /// The most useful first.
    pub passages: Vec<Passage>,
    /// What it may send as it reads on with tools, at the standard depth. With none it gets no tools.
    pub reading_tokens: Option<usize>,
}

impl Inputs {
    /// The message, whose passages `reader` then has. A repair shows the `failures`, and first the
    /// passages that were `quoted`.
    pub(super) fn write(
        &self,
        checked: &Findings,
        reader: &mut Reader,
        (failures, quoted): (&[RejectedClaim], Vec<Passage>),
        budget: usize,
    ) -> String {
        let has_tools = failures.is_empty() && reader.effort().is_some();
        let budget = if reader.effort().is_some() { budget.min(OPENING_TOKENS) } else { budget };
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
        if has_tools {
            reader.list_documents(&mut prompt, budget / 5);
        }
        reader.show_in(&mut prompt, [quoted, self.passages.clone()].concat());
        prompt.finish()
    }
}
