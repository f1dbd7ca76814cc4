//! The library's records. Each is changed by compare-and-set, so that two writers lose nothing.

use briefwire_protocol::LibraryRecord;

use crate::error::{decode, encode};
use crate::{Bus, BusError, streams};

pub(crate) fn subject<T: LibraryRecord>(key: &str) -> String {
    format!("briefwire.library.{}.{key}", T::KIND)
}

impl Bus {
    pub async fn library_record<T: LibraryRecord>(&self, key: &str) -> Result<T, BusError> {
        Ok(self.with_revision(&subject::<T>(key)).await?.0)
    }

    /// Those whose keys start so.
    pub async fn library_records<T: LibraryRecord>(&self, start: &str) -> Result<Vec<T>, BusError> {
        let (start, mut records) = (subject::<T>(start), Vec::new());
        let subjects = self.subjects_in(streams::LIBRARY, &subject::<T>("*")).await?;
        for subject in subjects.iter().filter(|it| it.starts_with(&start)) {
            records.push(self.with_revision(subject).await?.0);
        }
        Ok(records)
    }

    /// `change` is called again whenever another has written first. If it fails, nothing is written.
    pub async fn change_library_record<T: LibraryRecord, R, E: From<BusError>>(
        &self,
        key: &str,
        change: impl Fn(&mut T) -> Result<R, E>,
    ) -> Result<R, E> {
        let subject = subject::<T>(key);
        loop {
            let (mut record, revision) = self.with_revision(&subject).await?;
            let outcome = change(&mut record)?;
            if self.append(subject.clone(), revision, encode(&record)?).await?.is_some() {
                return Ok(outcome);
            }
        }
    }

    /// For a record that has one writer at a time.
    pub async fn put_library_record<T: LibraryRecord>(
        &self,
        key: &str,
        record: T,
    ) -> Result<(), BusError> {
        self.send(subject::<T>(key), encode(&record)?).await
    }

    async fn with_revision<T: LibraryRecord>(&self, subject: &str) -> Result<(T, u64), BusError> {
        match self.last(streams::LIBRARY, subject).await? {
            Some(stored) => {
                Ok((decode("a record of the library", &stored.payload)?, stored.sequence))
            }
            None => Ok((T::default(), 0)),
        }
    }
}
