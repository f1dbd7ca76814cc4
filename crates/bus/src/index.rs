//! The index of runs. An entry is a subject, so one request lists them all. The logs can rebuild it.

use std::collections::BTreeMap;

use briefwire_domain::sha256;
use briefwire_protocol::{RunId, WorkflowName, slug};
use chrono::{DateTime, Utc};

use crate::{Bus, BusError, streams};

const PREFIX: &str = "briefwire.index.";
const NONE: &str = "-";

/// What lists choose and order runs by.
#[derive(Debug, Clone, PartialEq)]
pub struct Indexed {
    pub run: RunId,
    pub workflow: WorkflowName,
    pub owner: NameKey,
    /// Who asked for a decision.
    pub user: NameKey,
    /// Of its company's slug.
    pub company: NameKey,
    /// A landscape or the watchlist started it.
    pub is_part: bool,
    /// It is a later version of another run, or draws on others' runs.
    pub is_derived: bool,
    pub requested_at: DateTime<Utc>,
    pub ended_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy)]
pub struct IndexExtent {
    /// The number of the newest entry.
    pub last: u64,
    pub entries: u64,
}

/// Stands for a name, which may not go into a subject.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameKey(String);

impl NameKey {
    pub fn of(name: Option<&str>) -> Self {
        Self(name.map_or(NONE.to_owned(), |name| sha256(name)[..16].to_owned()))
    }

    pub fn of_company(name: &str) -> Self {
        Self::of(Some(&slug(name)))
    }
}

pub(crate) fn filter(run: &RunId) -> String {
    format!("{PREFIX}{run}.>")
}

impl Indexed {
    fn subject(&self) -> String {
        let Self {
            run,
            workflow,
            owner,
            user,
            company,
            is_part,
            is_derived,
            requested_at,
            ended_at,
        } = self;
        let ended_at = ended_at.map_or(NONE.to_owned(), |at| at.timestamp_micros().to_string());
        let requested_at = requested_at.timestamp_micros();
        format!(
            "{PREFIX}{run}.{workflow}.{}.{}.{}.{is_part}.{is_derived}.{requested_at}.{ended_at}",
            owner.0, user.0, company.0
        )
    }

    fn parse(subject: &str) -> Option<Self> {
        let mut parts = subject.strip_prefix(PREFIX)?.split('.');
        let time = |part: &str| DateTime::from_timestamp_micros(part.parse().ok()?);
        Some(Self {
            run: parts.next()?.parse().ok()?,
            workflow: parts.next()?.parse().ok()?,
            owner: NameKey(parts.next()?.to_owned()),
            user: NameKey(parts.next()?.to_owned()),
            company: NameKey(parts.next()?.to_owned()),
            is_part: parts.next()?.parse().ok()?,
            is_derived: parts.next()?.parse().ok()?,
            requested_at: time(parts.next()?)?,
            ended_at: time(parts.next()?),
        })
    }
}

impl Bus {
    /// A run gets one entry when it begins, and one each time that it ends.
    pub async fn add_to_index(&self, entry: &Indexed) -> Result<(), BusError> {
        self.append(entry.subject(), 0, Vec::new()).await.map(drop)
    }

    pub async fn index_extent(&self) -> Result<IndexExtent, BusError> {
        let state = self.state_of(streams::INDEX).await?;
        Ok(IndexExtent { last: state.last_sequence, entries: state.messages })
    }

    /// The number of the entry after that one, and the entry if it can be read.
    pub async fn indexed_after(
        &self,
        number: u64,
    ) -> Result<Option<(u64, Option<Indexed>)>, BusError> {
        let next = self.next(streams::INDEX, &format!("{PREFIX}>"), number).await?;
        Ok(next.map(|it| (it.sequence, Indexed::parse(&it.subject))))
    }

    /// Each run's newest entry.
    pub async fn index(&self) -> Result<BTreeMap<RunId, Indexed>, BusError> {
        self.index_of("*").await
    }

    /// The same for the runs of one workflow.
    pub async fn index_of(&self, workflow: &str) -> Result<BTreeMap<RunId, Indexed>, BusError> {
        let subjects = self.subjects_in(streams::INDEX, &format!("{PREFIX}*.{workflow}.>")).await?;
        let mut entries = Vec::from_iter(subjects.iter().filter_map(|it| Indexed::parse(it)));
        entries.sort_by_key(|it| (it.requested_at, it.ended_at));
        let mut newest = BTreeMap::new();
        newest.extend(entries.into_iter().map(|it| (it.run.clone(), it)));
        Ok(newest)
    }
}
