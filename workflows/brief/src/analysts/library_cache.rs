//! Analysts that work on one run at the same time share one copy of its documents.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use briefwire_evidence::Library;
use briefwire_protocol::{BlobRef, Dossier, RunId};
use briefwire_runtime::{Task, TaskError, blocking};
use tokio::sync::OnceCell;

type Slot = OnceCell<Arc<Library>>;

/// It holds a library only while a task does, so an idle worker holds none.
#[derive(Default)]
pub struct LibraryCache(Mutex<BTreeMap<(RunId, String), Weak<Slot>>>);

pub struct SharedLibrary {
    pub library: Arc<Library>,
    _slot: Arc<Slot>,
}

impl LibraryCache {
    pub async fn borrow(
        &self,
        task: &Task,
        reference: &BlobRef,
        dossier: &Dossier,
    ) -> Result<SharedLibrary, TaskError> {
        let slot = self.slot((task.attempt.run.clone(), reference.sha256.clone()));
        let library = slot.get_or_try_init(|| load(task, dossier)).await?.clone();
        Ok(SharedLibrary { library, _slot: slot })
    }

    fn slot(&self, key: (RunId, String)) -> Arc<Slot> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|_, slot| slot.strong_count() > 0);
        let slot = slots.get(&key).and_then(Weak::upgrade).unwrap_or_default();
        slots.insert(key, Arc::downgrade(&slot));
        slot
    }
}

async fn load(task: &Task, dossier: &Dossier) -> Result<Arc<Library>, TaskError> {
    let entries = briefwire_gather::load(task, &dossier.sources).await?;
    let target = dossier.target.clone();
    blocking(move || Arc::new(Library::new(target, entries))).await
}
