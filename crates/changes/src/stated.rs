//! A change's sides, and their words in its summary.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{FactValue, Field, Span};
use briefwire_evidence::Entry;
use briefwire_protocol::Stated;

use crate::facts::place;

const MAX_QUOTE_BYTES: usize = 1_500;

/// The words at `span`, as they are stored.
pub fn quoted(Entry { source, document }: &Entry, span: Span) -> Stated {
    let whole = span.of(&document.text);
    let quote = &whole[..whole.floor_char_boundary(MAX_QUOTE_BYTES)];
    Stated {
        field: Field::Statement,
        qualifier: None,
        value: FactValue::Text(shortened(quote, 100)),
        unit: None,
        period: None,
        date: source
            .fetched
            .map(|it| it.at.date_naive())
            .filter(|_| !source.source_type.has_issuer())
            .or(source.published),
        quote: quote.to_owned(),
        source: place(source).to_owned(),
        sha256: source.sha256.clone(),
    }
}

/// Its first words, for a source that is itself the news.
pub fn opening(entry: &Entry) -> Stated {
    let mut blocks = entry.document.blocks.iter().map(|it| it.span);
    let first = blocks.clone().take(30).find(|it| (80..600).contains(&it.len())).or(blocks.next());
    quoted(entry, first.unwrap_or(Span(0, 0)))
}

/// On one line, and cut after a word.
pub fn shortened(text: &str, most_bytes: usize) -> String {
    let text = one_line(text);
    if text.len() <= most_bytes {
        return text;
    }
    let start = &text[..text.floor_char_boundary(most_bytes)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |it| it.0))
}
