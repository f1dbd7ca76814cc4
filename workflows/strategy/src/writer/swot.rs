//! SWOT by a model, and the coherence flags by code.

use briefwire_domain::{Argued, outline};
use briefwire_protocol::{Delivery, FailureClass, Output};
use briefwire_runtime::{Task, TaskError};

use super::prompt::{self, Prompt};
use super::{Papers, coherence};
use crate::types::{Digest, Notes, NotesBody, StoredNotes, Swot, SwotItem};

pub async fn draw(task: &Task, papers: &Papers) -> Result<Delivery, TaskError> {
    let flags = coherence::flags(&papers.lenses);
    let prompt = Prompt {
        papers,
        instructions: include_str!("../../prompts/writer/swot.md"),
        blocks: vec![prompt::analyses(papers, 55), ("flags", outline(&flags), 5)],
        first: Vec::new(),
        request: "Give the SWOT.".to_owned(),
    };
    let (swot, rejected): (Swot<SwotItem>, _) = prompt.ask(task).await?;
    let statements = swot.citations().len();
    if statements == 0 {
        let cause = rejected.first().map_or("it was empty", |first| &first.detail);
        return Err(TaskError::new(
            FailureClass::InvalidOutput,
            format!("nothing of the SWOT passed the check: {cause}"),
        ));
    }
    let said = format!("statements: {statements}, coherence flags: {}", flags.len());
    let (findings, sources, gaps) = Default::default();
    let notes = task
        .store(&Notes { findings, sources, gaps, body: NotesBody::Swot { swot, flags } })
        .await?;
    let output =
        Output::own(&StoredNotes { notes, digest: Digest { statements, ..Digest::default() } });
    Ok(Delivery { rejected, ..Delivery::complete(output, said) })
}
