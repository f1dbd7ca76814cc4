//! One run's log: read it, decide, append, and carry the decision out.

use std::time::Duration;

use briefwire_bus::{Appended, BusError, InTransit, Incoming, Refusal};
use briefwire_client::index;
use briefwire_engine::{Admission, Command, DamagedLog, Entry, Event, Order, Run, Spec};
use briefwire_protocol::RunId;
use briefwire_runtime::metrics;
use tokio::sync::OwnedMutexGuard;

use crate::log_cache::CachedLog;
use crate::{Orchestrator, children, dispatch};

const RECHECK_DELAY: chrono::TimeDelta = chrono::TimeDelta::seconds(10);

/// How long an output from which nothing follows waits for a later entry, to share its flush.
const HOLD: Duration = Duration::from_millis(50);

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
        let mut log = self.log_with_unstored(id).await;
        log.cached.give_up_unstored();
        log
    }

    async fn log_with_unstored<'a>(&'a self, id: &'a RunId) -> Log<'a> {
        let cached = self.logs.of(id).lock_owned().await;
        Log { orchestrator: self, id, cached, is_current: false }
    }

    /// Like [`Log::record`], it returns only once the event is stored.
    pub(crate) async fn record_output(
        &self,
        id: &RunId,
        event: Event,
        message: &Incoming,
    ) -> Result<(), Refusal> {
        let mut log = self.log_with_unstored(id).await;
        let mut stored = match log.decide(event.clone()).await? {
            Ok(Admission::New(entry)) if entry.commands.is_empty() => {
                log.cached.push(entry, Some(message))
            }
            other => return log.record_decided(other, event, Some(message)).await.map(drop),
        };
        drop(log);
        let is_stored = match tokio::time::timeout(HOLD, &mut stored).await {
            Ok(told) => told.is_ok(),
            Err(_) => {
                let mut log = self.log_with_unstored(id).await;
                if !log.cached.unstored.is_empty() {
                    log.store().await?;
                }
                stored.try_recv().is_ok()
            }
        };
        if !is_stored {
            self.log(id).await.record(event, Some(message)).await?;
        }
        Ok(())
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
        let admission = self.decide(event.clone()).await?;
        self.record_decided(admission, event, message).await
    }

    async fn decide(&self, event: Event) -> Result<Result<Admission, DamagedLog>, BusError> {
        let worker = &self.orchestrator.worker;
        let now = worker.bus.now().await?;
        Ok(Run::admit(&worker.settings.workflows, &self.cached.entries, event, now))
    }

    async fn record_decided(
        &mut self,
        mut admission: Result<Admission, DamagedLog>,
        event: Event,
        message: Option<&Incoming>,
    ) -> Result<Recorded, Refusal> {
        let count_repeat = || metrics::duplicates_dropped().increment(message.is_some().into());
        loop {
            // What is remembered may be out of date. An append finds that out, and no other outcome does.
            match admission {
                Ok(Admission::New(entry)) => {
                    self.cached.push(entry.clone(), message);
                    if self.store().await? {
                        return self.carry_out(&entry, true).await.map(|()| Recorded::Yes);
                    }
                }
                _ if !self.is_current => {}
                Ok(Admission::Repeat(entry)) => {
                    count_repeat();
                    return self.carry_out(&entry, false).await.map(|()| Recorded::Yes);
                }
                Ok(Admission::Stale) => {
                    count_repeat();
                    return Ok(Recorded::Yes);
                }
                Ok(Admission::IdTaken) => return Ok(Recorded::IdTaken),
                Ok(Admission::Refused(reason)) => return Err(Refusal::Dead(reason)),
                Err(damage) => return Err(self.refuse(damage).await),
            }
            self.read_anew().await?;
            admission = self.decide(event.clone()).await?;
        }
    }

    /// Appends the entries that are only decided. False if they had to be given up.
    async fn store(&mut self) -> Result<bool, BusError> {
        let stored = self.cached.stored_len();
        let CachedLog { entries, position, unstored } = &mut *self.cached;
        let bus = &self.orchestrator.worker.bus;
        let appended = bus.append_log(self.id, position, &entries[stored..]).await;
        if !matches!(appended, Ok(Appended::Stored)) {
            self.cached.give_up_unstored();
            return appended.map(|_| false);
        }
        let spec = Spec::in_force(entries);
        for (waiting, at) in unstored.drain(..).zip(stored..) {
            if let Some(spec) = &spec {
                self.orchestrator.observe(spec, &entries[..=at], waiting.message.as_ref());
            }
            _ = waiting.stored.send(());
        }
        Ok(true)
    }

    async fn carry_out(&self, entry: &Entry, is_new: bool) -> Result<(), Refusal> {
        let (Orchestrator { worker, logs }, entries) = (self.orchestrator, &self.cached.entries);
        let Some(spec) = &Spec::in_force(entries) else { return Ok(()) };
        let occasion = entry.at.timestamp_micros().to_string();
        for command in &entry.commands {
            if let Command::Finish(done) = command {
                children::after_finish(worker, spec, entries, done).await?;
            }
        }
        let index = async {
            if matches!(entry.event, Event::Requested(_)) {
                worker.bus.add_to_index(&index::entry(spec, None)).await?;
            }
            Ok(())
        };
        let sent = Box::pin(dispatch::carry_out(worker, spec, entry, &occasion, is_new));
        tokio::try_join!(index, sent)?;
        if entry.commands.iter().any(|command| matches!(command, Command::Finish(_))) {
            logs.forget(self.id);
        }
        Ok(())
    }

    /// Sends what a power cut has taken, or has kept from being sent.
    pub async fn mend(&mut self, in_transit: &InTransit) -> Result<(), Refusal> {
        let Some(run) = self.run().await? else { return Ok(()) };
        let announced = self.orchestrator.worker.bus.last_escalation(self.id).await?;
        let is_lost = |order: &Order, at| in_transit.lacks(self.id, &order.task, order.attempt, at);
        for entry in run.unsent(&self.cached.entries, announced.map_or(0, |it| it.number), is_lost)
        {
            self.carry_out(&entry, false).await?;
        }
        Ok(())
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
        self.cached.give_up_unstored();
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
