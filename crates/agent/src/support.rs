//! A model's second reading of the facts that a model wrote. It can remove a claim, never admit one.

use std::collections::BTreeMap;

use briefwire_domain::{Claim, ClaimId, Finding, RejectedClaim, RejectionReason, Support};
use briefwire_evidence::Library;
use briefwire_runtime::{Model, Task, TaskError};
use briefwire_text::prose::estimate_tokens;
use schemars::JsonSchema;
use serde::Deserialize;

use super::prompt::inert;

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

/// None for a claim on which the model gave no verdict.
#[derive(Default)]
pub struct Readings(BTreeMap<ClaimId, Option<SupportVerdict>>);

pub async fn read(
    task: &Task,
    model: &Model,
    claims: &[&Claim],
    library: &Library,
) -> Result<Readings, TaskError> {
    if claims.is_empty() {
        return Ok(Readings::default());
    }
    task.progress(format!("reading {} of its claims again", claims.len())).await;
    let user = message(
        claims,
        library,
        model.input_budget().saturating_sub(estimate_tokens(SYSTEM)).min(MAX_TOKENS),
    );
    let verdicts = match model.ask::<SupportVerdicts>(SYSTEM, &user.text).await {
        Ok(reply) => reply.verdicts,
        Err(TaskError::Failed(failure)) => {
            tracing::warn!("claims stay unchecked by the model: {}", failure.message);
            Vec::new()
        }
        Err(interrupted) => return Err(interrupted),
    };
    let mut by_number: BTreeMap<usize, SupportVerdict> = verdicts
        .into_iter()
        .filter(|verdict| verdict.number <= user.claims)
        .map(|verdict| (verdict.number, verdict))
        .collect();
    let outcomes: BTreeMap<ClaimId, Option<SupportVerdict>> = claims
        .iter()
        .zip(1..)
        .map(|(claim, number)| (claim.id.clone(), by_number.remove(&number)))
        .collect();
    Ok(Readings(outcomes))
}

impl Readings {
    pub fn apply(&self, findings: &mut Vec<Finding>, rejected: &mut Vec<RejectedClaim>) {
        findings.retain_mut(|finding| {
            let claim = &mut finding.claim;
            match self.0.get(&claim.id) {
                None => {}
                Some(None) => claim.support = Some(Support::Unchecked),
                Some(Some(SupportVerdict { verdict: Reading::Supported, .. })) => {
                    claim.support = Some(Support::Supported)
                }
                Some(Some(SupportVerdict { verdict: Reading::Unsupported, problem, .. })) => {
                    let detail = format!("the model's second reading: {problem}");
                    rejected.push(RejectedClaim {
                        text: claim.text.clone(),
                        reason: RejectionReason::Unsupported,
                        detail,
                    });
                    return false;
                }
            }
            true
        });
    }
}

struct Message {
    text: String,
    /// How many of the claims it holds.
    claims: usize,
}

fn message(claims: &[&Claim], library: &Library, budget: usize) -> Message {
    let mut message =
        Message { text: format!("The company: {}\n", inert(&library.target().name)), claims: 0 };
    for (claim, number) in claims.iter().zip(1..) {
        let mut entry = format!("\n{number}. {}\n", inert(&claim.text));
        for evidence in &claim.evidence {
            let Some(source) = library.entry(&evidence.source).map(|entry| &entry.source) else {
                continue;
            };
            let words: Vec<&str> = evidence
                .context
                .iter()
                .map(|part| part.quote.as_str())
                .chain([evidence.quote.as_str()])
                .collect();
            let shown: Vec<String> =
                words.iter().map(|words| words.chars().take(MAX_QUOTE_CHARS).collect()).collect();
            let date = source.published.map_or("undated".to_owned(), |date| date.to_string());
            entry += &format!(
                "<quote from=\"{}, {date}\">{}</quote>\n",
                source.source_type.label(),
                inert(&shown.join(" … "))
            );
        }
        if estimate_tokens(&message.text) + estimate_tokens(&entry) > budget {
            break;
        }
        message.text += &entry;
        message.claims = number;
    }
    message
}
