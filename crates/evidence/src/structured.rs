//! The keys that a place in raw JSON or YAML stands under.

use briefwire_domain::Span;
use briefwire_text::prose::{after, before, line_around, lines_before, span_of, trimmed, within};

/// How far back to look, so that a place in a huge file costs no more than one in a small file.
const REACH: usize = 200_000;
const MOST_KEYS: usize = 3;

/// The keys that enclose `at`, and the names of the objects that do, outermost first.
pub(crate) fn json_keys(text: &str, block: Span, at: usize) -> Vec<Span> {
    let bytes = text.as_bytes();
    let floor = text.ceil_char_boundary(block.0.max(at.saturating_sub(REACH)));
    let quote_before = |end: usize| {
        let mut quotes = text.get(floor..end)?.rmatch_indices('"').map(|(at, _)| floor + at);
        quotes
            .find(|at| text[floor..*at].bytes().rev().take_while(|b| *b == b'\\').count() % 2 == 0)
    };
    let mut found = Vec::new();
    let mut position = at.min(bytes.len());
    if let Some(quote) = quote_before(position)
        && !after(text, quote + 1, 40).trim_start().starts_with([',', ':', '}', ']'])
    {
        found.extend(key_before(text, quote));
        position = quote;
    }
    let (mut depth, mut keys) = (0usize, found.len());
    while position > floor && keys < MOST_KEYS {
        position -= 1;
        match bytes.get(position) {
            Some(b'"') => {
                let Some(opening) = quote_before(position) else { break };
                if depth == 0 {
                    let name = pattern!(r#"^"(?:name|title|productName)"\s*:\s*"[^"]{{1,120}}""#);
                    let pair = name.find(after(text, opening, 160));
                    found.extend(pair.map(|pair| within(Span(opening, at), span_of(pair))));
                }
                position = opening;
            }
            Some(b'}' | b']') => depth += 1,
            Some(b'{' | b'[') if depth > 0 => depth -= 1,
            Some(b'{' | b'[') => {
                let key = key_before(text, position);
                keys += usize::from(key.is_some());
                found.extend(key);
            }
            _ => {}
        }
    }
    found.reverse();
    found
}

fn key_before(text: &str, value: usize) -> Option<Span> {
    let left = before(text, value, 240);
    let key = pattern!(r#"("[^"]+")\s*:\s*$"#).captures(left)?.get(1)?;
    Some(within(Span(value - left.len(), value), span_of(key)))
}

/// The lines whose keys enclose `at`, outermost first.
pub(crate) fn yaml_keys(text: &str, block: Span, at: usize) -> Vec<Span> {
    // A list item's dash counts as half a step: it may stand level with its key.
    let depth = |line: &str| {
        let content = line.trim_start();
        (line.len() - content.len()) * 2 + usize::from(content.starts_with("- "))
    };
    let own = line_around(text, Span(at, at), 2_000);
    let mut level = depth(own.of(text));
    let mut found = Vec::new();
    for line in lines_before(text, own.0, REACH.min(own.0.saturating_sub(block.0))) {
        if level == 0 {
            break;
        }
        if depth(line.of(text)) < level && !line.of(text).trim_start().starts_with('#') {
            level = depth(line.of(text));
            found.extend(trimmed(text, line).filter(|key| key.1 - key.0 <= 160));
        }
    }
    found.reverse();
    found
}

/// What the top of a file says about all of it: whose it is, its currency and its date.
pub(crate) fn file_notes(text: &str, block: Span) -> [Option<Span>; 3] {
    let head = after(text, block.0, block.len().min(1_500));
    let subject = pattern!(
        r#"(?im)(?:^|\A\{{[^{{\[]*?)((?:[a-z_]*name|company): [^\n]{{1,120}}|"(?:[a-z_]*name|company)": ?"[^"]{{1,120}}")"#
    );
    let currency = pattern!(r#"("?[a-zA-Z_]*[cC]urrency"?: ?["']?[A-Z]{{3}}\b["']?)"#);
    let date = pattern!(
        r#"(?im)^((?:created|updated|date|as_?of)[a-z_]*: ["']?[0-9]{{4}}-[0-9-]{{5}}["']?)"#
    );
    [subject, currency, date].map(|note| Some(within(block, span_of(note.captures(head)?.get(1)?))))
}
