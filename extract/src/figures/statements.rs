//! Finds a document's consolidated statements as whole tables, by their titles, their shape and
//! their arithmetic, and reads their lines.

mod lines;
mod net_result;
mod top_line;
mod witnesses;

use std::cmp::Reverse;

use briefwire_evidence::Unclear;
use briefwire_schemas::{FactScope, Field, Span};
use briefwire_text::names;

use self::lines::Measured;
pub(super) use self::top_line::sector_of;
use super::found::{Found, most_exact};
use super::grid::{Grid, Proof, Role};
use super::source::FigureSource;
use super::vocabulary::StatementKind::{self, BalanceSheet, CashFlows, Income};
use crate::calendar::Dated;

/// How often a long report prints its revenue, at least.
const REPEATS_OF_A_HEADLINE: usize = 3;

/// What a document's tables give.
#[derive(Default)]
pub(super) struct Statements {
    pub found: Vec<Found>,
    /// The line of results that came nearest to being read, and what stood in the way.
    pub unclear: Option<(Unclear, Span)>,
    /// The note on scale that the statements share.
    pub scale_note: Option<Span>,
    /// Revenue without the other income that the top line includes, which segments add up to.
    pub sales: Vec<Found>,
}

/// A table that has the shape of a statement.
struct Candidate<'g, 'a> {
    grid: &'g Grid<'a>,
    kind: StatementKind,
    columns: Vec<(usize, Dated)>,
    proof: Proof,
    /// The main one first.
    measured: Vec<Measured>,
    is_titled: bool,
    is_parent_alone: bool,
}

pub(super) fn read(source: &FigureSource, grids: &[Grid]) -> Statements {
    let mut statements = Statements::default();
    let is_consolidated =
        |it: &Candidate| it.is_titled && it.grid.caption.title.is_some_and(|it| it.is_consolidated);
    let mut has_group = false;
    for kind in [Income, BalanceSheet, CashFlows] {
        let mut candidates =
            Vec::from_iter(grids.iter().filter_map(|grid| Candidate::new(source, grid, kind)));
        candidates.sort_by_cached_key(|candidate| candidate.rank(source));
        has_group |= candidates.iter().any(is_consolidated);
        let first = statements.found.len();
        for candidate in &candidates {
            let known = statements.found.get(first..).unwrap_or_default();
            let may_open = match candidate.is_titled {
                true => {
                    (is_consolidated(candidate) || !has_group)
                        && (known.is_empty() || candidate.is_like(&candidates[0], source))
                }
                false => known.is_empty() && kind == Income || source.is_data,
            };
            match candidate.figures(source, &statements) {
                Ok((found, note)) => {
                    let is_repeat =
                        found.iter().any(|new| known.iter().any(|old| old.is_same_slot(new)));
                    let agrees = found.iter().all(|new| {
                        known
                            .iter()
                            .all(|old| !old.is_same_slot(new) || old.agrees(new) || !is_main(new))
                    });
                    if is_repeat && agrees && !candidate.is_parent_alone
                        || !is_repeat && may_open && candidate.is_proved(source, grids, &found)
                    {
                        statements.scale_note = statements.scale_note.or(note);
                        statements.sales.extend(candidate.sales(source, note));
                        statements.found = most_exact(statements.found, found);
                    } else if known.is_empty() {
                        statements.doubt(Unclear::Scope, candidate);
                    }
                }
                Err(unclear) => statements.doubt(unclear, candidate),
            }
        }
    }
    statements
}

/// Lines on which two statements of one company must agree.
fn is_main(found: &Found) -> bool {
    matches!(
        found.figure.measure,
        Field::Revenue | Field::NetIncome | Field::TotalAssets | Field::OperatingCashFlow
    )
}

impl Statements {
    fn doubt(&mut self, unclear: Unclear, candidate: &Candidate) {
        let main = candidate
            .measured
            .iter()
            .find(|it| matches!(it.measure.field, Field::Revenue | Field::NetIncome));
        let line = main.and_then(|it| candidate.grid.lines.get(*it.lines.first()?));
        let row =
            line.and_then(|line| line.amounts.iter().flatten().next()).map(|amount| amount.row);
        self.unclear = self.unclear.or(row.map(|row| (unclear, row)));
    }
}

impl<'g, 'a> Candidate<'g, 'a> {
    fn new(source: &FigureSource, grid: &'g Grid<'a>, kind: StatementKind) -> Option<Self> {
        let title = grid.caption.title.filter(|title| title.kind == kind);
        let is_open = title.is_some()
            || source.is_data
            || kind == Income && source.is_own && grid.caption.title.is_none();
        if !is_open || grid.caption.heads_other_figures(grid.text) {
            return None;
        }
        let sector = source.target.sector;
        let has =
            |measured: &[Measured], field| measured.iter().any(|it| it.measure.field == field);
        let rough = lines::read(grid, kind, sector, &Proof::default());
        let (top, result) = (
            has(&rough, Field::Revenue) || has(&rough, Field::NetInterestIncome),
            has(&rough, Field::NetIncome),
        );
        // A company may have no sales yet; a statement of comprehensive income opens with the result.
        let has_shape = match kind {
            Income if source.is_data => top || result && title.is_some(),
            Income => {
                top && (result || title.is_some() && grid.lines.len() > 3)
                    || title.is_some()
                        && result
                        && rough
                            .iter()
                            .all(|it| it.measure.field != Field::NetIncome || it.lines != [0])
            }
            BalanceSheet => {
                has(&rough, Field::TotalAssets) || title.is_some() && has(&rough, Field::Cash)
            }
            CashFlows => has(&rough, Field::OperatingCashFlow),
        };
        let columns = has_shape.then(|| source.columns(grid, kind == BalanceSheet))?;
        let proof = Proof::of(grid, &Vec::from_iter(columns.iter().map(|(column, _)| *column)));
        let measured = lines::read(grid, kind, sector, &proof);
        let is_parent_alone = grid.caption.heads_parent_alone(grid.text);
        Some(Self {
            grid,
            kind,
            columns,
            proof,
            measured,
            is_titled: title.is_some(),
            is_parent_alone,
        })
    }

    /// The best first. Among equals the document's order holds, as a parent comes before its
    /// subsidiaries; among untitled tables the largest, as segments are smaller than their company.
    fn rank(&self, source: &FigureSource) -> impl Ord + use<> {
        let title = self.grid.caption.title.filter(|_| self.is_titled);
        let company = match self.grid.caption.company(self.grid.text) {
            Some(name) if names::key(name) == names::key(&source.target.name) => 0,
            Some(name) if !crate::voice::is_target(source.target, name) => 1,
            _ => 0,
        };
        let size = self
            .main()
            .zip(self.columns.first())
            .and_then(|(line, it)| self.grid.lines[line].value(it.0));
        let titled = title.map(|title| (title.is_whole, title.is_consolidated));
        // The company's own revenue and result are printed again and again, and others' are not.
        let repeats = self.repeats(source).min(REPEATS_OF_A_HEADLINE);
        (
            self.is_parent_alone,
            Reverse(titled.is_some()),
            company,
            Reverse(titled),
            Reverse(title.map(|_| repeats)),
            Reverse(size.filter(|_| title.is_none())),
        )
    }

    /// Whether it is of the same company as the `first`, so that it may add other periods.
    fn is_like(&self, first: &Self, source: &FigureSource) -> bool {
        let company = |it: &Self| {
            it.grid
                .caption
                .company(it.grid.text)
                .filter(|name| !crate::voice::is_target(source.target, name))
                .map(names::key)
        };
        self.is_parent_alone == first.is_parent_alone
            && company(self).is_none_or(|own| Some(own) == company(first))
    }

    /// How often the document prints the newest amount of its main line.
    fn repeats(&self, source: &FigureSource) -> usize {
        let amount = self
            .main()
            .zip(self.columns.first())
            .and_then(|(line, it)| self.grid.lines[line].amount(it.0));
        amount.map_or(0, |amount| witnesses::repeats(source, amount.cell))
    }

    fn main(&self) -> Option<usize> {
        self.measured.first()?.lines.first().copied()
    }

    /// A title says whose statement it is, unless a far larger revenue stands elsewhere. A table
    /// without one needs a second witness, and no larger revenue at all.
    fn is_proved(&self, source: &FigureSource, grids: &[Grid], found: &[Found]) -> bool {
        let Some(revenue) = found.iter().find(|it| it.figure.measure == Field::Revenue) else {
            return self.is_titled || self.kind != Income;
        };
        let is_exceeded = |percent| witnesses::has_larger_revenue(source, grids, revenue, percent);
        if self.is_titled {
            return self.is_parent_alone
                || self.repeats(source) >= REPEATS_OF_A_HEADLINE
                || !is_exceeded(150);
        }
        let adds_up = self
            .main()
            .zip(self.columns.first())
            .is_some_and(|(line, it)| self.proof.confirms(line, it.0));
        (source.is_data || adds_up || witnesses::is_printed_again(source, revenue))
            && !is_exceeded(105)
    }

    /// The first line of a top line that adds other income to it.
    fn sales(&self, source: &FigureSource, note: Option<Span>) -> Vec<Found> {
        let top = self.measured.first().filter(|it| it.measure.field == Field::Revenue);
        let first = self.main().and_then(|line| self.proof.sum_at(line)?.terms.first());
        let Some((top, first)) = top
            .zip(first)
            .filter(|(top, first)| top.measure.rank(&self.grid.lines[**first].label).is_some())
        else {
            return Vec::new();
        };
        let read = |&(column, dated): &(usize, Dated)| {
            source.in_grid(self.grid, top.measure, &[*first], column, dated, note)
        };
        self.columns.iter().filter_map(read).collect()
    }

    fn figures(
        &self,
        source: &FigureSource,
        known: &Statements,
    ) -> Result<(Vec<Found>, Option<Span>), Unclear> {
        let (grid, (first, _)) = (self.grid, *self.columns.first().ok_or(Unclear::Period)?);
        let main = &grid.lines[self.main().ok_or(Unclear::Scope)?];
        let local = source.entry.source.currency.as_deref();
        let mut units = grid.units(main, first, local, known.scale_note)?;
        if units.scale_note.is_none() && (self.kind == Income || known.found.is_empty()) {
            units =
                grid.units(main, first, local, witnesses::unstated_scale(source, main, first)?)?;
        }
        // A statement that gives each line as a share of revenue has the same revenue in every column.
        if self.columns.iter().all(|(column, _)| main.value(*column) == Some(100.into()))
            && units.scale == 1
        {
            return Err(Unclear::Scale);
        }
        let mut found = Vec::new();
        for (reading, &(column, dated)) in
            self.measured.iter().flat_map(|it| self.columns.iter().map(move |column| (it, column)))
        {
            let Some(mut one) = source.in_grid(
                grid,
                reading.measure,
                &reading.lines,
                column,
                dated,
                units.scale_note,
            ) else {
                continue;
            };
            let is_doubted = reading.lines.iter().any(|line| self.proof.doubts(*line, column));
            if is_doubted && !witnesses::is_printed_again(source, &one) {
                continue;
            }
            if grid.columns[column].role == Role::Restated {
                one.figure.basis = briefwire_schemas::Basis::Restated;
            }
            if self.is_parent_alone {
                (one.figure.scope, one.figure.entity) =
                    (FactScope::ParentCompany, Some("parent company alone".to_owned()));
            }

            found.push(one);
        }
        if found.is_empty() { Err(Unclear::Arithmetic) } else { Ok((found, units.scale_note)) }
    }
}
