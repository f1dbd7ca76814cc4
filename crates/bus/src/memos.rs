//! Results that later runs may reuse. A memo only points at an object of one run, so what
//! it holds is deleted with that run.

use briefwire_protocol::{BlobRef, RunId};
use serde::{Deserialize, Serialize};

use crate::error::{decode, encode};
use crate::{Bus, BusError, RecordKind, streams};

#[derive(Serialize, Deserialize)]
struct Pointer {
    run: RunId,
    blob: BlobRef,
}

fn subject(key: &str) -> String {
    format!("briefwire.memo.{key}")
}

impl Bus {
    /// `key` is a hash.
    pub async fn memo(&self, key: &str) -> Result<Option<Vec<u8>>, BusError> {
        let Some(record) = self.last(streams::MEMOS, &subject(key)).await? else { return Ok(None) };
        let Pointer { run, blob } = decode("a memo", &record.payload)?;
        match self.get_bytes(&run, &blob).await {
            Err(BusError::MissingBlob(_) | BusError::DamagedBlob(_)) => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    /// Those that point at these runs, which were deleted. It reads every memo.
    pub async fn forget_memos_of(&self, runs: &[RunId]) -> Result<(), BusError> {
        if runs.is_empty() {
            return Ok(());
        }
        for memo in self.records(RecordKind::Memos).await? {
            if decode::<Pointer>("a memo", &memo.body).is_ok_and(|it| runs.contains(&it.run)) {
                self.purge_through(streams::MEMOS, memo.subject, memo.sequence).await?;
            }
        }
        Ok(())
    }

    pub async fn keep_memo(&self, key: &str, run: &RunId, bytes: &[u8]) -> Result<(), BusError> {
        self.point_memo(key, run, self.put_bytes(run, bytes).await?).await
    }

    /// At a blob that the run has.
    pub async fn point_memo(&self, key: &str, run: &RunId, blob: BlobRef) -> Result<(), BusError> {
        self.send(subject(key), encode(&Pointer { run: run.clone(), blob })?).await
    }
}
