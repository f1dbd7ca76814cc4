//! Settles what the documents call the company, and which of them are its own.

mod aliases;
mod kinds;
mod site;

use std::collections::BTreeSet;

use briefwire_evidence::Entry;
use briefwire_schemas::{SourceId, SourceType, Target};
use briefwire_text::prose::after;
use chrono::{Datelike, Days, NaiveDate};

use crate::calendar;
use crate::voice::is_own;

/// Fills in aliases, ticker, website and fiscal year end where the request left them out, and
/// retypes the company's own documents, except those whose type the user gave.
pub fn identify(
    mut target: Target,
    entries: &mut [Entry],
    typed_by_user: &BTreeSet<SourceId>,
) -> Target {
    aliases::learn_legal_names(&mut target, &by_date(entries));
    retype(&target, entries, typed_by_user, kinds::by_form);
    let newest_first = by_date(entries);
    aliases::learn_legal_names(&mut target, &newest_first);
    for entry in &newest_first {
        if is_own(&target, entry) {
            aliases::learn_short_names(&mut target, entry);
            learn_year_end(&mut target, entry);
        }
    }
    if target.fiscal_year_end_month.is_none() {
        let mut own = newest_first.iter().filter(|entry| is_own(&target, entry));
        let inferred = own.find_map(|entry| calendar::from_quarterly_report(&entry.document.text));
        if let Some((month, by_start)) = inferred {
            target.fiscal_year_end_month = Some(month);
            target.names_fiscal_year_by_start = by_start;
        }
    }
    let naming = |kind| {
        let own = newest_first.iter().filter(|entry| entry.source.source_type == kind);
        own.filter(|entry| is_own(&target, entry))
            .find_map(|entry| calendar::names_years_by_start(&entry.document))
    };
    let by_start = naming(SourceType::Filing).or_else(|| naming(SourceType::Api));
    target.names_fiscal_year_by_start |= by_start == Some(true);
    if target.website_url.is_none() {
        target.website_url = site::website(&target, &newest_first);
    }
    retype(&target, entries, typed_by_user, |target, entry| {
        site::is_own_page(target, entry).then_some(SourceType::CompanySite)
    });
    target
}

fn by_date(entries: &[Entry]) -> Vec<&Entry> {
    let mut sorted: Vec<&Entry> = entries.iter().filter(|e| !e.source.our_company).collect();
    sorted.sort_by_key(|entry| std::cmp::Reverse(entry.source.published));
    sorted
}

/// A reader calls news whatever it cannot place without knowing the company.
fn retype(
    target: &Target,
    entries: &mut [Entry],
    typed_by_user: &BTreeSet<SourceId>,
    kind: fn(&Target, &Entry) -> Option<SourceType>,
) {
    for entry in entries {
        let is_open = entry.source.source_type == SourceType::News
            && !entry.source.our_company
            && !typed_by_user.contains(&entry.source.id);
        if is_open && let Some(kind) = kind(target, entry) {
            entry.source.source_type = kind;
        }
    }
}

fn learn_year_end(target: &mut Target, entry: &Entry) {
    let text = &entry.document.text;
    if target.fiscal_year_end_month.is_none() {
        let registry = aliases::json_text(after(text, 0, 8000), "fiscalYearEnd")
            .and_then(|end| NaiveDate::parse_from_str(&format!("2024{end}"), "%Y%m%d").ok());
        let cover =
            calendar::year_end(text).filter(|_| entry.source.source_type == SourceType::Filing);
        // A year of 52 or 53 weeks may end in the first days of the next month.
        let end = registry.or(cover).and_then(|end| end.checked_sub_days(Days::new(7)));
        target.fiscal_year_end_month = end.map(|end| end.month());
    }
}
