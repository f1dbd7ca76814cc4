//! A job board's trend, by team and place. Single roles come and go all the time.

use std::collections::BTreeMap;

use briefwire_domain::{BlockKind, Row, SourceType, Span};
use briefwire_evidence::Entry;
use briefwire_protocol::{Category, Change, Matter};
use briefwire_text::phrases::Words;

use crate::stated::quoted;

/// A move of so many roles in one team or place, or in all, is material.
const MATERIAL_ROLES: i64 = 3;
const NAMED: usize = 4;

struct Board<'a> {
    /// Each with its team and place.
    roles: Vec<[&'a str; 2]>,
    /// The sentences with the counts, or else the table.
    span: Span,
}

fn board(Entry { source, document }: &Entry) -> Option<Board<'_>> {
    let text = &document.text;
    let (table, span) = document.blocks.iter().find_map(|block| match &block.kind {
        BlockKind::Table(table) if source.source_type == SourceType::Jobs => {
            Some((table, block.span))
        }
        _ => None,
    })?;
    let header = table.rows.first()?;
    let column =
        |names| header.cells.iter().find(|it| it.span.of(text).is(names)).map(|it| it.column);
    let columns = [column("team|department")?, column("location|place|office")?];
    let role = |row: &Row| {
        let cells = row.cells_under(header, text);
        columns.map(|column| {
            cells.iter().find(|it| it.column == column).map_or("", |it| it.span.of(text))
        })
    };
    let counts =
        document.blocks.iter().find(|it| it.span.1 < span.0 && it.span.of(text).has("listed"));
    let span = counts.map_or(span, |it| Span(it.span.0, text[..span.0].trim_end().len()));
    Some(Board { roles: table.rows.iter().skip(1).map(role).collect(), span })
}

/// None unless both are tables of roles.
pub fn in_board(company: &str, [old, new]: [&Entry; 2]) -> Option<Vec<Change>> {
    let (before, after) = (board(old)?, board(new)?);
    let (mut summary, mut largest) =
        (String::new(), (after.roles.len() as i64 - before.roles.len() as i64).abs());
    for (at, by) in ["team", "place"].into_iter().enumerate() {
        let mut counts = BTreeMap::<&str, [i64; 2]>::new();
        for (side, board) in [&before, &after].into_iter().enumerate() {
            board.roles.iter().for_each(|role| counts.entry(role[at]).or_default()[side] += 1);
        }
        let mut moves = Vec::from_iter(
            counts.into_iter().filter(|(name, [from, to])| from != to && !name.is_empty()),
        );
        moves.sort_by_key(|(_, [from, to])| -(to - from).abs());
        largest = moves.first().map_or(largest, |(_, [from, to])| largest.max((to - from).abs()));
        let named = Vec::from_iter(
            moves.iter().take(NAMED).map(|(name, [from, to])| format!("{name} {from} → {to}")),
        );
        if !named.is_empty() {
            summary += &format!(". By {by}: {}", named.join(", "));
        }
    }
    let summary = format!("Open roles: {} → {}{summary}", before.roles.len(), after.roles.len());
    let sides = (Some(quoted(old, before.span)), Some(quoted(new, after.span)));
    let change = Change::new(company, (Matter::Jobs, Category::Hiring), summary, sides.0, sides.1);
    Some(Vec::from_iter(
        (largest > 0).then_some(Change { material: largest >= MATERIAL_ROLES, ..change }),
    ))
}
