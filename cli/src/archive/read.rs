use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use briefwire_bus::STORE_FORMAT;
use briefwire_domain::sha256;
use flate2::bufread::GzDecoder;

use super::{Contents, Member};
use crate::exit::CliError;

pub(super) struct Reader<'a> {
    tar: tar::Archive<GzDecoder<BufReader<File>>>,
    file: &'a Path,
}

impl<'a> Reader<'a> {
    pub fn open(file: &'a Path) -> Result<Self, CliError> {
        let opened = File::open(file).map_err(|error| unusable(file, error))?;
        Ok(Self { tar: tar::Archive::new(GzDecoder::new(BufReader::new(opened))), file })
    }

    pub fn members(
        &mut self,
    ) -> Result<impl Iterator<Item = Result<(Member, Vec<u8>), CliError>>, CliError> {
        let file = self.file;
        let entries = self.tar.entries().map_err(|error| unusable(file, error))?;
        Ok(entries.map(move |entry| member(entry).map_err(|error| unusable(file, error))))
    }
}

fn member(entry: io::Result<tar::Entry<'_, impl Read>>) -> io::Result<(Member, Vec<u8>)> {
    let (mut entry, mut bytes) = (entry?, Vec::new());
    let path = entry.path()?.to_string_lossy().into_owned();
    let member = Member::at(&path).ok_or_else(|| io::Error::other(format!("it holds {path:?}")))?;
    entry.read_to_end(&mut bytes)?;
    Ok((member, bytes))
}

/// Reads all of it, so that nothing is restored from a file that is cut short or damaged.
pub fn check(file: &Path) -> Result<(), CliError> {
    let (mut reader, mut is_whole) = (Reader::open(file)?, false);
    let mut shared = BTreeSet::new();
    for (member, before) in reader.members()?.zip(0..) {
        let (member, bytes) = member?;
        is_whole = false;
        match (member, before) {
            (Member::Format, 0) => {
                let format = String::from_utf8_lossy(&bytes).parse().unwrap_or(u32::MAX);
                if format > STORE_FORMAT {
                    let advice = "was written by a newer Briefwire; upgrade to restore it";
                    return Err(CliError::BadInput(format!("{} {advice}", file.display())));
                }
            }
            (_, 0) => return Err(unusable(file, "it does not start with its format")),
            (Member::Shared(_, hash, sharing), _)
                if !shared.insert((sharing.space.clone(), hash.clone())) && bytes.is_empty() => {}
            (Member::Blob(_, hash) | Member::Shared(_, hash, _), _) if sha256(&bytes) != hash => {
                return Err(unusable(file, format!("the object {hash} is damaged")));
            }
            (Member::End, _) => {
                let counted = serde_json::from_slice::<Contents>(&bytes);
                is_whole = counted.is_ok_and(|contents| contents.members == before);
            }
            _ => {}
        }
    }
    // The checksum is at the very end.
    io::copy(&mut reader.tar.into_inner(), &mut io::sink())
        .map_err(|error| unusable(file, error))?;
    if is_whole { Ok(()) } else { Err(unusable(file, "it is cut short")) }
}

fn unusable(file: &Path, cause: impl std::fmt::Display) -> CliError {
    CliError::BadInput(format!(
        "{} cannot be restored ({cause}); give a whole file that `briefwire backup` wrote",
        file.display()
    ))
}
