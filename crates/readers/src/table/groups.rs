//! Headers that stand over groups of columns, where the groups differ in size.

use super::GridCell;
use super::aligned::{Extent, Phrase};

/// The ranges that share out all value columns so that each header is centred over its own.
pub fn centred(headers: &[Phrase], columns: &[Extent]) -> Option<Vec<(usize, usize)>> {
    let pitch = (columns.last()?.1 - columns.get(1)?.1) / columns.len().checked_sub(2)? as f32;
    let mut ranges: Vec<(usize, usize)> = Vec::new();
    for header in headers {
        let first = ranges.last().map_or(1, |range| range.1);
        let left = columns.get(first)?.0;
        let off_centre =
            |last: &Extent| (left.midpoint(last.1) - header.left.midpoint(header.right)).abs();
        let lasts = columns.iter().map(off_centre).enumerate().skip(first + 1);
        let (last, distance) = lasts.min_by(|a, b| a.1.total_cmp(&b.1))?;
        if distance > 0.35 * pitch {
            return None;
        }
        ranges.push((first, last + 1));
    }
    // Lone words at even distances are more likely the first lines of headers that wrap.
    let width = |range: &(usize, usize)| range.1 - range.0;
    let is_uneven = ranges.iter().map(width).min() != ranges.iter().map(width).max();
    (is_uneven && ranges.last()?.1 == columns.len()).then_some(ranges)
}

/// Where the lower headers repeat, as in "2031, 2030, Change, 2031, 2030", each round of them is
/// the group of one upper header.
pub fn fit_to_repeats(upper: &mut [GridCell], lower: &[GridCell]) {
    let mut tops: Vec<&mut GridCell> = upper.iter_mut().collect();
    let is_outside = |cell: &&GridCell| cell.column == 0 || cell.text().starts_with("Note");
    tops.retain(|top| !is_outside(&&**top));
    let lower: Vec<&GridCell> = lower.iter().skip_while(is_outside).collect();
    let Some(opening) = lower.first() else { return };
    let mut rounds: Vec<&[&GridCell]> =
        lower.chunk_by(|_, next| next.text() != opening.text()).collect();
    // "Restated" may stand over one column of each round.
    let is_repeated = tops.windows(2).any(|pair| pair[0].text() == pair[1].text());
    if tops.len() < 2 || rounds.len() != tops.len() || is_repeated {
        return;
    }
    if let ([first, .., last], Some(top)) = (rounds.as_mut_slice(), tops.last()) {
        let belongs = |cell: &&&GridCell| {
            first.iter().any(|earlier| earlier.text() == cell.text())
                || cell.column < top.end() && !cell.text().starts_with("Total")
        };
        *last = last.get(..last.iter().take_while(belongs).count()).unwrap_or_default();
    }
    let extent = |round: &&[&GridCell]| match round {
        [first, .., last] => Some((first.column, last.end())),
        _ => None,
    };
    let Some(extents) = rounds.iter().map(extent).collect::<Option<Vec<_>>>() else { return };
    if tops.iter().zip(&extents).all(|(top, (first, end))| top.column < *end && *first < top.end())
    {
        for (top, (first, end)) in tops.iter_mut().zip(extents) {
            (top.column, top.width) = (first, end - first);
        }
    }
}
