//! What a chart shows. Each format draws it in its own way.

mod comparison;
mod prices;
mod revenue;
#[cfg(test)]
mod tests;
mod yearly;

use briefwire_domain::markdown::{Marked, mark};
use briefwire_domain::{ClaimKind, Draft, Fact, Field, SectionId, Sentence, SentenceKind};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::yearly::{Year, Yearly};

/// Draws the [`Chart::data`] that it is given as `part.chart`.
pub const TEMPLATE: &str = include_str!("../templates/chart.html");
/// Figures this close are one figure, rounded differently.
const ROUNDING: f64 = 0.005;

pub struct Chart<'a> {
    /// Columns along a time axis, or else bars beside their names.
    pub upright: bool,
    pub title: String,
    /// The unit, with the citation of every value.
    pub caption: Vec<Marked<'a>>,
    pub series: Vec<String>,
    pub groups: Vec<Group>,
}

#[derive(Serialize)]
pub struct Group {
    pub name: String,
    /// One for each series.
    pub points: Vec<Option<Point>>,
}

#[derive(Serialize)]
pub struct Point {
    pub value: f64,
    pub label: String,
}

pub fn of(section: SectionId, draft: &Draft) -> Option<Chart<'_>> {
    match section {
        SectionId::Financial | SectionId::Introduction => revenue::chart(draft),
        SectionId::Product => prices::chart(draft),
        _ => None,
    }
}

pub fn all(section: SectionId, draft: &Draft) -> Vec<Chart<'_>> {
    match section {
        SectionId::Comparison => comparison::charts(draft),
        _ => Vec::from_iter(of(section, draft)),
    }
}

impl Chart<'_> {
    /// For the templates that draw it.
    pub fn data(&self) -> Value {
        let (Self { upright, title, series, groups, .. }, (low, high)) = (self, self.range());
        json!({
            "upright": upright, "title": title, "alternative": self.alternative(),
            "series": series, "groups": groups, "low": low, "high": high,
        })
    }

    /// The ends of the axis, which always takes in zero.
    pub fn range(&self) -> (f64, f64) {
        let points = self.groups.iter().flat_map(|group| group.points.iter().flatten());
        points.fold((0.0, 0.0), |(low, high), point| (point.value.min(low), point.value.max(high)))
    }

    /// Every value in words, for a reader who cannot see the chart.
    pub fn alternative(&self) -> String {
        let series = self.series.iter().enumerate().map(|(position, name)| {
            let values = self.groups.iter().filter_map(|group| {
                Some(format!("{} {}", group.name, group.points.get(position)?.as_ref()?.label))
            });
            format!("{name}: {}.", values.collect::<Vec<_>>().join("; "))
        });
        let unit: String = self.caption.iter().map(|piece| piece.text.as_str()).collect();
        format!("Bar chart. {}, {unit}. {}", self.title, series.collect::<Vec<_>>().join(" "))
    }
}

#[derive(Clone, Copy)]
struct Figure<'a> {
    fact: &'a Fact,
    value: f64,
    unit: &'a str,
}

/// The quoted numbers of a field that no conflict puts in doubt, on one of the given bases.
fn figures<'a>(draft: &'a Draft, field: Field, bases: &[&str]) -> Vec<Figure<'a>> {
    let in_doubt = |fact: &Fact| {
        draft.conflicts.iter().any(|it| it.field == field && it.disputes(&fact.claim))
    };
    let comparable = |basis: &String| bases.iter().any(|known| known.eq_ignore_ascii_case(basis));
    (draft.facts.iter())
        .filter(|fact| fact.field == field && !in_doubt(fact))
        .filter(|fact| fact.basis.as_ref().is_none_or(comparable))
        .filter(|fact| draft.claim(&fact.claim).is_some_and(|claim| claim.kind == ClaimKind::Fact))
        .filter_map(|fact| {
            let value = fact.value.number().filter(|value| value.is_finite())?;
            Some(Figure { fact, value, unit: fact.unit.as_deref()? })
        })
        .collect()
}

/// The one figure that all of these give. A chart must not choose between values that differ.
fn agreed<'a>(mut figures: impl Iterator<Item = Figure<'a>>) -> Option<Figure<'a>> {
    let first = figures.next()?;
    figures
        .all(|other| (other.value - first.value).abs() <= ROUNDING * first.value.abs())
        .then_some(first)
}

fn caption<'a>(text: String, drawn: &[Figure], draft: &'a Draft) -> Vec<Marked<'a>> {
    let claims = drawn.iter().map(|figure| figure.fact.claim.clone()).collect();
    mark(&[Sentence::new(SentenceKind::Fact, text, claims)], &draft.claims)
}

/// With thousands apart and a true minus sign.
pub fn number(value: f64, decimals: usize) -> String {
    let digits = briefwire_text::quantity::grouped(value.abs(), decimals);
    if value < 0.0 { format!("−{digits}") } else { digits }
}
