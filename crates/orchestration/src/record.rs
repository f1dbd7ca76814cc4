//! One run's log: read it, decide, append, and carry the decision out.

use briefwire_bus::{Appended, BusError, Incoming, Refusal};
use briefwire_client::index;
use briefwire_engine::{Admission, Command, DamagedLog, Entry, Event, Run, Spec};
use briefwire_protocol::RunId;
use briefwire_runtime::metrics;
use tokio::sync::OwnedMutexGuard;

use crate::log_cache::CachedLog;
use crate::{Orchestrator, children, dispatch};

const RECHECK_DELAY: chrono::TimeDelta = chrono::TimeDelta::seconds(10);

#[derive(PartialEq)]
pub enum Recorded {
    Yes,
    IdTaken,
}

/// While it lives, this replica does nothing else for the run, and so does not race with itself.
pub struct Log<'a> {
    orchestrator: &'a Orchestrator,
    id: &'a RunId,
    cached: OwnedMutexGuard<CachedLog>,
    /// Whether `cached` has been read to its end since this was opened.
    is_current: bool,
}

impl Orchestrator {
    pub(crate) async fn log<'a>(&'a self, id: &'a RunId) -> Log<'a> {
        let cached = self.logs.of(id).lock_owned().await;
        Log { orchestrator: self, id, cached, is_current: false }
    }
}

impl Log<'_> {
    /// The run as it now stands; none if it has no log.
    pub async fn run(&mut self) -> Result<Option<Run>, Refusal> {
        if !self.is_current {
            self.read_anew().await?;
        }
        match Run::replay(&self.orchestrator.workflows(), &self.cached.entries) {
            Ok(run) => Ok(run),
            Err(damage) => Err(self.refuse(damage).await),
        }
    }

    /// Logs the event with its decision, then carries the decision out. `message` brought the event.
    pub async fn record(
        &mut self,
        event: Event,
        message: Option<&Incoming>,
    ) -> Result<Recorded, Refusal> {
        let Orchestrator { worker, logs } = self.orchestrator;
        let (bus, id) = (&worker.bus, self.id);
        let is_input = message.is_some();
        let (entry, is_new) = loop {
            // What is remembered may be out of date. An append finds that out, and no other outcome does.
            let (event, now) = (event.clone(), bus.now().await?);
            match Run::admit(&worker.settings.workflows, &self.cached.entries, event, now) {
                Ok(Admission::New(entry)) => {
                    if bus.append_log(id, &mut self.cached.position, &entry).await?
                        == Appended::Stored
                    {
                        self.cached.entries.push(entry.clone());
                        break (entry, true);
                    }
                    tracing::debug!("another replica wrote first");
                }
                _ if !self.is_current => {}
                Ok(Admission::Repeat(entry)) => break (entry, false),
                Ok(Admission::Stale) => {
                    metrics::duplicates_dropped().increment(is_input.into());
                    return Ok(Recorded::Yes);
                }
                Ok(Admission::IdTaken) => return Ok(Recorded::IdTaken),
                Ok(Admission::Refused(reason)) => return Err(Refusal::Dead(reason)),
                Err(damage) => return Err(self.refuse(damage).await),
            }
            self.read_anew().await?;
        };
        let entries = &self.cached.entries;
        let Some(spec) = &Spec::in_force(entries) else { return Ok(Recorded::Yes) };
        match is_new {
            true => self.orchestrator.observe(spec, entries, message),
            false => metrics::duplicates_dropped().increment(is_input.into()),
        }
        let occasion = entry.at.timestamp_micros().to_string();
        for command in &entry.commands {
            if let Command::Finish(done) = command {
                children::after_finish(worker, spec, entries, done).await?;
            }
        }
        let has_ended = entry.commands.iter().any(|command| matches!(command, Command::Finish(_)));
        let index = async {
            if has_ended || matches!(entry.event, Event::Requested(_)) {
                bus.add_to_index(&index::entry(spec, has_ended.then_some(entry.at))).await?;
            }
            Ok(())
        };
        tokio::try_join!(index, dispatch::carry_out(worker, spec, &entry, &occasion, is_new))?;
        if has_ended {
            logs.forget(id);
        }
        Ok(Recorded::Yes)
    }

    /// For an event that no message brought, and so no redelivery fixes. The timer that is set first does.
    pub async fn record_unprompted(&mut self, event: Event) -> Result<(), Refusal> {
        let bus = &self.orchestrator.worker.bus;
        bus.set_timer(self.id, bus.now().await? + RECHECK_DELAY).await?;
        self.record(event, None).await.map(drop)
    }

    /// Sends again all that the run waits on. `occasion` tells this request to do so from another.
    pub async fn resume(&mut self, occasion: &str) -> Result<(), Refusal> {
        let Some(run) = self.run().await? else { return Ok(()) };
        for entry in run.outstanding(&self.cached.entries) {
            dispatch::carry_out(&self.orchestrator.worker, run.spec(), &entry, occasion, false)
                .await?;
        }
        Ok(())
    }

    /// Reads what others have added. If they have added nothing, the run may have been deleted.
    async fn read_anew(&mut self) -> Result<(), Refusal> {
        let remembered = self.cached.entries.len();
        self.read_on().await?;
        let next = self.cached.entries.get(remembered).map(|entry| &entry.event);
        if remembered > 0 && next.is_none_or(|event| matches!(event, Event::Requested(_))) {
            *self.cached = CachedLog::default();
            self.read_on().await?;
        }
        self.is_current = true;
        Ok(())
    }

    async fn read_on(&mut self) -> Result<(), Refusal> {
        match self.orchestrator.worker.bus.read_log(self.id, &mut self.cached.position).await {
            Ok(entries) => self.cached.entries.extend::<Vec<Entry>>(entries),
            Err(error @ BusError::Unreadable { .. }) => return Err(self.report(error).await),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    async fn refuse(&self, damage: DamagedLog) -> Refusal {
        match damage {
            // During an upgrade another replica can read it.
            DamagedLog::Newer(_) | DamagedLog::UnknownWorkflow(_) => {
                Refusal::Retry(damage.to_string())
            }
            _ => self.report(damage).await,
        }
    }

    /// Nothing can be decided on a log that cannot be read, so a person is told outside it.
    async fn report(&self, damage: impl std::fmt::Display) -> Refusal {
        let damage = damage.to_string();
        match dispatch::report_damage(&self.orchestrator.worker.bus, self.id, &damage).await {
            Ok(()) => Refusal::Dead(damage),
            Err(error) => error.into(),
        }
    }
}
