//! The ids in a model's reply. They are only labels: code assigns the real id of each new claim, and
//! the check drops a statement that cites an unknown one. So no spelling may cost the whole reply.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A `T`, with its schema, that is read after each of its ids has been given a valid spelling.
pub struct WithValidIds<T>(pub T);

impl<T: JsonSchema> JsonSchema for WithValidIds<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for WithValidIds<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reply = Value::deserialize(deserializer)?;
        respell("", &mut reply);
        serde_path_to_error::deserialize(reply).map(Self).map_err(Error::custom)
    }
}

/// The same id gets the same spelling everywhere, so a citation still finds its finding.
fn respell(field: &str, value: &mut Value) {
    match value {
        Value::Object(fields) => fields.iter_mut().for_each(|(name, it)| respell(name, it)),
        Value::Array(items) => items.iter_mut().for_each(|item| respell(field, item)),
        _ if matches!(field, "id" | "claims" | "based_on") && !value.is_null() => {
            let written = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let valid = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
            let id = written.trim_matches([' ', '[', ']']).chars().map(valid).take(64);
            *value = format!("{:_<1}", String::from_iter(id)).into();
        }
        _ => {}
    }
}

#[test]
fn any_spelling_of_an_id_is_read() {
    let reply = serde_json::json!({"claims": ["n 1", " [f2]", "", 7, "é"], "text": "n 1"});
    let WithValidIds::<briefwire_domain::Point>(point) = serde_json::from_value(reply).unwrap();
    let ids = Vec::from_iter(point.claims.iter().map(|id| id.as_str()));
    assert_eq!((ids, &*point.text), (vec!["n_1", "f2", "_", "7", "_"], "n 1"));
}
