//! What every reader produces, and its assembly into a document's text and spans.

use std::collections::HashSet;

use briefwire_domain::{
    Block, BlockKind, CELL_SEPARATOR, Cell, Document, Format, Row, SourceType, Span, Table,
    TaggedFact,
};

use crate::about::Stated;
use crate::line::{Face, Line, ends_sentence, starts_lowercase};
use crate::table::Grid;

const MAX_HEADING_BYTES: usize = 130;
/// Keeps the text of a wide, sparse sheet in proportion to its cells.
const MAX_EMPTY_SLOTS: usize = 40;
/// Further down a data set, cells would take several times the room of the text that shows them.
const ROWS_WITH_CELLS: usize = 2_000;

#[derive(Debug, Clone)]
pub enum Part {
    Heading(u8, Line),
    Paragraph(Line),
    ListItem(Line),
    Table(Grid),
    Json(String),
    Yaml(String),
}

impl Part {
    /// Running text, whose look tells whether it is a list item or a heading.
    pub fn prose(mut line: Line) -> Self {
        if line.strip_bullet() {
            return Self::ListItem(line);
        }
        let text = line.text();
        // Italics also set off notes, names and quotations, so they take more to make a heading.
        let is_title = text.split(' ').count() <= 8
            && text.starts_with(char::is_uppercase)
            && !text.contains(|c: char| c.is_ascii_digit() || c == ':');
        let level = match line.face() {
            Face::Bold => Some(3),
            Face::Slanted if is_title => Some(4),
            _ => None,
        };
        Self::prose_or_heading(line, level)
    }

    /// `level` is that of a heading, if the line stands out as one would.
    pub fn prose_or_heading(line: Line, level: Option<u8>) -> Self {
        let text = line.text();
        let is_heading = text.len() <= MAX_HEADING_BYTES
            && text.starts_with(char::is_alphanumeric)
            && text.contains(char::is_alphabetic)
            && !text.ends_with(['.', ',']);
        match level_in_form(text).or(level.filter(|_| is_heading)) {
            Some(level) => Self::Heading(level, line),
            None => Self::Paragraph(line),
        }
    }

    pub fn line(&self) -> Option<&Line> {
        match self {
            Self::Heading(_, line) | Self::Paragraph(line) | Self::ListItem(line) => Some(line),
            _ => None,
        }
    }

    pub fn text(&self) -> &str {
        self.line().map_or("", Line::text)
    }

    pub fn clear_marks(&mut self) {
        match self {
            Self::Heading(_, line) | Self::Paragraph(line) | Self::ListItem(line) => {
                line.marks.clear()
            }
            Self::Table(grid) => {
                grid.rows.iter_mut().flatten().for_each(|cell| cell.line.marks.clear())
            }
            Self::Json(_) | Self::Yaml(_) => {}
        }
    }

    /// Joins across a break of page or column. Takes in `next` if that is the rest of this part's last
    /// sentence; else hands it back, with this table's header if it is the rest of the table.
    pub fn absorb(&mut self, next: Part) -> Option<Part> {
        match (self, next) {
            (Self::Paragraph(line) | Self::ListItem(line), Self::Paragraph(rest))
                if line.text().len() > 60
                    && !ends_sentence(line.text())
                    && (starts_lowercase(rest.text()) || ends_on_link_word(line.text())) =>
            {
                line.append(" ", rest);
                None
            }
            (Self::Table(start), Self::Table(rest)) => Some(Self::Table(rest.continuing(start))),
            (_, next) => Some(next),
        }
    }
}

/// The level of a part or item of an SEC form.
pub fn level_in_form(text: &str) -> Option<u8> {
    let heading = pattern!(
        r"^(?:(?:PART|Part) [IV]+\b[^a-z]*|(?:ITEM|Item) [0-9]{{1,2}}(?:[A-K]?[.:]|\.[0-9]{{2}}\.?) ?[A-Z\[][^.]*\.?)$"
    );
    (text.len() <= 2 * MAX_HEADING_BYTES && heading.is_match(text))
        .then_some(if text.starts_with('P') { 1 } else { 2 })
}

fn ends_on_link_word(text: &str) -> bool {
    let last = text.rsplit(' ').next().unwrap_or_default();
    ["the", "of", "a", "an", "to", "in", "for", "by", "with", "our", "was", "were"].contains(&last)
}

pub struct Parsed {
    pub format: Format,
    /// Each with its page.
    pub parts: Vec<(Option<u32>, Part)>,
    pub stated: Stated,
    pub tagged: Vec<TaggedFact>,
    pub warnings: Vec<String>,
    pub pages_by_ocr: usize,
    /// Each name, with the words before it.
    pub logos: Vec<(String, String)>,
    /// The texts that may differ at each visit.
    pub rotating: HashSet<String>,
}

impl Parsed {
    pub fn new(format: Format, parts: Vec<Part>) -> Self {
        Self {
            format,
            parts: parts.into_iter().map(|part| (None, part)).collect(),
            stated: Stated::default(),
            tagged: Vec::new(),
            warnings: Vec::new(),
            pages_by_ocr: 0,
            logos: Vec::new(),
            rotating: HashSet::new(),
        }
    }

    pub fn add_page(&mut self, index: usize, parts: impl IntoIterator<Item = Part>) {
        let page = u32::try_from(index + 1).ok();
        self.parts.extend(parts.into_iter().map(|part| (page, part)));
    }

    pub fn finish(self) -> Document {
        let is_sheet = matches!(self.format, Format::Csv | Format::Xlsx);
        let mut writer = Writer { text: String::new(), tagged: self.tagged, is_sheet };
        let mut blocks = Vec::new();
        for (page, part) in self.parts {
            if part.line().is_some_and(Line::is_empty) {
                continue;
            }
            if !blocks.is_empty() {
                writer.text.push_str("\n\n");
            }
            let start = writer.text.len();
            let kind = writer.part(part);
            blocks.push(Block { span: writer.since(start), page, kind });
        }
        for (name, under) in
            self.logos.into_iter().filter(|_| !writer.text.is_empty()).collect::<Vec<_>>()
        {
            writer.text.push_str("\n\n");
            let start = writer.text.len();
            writer.text.push_str(&name);
            blocks.push(Block {
                span: writer.since(start),
                page: None,
                kind: BlockKind::Logo { under },
            });
        }
        let spans = blocks.iter().map(|it| it.span);
        Document {
            rotating: spans.filter(|it| self.rotating.contains(it.of(&writer.text))).collect(),
            format: self.format,
            text: writer.text,
            blocks,
            title: None,
            url: None,
            published: None,
            source_type: SourceType::News,
            tagged: writer.tagged,
            warnings: self.warnings,
            pages_by_ocr: self.pages_by_ocr,
        }
    }
}

struct Writer {
    text: String,
    tagged: Vec<TaggedFact>,
    is_sheet: bool,
}

impl Writer {
    fn since(&self, start: usize) -> Span {
        Span(start, self.text.len())
    }

    fn part(&mut self, part: Part) -> BlockKind {
        if let Some(line) = part.line() {
            self.line(line, line.text());
        }
        if let Part::Json(raw) | Part::Yaml(raw) = &part {
            self.text.push_str(raw);
        }
        match part {
            Part::Heading(level, _) => BlockKind::Heading { level },
            Part::Paragraph(_) => BlockKind::Paragraph,
            Part::ListItem(_) => BlockKind::ListItem,
            Part::Table(grid) => BlockKind::Table(self.table(grid)),
            Part::Json(_) => BlockKind::Json,
            Part::Yaml(_) => BlockKind::Yaml,
        }
    }

    /// Writes `shown`, which is the text of `line` or as long as it, and places the tagged facts.
    fn line(&mut self, line: &Line, shown: &str) {
        let start = self.text.len();
        self.text.push_str(shown);
        for &(index, span) in &line.marks {
            if let Some(fact) = self.tagged.get_mut(index) {
                fact.span = Some(Span(start + span.0, start + span.1));
                fact.text = span.of(shown).to_owned();
            }
        }
    }

    fn table(&mut self, grid: Grid) -> Table {
        let fullest = Vec::from_iter(grid.fullest_row().iter().map(|it| it.column..it.end()));
        let data_columns = grid.data_columns().filter(|_| self.is_sheet);
        // An empty slot for each skipped column keeps the line readable without the grid.
        let skipped = |previous: Option<&Cell>, column: u32| match (&data_columns, previous) {
            (Some(columns), _) => {
                let after = previous.map_or(0, |it| columns.partition_point(|c| *c <= it.column));
                columns.partition_point(|c| *c < column).saturating_sub(after)
            }
            (None, Some(previous)) => {
                let first = fullest.partition_point(|c| c.start < previous.column + previous.width);
                fullest.partition_point(|c| c.end <= column).saturating_sub(first)
            }
            (None, None) => 0,
        };
        let mut rows = Vec::with_capacity(grid.rows.len());
        let mut has_every_slot = data_columns.is_some();
        for row in grid.rows {
            if !rows.is_empty() {
                self.text.push('\n');
            }
            let row_start = self.text.len();
            let (mut cells, mut is_whole) = (Vec::<Cell>::with_capacity(row.len()), true);
            for cell in row {
                let empty = skipped(cells.last(), cell.column);
                is_whole &= empty <= MAX_EMPTY_SLOTS;
                let separators = usize::from(!cells.is_empty()) + empty.min(MAX_EMPTY_SLOTS);
                self.text.extend(std::iter::repeat_n(CELL_SEPARATOR, separators));
                let start = self.text.len();
                self.line(&cell.line, &cell.text().replace('|', "/"));
                cells.push(Cell {
                    span: self.since(start),
                    column: cell.column,
                    width: cell.width,
                });
            }
            has_every_slot &= is_whole || rows.len() >= grid.header_rows.max(1);
            if has_every_slot && is_whole && rows.len() >= ROWS_WITH_CELLS {
                cells = Vec::new();
            }
            rows.push(Row { span: self.since(row_start), cells });
        }
        Table { header_rows: grid.header_rows, rows }
    }
}
