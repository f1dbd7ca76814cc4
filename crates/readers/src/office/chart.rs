//! A chart as its titles and a table of the values that it stores.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};

use super::number_format;
use super::xml::Element;
use crate::line::{Face, Line};
use crate::parsed::Part;
use crate::table::cell::is_period;
use crate::table::{self, GridCell};

type Points = BTreeMap<u16, String>;

pub fn parts(chart: &Element) -> Vec<Part> {
    // The titles of the axes often hold the unit.
    let titles = chart.all("title").into_iter().map(title).filter(|line| !line.is_empty());
    let mut parts: Vec<Part> = titles.map(Part::Paragraph).collect();
    let series: Vec<Series> = chart.all("ser").into_iter().map(Series::of).collect();
    for alike in series.chunk_by(|one, next| one.categories == next.categories) {
        parts.extend(table::parts(rows(alike), Some(1)));
    }
    parts
}

fn title(title: &Element) -> Line {
    let mut line = Line::default();
    for paragraph in title.all("p") {
        paragraph.all("t").into_iter().for_each(|run| line.push(&run.text, Face::Plain));
        line.space();
    }
    title.all("v").into_iter().for_each(|cached| line.push(&cached.text, Face::Plain));
    line
}

struct Series {
    name: String,
    categories: Points,
    values: Points,
}

impl Series {
    fn of(series: &Element) -> Self {
        let data = |names: [&str; 2]| {
            names.into_iter().find_map(|name| series.at(&[name])).map(points).unwrap_or_default()
        };
        let name = series.at(&["tx"]).and_then(|name| Some(name.all("v").first()?.text.clone()));
        Self {
            name: name.unwrap_or_else(|| "Value".to_owned()),
            categories: data(["cat", "xVal"]),
            values: data(["val", "yVal"]),
        }
    }
}

fn points(data: &Element) -> Points {
    let levels = data.all("lvl");
    let Some((inner, outer)) = levels.split_first() else { return level(data) };
    // An outer category, such as the year of four quarters, is stored at its first point only.
    let mut points = level(inner);
    for groups in outer.iter().take(2).map(|groups| level(groups)) {
        for (index, text) in &mut points {
            if let Some((_, group)) = groups.range(..=index).next_back() {
                *text = format!("{text} {}", crate::line::head(group, 100));
            }
        }
    }
    points
}

fn level(data: &Element) -> Points {
    let format = data.all("formatCode").first().map(|code| code.text.as_str());
    let point = |point: &Element| {
        let text = &point.at(&["v"])?.text;
        let shown = match (format, text.parse::<f64>()) {
            (Some(format), Ok(number)) if format.len() < 256 => shown(number, format),
            _ => text.clone(),
        };
        Some((point.attribute("idx")?.parse().ok()?, shown))
    };
    data.all("pt").into_iter().filter_map(point).collect()
}

fn shown(number: f64, format: &str) -> String {
    let date = ["yy", "mmm"].iter().find(|it| format.to_lowercase().contains(*it)).and_then(|_| {
        NaiveDate::from_ymd_opt(1899, 12, 30)?.checked_add_days(Days::new(number as u64))
    });
    date.map_or_else(|| number_format::apply(number, format), |date| date.to_string())
}

/// Periods head the columns, as they do in a statement.
fn rows(series: &[Series]) -> Vec<Vec<GridCell>> {
    let Some(Series { categories, .. }) = series.first() else { return Vec::new() };
    let is_over_time = !categories.is_empty()
        && categories.values().all(|name| is_period(name))
        && !series.iter().all(|one| is_period(&one.name));
    let mut rows: BTreeMap<u32, Vec<GridCell>> = BTreeMap::new();
    let mut put = |series: u32, point: u32, text: &str| {
        let (row, column) = if is_over_time { (series, point) } else { (point, series) };
        rows.entry(row).or_default().push(GridCell::new(text, column));
    };
    categories.iter().for_each(|(index, name)| put(0, u32::from(*index) + 1, name));
    for (number, one) in (1..).zip(series) {
        put(number, 0, &one.name);
        one.values.iter().for_each(|(index, value)| put(number, u32::from(*index) + 1, value));
    }
    rows.into_values().collect()
}
