//! A model's second reading of the facts that a model wrote. It can remove a claim, never admit one.

use briefwire_domain::{Claim, Finding, RejectedClaim, RejectionReason, Support};
use briefwire_evidence::Library;
use briefwire_runtime::{Model, Task, TaskError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::findings::Findings;
use crate::passages::kind_and_date;
use crate::prompt::{Prompt, fit, inert};
use crate::runner::{ask, budget};

const SYSTEM: &str = include_str!("../prompts/support.md");
/// Claims past this stay unchecked, so that a long reply cannot run up the bill.
const MAX_TOKENS: usize = 3_500;
const MAX_QUOTE_CHARS: usize = 600;

#[derive(Deserialize, JsonSchema)]
struct SupportVerdicts {
    verdicts: Vec<SupportVerdict>,
}

#[derive(Deserialize, JsonSchema)]
struct SupportVerdict {
    number: usize,
    /// Empty if there is none.
    #[serde(default)]
    problem: String,
    verdict: Reading,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reading {
    Supported,
    Unsupported,
}

impl Findings {
    /// Has the model read the chosen claims beside their quotes, and removes those that it faults.
    pub async fn read_again(
        &mut self,
        task: &Task,
        model: &Model,
        is_chosen: impl Fn(&Claim) -> bool,
    ) -> Result<(), TaskError> {
        let chosen = self.findings.iter().map(|it| &it.claim).filter(|claim| is_chosen(claim));
        let entries = Vec::from_iter((1..).zip(chosen).map(|it| entry(it, &self.library)));
        if entries.is_empty() {
            return Ok(());
        }
        task.progress(format!("reading {} of its claims again", entries.len())).await;
        let mut prompt = Prompt::new(budget(model, SYSTEM).min(MAX_TOKENS), "");
        prompt.line(&format!("The company: {}", self.library.target().name));
        let shown = fit(entries, prompt.room(), |(_, entry)| entry);
        shown.iter().for_each(|(_, entry)| prompt.push(entry));
        let mut verdicts = match ask::<SupportVerdicts>(model, SYSTEM, &prompt.finish()).await {
            Ok(reply) => reply.verdicts,
            Err(TaskError::Failed(failure)) => {
                tracing::warn!("claims stay unchecked by the model: {}", failure.message);
                Vec::new()
            }
            Err(interrupted) => return Err(interrupted),
        };
        verdicts.retain(|verdict| shown.iter().any(|(number, _)| *number == verdict.number));
        let mut number = 0;
        self.findings.retain_mut(|Finding { claim, .. }| {
            if !is_chosen(claim) {
                return true;
            }
            number += 1;
            claim.support = Some(match verdicts.iter().rfind(|it| it.number == number) {
                None => Support::Unchecked,
                Some(SupportVerdict { verdict: Reading::Supported, .. }) => Support::Supported,
                Some(SupportVerdict { problem, .. }) => {
                    let (text, reason) = (claim.text.clone(), RejectionReason::Unsupported);
                    let detail = format!("the model's second reading: {problem}");
                    self.rejected.push(RejectedClaim { text, reason, detail });
                    return false;
                }
            });
            true
        });
        Ok(())
    }
}

/// A claim with its quotes, under its number.
fn entry((number, claim): (usize, &Claim), library: &Library) -> (usize, String) {
    let quotes = claim.evidence.iter().filter_map(|evidence| {
        let from = kind_and_date(&library.entry(&evidence.source)?.source, "");
        let words = evidence.context.iter().map(|part| &part.quote).chain([&evidence.quote]);
        let shown = words.map(|words| String::from_iter(words.chars().take(MAX_QUOTE_CHARS)));
        let shown = inert(&Vec::from_iter(shown).join(" … "));
        Some(format!("<quote from=\"{from}\">{shown}</quote>\n"))
    });
    (number, format!("\n{number}. {}\n{}", inert(&claim.text), String::from_iter(quotes)))
}
