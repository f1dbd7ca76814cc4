//! The commands that serve until they are stopped.

use briefwire_gateway::{HttpSettings, Listener};
use futures::FutureExt;

use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};

pub async fn up(http: HttpSettings, common: &Common) -> Result<Exit, CliError> {
    let listener =
        (!http.is_off()).then(|| Listener::bind(http, common.data_dir.as_deref())).transpose()?;
    let serve = async |Session { bus, .. }: &Session| {
        let console = listener
            .as_ref()
            .map(|it| format!("; the console is at {}", it.url()))
            .unwrap_or_default();
        let model = common.workers.model.clone().unwrap_or_default();
        print::out(format!("ready: every role is serving on {} ({model}){console}", bus.address()));
        match &listener {
            Some(listener) => {
                Ok(listener.serve(bus, &common.workers, std::future::pending()).await?)
            }
            None => std::future::pending().await,
        }
    };
    stopped(with_bus(common, Roles::Always, serve).await)
}

/// The client's session outlives a change of the private broker's owner.
pub async fn mcp(common: &Common) -> Result<Exit, CliError> {
    let (buses, current) = tokio::sync::watch::channel(None);
    let session = tokio::spawn(briefwire_gateway::serve_mcp(current, common.workers.clone()));
    let ended = session.map(|joined| joined.map_err(|error| error.to_string())?).shared();
    let serve = async |Session { bus, .. }: &Session| {
        buses.send_replace(Some(bus.clone()));
        ended.clone().await.map_err(CliError::Failed)
    };
    stopped(with_bus(common, Roles::IfAlone, serve).await)
}

fn stopped(outcome: Result<(), CliError>) -> Result<Exit, CliError> {
    match outcome {
        Ok(()) | Err(CliError::Interrupted) => Ok(Exit::Success),
        Err(error) => Err(error),
    }
}
