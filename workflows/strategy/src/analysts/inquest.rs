//! Ask, check, give the model one chance to mend its analysis, and have its facts read again.

use briefwire_agent::support;
use briefwire_domain::{Argued, Claim, RejectedClaim};
use briefwire_evidence::Passage;
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_text::prose::estimate_tokens;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::docket::{Docket, Reply};
use super::sheet::Sheet;

pub const COMMON: &str = include_str!("../../prompts/analysts/common.md");

pub trait Analysis: Argued + JsonSchema + DeserializeOwned + Clone + Send + 'static {}
impl<T: Argued + JsonSchema + DeserializeOwned + Clone + Send + 'static> Analysis for T {}

pub struct Inquest<T> {
    pub analysis: T,
    /// What the model was shown.
    pub passages: Vec<Passage>,
}

pub async fn hold<T: Analysis>(
    task: &Task,
    instructions: &str,
    sheet: &Sheet,
    docket: &mut Docket,
) -> Result<Inquest<T>, TaskError> {
    let system = format!("{COMMON}\n{instructions}");
    let (old_findings, old_rejections) = (docket.findings.len(), docket.rejected.len());
    let (mut best, fallen) = ask::<T>(task, &system, sheet, &[], docket).await?;
    if fallen > 0 {
        let failures = docket.rejected.get(old_rejections..).unwrap_or_default().to_vec();
        let size = |inquest: &Inquest<T>| inquest.analysis.citations().len();
        match ask::<T>(task, &system, sheet, &failures, docket).await {
            Ok((second, _)) if size(&second) >= size(&best) => best = second,
            Ok(_) => {}
            // What stands of the first round is worth more than another attempt at both.
            Err(TaskError::Failed(failure)) => {
                tracing::warn!("nothing was mended: {}", failure.message)
            }
            Err(interrupted) => return Err(interrupted),
        }
    }
    let new: Vec<&Claim> = docket.findings.iter().skip(old_findings).map(|it| &it.claim).collect();
    let readings = support::read(task, &task.required_model()?, &new, &docket.library).await?;
    readings.apply(&mut docket.findings, &mut docket.rejected);
    docket.sift(&mut best.analysis);
    Ok(best)
}

/// Also gives how many statements fell.
async fn ask<T: Analysis>(
    task: &Task,
    system: &str,
    sheet: &Sheet,
    failures: &[RejectedClaim],
    docket: &mut Docket,
) -> Result<(Inquest<T>, usize), TaskError> {
    let model = task.required_model()?;
    let budget = model.input_budget().saturating_sub(estimate_tokens(system));
    let (user, passages) = sheet.write(docket, failures, budget);
    task.progress(format!("asking the model about {} passages", passages.len())).await;
    let reply: Reply<T> = model.ask(system, &user).await?;
    let mut extended = docket.clone();
    let (extended, outcome) = blocking(move || {
        let (analysis, fallen) = extended.take(reply, &passages);
        (extended, (Inquest { analysis, passages }, fallen))
    })
    .await?;
    *docket = extended;
    Ok(outcome)
}
