use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Lower-case hexadecimal SHA-256.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an id: use 1 to 64 letters, digits, '-' and '_'")]
pub struct InvalidId(String);

fn is_token(text: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    (1..=64).contains(&text.len()) && text.bytes().all(allowed)
}

/// Ids go into subjects and file names, so they are checked on the way in.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(pub(crate) String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(text: String) -> Result<Self, InvalidId> {
                if is_token(&text) { Ok(Self(text)) } else { Err(InvalidId(text)) }
            }
        }

        impl std::str::FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

id!(
    /// Names one run.
    RunId
);
id!(
    /// Names one task of a run. Retries and revisions keep it and raise the attempt.
    TaskId
);
id!(
    /// Names a source, and its text in the bundle: `sources/<id>.txt`.
    SourceId
);
id!(
    /// Names a claim. Its letter tells which agent made it.
    ClaimId
);

id!(
    /// Names one company on one owner's watchlist.
    WatchId
);

id!(
    /// Names a user of the gateway.
    UserName
);

impl RunId {
    /// Holds the bodies of dead letters, which may belong to no run.
    pub fn of_dead_letters() -> Self {
        Self("_dead-letters".to_owned())
    }

    /// Where a user's uploads to the gateway wait for requests.
    pub fn of_uploads(user: Option<&str>) -> Self {
        Self::for_request(&format!("_uploads-{}", &crate::sha256(user.unwrap_or_default())[..24]))
    }

    pub fn is_of_uploads(&self) -> bool {
        self.as_str().strip_prefix("_uploads-").is_some_and(|hash| hash.len() == 24)
    }

    /// The run that a `request_id` stands for: itself if it is a valid id, else its hash.
    pub fn for_request(request_id: &str) -> Self {
        request_id.parse().unwrap_or_else(|_| Self(sha256(request_id)[..32].to_owned()))
    }
}

impl TaskId {
    pub fn of(agent: &crate::Agent) -> Self {
        Self(agent.slug.to_owned())
    }

    /// Stands for a company's brief in a landscape's tracking record.
    pub fn of_company(number: usize) -> Self {
        Self(format!("company-{number}"))
    }
}

impl SourceId {
    pub fn new(number: usize) -> Self {
        Self(format!("s{number}"))
    }

    /// For a source whose text has this SHA-256. A draft numbers its sources anew.
    pub fn of_text(sha256: &str) -> Self {
        Self(format!("s-{}", sha256.get(..16).unwrap_or(sha256)))
    }

    /// The number that citations show: 3 for `s3`.
    pub fn number(&self) -> Option<usize> {
        self.0.strip_prefix('s')?.parse().ok()
    }
}

impl ClaimId {
    /// The letter of claims from the reader's own profile.
    pub const PROFILE: char = 'o';
    /// The letter of the writer's estimates and inferences.
    pub const WRITER: char = 'w';
    /// The letter of values that a person supplied at an escalation.
    pub const PERSON: char = 'h';

    pub fn new(letter: char, number: usize) -> Self {
        Self(format!("{letter}{number}"))
    }

    /// For a task that has no letter of its own. `prefix` is letters alone.
    pub fn prefixed(prefix: &str, number: usize) -> Self {
        Self(format!("{prefix}{number}"))
    }

    /// Its id in a landscape, where it is about the company with this number.
    pub fn of_company(&self, number: usize) -> Self {
        Self(format!("{self}-{number}"))
    }

    pub fn has_letter(&self, letter: char) -> bool {
        self.0.starts_with(letter)
    }
}

/// Content in the object store, under the name `<run id>/<sha256>`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BlobRef {
    pub sha256: String,
    /// In bytes.
    pub size: u64,
}

impl BlobRef {
    pub fn of(bytes: &[u8]) -> Self {
        Self { sha256: sha256(bytes), size: bytes.len() as u64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_request_id_is_the_run_id_and_any_other_is_hashed() {
        assert_eq!(RunId::for_request("q3_acme-1").as_str(), "q3_acme-1");
        for awkward in ["a.b", "a b", "*", ">", "../x", "é", &"x".repeat(65)] {
            let run = RunId::for_request(awkward);
            assert_eq!(run.as_str(), &sha256(awkward)[..32]);
        }
    }

    #[test]
    fn an_id_that_would_leave_its_folder_does_not_deserialize() {
        assert!(serde_json::from_str::<SourceId>(r#""../s1""#).is_err());
    }
}
