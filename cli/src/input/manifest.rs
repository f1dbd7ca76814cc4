//! Reading a folder's `sources.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use briefwire_client::folder::{Listing, MANIFEST, listings};

use crate::exit::CliError;

/// The listings of a folder by path; none if it has no manifest.
pub fn read(folder: &Path) -> Result<BTreeMap<PathBuf, Listing>, CliError> {
    let path = folder.join(MANIFEST);
    let bad = |problem: String| CliError::BadInput(format!("{}: {problem}", path.display()));
    let bytes = match std::fs::read(&path) {
        Err(_) if !path.exists() => return Ok(BTreeMap::new()),
        read => read.map_err(|error| bad(format!("cannot read it ({error})")))?,
    };
    let listings = super::decode(&bytes).and_then(|text| listings(&text)).map_err(bad)?;
    Ok(listings.into_iter().map(|listing| (folder.join(&listing.file), listing)).collect())
}
