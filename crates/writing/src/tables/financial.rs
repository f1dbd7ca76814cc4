//! The financial section's tables: years, the latest interim period, splits, cash flow and balances.

use std::cmp::Reverse;

use briefwire_domain::{Field, Part, Sector, Sentence};

use super::{blank, change, table, value, with_remark};
use crate::figures::{BY_SEGMENT, Figure, Split, Trend, percent};
use crate::material::Material;
use crate::measures::{self, Shown, kind_of_profit};
use crate::wording::capitalised;

const MOST_ROWS: usize = 12;
const MOST_COLUMNS: usize = 7;
const MOST_BALANCE_DAYS: usize = 6;
const MOST_SPLITS: usize = 3;
const ROUNDING: f64 = 1.01;
const MOST_OF_IT: f64 = 0.9;

pub fn all(material: &Material) -> Vec<Part> {
    let (measures, top) = (measures::of(material.target.sector), material.top_line());
    let mut results = vec![Shown::Amount(top), Shown::Growth(top)];
    results.extend(measures.results.iter().filter(|shown| **shown != Shown::Amount(top)));
    let amounts = |fields: &[Field]| Vec::from_iter(fields.iter().copied().map(Shown::Amount));
    let (cash_flows, balances) = (amounts(measures.cash_flows), amounts(measures.balances));
    let interim = [&results[..], &cash_flows].concat();
    let splits = material.splits().into_iter().take(MOST_SPLITS);

    let mut tables = years(&results, material);
    tables.extend([3, 6].map(|months| since_year(months, &interim, material)));
    tables.extend(splits.map(|split| lines(&split, material)));
    tables.push(over_time("Cash flow and spending", &cash_flows, MOST_ROWS, material));
    tables.push(over_time("Balance sheet", &balances, MOST_BALANCE_DAYS, material));
    tables.into_iter().flatten().collect()
}

/// The margins get a table of their own where one would be too wide for the page.
fn years(results: &[Shown], material: &Material) -> Vec<Option<Part>> {
    let whole = over_time("Results", results, MOST_ROWS, material);
    if !matches!(&whole, Some(Part::Table { columns, .. }) if columns.len() > MOST_COLUMNS) {
        return vec![whole];
    }
    let (margins, amounts): (Vec<_>, Vec<_>) =
        results.iter().partition(|shown| matches!(shown, Shown::Margin(_)));
    [("Results", amounts), ("Margins", margins)]
        .map(|(caption, shown): (_, Vec<Shown>)| over_time(caption, &shown, MOST_ROWS, material))
        .into()
}

/// A row for each year or day, newest first.
fn over_time(caption: &str, shown: &[Shown], most: usize, material: &Material) -> Option<Part> {
    let series = |shown: &Shown| match shown.field() {
        field if field.is_balance() => material.balances(field),
        field => material.results(field, 12),
    };
    let series: Vec<_> = shown.iter().map(series).collect();
    let time = |figure: &Figure| Reverse((figure.stretch(), figure.day()));
    let mut times: Vec<_> = series.iter().flatten().map(|trend| trend.now).collect();
    times.sort_by_key(time);
    times.dedup_by_key(|figure| time(figure));
    let row = |first: &Figure| {
        let cells = shown.iter().zip(&series).map(|(shown, trends)| {
            let trend = trends.iter().find(|trend| time(&trend.now) == time(first));
            trend.map_or_else(blank, |trend| cell(*shown, *trend, material))
        });
        let when = Sentence::note(with_remark(&first.when().unwrap_or_default(), *first));
        [when].into_iter().chain(cells).collect()
    };
    let names: Vec<_> = shown.iter().map(|shown| name(*shown, material)).collect();
    let columns: Vec<_> = [caption].into_iter().chain(names.iter().map(String::as_str)).collect();
    table(&columns, times.iter().take(most).map(row).collect())
}

/// The latest quarter or half, against the same one a year before.
fn since_year(months: u8, shown: &[Shown], material: &Material) -> Option<Part> {
    let top = [material.top_line(), Field::NetIncome];
    let latest = top.into_iter().find_map(|field| material.interim(field))?.now.stretch()?;
    let of = |field| {
        let ends = |it: &Trend| it.now.stretch().map(|it| (it.year, it.last_month));
        let trend = material.since_year(field, months);
        trend.filter(|trend| ends(trend) == Some((latest.year, latest.last_month)))
    };
    let rows = shown.iter().filter_map(|shown| {
        let (Shown::Amount(field) | Shown::Margin(field)) = *shown else { return None };
        let trend = of(field)?;
        let before = trend.before.map(|before| cell(*shown, Trend::alone(before), material));
        let is_amount = matches!(shown, Shown::Amount(_));
        Some(vec![
            Sentence::note(name(*shown, material)),
            cell(*shown, trend, material),
            before.unwrap_or_else(blank),
            if is_amount { cell(Shown::Growth(field), trend, material) } else { blank() },
        ])
    });
    let when = capitalised(&shown.iter().find_map(|shown| of(shown.field()))?.now.when()?);
    let caption = if months == 3 { "Latest quarter" } else { "Latest half" };
    table(&[caption, &when, "A year earlier", "Change"], rows.collect())
}

fn lines(split: &Split, material: &Material) -> Option<Part> {
    let when = capitalised(&split.lines.first()?.now.when()?);
    let sum: f64 = split.lines.iter().map(|line| line.now.value).sum();
    let remark = match split.total {
        _ if split.lines.len() > MOST_ROWS => ", largest lines",
        Some(total) if split.kind == BY_SEGMENT && sum > total * ROUNDING => {
            ", before eliminations"
        }
        Some(total) if sum > total * ROUNDING => " (adds up to more than the total)",
        Some(total) if sum < total * MOST_OF_IT => " (part of the total)",
        _ => "",
    };
    let kind = match split.kind {
        "by product" if material.target.sector != Sector::General => "by source",
        kind => kind,
    };
    let caption = format!("Revenue {kind}{remark}");
    let rows = split.lines.iter().take(MOST_ROWS).map(|line| {
        let name = line.now.qualifier();
        let change = change(&material.subject(line.now), *line, material);
        vec![Sentence::note(name), value(line.now), line.before.map_or_else(blank, value), change]
    });
    table(&[&caption, &when, "A year earlier", "Change"], rows.collect())
}

fn name(shown: Shown, material: &Material) -> String {
    match shown {
        Shown::Amount(field) => material.measure(field),
        Shown::Growth(_) => "Change".to_owned(),
        Shown::Margin(field) => format!("{} margin", capitalised(kind_of_profit(field))),
    }
}

fn cell(shown: Shown, trend: Trend, material: &Material) -> Sentence {
    match shown {
        Shown::Amount(_) => value(trend.now),
        Shown::Growth(field) => change(&material.measure(field), trend, material),
        Shown::Margin(_) => {
            material.stated_margin(trend.now).map_or_else(blank, |(margin, said)| {
                let sign = if margin < 0.0 { "-" } else { "" };
                Sentence { text: format!("{sign}{}", percent(margin)), ..said }
            })
        }
    }
}
