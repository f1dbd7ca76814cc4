//! Figures from the consolidated statements of income, cash flow and financial position.

use briefwire_evidence::period::Period;
use briefwire_schemas::{Field, Table};
use regex::Regex;

use super::columns::{Line, Statement};
use super::{Figure, Witness};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};

fn revenue_label() -> &'static Regex {
    pattern!(
        r"(?i)^(?:total |group )?(?:net )?(?:operating )?(?:revenues?|sales",
        r"|turnover)(?:,? net| and other income)?$|^sales to customers$"
    )
}

fn net_income_label() -> &'static Regex {
    pattern!(
        r"(?i)^(?:consolidated )?(?:net \(?(?:income|earnings|loss|profit)\)?",
        r"(?:[ /]+\(?(?:income|earnings|loss|profit)\)?)?(?: attributable to ",
        r"(?P<owner>.+))?|\(?(?:profit|loss)\)?(?:[ /]+\(?(?:profit",
        r"|loss)\)?)? for the (?:financial )?(?:year|period))$"
    )
}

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
    statements.sort_by_key(|statement| {
        !pattern!(r"(?i)statements?\b|balance sheet").is_match(&statement.caption)
    });
    for statement in &statements {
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

/// A statement that gives each line as a share of revenue has the same revenue in every column.
fn is_common_size(revenue: &Line) -> bool {
    matches!(revenue.values.as_slice(), [first, second, ..] if first.value == second.value)
}

fn has_key_line(table: &Table, text: &str) -> bool {
    let key = pattern!(
        r"(?i)^(?:consolidated )?net |^total (?:current )?assets|for the ",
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
    let owned = |line: &&Line| {
        let owner = net_income_label().captures(line.label).and_then(|parts| parts.name("owner"));
        owner.is_some_and(|owner| corpus.is(owner.as_str()))
    };
    let net_income = lines().find(owned).or_else(|| {
        lines().find(|line| {
            net_income_label().is_match(line.label) && !line.label.contains("attributable")
        })
    });
    let to_holders = |line: &&Line| {
        net_income_label().is_match(line.label)
            && pattern!(r"(?i)to (?:the company|[a-z ]*(?:stock|share)holders)$")
                .is_match(line.label)
    };
    let net_income = net_income.or_else(|| lines().find(to_holders));
    let revenues = || lines().filter(|line| revenue_label().is_match(line.label));
    let revenue = revenues()
        .find(|line| line.label.to_lowercase().starts_with("total"))
        .or_else(|| revenues().next());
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
