//! Nested data as indented lines, which take far fewer tokens than its JSON.

use serde_json::Value;

struct Row {
    line: String,
    parent: Option<usize>,
    /// The sum of its places in the lists above it.
    rank: usize,
}

/// The lines that fit in `tokens`. The first item of every list is kept before the second of any,
/// so that a cut costs the least, and no line is kept without those that it stands under.
pub fn outline(value: &Value, mut tokens: usize, cost: fn(&str) -> usize) -> Vec<String> {
    let mut rows = Vec::new();
    add_children(value, "", None, 0, &mut rows);
    let mut by_rank = Vec::from_iter(rows.iter().enumerate());
    by_rank.sort_by_key(|(_, row)| row.rank);
    let mut kept = vec![false; rows.len()];
    for (at, row) in by_rank {
        if row.parent.is_none_or(|parent| kept[parent]) && cost(&row.line) <= tokens {
            tokens -= cost(&row.line);
            kept[at] = true;
        }
    }
    rows.into_iter().zip(kept).filter(|(_, kept)| *kept).map(|(row, _)| row.line).collect()
}

fn add_children(of: &Value, indent: &str, parent: Option<usize>, rank: usize, rows: &mut Vec<Row>) {
    let fields = of.as_object().into_iter().flatten();
    let fields =
        fields.filter(|(_, it)| is_nested(it)).map(|(key, it)| (format!("{key}: "), it, 0));
    let items = of.as_array().into_iter().flatten().zip(0..);
    let items = items.map(|(it, at)| (if is_nested(it) { "- " } else { "" }.to_owned(), it, at));
    for (label, value, place) in fields.chain(items) {
        let line = format!("{indent}{label}{}", plain(value)).trim_end().to_owned();
        rows.push(Row { line, parent, rank: rank + place });
        add_children(value, &format!("{indent}  "), Some(rows.len() - 1), rank + place, rows);
    }
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(is_nested))
}

/// What of a value stands on its own line, such as `[j1, j2] It saves time.; weight: major`.
fn plain(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(_) if is_nested(value) => String::new(),
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join(", "),
        Value::Object(fields) => {
            let own = fields.iter().filter(|(key, it)| *key != "claims" && !is_nested(it));
            let own = own.map(|(key, it)| (key, plain(it))).filter(|(_, text)| !text.is_empty());
            let own =
                own.map(|(key, text)| if key == "text" { text } else { format!("{key}: {text}") });
            let cited = fields.get("claims").map(|ids| format!("[{}] ", plain(ids)));
            cited.unwrap_or_default() + &Vec::from_iter(own).join("; ")
        }
        other => other.to_string(),
    }
}

#[test]
fn each_item_keeps_its_own_fields_and_a_cut_takes_the_last_of_each_list() {
    let point = |text| serde_json::json!({"claims": ["a1"], "text": text});
    let value = serde_json::json!({"options": [
        {"option": "Buy", "pros": [point("Fast."), point("Safe."), point("New.")], "cons": []},
        {"option": "Keep", "pros": [point("Free.")]},
    ]});
    let buy = "options:\n  - option: Buy\n    pros:\n      - [a1] Fast.\n      - [a1] Safe.";
    let keep = "  - option: Keep\n    pros:\n      - [a1] Free.";
    let whole = outline(&value, usize::MAX, str::len);
    assert_eq!(whole.join("\n"), format!("{buy}\n      - [a1] New.\n{keep}"));
    let tokens = whole.iter().map(String::len).sum::<usize>() - 1;
    assert_eq!(outline(&value, tokens, str::len).join("\n"), format!("{buy}\n{keep}"));
}
