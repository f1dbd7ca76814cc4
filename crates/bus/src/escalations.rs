//! Finding the runs that have turned to a person, without reading every log.

use std::collections::BTreeSet;

use briefwire_protocol::{Body, Envelope, Escalation, RunId};

use crate::error::decode;
use crate::{Bus, BusError, RecordKind, streams, subjects};

/// For more runs than this, listing all results is quicker than asking for each.
const MOST_ASKED_AFTER: usize = 200;

impl Bus {
    /// The runs that have raised an escalation and have not ended. Some may have gone on since.
    pub async fn escalated_runs(&self) -> Result<BTreeSet<RunId>, BusError> {
        let (stream, filter) = RecordKind::AllEscalations.place();
        let escalated = BTreeSet::from_iter(self.runs_in(stream, &filter).await?);
        if escalated.len() <= MOST_ASKED_AFTER {
            let mut open = BTreeSet::new();
            for run in escalated {
                let result = self.last_record(RecordKind::Result(&run)).await?;
                open.extend(result.is_none().then_some(run));
            }
            return Ok(open);
        }
        Ok(&escalated - &self.ended_runs().await?.into_iter().collect())
    }

    pub async fn last_escalation(&self, run: &RunId) -> Result<Option<Escalation>, BusError> {
        let subject = subjects::escalation(run);
        let Some(message) = self.last(streams::RESULTS, &subject).await? else { return Ok(None) };
        Ok(match decode::<Envelope>(&subject, &message.payload)?.body {
            Body::Escalation(escalation) => Some(escalation),
            _ => None,
        })
    }
}
