//! One run's log: read it, decide, append, and carry the decision out.

use briefwire_nats::{Appended, Bus, BusError, Position, Refusal};
use briefwire_schemas::RunId;
use briefwire_workflows::brief::{Admission, DamagedLog, Entry, Event, Run};

use crate::dispatch;

#[derive(PartialEq)]
pub enum Recorded {
    Yes,
    IdTaken,
}

pub struct Log<'a> {
    bus: &'a Bus,
    id: &'a RunId,
    entries: Vec<Entry>,
    position: Position,
}

impl<'a> Log<'a> {
    pub fn new(bus: &'a Bus, id: &'a RunId) -> Self {
        Self { bus, id, entries: Vec::new(), position: Position::default() }
    }

    /// The run as it now stands; none if it has no log.
    pub async fn run(&mut self) -> Result<Option<Run>, Refusal> {
        self.read_on().await?;
        match Run::replay(&self.entries) {
            Ok(run) => Ok(run),
            Err(damage) => Err(self.refuse(damage).await),
        }
    }

    /// Logs the event with its decision, then carries the decision out.
    pub async fn record(&mut self, event: Event) -> Result<Recorded, Refusal> {
        let (bus, id) = (self.bus, self.id);
        let entry = loop {
            self.read_on().await?;
            match Run::admit(&self.entries, event.clone(), bus.now().await?) {
                Ok(Admission::New(entry))
                    if bus.append_log(id, self.position, &entry).await? == Appended::Stored =>
                {
                    break entry;
                }
                Ok(Admission::New(_)) => tracing::debug!(run = %id, "another replica wrote first"),
                Ok(Admission::Repeat(entry)) => break entry,
                Ok(Admission::Stale) => return Ok(Recorded::Yes),
                Ok(Admission::IdTaken) => return Ok(Recorded::IdTaken),
                Err(damage) => return Err(self.refuse(damage).await),
            }
        };
        if let Event::BriefRequested(spec) = &self.entries.first().unwrap_or(&entry).event {
            dispatch::carry_out(bus, spec, &entry, &entry.at.timestamp_micros().to_string())
                .await?;
        }
        Ok(Recorded::Yes)
    }

    /// Sends again all that the run waits on. `occasion` tells this request to do so from another.
    pub async fn resume(&mut self, occasion: &str) -> Result<(), Refusal> {
        let Some(run) = self.run().await? else { return Ok(()) };
        for entry in run.outstanding(&self.entries) {
            dispatch::carry_out(self.bus, run.spec(), &entry, occasion).await?;
        }
        Ok(())
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    async fn read_on(&mut self) -> Result<(), Refusal> {
        match self.bus.read_log(self.id, &mut self.position).await {
            Ok(entries) => self.entries.extend::<Vec<Entry>>(entries),
            Err(error @ BusError::Unreadable { .. }) => return Err(self.report(error).await),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    async fn refuse(&self, damage: DamagedLog) -> Refusal {
        match damage {
            // During an upgrade another replica can read it.
            DamagedLog::Newer(_) => Refusal::Retry(damage.to_string()),
            _ => self.report(damage).await,
        }
    }

    /// Nothing can be decided on a log that cannot be read, so a person is told outside it.
    async fn report(&self, damage: impl std::fmt::Display) -> Refusal {
        let damage = damage.to_string();
        match dispatch::report_damage(self.bus, self.id, &damage).await {
            Ok(()) => Refusal::Dead(damage),
            Err(error) => error.into(),
        }
    }
}
