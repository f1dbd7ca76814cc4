//! The records of a table, of JSON or of YAML, one at a time and without copying their values.

use std::collections::BTreeMap;

use briefwire_domain::{Records, Span};
use briefwire_text::prose::span_in;
use serde_json::value::RawValue;

const MAX_DEPTH: usize = 32;

/// Names with their values, as written. No value is empty.
pub type Record<'r, 't> = &'r [(&'r str, &'t str)];

pub fn each<'t>(text: &'t str, all: &[Records], mut visit: impl FnMut(Record<'_, 't>)) {
    for records in all {
        let text = records.span().of(text);
        match *records {
            Records::Table { header_rows, .. } => rows(text, header_rows, &mut visit),
            Records::Json { .. } => {
                let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
                values.map_while(Result::ok).for_each(|it| _ = objects(it, 0, &mut visit));
            }
            Records::Yaml { .. } => mappings(text, &mut visit),
        }
    }
}

fn rows<'t>(table: &'t str, header_rows: usize, visit: &mut impl FnMut(Record<'_, 't>)) {
    let cells = |line: &'t str| line.split('|').map(str::trim_ascii);
    let mut lines = table.lines().skip(header_rows.saturating_sub(1));
    let names = Vec::from_iter(cells(lines.next().unwrap_or_default()));
    let mut record = Vec::new();
    for line in lines {
        record.clear();
        record.extend(names.iter().copied().zip(cells(line)).filter(|(_, it)| !it.is_empty()));
        visit(&record);
    }
}

/// Visits each object in `value`. Gives what it stands for as a field: a scalar, or a thing's name.
fn objects<'t>(
    value: &'t RawValue,
    depth: usize,
    visit: &mut impl FnMut(Record<'_, 't>),
) -> Option<&'t str> {
    let written = value.get();
    match written.as_bytes().first()? {
        b'[' | b'{' if depth == MAX_DEPTH => None,
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(written).ok()?;
            items.into_iter().for_each(|item| _ = objects(item, depth + 1, visit));
            None
        }
        b'{' => {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(written).ok()?;
            let mut record = Vec::new();
            for (name, value) in &fields {
                record.extend(objects(value, depth + 1, visit).map(|it| (name.as_str(), it)));
            }
            visit(&record);
            let is_own = |name| matches!(name, "name" | "value" | "ratingValue");
            record.into_iter().find_map(|(name, value)| is_own(name).then_some(value))
        }
        b'n' => None,
        _ => Some(unquoted(written)).filter(|text| !text.trim().is_empty()),
    }
}

/// A value runs on over the lines that are indented further than its key.
fn mappings<'t>(yaml: &'t str, visit: &mut impl FnMut(Record<'_, 't>)) {
    // The mappings that are open, each with the column of its keys.
    let mut open: Vec<(usize, Vec<(&str, &'t str)>)> = Vec::new();
    let mut close = |(_, mut record): (usize, Vec<(&str, &'t str)>)| {
        record.iter_mut().for_each(|(_, value)| *value = unquoted(value));
        record.retain(|(_, value)| !value.is_empty());
        visit(&record);
    };
    for line in yaml.lines().map(str::trim_end) {
        let content = line.trim_start_matches([' ', '-']);
        let column = line.len() - content.len();
        let last = open.last_mut().filter(|(keys_at, _)| column > *keys_at);
        let value = last.and_then(|(_, record)| record.last_mut()).map(|(_, value)| value);
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            let start = if value.starts_with(['|', '>']) { content } else { *value };
            *value = Span(span_in(yaml, start).0, span_in(yaml, line).1).of(yaml);
        } else if let Some((key, value)) =
            content.split_once(':').filter(|_| !content.starts_with('#'))
        {
            let is_item = line.trim_start().starts_with('-');
            while let Some(ended) = open.pop_if(|(at, _)| *at > column || is_item && *at == column)
            {
                close(ended);
            }
            let field = (unquoted(key), value.trim_start());
            match open.last_mut().filter(|(at, _)| *at == column) {
                Some((_, record)) => record.push(field),
                None => open.push((column, vec![field])),
            }
        }
    }
    open.into_iter().rev().for_each(close);
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|it| text.strip_prefix(it)?.strip_suffix(it)).unwrap_or(text)
}
