//! The viewer's digest, its schedule and its feed.

use std::collections::BTreeMap;

use briefwire_client::subscription::{self, ScheduleRequest};
use briefwire_client::{digest, tokens};
use briefwire_domain::{sha256, word};
use briefwire_protocol::{Account, Category, Digest, Feed, Interval, RemoveHints, Subscription};
use briefwire_render::digest::View;
use chrono::{DateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Access, Gateway};
use crate::problem::Problem;
use crate::viewer::Viewer;

const IN_A_FEED: TimeDelta = TimeDelta::days(30);

#[derive(Serialize, JsonSchema)]
pub struct Schedule {
    /// Null if no digest is sent.
    pub every: Option<String>,
    /// Such as "Mon 07:00", in UTC.
    pub at: Option<String>,
    pub next: Option<DateTime<Utc>>,
    pub urgent: Vec<Category>,
    /// How the last digest went, by the kind of destination.
    pub outcomes: BTreeMap<String, String>,
    pub has_a_feed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct FeedAddress {
    /// It is shown once, and whoever has it can read the feed.
    pub address: String,
}

impl Gateway {
    /// For anyone who has its address.
    pub async fn feed(&self, key: &str, secret: &str) -> Result<String, Problem> {
        let missing = || Problem::missing("feed");
        let key = Some(key)
            .filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))
            .ok_or_else(missing)?;
        let Subscription { owner, feed, .. } = self.bus.library_record(key).await?;
        let feed = feed.filter(|it| it.secret_sha256 == sha256(secret)).ok_or_else(missing)?;
        if let Some(token) = &feed.token {
            self.bus.token(token).await?.ok_or_else(missing)?;
        }
        let watches = digest::watches_for(&self.bus, owner.as_deref()).await?;
        let digest = digest::of(&self.bus, watches, self.bus.now().await? - IN_A_FEED).await?;
        View { digest: &digest, console: &self.console, is_alert: false }
            .atom(key)
            .map_err(|_| missing())
    }
}

impl Access {
    /// `since` is such as 7d, which is the default.
    pub async fn digest(&self, since: Option<&str>) -> Result<Digest, Problem> {
        let bus = &self.gateway.bus;
        let since = since
            .map_or(Ok(Interval::WEEK), str::parse)
            .map_err(|it: String| Problem::invalid("since", it))?;
        let watches = digest::watches_for(bus, self.viewer.name()).await?;
        let mut digest = digest::of(bus, watches, bus.now().await? - since.span()).await?;
        digest
            .companies
            .iter_mut()
            .for_each(|it| it.last = it.last.take().map(super::watchlist::for_users));
        Ok(digest)
    }

    async fn subscription(&self) -> Result<Subscription, Problem> {
        Ok(self.gateway.bus.library_record(&Account::key(self.viewer.name())).await?)
    }

    pub async fn schedule(&self) -> Result<Schedule, Problem> {
        let (Subscription { schedule, digests, feed, .. }, now) =
            (self.subscription().await?, self.gateway.bus.now().await?);
        Ok(Schedule {
            every: schedule.as_ref().map(|it| it.every.to_string()),
            at: schedule.as_ref().map(|it| {
                it.first
                    .format(if it.every.span() < Interval::WEEK.span() { "%R" } else { "%a %R" })
                    .to_string()
            }),
            next: schedule
                .as_ref()
                .map(|it| if it.first > now { it.first } else { it.every.next(it.first, now) }),
            urgent: schedule.map(|it| it.urgent).unwrap_or_default(),
            outcomes: digests
                .into_iter()
                .filter_map(|(kind, it)| Some((word(&kind), it.outcome?.for_users())))
                .collect(),
            has_a_feed: feed.is_some(),
        })
    }

    pub async fn set_schedule(&self, request: &ScheduleRequest) -> Result<Schedule, Problem> {
        // A command may have given the operator's address.
        let email = self.subscription().await?.schedule.and_then(|it| it.email);
        subscription::set(
            &self.gateway.bus,
            self.viewer.name(),
            request,
            (email, &self.gateway.console),
        )
        .await?;
        self.schedule().await
    }

    /// It ends any earlier address. With no `secret`, there is then no feed.
    async fn set_feed(&self, secret: Option<&str>) -> Result<String, Problem> {
        let token =
            if let Viewer::User { hash, .. } = &self.viewer { Some(hash.clone()) } else { None };
        let (key, feed) = (
            Account::key(self.viewer.name()),
            secret.map(|it| Feed { secret_sha256: sha256(it), token }),
        );
        let change = |it: &mut Subscription| {
            (it.owner, it.feed) = (self.viewer.name().map(str::to_owned), feed.clone());
            Ok(key.clone())
        };
        self.gateway.bus.change_library_record(&key, change).await
    }

    pub async fn new_feed(&self) -> Result<FeedAddress, Problem> {
        let secret = sha256(tokens::secret());
        let key = self.set_feed(Some(&secret)).await?;
        Ok(FeedAddress { address: format!("{}/feeds/{key}/{secret}", self.gateway.console) })
    }

    pub async fn end_feed(&self) -> Result<(), Problem> {
        self.set_feed(None).await.map(drop)
    }
}
