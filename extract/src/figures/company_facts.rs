//! Figures from the SEC's company facts, which repeat each period once for every filing that has it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use briefwire_schemas::{ContextRole, Evidence, Field};
use chrono::{Datelike, Days, NaiveDate};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::xbrl::{CONCEPTS, TAXONOMIES, is_currency, period};
use super::{Figure, Witness, YEARS_OF_RECORD, YEARS_SHOWN};
use crate::pattern::span_of;
use crate::reading::{Corpus, Reading};
use crate::records::is_registry;

/// Observations this much older than the years that are shown are not worth quoting.
const SPARE_YEARS: i32 = 2;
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
struct Filed {
    start: Option<NaiveDate>,
    end: NaiveDate,
    val: f64,
    form: String,
    filed: Option<NaiveDate>,
}

impl Filed {
    fn is_on(&self, forms: &[&str]) -> bool {
        forms.iter().any(|form| self.form.starts_with(form))
    }
}

/// Each text is a slice of the document, so that it can be quoted.
struct Observation<'a> {
    field: Field,
    /// The concept's place in [`CONCEPTS`].
    rank: usize,
    concept: &'a str,
    currency: &'a str,
    text: &'a str,
    seen: Filed,
}

pub(super) fn is_fetched_record(document: &Reading) -> bool {
    document.entry.source.fetched.is_some() && is_registry(document)
}

pub(super) fn figures(corpus: &Corpus, document: &Reading) -> Vec<Figure> {
    let text = document.text;
    let file = is_registry(document).then(|| serde_json::from_str::<CompanyFacts>(text).ok());
    let Some(file) = file.flatten().filter(|file| corpus.is(&file.name)) else { return Vec::new() };
    let mut all = observations(&file, &CONCEPTS);
    let Some(newest) = all.iter().map(|one| one.seen.end).max() else { return Vec::new() };
    let years = if is_fetched_record(document) { YEARS_OF_RECORD } else { YEARS_SHOWN };
    all.retain(|one| (newest - one.seen.end).num_days() <= i64::from(years + SPARE_YEARS) * 366);
    let currency = reporting_currency(&all);
    all.retain(|one| Some(one.currency) == currency);

    let mut calendar = corpus.calendar;
    calendar.year_end_month = calendar.year_end_month.or_else(|| year_end_month(&all));
    let mut last_used = BTreeMap::new();
    let mut by_period = BTreeMap::<_, Vec<_>>::new();
    for one in &all {
        let last = last_used.entry(one.rank).or_insert(None);
        *last = one.seen.filed.max(*last);
        if let Some(period) = period(one.field, one.seen.start, one.seen.end, calendar) {
            by_period.entry((one.field, period.to_string())).or_default().push((period, one));
        }
    }
    let figure = |copies: Vec<(_, &Observation)>| {
        let latest = copies.iter().map(|(_, one)| one.seen.filed).max()?;
        // A concept that the filer has given up misses the restatements since.
        let (period, best) = copies.into_iter().min_by_key(|(_, one)| {
            (last_used.get(&one.rank) < Some(&latest), one.rank, Reverse(one.seen.filed))
        })?;
        Some(Figure {
            field: best.field,
            period,
            value: best.seen.val,
            currency: best.currency.to_owned(),
            witness: Witness::Registry,
            end: Some(best.seen.end),
            evidence: best.evidence(document),
            speaker: None,
        })
    };
    by_period.into_values().filter_map(figure).collect()
}

/// What the company reported under `concept` for the year that `revenue` is of, or at its end.
pub(super) fn beside(corpus: &Corpus, revenue: &Figure, concept: &str) -> Option<(f64, Evidence)> {
    let mut records = corpus.documents.iter().filter(|document| is_fetched_record(document));
    let (document, file) = records.find_map(|document| {
        Some((document, serde_json::from_str::<CompanyFacts>(document.text).ok()?))
    })?;
    let is_of_year = |one: &Observation| {
        Some(one.seen.end) == revenue.end
            && one.currency == revenue.currency
            && one.seen.start.is_none_or(|start| (one.seen.end - start).num_days() >= 350)
    };
    let all = observations(&file, &[(concept, revenue.field)]).into_iter();
    let latest = all.filter(is_of_year).max_by_key(|one| one.seen.filed)?;
    Some((latest.seen.val, latest.evidence(document)))
}

impl Observation<'_> {
    fn evidence(&self, document: &Reading) -> Evidence {
        let context = [
            (ContextRole::Heading, span_of(self.concept, document.text)),
            (ContextRole::Scale, span_of(self.currency, document.text)),
        ];
        document.evidence_with(span_of(self.text, document.text), &context)
    }
}

fn observations<'a>(file: &CompanyFacts<'a>, concepts: &[(&str, Field)]) -> Vec<Observation<'a>> {
    let mut found = Vec::new();
    for (rank, &(name, field)) in concepts.iter().enumerate() {
        let tagged =
            TAXONOMIES.iter().filter_map(|taxonomy| file.facts.get(taxonomy)?.get_key_value(name));
        for (&concept, &raw) in tagged {
            let Ok(Concept { units }) = serde_json::from_str(raw.get()) else { continue };
            for (currency, list) in units.into_iter().filter(|(unit, _)| is_currency(unit)) {
                let list: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
                found.extend(list.into_iter().map(RawValue::get).filter_map(|text| {
                    let seen: Filed = serde_json::from_str(text).ok()?;
                    (seen.is_on(&ANNUAL_FORMS) || seen.is_on(&INTERIM_FORMS))
                        .then_some(Observation { field, rank, concept, currency, text, seen })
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

fn year_end_month(all: &[Observation]) -> Option<u32> {
    let years = all.iter().map(|one| &one.seen).filter(|seen| {
        seen.is_on(&ANNUAL_FORMS)
            && seen.start.is_some_and(|start| (seen.end - start).num_days() >= 350)
    });
    // A year of 52 or 53 weeks may end in the first days of the next month.
    Some(years.map(|seen| seen.end).max()?.checked_sub_days(Days::new(7))?.month())
}
