//! What the providers accept of JSON Schema, all their limits at once.

use serde_json::Value;

/// Anthropic's. Nullable properties count.
const MAX_UNIONS: usize = 16;
/// OpenAI's. Arrays are counted as levels too, which is the stricter reading.
const MAX_DEPTH: usize = 10;
const MAX_ENUM_VALUES: usize = 1_000;
const MAX_PROPERTIES: usize = 5_000;
const KEYWORDS: [&str; 9] = [
    "title",
    "description",
    "type",
    "enum",
    "anyOf",
    "items",
    "properties",
    "required",
    "additionalProperties",
];

#[derive(Default)]
struct Counts {
    unions: usize,
    enum_values: usize,
    properties: usize,
}

pub fn check(name: &str, schema: &Value) {
    assert_eq!(schema["type"], "object", "{name}");
    let mut counts = Counts::default();
    walk(name, schema, 0, &mut counts);
    assert!(counts.unions <= MAX_UNIONS, "{name} has {} unions", counts.unions);
    assert!(counts.enum_values <= MAX_ENUM_VALUES && counts.properties <= MAX_PROPERTIES, "{name}");
}

fn walk(path: &str, schema: &Value, depth: usize, counts: &mut Counts) {
    let is_level = schema["type"] == "object" || schema["type"] == "array";
    assert!(!is_level || depth < MAX_DEPTH, "{path} is too deep");
    for keyword in schema.as_object().unwrap().keys() {
        let is_geminis = keyword == "propertyOrdering";
        assert!(KEYWORDS.contains(&keyword.as_str()) || is_geminis, "{path} uses {keyword}");
    }
    let choices = schema["anyOf"].as_array();
    assert_ne!(choices.is_some(), schema.get("type").is_some(), "{path} needs a type or a choice");
    counts.unions += usize::from(choices.is_some() || schema["type"].is_array());
    counts.enum_values += schema["enum"].as_array().map_or(0, Vec::len);
    choices.into_iter().flatten().for_each(|choice| walk(path, choice, depth, counts));
    schema.get("items").into_iter().for_each(|items| walk(path, items, depth + 1, counts));
    if schema["type"] == "object" {
        let properties = schema["properties"].as_object().unwrap();
        assert_eq!(schema["additionalProperties"], false, "{path}");
        assert_eq!(schema["required"], properties.keys().cloned().collect::<Value>(), "{path}");
        counts.properties += properties.len();
        for (name, property) in properties {
            walk(&format!("{path}.{name}"), property, depth + 1, counts);
        }
    }
}
