//! What a model replies. Evidence comes before text: a model cites far better when it points first.
//! The doc comments on fields are shown to the model.

use briefwire_schemas::{Calculation, ClaimKind, Field, Topic, word};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::desk::Desk;

#[derive(Deserialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(rename = "{D}Findings", bound = "D: Desk")]
pub struct Findings<D: Desk> {
    pub findings: Vec<Proposal<D>>,
    /// Short noun phrases, with no figures or names.
    #[serde(default)]
    pub not_found: Vec<String>,
    #[serde(default)]
    pub searches: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "D: Desk")]
pub struct Proposal<D: Desk> {
    /// n1, n2 and so on.
    #[serde(default)]
    pub id: String,
    #[schemars(schema_with = "topics::<D>")]
    pub topic: Topic,
    pub kind: ClaimKind,
    #[serde(default)]
    pub evidence: Vec<Quote>,
    /// Ids of known claims or of your earlier findings.
    #[serde(default)]
    pub based_on: Vec<String>,
    pub text: String,
    /// For an estimate.
    pub calculation: Option<Calculation>,
    /// Who said it, when a person is quoted.
    pub speaker: Option<String>,
    #[serde(default)]
    pub facts: Vec<Value>,
    pub record: Option<D::Record>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Quote {
    /// Its id alone: P1, P2 and so on.
    pub passage: String,
    pub quote: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Value {
    #[schemars(schema_with = "fields")]
    pub field: Field,
    /// The segment, plan or title.
    pub qualifier: Option<String>,
    pub number: Option<f64>,
    /// The value, when it is not a number.
    pub name: Option<String>,
    /// Such as USD, or USD/user/month.
    pub unit: Option<String>,
    pub period: Option<String>,
    pub basis: Option<String>,
}

fn topics<D: Desk>(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "string", "enum": Topic::of(D::AREA)})
}

/// Those that have a value.
fn fields(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = Field::json_schema(generator);
    if let Some(choices) = schema.get_mut("oneOf").and_then(|choices| choices.as_array_mut()) {
        choices.retain(|choice| choice["const"] != word(&Field::Statement));
    }
    schema
}
