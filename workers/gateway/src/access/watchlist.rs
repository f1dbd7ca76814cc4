//! The viewer's watchlist, and what it has found.

use std::collections::BTreeSet;

use briefwire_client::companies::KnownCompany;
use briefwire_client::sharing::Right;
use briefwire_client::{index, watchlist};
use briefwire_protocol::{
    BriefRequest, Changes, Interval, LastCheck, RemoveHints, RunId, WatchId, Watched,
};
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Access, Page, RunQuery};
use crate::problem::Problem;

/// These bound what one user can have the workers do. They do not bind an admin.
const SHORTEST_SECONDS: u32 = 3_600;
const MOST_WATCHED: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WatchRequest {
    pub company_name: String,
    pub website_url: Option<String>,
    pub ticker: Option<String>,
    /// Such as 12h, 3d or weekly. The default is a day.
    pub every: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Watch {
    pub id: WatchId,
    pub company_name: String,
    pub owner: Option<String>,
    pub every: String,
    pub next_due: DateTime<Utc>,
    pub is_being_checked: bool,
    pub last: Option<LastCheck>,
}

/// The changes that one check found.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Found")]
pub struct FoundChanges {
    pub company_name: String,
    pub at: DateTime<Utc>,
    #[serde(flatten)]
    pub changes: Changes,
}

impl From<Watched> for Watch {
    fn from(Watched { id, owner, request, every, next_due, checking, last, .. }: Watched) -> Self {
        Self {
            id,
            company_name: request.company_name,
            owner,
            every: every.to_string(),
            next_due,
            is_being_checked: checking.is_some(),
            last: last.map(|it| LastCheck { outcome: it.outcome.for_users(), ..it }),
        }
    }
}

impl Access {
    pub async fn watchlist(&self) -> Result<Vec<Watch>, Problem> {
        let mut all = watchlist::all(&self.gateway.bus).await?;
        for owner in BTreeSet::from_iter(all.iter().map(|it| it.owner.clone())) {
            if self.right_to_watchlist(owner.as_deref()).await?.is_none() {
                all.retain(|it| it.owner != owner);
            }
        }
        Ok(all.into_iter().map(Watch::from).collect())
    }

    pub async fn watch(
        &self,
        WatchRequest { company_name, website_url, ticker, every }: WatchRequest,
    ) -> Result<Watch, Problem> {
        let every: Interval = every
            .map_or(Ok(Interval::default()), |it| it.parse())
            .map_err(|problem| Problem::invalid("every", problem))?;
        let id = watchlist::id_for(&self.gateway.bus, self.viewer.name(), &company_name).await?;
        let known = self.gateway.bus.watch(&id).await?;
        let is_new = known.is_none();
        // A command may have given it documents, a profile or a model.
        let known = known.map(|(watch, _)| watch.request).unwrap_or_default();
        let (website_url, ticker) = (website_url.or(known.website_url), ticker.or(known.ticker));
        let request =
            serde_json::json!(BriefRequest { company_name, website_url, ticker, ..known });
        let request = BriefRequest::parse(request.to_string().as_bytes(), &self.gateway.limits)?;
        if !self.viewer.sees_all() {
            if every.seconds() < SHORTEST_SECONDS {
                return Err(Problem::invalid("every", "it is too short; give an hour or more"));
            }
            let is_own = |it: &&Watch| it.owner.as_deref() == self.viewer.name();
            if is_new && self.watchlist().await?.iter().filter(is_own).count() >= MOST_WATCHED {
                let cause = format!("you watch {MOST_WATCHED} companies");
                return Err(Problem::conflict(cause, "remove one first"));
            }
        }
        self.gateway.check_room().await?;
        Ok(watchlist::add(&self.gateway.bus, self.viewer.name(), &request, every).await?.into())
    }

    pub async fn unwatch(&self, id: &str) -> Result<(), Problem> {
        let (bus, missing) = (&self.gateway.bus, || Problem::missing("entry on the watchlist"));
        let stored = bus.watch(&id.parse().map_err(|_| missing())?).await?;
        let (watch, _) = stored.ok_or_else(missing)?;
        match self.right_to_watchlist(watch.owner.as_deref()).await?.ok_or_else(missing)? {
            Right::Edit => Ok(bus.remove_watch(&watch.id).await?),
            Right::Read => Err(Problem::read_only("watchlist")),
        }
    }

    /// The latest that the watchlist has found at one company.
    pub async fn changes_of(&self, company: &KnownCompany) -> Result<Vec<FoundChanges>, Problem> {
        let (changed, mut all) = (self.gateway.bus.changed_runs().await?, Vec::new());
        for report in company.reports.iter().filter(|it| changed.contains(&it.run_id)).take(10) {
            let changes = self.gateway.bus.changes(&report.run_id).await?;
            all.extend(changes.map(|changes| FoundChanges {
                company_name: company.name.clone(),
                at: report.at,
                changes,
            }));
        }
        Ok(all)
    }

    pub async fn changes(&self, query: &RunQuery) -> Result<Page<FoundChanges>, Problem> {
        let changed = BTreeSet::from_iter(self.gateway.bus.changed_runs().await?);
        let read = |id: RunId| async move {
            let Some(run) = self.tracking_of(&id).await? else { return Ok(None) };
            let changes = self.gateway.bus.changes(&id).await?;
            Ok(changes.map(|changes| FoundChanges {
                company_name: run.target_company,
                at: run.requested_at,
                changes,
            }))
        };
        let mut runs = index::all(&self.gateway.bus).await?;
        runs.retain(|it| changed.contains(&it.run));
        self.page(query, runs, read).await
    }
}
