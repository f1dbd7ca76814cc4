//! Adding a backup to a broker. It writes only what is missing, so one that was cut short can be repeated.

use std::collections::BTreeSet;
use std::path::Path;

use briefwire_nats::{Bus, BusError, Record, Shelf, subjects};
use briefwire_schemas::{RunId, sha256};
use serde::Serialize;

use super::Member;
use super::read::Reader;
use crate::exit::CliError;

#[derive(Default, Serialize)]
pub struct Restored {
    pub runs: usize,
    pub already_here: usize,
    /// Runs whose id has another log on this broker.
    pub in_the_way: Vec<RunId>,
}

/// A run of the backup. Its log is written after all that the log refers to, and its result last.
struct Arriving {
    run: RunId,
    log: Vec<Vec<u8>>,
    /// This broker's own log of it.
    here: Vec<Record>,
    announcements: Vec<(String, Vec<u8>)>,
}

pub async fn restore(bus: &Bus, file: &Path) -> Result<Restored, CliError> {
    let (mut restored, mut arriving) = (Restored::default(), None::<Arriving>);
    let mut queued = BTreeSet::new();
    for shelf in [Shelf::DeadLetters, Shelf::Requests, Shelf::Decisions] {
        queued
            .extend(bus.records(shelf).await?.iter().map(|it| fingerprint(&it.subject, &it.body)));
    }
    let mut reader = Reader::open(file)?;
    for member in reader.members()? {
        let (member, bytes) = member?;
        let owner = match &member {
            Member::Log(run) | Member::Blob(run, _) => Some(run.clone()),
            Member::Once(subject) if !is_of_watchlist(subject) => subjects::run_of(subject),
            Member::Message(subject) if subject.starts_with("briefwire.escalation.") => {
                subjects::run_of(subject)
            }
            _ => None,
        };
        if let Some(whole) = arriving.take_if(|it| Some(&it.run) != owner.as_ref()) {
            whole.settle(bus, &mut restored).await?;
        }
        match (member, &mut arriving) {
            (Member::Log(_), Some(arriving)) => arriving.log.push(bytes),
            (Member::Log(run), None) => {
                let here = bus.records(Shelf::Log(&run)).await?;
                arriving =
                    Some(Arriving { run, log: vec![bytes], here, announcements: Vec::new() });
            }
            (_, Some(arriving)) if arriving.is_another_run() => {}
            (Member::Blob(run, _), _) => drop(bus.put_bytes(&run, &bytes).await?),
            (Member::Once(subject), _)
                if subject.starts_with("briefwire.journal.") || is_of_watchlist(&subject) =>
            {
                bus.put_record(subject, 0, bytes).await?;
            }
            (Member::Once(subject) | Member::Message(subject), Some(arriving)) => {
                arriving.announcements.push((subject, bytes));
            }
            (Member::Message(subject), None)
                if !queued.contains(&fingerprint(&subject, &bytes)) =>
            {
                bus.send(subject, bytes).await?;
            }
            _ => {}
        }
    }
    Ok(restored)
}

fn is_of_watchlist(subject: &str) -> bool {
    ["briefwire.watch.", "briefwire.change."].iter().any(|prefix| subject.starts_with(prefix))
}

fn fingerprint(subject: &str, body: &[u8]) -> String {
    sha256([subject.as_bytes(), body].concat())
}

impl Arriving {
    fn is_another_run(&self) -> bool {
        self.here.iter().zip(&self.log).any(|(here, backed_up)| here.body != *backed_up)
    }

    async fn settle(self, bus: &Bus, restored: &mut Restored) -> Result<(), BusError> {
        let run = &self.run;
        if self.is_another_run() {
            restored.in_the_way.push(self.run);
            return Ok(());
        }
        let is_new = self.log.len() > self.here.len();
        let mut last = self.here.last().map_or(0, |last| last.sequence);
        for entry in self.log.into_iter().skip(self.here.len()) {
            let Some(next) = bus.put_record(subjects::log(run), last, entry).await? else {
                restored.in_the_way.push(self.run);
                return Ok(());
            };
            last = next;
        }
        let told = bus.records(Shelf::Escalations(run)).await?;
        for (subject, body) in self.announcements {
            if subject == subjects::done(run) {
                bus.put_record(subject, 0, body).await?;
            } else if told.iter().all(|known| known.body != body) {
                bus.send(subject, body).await?;
            }
        }
        if !bus.has_ended(run).await? {
            bus.send(subjects::resume(run), Vec::new()).await?;
        }
        *(if is_new { &mut restored.runs } else { &mut restored.already_here }) += 1;
        Ok(())
    }
}
