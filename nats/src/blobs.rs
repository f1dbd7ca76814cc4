//! Large things, in the object store under `<run>/<sha256>`.

use std::collections::BTreeMap;

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::object_store::ObjectInfo;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use briefwire_schemas::{BlobRef, RunId, sha256};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{decode, encode};
use crate::records::time_of;
use crate::streams::{BLOB_STREAM, BLOBS};
use crate::{Bus, BusError};

const CHUNK_BYTES: usize = 512 * 1024;

fn name(run: &RunId, sha256: &str) -> String {
    format!("{run}/{sha256}")
}

fn description_subject(name: &str) -> String {
    format!("$O.{BLOBS}.M.{}", URL_SAFE.encode(name))
}

impl Bus {
    /// In the object store's format. Its own writer first makes a direct get, which permissions
    /// forbid, and purges the chunks of a put that it races with.
    pub async fn put_bytes(&self, run: &RunId, bytes: &[u8]) -> Result<BlobRef, BusError> {
        let blob = BlobRef::of(bytes);
        let name = name(run, &blob.sha256);
        // One that is there and damaged is written again.
        if self.read(&name).await?.is_some_and(|stored| stored == bytes) {
            return Ok(blob);
        }
        let digest = hex::decode(&blob.sha256).unwrap_or_default();
        let info = ObjectInfo {
            name,
            bucket: BLOBS.to_owned(),
            nuid: uuid::Uuid::new_v4().simple().to_string(),
            size: bytes.len(),
            chunks: bytes.len().div_ceil(CHUNK_BYTES),
            digest: Some(format!("SHA-256={}", URL_SAFE.encode(digest))),
            description: None,
            metadata: Default::default(),
            headers: None,
            options: None,
            modified: None,
            deleted: false,
        };
        let (subject, mut last) = (chunk_subject(&info), 0);
        for chunk in bytes.chunks(CHUNK_BYTES) {
            last = match self.append(subject.clone(), last, chunk.to_vec()).await? {
                Some(sequence) => sequence,
                // Nobody else writes here, so it was stored and only its acknowledgement was lost.
                None => {
                    let stored = self.next(BLOB_STREAM, &subject, last).await?;
                    stored
                        .ok_or_else(|| BusError::during("store an object")("a chunk was lost"))?
                        .sequence
                }
            };
        }
        self.replace(description_subject(&info.name), encode(&info)?).await?;
        Ok(blob)
    }

    async fn replace(&self, subject: String, body: Vec<u8>) -> Result<(), BusError> {
        let message = PublishMessage::build().header("Nats-Rollup", "sub").payload(body.into());
        self.store(subject, message).await.map(drop)
    }

    pub async fn has_blob(&self, run: &RunId, blob: &BlobRef) -> Result<bool, BusError> {
        let name = name(run, &blob.sha256);
        Ok(self.description(&name).await?.is_some()
            || (self.catch_up().await? && self.description(&name).await?.is_some()))
    }

    /// A leader that is new or cut off answers from the past. It acknowledges a write only once it
    /// is current. False where there is no cluster, and so nothing to wait for.
    async fn catch_up(&self) -> Result<bool, BusError> {
        let is_cluster = self.client.server_info().cluster.is_some();
        if is_cluster {
            self.replace(format!("$O.{BLOBS}.C.current"), Vec::new()).await?;
        }
        Ok(is_cluster)
    }

    /// The content, which is checked against its reference.
    pub async fn get_bytes(&self, run: &RunId, blob: &BlobRef) -> Result<Vec<u8>, BusError> {
        let bytes = self.blob(run, &blob.sha256).await?;
        match bytes.len() as u64 == blob.size {
            true => Ok(bytes),
            false => Err(BusError::DamagedBlob(name(run, &blob.sha256))),
        }
    }

    /// The content, which is checked against the hash in its name.
    pub async fn blob(&self, run: &RunId, hash: &str) -> Result<Vec<u8>, BusError> {
        let name = name(run, hash);
        let checked = || async {
            match self.read(&name).await? {
                Some(bytes) if sha256(&bytes) == hash => Ok(bytes),
                Some(_) => Err(BusError::DamagedBlob(name.clone())),
                None => Err(BusError::MissingBlob(name.clone())),
            }
        };
        match checked().await {
            Err(error) if !error.is_transient() && self.catch_up().await? => checked().await,
            outcome => outcome,
        }
    }

    /// From the stream's leader. The object store's own reader makes a consumer for each read, which
    /// is slow on a cluster, and stalls for good if chunks are gone.
    async fn read(&self, name: &str) -> Result<Option<Vec<u8>>, BusError> {
        let Some((info, _)) = self.description(name).await? else { return Ok(None) };
        let (mut bytes, mut sequence, chunks) = (Vec::new(), 0, chunk_subject(&info));
        while bytes.len() < info.size
            && let Some(chunk) = self.next(BLOB_STREAM, &chunks, sequence).await?
        {
            bytes.extend_from_slice(&chunk.payload);
            sequence = chunk.sequence;
        }
        Ok(Some(bytes))
    }

    async fn description(
        &self,
        name: &str,
    ) -> Result<Option<(ObjectInfo, DateTime<Utc>)>, BusError> {
        let Some(message) = self.last(BLOB_STREAM, &description_subject(name)).await? else {
            return Ok(None);
        };
        let info: ObjectInfo = decode("an object's description", &message.payload)?;
        Ok((!info.deleted).then(|| (info, time_of(message.time.unix_timestamp_nanos()))))
    }

    pub async fn blob_stored_at(
        &self,
        run: &RunId,
        sha256: &str,
    ) -> Result<Option<DateTime<Utc>>, BusError> {
        Ok(self.description(&name(run, sha256)).await?.map(|(_, stored_at)| stored_at))
    }

    /// Unlike the object store's own deletion, it leaves no marker behind.
    pub async fn remove_blob(&self, run: &RunId, sha256: &str) -> Result<(), BusError> {
        let name = name(run, sha256);
        let subject = description_subject(&name);
        let described = self.last(BLOB_STREAM, &subject).await?;
        if let Some(info) = described.and_then(|message| decode(&name, &message.payload).ok()) {
            self.purge(BLOB_STREAM, chunk_subject(&info)).await?;
        }
        self.purge(BLOB_STREAM, subject).await
    }

    /// The hashes of each run's objects. Names are encoded in subjects, so no run can be asked for alone.
    pub async fn blobs_by_run(&self) -> Result<BTreeMap<RunId, Vec<String>>, BusError> {
        let mut blobs = BTreeMap::<RunId, Vec<String>>::new();
        for subject in self.subjects_in(BLOB_STREAM, &format!("$O.{BLOBS}.M.>")).await? {
            let named = || {
                let name =
                    String::from_utf8(URL_SAFE.decode(subject.rsplit('.').next()?).ok()?).ok()?;
                let (run, sha256) = name.split_once('/')?;
                Some((run.parse().ok()?, sha256.to_owned()))
            };
            named()
                .into_iter()
                .for_each(|(run, sha256)| blobs.entry(run).or_default().push(sha256));
        }
        Ok(blobs)
    }

    /// Of the gateway's users. A run has its own copy of each that it uses.
    pub async fn remove_uploads_before(&self, limit: DateTime<Utc>) -> Result<(), BusError> {
        let blobs = self.blobs_by_run().await?;
        for (shelf, uploads) in blobs.iter().filter(|(id, _)| id.is_of_uploads()) {
            for upload in uploads {
                if self.blob_stored_at(shelf, upload).await?.is_some_and(|at| at < limit) {
                    self.remove_blob(shelf, upload).await?;
                }
            }
        }
        Ok(())
    }

    pub async fn put_json(&self, run: &RunId, value: &impl Serialize) -> Result<BlobRef, BusError> {
        self.put_bytes(run, &encode(value)?).await
    }

    pub async fn get_json<T: DeserializeOwned>(
        &self,
        run: &RunId,
        blob: &BlobRef,
    ) -> Result<T, BusError> {
        decode(&name(run, &blob.sha256), &self.get_bytes(run, blob).await?)
    }
}

fn chunk_subject(info: &ObjectInfo) -> String {
    format!("$O.{BLOBS}.C.{}", info.nuid)
}
