//! Opening a data folder: the first process starts its server, and later ones attach.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use tokio::time::{Instant, sleep};

use crate::folder::Folder;
use crate::server::Server;
use crate::{BrokerError, find_server, lock, reserve};

/// The process ahead may be fetching the program.
const OPENING_PATIENCE: Duration = Duration::from_secs(30 * 60);
/// For an owner whose server has gone to let go of the folder.
const HANDOVER_PATIENCE: Duration = Duration::from_secs(30);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// What a client needs to connect. Both change at each start of the server.
#[derive(Debug, Clone)]
pub struct Access {
    pub url: String,
    pub token: SecretString,
}

#[derive(Debug, Clone, Copy)]
pub enum Flush {
    BeforeAcknowledging,
    /// Every two minutes. A power cut loses what was accepted since.
    Lazily,
}

/// The private server of a data folder.
#[derive(Debug)]
pub enum Broker {
    Owned(Owned),
    Attached(Attached),
}

/// A server that this process started. Dropping this stops it.
#[derive(Debug)]
pub struct Owned {
    access: Access,
    folder: Folder,
    server: Box<Server>,
    capacity: u64,
    _owner_lock: File,
}

/// A server that another process started, and that ends with that process.
#[derive(Debug)]
pub struct Attached {
    access: Access,
    folder: Folder,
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
                return Owned::start(folder, owner_lock, offline, flush).await.map(Self::Owned);
            }
            if let Some(access) = running_server(&folder) {
                return Ok(Self::Attached(Attached { access, folder }));
            }
            sleep(lock::POLL).await;
        }
        Err(BrokerError::Busy { lock: folder.owner_lock() })
    }

    pub fn access(&self) -> &Access {
        match self {
            Self::Owned(owned) => &owned.access,
            Self::Attached(attached) => &attached.access,
        }
    }

    /// The bytes that the store may hold. Only its owner knows.
    pub fn capacity(&self) -> Option<u64> {
        match self {
            Self::Owned(owned) => Some(owned.capacity),
            Self::Attached(_) => None,
        }
    }

    /// Where the store is.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Owned(owned) => owned.folder.path(),
            Self::Attached(attached) => attached.folder.path(),
        }
    }

    pub fn is_owned(&self) -> bool {
        matches!(self, Self::Owned(_))
    }

    /// Resolves when the server has gone or its owner is stopping it. Safe to cancel. Drop this
    /// broker before opening the folder again.
    pub async fn lost(&mut self) {
        match self {
            Self::Owned(owned) => owned.server.exited().await,
            Self::Attached(attached) => {
                while attached.is_served() {
                    sleep(WATCH_INTERVAL).await;
                }
            }
        }
    }

    /// An owner stops the server and waits for it to exit. An attached broker leaves it running.
    pub async fn stop(self) {
        if let Self::Owned(mut owned) = self {
            owned.folder.withdraw_access();
            owned.server.stop().await;
            reserve::take_back(owned.folder.path());
        }
    }
}

impl Owned {
    async fn start(
        folder: Folder,
        owner_lock: File,
        offline: bool,
        flush: Flush,
    ) -> Result<Self, BrokerError> {
        folder.withdraw_access();
        let program = find_server(offline).await?;
        let capacity = folder.capacity()?;
        let (server, access) = Server::start(&program, &folder, capacity, flush).await?;
        folder.publish_access(&access)?;
        tracing::debug!(url = access.url, program = %program.display(), "started nats-server");
        Ok(Self { access, folder, server: Box::new(server), capacity, _owner_lock: owner_lock })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.folder.withdraw_access();
    }
}

impl Attached {
    /// The token tells our server from one that has taken its place.
    fn is_served(&self) -> bool {
        running_server(&self.folder)
            .is_some_and(|now| now.token.expose_secret() == self.access.token.expose_secret())
    }
}

fn running_server(folder: &Folder) -> Option<Access> {
    let store_is_held = matches!(lock::try_take(&folder.store_lock()), Ok(None));
    folder.access().filter(|_| store_is_held)
}
