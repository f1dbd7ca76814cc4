//! The top line by fiscal year, with net income beside it.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Draft, Field};

use super::{Chart, Figure, Group, Point, agreed, caption, figures, number};

const MAX_YEARS: u16 = 5;
pub const REPORTED: [&str; 4] = ["reported", "restated", "GAAP", "IFRS"];
const SCALES: [(f64, &str); 4] =
    [(1e12, " trillions"), (1e9, " billions"), (1e6, " millions"), (1e3, " thousands")];

pub fn chart(draft: &Draft) -> Option<Chart<'_>> {
    let [revenue, interest, income] = [Field::Revenue, Field::NetInterestIncome, Field::NetIncome]
        .map(|field| figures(draft, field, &REPORTED));
    let yearly = revenue.iter().filter(|figure| fiscal_year(figure).is_some());
    let (name, revenue) = match yearly.max_by_key(|it| (it.fact.label.is_some(), fiscal_year(it))) {
        Some(newest) => (newest.fact.top_line_name(), revenue),
        // A bank may print no total.
        None => ("Net interest income".to_owned(), interest),
    };
    let (unit, years) = (revenue.iter())
        .map(|figure| (figure.unit, years(&revenue, figure.unit)))
        .filter(|(_, years)| years.len() >= 2)
        .max_by_key(|(_, years)| (years.last().copied(), years.len()))?;
    // A year without a figure keeps its place, or the slope would mislead.
    let span = *years.first()?..=*years.last()?;

    let mut series = vec![(name.as_str(), &revenue)];
    if span.clone().any(|year| in_year(&income, unit, year).is_some()) {
        series.push(("Net income", &income));
    }
    let of_year = |year| series.iter().map(move |(_, figures)| in_year(figures, unit, year));
    let drawn: Vec<_> = span.clone().flat_map(of_year).flatten().collect();
    let largest = drawn.iter().map(|figure| figure.value.abs()).fold(0.0, f64::max);
    let (scale, scale_name) =
        SCALES.into_iter().find(|(scale, _)| largest >= *scale).unwrap_or((1.0, ""));
    let point = |figure: Figure| {
        let value = figure.value / scale;
        Point { value, label: label(value) }
    };
    let groups = span.map(|year| Group {
        name: format!("FY{year}"),
        points: of_year(year).map(|figure| figure.map(point)).collect(),
    });
    (largest > 0.0).then(|| Chart {
        upright: true,
        title: match series.len() {
            1 => format!("{name} by fiscal year"),
            // The legend, which shares its line, names the series.
            _ if name.contains(' ') => "Results by fiscal year".to_owned(),
            _ => format!("{name} and net income by fiscal year"),
        },
        caption: caption(format!("{}{scale_name}", one_line(unit)), &drawn, draft),
        series: series.iter().map(|(name, _)| (*name).to_owned()).collect(),
        groups: groups.collect(),
    })
}

/// The latest years that have a figure in this currency, in rising order.
fn years(figures: &[Figure], unit: &str) -> Vec<u16> {
    let mut years: Vec<_> = figures.iter().filter_map(fiscal_year).collect();
    years.retain(|&year| in_year(figures, unit, year).is_some());
    years.sort_unstable();
    years.dedup();
    let last = years.last().copied().unwrap_or_default();
    years.retain(|year| last - year < MAX_YEARS);
    years
}

fn in_year<'a>(figures: &[Figure<'a>], unit: &str, year: u16) -> Option<Figure<'a>> {
    agreed(figures.iter().copied().filter(|f| f.unit == unit && fiscal_year(f) == Some(year)))
}

/// None for a quarter, a date, or a part of the company.
fn fiscal_year(figure: &Figure) -> Option<u16> {
    let period = figure.fact.period.as_ref().filter(|_| figure.fact.qualifier.is_none())?;
    period.strip_prefix("FY")?.parse().ok()
}

/// A small profit beside a large revenue must not read as none.
fn label(value: f64) -> String {
    let decimals = match value.abs() {
        size if size >= 10.0 || size == 0.0 => return number(value, 1),
        size => (1.0 - size.log10().floor()).clamp(2.0, 6.0) as usize,
    };
    // A closing zero would claim more precision than the source may have.
    let digits = number(value, decimals);
    digits.strip_suffix('0').unwrap_or(&digits).to_owned()
}
