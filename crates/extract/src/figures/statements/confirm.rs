//! What the rest of a document says of a table's figure.

use briefwire_domain::Span;
use briefwire_evidence::Unclear;
use briefwire_tables::{Grid, Proof};
use briefwire_text::prose::{cuts_word, line_around};
use briefwire_text::quantity::{self, nearest};
use rust_decimal::Decimal;

use super::top_line::top_line;
use crate::figures::columns::own_columns;
use crate::figures::found::Found;
use crate::figures::source::FigureSource;

const SCALES: [u64; 6] = [1, 1_000, 100_000, 1_000_000, 10_000_000, 1_000_000_000];

/// How often the document prints the digits of `cell`, if there are enough of them to tell.
pub(super) fn repeats(text: &str, cell: Span) -> usize {
    let digits = cell.of(text).trim_matches(|c: char| !c.is_ascii_digit());
    if digits.len() > 3 { text.matches(digits).take(9).count() } else { 1 }
}

/// Whether its digits stand in another row too, or a sentence gives it rounded.
pub(super) fn is_printed_again(source: &FigureSource, found: &Found) -> bool {
    found.figure.cells.iter().all(|cell| repeats(source.text, *cell) > 1)
        || is_in_prose(source, found.figure.value)
}

fn is_in_prose(source: &FigureSource, value: Decimal) -> bool {
    let size = nearest(value.abs());
    source.amounts().iter().any(|it| it.precision <= size / 10.0 && it.is_rounding_of(size))
}

/// Whether another table gives a revenue for the same period that is over `percent` of it.
pub(super) fn has_larger_revenue(
    source: &FigureSource,
    grids: &[Grid],
    revenue: &Found,
    percent: i64,
) -> bool {
    let figure = &revenue.figure;
    let top = |grid: &Grid| {
        let lines = top_line(grid, source.target.sector, &Proof::default())?;
        let columns = own_columns(source.document, grid, false);
        let (column, _) = columns.into_iter().find(|(_, it)| it.period == figure.period)?;
        let line = grid.lines.get(*lines.first()?)?;
        let scale = grid.units(line, column, Some(&figure.currency), None).ok()?.scale;
        Some(line.value(column)?.saturating_mul(scale.into()))
    };
    let others = grids.iter().filter(|grid| !grid.caption.heads_other_figures(source.text));
    others.filter_map(top).max() > Some(figure.value.saturating_mul(Decimal::new(percent, 2)))
}

/// For a table with no note on scale: the document's general note, or none if it is in whole units.
pub(super) fn unstated_scale(
    source: &FigureSource,
    printed: Decimal,
) -> Result<Option<Span>, Unclear> {
    let general = general_note(source.text);
    let is_told = |scale: &u64| is_in_prose(source, printed.saturating_mul((*scale).into()));
    let digits = printed.abs().trunc().to_string().len();
    match (SCALES.into_iter().find(is_told), general) {
        (Some(1), _) => Ok(None),
        (Some(told), Some((scale, note))) if told == scale => Ok(Some(note)),
        (None, Some((_, note))) if digits < 7 => Ok(Some(note)),
        (None, None) if digits > 5 || digits == 5 && printed.scale() == 0 && source.is_data => {
            Ok(None)
        }
        _ => Err(Unclear::Scale),
    }
}

/// "All amounts are in thousands of euros unless otherwise stated."
fn general_note(text: &str) -> Option<(u64, Span)> {
    let cues = "unless otherwise|unless stated|ll amounts|ll figures|are presented in|\
        are expressed in|are in ";
    cues.split('|').flat_map(|cue| text.match_indices(cue).take(40)).find_map(|(at, _)| {
        // Whole words only, so that the note can be quoted.
        let Span(start, end) = line_around(text, Span(at, at), 90);
        let is_edge = |at: &usize| text.is_char_boundary(*at) && !cuts_word(text, *at);
        let note = Span((start..at).find(is_edge).unwrap_or(at), (at..=end).rfind(is_edge)?);
        Some((quantity::table_scale(note.of(text))? as u64, note))
    })
}
