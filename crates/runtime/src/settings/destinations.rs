//! Checking where results are to be sent, without contacting anything.

use std::sync::Arc;

use briefwire_protocol::DestinationKind;
use briefwire_providers::delivery::{Drive, SetupError, Slack, Webhook, check_address};
use briefwire_providers::mail::{MailError, Mailer};
use briefwire_providers::{Caller, EndpointError, Service};

use super::delivery::folder;
use super::{DeliverySettings, SettingsError, WorkerSettings};

impl WorkerSettings {
    /// What a user has typed for a destination, as it is to be stored; or what is wrong with it.
    pub fn user_address(&self, kind: DestinationKind, typed: &str) -> Result<String, String> {
        let network = self.network();
        if kind == DestinationKind::Email {
            let mailbox = self.mailer().and_then(|it| it.recipient(typed));
            return mailbox.map(|it| it.email.to_string()).map_err(|it| it.to_string());
        } else if kind != DestinationKind::Docs {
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

    pub fn mailer(&self) -> Result<Mailer, MailError> {
        Mailer::new(
            &self.network(),
            self.delivery.email_from.as_deref(),
            &self.delivery.email_domain,
        )
    }

    /// Finds a destination that is badly set up before a run does. It contacts nothing.
    pub fn check_destinations(&self) -> Result<(), SettingsError> {
        let caller = Caller::alone(Arc::new(self.network()));
        let DeliverySettings { docs_folder, docs_user, .. } = &self.delivery;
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
