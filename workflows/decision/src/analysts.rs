//! The analysts of a decision: the ranking, and the two passes of each framework. Start with
//! `CitableClaims`, which is all that any of them may cite.

mod apply;
mod assess;
mod assumptions;
mod citable;
mod grounding;
mod merge;
mod rank;
mod relevance;

use briefwire_protocol::{Delivery, FailureClass, Output};
use briefwire_runtime::{Task, TaskError};

use crate::types::{Case, Delivered, Framework, Step, StepResult};

pub async fn work(task: &Task, step: &Step) -> Result<Delivery, TaskError> {
    match step {
        Step::Rank { case, embedding_model } => rank::frameworks(task, case, embedding_model).await,
        Step::Assess { case, slot } => {
            assess::sufficiency(task, case, &framework_in(task, case, *slot).await?).await
        }
        Step::Merge { case, assessments } => merge::questions(task, case, assessments).await,
        Step::Apply { case, slot } => {
            apply::framework(task, case, &framework_in(task, case, *slot).await?, *slot).await
        }
        Step::Collate { .. } | Step::Write(_) => Err(TaskError::wrong_payload()),
    }
}

async fn framework_in(task: &Task, case: &Case, slot: usize) -> Result<Framework, TaskError> {
    let id = case.frameworks.get(slot).ok_or_else(TaskError::wrong_payload)?;
    let catalog: Vec<Framework> = task.load(&case.material.catalog).await?;
    catalog.into_iter().find(|framework| framework.id == *id).ok_or_else(|| {
        TaskError::new(
            FailureClass::Input,
            format!("there is no framework `{id}` any more; put its file back"),
        )
    })
}

/// A framework's knowledge base, then what to do with it.
fn system(Framework { title, knowledge, .. }: &Framework, instructions: &str) -> String {
    format!("<knowledge_base>\n# {title}\n\n{knowledge}\n</knowledge_base>\n\n{instructions}")
}

fn delivered(outcome: StepResult, notes: String) -> Delivery {
    Delivery::complete(Output::own(&Delivered { outcome }), notes)
}
