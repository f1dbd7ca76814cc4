//! A source with its document, and the context that gives a quote from it its meaning.

use briefwire_schemas::{
    Block, BlockKind, Cell, ContextQuote, ContextRole, Document, Evidence, Row, Source, SourceType,
    Span, Table,
};
use briefwire_text::period::{self, PART, Period};
use briefwire_text::prose::{self, after, line_around, lines_before, span_of, trimmed, within};
use briefwire_text::quantity;

use crate::speaker::{introduction, speaker};
use crate::{outlook, structured};

/// How many blocks back a heading still governs.
const HEADING_REACH: usize = 120;
/// How many blocks back a note such as "in millions" still governs.
const SCALE_REACH: usize = 8;

#[derive(Debug, Clone)]
pub struct Entry {
    pub source: Source,
    pub document: Document,
}

type Context = Vec<(ContextRole, Span)>;

impl Entry {
    /// The quote at `span`, with its page and what a reader needs to understand it: table header,
    /// scale, heading, enclosing keys, speaker and the document's period.
    pub fn evidence(&self, span: Span) -> Evidence {
        let mut spans = self.surroundings(span);
        spans.extend(self.periods(span).into_iter().map(|period| (ContextRole::Period, period)));
        let mut context: Vec<ContextQuote> = Vec::new();
        for (role, part) in spans {
            let is_quoted = span.0 <= part.0 && part.1 <= span.1;
            let is_repeat = context.iter().any(|other| other.span == part && other.role == role);
            if !is_quoted && !is_repeat && !part.of(&self.document.text).is_empty() {
                context.push(self.context(role, part));
            }
        }
        Evidence {
            source: self.source.id.clone(),
            quote: span.of(&self.document.text).to_owned(),
            span,
            page: self.block_at(span.0).and_then(|(_, block)| block.page),
            context,
        }
    }

    pub fn context(&self, role: ContextRole, span: Span) -> ContextQuote {
        ContextQuote { role, quote: span.of(&self.document.text).to_owned(), span }
    }

    fn block_at(&self, at: usize) -> Option<(usize, &Block)> {
        let index = self.document.blocks.partition_point(|block| block.span.1 <= at);
        Some((index, self.document.blocks.get(index)?))
    }

    fn blocks_before(&self, index: usize) -> impl Iterator<Item = &Block> {
        self.document.blocks.get(..index).unwrap_or_default().iter().rev()
    }

    /// The context that comes from where `span` stands.
    pub(crate) fn surroundings(&self, span: Span) -> Context {
        let text = &self.document.text;
        let Some((index, block)) = self.block_at(span.0) else { return Vec::new() };
        let mut context = Context::new();
        let keys = match &block.kind {
            BlockKind::Json => structured::json_keys(text, block.span, span.0),
            BlockKind::Yaml => structured::yaml_keys(text, block.span, span.0),
            kind => {
                context.extend(self.heading(index).map(|heading| (ContextRole::Heading, heading)));
                match kind {
                    BlockKind::Table(table) => self.table_context(index, table, span, &mut context),
                    _ => self.prose_context(index, span, &mut context),
                }
                return context;
            }
        };
        let notes = structured::file_notes(text, block.span);
        context
            .extend(notes.subject.into_iter().chain(keys).map(|key| (ContextRole::Heading, key)));
        context.extend(notes.currency.map(|currency| (ContextRole::Scale, currency)));
        context.extend(notes.date.map(|date| (ContextRole::Period, date)));
        context
    }

    pub(crate) fn heading_over(&self, span: Span) -> Option<Span> {
        self.heading(self.block_at(span.0)?.0)
    }

    /// The column names or keys over `span`, which a search should also match.
    pub(crate) fn labels_over(&self, span: Span) -> String {
        let text = &self.document.text;
        let labels = match self.block_at(span.0).map(|(_, block)| (&block.kind, block.span)) {
            Some((BlockKind::Table(table), _)) => {
                table.rows.iter().take(table.header_rows.min(3)).map(|row| row.span).collect()
            }
            Some((BlockKind::Yaml, block)) => structured::yaml_keys(text, block, span.0),
            _ => Vec::new(),
        };
        labels.into_iter().map(|label| label.of(text)).collect::<Vec<_>>().join("\n")
    }

    fn heading(&self, index: usize) -> Option<Span> {
        self.blocks_before(index)
            .take(HEADING_REACH)
            .find(|block| matches!(block.kind, BlockKind::Heading { .. }))
            .map(|block| block.span)
            .filter(|span| span.1 - span.0 <= 200)
    }

    fn table_context(&self, index: usize, table: &Table, span: Span, context: &mut Context) {
        let text = &self.document.text;
        let above = table.rows.get(..table.rows.partition_point(|row| row.span.1 <= span.0));
        let above = above.unwrap_or_default();
        let headers = header_rows(text, table, above);
        context.extend(self.caption(index).map(|caption| (ContextRole::Heading, caption)));
        context.extend(headers.iter().map(|row| (ContextRole::Header, row.span)));
        let body = above
            .iter()
            .rev()
            .take(25)
            .take_while(|row| headers.last().is_none_or(|last| row.span.0 > last.span.0));
        let group = body
            .take_while(|row| !pattern!(r"(?i)^total\b").is_match(row.span.of(text)))
            .find(|row| row.cells.len() == 1 && row.span.1 - row.span.0 <= 120);
        context.extend(group.map(|row| (ContextRole::Heading, row.span)));
        let label = table.rows.get(above.len()).and_then(|row| row.cells.first());
        let label = label.filter(|cell| cell.span.1 <= span.0 && cell.span.1 - cell.span.0 <= 120);
        context.extend(label.map(|cell| (ContextRole::Heading, cell.span)));
        let inside =
            headers.iter().chain(above.iter().take(6)).find_map(|row| scale_in(text, row.span));
        let scale = inside.or_else(|| self.scale_above(index));
        context.extend(scale.map(|scale| (ContextRole::Scale, scale)));
    }

    /// The sentence that introduces a table.
    fn caption(&self, index: usize) -> Option<Span> {
        let text = &self.document.text;
        let block = self.blocks_before(index).next().filter(|b| b.kind == BlockKind::Paragraph)?;
        let last = within(block.span, *prose::sentences(block.span.of(text)).last()?);
        let introduces = pattern!(r"(?i)follow|below|[^.]$").is_match(last.of(text));
        (introduces && last.1 - last.0 <= 300).then_some(last)
    }

    fn scale_above(&self, index: usize) -> Option<Span> {
        let text = &self.document.text;
        let page = self.document.blocks.get(index)?.page;
        self.blocks_before(index).take(SCALE_REACH).take_while(|block| block.page == page).find_map(
            |block| match &block.kind {
                BlockKind::Table(table) => {
                    table.rows.iter().take(4).find_map(|row| scale_in(text, row.span))
                }
                _ => scale_in(text, block.span),
            },
        )
    }

    fn prose_context(&self, index: usize, span: Span, context: &mut Context) {
        let text = &self.document.text;
        if self.source.source_type == SourceType::Transcript {
            let speaker = speaker(text, span);
            let introduction = speaker.and_then(|name| introduction(text, name));
            context.extend(
                speaker.into_iter().chain(introduction).map(|words| (ContextRole::Speaker, words)),
            );
            context.extend(outlook::opening(text, span).map(|words| (ContextRole::Period, words)));
        }
        // "In fiscal 2025 ..." also dates the sentences that follow it in its paragraph.
        let lead_in = Span(line_around(text, span, 500).0, span.0);
        if lead_in.0 < lead_in.1 && period::find(span.of(text)).is_empty() {
            let last = period::find(lead_in.of(text)).pop();
            context.extend(last.map(|(_, words)| (ContextRole::Period, within(lead_in, words))));
        }
        // A table that was read as lines of text.
        let ends_in_figures = pattern!(r"[0-9)%] +[$€£]? ?\(?[0-9][0-9,.]*\)? ?%?$");
        let line = line_around(text, span, 200);
        if ends_in_figures.is_match(line.of(text)) && line.1 - line.0 <= 200 {
            let mut above =
                lines_before(text, line.0, 4_000).take_while(|line| line.1 - line.0 <= 300);
            let header = above.find(|line| names_periods(line.of(text), 2));
            context.extend(header.map(|header| (ContextRole::Header, header)));
            let mut above = lines_before(text, line.0, 4_000);
            let scale =
                above.find_map(|line| scale_in(text, line)).or_else(|| self.scale_above(index));
            context.extend(scale.map(|scale| (ContextRole::Scale, scale)));
        }
    }

    /// What says which period the document reports on.
    fn periods(&self, span: Span) -> Vec<Span> {
        let reports = matches!(
            self.source.source_type,
            SourceType::Filing | SourceType::Transcript | SourceType::PressRelease
        );
        let is_data = self
            .block_at(span.0)
            .is_some_and(|(_, block)| matches!(block.kind, BlockKind::Json | BlockKind::Yaml));
        let wanted = reports && (!is_data || self.source.source_type == SourceType::Transcript);
        wanted.then(|| reporting_period(&self.document.text)).flatten().into_iter().collect()
    }
}

/// The words at the top of a filing, release or call that name the period that it reports on.
pub(crate) fn reporting_period(text: &str) -> Option<Span> {
    let head = after(text, 0, 3_000);
    let names_one = pattern!(
        r"(?ix)\b(?:(?:fiscal\s+year|quarterly\s+period|quarter|year)\s+ended:?\s+[a-z]+\.?\s+[0-9]{{1,2}},?\s+[0-9]{{4}}
        | {PART}\s(?:and\s(?:full[\s-]year\s)?|of\s)?(?:fiscal\s(?:year\s)?|fy\s?)?[0-9]{{2,4}}
        | (?:fiscal\s(?:year\s)?|fy\s?)[0-9]{{2,4}}(?:\s{PART})?)\b"
    );
    // A headline may name next year, for its guidance, before the quarter that is reported.
    let is_whole_year = |found: &regex::Match| {
        pattern!(r"(?i)^f[a-z ]+[0-9]+$").is_match(found.as_str())
            && !found.as_str().contains("uarter")
    };
    names_one
        .find_iter(head)
        .find(|found| !is_whole_year(found))
        .or_else(|| names_one.find(head))
        .map(span_of)
}

/// The rows that name the columns: the table's own, unless later ones replace them.
fn header_rows<'a>(text: &str, table: &'a Table, above: &'a [Row]) -> &'a [Row] {
    let is_header = |row: &Row| {
        let line = row.span.of(text);
        let spans_time =
            pattern!(r"(?i)\b(?:months|weeks|years?|quarters?) ended\b").is_match(line);
        // "Founded | 5 April 1993 (1993-04-05)" is a label and its value.
        line.len() <= 400
            && ((names_periods(line, 2) && !is_dated_entry(text, row))
                || (spans_time && quantity::find(line).iter().all(|q| q.value < 54.0)))
    };
    let own = table.header_rows.min(above.len());
    let first = own.max(above.len().saturating_sub(60));
    let has_year = |row: &Row| pattern!(r"(?:19|20)[0-9][0-9]\b|FY").is_match(row.span.of(text));
    let last = (first..above.len())
        .rev()
        .find(|i| above.get(*i).is_some_and(|row| has_year(row) && is_header(row)));
    let rows = match last {
        Some(last) => {
            let start = (0..last)
                .rev()
                .take(3)
                .take_while(|i| *i < own && last == own || above.get(*i).is_some_and(is_header))
                .last();
            start.unwrap_or(last)..last + 1
        }
        None => own.saturating_sub(5)..own,
    };
    let rows = above.get(rows).unwrap_or_default();
    let is_infobox = |row: &Row| {
        is_dated_entry(text, row)
            && pattern!(r"(?i)^(?:founded|established|incorporated|launched)\b")
                .is_match(row.span.of(text))
    };
    if rows.iter().any(is_infobox) { &[] } else { rows }
}

fn is_dated_entry(text: &str, row: &Row) -> bool {
    let is_dated = |cell: &Cell| !period::find(cell.span.of(text)).is_empty();
    matches!(row.cells.as_slice(), [label, value] if !is_dated(label) && is_dated(value) && value.width == 1)
}

/// Whether `line` holds at least `least` periods and little else.
pub(crate) fn names_periods(line: &str, least: usize) -> bool {
    let periods: Vec<(Period, Span)> = period::find(line);
    let covered: usize = periods.iter().map(|(_, span)| span.1 - span.0).sum();
    let is_figure = |quantity: &quantity::Quantity| {
        !quantity.span.of(line).starts_with(char::is_alphabetic)
            && !(-9.0..0.0).contains(&quantity.value)
    };
    periods.len() >= least
        && line.len() <= covered * 3 + 70
        && !line.ends_with('.')
        && !quantity::find(line).iter().any(is_figure)
}

/// The note on scale within `span`, with the brackets or short line that hold it.
fn scale_in(text: &str, span: Span) -> Option<Span> {
    let note =
        within(span, quantity::scale_note(after(text, span.0, (span.1 - span.0).min(2_000)))?.span);
    let line = line_around(text, note, 120);
    let bracketed =
        pattern!(r"\([^()]*\)").find_iter(line.of(text)).map(|found| within(line, span_of(found)));
    let mut bracketed = bracketed.filter(|brackets| prose::overlap(*brackets, note));
    match bracketed.next() {
        // A scale in one column's name, as in "Valuation ($B)", is for that column alone.
        _ if line.of(text).contains(" | ")
            && !pattern!(r"(?i)\bin ").is_match(note.of(text))
            && Span(line.0, note.0).of(text).contains(" | ") =>
        {
            None
        }
        Some(brackets) => Some(brackets),
        None if line.1 - line.0 <= 120 => trimmed(text, line),
        None => Some(note),
    }
}
