//! The broker's files in a data folder.

use std::fs::{self, DirBuilder, Permissions};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{BrokerError, reserve};

const ACCESS: &str = "access.json";

/// Where state is kept when no `--data-dir` is given.
pub fn default_data_dir() -> Result<PathBuf, BrokerError> {
    Ok(dirs::data_local_dir().ok_or(BrokerError::NoHome)?.join("briefwire"))
}

/// What a client needs to connect. Both change at each start of the server.
#[derive(Debug, Clone)]
pub struct Access {
    pub url: String,
    pub token: SecretString,
}

#[derive(Serialize, Deserialize)]
struct StoredAccess {
    url: String,
    token: String,
}

/// `<data folder>/broker`, which only its user can enter.
#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn create(data_dir: &Path) -> Result<Self, BrokerError> {
        let path = std::path::absolute(data_dir.join("broker"));
        let path = path.map_err(BrokerError::at(data_dir))?;
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&path)
            .and_then(|()| fs::set_permissions(&path, Permissions::from_mode(0o700)))
            .map_err(BrokerError::at(&path))?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What the store may grow to: its present size, and nine tenths of the disk's free space.
    /// The server's own default leaves out the first, and would lock a large store out.
    pub fn capacity(&self) -> Result<u64, BrokerError> {
        let free = reserve::free_bytes(&self.0).map_err(BrokerError::at(&self.0))?;
        let files = walkdir::WalkDir::new(&self.0).into_iter().flatten();
        let used: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
        Ok(used + free / 10 * 9)
    }

    /// Held while a process opens the folder, so that none sees another's start half done.
    pub fn opening_lock(&self) -> PathBuf {
        self.0.join("opening.lock")
    }

    /// Held by the process that started the server.
    pub fn owner_lock(&self) -> PathBuf {
        self.0.join("owner.lock")
    }

    /// Held by the server itself, which outlives a killed owner by a moment.
    pub fn store_lock(&self) -> PathBuf {
        self.0.join("store.lock")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("nats-server.log")
    }

    /// Replaces the file in one step, with mode 0600.
    pub fn write_private(&self, name: &str, content: &str) -> Result<(), BrokerError> {
        let path = self.0.join(name);
        let mut file = NamedTempFile::new_in(&self.0).map_err(BrokerError::at(&path))?;
        file.write_all(content.as_bytes()).map_err(BrokerError::at(&path))?;
        file.persist(&path).map_err(|failure| BrokerError::at(&path)(failure.error))?;
        Ok(())
    }

    pub fn publish_access(&self, access: &Access) -> Result<(), BrokerError> {
        let stored =
            StoredAccess { url: access.url.clone(), token: access.token.expose_secret().into() };
        self.write_private(ACCESS, &serde_json::json!(stored).to_string())
    }

    pub fn access(&self) -> Option<Access> {
        let stored: StoredAccess =
            serde_json::from_slice(&fs::read(self.0.join(ACCESS)).ok()?).ok()?;
        Some(Access { url: stored.url, token: stored.token.into() })
    }

    pub fn withdraw_access(&self) {
        // A file left behind is harmless: it is read only while an owner holds the lock.
        let _ = fs::remove_file(self.0.join(ACCESS));
    }
}
