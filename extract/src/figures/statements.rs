//! Figures from the consolidated statements of income, cash flow and financial position.

use std::cmp::Reverse;

use briefwire_schemas::{Field, Table};
use briefwire_text::period::Period;
use regex::Regex;

use super::columns::{Line, Statement};
use super::{Figure, Witness, labels};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};

pub(super) fn figures(corpus: &Corpus, document: &Reading) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut statements: Vec<Statement> = document
        .tables()
        .filter(|(_, table)| has_key_line(table, document.text))
        .filter_map(|(index, table)| Statement::read(corpus, document, index, table))
        .filter(|statement| {
            !pattern!(
                r"(?i)pro forma|segment|guidance|outlook|non-gaap|reconciliation",
                r"|parent company|discontinued|equity[ -]method|previously reported"
            )
            .is_match(&statement.caption)
        })
        .collect();
    // A segment's table can look like the company's, but has no such title and a smaller revenue.
    statements.sort_by_key(|statement| {
        let is_titled = pattern!(r"(?i)statements?\b|balance sheet").is_match(&statement.caption);
        let revenue = labels::revenue(statement).and_then(|line| line.values.first());
        (!is_titled, Reverse(revenue.filter(|_| !is_titled).map(|entry| entry.value as i64)))
    });
    for statement in &statements {
        if labels::revenue(statement).is_some_and(|revenue| contradicts(revenue, &figures)) {
            continue;
        }
        for (field, line) in key_lines(corpus, statement) {
            // "Net loss 120" prints a loss without its sign.
            let unsigned_loss = pattern!(
                r"(?i)^(?:net loss|operating loss|loss from operations",
                r"|net cash used in operating activities)$"
            )
            .is_match(line.label);
            for entry in line
                .values
                .iter()
                .filter(|entry| matches!(entry.period, Period::Date(_)) == (field == Field::Cash))
            {
                if figures
                    .iter()
                    .any(|known: &Figure| known.field == field && known.period == entry.period)
                {
                    continue;
                }
                figures.push(Figure {
                    field,
                    period: entry.period,
                    value: if unsigned_loss { -entry.value.abs() } else { entry.value },
                    currency: statement.currency.clone(),
                    witness: if document.own { Witness::Statement } else { Witness::Registry },
                    end: entry.end,
                    evidence: statement.evidence(document, line),
                    speaker: None,
                });
            }
        }
    }
    figures
}

fn contradicts(revenue: &Line, known: &[Figure]) -> bool {
    known.iter().filter(|figure| figure.field == Field::Revenue).any(|figure| {
        let value = revenue.value(&figure.period);
        value.is_some_and(|value| (value - figure.value).abs() > 0.01 * figure.value.abs())
    })
}

/// A statement that gives each line as a share of revenue has the same revenue in every column.
fn is_common_size(revenue: &Line) -> bool {
    matches!(revenue.values.as_slice(), [first, second, ..] if first.value == second.value)
}

fn has_key_line(table: &Table, text: &str) -> bool {
    let key = pattern!(
        r"(?i)^(?:consolidated )?net |net (?:income|earnings|loss)|^profit |^total (?:current )?assets|for the ",
        r"(?:financial )?(?:year|period)|operating activities"
    );
    table
        .rows
        .iter()
        .filter_map(|row| row.cells.first())
        .any(|cell| key.is_match(cell.span.of(text)))
}

fn key_lines<'s, 'a>(corpus: &Corpus, statement: &'s Statement<'a>) -> Vec<(Field, &'s Line<'a>)> {
    let lines = || statement.lines.iter().filter(|line| !line.values.is_empty());
    let find = |label: &Regex| lines().find(|line| label.is_match(line.label));
    let (revenue, net_income) = (labels::revenue(statement), labels::net_income(corpus, statement));
    let mut found = Vec::new();
    // Only the company as a whole has both: a segment's table stops at operating income.
    if let Some((revenue, net_income)) =
        revenue.zip(net_income).filter(|(revenue, _)| !is_common_size(revenue))
    {
        found.extend([(Field::Revenue, revenue), (Field::NetIncome, net_income)]);
        let operating = find(pattern!(
            r"(?i)^(?:total )?(?:operating \(?(?:income|profit|loss|earnings)\)?",
            r"(?:[ /]+\(?(?:income|profit|loss)\)?)?|\(?(?:income|loss|earnings)\)?",
            r"(?: \(?(?:income|loss)\)?)? from operations)$"
        ));
        found.extend(operating.map(|line| (Field::OperatingIncome, line)));
    }
    // A company with no sales yet, or a bank that prints no total, still has a result.
    if revenue.is_none() && labels::is_income_title(&statement.caption) {
        found.extend(net_income.map(|line| (Field::NetIncome, line)));
    }
    let cash_flow = find(pattern!(
        r"(?i)^(?:net|total) cash (?:flows? )?(?:\(?(?:provided by|used in|from",
        r"|generated (?:by|from))\)?[ /]*){1,2}operati(?:ng activities|ons)$"
    ));
    found.extend(cash_flow.map(|line| (Field::OperatingCashFlow, line)));
    if find(pattern!(r"(?i)^total (?:current )?assets$")).is_some()
        && find(pattern!(r"(?i)^total (?:current )?liabilities")).is_some()
    {
        found.extend(
            find(pattern!(r"(?i)^cash and (?:cash )?equivalents$")).map(|line| (Field::Cash, line)),
        );
    }
    found
}
