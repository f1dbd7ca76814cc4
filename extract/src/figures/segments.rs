//! Revenue by segment or product line: the lines of a table that add up to the company's revenue.

use briefwire_schemas::{Field, Topic};
use briefwire_text::period::Period;
use briefwire_text::quantity::format_money;

use super::Figure;
use super::columns::{Line, Statement};
use crate::draft::{Draft, Value, tidy};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};

const MAX_SPLITS: usize = 3;
const DOMINANT: f64 = 0.8;
const MAX_PARTS: usize = 12;
const PARTS_SHOWN: usize = 6;

/// The splits of the newest year that has any.
pub(super) fn drafts(corpus: &Corpus, revenue: &[&Figure]) -> Vec<Draft> {
    let mut statements = Vec::new();
    for document in corpus.own() {
        let tables = document.tables().filter(|(_, table)| {
            let mut labels = table.rows.iter().filter_map(|row| row.cells.first());
            labels.any(|cell| {
                pattern!(r"(?i)revenue|sales|^total$").is_match(cell.span.of(document.text))
            })
        });
        statements.extend(tables.filter_map(|(index, table)| {
            Some((document, Statement::read(corpus, document, index, table)?))
        }));
    }
    let years = revenue.iter().filter(|figure| matches!(figure.period, Period::FiscalYear(_)));
    years
        .map(|total| splits(&statements, total))
        .find(|drafts| !drafts.is_empty())
        .unwrap_or_default()
}

fn splits(statements: &[(&Reading, Statement)], total: &Figure) -> Vec<Draft> {
    let period = total.period;
    let mut drafts = Vec::new();
    let mut shown: Vec<&str> = Vec::new();
    let mut wholes = vec![(total.value, None)];
    let mut found = 0;
    let mut next = 0;
    while let Some((whole, within)) = wholes.get(next).copied() {
        next += 1;
        for (document, statement) in statements {
            let Some(mut parts) = parts(statement, period, whole) else { continue };
            let any = |label: &regex::Regex| parts.iter().any(|part| label.is_match(part.label));
            let by_place = any(pattern!(
                r"(?i)united states|^u\.?s\.?$|americas?\b|europe|emea|other countries"
            ));
            let says_little = parts.len() == 2 && any(pattern!(r"(?i)^products?$"));
            let is_new = parts.iter().all(|part| !shown.contains(&part.label));
            if !is_new || (found > 0 && (by_place || says_little)) || found == MAX_SPLITS {
                continue;
            }
            found += 1;
            let value = |line: &Line| line.value(&period).unwrap_or(0.0);
            parts.retain(|part| {
                !pattern!(r"(?i)^(?:all )?other|^corporate|eliminat|hedg").is_match(part.label)
            });
            parts.sort_by(|a, b| value(b).total_cmp(&value(a)));
            // A line that is nearly all of revenue is worth splitting in its turn.
            wholes.extend(
                parts
                    .first()
                    .map(|part| (value(part), Some(part.label)))
                    .filter(|(value, _)| *value > DOMINANT * total.value),
            );
            shown.extend(parts.iter().map(|part| part.label));
            drafts.extend(
                parts
                    .iter()
                    .take(PARTS_SHOWN)
                    .filter_map(|part| draft(document, statement, part, within, total)),
            );
        }
    }
    drafts
}

/// The lines above the total that add up to it.
fn parts<'s, 'a>(
    statement: &'s Statement<'a>,
    period: Period,
    whole: f64,
) -> Option<Vec<&'s Line<'a>>> {
    let near = |a: f64, b: f64| (a - b).abs() <= whole * 0.0005;
    let end = statement
        .lines
        .iter()
        .position(|line| line.value(&period).is_some_and(|value| near(value, whole)))?;
    let above = statement.lines.get(..end)?.iter().rev();
    let mut lines: Vec<(&Line, f64)> =
        above.map_while(|line| Some((line, line.value(&period)?))).take(2 * MAX_PARTS).collect();
    lines.reverse();
    let mut parts: Vec<(&Line, f64)> = Vec::new();
    let mut rest = lines.as_slice();
    while let Some((&(line, value), below)) = rest.split_first() {
        // A line may be followed by its own breakdown.
        let breakdown = (2..=below.len())
            .find(|count| near(below.iter().take(*count).map(|(_, value)| value).sum(), value));
        rest = below.get(breakdown.unwrap_or(0)..)?;
        if !line.label.to_lowercase().starts_with("total") {
            parts.push((line, value));
        }
    }
    let adds_up = near(parts.iter().map(|(_, value)| value).sum(), whole);
    let named = parts.iter().all(|(line, _)| !line.label.is_empty() && line.label.len() < 60);
    (adds_up && named && (2..=MAX_PARTS).contains(&parts.len()))
        .then(|| parts.into_iter().map(|(line, _)| line).collect())
}

/// `within` is the line that this one is a part of, where that is not the whole of revenue.
fn draft(
    document: &Reading,
    statement: &Statement,
    line: &Line,
    within: Option<&str>,
    total: &Figure,
) -> Option<Draft> {
    let Period::FiscalYear(year) = total.period else { return None };
    let name = tidy(line.label);
    let within = within.map(tidy);
    let qualifier = within.as_ref().map_or(name.clone(), |whole| format!("{name} ({whole})"));
    let stated = |year| {
        let period = Period::FiscalYear(year);
        let value = line.value(&period).filter(|value| *value > 0.0)?;
        let words = format!("{} in {}", format_money(value, &statement.currency), period.words());
        Some((
            words,
            Value::money(Field::SegmentRevenue, value, &statement.currency)
                .qualifier(&qualifier)
                .period(Some(period))
                .basis("reported"),
        ))
    };
    let (now, fact) = stated(year)?;
    let (before, earlier) = stated(year - 1).unzip();
    let before = before.map(|words| format!(", against {words}")).unwrap_or_default();
    let subject = match name.to_lowercase().as_str() {
        "sales" | "service" | "services" | "product" | "products" => {
            format!("Revenue from the {name} line was")
        }
        lower if lower.ends_with(" sales") || lower.contains("revenue") => {
            format!("{name} came to")
        }
        _ => format!("{name} revenue was"),
    };
    let evidence = statement.evidence(document, line);
    let scope = within.map(|whole| format!("Within {whole}: ")).unwrap_or_default();
    let draft = Draft::new(Topic::Revenue, format!("{scope}{subject} {now}{before}."), evidence);
    Some(draft.fact(fact).facts(earlier).dated(total.end))
}
