//! Corrections, remarks, comments and sign-off.

use briefwire_client::review;
use briefwire_protocol::{Edit, OnEscalation, RunId};
use briefwire_workflows::WORKFLOWS;

use super::follow;
use crate::arguments::{Common, Edited, Person};
use crate::exit::{CliError, Exit};
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;
use crate::{bundle, print};

pub async fn edit(
    Edited { run, out, person }: &Edited,
    edit: Edit,
    common: &Common,
) -> Result<Exit, CliError> {
    out.as_deref().map_or(Ok(()), bundle::check_folder)?;
    with_bus(common, Roles::IfAlone, async |session @ Session { bus, .. }: &Session| {
        session.check_room().await?;
        let edited = RunWatcher::new(bus, &run.run_id).existing().await?;
        let Some(version) =
            review::edit(bus, WORKFLOWS, &edited, (&edit, &person.signature())).await?
        else {
            return Ok(Exit::Success);
        };
        let (id, name) = (&version.run_id, &edited.spec().company_name);
        print::note(&format!(
            "Run {id} is version {} of the {} on {name}",
            version.number,
            edited.noun()
        ));
        let mut watch = RunWatcher::new(bus, id);
        if watch.run().await?.is_none() {
            print::note(&format!(
                "It is stored, and waits for an orchestrator. See `briefwire follow {id}`."
            ));
            return Ok(Exit::Success);
        }
        let new = follow::to_the_end(bus, &mut watch, common, OnEscalation::Proceed).await?;
        let folder = out.clone().unwrap_or_else(|| bundle::default_folder(name, id));
        bundle::write(bus, &new, &folder).await?;
        follow::conclude(&new.tracking(), Some(&folder), common)
    })
    .await
}

pub async fn comment(
    id: &RunId,
    edit: Edit,
    person: &Person,
    common: &Common,
) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let run = RunWatcher::new(bus, id).existing().await?;
        review::edit(bus, WORKFLOWS, &run, (&edit, &person.signature())).await?;
        print::note(&format!("The comment is kept. See `briefwire versions {id}`."));
        Ok(Exit::Success)
    })
    .await
}

pub async fn versions(id: &RunId, common: &Common) -> Result<Exit, CliError> {
    let history = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        Ok(review::history(bus, RunWatcher::new(bus, id).existing().await?.spec()).await?)
    })
    .await?;
    print::result(&history, common, || {
        for version in &history.versions {
            let at = version.correction.as_ref().map(|it| it.at.format(", %F %R").to_string());
            print::out(format!(
                "Version {} ({}{}): {}",
                version.number,
                if version.is_stored { version.run_id.as_str() } else { "not stored" },
                at.unwrap_or_default(),
                version.summary
            ));
        }
        history
            .comments
            .iter()
            .for_each(|it| print::out(format!("{}: {}", it.at.format("%F %R"), it.deed())));
    });
    Ok(Exit::Success)
}
