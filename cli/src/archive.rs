//! A backup: a gzipped tar file whose members come in this order.
//!
//! | Member | Holds |
//! |---|---|
//! | `format` | The format's number |
//! | `log/<run>` | One entry of a run's log. All of a run's members follow its first |
//! | `blob/<run>/<sha256>` | An object |
//! | `once/<subject>` | A journal record or a result; and, after all runs, a change or an entry of the watchlist |
//! | `message/<subject>` | An escalation; and, after all runs, a dead letter, request or decision |
//! | `end` | The counts, which show that the file is whole |

mod read;
mod restore;
mod write;

use briefwire_schemas::RunId;
use serde::{Deserialize, Serialize};

pub use read::check;
pub use restore::{Restored, restore};
pub use write::write;

enum Member {
    Format,
    Log(RunId),
    Blob(RunId, String),
    Once(String),
    Message(String),
    End,
}

impl Member {
    fn path(&self) -> String {
        match self {
            Self::Format => "format".to_owned(),
            Self::Log(run) => format!("log/{run}"),
            Self::Blob(run, sha256) => format!("blob/{run}/{sha256}"),
            Self::Once(subject) => format!("once/{subject}"),
            Self::Message(subject) => format!("message/{subject}"),
            Self::End => "end".to_owned(),
        }
    }

    /// A file from elsewhere must not be able to publish outside Briefwire's subjects.
    fn at(path: &str) -> Option<Self> {
        let is_ours = |subject: &str| {
            subject.starts_with("briefwire.") && !subject.contains(char::is_whitespace)
        };
        Some(match path.split_once('/') {
            None if path == "format" => Self::Format,
            None if path == "end" => Self::End,
            Some(("log", run)) => Self::Log(run.parse().ok()?),
            Some(("blob", name)) => {
                let (run, sha256) = name.split_once('/')?;
                Self::Blob(run.parse().ok()?, sha256.to_owned())
            }
            Some(("once", subject)) if is_ours(subject) => Self::Once(subject.to_owned()),
            Some(("message", subject)) if is_ours(subject) => Self::Message(subject.to_owned()),
            _ => return None,
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    runs: usize,
    queued_requests: usize,
    dead_letters: usize,
    /// Those before `end`.
    members: usize,
}

impl std::fmt::Display for Contents {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { runs, queued_requests, dead_letters, .. } = self;
        write!(f, "runs: {runs}, queued requests: {queued_requests}, dead letters: {dead_letters}")
    }
}
