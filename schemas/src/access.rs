//! Who may use the gateway.

use chrono::{DateTime, Utc};

use crate::UserName;

scales! {
    /// A user reaches only what is theirs, and an admin everything.
    Clearance { User, Admin }
}

records! {
    /// It is stored under the SHA-256 of its secret, which is kept nowhere.
    #[serde(deny_unknown_fields)]
    pub struct Token {
        pub name: String,
        /// The owner of what it starts. A user may have several tokens.
        pub user: UserName,
        pub role: Clearance,
        pub created_at: DateTime<Utc>,
    }
}
