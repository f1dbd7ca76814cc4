//! Deleting runs, and copying them to and from a file.

use std::path::Path;

use briefwire_protocol::RunId;
use briefwire_workflows::WORKFLOWS;

use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::session::{Roles, Session, with_bus};
use crate::{archive, print};

pub async fn delete(runs: &[RunId], common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        for run in briefwire_client::removal::delete(bus, WORKFLOWS, runs).await? {
            print::out(format!("Run {run} is deleted."));
        }
        Ok(Exit::Success)
    })
    .await
}

pub async fn backup(file: &Path, common: &Common) -> Result<Exit, CliError> {
    let job = async |session: &Session| archive::write(&session.bus, file).await;
    let contents = with_bus(common, Roles::Never, job).await?;
    print::result(&contents, common, || {
        print::out(format!("{} holds {contents}.", file.display()))
    });
    Ok(Exit::Success)
}

pub async fn restore(file: &Path, common: &Common) -> Result<Exit, CliError> {
    archive::check(file)?;
    let job = async |session: &Session| archive::restore(&session.bus, file).await;
    let restored = with_bus(common, Roles::Never, job).await?;
    if common.json {
        print::json(&restored);
    } else {
        let archive::Restored { runs, already_here, .. } = &restored;
        print::out(format!("Runs restored: {runs}. Here already: {already_here}."));
    }
    for run in &restored.in_the_way {
        eprintln!(
            "error: this broker has another log for run {run}, which is kept; to replace it, run \
             `briefwire delete {run}` and restore again"
        );
    }
    Ok(if restored.in_the_way.is_empty() { Exit::Success } else { Exit::Failed })
}
