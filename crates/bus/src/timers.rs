//! The index of open runs, by when each is next looked at. A timer is a subject, so listing subjects finds those that are due.

use briefwire_protocol::RunId;
use chrono::{DateTime, Utc};

use crate::{Bus, BusError, streams};

const PREFIX: &str = "briefwire.timer.";

fn subject(run: &RunId, due: DateTime<Utc>) -> String {
    format!("{PREFIX}{run}.{}", due.timestamp_nanos_opt().unwrap_or(i64::MAX))
}

fn parse(subject: &str) -> Option<(RunId, DateTime<Utc>)> {
    let (run, due) = subject.strip_prefix(PREFIX)?.split_once('.')?;
    Some((run.parse().ok()?, DateTime::from_timestamp_nanos(due.parse().ok()?)))
}

impl Bus {
    pub async fn set_timer(&self, run: &RunId, due: DateTime<Utc>) -> Result<(), BusError> {
        self.append(subject(run, due), 0, Vec::new()).await.map(drop)
    }

    pub async fn due_timers(
        &self,
        now: DateTime<Utc>,
    ) -> Result<Vec<(RunId, DateTime<Utc>)>, BusError> {
        let subjects = self.subjects_in(streams::TIMERS, &format!("{PREFIX}>")).await?;
        let timers = subjects.iter().filter_map(|subject| parse(subject));
        Ok(timers.filter(|(_, due)| *due <= now).collect())
    }

    pub async fn has_timer(&self, run: &RunId, due: DateTime<Utc>) -> Result<bool, BusError> {
        Ok(self.last(streams::TIMERS, &subject(run, due)).await?.is_some())
    }

    pub async fn clear_timers(&self, run: &RunId) -> Result<(), BusError> {
        self.purge(streams::TIMERS, format!("{PREFIX}{run}.*")).await
    }

    pub async fn clear_timer(&self, run: &RunId, due: DateTime<Utc>) -> Result<(), BusError> {
        self.purge(streams::TIMERS, subject(run, due)).await
    }
}
