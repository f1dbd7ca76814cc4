//! Which period each column of amounts is for, and whose figures it holds.

use briefwire_domain::{Cell, Row, Span};
use briefwire_text::period::{Order, Time};
use briefwire_text::{currency, period, quantity};
use chrono::Datelike;

use crate::cells::has_year;
use crate::{Caption, label};

/// Words of a header that say nothing of whose figures stand under it.
#[rustfmt::skip]
const NEUTRAL: [&str; 37] = [
    "for", "the", "ended", "ending", "end", "as", "at", "of", "on", "to", "in", "and", "from", "period",
    "periods", "fiscal", "financial", "audited", "unaudited", "reviewed", "actual", "actuals", "amount",
    "amounts", "except", "per", "share", "data", "full", "first", "note", "see", "fy", "dollars",
    "current", "previous", "assets",
];
const GROUP: [&str; 8] =
    ["total", "consolidated", "group", "statutory", "reported", "gaap", "ifrs", "totals"];
const RESTATED: [&str; 7] =
    ["restated", "revised", "recast", "corrected", "represented", "reclassified", "adjusted"];
/// Changes, ratios and figures that are not the reported ones.
#[rustfmt::skip]
const NO_RESULT: [&str; 31] = [
    "change", "changes", "variance", "var", "increase", "decrease", "growth", "vs", "versus", "percent",
    "percentage", "yoy", "qoq", "adjustment", "adjustments", "restatement", "previously", "originally",
    "forma", "proforma", "budget", "forecast", "guidance", "plan", "target", "estimate", "underlying",
    "non", "before", "constant", "effect",
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Its figures replace those first reported.
    Restated,
    /// It says that it is the total or the group's.
    Total,
    #[default]
    Plain,
    /// A segment's, the parent company's, or anything else with a name.
    Named,
    NoResult,
    Notes,
}

#[derive(Debug, Clone, Default)]
pub struct Column {
    start: u32,
    end: u32,
    /// The header cells over it, from the top.
    pub heads: Vec<Span>,
    pub time: Time,
    /// The line of the caption that completes its time.
    pub time_note: Option<Span>,
    pub role: Role,
    /// Its lowest header without period and units.
    pub name: String,
}

impl Column {
    pub(crate) fn holds(&self, cell: &Cell) -> bool {
        cell.column < self.end && self.start < cell.column.saturating_add(cell.width)
    }

    fn path(&self, text: &str) -> String {
        self.heads.iter().map(|head| head.of(text)).collect::<Vec<_>>().join(" ")
    }
}

/// Amounts that overlap stand in one column.
pub(crate) fn of_cells<'c>(cells: impl Iterator<Item = &'c Cell>) -> Vec<Column> {
    let mut ranges =
        Vec::from_iter(cells.map(|it| (it.column, it.column.saturating_add(it.width))));
    ranges.sort_unstable();
    ranges.dedup_by(|next, last| {
        let overlaps = next.0 < last.1;
        last.1 = if overlaps { last.1.max(next.1) } else { last.1 };
        overlaps
    });
    ranges.into_iter().map(|(start, end)| Column { start, end, ..Column::default() }).collect()
}

/// Gives each column its header cells, and the caption those that stand over none.
pub(crate) fn name(
    text: &str,
    columns: &mut [Column],
    header: &[Row],
    sections: &[Row],
    caption: &mut Caption,
    order: Order,
) {
    let mut free = Vec::new();
    for row in header.iter().rev() {
        let (over, beside): (Vec<Cell>, Vec<Cell>) = row.cells.iter().partition(|cell| {
            // A cell that starts over the labels is about the whole table.
            let is_over_labels = cell.column == 0 && columns.first().is_some_and(|it| it.start > 0);
            columns.iter().any(|column| column.holds(cell)) && !is_over_labels
        });
        let is_year = |cell: &Cell| cell.span.len() < 12 && has_year(cell.span.of(text));
        let is_shifted = row.cells.len() == columns.len() && row.cells.iter().all(is_year);
        let runs = runs(text, columns, order);
        let is_by_runs = over.len() > 1 && runs.last() == Some(&(over.len() - 1));
        for (index, column) in columns.iter_mut().enumerate() {
            let heads = match () {
                _ if is_shifted => Vec::from_iter(row.cells.get(index)),
                _ if is_by_runs && !column.heads.is_empty() => {
                    Vec::from_iter(over.get(runs[index]))
                }
                _ => over.iter().filter(|cell| column.holds(cell)).collect(),
            };
            column.heads.splice(0..0, heads.into_iter().map(|cell| cell.span));
        }
        free.extend(beside.iter().filter(|_| !is_shifted).map(|cell| cell.span));
        // A lone header that is centred over some columns is meant for all.
        if let [lone] = over[..] {
            let words = lone.span.of(text);
            let Time { year, months, .. } = Time::read(words);
            let is_note = quantity::table_scale(words).is_some() || months.is_some();
            free.extend((year.is_none() && is_note).then_some(lone.span));
        }
    }
    let notes = sections.iter().map(|row| row.span).filter(|line| {
        let line = line.of(text);
        quantity::table_scale(line).is_some()
            || line.to_lowercase().contains("statement")
            || Time::read(line).rest(line).trim().len() < 16 && !Time::read(line).is_empty()
    });
    free.reverse();
    free.into_iter().chain(notes).for_each(|line| caption.add_inside(text, line));
    let wider = caption.time(text, order);
    let has_restated =
        columns.iter().any(|it| it.path(text).to_lowercase().contains("as reported"));
    let days =
        Vec::from_iter(wider.iter().flat_map(|(_, line)| period::dates_in(line.of(text), order)));
    let years = Vec::from_iter(columns.iter().filter_map(|it| Time::read(&it.path(text)).year));
    // Under "At January 1, 2023 and January 2, 2022", 2022 and 2021 are the names of fiscal years.
    let are_names =
        !years.is_empty() && days.first().is_some_and(|day| !years.contains(&day.year()));
    for column in columns {
        let path = column.path(text);
        column.time = Time::read_in(&path, order);
        column.role = role(&path, &column.time, has_restated);
        let mut names = column.heads.iter().rev().map(|head| plain(head.of(text)));
        column.name = names.find(|name| !name.is_empty()).unwrap_or_default();
        if let Some((wider, line)) = &wider {
            // "Period ended" beside "Year ended" has a length of its own.
            let is_other_day =
                column.time.day.zip(wider.day).is_some_and(|(a, b)| a.0.abs_diff(b.0) % 11 > 1);
            if !is_other_day || wider.months == Some(3) {
                let own = days.iter().find(|day| Some(day.year()) == column.time.year);
                let day =
                    own.map(|day| (day.month(), day.day())).or(wider.day).filter(|_| !are_names);
                column.time.complete(&Time { day, ..wider.clone() });
            }
            if years.is_empty() && !wider.is_several && !column.heads.is_empty() {
                (column.time.year, column.time.named) = (wider.year, wider.named);
            }
            column.time_note = Some(*line);
        }
    }
}

/// For each column, the number of its run: a new one begins where a header comes round again, as
/// "2025, 2024, 2025, 2024" does under "Three months" and "Six months".
fn runs(text: &str, columns: &[Column], order: Order) -> Vec<usize> {
    let times =
        Vec::from_iter(columns.iter().map(|column| Time::read_in(&column.path(text), order)));
    let is_dated = times.iter().any(|time| time.year.is_some());
    let (mut run, mut seen) = (0, Vec::new());
    let number = |(column, time): (&Column, &Time)| {
        let identity = match is_dated {
            true => time
                .year
                .filter(|_| !time.is_several)
                .map(|_| format!("{:?}", (time.year, time.day, time.named, time.months))),
            false => Some(column.path(text)).filter(|name| !name.is_empty()),
        };
        if let Some(identity) = identity {
            if seen.contains(&identity) {
                (run, seen) = (run + 1, Vec::new());
            }
            seen.push(identity);
        }
        run
    };
    columns.iter().zip(&times).map(number).collect()
}

/// A header's words without its period and units.
fn plain(head: &str) -> String {
    let mut rest = Time::read(head).rest(head);
    // What a note of units excepts is no part of a name.
    rest.truncate(rest.to_ascii_lowercase().find("except ").unwrap_or(rest.len()));
    for _ in 0..2 {
        let unit =
            quantity::scale_note(&rest).map(|note| note.span).or(currency::find(&rest).next());
        if let Some(unit) = unit {
            rest.replace_range(unit.0..unit.1, " ");
        }
    }
    let is_neutral = |word: &str| {
        word.len() < 2 || NEUTRAL.contains(&word) || quantity::scale_of(word).is_some()
    };
    let is_empty = rest.to_lowercase().split(|c: char| !c.is_alphabetic()).all(is_neutral);
    if is_empty && !rest.contains("U.") { String::new() } else { label::shown(&rest) }
}

fn role(path: &str, time: &Time, has_first_report: bool) -> Role {
    let name = plain(path).to_lowercase().replace("re-presented", "represented");
    let words = Vec::from_iter(
        name.split(|c: char| !c.is_alphabetic()).filter(|it| it.len() > 1 && !NEUTRAL.contains(it)),
    );
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let lower = path.to_lowercase();
    // "As adjusted" beside "As reported" follows a new standard; alone it is no reported figure.
    let is_adjusted = has(&["adjusted"]) && !(has_first_report && lower.contains("as adjusted"));
    let names_notes = lower.split_whitespace().any(|word| word.starts_with("note"));
    let is_change = time.is_several || path.contains(['%', '∆', 'Δ']);
    match () {
        _ if names_notes && words.len() <= 1 && time.year.is_none() => Role::Notes,
        _ if has(&NO_RESULT) || is_adjusted || is_change => Role::NoResult,
        _ if has(&RESTATED) => Role::Restated,
        _ if words.is_empty() => Role::Plain,
        _ if words.iter().all(|word| GROUP.contains(word)) => Role::Total,
        _ => Role::Named,
    }
}
