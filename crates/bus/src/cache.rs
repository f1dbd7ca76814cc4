//! Fetched replies, shared by all runs for a day. Each is stored in parts, then named by its head.

use std::time::Duration;

use briefwire_protocol::BlobRef;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::error::{decode, encode};
use crate::{Bus, BusError, streams};

const PART_BYTES: usize = 512 * 1024;

#[derive(Serialize, Deserialize)]
struct Head {
    at: DateTime<Utc>,
    content: BlobRef,
}

fn head_subject(key: &str) -> String {
    format!("briefwire.cache.{key}.head")
}

/// Parts are named by their content, so two writers of one key cannot mix theirs.
fn part_subject(content: &BlobRef, index: usize) -> String {
    format!("briefwire.cache.{}.{index}", content.sha256)
}

impl Bus {
    /// `key` is a hash. None if nothing that young is stored whole.
    pub async fn cached(&self, key: &str, max_age: Duration) -> Result<Option<Vec<u8>>, BusError> {
        let Some(head) = self.last(streams::CACHE, &head_subject(key)).await? else {
            return Ok(None);
        };
        let Head { at, content } = decode("a cache entry", &head.payload)?;
        if (self.now().await? - at).to_std().is_ok_and(|age| age >= max_age) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        for index in 0..(content.size as usize).div_ceil(PART_BYTES) {
            match self.last(streams::CACHE, &part_subject(&content, index)).await? {
                Some(part) => bytes.extend_from_slice(&part.payload),
                None => return Ok(None),
            }
        }
        Ok((BlobRef::of(&bytes) == content).then_some(bytes))
    }

    pub async fn cache(&self, key: &str, bytes: &[u8]) -> Result<(), BusError> {
        let head = Head { at: self.now().await?, content: BlobRef::of(bytes) };
        let parts = bytes.chunks(PART_BYTES).enumerate();
        let parts = parts.map(|(index, part)| (part_subject(&head.content, index), part.to_vec()));
        for (subject, payload) in parts.chain([(head_subject(key), encode(&head)?)]) {
            // Nothing is lost with a cache entry, so no task waits for room for one.
            self.clone().impatient().send(subject, payload).await?;
        }
        Ok(())
    }
}
