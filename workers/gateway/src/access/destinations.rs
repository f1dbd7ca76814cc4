//! Where a user's results and escalations are sent.

use briefwire_bus::subjects;
use briefwire_client::tokens;
use briefwire_domain::word;
use briefwire_protocol::{Destination, DestinationKind, RemoveHints, RunId};
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Access;
use crate::problem::Problem;
use crate::viewer::Viewer;

const FAILURES_SHOWN: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DestinationRequest {
    /// A URL. For `email` an address, and for `docs` the id or address of a Drive folder.
    pub address: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Chosen")]
pub struct ChosenDestination {
    pub kind: DestinationKind,
    /// The host, or the folder. The rest of an address is a secret, and is never shown again.
    pub place: String,
    pub chosen_at: DateTime<Utc>,
    /// What a webhook's notices are signed with. It is shown only when the webhook is chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// The latest notices that were given up, the newest first.
    pub undelivered: Vec<Undelivered>,
}

#[derive(Serialize, JsonSchema)]
pub struct Undelivered {
    pub run_id: RunId,
    pub error: String,
}

impl From<Destination> for ChosenDestination {
    fn from(Destination { kind, address, chosen_at, .. }: Destination) -> Self {
        let host = Url::parse(&address).map(|url| url.host_str().unwrap_or_default().to_owned());
        Self { kind, place: host.unwrap_or(address), chosen_at, secret: None, undelivered: vec![] }
    }
}

impl Access {
    /// Only the viewer's own, also for an admin.
    pub async fn destinations(&self) -> Result<Vec<ChosenDestination>, Problem> {
        let (user, mut all) = (self.token_holder()?.0, Vec::new());
        for &kind in DestinationKind::ALL {
            if let Some(stored) = self.gateway.bus.destination(user, kind).await? {
                all.push(ChosenDestination {
                    undelivered: self.undelivered(kind).await?,
                    ..stored.into()
                });
            }
        }
        Ok(all)
    }

    pub async fn choose(
        &self,
        kind: &str,
        request: DestinationRequest,
    ) -> Result<ChosenDestination, Problem> {
        let (kind, (user, token)) = (kind_named(kind)?, self.token_holder()?);
        let address = self.gateway.settings.user_address(kind, &request.address);
        let secret =
            (kind == DestinationKind::Webhook).then(|| format!("whsec_{}", tokens::secret()));
        let destination = Destination {
            kind,
            address: address.map_err(|problem| Problem::invalid("address", problem))?,
            secret: secret.clone(),
            token: token.to_owned(),
            console: self.gateway.console.to_string(),
            chosen_at: self.gateway.bus.now().await?,
        };
        self.gateway.bus.put_destination(user, &destination).await?;
        Ok(ChosenDestination { secret, ..destination.into() })
    }

    pub async fn remove_destination(&self, kind: &str) -> Result<(), Problem> {
        Ok(self.gateway.bus.remove_destination(self.token_holder()?.0, kind_named(kind)?).await?)
    }

    /// Their name, and the hash of their token.
    fn token_holder(&self) -> Result<(&str, &str), Problem> {
        match &self.viewer {
            Viewer::User { token, hash, .. } => Ok((token.user.as_str(), hash)),
            _ => Err(Problem::conflict(
                "your runs are the operator's, whose destinations are settings of the workers",
                "sign in with a user's token to choose your own",
            )),
        }
    }

    async fn undelivered(&self, kind: DestinationKind) -> Result<Vec<Undelivered>, Problem> {
        let start = subjects::notice(&format!("user-{}", word(&kind)), "briefwire.");
        let mut own = Vec::new();
        for (_, letter) in self.gateway.bus.dead_letters().await?.into_iter().rev() {
            if own.len() < FAILURES_SHOWN
                && letter.subject.starts_with(&start)
                && let Some(run_id) = subjects::run_of(&letter.subject)
                && let Ok(opened) = self.open(run_id.as_str()).await
                && opened.run.spec().binding.owner.as_deref() == self.viewer.name()
            {
                own.push(Undelivered { run_id, error: letter.error.for_users() });
            }
        }
        Ok(own)
    }
}

fn kind_named(name: &str) -> Result<DestinationKind, Problem> {
    let named = DestinationKind::ALL.iter().copied().find(|kind| word(kind) == name);
    named.ok_or_else(|| {
        Problem::invalid("kind", "there is no such kind; use slack, teams, email, webhook or docs")
    })
}
