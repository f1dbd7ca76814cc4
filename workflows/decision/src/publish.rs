//! The bundle of a decision.

use briefwire_protocol::{Delivery, PublishTask, Report};
use briefwire_render::Bundle;
use briefwire_runtime::{Task, TaskError};
use serde_json::json;

use crate::types::{DecisionDraft, DecisionReport};

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let DecisionDraft { question, deliberation, .. } = task.load(&order.draft).await?;
    briefwire_render::publish(task, order, |report, material| {
        // It is headed by its question, where a brief has its company.
        let company = deliberation.title.clone();
        let shown = Report {
            question: Some(question.clone()).filter(|it| *it != company),
            company,
            ..report
        };
        let bundle = Bundle::of_report(&shown, material);
        let researched = deliberation.from_run.as_ref().map(|_| shown.draft.target.name.clone());
        let report =
            Report { question: Some(question), company: researched.unwrap_or_default(), ..shown };
        bundle.sealed_in("decision.json", json!(DecisionReport { report, deliberation }))
    })
    .await
}
