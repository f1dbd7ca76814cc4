//! The object store's format: a description, and chunks or a link to another object.
//!
//! Its own client makes direct gets and consumers, which permissions forbid, and purges the chunks
//! of a put that it races with.

use std::time::{Duration, SystemTime};

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::object_store::{ObjectInfo, ObjectLink, ObjectOptions};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use briefwire_domain::sha256;
use chrono::{DateTime, Utc};

use crate::error::{decode, encode};
use crate::records::time_of;
use crate::streams::{BLOB_STREAM, BLOBS};
use crate::{Bus, BusError};

const CHUNK_BYTES: usize = 512 * 1024;
/// Chunks that nothing describes this long after the last of them are of a writer that has died.
pub(crate) const ABANDONED_AFTER: Duration = Duration::from_secs(600);
/// Not a chunk: see [`Bus::catch_up`].
pub(crate) const MARKER: &str = "current";

pub(crate) struct Description {
    pub info: ObjectInfo,
    pub sequence: u64,
    pub stored_at: DateTime<Utc>,
}

impl Description {
    /// The name of the object that it stands for.
    pub fn link(&self) -> Option<&str> {
        let link = self.info.options.as_ref()?.link.as_ref();
        link.filter(|_| !self.info.deleted)?.name.as_deref()
    }
}

pub(crate) fn description_subject(name: &str) -> String {
    format!("$O.{BLOBS}.M.{}", URL_SAFE.encode(name))
}

pub(crate) fn chunk_subject(nuid: &str) -> String {
    format!("$O.{BLOBS}.C.{nuid}")
}

/// Starts the id of an object's chunks, so that a list of subjects tells whose they are.
pub(crate) fn tag(name: &str) -> String {
    sha256(name)[..24].to_owned()
}

fn new_nuid(name: &str) -> String {
    format!("{}-{}", tag(name), &uuid::Uuid::new_v4().simple().to_string()[20..])
}

/// Describes content of this size and SHA-256.
pub(crate) fn info(name: &str, size: usize, sha256: &str) -> ObjectInfo {
    let digest = URL_SAFE.encode(hex::decode(sha256).unwrap_or_default());
    ObjectInfo {
        name: name.to_owned(),
        bucket: BLOBS.to_owned(),
        nuid: new_nuid(name),
        size,
        chunks: size.div_ceil(CHUNK_BYTES),
        digest: Some(format!("SHA-256={digest}")),
        description: None,
        metadata: Default::default(),
        headers: None,
        options: None,
        modified: None,
        deleted: false,
    }
}

/// Any client follows it. It has no chunks, so a client that overwrites it harms no other run.
pub(crate) fn link(info: ObjectInfo, target: &str) -> ObjectInfo {
    let link = Some(ObjectLink { name: Some(target.to_owned()), bucket: BLOBS.to_owned() });
    ObjectInfo { chunks: 0, options: Some(ObjectOptions { link, max_chunk_size: None }), ..info }
}

fn replacing(body: Vec<u8>) -> PublishMessage {
    PublishMessage::build().header("Nats-Rollup", "sub").payload(body.into())
}

impl Bus {
    /// Also one that a client has marked as deleted.
    pub(crate) async fn description(&self, name: &str) -> Result<Option<Description>, BusError> {
        let Some(message) = self.last(BLOB_STREAM, &description_subject(name)).await? else {
            return Ok(None);
        };
        Ok(Some(Description {
            info: decode("an object's description", &message.payload)?,
            sequence: message.sequence,
            stored_at: time_of(message.time.unix_timestamp_nanos()),
        }))
    }

    /// As [`Self::description`], but none for one that is damaged.
    pub(crate) async fn readable(&self, name: &str) -> Result<Option<Description>, BusError> {
        self.description(name)
            .await
            .or_else(|it| if it.is_transient() { Err(it) } else { Ok(None) })
    }

    /// Makes an object as new as its latest upload, so that it does not expire from under that.
    /// False if it has been removed.
    pub(crate) async fn renew(&self, object: &Description) -> Result<bool, BusError> {
        Ok(self.describe(&object.info, Some(object)).await?
            || self.description(&object.info.name).await?.is_some())
    }

    /// False if `old` is no longer the object's description.
    pub(crate) async fn describe(
        &self,
        info: &ObjectInfo,
        old: Option<&Description>,
    ) -> Result<bool, BusError> {
        let after = old.map_or(0, |old| old.sequence);
        let message = replacing(encode(info)?).expected_last_subject_sequence(after);
        if self.store(description_subject(&info.name), message).await?.is_none() {
            return Ok(false);
        }
        if let Some(old) = old.filter(|old| old.info.nuid != info.nuid) {
            self.erase_chunks(&old.info).await?;
        }
        Ok(true)
    }

    /// False if another writer has come first, or if it is not known who has.
    pub(crate) async fn write_object(
        &self,
        mut info: ObjectInfo,
        bytes: &[u8],
        old: Option<&Description>,
    ) -> Result<bool, BusError> {
        info.nuid = new_nuid(&info.name);
        let (subject, mut last, mut timer) = (chunk_subject(&info.nuid), 0, StallTimer::new());
        for chunk in bytes.chunks(CHUNK_BYTES) {
            let stored = match self.append(subject.clone(), last, chunk.to_vec()).await? {
                // Nobody else writes here, so only its acknowledgement was lost.
                None => self.next(BLOB_STREAM, &subject, last).await?.map(|it| it.sequence),
                stored => stored,
            };
            let Some(stored) = stored.filter(|_| !timer.has_stalled()) else { return Ok(false) };
            last = stored;
        }
        let (is_described, has_stalled) = (self.describe(&info, old).await?, timer.has_stalled());
        if is_described && !has_stalled {
            return Ok(true);
        }
        match self.description(&info.name).await? {
            Some(own) if own.info.nuid == info.nuid && has_stalled => {
                Box::pin(self.write_object(info, bytes, Some(&own))).await
            }
            Some(own) if own.info.nuid == info.nuid => Ok(true),
            Some(rival) if rival.sequence > old.map_or(0, |old| old.sequence) => {
                self.erase_chunks(&info).await.map(|()| false)
            }
            _ => Ok(false),
        }
    }

    /// Most roles may not purge. The empty message that this leaves goes when the store is tidied.
    async fn erase_chunks(&self, info: &ObjectInfo) -> Result<(), BusError> {
        if info.chunks > 0 {
            self.store(chunk_subject(&info.nuid), replacing(Vec::new())).await?;
        }
        Ok(())
    }

    /// From the stream's leader. Too short if chunks are gone.
    pub(crate) async fn read_chunks(&self, info: &ObjectInfo) -> Result<Vec<u8>, BusError> {
        let (mut bytes, mut sequence, chunks) = (Vec::new(), 0, chunk_subject(&info.nuid));
        while bytes.len() < info.size
            && let Some(chunk) = self.next(BLOB_STREAM, &chunks, sequence).await?
        {
            bytes.extend_from_slice(&chunk.payload);
            sequence = chunk.sequence;
        }
        Ok(bytes)
    }

    /// A leader that is new or cut off answers from the past. It acknowledges a write only once it
    /// is current. False where there is no cluster, and so nothing to wait for.
    pub(crate) async fn catch_up(&self) -> Result<bool, BusError> {
        let is_cluster = self.client.server_info().cluster.is_some();
        if is_cluster {
            self.store(chunk_subject(MARKER), replacing(Vec::new())).await?;
        }
        Ok(is_cluster)
    }

    pub(crate) async fn object_names(&self) -> Result<Vec<String>, BusError> {
        let subjects = self.subjects_in(BLOB_STREAM, &format!("$O.{BLOBS}.M.>")).await?;
        let name = |subject: &String| {
            String::from_utf8(URL_SAFE.decode(subject.rsplit('.').next()?).ok()?).ok()
        };
        Ok(subjects.iter().filter_map(name).collect())
    }
}

/// A writer that has waited for long, as for room, may have been taken for dead and lost its chunks.
struct StallTimer(SystemTime);

impl StallTimer {
    fn new() -> Self {
        Self(SystemTime::now())
    }

    /// Since this was last asked. By the wall clock, which goes on while a laptop sleeps.
    fn has_stalled(&mut self) -> bool {
        let waited = std::mem::replace(self, Self::new()).0.elapsed();
        waited.is_ok_and(|waited| waited > ABANDONED_AFTER / 4)
    }
}
