//! Revenue by segment, region or product. Lines of different splits overlap, so they stay apart.

use std::collections::BTreeMap;

use briefwire_domain::{Field, Sector};

use super::{Figure, Trend, distinct};
use crate::fact_base::FactBase;

pub const BY_SEGMENT: &str = "by segment";
/// For lines whose facts do not say which split they are of.
const BY_LINE: &str = "by line of business";

pub struct Split<'a> {
    /// Such as "by region".
    pub kind: &'a str,
    /// Of one period, largest first.
    pub lines: Vec<Trend<'a>>,
    /// The group's revenue for that period.
    pub total: Option<f64>,
}

impl<'a> FactBase<'a> {
    /// Each split for the latest year that has it, or else quarter. The segments come first.
    pub fn splits(&self) -> Vec<Split<'a>> {
        let mut kinds: BTreeMap<&str, Vec<Figure>> = BTreeMap::new();
        for line in self.figures(Field::SegmentRevenue) {
            let kind = line.fact.basis.as_deref().filter(|basis| basis.starts_with("by "));
            if !line.qualifier().is_empty() && line.fiscal_period().is_some() {
                kinds.entry(kind.unwrap_or(BY_LINE)).or_default().push(line);
            }
        }
        let mut splits: Vec<_> =
            kinds.into_iter().filter_map(|(kind, all)| self.split(kind, &all)).collect();
        splits.sort_by_key(|split| (split.kind != BY_SEGMENT, split.kind == BY_LINE));
        // Regions are often the segments too.
        let mut seen = Vec::new();
        splits.retain(|split| {
            let is_new = split.lines.iter().any(|line| !seen.contains(&line.now.value));
            seen.extend(split.lines.iter().map(|line| line.now.value));
            is_new
        });
        splits
    }

    /// The lines of the first split. A bank's or landlord's other splits are kinds of fee or rent.
    pub fn businesses(&self) -> Vec<Trend<'a>> {
        let is_ordinary = self.target.sector == Sector::General;
        let first = self.splits().into_iter().find(|split| is_ordinary || split.kind == BY_SEGMENT);
        first.map_or(Vec::new(), |split| split.lines)
    }

    fn split(&self, kind: &'a str, all: &[Figure<'a>]) -> Option<Split<'a>> {
        let is_peer = |a: &Figure, b: &Figure| a.period == b.period && a.fact.unit == b.fact.unit;
        let has_peers = |a: &&Figure| all.iter().any(|b| is_peer(a, b) && !a.is_like(*b));
        let recency = |figure: &&Figure| {
            figure
                .fiscal_period()
                .map(|it| (it.months == 12, it.year, it.last_month, it.months == 3))
        };
        let latest = all.iter().filter(has_peers).max_by_key(recency)?;
        let mut lines = distinct(all.iter().copied().filter(|line| is_peer(line, latest)));
        lines.sort_by(|a, b| b.value.total_cmp(&a.value));
        let mut totals = self.figures(Field::Revenue).into_iter();
        let total =
            totals.find(|it| it.qualifier().is_empty() && is_peer(it, latest)).map(|it| it.value);
        if kind == BY_LINE {
            lines = total.and_then(|total| adding_up(&lines, total)).unwrap_or(lines);
        }
        let lines = lines.into_iter().map(|now| self.year_on_year(now, all)).collect();
        Some(Split { kind, lines, total })
    }
}

/// The most lines that add up to `total`.
fn adding_up<'a>(lines: &[Figure<'a>], total: f64) -> Option<Vec<Figure<'a>>> {
    const MOST_LINES: usize = 16;
    // Loose enough for rounding, and too tight for lines of different splits to meet it by chance.
    const TOLERANCE: f64 = 5e-5;
    let chosen = |set: u32| {
        let numbered = lines.iter().take(MOST_LINES).enumerate();
        numbered.filter(move |(at, _)| set >> at & 1 == 1).map(|(_, line)| *line)
    };
    let adds_up = |set: &u32| {
        (chosen(*set).map(|line| line.value).sum::<f64>() - total).abs() <= total * TOLERANCE
    };
    let sets = (1..1_u32 << lines.len().min(MOST_LINES)).filter(|set| set.count_ones() > 1);
    sets.filter(adds_up).max_by_key(|set| set.count_ones()).map(|set| chosen(set).collect())
}
