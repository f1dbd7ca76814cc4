//! JSON, JSON Lines and YAML. They stay as written, so that quotes point into the raw text.

use std::collections::HashSet;

use briefwire_domain::Format;
use briefwire_text::period::Order;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::about::Stated;
use crate::line::{Line, head};
use crate::parsed::{Parsed, Part};
use crate::{ReadError, plain};

const PROSE_BYTES: usize = 300;
const LONG_PROSE_BYTES: usize = 2000;

/// None if the text is not meant as JSON.
pub fn json(text: &str, extension: &str) -> Result<Option<Parsed>, ReadError> {
    let mut text = text.trim();
    while let Some(comment) = text.strip_prefix("//") {
        text = comment.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    if !text.starts_with(['{', '[']) {
        return Ok(None);
    }
    let is_meant = matches!(extension, "json" | "jsonl" | "ndjson")
        || pattern!(r#"^[\[\s]*\{{\s*"[^"\n]*"\s*:"#).is_match(text);
    let mut parsed = Parsed::new(Format::Json, Vec::new());
    let error = match serde_json::from_str::<Value>(text) {
        Ok(value) => {
            parsed.stated = Stated::from_json(&value);
            add_value(&mut parsed, text, &value);
            return Ok(Some(parsed));
        }
        Err(_) if !is_meant => return Ok(None),
        Err(error) => error,
    };
    let (mut read, mut damaged) = (0, Vec::new());
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str::<Value>(line) {
            Ok(value) if value.is_object() || value.is_array() => {
                add_value(&mut parsed, line.trim(), &value);
                read += 1;
            }
            _ => damaged.push(number),
        }
    }
    if read <= damaged.len() {
        return Err(ReadError::corrupt("JSON", error));
    }
    if let Some(first) = damaged.first() {
        let count = damaged.len();
        parsed
            .warnings
            .push(format!("Lines left out as invalid JSON: {count}, from line {first}."));
    }
    Ok(Some(parsed))
}

fn add_value(parsed: &mut Parsed, raw: &str, value: &Value) {
    let mut fields = Vec::new();
    if has_long_prose(value) {
        collect_fields("", value, &mut fields);
    }
    let bytes_over = |least: usize| -> usize {
        fields.iter().map(|(_, text)| text.len()).filter(|bytes| *bytes > least).sum()
    };
    if bytes_over(PROSE_BYTES) * 2 < raw.len() || bytes_over(LONG_PROSE_BYTES) * 4 < raw.len() {
        parsed.parts.push((None, Part::Json(raw.to_owned())));
        return;
    }
    // Such files often hold the whole text and then its sections again.
    let mut seen = HashSet::new();
    for (key, text) in fields.iter().filter(|(_, text)| !text.is_empty()) {
        if text.len() <= PROSE_BYTES {
            let label = if key.is_empty() { String::new() } else { format!("{key}: ") };
            parsed.parts.push((None, Part::Paragraph(Line::new(&format!("{label}{text}")))));
            continue;
        }
        let parts =
            if text.contains("</p>") { crate::html::parts(text) } else { plain::parts(text) };
        let is_new = |part: &Part| part.line().is_none() || !seen.contains(part.text());
        if parts.iter().any(is_new) {
            seen.extend(parts.iter().map(|part| part.text().to_owned()));
            parsed.parts.extend(parts.into_iter().map(|part| (None, part)));
        }
    }
}

fn has_long_prose(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.len() > LONG_PROSE_BYTES && text.matches(' ').count() * 15 > text.len()
        }
        Value::Array(items) => items.iter().any(has_long_prose),
        Value::Object(fields) => fields.values().any(has_long_prose),
        _ => false,
    }
}

fn collect_fields<'a>(key: &'a str, value: &'a Value, fields: &mut Vec<(&'a str, String)>) {
    match value {
        Value::Null => {}
        Value::String(text) => fields.push((key, text.clone())),
        Value::Array(items) => items.iter().for_each(|item| collect_fields(key, item, fields)),
        Value::Object(map) => map.iter().for_each(|(key, item)| collect_fields(key, item, fields)),
        scalar => fields.push((key, scalar.to_string())),
    }
}

/// None if the text is not YAML. Notes can parse as YAML too, so an unnamed file must also look it.
pub fn yaml(text: &str, extension: &str) -> Option<Parsed> {
    let lines = || {
        head(text, 20_000).lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
    };
    let key = pattern!(r"^(?:- )?[A-Za-z_][A-Za-z0-9_.-]*:(?: |$)");
    let is_nested = |line: &str| line.starts_with([' ', '-']);
    let keys = lines().filter(|line| key.is_match(line.trim_start())).count();
    let looks_it = keys > 2
        && keys * 3 > lines().count()
        && lines().filter(|line| !key.is_match(line) && !is_nested(line)).count() <= 1
        && (lines().any(|line| line.starts_with(' ')) || lines().all(starts_with_field_name));
    let is_named = matches!(extension, "yaml" | "yml") && lines().any(|line| line.contains(':'));
    if !is_named && (!looks_it || matches!(extension, "md" | "markdown")) {
        return None;
    }
    let mut options = serde_saphyr::Options::default();
    options.non_finite_float_policy = serde_saphyr::NonFiniteFloatPolicy::AsString;
    let yaml = serde_saphyr::from_str_multiple_with_options::<IgnoredAny, Vec<_>>(text, options);
    if yaml.is_err() && !(is_named && looks_it) {
        return None;
    }
    let mut parsed = Parsed::new(Format::Yaml, vec![Part::Yaml(text.trim_end().to_owned())]);
    parsed.stated = Stated::from_lines(text, Order::of(text));
    if yaml.is_err() {
        parsed.warnings.push("The YAML does not parse, so its keys may be misread.".to_owned());
    }
    Some(parsed)
}

fn starts_with_field_name(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_lowercase() || c == '-')
}
