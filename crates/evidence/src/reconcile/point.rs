//! A fact with who says it and when it was true.

use briefwire_domain::Field::*;
use briefwire_domain::{Claim, Fact, FactValue, Field, Finding, Source, Topic};
use briefwire_text::names::is_legal_form;
use briefwire_text::period::Period;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose;
use chrono::NaiveDate;

use crate::trust;

pub(super) struct DataPoint<'a> {
    /// The index of the finding, and of the fact in it.
    pub place: (usize, usize),
    pub fact: &'a Fact,
    pub claim: &'a Claim,
    /// The strongest source of the claim; none for an estimate.
    pub source: Option<&'a Source>,
    pub rank: u8,
    pub period: Option<Period>,
    /// When it was true, or failing that when it was published.
    pub date: Option<NaiveDate>,
    pub series: Series,
}

/// Facts of one series are values of the same thing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Series {
    pub is_ours: bool,
    pub field: Field,
    qualifier: String,
    unit: String,
    basis: String,
    /// In months, for a result; a year's and a quarter's are not comparable.
    length: u8,
    horizon: Option<Period>,
}

pub(super) fn all<'a>(findings: &'a [Finding], sources: &'a [Source]) -> Vec<DataPoint<'a>> {
    let mut all = Vec::new();
    for (index, Finding { claim, facts, .. }) in findings.iter().enumerate() {
        all.extend(
            facts.iter().zip(0..).map(|(it, at)| DataPoint::new((index, at), it, claim, sources)),
        );
    }
    all
}

/// The strongest source that `claim` quotes, with its rank; among equals, the first.
pub(super) fn strongest<'a>(claim: &Claim, sources: &'a [Source]) -> Option<(u8, &'a Source)> {
    let quoted =
        claim.evidence.iter().filter_map(|quote| sources.iter().find(|it| it.id == quote.source));
    quoted.map(|it| (trust::rank_for(claim, it), it)).rev().max_by_key(|(rank, _)| *rank)
}

pub(super) fn is_many_valued(field: Field) -> bool {
    let is_person = matches!(field, Founder | Director | Executive);
    is_person || matches!(field, Product | Competitor | Investor | Acquisition | FundingRound)
}

/// What never changes, so that two values cannot both be right.
pub(super) fn is_fixed(field: Field) -> bool {
    field == Founded
}

impl<'a> DataPoint<'a> {
    fn new(place: (usize, usize), fact: &'a Fact, claim: &'a Claim, sources: &'a [Source]) -> Self {
        let (rank, source) = strongest(claim, sources).unzip();
        let period = fact.period.as_deref().and_then(|period| period.parse().ok());
        let published = source.and_then(|source| source.published);
        let is_named_date = matches!(period, Some(Period::Date(_) | Period::Month(..)));
        // Guidance for each period is a series of its own, whose newest value is the last one given.
        let is_guidance = fact.field == Guidance;
        let date = match period.and_then(last_day) {
            _ if is_guidance => published.or(claim.as_of),
            Some(end) if is_named_date || fact.field.is_flow() => Some(end),
            // A fiscal year may end well before the calendar year that it is named for.
            Some(end) => {
                claim.as_of.or(Some(published.map_or(end, |published| published.min(end))))
            }
            None => claim.as_of.or(published),
        };
        let length = match period {
            _ if !fact.field.is_flow() => 0,
            Some(Period::Quarter(..)) => 3,
            Some(Period::Half(..)) => 6,
            Some(Period::Date(_) | Period::Month(..)) => 1,
            _ => 12,
        };
        let words = |phrase: Option<&str>, fillers| {
            let all = prose::words(phrase.unwrap_or_default());
            Vec::from_iter(all.filter(|it| !it.is(fillers) && !prose::is_function_word(it)))
                .join(" ")
        };
        let is_count = matches!(fact.field, Employees | Customers | Users | Founded | Rating);
        let unit = fact.full_unit().filter(|_| fact.value.number().is_some() && !is_count);
        let series = Series {
            is_ours: claim.topic == Topic::OurCompany,
            field: fact.field,
            qualifier: words(fact.qualifier.as_deref(), "plan|tier|edition|segment"),
            unit: words(unit.as_deref(), "user|seat|member|month"),
            basis: words(fact.basis.as_deref().filter(|basis| is_adjusted(basis)), ""),
            length,
            horizon: period.filter(|_| is_guidance),
        };
        Self { place, fact, claim, source, rank: rank.unwrap_or(0), period, date, series }
    }

    pub fn is_internal(&self) -> bool {
        self.source.is_some_and(|source| source.source_type.is_private())
    }

    /// Whether both give one value, allowing for rounding and for ways of writing a name.
    pub fn agrees(&self, other: &Self) -> bool {
        match (&self.fact.value, &other.fact.value) {
            (a, b) if self.fact.field == Founded => year_of(a) == year_of(b),
            (FactValue::Number(a), FactValue::Number(b)) if self.fact.field == Price => a == b,
            (FactValue::Number(a), FactValue::Number(b)) => rounds_to(*a, *b) || rounds_to(*b, *a),
            (FactValue::Text(a), FactValue::Text(b)) => same_name(self.fact.field, a, b),
            _ => false,
        }
    }

    /// Whether both speak of one time: one fiscal period, or dates less than a year apart.
    pub fn is_contemporary(&self, other: &Self) -> bool {
        match self.date.zip(other.date) {
            _ if is_fixed(self.fact.field) => true,
            _ if self.fact.field.is_flow() => {
                self.date == other.date && self.period.is_some() == other.period.is_some()
            }
            Some((a, b)) => (a - b).num_days().abs() < 365,
            None => true,
        }
    }
}

/// A basis on which a figure is another figure than the reported one.
fn is_adjusted(basis: &str) -> bool {
    pattern!(r"(?i)constant|organic|adjusted|non-gaap|pro forma|\blow|\bhigh|billed")
        .is_match(basis)
}

fn last_day(period: Period) -> Option<NaiveDate> {
    let (year, month) = match period {
        Period::Date(date) => return Some(date),
        Period::Month(year, month) => (year, month),
        Period::Quarter(year, quarter) => (year, u32::from(quarter) * 3),
        Period::Half(year, half) => (year, u32::from(half) * 6),
        Period::FiscalYear(year) | Period::Year(year) => (year, 12),
    };
    NaiveDate::from_ymd_opt(year, month, 28)
}

fn year_of(value: &FactValue) -> Option<i32> {
    match value {
        FactValue::Number(year) => Some(*year as i32),
        FactValue::Text(date) => date.parse().ok().map(Period::year),
    }
}

/// Whether `round` is `exact` with fewer digits, and close enough to be the same figure.
fn rounds_to(exact: f64, round: f64) -> bool {
    let mut step = 0.01;
    while step < round.abs() && ((round / (step * 10.0)).round() * step * 10.0 - round).abs() < 1e-6
    {
        step *= 10.0;
    }
    (exact - round).abs() <= (step / 2.0).min(exact.abs() * 0.02)
}

fn same_name(field: Field, a: &str, b: &str) -> bool {
    let words = |name: &str| {
        let is_filler = |it: &str| is_legal_form(it) || it.is("jr|sr|ii|iii|mr|ms|mrs|dr|the");
        Vec::from_iter(prose::words(name).filter(|word| !is_filler(word)))
    };
    // An address may give the street, the city or the state; the city is what they share.
    let holds_city = |whole: &str, place: &str| {
        let city = place.split(',').find(|part| !part.contains(|c: char| c.is_ascii_digit()));
        words(city.unwrap_or(place)).iter().all(|it| it == "city" || words(whole).contains(it))
    };
    match field {
        Ceo | Cfo => same_person(&words(a), &words(b), 0),
        Founder | Executive | Director => same_person(&words(a), &words(b), 2),
        Headquarters => holds_city(a, b) || holds_city(b, a),
        _ => words(a) == words(b),
    }
}

/// Given names vary in spelling and length; a surname with an initial does not. Where several
/// people may hold a post, their first names must also share so many `letters`.
fn same_person(a: &[String], b: &[String], letters: usize) -> bool {
    const NICKNAMES: Phrases = "bill william|bob robert|dick richard|tony anthony|ted edward|\
        liz elizabeth|beth elizabeth";
    let (Some(x), Some(y)) = (a.first(), b.first()) else { return false };
    let [ours, theirs] =
        [a, b].map(|name| Vec::from_iter(name.iter().rev().skip(1).map(|it| it.chars().next())));
    let shares_initial =
        ours.is_empty() || theirs.is_empty() || ours.iter().any(|it| theirs.contains(it));
    let same_start = x.chars().zip(y.chars()).take(letters).all(|(p, q)| p == q);
    let is_nickname = format!("{x} {y}").is(NICKNAMES) || format!("{y} {x}").is(NICKNAMES);
    a.last() == b.last() && (shares_initial && same_start || is_nickname)
}
