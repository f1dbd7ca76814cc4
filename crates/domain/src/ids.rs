use sha2::{Digest, Sha256};

/// Lower-case hexadecimal SHA-256.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an id: use 1 to 64 letters, digits, '-' and '_'")]
pub struct InvalidId(pub String);

pub fn is_token(text: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    (1..=64).contains(&text.len()) && text.bytes().all(allowed)
}

/// Ids go into subjects and file names, so they are checked on the way in.
#[macro_export]
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(try_from = "String")]
        pub struct $name(pub(crate) String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::InvalidId;

            fn try_from(text: String) -> Result<Self, $crate::InvalidId> {
                if $crate::is_token(&text) { Ok(Self(text)) } else { Err($crate::InvalidId(text)) }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::InvalidId;

            fn from_str(text: &str) -> Result<Self, $crate::InvalidId> {
                text.to_owned().try_into()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

id!(
    /// Names a source, and its text in the bundle: `sources/<id>.txt`.
    SourceId
);
id!(
    /// Names a claim. Its letter tells which agent made it.
    ClaimId
);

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
    /// Starts the id of a person's new wording of a claim, which its quotes bear out.
    pub const CORRECTED: &str = "edit";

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

    pub fn is_corrected(&self) -> bool {
        self.0.starts_with(Self::CORRECTED)
    }

    pub fn has_letter(&self, letter: char) -> bool {
        self.0.starts_with(letter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_that_would_leave_its_folder_does_not_deserialize() {
        assert!(serde_json::from_str::<SourceId>(r#""../s1""#).is_err());
    }
}
