//! SWOT by a model, and the coherence flags by code.

use briefwire_agent::{Judged, unusable};
use briefwire_domain::Argued;
use briefwire_protocol::{Delivery, Output};
use briefwire_runtime::{Task, TaskError};
use serde_json::json;

use super::{CheckedWork, coherence, prompt};
use crate::types::{Digest, Notes, NotesBody, StoredNotes, Swot, SwotItem};

pub async fn draw(task: &Task, work: &CheckedWork) -> Result<Delivery, TaskError> {
    let flags = coherence::flags(&work.lenses);
    let blocks = [("analyses", &json!(work.lenses), 55), ("flags", &json!(flags), 5)];
    let asked = (include_str!("../../prompts/writer/swot.md"), "Give the SWOT.");
    let Judged { output: swot, rejected, verdicts } =
        prompt::ask::<Swot<SwotItem>>(task, work, asked, &blocks, &[]).await?;
    let statements = swot.citations().len();
    if statements == 0 {
        return Err(unusable("nothing of the SWOT passed the check", &rejected));
    }
    let note = format!("statements: {statements}, coherence flags: {}", flags.len());
    let (findings, sources, gaps) = Default::default();
    let notes = task
        .store(&Notes {
            findings,
            sources,
            gaps,
            verdicts,
            read: Default::default(),
            body: NotesBody::Swot { swot, flags },
        })
        .await?;
    let output =
        Output::own(&StoredNotes { notes, digest: Digest { statements, ..Digest::default() } });
    Ok(Delivery { rejected, ..Delivery::complete(output, note) })
}
