//! A memo as its statements: each sentence, each table row, and each heading that is a sentence.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{BlockKind, ContextRole, Row, Span, Table};
use briefwire_evidence::Entry;
use briefwire_text::prose::{self, within};
use briefwire_text::quantity::{self, Unit};
use briefwire_text::{pattern, period};

/// With fewer words and no figure, it is a label.
const SENTENCE_WORDS: usize = 3;
/// The title of a slide is often its finding.
const HEADLINE_WORDS: usize = 6;

pub struct Sentence {
    pub text: String,
    pub span: Span,
    pub page: Option<u32>,
    /// Without marks of citation. A row is a sentence for each cell.
    pub reads_as: String,
    /// Its heading, and the sentence before it, which show what "it" is.
    pub context: String,
}

pub fn sentences(memo: &Entry) -> Vec<Sentence> {
    let (text, mut found, mut heading) = (&memo.document.text, Vec::new(), "");
    for block in &memo.document.blocks {
        let mut add = |span: Span, reads_as: String, before: &str, least_words: usize| {
            let has_figure =
                !quantity::find(&reads_as).is_empty() && reads_as.contains(char::is_alphabetic);
            let words = prose::words(&reads_as).count();
            if (words >= least_words || (has_figure && words > 1))
                && !reads_as.ends_with('?')
                && (has_figure || !reads_as.ends_with(':'))
            {
                let context = one_line(&format!("{heading} {before}"));
                found.push(Sentence {
                    text: span.of(text).to_owned(),
                    span,
                    page: block.page,
                    reads_as,
                    context,
                });
            }
        };
        let is_heading = matches!(block.kind, BlockKind::Heading { .. });
        match &block.kind {
            _ if is_list_of_references(heading) && !is_heading => {}
            BlockKind::Table(table) => {
                let skipped =
                    if table.header_rows < table.rows.len() { table.header_rows } else { 0 };
                for row in table.rows.iter().skip(skipped).filter(|row| row.cells.len() != 1) {
                    add(row.span, row_as_prose(memo, table, row), "", SENTENCE_WORDS);
                }
            }
            _ => {
                let mut before = "";
                for span in prose::sentences(block.span.of(text))
                    .into_iter()
                    .map(|it| within(block.span, it))
                {
                    add(
                        span,
                        unmarked(span.of(text)),
                        before,
                        if is_heading { HEADLINE_WORDS } else { SENTENCE_WORDS },
                    );
                    before = span.of(text);
                }
            }
        }
        if is_heading {
            heading = block.span.of(text);
        }
    }
    found
}

fn is_list_of_references(heading: &str) -> bool {
    pattern!(r"(?i)^\W*(?:sources|references|citations|bibliography|works cited)\W*$")
        .is_match(heading)
}

/// Without citation marks, addresses and the number of a list's item, whose digits are no figures.
fn unmarked(text: &str) -> String {
    let marks = pattern!(
        r"\s*(?:\[\^?[0-9][0-9, –-]*\]|【[^】]*】|\(?https?://\S*[^\s.,;])|^[0-9]{{1,2}}(?:\.[0-9]+)*[.)](?: |$)"
    );
    one_line(&marks.replace_all(text, ""))
}

fn row_as_prose(memo: &Entry, table: &Table, row: &Row) -> String {
    let text = &memo.document.text;
    let header =
        table.rows.get(table.header_rows.saturating_sub(1)).filter(|it| it.span != row.span);
    let cells = header.map_or(row.cells.as_slice().into(), |header| row.cells_under(header, text));
    let [label, values @ ..] = &cells[..] else { return unmarked(row.span.of(text)) };
    let context = memo.evidence(row.span).context;
    let notes = String::from_iter(
        context.iter().filter(|it| it.role == ContextRole::Scale).map(|it| it.quote.as_str()),
    );
    let label = unmarked(label.span.of(text));
    let sentence = |cell: &briefwire_domain::Cell| {
        let column = header.and_then(|it| {
            it.cells
                .iter()
                .find(|head| (head.column..head.column + head.width).contains(&cell.column))
        });
        let (column, mut value) =
            (unmarked(column.map_or("", |it| it.span.of(text))), unmarked(cell.span.of(text)));
        let scale = quantity::table_scale(&format!("{label}\n{column}\n{notes}"));
        if let ([figure], Some(scale)) = (&quantity::find(&value)[..], scale)
            && figure.span.len() == value.len()
            && !figure.scaled
            && figure.unit != Unit::Percent
        {
            value += match scale.log10().round() as u8 {
                3 => " thousand",
                6 => " million",
                9 => " billion",
                _ => "",
            };
        }
        match period::find(&column).is_empty() {
            true => one_line(&format!("{label} {column}: {}.", value.trim_end_matches('.'))),
            false => format!("{label} was {value} in {column}."),
        }
    };
    Vec::from_iter(
        values.iter().filter(|it| it.span.of(text).contains(char::is_alphanumeric)).map(sentence),
    )
    .join(" ")
}
