//! Settles how a company reports: when its year ends, what it calls its years, its sector, and each
//! document's currency.

use briefwire_domain::{Sector, Target};
use briefwire_evidence::Entry;
use briefwire_tables::{Grid, StatementKind, grids};
use briefwire_text::period::{
    self, Calendar, Order, Period, fiscal_quarter, fiscal_year, month_of_end,
};
use briefwire_text::phrases::Words;
use briefwire_text::prose::after;
use chrono::Datelike;

use super::statements::sector_of;
use super::vocabulary::{SECTOR_TERMS, UTILITY_LINES};
use super::{company_facts, local_currency};
use crate::calendar::Cover;

/// Fills in what the request and the registries left open.
pub(crate) fn settle(target: &mut Target, entries: &mut [Entry]) {
    let is_theirs = |entry: &Entry| entry.speaks_for(target) || super::source::is_data(entry);
    let own: Vec<bool> = entries.iter().map(is_theirs).collect();
    local_currency::settle(entries, &own);
    let mut documents = Vec::from_iter(entries.iter().zip(own).filter(|it| it.1).map(|it| it.0));
    documents.sort_by_key(|entry| std::cmp::Reverse(entry.source.published));
    let (mut sector, mut by_start) = (None, None);
    for entry in &documents {
        if sector.is_some() && by_start.is_some() {
            break;
        }
        let text = &entry.document.text;
        let order = Order::of(text);
        let mut grids = grids(text, &entry.document.blocks, order);
        grids.retain(|it| it.caption.title.is_some() && !it.caption.heads_other_figures(text));
        grids.retain(|grid| !grid.caption.heads_parent_alone(text));
        let cover = Cover::read(text, Calendar::default(), order);
        let record = company_facts::profile(entry).unwrap_or_default();
        let month = year_end_month(&grids, &cover, text).or(record.year_end_month);
        target.fiscal_year_end_month = target.fiscal_year_end_month.or(month);
        sector = sector.or_else(|| sector_by_statements(&grids)).or(record.sector);
        by_start = by_start.or_else(|| match target.fiscal_year_end_month? {
            4.. => Some(false),
            month => names_years_by_start(entry, &cover, month).or(record.names_years_by_start),
        });
    }
    target.names_fiscal_year_by_start |= by_start == Some(true);
    target.sector = sector.or_else(|| sector_by_terms(&documents)).unwrap_or_default();
}

fn year_end_month(grids: &[Grid], cover: &Cover, text: &str) -> Option<u32> {
    let flows = grids.iter().filter(|it| it.statement() != Some(StatementKind::BalanceSheet));
    let spans =
        flows.flat_map(|grid| &grid.columns).filter_map(|it| it.time.months.zip(it.time.end()));
    let mut spans =
        Vec::from_iter(spans.chain(cover.ended).filter(|it| matches!(it.0, 3 | 6 | 9 | 12)));
    let is_form_10q = after(text, 0, 3_000).contains("10-Q");
    // A quarterly filing may also show the last twelve months, which are no fiscal year.
    let latest = spans.iter().map(|(_, end)| *end).max();
    spans.retain(|(months, end)| {
        !(is_form_10q && *months == 12 && Some(*end) == latest)
            && (*months == 12 || !cover.is_transition)
    });
    let ends_year = cover.year_end(text).filter(|_| cover.is_annual).map(|end| (12, end));
    let (months, end) = spans.into_iter().chain(ends_year).max()?;
    let elapsed = match (months, cover.quarter()) {
        (3, Some(quarter)) => u32::from(quarter) * 3,
        // Only a first quarter's statements add up no longer period.
        (3, None) if !is_form_10q || grids.is_empty() => return None,
        (months, _) => months,
    };
    Some((month_of_end(end) + 12 - elapsed + 11) % 12 + 1)
}

/// Whether a year that ends early in 2025 is called 2024; none if the document does not show it.
fn names_years_by_start(entry: &Entry, cover: &Cover, month: u32) -> Option<bool> {
    let text = &entry.document.text;
    if !cover.is_annual {
        let ((named, _), (_, end)) = cover.reported().zip(cover.ended)?;
        return Some(named.year() < fiscal_quarter(end, month).0);
    }
    let year = fiscal_year(cover.year_end(text)?);
    let mentions =
        text.match_indices("iscal ").map(|(at, _)| after(text, at.saturating_sub(1), 56));
    let named = |words: &str| match period::find(words).first()? {
        (Period::FiscalYear(year), span) if span.0 == 0 => Some(*year),
        _ => None,
    };
    // "Fiscal 2024 ended on February 1, 2025."
    let defined = mentions.clone().filter(|words| words.contains(" end")).find_map(|words| {
        let end = period::dates_in(words, cover.order)
            .next()
            .filter(|end| month_of_end(*end) == month)?;
        Some(named(words)? < end.year())
    });
    let years = Vec::from_iter(mentions.filter_map(named));
    let count = |wanted| years.iter().filter(|year| **year == wanted).count();
    let focus = entry.document.tagged.iter().find(|it| it.concept == "dei:DocumentFiscalYearFocus");
    // Filers mistag the year now and then, so their own wording comes first.
    let tagged =
        focus.filter(|_| count(year) <= count(year - 1)).and_then(|it| it.text.parse().ok());
    // A report speaks of its own year far more than of the next.
    defined.or(tagged.map(|named: i32| named < year)).or(Some(count(year - 1) > 2 * count(year)))
}

fn sector_by_statements(grids: &[Grid]) -> Option<Sector> {
    let incomes = grids.iter().filter(|it| it.statement() == Some(StatementKind::Income));
    let shown = incomes.filter_map(|grid| Some((sector_of(grid)?, grid.caption.title?)));
    let (sector, title) = shown.min_by_key(|(_, it)| (!it.is_whole, !it.is_consolidated))?;
    let is_regulated =
        grids.iter().flat_map(|grid| &grid.lines).any(|it| it.printed.has(UTILITY_LINES));
    match sector {
        Sector::General if is_regulated => Some(Sector::Utility),
        // A summary leaves out the lines that would show a sector.
        Sector::General if !title.is_whole => None,
        _ => Some(sector),
    }
}

/// Two of a sector's own terms, in a report, release or call.
fn sector_by_terms(documents: &[&Entry]) -> Option<Sector> {
    let reports = documents.iter().filter(|it| it.source.source_type.has_issuer());
    reports.map(|entry| entry.document.text.to_lowercase()).find_map(|text| {
        let uses = |terms: &str| terms.split('|').filter(|term| text.contains(term)).count();
        SECTOR_TERMS.iter().find(|(_, terms)| uses(terms) > 1).map(|(sector, _)| *sector)
    })
}
