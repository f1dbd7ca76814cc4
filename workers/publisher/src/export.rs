//! A finished brief as a Google Doc. The bundle is stored already, so a failure here loses nothing.

use briefwire_providers::delivery::{Drive, Upload};
use briefwire_runtime::{Task, TaskError, Work};
use briefwire_schemas::{Delivery, FailureClass, Output, Payload, sha256};

/// The better first: only the Word file has the charts.
const FORMATS: [(&str, &str); 2] = [
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("md", "text/markdown"),
];

pub struct Exporter;

impl Work for Exporter {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Export(order) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        let drive = Drive::new(&task.caller(), task.delivery_settings().docs_user.as_deref())
            .map_err(|error| TaskError::new(FailureClass::Settings, error))?;
        let fitting = FORMATS.into_iter().find_map(|(extension, content_type)| {
            let file = order
                .artifacts
                .iter()
                .find(|artifact| artifact.name == order.workflow.file(extension))?;
            (file.blob.size <= Drive::MAX_BYTES).then_some((&file.blob, content_type))
        });
        let (blob, content_type) = fitting.ok_or_else(|| {
            TaskError::new(FailureClass::Input, "the bundle has no file that Drive can convert")
        })?;
        let (run, requested_at) = (&task.attempt.run, task.assignment.binding.requested_at);
        let upload = Upload {
            name: &format!(
                "{}: {}, {}",
                order.company_name,
                order.workflow.heading().to_lowercase(),
                requested_at.date_naive()
            ),
            folder: &order.folder,
            tag: &sha256(format!("{run} {requested_at}")),
            content_type,
            content: &task.load_bytes(blob).await?,
        };
        // Each call has a time limit, and a second attempt beside an unfinished upload would duplicate it.
        let _excused = task.deadline.excuse();
        let url = drive.create(&upload).await?;
        Ok(Delivery::complete(Output::Exported { url: url.clone() }, url))
    }
}
