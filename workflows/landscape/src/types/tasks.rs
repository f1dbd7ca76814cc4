//! What a landscape's own tasks are given.

use briefwire_domain::records;
use briefwire_protocol::{BlobRef, ChildBrief, Tagged};

records! {
    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum Step {
        Collate { #[serde(rename = "seats")]
children: Vec<ChildBrief> },
        Write { #[serde(rename = "seats")]
children: Vec<ChildBrief>, dossier: BlobRef, ledger: BlobRef, previous: Option<BlobRef> },
    }
}

impl Tagged for Step {
    const TAG: &str = "landscape";
}
