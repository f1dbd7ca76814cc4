//! A fact with who says it and when it was true.

use briefwire_schemas::{Claim, Fact, FactValue, Field, Finding, Source, Topic};
use briefwire_text::names::is_legal_form;
use briefwire_text::period::Period;
use briefwire_text::prose;
use chrono::NaiveDate;

use crate::trust;

pub(super) struct Witness<'a> {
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

pub(super) fn all<'a>(findings: &'a [Finding], sources: &'a [Source]) -> Vec<Witness<'a>> {
    let of =
        |(index, finding): (usize, &'a Finding)| {
            finding.facts.iter().enumerate().map(move |(place, fact)| {
                Witness::new((index, place), fact, &finding.claim, sources)
            })
        };
    findings.iter().enumerate().flat_map(of).collect()
}

/// The strongest source that `claim` quotes, with its rank; among equals, the first.
pub(super) fn strongest<'a>(claim: &Claim, sources: &'a [Source]) -> Option<(u8, &'a Source)> {
    let quoted = claim
        .evidence
        .iter()
        .filter_map(|evidence| sources.iter().find(|source| source.id == evidence.source));
    quoted
        .map(|source| (trust::rank_for(claim, source), source))
        .rev()
        .max_by_key(|(rank, _)| *rank)
}

pub(super) fn is_many_valued(field: Field) -> bool {
    use Field::*;
    matches!(
        field,
        Product
            | Competitor
            | Investor
            | Founder
            | Director
            | Executive
            | Acquisition
            | FundingRound
    )
}

/// What never changes, so that two values cannot both be right.
pub(super) fn is_fixed(field: Field) -> bool {
    field == Field::Founded
}

impl<'a> Witness<'a> {
    fn new(place: (usize, usize), fact: &'a Fact, claim: &'a Claim, sources: &'a [Source]) -> Self {
        let strongest = strongest(claim, sources);
        let source = strongest.map(|(_, source)| source);
        let period = fact.period.as_deref().and_then(|period| period.parse().ok());
        let published = source.and_then(|source| source.published);
        let is_named_date = matches!(period, Some(Period::Date(_) | Period::Month(..)));
        // Guidance for each period is a series of its own, whose newest value is the last one given.
        let is_guidance = fact.field == Field::Guidance;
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
        let words = |phrase: Option<&str>, filler: &[&str]| {
            let words = prose::words(phrase.unwrap_or_default())
                .filter(|word| !filler.contains(&word.as_str()));
            words.filter(|word| !prose::is_function_word(word)).collect::<Vec<_>>().join(" ")
        };
        let is_measured = fact.value.number().is_some()
            && !matches!(
                fact.field,
                Field::Employees | Field::Customers | Field::Users | Field::Founded | Field::Rating
            );
        let series = Series {
            is_ours: claim.topic == Topic::OurCompany,
            field: fact.field,
            qualifier: words(fact.qualifier.as_deref(), &["plan", "tier", "edition", "segment"]),
            unit: words(
                fact.full_unit().as_deref().filter(|_| is_measured),
                &["user", "seat", "member", "month"],
            ),
            basis: words(fact.basis.as_deref().filter(|basis| is_adjusted(basis)), &[]),
            length,
            horizon: period.filter(|_| is_guidance),
        };
        Self {
            place,
            fact,
            claim,
            source,
            rank: strongest.map_or(0, |(rank, _)| rank),
            period,
            date,
            series,
        }
    }

    pub fn is_internal(&self) -> bool {
        self.source.is_some_and(|source| source.source_type.is_private())
    }

    /// Whether both give one value, allowing for rounding and for ways of writing a name.
    pub fn agrees(&self, other: &Self) -> bool {
        match (&self.fact.value, &other.fact.value) {
            (a, b) if self.fact.field == Field::Founded => year_of(a) == year_of(b),
            (FactValue::Number(a), FactValue::Number(b)) if self.fact.field == Field::Price => {
                a == b
            }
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
    let words = |name: &str| -> Vec<String> {
        let is_filler = |word: &String| {
            is_legal_form(word)
                || ["jr", "sr", "ii", "iii", "mr", "ms", "mrs", "dr", "the"]
                    .contains(&word.as_str())
        };
        prose::words(name).filter(|word| !is_filler(word)).collect()
    };
    match field {
        // Given names vary in spelling and length; a surname with an initial does not.
        Field::Ceo | Field::Cfo | Field::Founder | Field::Executive | Field::Director => {
            let (a, b) = (words(a), words(b));
            let initials = |name: &[String]| {
                name.iter().rev().skip(1).filter_map(|word| word.chars().next()).collect::<Vec<_>>()
            };
            let (first, second) = (initials(&a), initials(&b));
            let is_nickname = |x: &[String], y: &[String]| {
                x.first().zip(y.first()).is_some_and(|(x, y)| {
                    matches!(
                        (x.as_str(), y.as_str()),
                        ("bill", "william")
                            | ("bob", "robert")
                            | ("dick", "richard")
                            | ("tony", "anthony")
                            | ("ted", "edward")
                            | ("liz" | "beth", "elizabeth")
                    )
                })
            };
            let shares_initial = first.iter().any(|initial| second.contains(initial))
                || first.is_empty()
                || second.is_empty();
            let is_office = matches!(field, Field::Ceo | Field::Cfo);
            let same_start = a
                .first()
                .zip(b.first())
                .is_some_and(|(x, y)| x.chars().zip(y.chars()).take(2).all(|(p, q)| p == q));
            a.last() == b.last()
                && (shares_initial && (is_office || same_start)
                    || is_nickname(&a, &b)
                    || is_nickname(&b, &a))
        }
        // An address may give the street, the city or the state; the city is what they share.
        Field::Headquarters => {
            let city = |place: &str| {
                words(
                    place
                        .split(',')
                        .find(|part| !part.contains(|c: char| c.is_ascii_digit()))
                        .unwrap_or(place),
                )
            };
            let holds = |whole: &str, part: &str| {
                city(part)
                    .iter()
                    .filter(|word| *word != "city")
                    .all(|word| words(whole).contains(word))
            };
            holds(a, b) || holds(b, a)
        }
        _ => words(a) == words(b),
    }
}
