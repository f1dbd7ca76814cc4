//! What the viewer may do with others' runs, and whom they let reach their own.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use briefwire_bus::Indexed;
use briefwire_client::people;
use briefwire_client::review::origin;
use briefwire_client::sharing::{self, Reach, Right};
use briefwire_engine::Spec;
use briefwire_protocol::{ErrorCode, People, Recipient, Share, Shared, UserName};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, VisibleRun};
use crate::problem::Problem;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShareRequest {
    pub what: Shared,
    pub with: Named,
    pub access: Given,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Named {
    /// Their name or email address.
    User(String),
    Team(String),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    Read,
    Edit,
    /// Takes the share back.
    None,
}

impl Access {
    /// None for one who sees all.
    fn restricted_user(&self) -> Option<&UserName> {
        self.viewer.user().filter(|_| !self.viewer.sees_all())
    }

    /// For what only an owner may do.
    pub(super) async fn open_own(&self, id: &str) -> Result<VisibleRun, Problem> {
        let opened = self.open(id).await?;
        let is_own = opened.run.spec().binding.owner.as_deref() == self.viewer.name();
        is_own.then_some(opened).ok_or_else(|| {
            Problem::new(ErrorCode::NotAllowed, "this run is not yours", "ask its owner")
        })
    }

    pub(super) async fn right_to(&self, spec: &Spec) -> Result<Option<Right>, Problem> {
        match self.restricted_user() {
            Some(user) => Ok(sharing::right_of(&self.gateway.bus, user, spec).await?),
            None => Ok(Some(Right::Edit)),
        }
    }

    pub(super) async fn right_to_watchlist(
        &self,
        owner: Option<&str>,
    ) -> Result<Option<Right>, Problem> {
        match self.restricted_user() {
            Some(user) => Ok(sharing::right_to_watchlist(&self.gateway.bus, user, owner).await?),
            None => Ok(Some(Right::Edit)),
        }
    }

    /// Whether the viewer may see a run, if its entry in the index tells.
    pub(super) async fn reach(&self) -> Result<impl Fn(&Indexed) -> Option<bool> + use<>, Problem> {
        let reach = match self.restricted_user() {
            Some(user) => Some(Reach::of(&self.gateway.bus, user).await?),
            None => None,
        };
        Ok(move |run: &Indexed| reach.as_ref().map_or(Some(true), |it| it.includes(run)))
    }

    pub async fn open_to_change(&self, id: &str) -> Result<VisibleRun, Problem> {
        let opened = self.open(id).await?;
        opened.may_edit().then_some(opened).ok_or_else(|| Problem::read_only("run"))
    }

    pub async fn shares(&self) -> Result<Vec<Share>, Problem> {
        Ok(self.account().await?.shares)
    }

    /// Of the users whom these are with, where it is known.
    pub async fn emails_of(&self, shares: &[Share]) -> Result<BTreeMap<UserName, String>, Problem> {
        let People { users, .. } = self.gateway.bus.library_record(People::KEY).await?;
        let named = users
            .into_iter()
            .filter(|(user, _)| shares.iter().any(|it| it.with == Recipient::User(user.clone())));
        Ok(named.filter_map(|(user, it)| Some((user, it.email?))).collect())
    }

    /// Only an owner shares. Gives all that they now share.
    pub async fn share(
        &self,
        ShareRequest { what, with, access }: ShareRequest,
    ) -> Result<Vec<Share>, Problem> {
        let right = match access {
            Given::Read => Some(Right::Read),
            Given::Edit => Some(Right::Edit),
            Given::None => None,
        };
        let with = match with {
            Named::User(typed) => Recipient::User(people::named(&self.gateway.bus, &typed).await?),
            Named::Team(typed) => Recipient::Team(people::named(&self.gateway.bus, &typed).await?),
        };
        let what = match what {
            Shared::Run(id) => match self.open_own(id.as_str()).await {
                Ok(opened) => Shared::Run(origin(opened.run.spec()).0),
                // A deleted run's share can still be taken back.
                Err(problem) if right.is_none() && problem.status() == StatusCode::NOT_FOUND => {
                    Shared::Run(id)
                }
                Err(problem) => return Err(problem),
            },
            Shared::Company(name) => Shared::Company(self.company_name(name, right).await?),
            Shared::Watchlist => Shared::Watchlist,
        };
        Ok(sharing::set(&self.gateway.bus, self.viewer.name(), (&what, &with), right).await?)
    }

    async fn company_name(&self, given: String, right: Option<Right>) -> Result<String, Problem> {
        Ok(if right.is_some() { self.known_company(&given).await?.name } else { given })
    }
}
