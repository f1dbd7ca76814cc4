//! A landscape's companies side by side. Only figures of one measure and currency share a chart.

use briefwire_domain::comparison::{Cell, Metric};
use briefwire_domain::markdown::{mark, one_line};
use briefwire_domain::{Draft, Sentence, SentenceKind};

use super::{Chart, Group, Point, number};

/// More would not fit on a page.
const MOST_BARS: usize = 25;

pub fn charts(draft: &Draft) -> Vec<Chart<'_>> {
    let charted =
        [Metric::Scale, Metric::Growth, Metric::Margin, Metric::Headcount, Metric::Pricing];
    charted.into_iter().filter_map(|metric| chart(metric, draft)).collect()
}

fn chart(metric: Metric, draft: &Draft) -> Option<Chart<'_>> {
    let cells =
        draft.comparison.iter().filter_map(|row| Some((&row.company, row.cells.get(&metric)?)));
    let mut drawn = Vec::from_iter(
        cells
            .filter(|(_, cell)| cell.is_comparable())
            .filter_map(|(name, cell)| Some((cell.value?, name, cell))),
    );
    drawn.sort_by(|a, b| b.0.total_cmp(&a.0));
    drawn.truncate(MOST_BARS);
    let [(highest, _, first), _, ..] = drawn[..] else { return None };
    let (scale, scale_word) = [(1e9, " billion"), (1e6, " million")]
        .into_iter()
        .find(|(size, _)| highest >= *size)
        .unwrap_or((1.0, ""));
    let unit = first.unit.as_deref().and_then(|unit| unit.split('/').next());
    let unit = unit.filter(|unit| !unit.contains(char::is_lowercase));
    let group = |&(value, name, cell): &(f64, &String, &Cell)| {
        let shown = value / scale;
        let decimals = match metric {
            Metric::Pricing if shown.fract() == 0.0 => 0,
            Metric::Pricing => 2,
            Metric::Growth | Metric::Margin => usize::from(shown.abs() < 9.95),
            _ if scale == 1.0 => 0,
            _ if shown.abs() < 1.0 => 3,
            _ => 1,
        };
        let point = Point { value: shown, label: number(shown, decimals) };
        Group {
            name: format!("{}, {}", one_line(name), cell.period.as_deref().unwrap_or("undated")),
            points: vec![Some(point)],
        }
    };
    let rest = match draft.comparison.len() - drawn.len() {
        0 => String::new(),
        left_out => format!("; {left_out} of {} not shown", draft.comparison.len()),
    };
    let unit = format!("{}{scale_word}", unit.unwrap_or_default());
    let unit = if unit.is_empty() { unit } else { format!(", in {}", unit.trim()) };
    let claims = drawn.iter().flat_map(|(.., cell)| cell.sentence.claims.clone()).collect();
    let caption =
        Sentence::new(SentenceKind::Fact, format!("{}{unit}{rest}", first.measure), claims);
    (highest > 0.0).then(|| Chart {
        upright: false,
        title: metric.label().to_owned(),
        caption: mark(&[caption], &draft.claims),
        series: vec![metric.label().to_owned()],
        groups: drawn.iter().map(group).collect(),
    })
}
