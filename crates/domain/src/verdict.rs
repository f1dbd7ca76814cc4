//! What a judge found, bound by digests to the words that it read.

use crate::{SentenceKind, records, scales};

scales! {
    /// What a judge holds a text to.
    Standard {
        /// Its passages state all of it.
        Fact,
        /// Its passages state its premises, and the rest follows from them.
        Judgement,
        /// A name, question or assumption: it asserts nothing that its passages do not state.
        Label,
    }
}

records! {
    /// A model's finding that a statement keeps to its evidence. What it refuses is not delivered.
    pub struct JudgeVerdict {
        /// As `provider/name`.
        pub model: String,
        pub standard: Standard,
        /// A digest of each text of the statement.
        pub texts: Vec<String>,
        /// A digest of each quote that the judge read.
        pub evidence: Vec<String>,
        pub assertions: Vec<Assertion>,
    }

    pub struct Assertion {
        /// Words of the statement.
        pub says: String,
        /// Words of its sources, which code has found there.
        pub words: Vec<String>,
        /// Whether it follows from those words, and is not stated by them.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub follows: bool,
    }
}

impl Standard {
    pub fn of(kind: SentenceKind) -> Self {
        match kind {
            SentenceKind::Fact | SentenceKind::Calculated => Self::Fact,
            SentenceKind::Estimate | SentenceKind::Inference | SentenceKind::Assumed => {
                Self::Judgement
            }
            SentenceKind::Note => Self::Label,
        }
    }
}
