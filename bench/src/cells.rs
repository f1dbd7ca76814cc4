//! Table cells as sentences. Value and period come from the filer's XBRL tags, or in a document
//! without tags from the plainest tables: a year or a date over each column, in millions.

use std::collections::BTreeMap;

use briefwire_domain::{BlockKind, Row, SourceType, Span, Table, TaggedFact};
use briefwire_evidence::{Entry, Library};

use crate::case::{Case, Corruption};
use crate::dice::Dice;

struct Amount<'a> {
    row: Span,
    label: &'a str,
    dollars: f64,
    /// Such as "as of January 31, 2025".
    when: String,
}

pub fn cases<'a>(library: &'a Library, dice: &mut Dice) -> Vec<Case<'a>> {
    let name = &library.target().name;
    let mut cases = Vec::new();
    let reports = library.entries().iter().filter(|entry| {
        matches!(entry.source.source_type, SourceType::Filing | SourceType::PressRelease)
    });
    for entry in reports {
        let tags = entry.document.tagged.iter();
        let tags: BTreeMap<_, _> = tags.filter_map(|tag| Some((tag.span?.0, tag))).collect();
        for block in &entry.document.blocks {
            let BlockKind::Table(table) = &block.kind else { continue };
            let amounts = if tags.is_empty() {
                from_grid(entry, table, block.span)
            } else {
                table.rows.iter().flat_map(|row| from_tags(entry, row, &tags)).collect()
            };
            cases.extend(amounts.iter().map(|amount| case(entry, name, amount, &amounts, dice)));
        }
    }
    cases
}

fn case<'a>(
    entry: &'a Entry,
    name: &str,
    own: &Amount,
    table: &[Amount],
    dice: &mut Dice,
) -> Case<'a> {
    let (form, money) = (dice.below(3), money(own.dollars, dice.below(2) == 0));
    let say = |label: &str, money: &str, when: &str| {
        let label = pattern!(r"^[A-Z][a-z]+(?: [a-z,]+)*$")
            .replace(label, |found: &regex::Captures| found[0].to_lowercase());
        match form {
            0 => format!("{name}'s {label} was {money} {when}."),
            1 => format!("{name} reported {label} of {money} {when}."),
            _ => format!("{name} had {money} of {label} {when}."),
        }
    };
    // The same label may stand twice in a table, and then either amount is true of it.
    let is_false = |label: &str, when: &str| {
        let mut alike = table.iter().filter(|a| a.label == label && a.when == when);
        alike.all(|other| (other.dollars / own.dollars - 1.0).abs() > 0.06)
    };
    let columns = table.iter().filter(|a| a.row == own.row && is_false(own.label, &a.when));
    let rows = table.iter().filter(|a| a.when == own.when && is_false(a.label, &own.when));
    let mut corruptions =
        vec![(Corruption::Sign, say(own.label, &format!("negative {money}"), &own.when))];
    corruptions
        .extend(dice.pick(columns).map(|a| (Corruption::Period, say(own.label, &money, &a.when))));
    corruptions
        .extend(dice.pick(rows).map(|a| (Corruption::Neighbour, say(a.label, &money, &own.when))));
    Case { entry, quotes: vec![own.row], text: say(own.label, &money, &own.when), corruptions }
}

fn money(dollars: f64, rounded: bool) -> String {
    let millions = dollars / 1e6;
    match millions {
        2_000.0.. if rounded => format!("${:.1} billion", millions / 1e3),
        1_000.0.. => format!("${},{:03} million", millions as u64 / 1_000, millions as u64 % 1_000),
        _ => format!("${millions} million"),
    }
}

/// A row's first cell, if it can be the subject of a sentence.
fn label<'a>(entry: &'a Entry, row: &Row) -> Option<&'a str> {
    let label = row.cells.first()?.span.of(&entry.document.text);
    let is_name = pattern!(r"^[A-Z][A-Za-z,&’' -]{{3,70}}$").is_match(label);
    let is_vague =
        pattern!(r"(?i)^(?:total|other|thereafter)$|share|basic|diluted|rate|percent|beginning");
    (is_name && !is_vague.is_match(label)).then_some(label)
}

fn from_tags<'a>(
    entry: &'a Entry,
    row: &Row,
    tags: &BTreeMap<usize, &TaggedFact>,
) -> Vec<Amount<'a>> {
    let read = |(at, tag): (&usize, &&TaggedFact)| {
        let cell = row.cells.iter().find(|cell| cell.span.0 <= *at && *at < cell.span.1)?;
        let is_plain = tag.dimensions.is_empty()
            && tag.unit.as_deref() == Some("USD")
            && !cell.span.of(&entry.document.text).contains('(');
        let dollars = tag.number.filter(|n| is_plain && *n >= 1e6 && n % 1e6 == 0.0)?;
        let end = tag.end?.format("%B %-d, %Y");
        let when = match tag.start.map(|start| (tag.end.unwrap_or(start) - start).num_days()) {
            None => format!("as of {end}"),
            Some(80..100) => format!("in the three months ended {end}"),
            Some(170..195) => format!("in the six months ended {end}"),
            Some(350..380) => format!("in the year ended {end}"),
            Some(_) => return None,
        };
        Some(Amount { row: row.span, label: label(entry, row)?, dollars, when })
    };
    tags.range(row.span.0..row.span.1).filter_map(read).collect()
}

fn from_grid<'a>(entry: &'a Entry, table: &Table, span: Span) -> Vec<Amount<'a>> {
    let text = &entry.document.text;
    let from = text.floor_char_boundary(span.0.saturating_sub(200));
    let top = Span(from, table.rows.get(2).map_or(span.1, |row| row.span.1)).of(text);
    let is_plain = pattern!(r"(?i)in millions").is_match(top)
        && span.of(text).contains('$')
        && !pattern!(r"(?i)months|quarter|segment|%").is_match(top);
    let cells = |row: &Row| row.cells.iter().map(|cell| cell.span.of(text)).collect::<Vec<_>>();
    let heading = |cell: &str| match cell {
        _ if pattern!(r"^20[0-9]{{2}}$").is_match(cell) => Some(format!("in fiscal {cell}")),
        _ if pattern!(r"^[A-Z][a-z]+ [0-9]+, 20[0-9]{{2}}$").is_match(cell) => {
            Some(format!("in its accounts to {cell}"))
        }
        _ => None,
    };
    let mut columns: Vec<String> = Vec::new();
    let mut amounts = Vec::new();
    for row in table.rows.iter().filter(|_| is_plain) {
        let cells = cells(row);
        let headings: Vec<String> = cells.iter().filter_map(|cell| heading(cell)).collect();
        if headings.len() > 1 {
            let is_repeated = headings.iter().skip(1).any(|other| Some(other) == headings.first());
            columns = if is_repeated { Vec::new() } else { headings };
        } else if let Some(label) = label(entry, row).filter(|_| cells.len() == columns.len() + 1) {
            amounts.extend(cells.iter().skip(1).zip(&columns).filter_map(|(cell, when)| {
                let millions: u32 = cell.replace(['$', ',', ' '], "").parse().ok()?;
                let dollars = f64::from(millions) * 1e6;
                (millions > 0).then(|| Amount { row: row.span, label, dollars, when: when.clone() })
            }));
        }
    }
    amounts
}
