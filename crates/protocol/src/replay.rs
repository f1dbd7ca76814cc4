//! Doing a run's work again.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RunId;

/// A worker's settings that shaped an attempt's calls, so that a replay asks the journal for the
/// same ones. It holds no key or password.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Setup {
    /// As on a command line, since flags keep their meaning in later versions.
    pub flags: Vec<String>,
    pub variables: BTreeMap<String, String>,
}

/// Makes a request start in the middle, with the earlier results of another run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rerun {
    pub run_id: RunId,
    /// A task, or `analyse` for all five analysts.
    pub from: String,
    /// Only an edit sets it: the new run is this version of the result, with every edit up to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<usize>,
}
