use std::sync::Arc;

use briefwire_protocol::DestinationKind;
use briefwire_providers::delivery::{Drive, SetupError, Slack, Webhook, check_address};
use briefwire_providers::{Caller, EndpointError, Service};
use clap::Args;

use super::{SettingsError, WorkerSettings};

#[derive(Clone, Args)]
#[command(next_help_heading = "Delivery")]
pub struct DeliverySettings {
    /// Make each of the operator's own reports a Google Doc in this Drive folder. It needs GOOGLE_APPLICATION_CREDENTIALS
    #[arg(long, global = true, value_name = "ID", value_parser = folder, hide_short_help = true)]
    pub docs_folder: Option<String>,
    /// The user that the service account acts for, by domain-wide delegation
    #[arg(long, global = true, value_name = "EMAIL", hide_short_help = true)]
    pub docs_user: Option<String>,
}

/// Takes the folder's address too, as that is what people copy.
fn folder(text: &str) -> Result<String, &'static str> {
    let last = text.trim().rsplit("/folders/").next().unwrap_or_default();
    let id = last.split(['?', '/', '#']).next().unwrap_or_default();
    let is_id = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let id =
        Some(id.to_owned()).filter(|id| (1..=200).contains(&id.len()) && id.chars().all(is_id));
    id.ok_or("give the folder's id, or its address in Drive")
}

impl WorkerSettings {
    /// What a user has typed for a destination, as it is to be stored; or what is wrong with it.
    pub fn user_address(&self, kind: DestinationKind, typed: &str) -> Result<String, String> {
        let network = self.network();
        if kind != DestinationKind::Docs {
            return check_address(&network, typed.trim())
                .map(Into::into)
                .map_err(|it| it.to_string());
        }
        if self.delivery.docs_folder.is_none() && network.endpoint(Service::Google, false).is_err()
        {
            return Err("Google Docs is not set up here; ask the operator".to_owned());
        }
        Ok(folder(typed)?)
    }

    /// Finds a destination that is badly set up before a run does. It contacts nothing.
    pub fn check_destinations(&self) -> Result<(), SettingsError> {
        let caller = Caller::alone(Arc::new(self.network()));
        let DeliverySettings { docs_folder, docs_user } = &self.delivery;
        let drive = docs_folder.as_ref().map(|_| match Drive::new(&caller, docs_user.as_deref()) {
            Err(SetupError::Endpoint(EndpointError::Unset { .. })) => {
                Err(SetupError::Credentials("is not set, and --docs-folder needs it".to_owned()))
            }
            drive => drive.map(drop),
        });
        let notices =
            [Webhook::new(&caller).map(drop), Slack::new(&caller).map(drop).map_err(Into::into)];
        for error in notices.into_iter().chain(drive).filter_map(Result::err) {
            match error {
                SetupError::Endpoint(
                    EndpointError::Unset { .. } | EndpointError::SwitchedOff(_),
                ) => {}
                SetupError::Endpoint(error @ EndpointError::Offline { .. }) => {
                    tracing::warn!("a destination is left out: {error}");
                }
                error => return Err(SettingsError(error.to_string())),
            }
        }
        Ok(())
    }
}
