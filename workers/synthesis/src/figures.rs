//! Numeric facts side by side: a period against the one a year before, a price against its last.

use briefwire_schemas::{ClaimId, Fact, Field};
use briefwire_text::period::Period;
use briefwire_text::quantity::{self, format_count, format_money};

use crate::material::{Material, period};

/// A fact whose value is a number.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub fact: &'a Fact,
    pub value: f64,
    /// Its source says "$41.5 billion", where a statement would give every million.
    is_rounded: bool,
}

/// A figure with the one that it is fairly compared to.
#[derive(Clone, Copy)]
pub struct Trend<'a> {
    pub now: Figure<'a>,
    pub before: Option<Figure<'a>>,
}

impl<'a> Figure<'a> {
    pub fn of(fact: &'a Fact) -> Option<Self> {
        Some(Self { fact, value: fact.value.number()?, is_rounded: false })
    }

    pub fn claim(self) -> ClaimId {
        self.fact.claim.clone()
    }

    pub fn label(self) -> &'a str {
        self.fact.qualifier.as_deref().unwrap_or_default()
    }

    pub fn currency(self) -> Option<&'a str> {
        self.fact.currency()
    }

    /// Such as "$41.5 billion" or "1,200".
    pub fn amount(self) -> String {
        match self.currency() {
            Some(currency) => format_money(self.value, currency),
            None => format_count(self.value),
        }
    }

    /// Such as " per user per month"; empty for a plain amount.
    pub fn cadence(self) -> String {
        let unit = self.fact.full_unit().unwrap_or_default();
        unit.split('/').skip(1).map(|per| format!(" per {per}")).collect()
    }

    /// Such as "fiscal 2025".
    pub fn when(self) -> Option<String> {
        period(self.fact).map(|period| period.words().trim_start_matches("the ").to_owned())
    }

    /// Such as " in fiscal 2025"; empty for an undated figure.
    pub fn during(self) -> String {
        match period(self.fact) {
            Some(date @ Period::Date(_)) => format!(" as of {}", date.words()),
            Some(other) => format!(" in {}", other.words()),
            None => String::new(),
        }
    }

    /// The year, and the quarter if it is one, of a figure that covers a span of time.
    pub fn span(self) -> Option<(i32, Option<u8>)> {
        match period(self.fact)? {
            Period::FiscalYear(year) | Period::Year(year) => Some((year, None)),
            Period::Quarter(year, quarter) => Some((year, Some(quarter))),
            _ => None,
        }
    }

    fn is_like(self, other: Self) -> bool {
        self.fact.full_unit() == other.fact.full_unit()
            && self.label().eq_ignore_ascii_case(other.label())
    }
}

impl Trend<'_> {
    /// In percent. There is none from a loss or to one.
    pub fn change(self) -> Option<f64> {
        let before = self.before?.value;
        (before > 0.0 && self.now.value > 0.0).then(|| (self.now.value / before - 1.0) * 100.0)
    }

    /// The size of the change. A rate from a rounded figure has no decimal to show.
    pub fn rate(self) -> Option<String> {
        let change = self.change()?;
        let is_rough = self.now.is_rounded || self.before?.is_rounded;
        Some(percent(if is_rough && change.abs() >= 1.0 { change.round() } else { change }))
    }

    pub fn formula(self) -> Option<String> {
        Some(format!("({} / {} - 1) * 100", self.now.value, self.before?.value))
    }

    pub fn claims(self) -> Vec<ClaimId> {
        let mut claims = vec![self.now.claim()];
        claims.extend(self.before.map(Figure::claim).filter(|id| id != &self.now.fact.claim));
        claims
    }
}

/// A percentage without its sign. Small ones keep a decimal.
pub fn percent(value: f64) -> String {
    let digits = format!("{:.*}", usize::from(value.abs() < 9.95), value.abs());
    format!("{}%", digits.trim_end_matches(".0"))
}

impl<'a> Material<'a> {
    fn figures(&self, field: Field) -> Vec<Figure<'a>> {
        let figures = self.facts(field).into_iter().filter_map(Figure::of);
        figures.map(|figure| Figure { is_rounded: self.is_rounded(figure), ..figure }).collect()
    }

    /// Whether its best quote gives it to three digits at most.
    fn is_rounded(&self, figure: Figure) -> bool {
        let evidence = self.claim(&figure.fact.claim).and_then(|claim| claim.evidence.first());
        let mut quoted = evidence.into_iter().flat_map(|evidence| quantity::find(&evidence.quote));
        quoted.any(|q| {
            q.scaled && (q.value - figure.value).abs() < 1.0 && q.precision * 1e3 > q.value
        })
    }

    pub fn figure(&self, field: Field) -> Option<Figure<'a>> {
        let current = self.figures(field).into_iter().filter(|figure| figure.fact.current);
        current.rev().filter(|f| f.label().is_empty()).max_by_key(|f| self.date_of(*f))
    }

    fn date_of(&self, figure: Figure) -> Option<chrono::NaiveDate> {
        self.date(self.claim(&figure.fact.claim)?)
    }

    /// The latest full year.
    pub fn year(&self, field: Field) -> Option<Trend<'a>> {
        self.latest(field, false)
    }

    /// The latest quarter, if it came after the latest full year.
    pub fn quarter(&self, field: Field) -> Option<Trend<'a>> {
        let year = |trend: Trend| trend.now.span().map(|(year, _)| year);
        self.latest(field, true).filter(|quarter| year(*quarter) > self.year(field).and_then(year))
    }

    fn latest(&self, field: Field, quarterly: bool) -> Option<Trend<'a>> {
        let all = self.figures(field);
        let fits = |figure: &&Figure| {
            figure.label().is_empty() && figure.span().is_some_and(|s| s.1.is_some() == quarterly)
        };
        // Of equals, the last is the maximum: reversed, that is the best claim.
        let now = *all.iter().rev().filter(fits).max_by_key(|figure| figure.span())?;
        Some(year_on_year(now, &all))
    }

    /// The newest comparison of revenue with a year before.
    pub fn momentum(&self) -> Option<Trend<'a>> {
        let trends = [self.quarter(Field::Revenue), self.year(Field::Revenue)];
        trends.into_iter().flatten().find(|trend| trend.change().is_some())
    }

    /// Revenue for the period of another figure.
    pub fn revenue_beside(&self, other: Figure) -> Option<Figure<'a>> {
        self.figures(Field::Revenue).into_iter().find(|revenue| {
            revenue.label().is_empty()
                && (&revenue.fact.unit, &revenue.fact.period)
                    == (&other.fact.unit, &other.fact.period)
        })
    }

    /// A year's profit as a percentage of the same year's revenue, with that revenue.
    pub fn margin(&self, profit: Figure) -> Option<(f64, Figure<'a>)> {
        let revenue = self.revenue_beside(profit)?;
        (revenue.value > 0.0).then(|| (profit.value / revenue.value * 100.0, revenue))
    }

    /// The segments of the latest year that has several, or else quarter, largest first.
    pub fn segments(&self) -> Vec<Trend<'a>> {
        let mut all = self.figures(Field::SegmentRevenue);
        all.retain(|figure| !figure.label().is_empty() && figure.span().is_some());
        let is_peer = |a: &Figure, b: &Figure| a.span() == b.span() && a.fact.unit == b.fact.unit;
        let has_peers = |a: &&Figure| all.iter().any(|b| is_peer(a, b) && !a.is_like(*b));
        let recency = |figure: &&Figure| figure.span().map(|(year, q)| (q.is_none(), year, q));
        let Some(latest) = all.iter().filter(has_peers).max_by_key(recency) else {
            return Vec::new();
        };
        let mut segments = distinct(all.iter().copied().filter(|f| is_peer(f, latest)));
        segments.sort_by(|a, b| b.value.total_cmp(&a.value));
        let total = self
            .figures(Field::Revenue)
            .into_iter()
            .find(|t| t.label().is_empty() && is_peer(t, latest));
        let segments =
            total.and_then(|total| breakdown(&segments, total.value)).unwrap_or(segments);
        segments.into_iter().map(|now| year_on_year(now, &all)).collect()
    }

    /// The plans of the newest price list, cheapest first, each with its last earlier price.
    pub fn prices(&self) -> Vec<Trend<'a>> {
        let mut all = self.figures(Field::Price);
        all.retain(|price| !price.label().is_empty() && price.currency().is_some());
        let source =
            |price: &Figure| Some(&self.claim(&price.fact.claim)?.evidence.first()?.source);
        let plans = |of: &Figure| all.iter().filter(|price| source(price) == source(of)).count();
        // A plan that a newer list dropped is still the newest of its name, so go by the list.
        let current = || all.iter().rev().filter(|price| price.fact.current);
        let Some(list) = current().max_by_key(|p| (plans(p) > 1, self.date_of(**p), plans(p)))
        else {
            return Vec::new();
        };
        let mut listed = distinct(current().rev().copied().filter(|p| source(p) == source(list)));
        listed.sort_by(|a, b| a.value.total_cmp(&b.value));
        let earlier = |now: Figure<'a>| {
            let is_earlier =
                |p: &Figure| self.date_of(*p).is_some_and(|d| Some(d) < self.date_of(now));
            let same_plan = all.iter().copied().filter(|price| price.is_like(now));
            same_plan.filter(is_earlier).max_by_key(|price| self.date_of(*price))
        };
        listed.into_iter().map(|now| Trend { now, before: earlier(now) }).collect()
    }
}

fn year_on_year<'a>(now: Figure<'a>, all: &[Figure<'a>]) -> Trend<'a> {
    let wanted = now.span().map(|(year, quarter)| (year - 1, quarter));
    let before = all.iter().copied().find(|other| other.is_like(now) && other.span() == wanted);
    Trend { now, before }
}

/// A company may split its revenue in several ways. This finds the finest that adds up to `total`.
fn breakdown<'a>(lines: &[Figure<'a>], total: f64) -> Option<Vec<Figure<'a>>> {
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

fn distinct<'a>(figures: impl Iterator<Item = Figure<'a>>) -> Vec<Figure<'a>> {
    let mut kept: Vec<Figure> = Vec::new();
    for figure in figures {
        if !kept.iter().any(|other| other.is_like(figure)) {
            kept.push(figure);
        }
    }
    kept
}

/// The trend that rose most, or with a negative `sign` fell most.
pub fn steepest<'a>(trends: &[Trend<'a>], sign: f64) -> Option<(Trend<'a>, f64)> {
    let changes = trends.iter().filter_map(|trend| Some((*trend, trend.change()?)));
    changes.filter(|(_, c)| c * sign >= 1.0).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}
