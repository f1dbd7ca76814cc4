//! Messages that no worker could process. Each is kept whole, so that it can be sent again.

use briefwire_protocol::{DeadLetter, Role, RunId};

use crate::error::decode;
use crate::{Bus, BusError, RecordKind, streams, subjects};

/// As JSON it may grow sixfold, and a letter must fit in one message.
const MAX_INLINE_BYTES: usize = 128 * 1024;

impl Bus {
    /// `letter` comes without its body.
    pub(crate) async fn keep_as_dead_letter(
        &self,
        role: Role,
        id: &str,
        letter: DeadLetter,
        body: &[u8],
    ) -> Result<(), BusError> {
        let start = String::from_utf8_lossy(&body[..body.len().min(MAX_INLINE_BYTES)]);
        let whole = match start.as_bytes() == body {
            true => None,
            false => Some(self.put_bytes(&RunId::of_dead_letters(), body).await?),
        };
        let letter = DeadLetter { body: start.into_owned(), whole, ..letter };
        self.publish(subjects::dead(role), Some(id), &letter).await
    }

    /// Each with its number, the oldest first.
    pub async fn dead_letters(&self) -> Result<Vec<(u64, DeadLetter)>, BusError> {
        let records = self.records(RecordKind::DeadLetters).await?.into_iter();
        Ok(records
            .filter_map(|it| Some((it.sequence, decode(&it.subject, &it.body).ok()?)))
            .collect())
    }

    /// Publishes it anew, and takes it off the list.
    pub async fn resend(&self, number: u64, letter: &DeadLetter) -> Result<(), BusError> {
        let body = match &letter.whole {
            Some(blob) => self.get_bytes(&RunId::of_dead_letters(), blob).await?,
            None => letter.body.clone().into_bytes(),
        };
        self.send(letter.subject.clone(), body).await?;
        self.drop_dead_letter(number).await
    }

    /// Does nothing if no dead letter has this number.
    pub async fn drop_dead_letter(&self, number: u64) -> Result<(), BusError> {
        let (dropped, kept): (Vec<_>, Vec<_>) =
            self.dead_letters().await?.into_iter().partition(|(other, _)| *other == number);
        for (number, letter) in dropped {
            let deleted = self.stream(streams::RESULTS).await?.delete_message(number).await;
            deleted.map_err(BusError::during("delete a dead letter"))?;
            let is_shared = kept.iter().any(|(_, other)| other.whole == letter.whole);
            if let Some(blob) = letter.whole.filter(|_| !is_shared) {
                self.remove_blob(&RunId::of_dead_letters(), &blob.sha256).await?;
            }
        }
        Ok(())
    }
}
