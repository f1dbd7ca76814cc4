//! Opening a data folder: the first process starts its server, and later ones attach.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use secrecy::ExposeSecret;
use tokio::time::{Instant, sleep};

use crate::folder::Folder;
use crate::server::Server;
use crate::{Access, BrokerError, Flush, find_server, lock, reserve};

/// The process ahead may be fetching the program.
const OPENING_PATIENCE: Duration = Duration::from_secs(30 * 60);
/// For an owner whose server has gone to let go of the folder.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(30);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// The private server of a data folder. It ends with the process that started it, or when that
/// process drops this.
#[derive(Debug)]
pub struct Broker {
    access: Access,
    folder: Folder,
    /// None if another process started the server.
    owner: Option<Owner>,
}

#[derive(Debug)]
struct Owner {
    server: Box<Server>,
    capacity: u64,
    _lock: File,
}

impl Broker {
    /// Attaches to the folder's running server, or else starts one. With `offline`, a missing
    /// program is not fetched.
    pub async fn open(data_dir: &Path, offline: bool) -> Result<Self, BrokerError> {
        Self::open_flushing(data_dir, offline, Flush::BeforeAcknowledging).await
    }

    /// `flush` holds only if this starts the server.
    pub async fn open_flushing(
        data_dir: &Path,
        offline: bool,
        flush: Flush,
    ) -> Result<Self, BrokerError> {
        let folder = Folder::create(data_dir)?;
        reserve::keep_or_release(folder.path());
        let _opening = lock::take(&folder.opening_lock(), OPENING_PATIENCE).await?;
        let deadline = Instant::now() + HANDOVER_PATIENCE;
        while Instant::now() < deadline {
            if let Some(owner_lock) = lock::try_take(&folder.owner_lock())? {
                return Self::start(folder, owner_lock, offline, flush).await;
            }
            if let Some(access) = running_server(&folder) {
                return Ok(Self { access, folder, owner: None });
            }
            sleep(lock::POLL).await;
        }
        Err(BrokerError::Busy { lock: folder.owner_lock() })
    }

    async fn start(
        folder: Folder,
        lock: File,
        offline: bool,
        flush: Flush,
    ) -> Result<Self, BrokerError> {
        folder.withdraw_access();
        let program = find_server(offline).await?;
        let capacity = folder.capacity()?;
        let (server, access) = Server::start(&program, &folder, capacity, flush).await?;
        folder.publish_access(&access)?;
        tracing::debug!(url = access.url, program = %program.display(), "started nats-server");
        Ok(Self {
            access,
            folder,
            owner: Some(Owner { server: server.into(), capacity, _lock: lock }),
        })
    }

    pub fn access(&self) -> &Access {
        &self.access
    }

    /// The bytes that the store may hold. Only its owner knows.
    pub fn capacity(&self) -> Option<u64> {
        Some(self.owner.as_ref()?.capacity)
    }

    /// Where the store is.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn is_owned(&self) -> bool {
        self.owner.is_some()
    }

    /// Resolves when the server has gone or its owner is stopping it. Safe to cancel. Drop this
    /// broker before opening the folder again.
    pub async fn lost(&mut self) {
        if let Some(owner) = &mut self.owner {
            return owner.server.exited().await;
        }
        // The token tells our server from one that has taken its place.
        let is_ours = |now: Access| now.token.expose_secret() == self.access.token.expose_secret();
        while running_server(&self.folder).is_some_and(is_ours) {
            sleep(WATCH_INTERVAL).await;
        }
    }

    /// An owner stops the server and waits for it to exit. An attached broker leaves it running.
    pub async fn stop(mut self) {
        if let Some(owner) = &mut self.owner {
            self.folder.withdraw_access();
            owner.server.stop().await;
            reserve::take_back(self.folder.path());
        }
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        if self.is_owned() {
            self.folder.withdraw_access();
        }
    }
}

fn running_server(folder: &Folder) -> Option<Access> {
    let store_is_held = matches!(lock::try_take(&folder.store_lock()), Ok(None));
    folder.access().filter(|_| store_is_held)
}
