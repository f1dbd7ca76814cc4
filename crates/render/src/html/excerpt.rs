//! A quote within the stored text around it.

use std::ops::Range;

use briefwire_domain::markdown::one_line;
use briefwire_domain::{CELL_SEPARATOR, ContextRole, Evidence, Span};
use minijinja::{Value, context};

use crate::values::list;

/// How much is shown on each side of a quote.
const AROUND_BYTES: usize = 220;
/// A longer line is prose or data that happens to hold the separator.
const ROW_BYTES: usize = 4000;
/// A longer row, such as a review in a spreadsheet, is read downwards.
const WIDE_ROW_BYTES: usize = 200;

pub struct Excerpt {
    pub value: Value,
    pub shows_header: bool,
}

/// The quote stands alone where the text is missing, or has other words at that place.
pub fn of(evidence: &Evidence, text: Option<&str>) -> Excerpt {
    let Span(start, end) = evidence.span;
    let passage = match text.filter(|text| text.get(start..end) == Some(&evidence.quote)) {
        Some(text) => Passage { text, quote: start..end },
        None => Passage { text: &evidence.quote, quote: 0..evidence.quote.len() },
    };
    let headers = evidence.context.iter().filter(|context| context.role == ContextRole::Header);
    match passage.table(&headers.map(|header| header.quote.as_str()).collect::<Vec<_>>()) {
        Some(value) => Excerpt { value, shows_header: true },
        None => Excerpt { value: passage.prose(), shows_header: false },
    }
}

struct Passage<'a> {
    text: &'a str,
    quote: Range<usize>,
}

impl Passage<'_> {
    fn at(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    /// A stretch of the text, split where the quote starts and ends.
    fn split(&self, range: Range<usize>) -> Value {
        let [start, end] =
            [self.quote.start, self.quote.end].map(|at| at.clamp(range.start, range.end));
        context! {
            before => tidy(self.at(range.start..start)),
            quote => tidy(self.at(start..end)),
            after => tidy(self.at(end..range.end)),
        }
    }

    fn prose(&self) -> Value {
        // Around a JSON record stand only other records, which would bury it.
        let is_record = self.at(self.quote.clone()).starts_with('{');
        let around = if is_record { AROUND_BYTES / 5 } else { AROUND_BYTES };
        let mut start = self.text.ceil_char_boundary(self.quote.start.saturating_sub(around));
        let mut end = self.text.floor_char_boundary(self.quote.end + around);
        let (cut_before, cut_after) = (start > 0, end < self.text.len());
        // Half a word or half a number could mislead.
        if cut_before {
            start += self.at(start..self.quote.start).find([' ', '\n']).map_or(0, |gap| gap + 1);
        }
        if cut_after {
            let gap = self.at(self.quote.end..end).rfind([' ', '\n']);
            end = gap.map_or(end, |gap| self.quote.end + gap);
        }
        start = self.quote.start - self.at(start..self.quote.start).trim_start().len();
        end = self.quote.end + self.at(self.quote.end..end).trim_end().len();
        context! { text => self.split(start..end), cut_before, cut_after }
    }

    fn line_at(&self, at: usize) -> Range<usize> {
        let start = self.at(0..at).rfind('\n').map_or(0, |end| end + 1);
        start..self.at(at..self.text.len()).find('\n').map_or(self.text.len(), |end| at + end)
    }

    fn cells(&self, row: Range<usize>) -> Vec<Value> {
        let mut start = row.start;
        let cells = self.at(row).split(CELL_SEPARATOR).map(|cell| {
            let range = start..start + cell.len();
            start = range.end + CELL_SEPARATOR.len();
            self.split(range)
        });
        cells.collect()
    }

    /// The quoted row and its neighbours, under their header.
    fn table(&self, headers: &[&str]) -> Option<Value> {
        let row = self.line_at(self.quote.start);
        if headers.is_empty() || row.end < self.quote.end || row.len() > ROW_BYTES {
            return None;
        }
        let width = Some(self.cells(row.clone()).len()).filter(|width| *width > 1)?;
        if row.len() > WIDE_ROW_BYTES {
            let names = headers.iter().find_map(|header| column_names(header, width))?;
            let fields = names.into_iter().zip(self.cells(row));
            return Some(
                context! { fields => list(fields.map(|(name, text)| context! { name, text })) },
            );
        }

        let above = row.start.checked_sub(1).map(|end| self.line_at(end));
        let below = (row.end < self.text.len()).then(|| self.line_at(row.end + 1));
        let fits = |line: &Range<usize>| {
            let text = self.at(line.clone());
            let same_shape = text.split(CELL_SEPARATOR).count() == width;
            same_shape && text.len() <= WIDE_ROW_BYTES && !headers.contains(&text)
        };
        let rows = [above.filter(fits), Some(row), below.filter(fits)].into_iter().flatten();
        let headers = headers.iter().map(|header| {
            context! { names => column_names(header, width).map(list), whole => one_line(header) }
        });
        Some(
            context! { width, headers => list(headers), rows => list(rows.map(|row| list(self.cells(row)))) },
        )
    }
}

/// A name for each column. The text leaves out empty cells, so a header that does not plainly fit
/// gives none, and is shown as one line.
fn column_names(header: &str, width: usize) -> Option<Vec<String>> {
    let mut names: Vec<_> = header.split(CELL_SEPARATOR).map(one_line).collect();
    if names.len() + 1 == width {
        names.insert(0, String::new());
    }
    // A period above the rows' names means that the row lacks a cell.
    let starts_with_period = names.first()?.contains(|c: char| c.is_ascii_digit());
    (names.len() == width && !starts_with_period).then_some(names)
}

/// As [`one_line`], but it keeps line breaks and the spaces that part a quote from its neighbours.
fn tidy(text: &str) -> String {
    let gap = |space: &str| match space {
        "" => "",
        _ if space.contains('\n') => "\n",
        _ => " ",
    };
    let words = text.trim_start();
    let before = gap(text.strip_suffix(words).unwrap_or_default());
    let after = gap(words.strip_prefix(words.trim_end()).unwrap_or_default());
    let lines: Vec<_> = words.lines().map(one_line).filter(|line| !line.is_empty()).collect();
    format!("{before}{}{after}", lines.join("\n"))
}
