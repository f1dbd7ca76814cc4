//! Content that an owner's runs share. It is stored once, and each run has a link to it.
//!
//! A writer stores its link first, and then writes the content's description, also if it is there.
//! [`Bus::tidy`] removes only a description that is older than its list of links. So neither a kill
//! nor a race takes content from a run that was told it is stored.

use std::io::Read;

use async_nats::jetstream::object_store::ObjectInfo;
use briefwire_domain::sha256;
use briefwire_protocol::{BlobRef, RunId};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};

use crate::blobs::{self, MOST_TRIES, contested};
use crate::objects::{self, Description};
use crate::{Bus, BusError};

/// A run's id has no dot, so no run can have these names.
const PREFIX: &str = "shared.";
const ENCODING: &str = "encoding";
/// Below this, a link and a second description would cost more than they save.
const SMALLEST_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// For what outside programs read from the object store: a bundle's files and sources' texts.
    Plain,
    Compressed,
}

/// With whom content is shared, and how it is stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sharing {
    /// A hash of the owner. Owners share nothing, so none can learn what another has stored.
    pub space: String,
    pub form: Form,
}

/// The hash in the name of shared content.
pub(crate) fn hash_in(name: &str) -> Option<&str> {
    Some(name.strip_prefix(PREFIX)?.split_once('/')?.1)
}

impl Sharing {
    pub fn new(owner: Option<&str>, form: Form) -> Self {
        Self { space: sha256(owner.unwrap_or_default())[..24].to_owned(), form }
    }

    pub(crate) fn of_content(info: &ObjectInfo) -> Option<Self> {
        let (space, _) = info.name.strip_prefix(PREFIX)?.split_once('/')?;
        let is_compressed = info.metadata.contains_key(ENCODING);
        let form = if is_compressed { Form::Compressed } else { Form::Plain };
        Some(Self { space: space.to_owned(), form })
    }
}

impl Form {
    pub(crate) async fn unpack(self, stored: Vec<u8>) -> Option<Vec<u8>> {
        match self {
            Self::Plain => Some(stored),
            Self::Compressed => all_of(GzDecoder::new(std::io::Cursor::new(stored))).await.ok(),
        }
    }
}

/// Off the runtime's threads, which must go on renewing leases.
async fn all_of(mut reader: impl Read + Send + 'static) -> std::io::Result<Vec<u8>> {
    tokio::task::spawn_blocking(move || {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map(|_| bytes)
    })
    .await?
}

impl Bus {
    /// Stores a blob of `run` that the owner's other runs may have too.
    pub async fn share(
        &self,
        run: &RunId,
        sharing: &Sharing,
        bytes: &[u8],
    ) -> Result<BlobRef, BusError> {
        if bytes.len() < SMALLEST_BYTES {
            return self.put_bytes(run, bytes).await;
        }
        let blob = BlobRef::of(bytes);
        for _ in 0..MOST_TRIES {
            let old = self.description(&blobs::name(run, &blob.sha256)).await?;
            if self.link(run, sharing, (&blob.sha256, bytes), old.as_ref()).await? {
                return Ok(blob);
            }
        }
        Err(contested())
    }

    /// Stores anew, as [`Self::share`] would, a blob that a client or format 1 has stored.
    pub async fn adopt(&self, run: &RunId, sharing: &Sharing, hash: &str) -> Result<(), BusError> {
        let old = self.description(&blobs::name(run, hash)).await?;
        let Some(old) = old.filter(|it| it.link().is_none()) else { return Ok(()) };
        let Some(bytes) = self.content(&old).await?.filter(|it| sha256(it) == hash) else {
            return Ok(());
        };
        // Whoever comes first has stored or deleted it, and either stands.
        if bytes.len() >= SMALLEST_BYTES {
            self.link(run, sharing, (hash, &bytes), Some(&old)).await?;
        } else if !old.info.nuid.starts_with(&objects::tag(&old.info.name)) {
            let info = objects::info(&old.info.name, bytes.len(), hash);
            self.write_object(info, &bytes, Some(&old)).await?;
        }
        Ok(())
    }

    /// False if `old` is no longer the run's description of it.
    async fn link(
        &self,
        run: &RunId,
        Sharing { space, form }: &Sharing,
        (hash, bytes): (&str, &[u8]),
        old: Option<&Description>,
    ) -> Result<bool, BusError> {
        let target = format!("{PREFIX}{space}/{hash}");
        let link = |target| {
            objects::link(objects::info(&blobs::name(run, hash), bytes.len(), hash), target)
        };
        match old.map(|old| (old, old.link())) {
            // Its own copy holds the content as a link does, and stays until the content is whole.
            Some((_, None)) => {
                self.store_content(&target, *form, (hash, bytes)).await?;
                self.describe(&link(&target), old).await
            }
            // An operator's run may have taken it from a user's.
            Some((old, Some(known))) if hash_in(known) == Some(hash) => {
                let is_linked = self.renew(old).await?;
                self.store_content(known, *form, (hash, bytes)).await.map(|()| is_linked)
            }
            _ if self.describe(&link(&target), old).await? => {
                self.store_content(&target, *form, (hash, bytes)).await.map(|()| true)
            }
            _ => Ok(false),
        }
    }

    async fn store_content(
        &self,
        name: &str,
        form: Form,
        (hash, bytes): (&str, &[u8]),
    ) -> Result<(), BusError> {
        let mut found_whole = None;
        for _ in 0..MOST_TRIES {
            let old = self.description(name).await?;
            let is_plain = old.as_ref().is_some_and(|it| !it.info.metadata.contains_key(ENCODING));
            if let Some(old) = old.as_ref().filter(|_| is_plain || form == Form::Compressed) {
                // Another writer's description, newer than the link, serves as well as our own.
                let written_since = |(nuid, sequence): &(String, u64)| {
                    *nuid == old.info.nuid && *sequence < old.sequence
                };
                if found_whole.as_ref().is_some_and(written_since) {
                    return Ok(());
                }
                if self.content(old).await?.is_some_and(|stored| stored == bytes) {
                    if self.describe(&old.info, Some(old)).await? {
                        return Ok(());
                    }
                    found_whole = Some((old.info.nuid.clone(), old.sequence));
                    continue;
                }
            }
            // What has once been plain stays so: an outside program may count on it.
            let is_written = if is_plain || form == Form::Plain {
                let info = objects::info(name, bytes.len(), hash);
                self.write_object(info, bytes, old.as_ref()).await?
            } else {
                let copy = std::io::Cursor::new(bytes.to_vec());
                let packed = all_of(GzEncoder::new(copy, Compression::new(2))).await;
                let packed = packed.map_err(BusError::during("compress an object"))?;
                let mut info = objects::info(name, packed.len(), &sha256(&packed));
                info.metadata.insert(ENCODING.to_owned(), "gzip".to_owned());
                self.write_object(info, &packed, old.as_ref()).await?
            };
            if is_written {
                return Ok(());
            }
        }
        Err(contested())
    }
}
