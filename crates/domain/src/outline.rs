//! Structured results as lines for a prompt, which take far fewer tokens than their JSON.

use serde::Serialize;
use serde_json::Value;

/// A line for each statement, such as `jtbd.jobs [j1, j2]: job: …; importance: critical`. The first
/// of every list comes before the second of any, so that a cut costs the least.
pub fn outline(value: &impl Serialize) -> Vec<String> {
    lines("", &serde_json::json!(value))
}

fn lines(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| lines(path, item)).collect(),
        Value::Object(fields) if fields.contains_key("claims") => {
            let parts =
                fields.iter().filter(|(key, _)| *key != "claims").filter_map(|(key, value)| {
                    let text = Some(plain(value)).filter(|text| !text.is_empty())?;
                    Some(if key == "text" { text } else { format!("{key}: {text}") })
                });
            vec![format!(
                "{path} [{}]: {}",
                plain(&value["claims"]),
                Vec::from_iter(parts).join("; ")
            )]
        }
        Value::Object(fields) => in_turns(
            fields
                .iter()
                .map(|(key, value)| lines(format!("{path}.{key}").trim_start_matches('.'), value)),
        ),
        Value::Null => Vec::new(),
        _ => vec![format!("{path}: {}", plain(value))],
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join(", "),
        other => other.to_string(),
    }
}

/// The first of each list, then the second of each, and so on.
pub fn in_turns<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let mut ranked: Vec<_> =
        lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}
