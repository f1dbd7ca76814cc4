use std::io;
use std::path::{Path, PathBuf};

use crate::find::OLDEST;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BrokerError {
    #[error(
        "BRIEFWIRE_NATS_SERVER names {}, which {problem}. Point it at nats-server {OLDEST} or newer, or unset it",
        program.display()
    )]
    WrongServer { program: PathBuf, problem: String },

    #[error(
        "nats-server {OLDEST} or newer was not found, and --offline forbids fetching it. \
         Run `briefwire setup` once while online, or set BRIEFWIRE_NATS_SERVER to the program"
    )]
    NotInstalled,

    #[error(
        "nats-server {OLDEST} or newer was not found and could not be fetched ({}). \
         Install it on PATH, or set BRIEFWIRE_NATS_SERVER to the program",
        attempts.join("; ")
    )]
    NotFetched { attempts: Vec<String> },

    #[error("this user has no home folder. Set HOME, or give --data-dir and BRIEFWIRE_NATS_SERVER")]
    NoHome,

    #[error(
        "cannot use {}: {cause}. Check that it is yours to write to and that the disk has room",
        path.display()
    )]
    File { path: PathBuf, cause: io::Error },

    #[error(
        "another process holds {} and does not answer. Stop it, or give another --data-dir",
        lock.display()
    )]
    Busy { lock: PathBuf },

    #[error("nats-server did not start: {problem}. See {}", log.display())]
    Start { problem: String, log: PathBuf },
}

impl BrokerError {
    /// For `map_err`.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }
}
