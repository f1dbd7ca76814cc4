//! What the protocol knows of a workflow: its names, and that it has contents of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::WorkflowName;

/// The fields of a JSON object.
pub type Fields = Map<String, Value>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Description {
    /// See [`WorkflowName`].
    pub name: &'static str,
    /// What the files of its result are called, before the extension.
    pub file_stem: &'static str,
    /// Its path in the HTTP API.
    pub route: &'static str,
    /// What a message calls its result.
    pub noun: &'static str,
    /// What its result calls itself.
    pub heading: &'static str,
    /// A few words for someone who chooses a workflow.
    pub summary: &'static str,
    pub about: About,
    pub needs_model: bool,
}

impl Description {
    pub fn file(&self, extension: &str) -> String {
        format!("{}.{extension}", self.file_stem)
    }
}

/// What the runs of a workflow are about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum About {
    #[default]
    OneCompany,
    SeveralCompanies,
    Question,
}

/// A type of one workflow, which messages and logs hold under a tag.
pub trait Tagged: Serialize + DeserializeOwned {
    const TAG: &str;
}

/// A payload or an output that only its workflow can read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Opaque {
    pub kind: String,
    // A replay of a log copies it many times.
    #[serde(flatten)]
    fields: Arc<Fields>,
}

impl Opaque {
    pub fn new<T: Tagged>(value: &T) -> Self {
        Self { kind: T::TAG.to_owned(), fields: fields_of(value).into() }
    }

    /// None if it is of another type.
    pub fn read<T: Tagged>(&self) -> Option<T> {
        (self.kind == T::TAG).then(|| T::deserialize(&*self.fields).ok())?
    }
}

/// What a request holds beyond the fields that all workflows take. The tag is the workflow's name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    pub workflow: WorkflowName,
    #[serde(flatten)]
    pub fields: Fields,
}

impl Parameters {
    pub fn new<T: Tagged>(value: &T) -> Self {
        Self { workflow: WorkflowName::new(T::TAG), fields: fields_of(value) }
    }

    /// None if they are another workflow's.
    pub fn read<T: Tagged>(&self) -> Option<T> {
        (self.workflow.as_str() == T::TAG).then(|| T::deserialize(&self.fields).ok())?
    }

    /// Leaves another workflow's as they are.
    pub fn edit<T: Tagged>(&mut self, change: impl FnOnce(&mut T)) {
        if let Some(mut value) = self.read::<T>() {
            change(&mut value);
            *self = Self::new(&value);
        }
    }

    /// This and the next two mean the same in every workflow that has them.
    pub fn question(&self) -> Option<&str> {
        self.fields.get("question")?.as_str()
    }

    /// Whose history the run belongs to.
    pub fn user(&self) -> Option<&str> {
        self.fields.get("user")?.as_str()
    }

    /// Those that came with the request, by the question's id.
    pub fn answers(&self) -> BTreeMap<String, String> {
        self.fields.get("answers").and_then(|it| BTreeMap::deserialize(it).ok()).unwrap_or_default()
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// Empty for a value that is no object.
pub fn fields_of(value: &impl Serialize) -> Fields {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => Fields::new(),
    }
}
