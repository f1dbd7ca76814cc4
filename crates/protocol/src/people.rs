//! Who the gateway's users are, what each may use, and what they have spent.

use std::collections::BTreeMap;

use briefwire_domain::records;
use chrono::{DateTime, Utc};

use crate::{LibraryRecord, RunId, UserName};

records! {
    #[derive(Default)]
    pub struct People {
        /// For whoever has no limit of their own.
        pub usual: Allowance,
        pub users: BTreeMap<UserName, Person>,
    }

    #[derive(Default)]
    pub struct Person {
        /// In lower case.
        pub email: Option<String>,
        /// Who they are at the OpenID provider. An address can pass to another person, and this cannot.
        pub identity: Option<String>,
        pub allowance: Allowance,
    }

    #[derive(Default, Copy)]
    pub struct Allowance {
        /// For models, in US dollars.
        pub monthly_budget: Option<f64>,
        /// In bytes.
        pub storage_quota: Option<u64>,
    }

    /// Of one user who has a monthly budget.
    #[derive(Default)]
    pub struct Spending {
        /// Such as 2026-03, in UTC.
        pub month: String,
        /// By the runs that have ended for good in that month.
        pub spent_usd: f64,
        pub open: BTreeMap<RunId, Held>,
    }

    /// What is set aside for a run.
    pub struct Held {
        pub usd: f64,
        pub since: DateTime<Utc>,
    }
}

impl LibraryRecord for People {
    const KIND: &str = "people";
}

impl LibraryRecord for Spending {
    const KIND: &str = "spending";
}

impl People {
    pub const KEY: &str = "all";

    pub fn allowance_of(&self, user: &str) -> Allowance {
        let own = self.users.iter().find(|it| it.0.as_str() == user).map(|it| it.1.allowance);
        let own = own.unwrap_or_default();
        Allowance {
            monthly_budget: own.monthly_budget.or(self.usual.monthly_budget),
            storage_quota: own.storage_quota.or(self.usual.storage_quota),
        }
    }

    pub fn with_email(&self, email: &str) -> Option<&UserName> {
        let has_it =
            |it: &Person| it.email.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(email));
        self.users.iter().find(|it| has_it(it.1)).map(|it| it.0)
    }
}
