//! Which column of a table a figure stands in, from the text of its row and header alone.

use briefwire_domain::{CELL_SEPARATOR, Span};
use briefwire_text::period::{self, Order, Period, lengths, part_of};
use briefwire_text::phrases::Words;
use briefwire_text::quantity::{Quantity, Unit};
use chrono::NaiveDate;

use super::timing::When;

/// The periods that head a table's columns, left to right.
pub(super) fn periods(headers: &[&str], order: Order) -> Vec<When> {
    // "Balance at July 31 | $4,125" is a table's first row, and dates no other.
    let is_amount =
        |header: &&str| !pattern!(r"\| \$? ?\(?[0-9]{{1,3}},[0-9]{{3}}").is_match(header);
    let headers = &Vec::from_iter(headers.iter().copied().filter(is_amount));
    let named = fullest(headers, |header| {
        let cells = header.split(CELL_SEPARATOR).filter(|it| *it == header || !is_comparison(it));
        cells.flat_map(|cell| period::find_in(cell, order)).map(|(period, _)| period).collect()
    });
    let spans = fullest(headers, |header| {
        let is_length = |(_, span): &(u32, Span)| {
            !pattern!(r"(?i)^[\s-](?:over|on)\b").is_match(Span(span.1, header.len()).of(header))
                && !pattern!(r"(?i)(?:over|on)[\s-]$").is_match(Span(0, span.0).of(header))
        };
        lengths(header).into_iter().filter(is_length).collect()
    });
    let days = fullest(headers, period::days);
    let parts = fullest(headers, |header| period::parts(header).map(|it| it.of(header)).collect());

    let column = |(index, period): (usize, &Period)| {
        let months = group(&spans, &named, index).map(|(months, _)| *months);
        let Period::Year(year) = *period else {
            let is_end = matches!(period, Period::Date(_) | Period::Month(..));
            return When::Named(*period, months.filter(|_| is_end));
        };
        let date = group(&days, &named, index)
            .and_then(|((month, day), _)| NaiveDate::from_ymd_opt(year, *month, *day));
        let part = group(&parts, &named, index).and_then(|part| part_of(part, year));
        When::Named(date.map(Period::Date).or(part).unwrap_or(*period), months)
    };
    named.iter().enumerate().map(column).collect()
}

/// What `read` finds in the header row that has the most of it.
fn fullest<'h, T>(headers: &[&'h str], read: impl Fn(&'h str) -> Vec<T>) -> Vec<T> {
    headers.iter().copied().map(read).max_by_key(Vec::len).unwrap_or_default()
}

/// Which of the `groups` in an upper header row stands over the column at `index`.
fn group<'a, T>(groups: &'a [T], columns: &[Period], index: usize) -> Option<&'a T> {
    // A new group begins where the first column's period comes round again.
    let restarts = |upto: usize| {
        columns.iter().take(upto + 1).skip(1).filter(|p| Some(*p) == columns.first()).count()
    };
    if groups.len() > 1 && restarts(columns.len()) + 1 == groups.len() {
        return groups.get(restarts(index));
    }
    groups.get(index * groups.len() / columns.len().max(1))
}

/// For each of a row's quantities, the index of the period that heads it. Amounts, and then the
/// percentages beside them, are each matched to the periods from left to right.
pub(super) fn place(
    row: &str,
    quantities: &[Quantity],
    headers: &[&str],
    columns: usize,
) -> Vec<Option<usize>> {
    let mut values = value_cells(row, quantities);
    // Statements under IFRS put the number of a note before the figures.
    let has_notes = headers.iter().any(|it| pattern!(r"(?i)(?:^|\| )notes?(?: \||$)").is_match(it));
    if has_notes && values.len() == columns + 1 {
        values.remove(0);
    }
    let is_percent =
        |cell: &Option<usize>| cell.is_some_and(|i| quantities[i].unit == Unit::Percent);
    let (percents, amounts): (Vec<_>, Vec<_>) = values.iter().copied().partition(is_percent);
    let is_even = !values.is_empty() && values.len().is_multiple_of(columns);
    let groups = fullest(headers, lengths).len().max(1);

    let mut places = vec![None; quantities.len()];
    let mut assign = |cells: &[Option<usize>], column_of: &dyn Fn(usize) -> Option<usize>| {
        for (position, cell) in cells.iter().enumerate() {
            if let Some(place) = cell.and_then(|index| places.get_mut(index)) {
                *place = column_of(position);
            }
        }
    };
    if let Some(heads) = headers.iter().find_map(|it| cell_for_cell(it, values.len(), columns)) {
        assign(&values, &|position| heads.get(position).copied().flatten());
    } else if amounts.len() == columns {
        assign(&amounts, &Some);
        if percents.len() == columns && !has_changes(headers) {
            assign(&percents, &Some);
        }
    } else if is_even && (!has_changes(headers) || values.len() == columns) {
        assign(&values, &|position| Some(position / (values.len() / columns)));
    } else {
        // Each group of periods comes first, and its changes after it.
        let cells = if amounts.is_empty() { &values } else { &amounts };
        let divides = cells.len().is_multiple_of(groups) && columns.is_multiple_of(groups);
        let groups = if divides { groups } else { 1 };
        let (width, periods) = ((cells.len() / groups).max(1), columns / groups);
        assign(cells, &|position| {
            (position % width < periods).then_some(position / width * periods + position % width)
        });
    }
    places
}

/// Where a header has a cell for each of a row's `values`, the period that each one names. A cell
/// such as "% of total" belongs to the period on its left.
fn cell_for_cell(header: &str, values: usize, columns: usize) -> Option<Vec<Option<usize>>> {
    let cells: Vec<&str> = header.split(CELL_SEPARATOR).collect();
    let label_cells = cells.len().checked_sub(values).filter(|extra| *extra <= 1)?;
    // "(in millions)" stands over the labels, also where the last column is headed a row higher.
    let label_cells = label_cells.max(usize::from(header.starts_with('(')));
    let mut seen = 0usize;
    let head = |cell: &&str| {
        if !period::find(cell).is_empty() && !is_comparison(cell) {
            seen += 1;
            return Some(seen - 1);
        }
        seen.checked_sub(1).filter(|_| pattern!(r"(?i)(?:%|percent(?:age)?) of").is_match(cell))
    };
    let heads: Vec<Option<usize>> = cells.iter().skip(label_cells).map(head).collect();
    (seen == columns && columns > 0).then_some(heads)
}

fn has_changes(headers: &[&str]) -> bool {
    headers.iter().any(|it| pattern!(r"(?i)change|variance|increase|growth|y/y|q/q").is_match(it))
}

fn is_comparison(cell: &str) -> bool {
    pattern!(r"(?i)\b(?:vs|versus|change)\b").is_match(cell)
}

/// The cells after a row's label that hold a figure (its index) or a dash (none).
fn value_cells(row: &str, quantities: &[Quantity]) -> Vec<Option<usize>> {
    let start = label(row, quantities).len();
    let dash = pattern!(r"(?:^|[ $])(?:[—–-]|n/?a|N/?[AM]|\*)(?: ?%)?(?: |$)");
    let dashes = dash.find_iter(row).map(|dash| (dash.start(), None));
    let figures =
        quantities.iter().enumerate().map(|(index, quantity)| (quantity.span.0, Some(index)));
    let mut cells: Vec<(usize, Option<usize>)> =
        dashes.chain(figures).filter(|(at, _)| *at >= start).collect();
    cells.sort_unstable();
    cells.into_iter().map(|(_, cell)| cell).collect()
}

/// The words that open a row.
pub(super) fn label<'a>(row: &'a str, quantities: &[Quantity]) -> &'a str {
    let is_footnote =
        |quantity: &&Quantity| pattern!(r"^\([1-9]\)$").is_match(quantity.span.of(row));
    match row.split_once(CELL_SEPARATOR) {
        Some((first, _)) if first.contains(char::is_alphabetic) => first,
        Some(_) => "",
        None => {
            row.head(quantities.iter().find(|q| !is_footnote(q)).map_or(row.len(), |q| q.span.0))
        }
    }
}

/// The header cell over `span`, where the row and a header have the same cells.
pub(super) fn header_over<'a>(row: &str, span: Span, headers: &[&'a str]) -> Option<&'a str> {
    let cells = |line: &str| line.matches(CELL_SEPARATOR).count();
    let header = headers.iter().rfind(|header| cells(header) == cells(row))?;
    header.split(CELL_SEPARATOR).nth(cells(row.head(span.0)))
}
