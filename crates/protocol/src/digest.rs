//! What has changed across a watchlist, and when a user is sent that.

use std::collections::BTreeMap;

use briefwire_domain::records;
use chrono::{DateTime, Utc};

use crate::{
    Category, Change, DestinationKind, Interval, LastCheck, LibraryRecord, RunId, WatchId,
};

records! {
    /// The result of `briefwire watchlist digest`.
    pub struct Digest {
        pub since: DateTime<Utc>,
        pub until: DateTime<Utc>,
        /// The most important first. What is marked as noise is left out.
        pub entries: Vec<DigestEntry>,
        pub companies: Vec<Coverage>,
    }

    pub struct DigestEntry {
        pub watch: WatchId,
        /// The check that found it, and its place among that one's changes, from 1.
        pub run_id: RunId,
        pub number: usize,
        pub at: DateTime<Utc>,
        #[serde(flatten)]
        pub change: Change,
    }

    /// What silence on a company is worth.
    #[schemars(rename = "CompanyChecked")]
    pub struct Coverage {
        pub watch: WatchId,
        pub company: String,
        pub last: Option<LastCheck>,
    }

    /// It is kept under its owner's key.
    #[derive(Default)]
    pub struct Subscription {
        pub owner: Option<String>,
        pub schedule: Option<DigestSchedule>,
        pub digests: BTreeMap<DestinationKind, Mailing>,
        /// Of the urgent changes.
        pub alerts: BTreeMap<DestinationKind, Mailing>,
        pub feed: Option<Feed>,
    }

    pub struct DigestSchedule {
        pub every: Interval,
        pub first: DateTime<Utc>,
        pub set_at: DateTime<Utc>,
        /// Their material changes are also sent at once, as is then any mention of the reader.
        pub urgent: Vec<Category>,
        /// The operator's. A user's is one of their destinations.
        pub email: Option<String>,
        /// Its address, for links.
        pub console: String,
    }

    /// How far one destination has been told.
    pub struct Mailing {
        pub covered_to: DateTime<Utc>,
        /// The checks that it was told of shortly before that time. Another from then was stored late.
        pub told: Vec<RunId>,
        pub not_before: DateTime<Utc>,
        pub outcome: Option<String>,
    }

    /// An Atom feed's address, which is as secret as a token.
    pub struct Feed {
        pub secret_sha256: String,
        /// The hash of the user's token that made it, with which it ends.
        pub token: Option<String>,
    }
}

impl LibraryRecord for Subscription {
    const KIND: &str = "digest";
}
