//! A document cut into passages that each make sense alone.

use briefwire_domain::{Block, BlockKind, ContextRole, SourceId, SourceType, Span};
use briefwire_text::prose::{self, estimate_tokens, span_in, trimmed, within};

use crate::Entry;

/// A passage grows to this many tokens, and ends early only at a heading, a table or a page's end.
const FULL: usize = 220;
/// JSON beyond this size is a database, whose figures are read as data and not searched.
const BULK_BYTES: usize = 100_000;

/// A stretch of one source that makes sense by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub source: SourceId,
    pub span: Span,
    /// As shown to a model: the spanned text under its heading, table header and scale.
    pub text: String,
}

/// The spans of an entry's passages, in order. With `apart`, each row and paragraph is its own,
/// because its neighbours may be about other companies.
pub(crate) fn split(entry: &Entry, apart: bool) -> Vec<Span> {
    let text = &entry.document.text;
    let mut spans = Vec::new();
    let mut prose: Vec<Span> = Vec::new();
    let mut page = None;
    for block in &entry.document.blocks {
        let is_prose = matches!(block.kind, BlockKind::Paragraph | BlockKind::ListItem);
        let is_new_turn = entry.source.source_type == SourceType::Transcript
            && is_prose
            && block.span.len() < 40
            && prose.last().is_some_and(|last| last.len() >= 60);
        if apart || !is_prose || is_new_turn || block.page != page {
            spans.extend(pack(text, prose.drain(..)));
        }
        page = block.page;
        match &block.kind {
            // A heading is shown over the passages under it, unless it is a paragraph in disguise.
            BlockKind::Heading { .. } if block.span.len() <= 200 => {}
            BlockKind::Table(table) => {
                let skipped =
                    if table.header_rows < table.rows.len() { table.header_rows } else { 0 };
                let rows = table.rows.iter().skip(skipped).map(|row| row.span);
                if apart {
                    let start = |row| pack(text, cut(text, row, 4 * FULL)).first().copied();
                    spans.extend(rows.filter_map(start))
                } else {
                    spans.extend(pack(text, rows.flat_map(|row| cut(text, row, 2 * FULL))))
                }
            }
            BlockKind::Json => spans.extend(pack(text, json_pieces(text, block))),
            BlockKind::Yaml => spans.extend(yaml_passages(text, block.span, 0)),
            _ => prose.extend(cut(text, block.span, FULL)),
        }
    }
    spans.extend(pack(text, prose));
    spans
}

/// What stands elsewhere and is needed to read `span`: its heading, caption, column names and scale.
pub(crate) fn context(entry: &Entry, span: Span) -> Vec<(ContextRole, Span)> {
    let text = &entry.document.text;
    let first_line = Span(span.0, span.0 + span.of(text).lines().next().map_or(0, str::len));
    let mut context = entry.surroundings(first_line);
    context.retain(|(role, part)| part.1 <= span.0 && *role != ContextRole::Period);
    context.sort_by_key(|(role, part)| (*role == ContextRole::Header, *part));
    context
}

/// The passage at `span`, under its context.
pub(crate) fn show(entry: &Entry, span: Span) -> Passage {
    let text = &entry.document.text;
    let mut lines: Vec<&str> = Vec::new();
    let mut shown_to = 0;
    for (role, part) in context(entry, span) {
        if part.0 >= shown_to || role == ContextRole::Header {
            lines.push(part.of(text));
            shown_to = part.1;
        }
    }
    lines.dedup();
    lines.push(span.of(text));
    Passage { source: entry.source.id.clone(), span, text: lines.join("\n") }
}

/// Joins neighbouring pieces while they fit in one passage.
fn pack(text: &str, pieces: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut packed: Vec<(Span, usize)> = Vec::new();
    for piece in pieces {
        let tokens = estimate_tokens(piece.of(text));
        match packed.last_mut() {
            Some((span, size))
                if (*size + tokens <= FULL || *size < 25) && piece.0 <= span.1 + 16 =>
            {
                span.1 = piece.1;
                *size += tokens;
            }
            _ => packed.push((piece, tokens)),
        }
    }
    packed.into_iter().filter_map(|(span, _)| trimmed(text, span)).collect()
}

/// `span` whole if it has at most `tokens`, else its sentences, and overlong ones in parts.
fn cut(text: &str, span: Span, tokens: usize) -> Vec<Span> {
    if span.len() <= tokens * 4 {
        return vec![span];
    }
    let mut pieces = Vec::new();
    for sentence in prose::sentences(span.of(text)) {
        let Span(mut start, end) = within(span, sentence);
        while start < end {
            let part = prose::after(text, start, (FULL * 4).min(end - start));
            let gap = part.rfind([' ', ',']).filter(|_| start + part.len() < end);
            let length = gap.map_or(part.len(), |at| at + 1);
            pieces.push(Span(start, start + length));
            start += length.max(1);
        }
    }
    pieces
}

/// Records of a small file; of a large one, only its opening and its long texts.
fn json_pieces(text: &str, block: &Block) -> Vec<Span> {
    let data = block.span.of(text);
    let is_bulk = data.len() > BULK_BYTES;
    let mut pieces = Vec::new();
    let mut start = 0;
    let ends = pattern!(r#""(?:[^"\\]|\\.)*"|[}}\]],|,\n"#);
    for end in ends.find_iter(data) {
        let is_string = end.as_str().starts_with('"');
        if is_string && end.len() > 2_000 {
            pieces.extend(cut(text, within(block.span, prose::span_of(end)), FULL));
            start = end.end();
        } else if !is_string {
            if !is_bulk || end.end() <= 3_000 {
                pieces.extend(cut(text, within(block.span, Span(start, end.end())), FULL));
            }
            start = end.end();
        }
        if is_bulk
            && end.end() > 20_000
            && pieces.last().is_none_or(|last| last.1 - block.span.0 <= 3_000)
        {
            return pieces;
        }
    }
    if !is_bulk {
        pieces.extend(cut(text, within(block.span, Span(start, data.len())), FULL));
    }
    pieces
}

/// Cuts YAML between the entries of its outermost level that has several, and further down only
/// where an entry is too long.
fn yaml_passages(text: &str, span: Span, depth: usize) -> Vec<Span> {
    let data = span.of(text);
    if estimate_tokens(data) <= FULL || depth > 6 {
        return pack(text, cut(text, span, FULL));
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = data.split_inclusive('\n').filter(|line| !line.trim().is_empty());
    let level = lines.clone().skip(1).map(indent).min();
    // The first line is the key of what follows, and stays with the first entry.
    let starts = lines.skip(2).filter(|it| Some(indent(it)) == level).map(|it| span_in(text, it).0);
    let bounds: Vec<usize> = [span.0].into_iter().chain(starts).chain([span.1]).collect();
    let mut passages = Vec::new();
    let mut short = Vec::new();
    for entry in bounds.iter().zip(bounds.iter().skip(1)).map(|(start, end)| Span(*start, *end)) {
        if estimate_tokens(entry.of(text)) <= FULL {
            short.push(entry);
            continue;
        }
        passages.extend(pack(text, short.drain(..)));
        let own_key =
            entry.of(text).find('\n').filter(|_| entry.0 == span.0).map_or(0, |end| end + 1);
        passages.extend(yaml_passages(text, Span(entry.0 + own_key, entry.1), depth + 1));
    }
    passages.extend(pack(text, short));
    passages
}
