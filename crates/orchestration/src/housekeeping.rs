//! Keeping the store in order, when an orchestrator starts and then every hour. Any step may be cut
//! short or done by two replicas at once. It also brings a store of format 1 up to date.

use std::collections::BTreeMap;
use std::time::Duration;

use briefwire_bus::{Bus, BusError, Form, Sharing};
use briefwire_client::index;
use briefwire_protocol::RunId;

use crate::{Orchestrator, retention};

const LONGEST_INTERVAL: Duration = Duration::from_secs(3600);
/// Listing a large store takes the broker seconds, which a start or a short command should not pay.
const DELAY_IF_LARGE: Duration = Duration::from_secs(30);

impl Orchestrator {
    pub(crate) async fn tidy_forever(&self) -> ! {
        // Waiting for room would hold up the steps that make some.
        let bus = self.worker.bus.clone().impatient();
        let keep = self.worker.settings.storage.keep_runs;
        if keep.is_none() && index::is_large(&bus).await.unwrap_or_default() {
            tokio::time::sleep(DELAY_IF_LARGE).await;
        }
        loop {
            if let Err(error) = retention::expire(&bus, keep).await {
                tracing::warn!(%error, "old runs and uploads were not deleted; will try again");
            }
            if let Err(error) = tidy(&bus).await {
                tracing::warn!(%error, "the store was not tidied; will try again");
            }
            let interval = keep.map_or(LONGEST_INTERVAL, |keep| (keep / 2).min(LONGEST_INTERVAL));
            tokio::time::sleep(interval).await;
        }
    }
}

async fn tidy(bus: &Bus) -> Result<(), BusError> {
    let mut foreign = BTreeMap::<RunId, Vec<String>>::new();
    for (run, hash) in bus.tidy().await? {
        foreign.entry(run).or_default().push(hash);
    }
    index::complete(bus).await?;
    if foreign.is_empty() || bus.check_room().await.is_err() {
        return Ok(());
    }
    let watches = bus.watches_after(&mut 0).await?;
    for (run, hashes) in foreign {
        let owner = match index::spec_of(bus, &run).await? {
            Some(spec) => spec.binding.owner,
            None => match watches.iter().find(|it| it.id.uploads_id() == run) {
                Some(watch) => watch.owner.clone(),
                None => continue,
            },
        };
        // Format 1 does not tell which of them outside programs read.
        let sharing = Sharing::new(owner.as_deref(), Form::Plain);
        for hash in hashes {
            bus.adopt(&run, &sharing, &hash).await?;
        }
    }
    Ok(())
}
