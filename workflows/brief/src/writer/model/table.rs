//! The check of a table that the model drew. Each cell is read under its row and column, so its
//! headings are judged with it.

use briefwire_agent::{Judge, LanguageModel};
use briefwire_domain::{Part, RejectedClaim, Sentence};
use briefwire_evidence::{Checker, CitedText};
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::wording::blank;

/// Blanks the cells that fail code's check, and queues the others for the judge.
pub fn check_cells(
    table: &mut Part,
    (fact_base, checker): (&FactBase, &Checker),
    judge: &mut Judge<impl LanguageModel>,
) -> Vec<RejectedClaim> {
    judge.queue(corner(table).map(|text| CitedText::label(text)));
    retain_cells(table, |placed, cell| {
        fact_base.check(placed, checker).and(fact_base.check(cell, checker))?;
        judge.queue([cited(placed, cell, fact_base, checker)]);
        Ok(())
    })
}

/// Blanks the cells that the judge has not supported, and removes the headings that then have none.
pub fn keep_supported(
    table: &mut Part,
    (fact_base, checker): (&FactBase, &Checker),
    judge: &Judge<impl LanguageModel>,
) -> Vec<RejectedClaim> {
    let rejected = retain_cells(table, |placed, cell| {
        judge.verdict(&cited(placed, cell, fact_base, checker)).map(drop)
    });
    corner(table)
        .filter(|text| judge.verdict(&CitedText::label(text)).is_err())
        .into_iter()
        .for_each(String::clear);
    if let Part::Table { columns, rows } = table {
        rows.retain(|row| row.iter().any(Sentence::is_statement));
        for at in (1..columns.len()).rev() {
            if rows.iter().all(|row| !row[at].is_statement()) {
                columns.remove(at);
                rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
    }
    rejected
}

/// The heading over the rows' labels, which no cell stands under.
fn corner(table: &mut Part) -> Option<&mut String> {
    let Part::Table { columns, .. } = table else { return None };
    columns.first_mut().filter(|text| !text.is_empty())
}

/// `check` is given each cell in its place, and alone.
fn retain_cells(
    table: &mut Part,
    mut check: impl FnMut(&Sentence, &Sentence) -> Result<(), RejectedClaim>,
) -> Vec<RejectedClaim> {
    let Part::Table { columns, rows } = table else { return Vec::new() };
    let mut rejected = Vec::new();
    for (label, cells) in rows.iter_mut().filter_map(|row| row.split_first_mut()) {
        for (cell, column) in
            cells.iter_mut().zip(columns.iter().skip(1)).filter(|(it, _)| it.is_statement())
        {
            let placed =
                Sentence { text: in_place(&label.text, column, &cell.text), ..cell.clone() };
            if let Err(rejection) = check(&placed, cell) {
                rejected.push(rejection);
                *cell = blank();
            }
        }
    }
    rejected
}

fn cited(placed: &Sentence, cell: &Sentence, fact_base: &FactBase, checker: &Checker) -> CitedText {
    CitedText {
        texts: vec![cell.text.clone(), placed.text.clone()],
        ..fact_base.cited(placed, checker)
    }
}

/// A cell as a statement, with the headings that give it its meaning.
pub fn in_place(label: &str, column: &str, cell: &str) -> String {
    format!("{label} ({column}): {cell}")
}
