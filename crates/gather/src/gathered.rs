use briefwire_domain::{Gap, SectionId};
use briefwire_evidence::Entry;
use briefwire_protocol::Tool;
use briefwire_providers::{EndpointError, ErrorKind, Service, ServiceError};
use briefwire_runtime::{Task, TaskError};

use crate::RawSource;

/// What some gathering gave, and what it could not. A source that fails is never a silent hole.
#[derive(Default)]
pub struct Gathered {
    pub entries: Vec<Entry>,
    pub gaps: Vec<Gap>,
    /// Tools that were tried and did not answer.
    pub down: Vec<Tool>,
    /// Services that were not tried, as the run is offline or they are switched off.
    pub left_out: Vec<Service>,
}

pub fn gap(section: SectionId, reason: impl std::fmt::Display) -> Gap {
    Gap { section, reason: format!("{}.", reason.to_string().trim_end_matches('.')) }
}

impl Gathered {
    /// Adds the entry, unless one with its text is there.
    pub fn push(&mut self, entry: Entry) {
        if self.entries.iter().all(|known| known.source.sha256 != entry.source.sha256) {
            self.entries.push(entry);
        }
    }

    /// Adds the material as a source, or else a gap.
    pub async fn read(&mut self, task: &Task, raw_source: RawSource) -> Result<(), TaskError> {
        let name = raw_source.name.clone();
        self.add(&name, raw_source.read(task).await?);
        Ok(())
    }

    /// Adds what was read under `name` as a source, or else a gap.
    pub fn add(&mut self, name: &str, reading: Result<Entry, String>) {
        match reading {
            Ok(entry) => self.push(entry),
            Err(cause) => self.note(format!("{name} could not be read: {cause}")),
        }
    }

    /// A gap for the appendix, where the causes stand. Each section says for itself what it lacks.
    pub fn note(&mut self, reason: impl std::fmt::Display) {
        let gap = gap(SectionId::Appendix, reason);
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// The client, or none with the reason noted. A keyed service that nobody set up is no gap.
    pub fn client<T>(&mut self, service: Service, client: Result<T, EndpointError>) -> Option<T> {
        match &client {
            Ok(_) | Err(EndpointError::Unset { .. } | EndpointError::NotListed(_)) => {}
            Err(EndpointError::Offline { .. } | EndpointError::SwitchedOff(_)) => {
                self.left_out.push(service)
            }
            Err(error) => self.note(format!("{service} was left out: {error}")),
        }
        client.ok()
    }

    /// The answer, or none with a gap that says that `what` is missing. The error is the worker's own trouble.
    pub fn answer<T>(
        &mut self,
        what: &str,
        answer: Result<T, ServiceError>,
    ) -> Result<Option<T>, TaskError> {
        match answer {
            Ok(value) => return Ok(Some(value)),
            Err(error) if error.kind == ErrorKind::Store => return Err(error.into()),
            Err(error) => self.note(format!("{what} could not be fetched: {error}")),
        }
        Ok(None)
    }

    pub fn absorb(&mut self, other: Self) {
        other.entries.into_iter().for_each(|entry| self.push(entry));
        let known = self.gaps.clone();
        self.gaps.extend(other.gaps.into_iter().filter(|gap| !known.contains(gap)));
        self.down.extend(other.down);
        self.left_out.extend(other.left_out);
    }

    /// Its gaps, with one for all the services that were left out.
    pub fn stated_gaps(&self) -> Vec<Gap> {
        let services: std::collections::BTreeSet<_> = self.left_out.iter().collect();
        let names: Vec<String> = services.into_iter().map(ToString::to_string).collect();
        let left_out = (!names.is_empty()).then(|| {
            let names = names.join(", ");
            gap(SectionId::Appendix, format!("Left out, being offline or switched off: {names}"))
        });
        self.gaps.iter().cloned().chain(left_out).collect()
    }
}
