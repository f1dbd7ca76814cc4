//! A finished brief as a Google Doc. The bundle is stored already, so a failure here loses nothing.

use briefwire_bus::Bus;
use briefwire_domain::sha256;
use briefwire_protocol::{Delivery, DestinationKind, FailureClass, Output, Payload};
use briefwire_providers::delivery::{Drive, Upload};
use briefwire_runtime::{Task, TaskError, Work};

/// The better first: only the Word file has the charts.
const FORMATS: [(&str, &str); 2] = [
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("md", "text/markdown"),
];

pub struct Exporter {
    pub bus: Bus,
}

impl Work for Exporter {
    async fn work(&self, task: &Task) -> Result<Delivery, TaskError> {
        let Payload::Export(order) = &task.assignment.payload else {
            return Err(TaskError::wrong_payload());
        };
        let owner = task.assignment.binding.owner.as_deref();
        if let Some(user) = owner {
            let chosen = self.bus.destination(user, DestinationKind::Docs).await?;
            if chosen.is_none_or(|chosen| chosen.address != order.folder) {
                let problem = "its folder is not the one that you choose now; download the report";
                return Err(TaskError::new(FailureClass::Settings, problem));
            }
        }
        // A user's report must not land in the Drive of the person whom the operator acts for.
        let acting_for = task.delivery_settings().docs_user.as_deref().filter(|_| owner.is_none());
        let drive = Drive::new(&task.caller(), acting_for)
            .map_err(|error| TaskError::new(FailureClass::Settings, error))?;
        let description = task.workflow()?.description();
        let fitting = FORMATS.into_iter().find_map(|(extension, content_type)| {
            let name = description.file(extension);
            let file = order.artifacts.iter().find(|artifact| artifact.name == name)?;
            (file.blob.size <= Drive::MAX_BYTES).then_some((&file.blob, content_type))
        });
        let (blob, content_type) = fitting.ok_or_else(|| {
            TaskError::new(FailureClass::Input, "the bundle has no file that Drive can convert")
        })?;
        let (run, requested_at) = (&task.attempt.run, task.assignment.binding.requested_at);
        let heading = task.workflow()?.description().heading.to_lowercase();
        let upload = Upload {
            name: &format!("{}: {heading}, {}", order.company_name, requested_at.date_naive()),
            folder: &order.folder,
            tag: &sha256(format!("{run} {requested_at}")),
            content_type,
            content: &task.load_bytes(blob).await?,
        };
        // Each call has a time limit, and a second attempt beside an unfinished upload would duplicate it.
        let _pause = task.deadline.excuse();
        let url = drive.create(&upload).await?;
        Ok(Delivery::complete(Output::Exported { url: url.clone() }, url))
    }
}
