//! Figures from the SEC's company facts, which repeat each period once for every filing that has it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use briefwire_evidence::Entry;
use briefwire_schemas::{ContextRole, Field, Format, Sector, Span};
use briefwire_text::currency;
use briefwire_text::period::{fiscal_year, months_between};
use briefwire_text::prose::{after, span_in};
use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::found::{self, Found, Witness};
use super::reporting::month_of_end;
use super::source::FigureSource;
use super::tags::{self, TAXONOMIES};
use super::vocabulary::{Measure, is_inexact};
use crate::calendar::Cover;

/// Older observations are not worth quoting.
const MAX_YEARS: i64 = 11;
/// One of the last annual reports may be filed under the wrong year.
const REPORTS_ASKED: usize = 3;
const ANNUAL_FORMS: [&str; 3] = ["10-K", "20-F", "40-F"];
/// Other forms, such as proxy statements, repeat figures carelessly.
const INTERIM_FORMS: [&str; 2] = ["10-Q", "6-K"];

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

impl Filed<'_> {
    fn is_on(&self, forms: &[&str]) -> bool {
        forms.iter().any(|form| self.form.starts_with(form))
    }

    fn is_year(&self) -> bool {
        self.is_on(&ANNUAL_FORMS)
            && self.start.is_some_and(|start| months_between(start, self.end) == 12)
    }
}

/// Each text is a slice of the document, so that it can be quoted.
struct Observation<'a> {
    measure: &'static Measure,
    /// The concept's place among those of its measure.
    rank: usize,
    concept: &'a str,
    currency: &'a str,
    text: &'a str,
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
    let document = &entry.document;
    let is_record =
        document.format == Format::Json && after(&document.text, 0, 200).contains("\"cik\"");
    is_record.then(|| serde_json::from_str(&document.text).ok())?
}

pub(super) fn profile(entry: &Entry) -> Option<Profile> {
    let Some(file) = parse::<CompanyFacts>(entry) else {
        let day = format!("2024{}", parse::<Submissions>(entry)?.year_end);
        let end = NaiveDate::parse_from_str(&day, "%Y%m%d").ok()?;
        return Some(Profile { year_end_month: Some(month_of_end(end)), ..Profile::default() });
    };
    let of = |field| observations(&file, Measure::of(field).into_iter());
    let mut years = of(Field::NetIncome);
    years.extend(of(Field::Revenue));
    let mut reports = BTreeMap::new();
    for Filed { end, fy, filed, .. } in
        years.iter().map(|one| &one.seen).filter(|seen| seen.is_year())
    {
        let newest = reports.entry(*filed).or_insert((*end, *fy));
        *newest = (*end, *fy).max(*newest);
    }
    let last = reports.values().map(|(end, _)| *end).max()?;
    let votes = Vec::from_iter(
        reports
            .values()
            .rev()
            .take(REPORTS_ASKED)
            .filter_map(|(end, named)| Some((*named)? < fiscal_year(*end))),
    );
    let is_reported = |field| of(field).iter().any(|one| one.seen.end == last);
    Some(Profile {
        year_end_month: Some(month_of_end(last)),
        names_years_by_start: Some(2 * votes.iter().filter(|vote| **vote).count() > votes.len()),
        sector: (is_reported(Field::NetInterestIncome) && is_reported(Field::Deposits))
            .then_some(Sector::Bank),
    })
}

pub(super) fn read(source: &FigureSource) -> Vec<Found> {
    let file = parse::<CompanyFacts>(source.entry)
        .filter(|it| crate::voice::is_target(source.target, &it.name));
    let Some(file) = file else { return Vec::new() };
    let mut all = observations(&file, Measure::in_sector(source.target.sector));
    let Some(newest) = all.iter().map(|one| one.seen.end).max() else { return Vec::new() };
    all.retain(|one| (newest - one.seen.end).num_days() <= MAX_YEARS * 366);
    let currency = reporting_currency(&all);
    all.retain(|one| Some(one.currency) == currency);

    let mut last_used = BTreeMap::new();
    let mut by_period = BTreeMap::<_, Vec<_>>::new();
    for one in &all {
        let last = last_used.entry(one.concept).or_insert(None);
        *last = one.seen.filed.max(*last);
        let field = one.measure.field;
        if let Some(dated) =
            tags::dated(field, one.seen.start, one.seen.end, source.calendar, &Cover::default())
        {
            by_period.entry((field, dated.period, dated.months)).or_default().push((dated, one));
        }
    }
    let rents = observations(&file, Measure::of(Field::RentalIncome).into_iter());
    let read = |copies: Vec<(_, &Observation)>| {
        let latest = copies.iter().map(|(_, one)| one.seen.filed).max()?;
        // A concept that the filer has given up misses the restatements since.
        let (dated, best) = copies.into_iter().min_by_key(|(_, one)| {
            (last_used.get(one.concept) < Some(&latest), one.rank, Reverse(one.seen.filed))
        })?;
        let value = best.value()?;
        // Rent is no revenue from a contract with a customer, so a landlord's is only a small part.
        let is_rent = |it: &Observation| {
            (it.seen.start, it.seen.end) == (best.seen.start, best.seen.end)
                && it.value() > Some(value)
        };
        if best.measure.field == Field::Revenue
            && is_inexact(best.concept)
            && rents.iter().any(is_rent)
        {
            return None;
        }
        let at = |part| -> Span { span_in(source.text, part) };
        let figure = found::figure(
            best.measure.field,
            best.measure.name,
            dated,
            value,
            best.currency,
            at(best.seen.val.get()),
        );
        Some(Found {
            reported: best.seen.filed,
            context: vec![
                (ContextRole::Heading, at(best.concept)),
                (ContextRole::Scale, at(best.currency)),
            ],
            ..source.found(figure, Witness::Registry, at(best.text))
        })
    };
    by_period.into_values().filter_map(read).collect()
}

impl Observation<'_> {
    fn value(&self) -> Option<rust_decimal::Decimal> {
        self.seen.val.get().parse().ok()
    }
}

fn observations<'a>(
    file: &CompanyFacts<'a>,
    measures: impl Iterator<Item = &'static Measure>,
) -> Vec<Observation<'a>> {
    let mut found = Vec::new();
    for (measure, (rank, name)) in
        measures.flat_map(|it| it.concepts.iter().enumerate().map(move |concept| (it, concept)))
    {
        let tagged =
            TAXONOMIES.iter().filter_map(|taxonomy| file.facts.get(taxonomy)?.get_key_value(name));
        for (&concept, &raw) in tagged {
            let Ok(Concept { units }) = serde_json::from_str(raw.get()) else { continue };
            for (currency, list) in units.into_iter().filter(|(unit, _)| currency::is_code(unit)) {
                let list: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
                found.extend(list.into_iter().map(RawValue::get).filter_map(|text| {
                    let seen: Filed = serde_json::from_str(text).ok()?;
                    (seen.is_on(&ANNUAL_FORMS) || seen.is_on(&INTERIM_FORMS))
                        .then_some(Observation { measure, rank, concept, currency, text, seen })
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
