//! The columns of a grid that hold the company's own figures, one for each period.

use briefwire_tables::{Column, Grid, Role};
use briefwire_text::phrases::Words;

use crate::calendar::Dated;
use crate::reading::Reading;

struct OwnColumn {
    column: usize,
    dated: Dated,
    role: Role,
    currency: Option<&'static str>,
}

/// A period that two columns claim alike has none.
pub(super) fn own_columns(
    document: &Reading,
    grid: &Grid,
    is_balance: bool,
) -> Vec<(usize, Dated)> {
    let (cover, local) = (&document.cover, document.currency());
    let claimant = |(column, Column { time, role, .. }): (usize, &Column)| {
        let dated = if is_balance { cover.instant(time) } else { cover.flow(time) }?;
        // Dates with no length that are not a year apart may end quarters as well as years.
        let is_near = |end: chrono::NaiveDate| {
            dated.end.is_some_and(|own| (20..330).contains(&(end - own).num_days().abs()))
        };
        let is_assumed = dated.months == Some(12) && time.months.is_none();
        let is_unsure =
            is_assumed && grid.columns.iter().filter_map(|other| other.time.end()).any(is_near);
        let currency =
            grid.units(grid.lines.first()?, column, local, None).ok().map(|it| it.currency);
        let claimant = OwnColumn { column, dated, role: *role, currency };
        (*role <= Role::Named && !is_unsure).then_some(claimant)
    };
    let mut all = Vec::from_iter(grid.columns.iter().enumerate().filter_map(claimant));
    // A translation for convenience covers fewer periods, and comes last.
    let uses = |code| all.iter().filter(|it| it.currency == code).count();
    let main =
        all.iter().rev().map(|it| it.currency).max_by_key(|code| (uses(*code), *code == local));
    all.retain(|it| Some(it.currency) == main);
    let are_all_named = grid.caption.title.is_some() && all.iter().all(|it| it.role == Role::Named);
    let stands = |it: &&OwnColumn| {
        let is_rival = |other: &&OwnColumn| {
            other.column != it.column
                && (other.dated.period, other.dated.months) == (it.dated.period, it.dated.months)
        };
        // After a takeover or a bankruptcy, the columns of one company have these names.
        let is_successor = grid.columns[it.column].name.is("successor|predecessor");
        all.iter().filter(is_rival).all(|rival| rival.role > it.role)
            && (it.role < Role::Named || are_all_named || is_successor)
    };
    all.iter().filter(stands).map(|it| (it.column, it.dated)).collect()
}
