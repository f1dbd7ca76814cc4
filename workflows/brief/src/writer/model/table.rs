//! The check of a table that the model drew. Its headings are the model's words too.

use briefwire_domain::{Claim, ClaimId, Part, RejectedClaim, Sentence, SentenceKind};
use briefwire_evidence::Checker;
use briefwire_text::prose::has_word;
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::wording::blank;

/// Headings that no source need have used.
const STOCK_HEADINGS: &str = "after annual before bill change comparison context cost date \
    difference earlier figure gap growth item latest measure metric now option ours period plan \
    price result share theirs total value year";

/// Blanks the cells that fail and removes the rows that are left empty. All rows go if a column's
/// heading fails.
pub fn check_cells(
    table: &mut Part,
    fact_base: &FactBase,
    checker: &Checker,
) -> Vec<RejectedClaim> {
    let Part::Table { columns, rows } = table else { return Vec::new() };
    let heading = |text: &str, cells: &[Sentence]| check_heading(text, cells, fact_base, checker);
    let mut rejected = Vec::new();
    rows.retain_mut(|row| {
        let Some((label, cells)) = row.split_first_mut() else { return false };
        for (cell, column) in cells.iter_mut().zip(columns.iter().skip(1)) {
            // A true figure under the wrong period or label is a false statement.
            let placed =
                Sentence { text: in_place(&label.text, column, &cell.text), ..cell.clone() };
            let checked = fact_base.check(&placed, checker).and(fact_base.check(cell, checker));
            if let Err(rejection) = checked {
                rejected.push(rejection);
                *cell = blank();
            }
        }
        cells.iter().any(|cell| *cell != blank())
            && heading(&label.text, cells).map_err(|fault| rejected.push(fault)).is_ok()
    });
    let cells = rows.concat();
    let mut headings = columns.iter().filter(|text| !text.is_empty() && !cells.is_empty());
    if let Some(rejection) = headings.find_map(|text| heading(text, &cells).err()) {
        rejected.push(rejection);
        rows.clear();
    }
    rejected
}

fn check_heading(
    text: &str,
    cells: &[Sentence],
    fact_base: &FactBase,
    checker: &Checker,
) -> Result<(), RejectedClaim> {
    let cited: Vec<ClaimId> = cells.iter().flat_map(|cell| cell.claims.clone()).collect();
    // A cell's calculation repeats its headings, so only what it assumes may vouch for them.
    let assumed = cited.iter().filter_map(|id| fact_base.workings.get(id)).map(|claim| {
        let text = claim.calculation.as_ref().map(|sum| sum.assumptions.join(", "));
        Claim { text: text.unwrap_or_default(), ..claim }
    });
    let claims: Vec<_> = fact_base.claims.iter().cloned().chain(assumed).collect();
    // Standing alone, a capitalised word would pass for the start of a sentence.
    let is_stock = !text.contains(' ') && has_word(text, STOCK_HEADINGS);
    let probe = if is_stock { text.to_owned() } else { format!("{text} is the heading") };
    let checked = checker.sentence(&Sentence::new(SentenceKind::Inference, probe, cited), &claims);
    checked.map_err(|rejection| RejectedClaim { text: text.to_owned(), ..rejection })
}

/// A cell as a statement, with the headings that give it its meaning.
pub fn in_place(label: &str, column: &str, cell: &str) -> String {
    format!("{label} ({column}): {cell}")
}
