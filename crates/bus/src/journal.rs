//! The record of outward calls: intent before, and after it the result, which is written once.

use briefwire_protocol::{BlobRef, RunId, TaskId};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::error::{decode, encode};
use crate::{Bus, BusError, streams};

/// A larger result is a blob of its run, and the journal holds [`STORED_APART`] and its reference.
const MAX_INLINE_BYTES: usize = 128 * 1024;
const STORED_APART: &[u8] = b"blob:";

/// One outward call of one task.
pub struct Call<'a> {
    pub run: &'a RunId,
    pub task: &'a TaskId,
    pub request_hash: &'a str,
}

#[derive(Serialize, Deserialize)]
struct Intent {
    at: DateTime<Utc>,
}

impl Call<'_> {
    fn subject(&self, record: &str) -> String {
        format!("briefwire.journal.{}.{}.{}.{record}", self.run, self.task, self.request_hash)
    }
}

impl Bus {
    pub async fn call_result(&self, call: &Call<'_>) -> Result<Option<Vec<u8>>, BusError> {
        let Some(record) = self.last(streams::JOURNAL, &call.subject("result")).await? else {
            return Ok(None);
        };
        Ok(Some(match record.payload.strip_prefix(STORED_APART) {
            Some(reference) => {
                self.get_bytes(call.run, &decode::<BlobRef>("a call's result", reference)?).await?
            }
            None => record.payload.to_vec(),
        }))
    }

    /// False if the call was begun before, so that its outcome is unknown.
    pub async fn record_intent(&self, call: &Call<'_>) -> Result<bool, BusError> {
        let intent = encode(&Intent { at: Utc::now() })?;
        Ok(self.append(call.subject("intent"), 0, intent).await?.is_some())
    }

    /// The result of a call that was begun before. A leader that is cut off answers from the past,
    /// so on a cluster this first has a write acknowledged.
    pub async fn current_call_result(&self, call: &Call<'_>) -> Result<Option<Vec<u8>>, BusError> {
        if self.lone_server().is_none() {
            self.send(call.subject("intent"), encode(&Intent { at: Utc::now() })?).await?;
        }
        self.call_result(call).await
    }

    /// Gives the result that stands: this one, or that of a worker that came first.
    pub async fn record_result(
        &self,
        call: &Call<'_>,
        result: Vec<u8>,
    ) -> Result<Vec<u8>, BusError> {
        let record = if result.len() > MAX_INLINE_BYTES || result.starts_with(STORED_APART) {
            [STORED_APART, &encode(&self.put_bytes(call.run, &result).await?)?].concat()
        } else {
            result.clone()
        };
        if self.append(call.subject("result"), 0, record).await?.is_some() {
            return Ok(result);
        }
        self.call_result(call)
            .await?
            .ok_or_else(|| BusError::during("read a call's result")("another worker is writing it"))
    }
}
