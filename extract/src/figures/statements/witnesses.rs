//! What the rest of a document says of a table's figure.

use briefwire_evidence::Unclear;
use briefwire_schemas::Span;
use briefwire_tables::{Grid, Proof};
use briefwire_text::prose::line_around;
use briefwire_text::quantity::{self, nearest};
use rust_decimal::Decimal;

use super::top_line::top_line;
use crate::figures::columns::own_columns;
use crate::figures::found::Found;
use crate::figures::source::FigureSource;

const SCALES: [u64; 6] = [1, 1_000, 100_000, 1_000_000, 10_000_000, 1_000_000_000];

/// How often the document prints the digits of `cell`, if there are enough of them to tell.
pub(super) fn repeats(source: &FigureSource, cell: Span) -> usize {
    let digits = cell.of(source.text).trim_matches(|c: char| !c.is_ascii_digit());
    if digits.len() > 3 { source.text.matches(digits).take(9).count() } else { 1 }
}

/// Whether its digits stand in another row too, or a sentence gives it rounded.
pub(super) fn is_printed_again(source: &FigureSource, found: &Found) -> bool {
    found.figure.cells.iter().all(|cell| repeats(source, *cell) > 1)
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
    let is_larger = |grid: &Grid| {
        let lines = top_line(grid, source.target.sector, &Proof::default())?;
        let (column, _) = own_columns(source, grid, false)
            .into_iter()
            .find(|(_, it)| it.period == figure.period)?;
        let line = grid.lines.get(*lines.first()?)?;
        let scale = grid.units(line, column, Some(&figure.currency), None).ok()?.scale;
        Some(
            line.value(column)?.saturating_mul(scale.into())
                > figure.value.saturating_mul(Decimal::new(percent, 2)),
        )
    };
    grids
        .iter()
        .filter(|grid| !grid.caption.heads_other_figures(source.text))
        .filter_map(is_larger)
        .any(|larger| larger)
}

/// For a table with no note on scale: the document's general note, or none if it is in whole units.
pub(super) fn unstated_scale(
    source: &FigureSource,
    printed: Decimal,
) -> Result<Option<Span>, Unclear> {
    let general = general_note(source.text);
    let told = SCALES
        .into_iter()
        .find(|scale| is_in_prose(source, printed.saturating_mul((*scale).into())));
    let digits = printed.abs().trunc().to_string().len();
    match (told, general) {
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
    let cues = [
        "unless otherwise",
        "unless stated",
        "ll amounts",
        "ll figures",
        "are presented in",
        "are expressed in",
        "are in ",
    ];
    let places = cues.into_iter().flat_map(|cue| text.match_indices(cue).take(40));
    places.map(|(at, _)| line_around(text, Span(at, at), 90)).find_map(|line| {
        let words = line.of(text);
        // Whole words only, so that the note can be quoted.
        let (start, end) = match words.len() < 170
            && text.get(..line.0).is_none_or(|it| it.is_empty() || it.ends_with('\n'))
        {
            true => (
                0,
                if text.get(line.1..).is_none_or(|it| it.is_empty() || it.starts_with('\n')) {
                    words.len()
                } else {
                    words.rfind(' ')?
                },
            ),
            false => (words.find(' ')? + 1, words.rfind(' ')?),
        };
        let note = Span(line.0 + start, line.0 + end);
        Some((quantity::table_scale(note.of(text))? as u64, note))
    })
}
