//! Disk space that is set aside, so that the server can start and delete runs when the disk is full.

use std::fs::{self, File};
use std::path::Path;

use rustix::fs::{FallocateFlags, fallocate, statvfs};

const NAME: &str = "reserve";
/// To free room, the server writes one of its 8 MB blocks anew.
const BYTES: u64 = 9 << 20;

pub fn free_bytes(folder: &Path) -> std::io::Result<u64> {
    let disk = statvfs(folder)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Before a command uses the server. Like [`take_back`], it is no error if this fails.
pub fn keep_or_release(folder: &Path) {
    match free_bytes(folder) {
        Ok(..BYTES) => drop(fs::remove_file(folder.join(NAME))),
        Ok(free) if free > 3 * BYTES => take_back(folder),
        _ => {}
    }
}

/// As much as there is, before whatever filled the disk gets it.
pub fn take_back(folder: &Path) {
    let Ok(file) = File::options().create(true).append(true).open(folder.join(NAME)) else {
        return;
    };
    let held = file.metadata().map_or(0, |it| it.len());
    let wanted = BYTES.saturating_sub(held).min(free_bytes(folder).unwrap_or_default());
    if wanted > 0 {
        let _ = fallocate(&file, FallocateFlags::empty(), held, wanted);
    }
}
