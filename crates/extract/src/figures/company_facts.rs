//! Figures from the SEC's company facts, which repeat each period once for every filing that has it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::repeat;

use briefwire_domain::{ContextRole, Field, Sector};
use briefwire_evidence::Entry;
use briefwire_text::currency;
use briefwire_text::period::{fiscal_year, month_of_end, months_between};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::span_in;
use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::found::{Found, Origin, Printed};
use super::tags::{self, TAXONOMIES};
use super::vocabulary::{Measure, OTHER_STREAMS, is_inexact};
use crate::reading::{Corpus, Reading};

/// Older observations are not worth quoting.
const MAX_YEARS: i64 = 11;
/// One of the last annual reports may be filed under the wrong year.
const REPORTS_ASKED: usize = 3;
const ANNUAL_FORMS: Phrases = "10-k|10-kt|10-k405|10-ksb|20-f|40-f";
/// Other forms, such as proxy statements, repeat figures carelessly.
const INTERIM_FORMS: Phrases = "10-q|10-qt|10-qsb|6-k";

#[derive(Deserialize)]
struct CompanyFacts<'a> {
    #[serde(rename = "entityName")]
    name: String,
    #[serde(borrow)]
    facts: BTreeMap<&'a str, BTreeMap<&'a str, &'a RawValue>>,
}

#[derive(Deserialize)]
struct Concept<'a> {
    /// A list for each unit, or `{}` for an empty one.
    #[serde(borrow)]
    units: BTreeMap<&'a str, &'a RawValue>,
}

#[derive(Deserialize)]
struct Filed<'a> {
    start: Option<NaiveDate>,
    end: NaiveDate,
    #[serde(borrow)]
    val: &'a RawValue,
    /// The fiscal year of the report, whichever year the value is for.
    fy: Option<i32>,
    form: String,
    filed: Option<NaiveDate>,
}

/// Each text is a slice of the document, so that it can be quoted.
struct Observation<'a> {
    measure: &'static Measure,
    /// The concept's place among those of its measure.
    rank: usize,
    concept: &'a str,
    currency: &'a str,
    text: &'a str,
    value: Decimal,
    seen: Filed<'a>,
}

/// What the SEC's records show of how a company reports.
#[derive(Default)]
pub(super) struct Profile {
    pub year_end_month: Option<u32>,
    pub names_years_by_start: Option<bool>,
    pub sector: Option<Sector>,
}

/// The start of the SEC's list of a company's filings.
#[derive(Deserialize)]
struct Submissions {
    /// As `MMDD`.
    #[serde(rename = "fiscalYearEnd")]
    year_end: String,
}

fn parse<'a, T: Deserialize<'a>>(entry: &'a Entry) -> Option<T> {
    entry.is_sec_record().then(|| serde_json::from_str(&entry.document.text).ok())?
}

pub(super) fn profile(entry: &Entry) -> Option<Profile> {
    let Some(file) = parse::<CompanyFacts>(entry) else {
        let day = format!("2024{}", parse::<Submissions>(entry)?.year_end);
        let end = NaiveDate::parse_from_str(&day, "%Y%m%d").ok()?;
        return Some(Profile { year_end_month: Some(month_of_end(end)), ..Profile::default() });
    };
    let of = |field| observations(&file, Measure::of(field));
    // For each annual report, its newest year and the name that it gives that year.
    let mut reports = BTreeMap::new();
    for Observation { seen, .. } in of(Field::NetIncome).into_iter().chain(of(Field::Revenue)) {
        let months = seen.start.map(|start| months_between(start, seen.end));
        if seen.form.opens_with(ANNUAL_FORMS) && months == Some(12) {
            let newest = reports.entry(seen.filed).or_insert((seen.end, seen.fy));
            *newest = (seen.end, seen.fy).max(*newest);
        }
    }
    let last = reports.values().map(|(end, _)| *end).max()?;
    let asked = reports.values().rev().take(REPORTS_ASKED);
    let votes =
        asked.filter_map(|(end, named)| Some(if (*named)? < fiscal_year(*end) { 1 } else { -1 }));
    let is_reported = |field| of(field).iter().any(|one| one.seen.end == last);
    Some(Profile {
        year_end_month: Some(month_of_end(last)),
        names_years_by_start: Some(votes.sum::<i32>() > 0),
        sector: (is_reported(Field::NetInterestIncome) && is_reported(Field::Deposits))
            .then_some(Sector::Bank),
    })
}

pub(super) fn read<'a>(corpus: &Corpus, document: &'a Reading) -> Option<Vec<Found<'a>>> {
    let file = parse::<CompanyFacts>(document.entry).filter(|file| corpus.is(&file.name))?;
    let mut all = observations(&file, Measure::in_sector(corpus.target.sector));
    let newest = all.iter().map(|one| one.seen.end).max()?;
    all.retain(|one| (newest - one.seen.end).num_days() <= MAX_YEARS * 366);
    let currency = reporting_currency(&all)?;

    let mut last_used = BTreeMap::new();
    let mut by_period = BTreeMap::<_, Vec<_>>::new();
    for one @ Observation { measure, seen, .. } in all.iter().filter(|it| it.currency == currency) {
        let last = last_used.entry(one.concept).or_insert(None);
        *last = seen.filed.max(*last);
        if let Some(dated) = tags::dated(measure.field, seen.start, seen.end, &document.cover) {
            by_period
                .entry((measure.field, dated.period, dated.months))
                .or_default()
                .push((dated, one));
        }
    }
    let (streams, profits) =
        (observations(&file, [&OTHER_STREAMS]), observations(&file, Measure::of(Field::NetIncome)));
    let read = |copies: Vec<(_, &Observation)>| {
        let latest = copies.iter().map(|(_, one)| one.seen.filed).max()?;
        // A concept that the filer has given up misses the restatements since.
        let (dated, best) = copies.into_iter().min_by_key(|(_, one)| {
            (last_used.get(one.concept) < Some(&latest), one.rank, Reverse(one.seen.filed))
        })?;
        let Observation { measure, concept, currency, text, value, ref seen, .. } = *best;
        let exceeds = |others: &[Observation], bound: Decimal| {
            others.iter().any(|it| {
                (it.seen.start, it.seen.end, it.currency) == (seen.start, seen.end, currency)
                    && it.value > bound
            })
        };
        // A profit above it gives away a stream that has a tag of the filer's own.
        let is_part = measure.field == Field::Revenue
            && is_inexact(concept)
            && (exceeds(&streams, value / Decimal::from(4)) || exceeds(&profits, value));
        let at = |part| span_in(document.text, part);
        let printed = Printed { value, currency, cell: at(seen.val.get()), quote: at(text) };
        let found =
            Found::new(document, Origin::Registry, (measure.field, measure.name), dated, printed);
        let context = vec![(ContextRole::Heading, at(concept)), (ContextRole::Scale, at(currency))];
        (!is_part).then_some(Found { reported: seen.filed, context, ..found })
    };
    Some(by_period.into_values().filter_map(read).collect())
}

fn observations<'a>(
    file: &CompanyFacts<'a>,
    measures: impl IntoIterator<Item = &'static Measure>,
) -> Vec<Observation<'a>> {
    let mut found = Vec::new();
    let concepts = measures.into_iter().flat_map(|it| it.concepts.iter().zip(0..).zip(repeat(it)));
    for ((name, rank), measure) in concepts {
        let tagged =
            TAXONOMIES.iter().filter_map(|taxonomy| file.facts.get(taxonomy)?.get_key_value(name));
        for (&concept, &raw) in tagged {
            let Ok(Concept { units }) = serde_json::from_str(raw.get()) else { continue };
            for (currency, list) in units.into_iter().filter(|(unit, _)| currency::is_code(unit)) {
                let list: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
                found.extend(list.into_iter().map(RawValue::get).filter_map(|text| {
                    let seen: Filed = serde_json::from_str(text).ok()?;
                    let value = seen
                        .val
                        .get()
                        .parse()
                        .ok()
                        .filter(briefwire_text::quantity::is_an_amount)?;
                    let is_report =
                        [ANNUAL_FORMS, INTERIM_FORMS].iter().any(|it| seen.form.opens_with(it));
                    let one = Observation { measure, rank, concept, currency, text, value, seen };
                    is_report.then_some(one)
                }));
            }
        }
    }
    found
}

/// The currency of the newest results. A translation for convenience covers fewer periods.
fn reporting_currency<'a>(all: &[Observation<'a>]) -> Option<&'a str> {
    let mut uses = BTreeMap::<&str, (Option<NaiveDate>, usize)>::new();
    for one in all {
        let (newest, count) = uses.entry(one.currency).or_default();
        *newest = one.seen.start.map(|_| one.seen.end).max(*newest);
        *count += 1;
    }
    let best = uses.into_iter().max_by_key(|(currency, used)| (*used, *currency != "USD"));
    best.map(|(currency, _)| currency)
}
