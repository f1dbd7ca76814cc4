use briefwire_domain::records;
use chrono::{DateTime, Utc};

use crate::{Changes, Done, Escalation, EscalationReason, RunId};

records! {
    /// The body of a webhook.
    pub struct Notice {
        /// When it happened, whenever it is sent.
        pub timestamp: DateTime<Utc>,
        /// Null in `run.attention`.
        pub company: Option<String>,
        #[serde(flatten)]
        pub news: News,
    }

    #[serde(tag = "type", content = "data")]
    pub enum News {
        #[serde(rename = "run.done")]
        Done(Box<Done>),
        #[serde(rename = "run.escalation")]
        Escalation {
            run_id: RunId,
            #[serde(flatten)]
            escalation: Box<Escalation>,
        },
        /// The material changes at a company on the watchlist.
        #[serde(rename = "watch.changed")]
        Changed(Box<Changes>),
        /// All that the operator is told of a user's run.
        #[serde(rename = "run.attention")]
        Attention {
            run_id: RunId,
            /// Null for a run whose log cannot be read.
            owner: Option<String>,
            /// Null if the run has failed.
            reason: Option<EscalationReason>,
        },
    }
}

impl News {
    pub fn run_id(&self) -> &RunId {
        match self {
            Self::Done(done) => &done.run_id,
            Self::Escalation { run_id, .. } | Self::Attention { run_id, .. } => run_id,
            Self::Changed(changes) => &changes.after,
        }
    }
}
