//! What is kept between runs: each brief's review, each company's file, and who shares what with whom.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{records, sha256};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Correction, RequestDocument, RunId, UserName, slug};

/// One that was never written reads as its default.
pub trait LibraryRecord: Default + Serialize + DeserializeOwned {
    /// Its token in subjects.
    const KIND: &str;
}

records! {
    /// Kept under the id of the result's first version.
    #[derive(Default)]
    pub struct Review {
        /// The first makes version 2.
        pub corrections: Vec<Correction>,
        pub comments: Vec<Correction>,
    }

    /// What one owner keeps on one company.
    #[derive(Default)]
    pub struct CompanyFile {
        pub name: String,
        pub owner: Option<String>,
        /// Another name of the company, whose file holds too.
        pub same_as: Option<String>,
        /// Their uploads are under [`RunId::of_library`].
        pub documents: Vec<RequestDocument>,
        pub corrections: Vec<Correction>,
        /// The team's own rows on its battlecard.
        #[serde(default)]
        pub card: Vec<CardRow>,
        /// By the kind of change.
        #[serde(default)]
        pub marks: BTreeMap<String, crate::Mark>,
    }

    #[derive(Default)]
    pub struct CardRow {
        pub title: String,
        pub text: String,
        /// How often it has been written. Whoever changes it says which revision they have read.
        pub revision: u32,
        pub by: Option<String>,
        pub at: Option<DateTime<Utc>>,
    }

    #[derive(Default)]
    pub struct Account {
        pub owner: Option<String>,
        /// The reader's own firm, for runs that give no other.
        pub profile: Option<String>,
        /// The house style, for runs that give no other. Their uploads are under [`RunId::of_library`].
        #[serde(default)]
        pub styles: Vec<RequestDocument>,
        pub shares: Vec<Share>,
    }

    pub struct Share {
        pub what: Shared,
        pub with: Recipient,
        pub may_edit: bool,
        /// Of a shared run, as a deleted run's id can be used again.
        pub run_requested_at: Option<DateTime<Utc>>,
    }

    #[serde(rename_all = "snake_case")]
    pub enum Shared {
        /// With its versions, and the briefs that it started.
        Run(RunId),
        /// Every run on it, now and later.
        Company(String),
        /// With the runs of its checks.
        Watchlist,
    }

    #[serde(rename_all = "snake_case")]
    pub enum Recipient {
        User(UserName),
        Team(UserName),
    }

    /// The members of each.
    #[derive(Default)]
    pub struct Teams(pub BTreeMap<UserName, BTreeSet<UserName>>);
}

impl LibraryRecord for Review {
    const KIND: &str = "review";
}

impl LibraryRecord for CompanyFile {
    const KIND: &str = "company";
}

impl LibraryRecord for Account {
    const KIND: &str = "account";
}

impl LibraryRecord for Teams {
    const KIND: &str = "teams";
}

impl CompanyFile {
    pub fn key(owner: Option<&str>, company: &str) -> String {
        format!("{}-{}", Account::key(owner), &sha256(slug(company))[..16])
    }
}

impl Account {
    pub fn key(owner: Option<&str>) -> String {
        sha256(owner.unwrap_or_default())[..24].to_owned()
    }
}

impl Teams {
    pub const KEY: &str = "all";

    pub fn includes(&self, recipient: &Recipient, user: &UserName) -> bool {
        match recipient {
            Recipient::User(name) => name == user,
            Recipient::Team(team) => self.0.get(team).is_some_and(|members| members.contains(user)),
        }
    }
}

impl Shared {
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Company(one), Self::Company(other)) => slug(one) == slug(other),
            _ => self == other,
        }
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.what {
            Shared::Run(id) => write!(f, "Run {id}")?,
            Shared::Company(name) => write!(f, "Every run on {name}")?,
            Shared::Watchlist => f.write_str("The watchlist")?,
        }
        let right = if self.may_edit { "edit" } else { "read" };
        match &self.with {
            Recipient::User(name) => write!(f, ", with {name}, to {right}"),
            Recipient::Team(name) => write!(f, ", with the team {name}, to {right}"),
        }
    }
}
