//! A reply type as the one dialect of JSON Schema that every server takes: inlined, closed, all
//! properties required, and no bounds or formats.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Map, Value, json};

#[derive(Debug, Serialize)]
pub struct ReplySchema {
    pub name: String,
    pub schema: Value,
}

impl ReplySchema {
    pub fn of<T: JsonSchema>() -> Self {
        let settings =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>();
        let name: String = T::schema_name()
            .chars()
            .filter(|c| c.is_ascii_alphanumeric() || *c == '_')
            .take(64)
            .collect();
        let mut schema = strict(schema.as_value());
        schema["title"] = name.as_str().into();
        Self { name, schema }
    }

    /// Spells each enum value of a reply as the schema does. Anthropic does not keep to their case.
    pub fn respell(&self, reply: &mut Value) {
        respell(&self.schema, reply);
    }

    pub fn has_a_field_of(&self, value: &Value) -> bool {
        value
            .as_object()
            .into_iter()
            .flatten()
            .any(|it| self.schema["properties"].get(it.0).is_some())
    }

    /// The shape as a commented example, which takes far fewer tokens than the schema.
    pub fn outline(&self) -> String {
        outline(&self.schema, 0)
    }
}

fn strict(schema: &Value) -> Value {
    let mut kept = Map::new();
    for key in ["type", "description", "enum"] {
        kept.extend(schema.get(key).map(|value| (key.to_owned(), value.clone())));
    }
    if let Some(constant) = schema.get("const") {
        kept.insert("enum".into(), json!([constant]));
    }
    if let Some(items) = schema.get("items") {
        kept.insert("items".into(), strict(items));
    }
    if let Some(Value::Object(properties)) = schema.get("properties") {
        kept.insert(
            "properties".into(),
            properties.iter().map(|(name, value)| (name.clone(), strict(value))).collect(),
        );
        kept.insert("required".into(), properties.keys().cloned().collect());
        kept.insert("additionalProperties".into(), false.into());
    }
    if let Some(Value::Array(choices)) = schema.get("oneOf").or_else(|| schema.get("anyOf")) {
        let choices: Vec<Value> = choices.iter().map(strict).collect();
        // An enum with documented variants arrives as a choice among constants.
        match choices.iter().map(|choice| choice["enum"].as_array()).collect::<Option<Vec<_>>>() {
            Some(values) => {
                kept.insert("type".into(), "string".into());
                kept.insert("enum".into(), values.into_iter().flatten().cloned().collect());
            }
            None => {
                kept.insert("anyOf".into(), choices.into());
            }
        }
    }
    // Strict servers want a nullable object or enum spelled as a choice.
    let compound = kept.contains_key("properties") || kept.contains_key("enum");
    if let Some([kind, null]) = kept.get("type").and_then(Value::as_array).cloned().as_deref()
        && compound
        && null == "null"
    {
        kept.insert("type".into(), kind.clone());
        if let Some(Value::Array(values)) = kept.get_mut("enum") {
            values.retain(|value| !value.is_null());
        }
        let description = kept.shift_remove("description");
        kept = Map::from_iter([("anyOf".to_owned(), json!([kept, {"type": "null"}]))]);
        kept.extend(description.map(|description| ("description".to_owned(), description)));
    }
    kept.into()
}

fn respell(schema: &Value, reply: &mut Value) {
    for choice in schema["anyOf"].as_array().into_iter().flatten() {
        respell(choice, reply);
    }
    match reply {
        Value::String(text) => {
            let mut values =
                schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            if let Some(value) = values.find(|value| value.eq_ignore_ascii_case(text)) {
                value.clone_into(text);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| respell(&schema["items"], item)),
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, field)| respell(&schema["properties"][name], field));
        }
        _ => {}
    }
}

fn outline(schema: &Value, depth: usize) -> String {
    let either = |choices: &[Value], show: &dyn Fn(&Value) -> String| {
        choices.iter().map(show).collect::<Vec<_>>().join(" | ")
    };
    if let Some(choices) = schema["anyOf"].as_array() {
        return either(choices, &|choice| outline(choice, depth));
    }
    if let Some(values) = schema["enum"].as_array() {
        return either(values, &Value::to_string);
    }
    if let Some(properties) = schema["properties"].as_object() {
        let indent = " ".repeat(depth + 1);
        let lines: String = properties
            .iter()
            .map(|(name, property)| {
                let comment = property["description"]
                    .as_str()
                    .map(|text| format!("{indent}// {}\n", text.replace('\n', " ")))
                    .unwrap_or_default();
                format!("{comment}{indent}\"{name}\": {},\n", outline(property, depth + 1))
            })
            .collect();
        return format!("{{\n{lines}{}}}", " ".repeat(depth));
    }
    match (schema.get("items"), &schema["type"]) {
        (Some(items), _) => format!("[{}]", outline(items, depth)),
        (None, Value::Array(kinds)) => {
            either(kinds, &|kind| kind.as_str().unwrap_or_default().to_owned())
        }
        (None, kind) => kind.as_str().unwrap_or("any").to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[expect(dead_code, reason = "only the types' schemas are used")]
    fn a_schema_is_inlined_closed_and_fully_required() {
        #[derive(JsonSchema)]
        enum Kind {
            /// Documented.
            A,
            B,
        }
        #[derive(JsonSchema)]
        struct Inner {
            count: u8,
        }
        #[derive(JsonSchema)]
        struct Outer {
            /// Which.
            kinds: Vec<Kind>,
            inner: Option<Inner>,
        }
        let schema = ReplySchema::of::<Outer>();
        let inner = json!({"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"], "additionalProperties": false});
        assert_eq!(schema.schema["required"], json!(["kinds", "inner"]));
        assert_eq!(
            schema.schema["properties"]["inner"],
            json!({"anyOf": [inner, {"type": "null"}]})
        );
        assert_eq!(
            schema.outline(),
            "{\n // Which.\n \"kinds\": [\"B\" | \"A\"],\n \"inner\": {\n  \"count\": integer,\n } | null,\n}"
        );
    }
}
