//! From the quotes and values in a model's reply to evidence and facts. The model is shown the doc
//! comments of fields.

use briefwire_domain::{
    ClaimId, Evidence, Fact, FactScope, FactValue, Field, RejectionReason, Span, word,
};
use briefwire_evidence::{Library, Passage};
use briefwire_text::period::Period;
use briefwire_text::prose::locate;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use crate::passages::label;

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

/// Those that have a value.
fn fields(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = Field::json_schema(generator);
    if let Some(choices) = schema.get_mut("oneOf").and_then(|choices| choices.as_array_mut()) {
        choices.retain(|choice| choice["const"] != word(&Field::Statement));
    }
    schema
}

pub fn cited(quote: &Quote, passages: &[Passage]) -> Option<usize> {
    let name = quote.passage.trim_matches(['[', ']', ' ']);
    (0..passages.len()).find(|index| label(*index).eq_ignore_ascii_case(name))
}

/// A real quote under the wrong passage's label is moved to where it stands.
pub fn evidence(
    quote: &Quote,
    passages: &[Passage],
    library: &Library,
) -> Result<Evidence, (RejectionReason, String)> {
    let Some(named) = cited(quote, passages).and_then(|index| passages.get(index)) else {
        return Err((
            RejectionReason::UnknownSource,
            format!("no passage has the id {:?}", quote.passage),
        ));
    };
    let within = |passage: &Passage| {
        let entry = library.entry(&passage.source)?;
        let Span(start, end) = locate(&quote.quote, passage.span.of(&entry.document.text))?;
        Some(entry.evidence(Span(passage.span.0 + start, passage.span.0 + end)))
    };
    // A passage is shown with its heading and table header, which stand elsewhere in its source.
    let in_context = || {
        let entry =
            library.entry(&named.source).filter(|_| locate(&quote.quote, &named.text).is_some())?;
        Some(entry.evidence(locate(&quote.quote, &entry.document.text)?))
    };
    let found = within(named).or_else(in_context).or_else(|| passages.iter().find_map(within));
    let detail =
        || format!("its passage does not hold these words in one piece: {:?}", quote.quote);
    found.ok_or_else(|| (RejectionReason::QuoteNotFound, detail()))
}

pub fn fact(value: Value, claim: &ClaimId) -> Option<Fact> {
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let field = Some(value.field).filter(|field| *field != Field::Statement)?;
    let stated = value.number.map(FactValue::Number).or(given(value.name).map(FactValue::Text))?;
    let mut fact = Fact::new(field, stated, claim.clone());
    if let Some(unit) = given(value.unit) {
        fact = fact.with_unit(&unit);
    }
    let qualifier = given(value.qualifier);
    let scope = match (field, &qualifier) {
        (Field::SegmentRevenue, _) => Some(FactScope::Segment),
        (_, None) if field.is_flow() || field.is_balance() => Some(FactScope::Group),
        // A qualifier alone does not say what kind of part it names.
        _ => None,
    };
    Some(Fact {
        qualifier,
        scope,
        period: match given(value.period) {
            Some(period) => Some(period.parse::<Period>().ok()?.to_string()),
            None => None,
        },
        basis: given(value.basis),
        ..fact
    })
}

const MAX_GAP_WORDS: usize = 14;
const MAX_GAPS: usize = 6;

/// Those of the things that a model did not find that fit into a list of gaps, for the judge to read.
pub fn short_phrases(not_found: Vec<String>) -> Vec<String> {
    let phrases = not_found.iter().map(|phrase| phrase.trim().trim_end_matches('.'));
    let fits = |it: &&str| {
        (1..=MAX_GAP_WORDS).contains(&it.split_whitespace().count()) && !it.contains([';', '\n'])
    };
    phrases.filter(fits).take(MAX_GAPS).map(str::to_owned).collect()
}
