//! The token with which whoever owns a data folder signs in to the console and the API.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{BrokerError, default_data_dir};

/// `<data folder>/token`.
#[derive(Debug, Clone)]
pub struct TokenFile(PathBuf);

impl TokenFile {
    /// Writes `fresh` to it, unless it holds a token already. Without `data_dir`, in the usual folder.
    pub fn ensure(data_dir: Option<&Path>, fresh: &str) -> Result<Self, BrokerError> {
        let folder = data_dir.map_or_else(default_data_dir, |given| Ok(given.to_owned()))?;
        let file = Self(folder.join("token"));
        let write = || {
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            let mut new = NamedTempFile::new_in(&folder)?;
            writeln!(new, "{fresh}")?;
            new.persist(&file.0)?;
            file.read().ok_or_else(|| io::Error::other("its file system cannot keep it private"))
        };
        file.read().map_or_else(write, Ok).map_err(BrokerError::at(&file.0))?;
        Ok(file)
    }

    /// None if it is gone, or if another account could have read or written it.
    pub fn read(&self) -> Option<String> {
        let file = File::open(&self.0).ok()?;
        let about = file.metadata().ok()?;
        let is_private =
            about.uid() == rustix::process::geteuid().as_raw() && about.mode() & 0o077 == 0;
        let token = io::read_to_string(file).ok()?.trim().to_owned();
        (is_private && !token.is_empty()).then_some(token)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_token_is_kept_until_others_can_read_it() {
        let folder = tempfile::tempdir().unwrap();
        let start = |fresh| TokenFile::ensure(Some(&folder.path().join("data")), fresh).unwrap();
        let file = start("first");
        assert_eq!(start("second").read().unwrap(), "first");
        std::fs::set_permissions(file.path(), PermissionsExt::from_mode(0o640)).unwrap();
        assert_eq!(file.read(), None);
        assert_eq!(start("third").read().unwrap(), "third");
    }
}
