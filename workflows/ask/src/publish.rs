//! The bundle of an answer.

use briefwire_protocol::{Delivery, PublishTask, Report};
use briefwire_render::Bundle;
use briefwire_runtime::{Task, TaskError};

use crate::request::title;
use crate::types::{AnswerDraft, AnswerReport};

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let AnswerDraft { question, company, mut outcome, .. } = task.load(&order.draft).await?;
    briefwire_render::publish(task, order, move |report, material| {
        // People may have added to it.
        outcome.answer =
            report.draft.sections.first().map(|it| it.markdown.clone()).unwrap_or_default();
        // It is headed by its question, where a brief has its company.
        let heading = title(&question);
        let shown = Report {
            question: Some(question.clone()).filter(|it| *it != heading),
            company: heading,
            ..report
        };
        let bundle = Bundle::for_screens(&shown, material);
        let report =
            Report { question: Some(question), company: company.unwrap_or_default(), ..shown };
        let name = report.description.file("json");
        bundle.sealed_in(&name, serde_json::json!(AnswerReport { report, outcome }))
    })
    .await
}
