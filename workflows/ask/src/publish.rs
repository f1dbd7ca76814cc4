//! The bundle of an answer.

use briefwire_protocol::{Delivery, PublishTask, Report};
use briefwire_render::Bundle;
use briefwire_runtime::{Task, TaskError};

use crate::request::title;
use crate::types::{AnswerDraft, AnswerReport};

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let AnswerDraft { question, company, outcome, .. } = task.load(&order.draft).await?;
    briefwire_render::publish(task, order, |report, texts| {
        // It is headed by its question, where a brief has its company.
        let heading = title(&question);
        let shown = Report {
            question: Some(question.clone()).filter(|it| *it != heading),
            company: heading,
            ..report
        };
        let bundle = Bundle::for_screens(&shown, texts);
        let report =
            Report { question: Some(question), company: company.unwrap_or_default(), ..shown };
        let name = report.description.file("json");
        bundle.sealed_in(&name, serde_json::json!(AnswerReport { report, outcome }))
    })
    .await
}
