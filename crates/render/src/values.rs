//! Values for the HTML and XML templates.

use std::collections::BTreeMap;

use minijinja::Value;

pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::from(items.into_iter().map(Into::into).collect::<Vec<Value>>())
}

pub fn from_json(json: serde_json::Value) -> Value {
    use serde_json::Value::*;
    match json {
        Null => ().into(),
        Bool(holds) => holds.into(),
        Number(number) => number.as_f64().into(),
        String(text) => text.into(),
        Array(items) => list(items.into_iter().map(from_json)),
        Object(fields) => {
            BTreeMap::from_iter(fields.into_iter().map(|(name, it)| (name, from_json(it)))).into()
        }
    }
}
