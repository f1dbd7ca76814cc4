pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BusError {
    #[error(
        "cannot connect to NATS at {url}: {cause}. Check --nats-url and its credentials, and that the server is running"
    )]
    Connect { url: String, cause: Cause },
    #[error(
        "nats-server {0} can lose or duplicate writes in a cluster; upgrade it to 2.10.23 or newer"
    )]
    OldCluster(String),
    #[error("nats-server {0} is too old for Briefwire's consumers; upgrade it to 2.10.23 or newer")]
    OldServer(String),
    #[error(
        "cannot set up the stream {stream}: {cause}. The server needs JetStream (start it with -js) and free storage. Under permissions, run `briefwire setup` as the operator first"
    )]
    Setup { stream: &'static str, cause: Cause },
    #[error("the broker could not {action}: {cause}")]
    Request { action: &'static str, cause: Cause },
    #[error(
        "the broker's storage is full ({0}). Accepted runs are kept. Make room with `briefwire delete` or --keep-runs, or give the broker more storage"
    )]
    Full(String),
    #[error(
        "the broker's store has format {0}, which is newer than this program; upgrade Briefwire"
    )]
    NewerStore(u32),
    #[error(
        "the object {0} is not in the store; upload it before sending the request, or restore it from a backup"
    )]
    MissingBlob(String),
    #[error("the object {0} does not have the size or SHA-256 that was given for it")]
    DamagedBlob(String),
    #[error("{what} is not in a form that this version can read: {cause}")]
    Unreadable { what: String, cause: Cause },
}

impl BusError {
    pub(crate) fn during<E: Into<Cause>>(action: &'static str) -> impl FnOnce(E) -> Self {
        move |cause| {
            let cause = cause.into();
            match lack_of_room(cause.as_ref()) {
                Some(words) => Self::Full(words.to_owned()),
                None => Self::Request { action, cause },
            }
        }
    }

    /// Whether the same operation may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Connect { .. } | Self::Setup { .. } | Self::Request { .. } | Self::Full(_)
        )
    }
}

/// Told by the server's words, as the object store's client passes on nothing else of its errors.
fn lack_of_room(error: &(dyn std::error::Error + 'static)) -> Option<&'static str> {
    const WORDS: [&str; 6] = [
        "maximum bytes exceeded",
        "maximum messages exceeded",
        "insufficient resources",
        "insufficient storage resources",
        "resource limits exceeded",
        "no space left",
    ];
    let causes = std::iter::successors(Some(error), |error| error.source());
    let text: String = causes.map(ToString::to_string).collect();
    WORDS.into_iter().find(|words| text.contains(words))
}

pub(crate) fn encode(value: &impl serde::Serialize) -> Result<Vec<u8>, BusError> {
    serde_json::to_vec(value)
        .map_err(|cause| BusError::Unreadable { what: "a message".into(), cause: cause.into() })
}

pub(crate) fn decode<T: serde::de::DeserializeOwned>(
    what: &str,
    bytes: &[u8],
) -> Result<T, BusError> {
    serde_json::from_slice(bytes)
        .map_err(|cause| BusError::Unreadable { what: what.into(), cause: cause.into() })
}
