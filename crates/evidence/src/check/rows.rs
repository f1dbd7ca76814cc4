//! Whether a cell's figure was given to another row of its table.

use briefwire_domain::{CELL_SEPARATOR, Span};
use briefwire_text::prose::{after, before, stems};

use super::figure::{Figure, rounds_to};
use super::{Cited, Fault, Passed};

/// How many bytes of a table, each way from a row, are searched for other rows.
const TABLE_REACH: usize = 4_000;

/// The other rows with figures in the table of `row`.
pub(super) fn around(text: &str, row: Span) -> impl Iterator<Item = &str> {
    let above = before(text, row.0, TABLE_REACH).rsplit('\n').skip(1);
    let below = after(text, row.1, TABLE_REACH).split('\n').skip(1);
    let in_table = |line: &&str| !line.is_empty();
    above.take_while(in_table).chain(below.take_while(in_table)).filter(|line| {
        let row = line.split_once(CELL_SEPARATOR);
        row.is_some_and(|(label, cells)| {
            label.len() <= 100 && cells.contains(|c: char| c.is_ascii_digit())
        })
    })
}

/// Refuses `claimed` where its sentence puts the whole label of another row straight before it, and
/// lacks the label of the row that `stated` stands in.
pub(super) fn check(claimed: &Figure, stated: &Figure, cited: &Cited) -> Passed {
    let Some(own) = stated.label().filter(|_| stated.line.contains(CELL_SEPARATOR)) else {
        return Ok(());
    };
    let (own_words, said) = (stems(own), stems(&claimed.line));
    let Some(measure) =
        measure_before(claimed).filter(|_| !own_words.iter().all(|it| said.contains(it)))
    else {
        return Ok(());
    };
    let mut rows = cited.other_rows.iter().filter_map(|row| row.split_once(CELL_SEPARATOR));
    // A subtotal and its total may be one figure, and "Total revenue" is revenue.
    let is_named = |(label, cells): &(&str, &str)| {
        stems(label) == measure
            && !cells.contains(stated.written().trim_start_matches('$'))
            && !own_words
                .iter()
                .filter(|it| *it != "total")
                .eq(measure.iter().filter(|it| *it != "total"))
    };
    let Some((other, _)) = rows.find(is_named) else { return Ok(()) };
    Err(fault!(Subject, "{stated} is in the row \"{own}\", not \"{other}\""))
}

/// The cell that `claimed` should have repeated: its sentence calls it by a row's whole label, and
/// wherever the evidence has the figure it has none of those words.
pub(super) fn named_row<'a>(claimed: &Figure, cited: &'a Cited) -> Option<(Fault, &'a Figure)> {
    let named_after = pattern!(r"^ (?:in|of) ([\pL &/-]{{3,70}})").captures(claimed.right());
    let (before, after) = (measure_before(claimed), named_after.map(|it| stems(&it[1])));
    let has_its_size = |it: &&Figure| it.readings().any(|value| rounds_to(value.abs(), claimed));
    let is_named = |cell: &&Figure| {
        let label = cell.label().map(stems).filter(|it| it.len() > 1).unwrap_or_default();
        let lacks_them = |it: &Figure| {
            let words =
                stems(&format!("{} {}", it.line, it.cell.as_ref().map_or("", |it| &it.headings)));
            label.iter().all(|stem| !words.contains(stem))
        };
        let mut homes = cited.figures.iter().filter(has_its_size).peekable();
        !label.is_empty()
            && (before.as_ref() == Some(&label)
                || after.as_ref().is_some_and(|it| it.starts_with(&label)))
            && cell.quantity.unit == claimed.quantity.unit
            && homes.peek().is_some()
            && homes.all(lacks_them)
    };
    let cell = cited.figures.iter().find(is_named)?;
    Some((
        fault!(
            Subject,
            "the row \"{}\" does not have {claimed}, which is the figure of something else",
            cell.label()?
        ),
        cell,
    ))
}

/// The stems of X, in "X was $5 million" or "It had X of $5 million".
pub(super) fn measure_before(figure: &Figure) -> Option<Vec<String>> {
    let named = pattern!(
        r"(?i)(?:^|, |['’]s |\b(?:its|our|had|reported) )([\pL &/-]{{3,70}}?) (?:was|were|of|totall?ed|amounted to) (?:about |approximately )?$"
    );
    let clause = figure.left().rsplit([';', ':']).next()?.trim_start();
    let starts = std::iter::successors(named.captures(clause), |found| {
        named.captures_at(clause, found.get(1)?.start() + 1)
    });
    Some(stems(starts.last()?.get(1)?.as_str())).filter(|words| !words.is_empty())
}
