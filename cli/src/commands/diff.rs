//! What changed between two runs.

use std::collections::BTreeSet;

use briefwire_client::{StoredReport, compare};
use briefwire_protocol::{Change, Changes};
use briefwire_workflows::WORKFLOWS;

use crate::arguments::{Common, DiffArguments};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};

pub async fn run(
    DiffArguments { before, after }: &DiffArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    let found = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let before = StoredReport::read(bus, WORKFLOWS, before).await?;
        let after = StoredReport::read(bus, WORKFLOWS, after).await?;
        Ok(compare(bus, &before, &after, &Default::default()).await?)
    })
    .await?;
    print::result(&found, common, || print::out(text(&found)));
    Ok(Exit::Success)
}

fn text(
    Changes { before, after, changes, unconfirmed, not_compared, unreadable, .. }: &Changes,
) -> String {
    let is_several =
        changes.iter().any(|it| it.company != changes[0].company) || !not_compared.is_empty();
    let told = |change: &Change| {
        let whose = if is_several { format!("{}. ", change.company) } else { String::new() };
        let quotes = String::from_iter(change.quotes().iter().map(|line| format!("\n    {line}")));
        format!("- {whose}{}{quotes}", change.summary)
    };
    let mut blocks = Vec::new();
    for (heading, material) in [("Material changes", true), ("Other changes", false)] {
        let lines = Vec::from_iter(changes.iter().filter(|it| it.material == material).map(told));
        blocks.extend((!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n"))));
    }
    if changes.is_empty() {
        blocks.push(format!("No change from run {before} to run {after}."));
    }
    if !unconfirmed.is_empty() {
        let sources =
            Vec::from_iter(BTreeSet::from_iter(unconfirmed.iter().map(|it| it.source.as_str())));
        blocks.push(format!(
            "Statements that could not be compared: {}. Run {after} did not read {}. Give the earlier run first.",
            unconfirmed.len(),
            sources.join(", ")
        ));
    }
    blocks.extend((!unreadable.is_empty()).then(|| {
        format!(
            "Could not be compared, as they showed a notice or next to nothing: {}.",
            unreadable.join(", ")
        )
    }));
    blocks.extend(
        (!not_compared.is_empty())
            .then(|| format!("In one of the runs only: {}.", not_compared.join(", "))),
    );
    blocks.join("\n\n")
}
