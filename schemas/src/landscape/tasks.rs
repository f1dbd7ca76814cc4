//! What a landscape's briefs give it, and what its own tasks are given.

use super::Company;
use crate::{Area, BlobRef, RunId, Usage};

records! {
    /// One company's place in a landscape.
    pub struct Seat {
        pub company: Company,
        /// The company whose evidence names it, if it was discovered.
        pub named_by: Option<String>,
        pub report: Option<Report>,
    }

    /// How a company's brief ended.
    pub struct Report {
        pub run_id: RunId,
        /// It was made before, and cost this run nothing.
        pub reused: bool,
        pub usage: Usage,
        /// The analysts that delivered.
        pub delivered: Vec<Area>,
        pub outcome: Result<Found, String>,
    }

    /// The landscape's own copy of a brief.
    pub struct Found {
        /// A [`crate::Brief`].
        pub paper: BlobRef,
        /// A list of [`crate::StoredSource`].
        pub sources: BlobRef,
        /// The competitors that it names, the most often named first.
        pub rivals: Vec<String>,
    }

    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum Step {
        Collate { seats: Vec<Seat> },
        Write { seats: Vec<Seat>, dossier: BlobRef, ledger: BlobRef, previous: Option<BlobRef> },
    }
}

impl Seat {
    pub fn found(&self) -> Option<&Found> {
        self.report.as_ref()?.outcome.as_ref().ok()
    }

    pub fn error(&self) -> Option<&str> {
        self.report.as_ref()?.outcome.as_ref().err().map(String::as_str)
    }
}
