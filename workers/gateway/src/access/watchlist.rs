//! The viewer's watchlist, and what it has found.

use std::collections::BTreeSet;

use briefwire_client::sharing::Right;
use briefwire_client::{digest, watchlist};
use briefwire_protocol::{
    Archive, BriefRequest, Change, Changes, DigestEntry, Interval, LastCheck, Mark, RemoveHints,
    RunId, WatchId, Watched, slug,
};
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Access, Page, RunQuery};
use crate::problem::Problem;

/// These bound what one user can have the workers do. They do not bind an admin.
const SHORTEST_SECONDS: u32 = 3_600;
const MOST_WATCHED: usize = 500;
const BETWEEN_CHECKS: chrono::TimeDelta = chrono::TimeDelta::minutes(1);
const MOST_ON_A_TIMELINE: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WatchRequest {
    pub company_name: String,
    pub website_url: Option<String>,
    pub ticker: Option<String>,
    /// Such as 12h, 3d or weekly. The default is a day.
    pub every: Option<String>,
    /// Also fetch earlier versions of its home and pricing pages from the Wayback Machine.
    #[serde(default)]
    pub history: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkRequest {
    /// With `number`, those of a change of this watch.
    pub run_id: RunId,
    pub number: usize,
    /// Null takes a mark back.
    pub mark: Option<Mark>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WatchTimeline")]
pub struct Timeline {
    pub watch: Watch,
    pub may_edit: bool,
    /// The newest first.
    pub entries: Vec<DigestEntry>,
    /// From before it was watched.
    pub history: Vec<Change>,
}

pub(super) fn for_users(mut last: LastCheck) -> LastCheck {
    last.unchecked.iter_mut().for_each(|it| it.cause = it.cause.clone().for_users());
    LastCheck { outcome: last.outcome.for_users(), ..last }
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
            is_being_checked: checking.is_some() || next_due <= Utc::now(),
            last: last.map(for_users),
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
        WatchRequest { company_name, website_url, ticker, every, history }: WatchRequest,
    ) -> Result<Watch, Problem> {
        let every: Interval = every
            .map_or(Ok(Interval::default()), |it| it.parse())
            .map_err(|problem| Problem::invalid("every", problem))?;
        let id = watchlist::id_among(
            &watchlist::all(&self.gateway.bus).await?,
            self.viewer.name(),
            &company_name,
        );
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
        Ok(watchlist::add(&self.gateway.bus, (id, self.viewer.name()), &request, (every, history))
            .await?
            .into())
    }

    async fn watched(&self, id: &str) -> Result<(Watched, Right), Problem> {
        let missing = || Problem::missing("entry on the watchlist");
        let stored = self.gateway.bus.watch(&id.parse().map_err(|_| missing())?).await?;
        let (watch, _) = stored.ok_or_else(missing)?;
        let right = self.right_to_watchlist(watch.owner.as_deref()).await?.ok_or_else(missing)?;
        Ok((watch, right))
    }

    async fn watched_to_change(&self, id: &str) -> Result<Watched, Problem> {
        match self.watched(id).await? {
            (watch, Right::Edit) => Ok(watch),
            (_, Right::Read) => Err(Problem::read_only("watchlist")),
        }
    }

    pub async fn unwatch(&self, id: &str) -> Result<(), Problem> {
        Ok(self.gateway.bus.remove_watch(&self.watched_to_change(id).await?.id).await?)
    }

    pub async fn check_now(&self, id: &str) -> Result<(), Problem> {
        let (watch, now) = (self.watched_to_change(id).await?, self.gateway.bus.now().await?);
        if !self.viewer.sees_all() && watch.last.is_some_and(|it| now - it.at < BETWEEN_CHECKS) {
            return Err(Problem::conflict(
                "it was checked less than a minute ago",
                "wait a little",
            ));
        }
        Ok(watchlist::check_now(&self.gateway.bus, &watch.id).await?)
    }

    pub async fn mark(
        &self,
        id: &str,
        MarkRequest { run_id, number, mark }: &MarkRequest,
    ) -> Result<(), Problem> {
        let (bus, watch) = (&self.gateway.bus, self.watched_to_change(id).await?);
        let found = bus
            .changes(run_id)
            .await?
            .filter(|_| WatchId::of_check(run_id).is_some_and(|it| it.0 == watch.id));
        let change = found.and_then(|it| it.changes.into_iter().nth(number.checked_sub(1)?));
        Ok(watchlist::mark(bus, &watch, &change.ok_or_else(|| Problem::missing("change"))?, *mark)
            .await?)
    }

    pub async fn timeline_of(&self, id: &str) -> Result<Timeline, Problem> {
        let (bus, (watch, right)) = (&self.gateway.bus, self.watched(id).await?);
        let mut entries =
            digest::entries(bus, std::slice::from_ref(&watch), DateTime::UNIX_EPOCH).await?;
        entries.truncate(MOST_ON_A_TIMELINE);
        let Archive { changes: history } = bus.library_record(watch.id.as_str()).await?;
        Ok(Timeline { watch: watch.into(), may_edit: right == Right::Edit, entries, history })
    }

    /// What the viewer's watchlist has found at one company since then, the newest first.
    pub async fn changes_at(
        &self,
        company: &str,
        since: DateTime<Utc>,
    ) -> Result<Vec<DigestEntry>, Problem> {
        let mut watches = digest::watches_for(&self.gateway.bus, self.viewer.name()).await?;
        watches.retain(|it| slug(it.company()) == slug(company));
        Ok(digest::entries(&self.gateway.bus, &watches, since).await?)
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
        self.page(query, changed, read).await
    }
}
