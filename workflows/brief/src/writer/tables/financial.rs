//! The financial section's tables: years, the latest interim period, splits, cash flow and balances.

use std::cmp::Reverse;

use briefwire_domain::{Field, Part, Sector, Sentence};
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::figures::{BY_SEGMENT, Figure, Split, Trend, percent};
use briefwire_writing::measures;
use briefwire_writing::measures::{Shown, kind_of_profit};
use briefwire_writing::wording::{blank, capitalised};

use super::{change, table, value, with_remark};

const MOST_ROWS: usize = 12;
const MOST_COLUMNS: usize = 7;
const MOST_BALANCE_DAYS: usize = 6;
const MOST_SPLITS: usize = 3;
const ROUNDING: f64 = 1.01;
const MOST_OF_IT: f64 = 0.9;

pub fn all(fact_base: &FactBase) -> Vec<Part> {
    let (measures, top) = (measures::of(fact_base.target.sector), fact_base.top_line());
    let mut results = vec![Shown::Amount(top), Shown::Growth(top)];
    results.extend(measures.results.iter().filter(|shown| **shown != Shown::Amount(top)));
    let amounts = |fields: &[Field]| Vec::from_iter(fields.iter().copied().map(Shown::Amount));
    let (cash_flows, balances) = (amounts(measures.cash_flows), amounts(measures.balances));
    let interim = [&results[..], &cash_flows].concat();
    let splits = fact_base.splits().into_iter().take(MOST_SPLITS);

    let mut tables = years(&results, fact_base);
    tables.extend([3, 6].map(|months| since_year(months, &interim, fact_base)));
    tables.extend(splits.map(|split| lines(&split, fact_base)));
    tables.push(over_time("Cash flow and spending", &cash_flows, MOST_ROWS, fact_base));
    tables.push(over_time("Balance sheet", &balances, MOST_BALANCE_DAYS, fact_base));
    tables.into_iter().flatten().collect()
}

/// The margins get a table of their own where one would be too wide for the page.
fn years(results: &[Shown], fact_base: &FactBase) -> Vec<Option<Part>> {
    let whole = over_time("Results", results, MOST_ROWS, fact_base);
    if !matches!(&whole, Some(Part::Table { columns, .. }) if columns.len() > MOST_COLUMNS) {
        return vec![whole];
    }
    let (margins, amounts): (Vec<_>, Vec<_>) =
        results.iter().partition(|shown| matches!(shown, Shown::Margin(_)));
    [("Results", amounts), ("Margins", margins)]
        .map(|(caption, shown): (_, Vec<Shown>)| over_time(caption, &shown, MOST_ROWS, fact_base))
        .into()
}

/// A row for each year or day, newest first.
fn over_time(caption: &str, shown: &[Shown], most: usize, fact_base: &FactBase) -> Option<Part> {
    let series = |shown: &Shown| match shown.field() {
        field if field.is_balance() => fact_base.balances(field),
        field => fact_base.results(field, 12),
    };
    let series: Vec<_> = shown.iter().map(series).collect();
    let time = |figure: &Figure| Reverse((figure.fiscal_period(), figure.day()));
    let mut times: Vec<_> = series.iter().flatten().map(|trend| trend.now).collect();
    times.sort_by_key(time);
    times.dedup_by_key(|figure| time(figure));
    let row = |first: &Figure| {
        let cells = shown.iter().zip(&series).map(|(shown, trends)| {
            let trend = trends.iter().find(|trend| time(&trend.now) == time(first));
            trend.map_or_else(blank, |trend| cell(*shown, *trend, fact_base))
        });
        let when = Sentence::note(with_remark(&first.when().unwrap_or_default(), *first));
        [when].into_iter().chain(cells).collect()
    };
    let names: Vec<_> = shown.iter().map(|shown| name(*shown, fact_base)).collect();
    let columns: Vec<_> = [caption].into_iter().chain(names.iter().map(String::as_str)).collect();
    table(&columns, times.iter().take(most).map(row).collect())
}

/// The latest quarter or half, against the same one a year before.
fn since_year(months: u8, shown: &[Shown], fact_base: &FactBase) -> Option<Part> {
    let top = [fact_base.top_line(), Field::NetIncome];
    let latest = top.into_iter().find_map(|field| fact_base.interim(field))?.now.fiscal_period()?;
    let of = |field| {
        let ends = |it: &Trend| it.now.fiscal_period().map(|it| (it.year, it.last_month));
        let trend = fact_base.since_year(field, months);
        trend.filter(|trend| ends(trend) == Some((latest.year, latest.last_month)))
    };
    let rows = shown.iter().filter_map(|shown| {
        let (Shown::Amount(field) | Shown::Margin(field)) = *shown else { return None };
        let trend = of(field)?;
        let before = trend.before.map(|before| cell(*shown, Trend::alone(before), fact_base));
        let is_amount = matches!(shown, Shown::Amount(_));
        Some(vec![
            Sentence::note(name(*shown, fact_base)),
            cell(*shown, trend, fact_base),
            before.unwrap_or_else(blank),
            if is_amount { cell(Shown::Growth(field), trend, fact_base) } else { blank() },
        ])
    });
    let when = capitalised(&shown.iter().find_map(|shown| of(shown.field()))?.now.when()?);
    let caption = if months == 3 { "Latest quarter" } else { "Latest half" };
    table(&[caption, &when, "A year earlier", "Change"], rows.collect())
}

fn lines(split: &Split, fact_base: &FactBase) -> Option<Part> {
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
        "by product" if fact_base.target.sector != Sector::General => "by source",
        kind => kind,
    };
    let caption = format!("Revenue {kind}{remark}");
    let rows = split.lines.iter().take(MOST_ROWS).map(|line| {
        let name = line.now.qualifier();
        let change = change(&fact_base.subject(line.now), *line, fact_base);
        vec![Sentence::note(name), value(line.now), line.before.map_or_else(blank, value), change]
    });
    table(&[&caption, &when, "A year earlier", "Change"], rows.collect())
}

fn name(shown: Shown, fact_base: &FactBase) -> String {
    match shown {
        Shown::Amount(field) => fact_base.measure(field),
        Shown::Growth(_) => "Change".to_owned(),
        Shown::Margin(field) => format!("{} margin", capitalised(kind_of_profit(field))),
    }
}

fn cell(shown: Shown, trend: Trend, fact_base: &FactBase) -> Sentence {
    match shown {
        Shown::Amount(_) => value(trend.now),
        Shown::Growth(field) => change(&fact_base.measure(field), trend, fact_base),
        Shown::Margin(_) => {
            fact_base.stated_margin(trend.now).map_or_else(blank, |(margin, stated)| {
                let sign = if margin < 0.0 { "-" } else { "" };
                Sentence { text: format!("{sign}{}", percent(margin)), ..stated }
            })
        }
    }
}
