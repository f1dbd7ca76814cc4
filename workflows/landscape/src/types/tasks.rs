//! What a landscape's own tasks are given.

use briefwire_domain::records;
use briefwire_protocol::{BlobRef, Seat, Tagged};

records! {
    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum Step {
        Collate { seats: Vec<Seat> },
        Write { seats: Vec<Seat>, dossier: BlobRef, ledger: BlobRef, previous: Option<BlobRef> },
    }
}

impl Tagged for Step {
    const TAG: &str = "landscape";
}
