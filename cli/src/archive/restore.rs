//! Adding a backup to a broker. It writes only what is missing, so one that was cut short can be repeated.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use briefwire_bus::{Bus, BusError, Form, Record, RecordKind, Sharing, subjects};
use briefwire_client::index;
use briefwire_domain::sha256;
use briefwire_protocol::{Done, RunId};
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
struct IncomingRun {
    run: RunId,
    log: Vec<Vec<u8>>,
    /// This broker's own log of it.
    here: Vec<Record>,
    announcements: Vec<(String, Vec<u8>)>,
}

pub async fn restore(bus: &Bus, file: &Path) -> Result<Restored, CliError> {
    let (mut restored, mut incoming) = (Restored::default(), None::<IncomingRun>);
    let mut queued = BTreeSet::new();
    for kind in [RecordKind::DeadLetters, RecordKind::Requests, RecordKind::Decisions] {
        queued.extend(bus.records(kind).await?.iter().map(|it| fingerprint(&it.subject, &it.body)));
    }
    let mut shared = SharedContent::new();
    let mut reader = Reader::open(file)?;
    for member in reader.members()? {
        let (member, bytes) = member?;
        let owner = match &member {
            Member::Log(run) | Member::Blob(run, _) | Member::Shared(run, ..) => Some(run.clone()),
            Member::Once(subject) if !is_of_no_run(subject) => subjects::run_of(subject),
            Member::Message(subject) if subject.starts_with("briefwire.escalation.") => {
                subjects::run_of(subject)
            }
            _ => None,
        };
        if let Some(whole) = incoming.take_if(|it| Some(&it.run) != owner.as_ref()) {
            whole.write_log(bus, &mut restored).await?;
        }
        let is_new = |subject: &str| !queued.contains(&fingerprint(subject, &bytes));
        match (member, &mut incoming) {
            (Member::Log(_), Some(incoming)) => incoming.log.push(bytes),
            (Member::Log(run), None) => {
                let here = bus.records(RecordKind::Log(&run)).await?;
                incoming =
                    Some(IncomingRun { run, log: vec![bytes], here, announcements: Vec::new() });
            }
            (Member::Shared(run, hash, sharing), incoming) => {
                let is_wanted = !incoming.as_ref().is_some_and(IncomingRun::is_another_run);
                shared.put(bus, is_wanted.then_some(run), (hash, sharing), bytes).await?;
            }
            (_, Some(incoming)) if incoming.is_another_run() => {}
            // Format 1 shared nothing, and does not tell what outside programs read.
            (Member::Blob(run, _), Some(incoming)) => {
                let spec = incoming.log.first().and_then(|first| index::spec_in(first));
                let owner = spec.and_then(|spec| spec.binding.owner);
                bus.share(&run, &Sharing::new(owner.as_deref(), Form::Plain), &bytes).await?;
            }
            (Member::Blob(run, _), None) => drop(bus.put_bytes(&run, &bytes).await?),
            (Member::Once(subject), _) if subject.starts_with("briefwire.library.digest.") => {
                let resumed = briefwire_client::subscription::resumed(&bytes, bus.now().await?);
                bus.put_record(subject, 0, resumed.unwrap_or(bytes)).await?;
            }
            (Member::Once(subject), _)
                if subject.starts_with("briefwire.journal.") || is_of_no_run(&subject) =>
            {
                bus.put_record(subject, 0, bytes).await?;
            }
            (Member::Once(subject) | Member::Message(subject), Some(incoming)) => {
                incoming.announcements.push((subject, bytes));
            }
            (Member::Message(subject), None) if subjects::destination_of(&subject).is_some() => {
                bus.restore_notice(subject, bytes).await?;
            }
            (Member::Message(subject), None) if is_new(&subject) => {
                bus.send(subject, bytes).await?;
            }
            (Member::Queued { identity, subject }, None) if is_new(&subject) => {
                bus.put_restored(subject, &identity, bytes, false).await?;
            }
            _ => {}
        }
    }
    shared.close(bus).await?;
    Ok(restored)
}

fn is_of_no_run(subject: &str) -> bool {
    matches!(subject.split('.').nth(1), Some("watch" | "library" | "change" | "token" | "memo"))
}

/// The file has each shared object's content once, and later runs take it from the first.
struct SharedContent {
    /// By space and hash.
    first_holders: BTreeMap<(String, String), RunId>,
    /// Holds content whose first run is not restored.
    spare: RunId,
}

impl SharedContent {
    fn new() -> Self {
        let spare = RunId::for_request(&format!("_restore-{}", uuid::Uuid::new_v4().simple()));
        Self { first_holders: BTreeMap::new(), spare }
    }

    async fn put(
        &mut self,
        bus: &Bus,
        run: Option<RunId>,
        (hash, sharing): (String, Sharing),
        bytes: Vec<u8>,
    ) -> Result<(), BusError> {
        let key = (sharing.space.clone(), hash);
        match (self.first_holders.get(&key), run) {
            (Some(first), Some(run)) => {
                bus.share(&run, &sharing, &bus.blob(first, &key.1).await?).await?;
            }
            (Some(_), None) => {}
            (None, run) => {
                let run = run.unwrap_or(self.spare.clone());
                bus.share(&run, &sharing, &bytes).await?;
                self.first_holders.insert(key, run);
            }
        }
        Ok(())
    }

    async fn close(self, bus: &Bus) -> Result<(), BusError> {
        for ((_, hash), _) in self.first_holders.iter().filter(|(_, run)| **run == self.spare) {
            bus.remove_blob(&self.spare, hash).await?;
        }
        bus.tidy().await.map(drop)
    }
}

fn fingerprint(subject: &str, body: &[u8]) -> String {
    sha256([subject.as_bytes(), body].concat())
}

impl IncomingRun {
    fn is_another_run(&self) -> bool {
        self.here.iter().zip(&self.log).any(|(here, backed_up)| here.body != *backed_up)
    }

    async fn write_log(self, bus: &Bus, restored: &mut Restored) -> Result<(), BusError> {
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
        // It had failed here, and was resumed where the backup was made.
        if is_new
            && !self.here.is_empty()
            && let Some(result) = bus.last_record(RecordKind::Result(run)).await?
        {
            let resumptions =
                serde_json::from_slice(&result.body).map_or(0, |it: Done| it.resumptions);
            bus.withdraw_result(run, resumptions).await?;
        }
        let told = bus.records(RecordKind::Escalations(run)).await?;
        for (subject, body) in self.announcements {
            if told.iter().all(|known| known.body != body) {
                let is_result = subject == subjects::done(run);
                bus.put_restored(subject, "", body, is_result).await?;
            }
        }
        index::add(bus, run).await?;
        if !bus.has_ended(run).await? {
            bus.send(subjects::resume(run), Vec::new()).await?;
        }
        *(if is_new { &mut restored.runs } else { &mut restored.already_here }) += 1;
        Ok(())
    }
}
