//! A section as the designed formats lay it out: marked text, sized tables and a chart.

use briefwire_domain::markdown::{Marked, mark, mark_table, one_line};
use briefwire_domain::{Claim, Part, SectionId, Sentence};
use briefwire_protocol::Report;

use crate::chart::{self, Chart};
use crate::outline::{self, ClaimLedger, Reference};

/// About how many characters of a table fit across the page.
const LINE_CHARS: usize = 112;

pub struct Layout<'a> {
    pub body: Vec<Chapter<'a>>,
    /// These open the appendix.
    pub references: Vec<Reference>,
    pub appendix: Chapter<'a>,
    pub closing: Option<Chapter<'a>>,
}

pub struct Chapter<'a> {
    pub id: SectionId,
    pub title: String,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Heading(String),
    Paragraph(Vec<Marked<'a>>),
    List { ordered: bool, items: Vec<Vec<Marked<'a>>> },
    Table(Table<'a>),
    Chart(Chart<'a>),
}

impl<'a> Block<'a> {
    fn texts(&mut self) -> Vec<&mut Marked<'a>> {
        match self {
            Self::Paragraph(sentences) => sentences.iter_mut().collect(),
            Self::List { items, .. } => items.iter_mut().flatten().collect(),
            Self::Table(table) => {
                table.header.iter_mut().chain(table.rows.iter_mut().flatten()).collect()
            }
            Self::Heading(_) | Self::Chart(_) => Vec::new(),
        }
    }
}

pub struct Table<'a> {
    pub header: Vec<Marked<'a>>,
    pub rows: Vec<Vec<Marked<'a>>>,
    /// Which columns are set flush right.
    pub figures: Vec<bool>,
    /// Each column's share of the width.
    pub shares: Vec<f64>,
}

pub fn layout(brief: &Report, ledger: ClaimLedger) -> Layout<'_> {
    let chapter = |id, title: &str, parts: &[Part]| {
        let mut blocks: Vec<_> =
            parts.iter().filter_map(|part| block(part, &brief.draft.claims)).collect();
        blocks.iter_mut().flat_map(Block::texts).for_each(|it| *it = it.clone().signed());
        let at = chart_position(id, &blocks);
        blocks.splice(at..at, chart::all(id, &brief.draft).into_iter().map(Block::Chart));
        Chapter { id, title: one_line(title), blocks }
    };
    let body = outline::body(brief).into_iter();
    let outline::Appendix { references, parts } = outline::appendix(brief, ledger);
    Layout {
        body: body.map(|section| chapter(section.id, &section.title, &section.parts)).collect(),
        references,
        appendix: chapter(SectionId::Appendix, SectionId::Appendix.title(), &parts),
        closing: outline::closing(brief)
            .map(|section| chapter(section.id, &section.title, &section.parts)),
    }
}

/// Revenue follows the opening paragraph or table, which speaks of it. Prices follow their table.
fn chart_position(section: SectionId, blocks: &[Block]) -> usize {
    let anchor = match section {
        SectionId::Financial => blocks.iter().position(|b| !matches!(b, Block::Heading(_))),
        SectionId::Comparison => None,
        SectionId::Introduction => blocks
            .iter()
            .position(|b| matches!(b, Block::Heading(_)))
            .and_then(|at| at.checked_sub(1)),
        _ => blocks.iter().position(|b| matches!(b, Block::Table(_))),
    };
    anchor.map_or(blocks.len(), |anchor| anchor + 1)
}

pub fn block<'a>(part: &Part, claims: &'a [Claim]) -> Option<Block<'a>> {
    Some(match part {
        Part::Heading { text } => Block::Heading(one_line(text)),
        Part::Paragraph(paragraph) => Block::Paragraph(mark(&paragraph.sentences, claims)),
        Part::List { ordered, items } => Block::List {
            ordered: *ordered,
            items: items.iter().map(|item| mark(&item.sentences, claims)).collect(),
        },
        Part::Table { columns, .. } if columns.is_empty() => return None,
        Part::Table { columns, rows } => Block::Table(table(columns, rows, claims)),
    })
}

fn table<'a>(columns: &[String], rows: &[Vec<Sentence>], claims: &'a [Claim]) -> Table<'a> {
    let mut marked = mark_table(columns, rows, claims);
    // A short row would pull the next row's cells into its place.
    for row in &mut marked.rows {
        let blank =
            Marked { text: String::new(), strong: false, marks: Default::default(), stop: "" };
        row.resize(row.len().max(columns.len()), blank);
    }
    Table {
        figures: (0..columns.len()).map(|column| holds_figures(rows, column)).collect(),
        shares: shares(&marked.header, &marked.rows),
        header: marked.header,
        rows: marked.rows,
    }
}

/// The first column names the rows, whatever it holds.
fn holds_figures(rows: &[Vec<Sentence>], column: usize) -> bool {
    let cells = || rows.iter().filter_map(|row| row.get(column)).map(|cell| &cell.text);
    let figures = cells().filter(|text| text.contains(|c: char| c.is_ascii_digit())).count();
    let is_worded = rows.iter().flatten().any(|cell| cell.cited_apart);
    column > 0
        && !is_worded
        && 2 * figures >= rows.len()
        && cells().all(|text| text.chars().count() <= 20)
}

/// Narrow columns get the room that they ask for, and the widest wrap.
fn shares(header: &[Marked], rows: &[Vec<Marked>]) -> Vec<f64> {
    let length = |cell: &Marked| {
        let label = cell.marks.label.map_or(0, str::len);
        cell.text.chars().count() + label + 2 * cell.marks.sources.len()
    };
    let wanted = header.iter().enumerate().map(|(column, title)| {
        let cells = rows.iter().filter_map(|row| row.get(column)).map(length);
        // One long cell may wrap rather than widen its column for all the others.
        let usual = 2 * cells.clone().sum::<usize>() / rows.len().max(1);
        4 + cells.max().unwrap_or(0).min(usual.max(20)).max(length(title).min(32))
    });
    let wanted: Vec<_> = wanted.collect();
    let total = |cap: usize| wanted.iter().map(|&width| width.min(cap)).sum::<usize>();
    let cap = (1..=LINE_CHARS).rev().find(|&cap| total(cap) <= LINE_CHARS).unwrap_or(1);
    wanted.iter().map(|&width| width.min(cap) as f64 / total(cap) as f64).collect()
}
