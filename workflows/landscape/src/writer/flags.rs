//! Marking the cells that are unlike the others of their column. Nothing is converted or adjusted.

use briefwire_domain::comparison::{Cell, Flag, Metric, Row};
use briefwire_writing::fact_base::month_and_year;
use briefwire_writing::wording::{capitalised, list};

use super::cells::REVENUE;

/// Periods that end within this of each other are alike.
const ALIKE_DAYS: i64 = 45;
const MOST_NAMED: usize = 6;

/// Flags the cells, and gives a note on each column that has a flag.
pub fn mark(rows: &mut [Row]) -> Vec<String> {
    let mut all = Vec::new();
    for metric in Metric::ALL.iter().filter(|it| **it != Metric::Positioning) {
        let mut notes = Vec::new();
        let mut column = Vec::from_iter(
            rows.iter_mut()
                .filter_map(|row| Some((row.company.as_str(), row.cells.get_mut(metric)?))),
        );
        let mut flag = |column: &mut [(&str, &mut Cell)],
                        flag: Flag,
                        lead: &str,
                        unlike: &dyn Fn(&Cell) -> Option<String>| {
            let mut named = Vec::new();
            for (company, cell) in column {
                if let Some(how) = unlike(cell) {
                    cell.flags.push(flag);
                    cell.sentence.text += &format!(" {}", flag.mark());
                    named.push(format!("{company}{how}"));
                }
            }
            if named.len() > MOST_NAMED {
                let rest = named.split_off(MOST_NAMED - 1);
                named.push(format!("{} others", rest.len()));
            }
            notes.extend(
                (!named.is_empty())
                    .then(|| format!("{} {} {}.", flag.mark(), capitalised(lead), list(&named))),
            );
        };
        let has_revenue = column.iter().any(|(_, cell)| cell.measure == REVENUE);
        let measures = column.iter().map(|(_, cell)| cell.measure.clone());
        let measure = commonest(measures.filter(|it| !has_revenue || it == REVENUE));
        let lead =
            format!("the column gives {}, but not for", measure.as_deref().unwrap_or_default());
        flag(&mut column, Flag::Measure, &lead, &|cell| {
            (Some(&cell.measure) != measure.as_ref()).then(|| format!(" ({})", cell.measure))
        });

        let usual = commonest(column.iter().filter_map(|(_, cell)| currency(cell)));
        let lead =
            format!("not in {}, and not converted, for", usual.as_deref().unwrap_or_default());
        flag(&mut column, Flag::Currency, &lead, &|cell| {
            currency(cell).filter(|it| Some(it) != usual.as_ref()).map(|it| format!(" ({it})"))
        });

        let alike = column
            .iter()
            .filter(|(_, cell)| cell.flags.is_empty())
            .filter_map(|(_, cell)| cell.as_of)
            .max();
        if let Some(newest) = alike {
            let lead =
                format!("the newest figure is dated {}, unlike that of", month_and_year(newest));
            let differs = |cell: &Cell| {
                cell.as_of.filter(|end| (newest - *end).num_days().abs() > ALIKE_DAYS)
            };
            flag(&mut column, Flag::Period, &lead, &|cell| {
                differs(cell).map(|end| format!(" ({})", month_and_year(end)))
            });
        }
        flag(&mut column, Flag::Undated, "the source gives no date for", &|cell| {
            cell.as_of.is_none().then(String::new)
        });
        all.extend((!notes.is_empty()).then(|| format!("{}: {}", metric.label(), notes.join(" "))));
    }
    all
}

fn currency(cell: &Cell) -> Option<String> {
    let code = cell.unit.as_deref()?.split('/').next()?;
    (code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase())).then(|| code.to_owned())
}

/// Of equals, the first.
fn commonest(values: impl Iterator<Item = String>) -> Option<String> {
    let values = Vec::from_iter(values);
    values.iter().rev().max_by_key(|value| values.iter().filter(|it| it == value).count()).cloned()
}
