//! A person's decisions. Each is stored for an orchestrator, so it holds even if none is running.

use briefwire_nats::subjects;
use briefwire_schemas::{Action, RunId};

use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::watch::Watch;

pub async fn resolve(
    id: &RunId,
    action: Action,
    choice: Option<usize>,
    common: &Common,
) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |session: &Session| {
        let tracking = Watch::new(&session.bus, id).existing().await?.tracking();
        let Some(open) = tracking.escalation else {
            return Err(CliError::BadInput(format!(
                "run {id} waits for no decision (it is {}); see `briefwire escalations`",
                print::word(&tracking.status)
            )));
        };
        let decision = open.decision(action, choice).ok_or_else(|| {
            CliError::BadInput(format!(
                "this escalation takes one of: {}",
                print::options(&open, ", ")
            ))
        })?;
        session.bus.publish(subjects::resolve(id), None, &decision).await?;
        print::out(format!("Decision stored. See the run through with: briefwire follow {id}"));
        Ok(Exit::Success)
    })
    .await
}

pub async fn cancel(id: &RunId, common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::IfAlone, async |session: &Session| {
        let mut watch = Watch::new(&session.bus, id);
        if watch.existing().await?.tracking().done.is_none() {
            session.bus.publish(subjects::cancel(id), None, &serde_json::Map::new()).await?;
            eprintln!("The cancellation is stored; waiting for an orchestrator to act on it.");
        }
        let run = watch.until_settled(u32::MAX, |_| {}).await?;
        print::out(format!("Run {id} is {}.", print::word(&run.tracking().status)));
        Ok(Exit::Success)
    })
    .await
}
