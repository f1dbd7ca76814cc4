use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Changes, Done, Escalation, RunId};

/// The body of a webhook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    /// When it happened, whenever it is sent.
    pub timestamp: DateTime<Utc>,
    /// Null for a run whose log cannot be read.
    pub company: Option<String>,
    #[serde(flatten)]
    pub news: News,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
}

impl News {
    pub fn run_id(&self) -> &RunId {
        match self {
            Self::Done(done) => &done.run_id,
            Self::Escalation { run_id, .. } => run_id,
            Self::Changed(changes) => &changes.after,
        }
    }
}
