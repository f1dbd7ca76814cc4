use std::collections::BTreeMap;

use briefwire_domain::SourceType;
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BlobRef, Domain, ErrorCode, ErrorInfo, ModelId, Rerun, Role};

mod parse;
pub use parse::{closest, fingerprint, object, read_fields, take_fields};

/// The message on `briefwire.request.brief`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefRequest {
    pub company_name: String,
    /// One id is one run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub website_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crunchbase_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linkedin_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub product_name: Option<String>,
    /// A short profile of the reader's own firm.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub our_company: Option<OurCompany>,
    /// The reader's own sections, questions and comparison rows, as Markdown; or the name of a shipped template.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// An uploaded PowerPoint file, Word file or one of each, whose look the result takes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub styles: Vec<RequestDocument>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_escalation: Option<OnEscalation>,
    /// The most to spend on models, in US dollars.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelId>,
    /// For `analyst`, `synthesis` or `quality-gate`, where not `model`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub role_models: BTreeMap<Role, ModelId>,
    /// Judges each sentence against its sources, where not the model that wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge_model: Option<ModelId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback_model: Option<ModelId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offline: Option<bool>,
    /// Read web pages of these domains only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow_domains: Vec<Domain>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deny_domains: Vec<Domain>,
    /// Leave out web pages that were published before this day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub documents: Vec<RequestDocument>,
    /// An uploaded JSON list of more documents, for when they do not fit in a request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document_list: Option<BlobRef>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<Rerun>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected the profile as text, as a document, or as an object of facts"
)]
pub enum OurCompany {
    Text(String),
    Document(RequestDocument),
    /// Any keys: the profile is read like a JSON document.
    Facts(serde_json::Map<String, serde_json::Value>),
}

/// A document with exactly one of `text`, `upload` and `unreadable`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequestDocument {
    /// A label. It is never opened as a path.
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// A file that was put in the object store under this request's run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<BlobRef>,
    /// Why the sender could not upload it. The brief lists it as a gap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub source_type: Option<SourceType>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<NaiveDate>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnEscalation {
    #[default]
    Wait,
    Proceed,
    Abort,
}

impl std::str::FromStr for OnEscalation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(text.into()).or(Err("use wait, proceed or abort"))
    }
}

/// How much agents read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Depth {
    /// Each is shown what a search finds, and has no tools.
    Quick,
    #[default]
    Standard,
    Deep,
}

impl Depth {
    pub fn input_tokens_of_a_brief(self) -> u64 {
        if self == Self::Quick { 200_000 } else { 400_000 * self.factor() as u64 }
    }

    /// How many times the standard depth's tokens it may spend at most.
    pub fn factor(self) -> usize {
        if self == Self::Deep { 4 } else { 1 }
    }
}

impl std::str::FromStr for Depth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(text.trim().to_lowercase().into())
            .or(Err("use quick, standard or deep"))
    }
}

/// What is wrong with a request, and how to fix it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}{info}", .field.as_ref().map(|field| format!("{field}: ")).unwrap_or_default())]
pub struct RequestError {
    pub field: Option<String>,
    pub info: ErrorInfo,
}

impl RequestError {
    /// Write `problem` as "cause; remedy".
    pub fn new(field: impl Into<String>, problem: impl std::fmt::Display) -> Self {
        Self::at(field, ErrorInfo::from_advice(ErrorCode::InvalidRequest, &problem.to_string()))
    }

    pub fn at(field: impl Into<String>, info: ErrorInfo) -> Self {
        Self { field: Some(field.into()), info }
    }

    /// For what the operator's settings rule out. `hint` names the setting.
    pub fn not_allowed(field: &str, cause: String, hint: impl Into<String>) -> Self {
        let remedy = "leave it out, or ask the operator";
        Self::at(field, ErrorInfo::new(ErrorCode::NotAllowed, cause, remedy).with_hint(hint))
    }

    pub fn needs_model(workflow: crate::Description) -> Self {
        let kind = workflow.heading.to_lowercase();
        let cause = format!("a {kind} needs a model for its analysts and its writer");
        let remedy = "name one, ask the operator to set one, or start a brief or a landscape";
        let hint = "set --model to anthropic/NAME, openai/NAME, gemini/NAME or ollama/NAME";
        Self::at("model", ErrorInfo::new(ErrorCode::NeedsModel, cause, remedy).with_hint(hint))
    }

    pub fn id_taken(run: &crate::RunId) -> Self {
        let cause = format!("run {run} was started by a different request");
        let remedy = "use a new id, or send the same request to get that run";
        Self::at("request_id", ErrorInfo::new(ErrorCode::IdTaken, cause, remedy))
    }
}

/// The message on `briefwire.rejected`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rejected {
    pub request_id: Option<String>,
    pub error: String,
    /// The same in parts. Earlier versions leave it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_info: Option<ErrorInfo>,
    pub field: Option<String>,
    /// The start of the request.
    pub body: String,
}
