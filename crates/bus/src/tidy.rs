//! Freeing what no run uses: shared content without a link, and chunks without a description.
//! It only purges, so it works on a full store, and whatever a kill leaves the next one finds.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_protocol::RunId;
use chrono::{DateTime, Utc};

use crate::blobs::parse_name;
use crate::objects::{self, ABANDONED_AFTER, Description, chunk_subject, description_subject};
use crate::records::time_of;
use crate::streams::BLOB_STREAM;
use crate::{Bus, BusError, shared};

/// The objects' names, by the hash in them.
#[derive(Default)]
struct Names<'a> {
    of_runs: BTreeMap<&'a str, Vec<&'a str>>,
    shared: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Names<'a> {
    fn of(names: &'a [String]) -> Self {
        let mut sorted = Self::default();
        for name in names {
            if let Some(hash) = shared::hash_in(name) {
                sorted.shared.entry(hash).or_default().push(name);
            } else if let Some((_, hash)) = parse_name(name) {
                sorted.of_runs.entry(hash).or_default().push(name);
            }
        }
        sorted
    }
}

impl Bus {
    /// Gives the blobs that another writer has stored, for [`Self::adopt`].
    pub async fn tidy(&self) -> Result<Vec<(RunId, String)>, BusError> {
        let abandoned_before =
            (self.now().await? - ABANDONED_AFTER).max(self.server_started_at.unwrap_or_default());
        let listed_at = self.state_of(BLOB_STREAM).await?.last_sequence;
        let mut names = self.current_names().await?;
        let removed = self.remove_unused(&Names::of(&names), listed_at).await?;
        let mut spared = Vec::new();
        if !removed.is_empty() {
            // A writer that had read a description before it was removed may be putting it back.
            names = self.current_names().await?;
            let sorted = Names::of(&names);
            for Description { info, .. } in removed {
                match self.is_used(&info.name, &sorted).await? {
                    true => spared.push(info.nuid),
                    false => self.purge(BLOB_STREAM, chunk_subject(&info.nuid)).await?,
                }
            }
        }
        self.remove_stray_chunks(&names, &spared, abandoned_before).await
    }

    async fn current_names(&self) -> Result<Vec<String>, BusError> {
        match self.clone().impatient().catch_up().await {
            Ok(_) | Err(BusError::Full(_)) => self.object_names().await,
            Err(error) => Err(error),
        }
    }

    /// Removes only descriptions, and none that was written after `listed_at`.
    async fn remove_unused(
        &self,
        names: &Names<'_>,
        listed_at: u64,
    ) -> Result<Vec<Description>, BusError> {
        let mut removed = Vec::new();
        for (hash, contents) in &names.shared {
            // Where one owner alone has it, the names tell, and nothing need be read.
            if contents.len() == 1 && names.of_runs.contains_key(hash) {
                continue;
            }
            for name in contents {
                if !self.is_used(name, names).await?
                    && let Some(old) = self.readable(name).await?
                    && old.sequence <= listed_at
                {
                    self.purge_through(BLOB_STREAM, description_subject(name), old.sequence)
                        .await?;
                    removed.push(old);
                }
            }
        }
        Ok(removed)
    }

    /// A run's own copy counts too, as it may be about to become a link.
    async fn is_used(&self, content: &str, names: &Names<'_>) -> Result<bool, BusError> {
        let users = shared::hash_in(content).and_then(|hash| names.of_runs.get(hash));
        for user in users.into_iter().flatten() {
            let user = self.readable(user).await?;
            if user.is_some_and(|it| it.link().is_none_or(|target| target == content)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn remove_stray_chunks(
        &self,
        names: &[String],
        spared: &[String],
        abandoned_before: DateTime<Utc>,
    ) -> Result<Vec<(RunId, String)>, BusError> {
        let subjects = self.subjects_in(BLOB_STREAM, &chunk_subject("*")).await?;
        let nuids = subjects.iter().filter_map(|it| it.rsplit('.').next());
        let mut by_tag = BTreeMap::<&str, Vec<&str>>::new();
        for nuid in nuids.filter(|nuid| *nuid != objects::MARKER) {
            by_tag.entry(nuid.split_once('-').map_or("", |(tag, _)| tag)).or_default().push(nuid);
        }
        // Chunks without a tag may be any object's.
        let has_foreign = by_tag.contains_key("");
        let mut stray = BTreeSet::from_iter(by_tag.values().flatten().copied());
        let mut foreign = Vec::new();
        for name in names {
            let tag = objects::tag(name);
            match by_tag.get(tag.as_str()).map(Vec::as_slice) {
                Some([only]) if !has_foreign => drop(stray.remove(only)),
                None if !has_foreign => {}
                _ => {
                    let Some(object) = self.readable(name).await? else { continue };
                    let nuid = object.info.nuid.as_str();
                    if stray.remove(nuid) && !nuid.starts_with(&tag) {
                        foreign.extend(parse_name(name).map(|(run, hash)| (run, hash.to_owned())));
                    }
                }
            }
        }
        stray.retain(|nuid| spared.iter().all(|it| it != nuid));
        for subject in stray.into_iter().map(chunk_subject) {
            if let Some(last) = self.last(BLOB_STREAM, &subject).await?
                && (last.payload.is_empty()
                    || time_of(last.time.unix_timestamp_nanos()) < abandoned_before)
            {
                self.purge(BLOB_STREAM, subject).await?;
            }
        }
        Ok(foreign)
    }
}
