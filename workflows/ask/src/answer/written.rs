//! What a model writes. It is shown the doc comments of fields.

use briefwire_domain::{
    Argued, Claim, ClaimId, ClaimKind, Line, Lines, Part, Sentence, SentenceKind, Statement,
    argument,
};
use briefwire_writing::wording::blank;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(rename = "Answer")]
pub struct Written {
    /// None if the documents do not answer.
    #[serde(default)]
    paragraphs: Vec<Lines>,
    /// Only to compare several figures.
    table: Option<Table>,
}
argument!(Written: paragraphs, table);

#[derive(Clone, Deserialize, JsonSchema)]
struct Table {
    /// The headings over the cells, without one for the rows' labels.
    columns: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct Row {
    label: String,
    /// One for each column.
    cells: Vec<Option<Cell>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct Cell {
    claims: Vec<ClaimId>,
    /// A figure with its unit, or a few words.
    text: String,
}

/// A cell is read under its row and column, so a heading stands only with a cell that does.
impl Argued for Table {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        for Row { label, cells } in &mut self.rows {
            cells.resize(self.columns.len(), None);
            for (cell, column) in cells.iter_mut().zip(&self.columns) {
                cell.take_if(|Cell { claims, text }| {
                    let placed = format!("{label} ({column}): {text}");
                    let texts = vec![("row and column", placed.as_str()), ("cell", text.as_str())];
                    !stands(Statement { claims, kind: SentenceKind::Fact, texts })
                });
            }
        }
        self.rows.retain(|row| row.cells.iter().any(Option::is_some));
        for at in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row.cells[at].is_none()) {
                self.columns.remove(at);
                self.rows.iter_mut().for_each(|row| drop(row.cells.remove(at)));
            }
        }
        !self.rows.is_empty()
    }
}

impl Written {
    /// The table follows the first paragraph.
    pub fn into_parts(self, claims: &[Claim]) -> Vec<Part> {
        let marked = |mut sentence: Sentence| {
            let cited = claims.iter().filter(|it| sentence.claims.contains(&it.id));
            let mut worked = cited.filter(|it| it.kind == ClaimKind::Estimate).peekable();
            if sentence.kind == SentenceKind::Fact && worked.peek().is_some() {
                let assumes = worked
                    .any(|it| it.calculation.as_ref().is_some_and(|it| !it.assumptions.is_empty()));
                sentence.kind =
                    if assumes { SentenceKind::Estimate } else { SentenceKind::Calculated };
            }
            sentence
        };
        let paragraph = |lines: &Lines| {
            Part::paragraph(lines.sentences.iter().map(Line::sentence).map(marked).collect())
        };
        let mut parts = Vec::from_iter(self.paragraphs.iter().map(paragraph));
        let cell = |it: Cell| marked(Sentence::new(SentenceKind::Fact, it.text.trim(), it.claims));
        let row = |row: Row| {
            let cells = row.cells.into_iter().map(|it| it.map_or_else(blank, cell));
            [Sentence::note(row.label)].into_iter().chain(cells).collect()
        };
        if let Some(Table { columns, rows }) = self.table {
            let columns = [String::new()].into_iter().chain(columns).collect();
            parts.insert(
                parts.len().min(1),
                Part::Table { columns, rows: rows.into_iter().map(row).collect() },
            );
        }
        parts
    }
}
