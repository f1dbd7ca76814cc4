//! A bundle's JSON, with a line for each claim, fact or source. Indenting it all would double its size.

use serde_json::Value;

const INDENTED_LEVELS: usize = 2;

pub fn text(value: &Value, level: usize) -> String {
    let inner = |value| text(value, level + 1);
    let (open, items, close) = match value {
        Value::Array(items) => ('[', Vec::from_iter(items.iter().map(inner)), ']'),
        Value::Object(entries) => {
            let entry =
                |(key, value): (&String, _)| format!("{}: {}", Value::from(&**key), inner(value));
            ('{', entries.iter().map(entry).collect(), '}')
        }
        plain => return plain.to_string(),
    };
    if level >= INDENTED_LEVELS || items.is_empty() {
        return format!("{open}{}{close}", items.join(", "));
    }
    let margin = "  ".repeat(level);
    format!("{open}\n{margin}  {}\n{margin}{close}", items.join(&format!(",\n{margin}  ")))
}
