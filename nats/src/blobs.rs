//! Large things, in the object store under `<run>/<sha256>`.

use std::time::Duration;

use async_nats::jetstream::object_store::{GetErrorKind, InfoErrorKind};
use briefwire_schemas::{BlobRef, RunId};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;

use crate::error::{decode, encode};
use crate::{Bus, BusError};

/// A read stalls for good if a concurrent put of the same object purges its chunks.
const STALL: Duration = Duration::from_secs(30);

fn name(run: &RunId, blob: &BlobRef) -> String {
    format!("{run}/{}", blob.sha256)
}

impl Bus {
    pub async fn put_bytes(&self, run: &RunId, mut bytes: &[u8]) -> Result<BlobRef, BusError> {
        let blob = BlobRef::of(bytes);
        // A second put would purge the chunks that a reader may be on.
        if !self.has_blob(run, &blob).await? {
            let stored = self.blobs.put(name(run, &blob).as_str(), &mut bytes).await;
            stored.map_err(BusError::during("store an object"))?;
        }
        Ok(blob)
    }

    pub async fn has_blob(&self, run: &RunId, blob: &BlobRef) -> Result<bool, BusError> {
        match self.blobs.info(name(run, blob)).await {
            Ok(info) => Ok(!info.deleted),
            Err(error)
                if matches!(error.kind(), InfoErrorKind::NotFound | InfoErrorKind::InvalidName) =>
            {
                Ok(false)
            }
            Err(error) => Err(BusError::during("look up an object")(error)),
        }
    }

    /// The content, which is checked against its reference.
    pub async fn get_bytes(&self, run: &RunId, blob: &BlobRef) -> Result<Vec<u8>, BusError> {
        let name = name(run, blob);
        let mut object = match self.blobs.get(&name).await {
            Ok(object) => object,
            Err(error)
                if matches!(error.kind(), GetErrorKind::NotFound | GetErrorKind::InvalidName) =>
            {
                return Err(BusError::MissingBlob(name));
            }
            Err(error) => return Err(BusError::during("open an object")(error)),
        };
        let mismatch = BusError::DamagedBlob;
        if object.info().size as u64 != blob.size {
            return Err(mismatch(name));
        }
        let mut bytes = Vec::with_capacity(object.info().size);
        while (bytes.len() as u64) < blob.size {
            let read = tokio::time::timeout(STALL, object.read_buf(&mut bytes)).await;
            if read
                .map_err(BusError::during("send an object"))?
                .map_err(BusError::during("send an object"))?
                == 0
            {
                break;
            }
        }
        if BlobRef::of(&bytes) == *blob { Ok(bytes) } else { Err(mismatch(name)) }
    }

    pub async fn put_json(&self, run: &RunId, value: &impl Serialize) -> Result<BlobRef, BusError> {
        self.put_bytes(run, &encode(value)?).await
    }

    pub async fn get_json<T: DeserializeOwned>(
        &self,
        run: &RunId,
        blob: &BlobRef,
    ) -> Result<T, BusError> {
        decode(&name(run, blob), &self.get_bytes(run, blob).await?)
    }
}
