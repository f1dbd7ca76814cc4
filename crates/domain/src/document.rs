use std::borrow::Cow;

use briefwire_text::prose::span_in;
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CELL_SEPARATOR, SourceType, Span};

/// A file after reading: the text that quotes point into, and its structure as spans of that text.
///
/// Blocks are apart by a blank line. A paragraph is one line. A table has a line for each row,
/// with [`CELL_SEPARATOR`] between the cells.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    pub format: Format,
    pub text: String,
    pub blocks: Vec<Block>,
    pub title: Option<String>,
    /// The address that the document gives as its own.
    pub url: Option<String>,
    /// The date that the document gives as its own.
    pub published: Option<NaiveDate>,
    /// What the content shows it to be. A company's own page reads as `news` here, unless it shows
    /// otherwise: telling the two apart takes the target's name.
    pub source_type: SourceType,
    /// Inline XBRL facts.
    pub tagged: Vec<TaggedFact>,
    /// What could not be read, such as a damaged page.
    pub warnings: Vec<String>,
    /// How many of its pages are pictures whose text OCR gave.
    #[serde(default)]
    pub pages_by_ocr: usize,
    /// The blocks that stand in a carousel or the like, and may differ at each visit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rotating: Vec<Span>,
}

impl Document {
    /// The name that it tags as its filer's.
    pub fn filer(&self) -> Option<&str> {
        const CONCEPTS: [&str; 3] = [
            "dei:EntityRegistrantName",
            "ifrs-full:NameOfReportingEntityOrOtherMeansOfIdentification",
            "frc:EntityCurrentLegalOrRegisteredName",
        ];
        let tagged = |concept| self.tagged.iter().find(|fact| fact.concept == concept);
        CONCEPTS.into_iter().find_map(tagged).map(|fact| fact.text.as_str())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Html,
    Pdf,
    Docx,
    Pptx,
    Markdown,
    Text,
    Json,
    Yaml,
    Csv,
    Xlsx,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    pub span: Span,
    /// Counted from 1: the page, slide or sheet.
    pub page: Option<u32>,
    pub kind: BlockKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Heading {
        level: u8,
    },
    Paragraph,
    ListItem,
    Table(Table),
    /// One whole JSON value, as written: a file, or a page's JSON-LD.
    Json,
    /// One whole YAML document, as written.
    Yaml,
    /// The name of a logo or a badge. They stand last, where they part no sentences.
    Logo {
        /// The words that stand before it on the page.
        under: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    /// How many of the first rows name the columns.
    pub header_rows: usize,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    pub span: Span,
    /// The cells that hold text. A currency sign, bracket or percent sign is part of its number's cell.
    /// Far down a long data set there are none, as the row's line has a slot for each column.
    pub cells: Vec<Cell>,
}

impl Row {
    /// Its cells. Where it has none, those that its line shows under the cells of `header`.
    pub fn cells_under(&self, header: &Row, text: &str) -> Cow<'_, [Cell]> {
        if !self.cells.is_empty() {
            return Cow::Borrowed(&self.cells);
        }
        let slots = |row: &Row| row.span.of(text).split(CELL_SEPARATOR);
        let named = slots(self).zip(slots(header)).filter(|(_, name)| !name.is_empty());
        let filled = named.zip(&header.cells).filter(|((value, _), _)| !value.is_empty());
        filled.map(|((value, _), over)| Cell { span: span_in(text, value), ..*over }).collect()
    }
}

/// A cell covers the grid columns `column..column + width`; a header stands over what it overlaps.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cell {
    pub span: Span,
    pub column: u32,
    pub width: u32,
}

/// A value that the filer tagged in inline XBRL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TaggedFact {
    /// Such as `us-gaap:Revenues` or `dei:EntityRegistrantName`.
    pub concept: String,
    /// Where the value shows in the text; none for a hidden one.
    pub span: Option<Span>,
    /// The value as shown.
    pub text: String,
    /// In base units and signed, for a number.
    pub number: Option<f64>,
    /// Such as `USD` or `shares`.
    pub unit: Option<String>,
    /// None for an instant.
    pub start: Option<NaiveDate>,
    pub end: Option<NaiveDate>,
    /// Axis and member; empty for the company as a whole.
    pub dimensions: Vec<(String, String)>,
}
