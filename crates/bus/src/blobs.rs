//! A run's large things, each an object named `<run>/<sha256>`. It may be a link to a [shared](crate::shared) one.

use std::collections::BTreeMap;

use briefwire_domain::sha256;
use briefwire_protocol::{BlobRef, RunId};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{decode, encode};
use crate::objects::{self, Description, chunk_subject, description_subject};
use crate::shared::Sharing;
use crate::streams::BLOB_STREAM;
use crate::{Bus, BusError};

/// Each try that fails has met another writer of the same object.
pub(crate) const MOST_TRIES: usize = 10;

pub(crate) fn name(run: &RunId, sha256: &str) -> String {
    format!("{run}/{sha256}")
}

pub(crate) fn parse_name(name: &str) -> Option<(RunId, &str)> {
    let (run, sha256) = name.split_once('/')?;
    Some((run.parse().ok()?, sha256))
}

pub(crate) fn contested() -> BusError {
    BusError::during("store an object")("it keeps changing")
}

impl Bus {
    /// For this run alone. Documents, and what is made of them, go to [`Self::share`].
    pub async fn put_bytes(&self, run: &RunId, bytes: &[u8]) -> Result<BlobRef, BusError> {
        let blob = BlobRef::of(bytes);
        let name = name(run, &blob.sha256);
        for _ in 0..MOST_TRIES {
            let old = self.description(&name).await?;
            // One that is there and damaged is written again.
            let is_stored = match &old {
                Some(old) if self.content(old).await?.is_some_and(|it| it == bytes) => {
                    self.renew(old).await?
                }
                _ => {
                    let info = objects::info(&name, bytes.len(), &blob.sha256);
                    self.write_object(info, bytes, old.as_ref()).await?
                }
            };
            if is_stored {
                return Ok(blob);
            }
        }
        Err(contested())
    }

    pub async fn put_json(&self, run: &RunId, value: &impl Serialize) -> Result<BlobRef, BusError> {
        self.put_bytes(run, &encode(value)?).await
    }

    /// Gives `to` a blob of `from`, so that either run can be deleted. A shared one takes no more room.
    pub async fn copy_blob(&self, from: &RunId, to: &RunId, sha256: &str) -> Result<(), BusError> {
        let (bytes, holder) = self.read_blob(from, sha256).await?;
        match Sharing::of_content(&holder.info) {
            Some(sharing) => self.share(to, &sharing, &bytes).await.map(drop),
            None => self.put_bytes(to, &bytes).await.map(drop),
        }
    }

    /// None for a blob that is the run's alone.
    pub async fn sharing_of(&self, run: &RunId, sha256: &str) -> Result<Option<Sharing>, BusError> {
        Ok(self.holder(&name(run, sha256)).await?.and_then(|it| Sharing::of_content(&it.info)))
    }

    pub async fn has_blob(&self, run: &RunId, blob: &BlobRef) -> Result<bool, BusError> {
        let name = name(run, &blob.sha256);
        Ok(self.holder(&name).await?.is_some()
            || (self.catch_up().await? && self.holder(&name).await?.is_some()))
    }

    /// The content, which is checked against its reference.
    pub async fn get_bytes(&self, run: &RunId, blob: &BlobRef) -> Result<Vec<u8>, BusError> {
        let bytes = self.blob(run, &blob.sha256).await?;
        match bytes.len() as u64 == blob.size {
            true => Ok(bytes),
            false => Err(BusError::DamagedBlob(name(run, &blob.sha256))),
        }
    }

    pub async fn get_json<T: DeserializeOwned>(
        &self,
        run: &RunId,
        blob: &BlobRef,
    ) -> Result<T, BusError> {
        decode(&name(run, &blob.sha256), &self.get_bytes(run, blob).await?)
    }

    /// The content, which is checked against the hash in its name.
    pub async fn blob(&self, run: &RunId, hash: &str) -> Result<Vec<u8>, BusError> {
        Ok(self.read_blob(run, hash).await?.0)
    }

    async fn read_blob(&self, run: &RunId, hash: &str) -> Result<(Vec<u8>, Description), BusError> {
        let name = name(run, hash);
        let checked = || async {
            let missing = || BusError::MissingBlob(name.clone());
            let holder = self.holder(&name).await?.ok_or_else(missing)?;
            let bytes = self.content(&holder).await?.filter(|bytes| sha256(bytes) == hash);
            bytes.zip(Some(holder)).ok_or_else(|| BusError::DamagedBlob(name.clone()))
        };
        match checked().await {
            // It may have been written anew while it was read.
            Err(error) if !error.is_transient() => {
                self.catch_up().await?;
                checked().await
            }
            outcome => outcome,
        }
    }

    /// The object that has the chunks: this one, or the one that it links to.
    async fn holder(&self, name: &str) -> Result<Option<Description>, BusError> {
        let own = self.description(name).await?.filter(|it| !it.info.deleted);
        match own.as_ref().and_then(Description::link) {
            Some(target) => self.description(target).await,
            None => Ok(own),
        }
    }

    /// None if there is none, or it cannot be unpacked.
    pub(crate) async fn content(&self, object: &Description) -> Result<Option<Vec<u8>>, BusError> {
        let linked = match object.link() {
            Some(target) => self.description(target).await?,
            None => None,
        };
        let info = &linked.as_ref().unwrap_or(object).info;
        if info.deleted {
            return Ok(None);
        }
        let stored = self.read_chunks(info).await?;
        Ok(match Sharing::of_content(info) {
            Some(sharing) => sharing.form.unpack(stored).await,
            None => Some(stored),
        })
    }

    pub async fn blob_stored_at(
        &self,
        run: &RunId,
        sha256: &str,
    ) -> Result<Option<DateTime<Utc>>, BusError> {
        let description = self.description(&name(run, sha256)).await?;
        Ok(description.filter(|it| !it.info.deleted).map(|it| it.stored_at))
    }

    /// Before any compression. None if it is not there.
    pub async fn blob_size(&self, run: &RunId, sha256: &str) -> Result<Option<u64>, BusError> {
        let description = self.description(&name(run, sha256)).await?;
        Ok(description.filter(|it| !it.info.deleted).map(|it| it.info.size as u64))
    }

    /// It leaves no marker behind. What the blob shared goes when the store is [tidied](Self::tidy).
    pub async fn remove_blob(&self, run: &RunId, sha256: &str) -> Result<(), BusError> {
        let name = name(run, sha256);
        if let Some(old) = self.readable(&name).await?.filter(|it| it.info.chunks > 0) {
            self.purge(BLOB_STREAM, chunk_subject(&old.info.nuid)).await?;
        }
        self.purge(BLOB_STREAM, description_subject(&name)).await
    }

    /// The hashes of each run's objects. Names are encoded in subjects, so no run can be asked for alone.
    pub async fn blobs_by_run(&self) -> Result<BTreeMap<RunId, Vec<String>>, BusError> {
        let mut blobs = BTreeMap::<RunId, Vec<String>>::new();
        for (run, sha256) in self.object_names().await?.iter().filter_map(|it| parse_name(it)) {
            blobs.entry(run).or_default().push(sha256.to_owned());
        }
        Ok(blobs)
    }
}
