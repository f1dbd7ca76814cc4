//! Who may use the gateway, and where their work is sent.

use briefwire_domain::{records, scales};
use chrono::{DateTime, Utc};

use crate::{RunSettings, UserName};

scales! {
    /// A user reaches only what is theirs, and an admin everything.
    Clearance { User, Admin }
    /// A user may choose one destination of each kind.
    DestinationKind { Slack, Webhook, Docs, Email, Teams }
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

    /// Where a user's work is sent. It is stored beside the tokens, and is as secret as they are.
    pub struct Destination {
        pub kind: DestinationKind,
        /// A URL, an email address, or the id of a Drive folder.
        pub address: String,
        /// What a webhook's notices are signed with.
        pub secret: Option<String>,
        /// The hash of the token that chose it. It ends with that token, which may have been stolen.
        pub token: String,
        /// The address of the console, for links.
        pub console: String,
        pub chosen_at: DateTime<Utc>,
    }
}

impl RunSettings {
    /// Words about the run, as a log or a trace may have them. Any could repeat a user's own.
    pub fn for_operator<'a>(&self, words: &'a str) -> &'a str {
        if self.owner.is_some() { "withheld, as the run is a user's" } else { words }
    }
}
