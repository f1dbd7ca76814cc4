//! Settles what the documents call the company, and which pages are its own.

use std::collections::BTreeSet;

use briefwire_evidence::{Entry, names_target};
use briefwire_schemas::{Format, SourceId, SourceType, Target};
use chrono::{Datelike, Days, NaiveDate};

use crate::calendar;
use crate::names::without_legal_form;
use crate::pattern::pattern;
use crate::tree::plain;
use crate::voice::{is_own, is_target};

/// Fills in aliases, ticker, website and fiscal year end where the request left them out, and
/// retypes the company's own pages, except those whose type the user gave.
pub fn identify(
    mut target: Target,
    entries: &mut [Entry],
    typed_by_user: &BTreeSet<SourceId>,
) -> Target {
    let is_open = |entry: &Entry| {
        !typed_by_user.contains(&entry.source.id)
            && !entry.source.our_company
            && entry.source.source_type == SourceType::News
    };
    for entry in entries.iter_mut().filter(|entry| is_open(entry) && is_report(&target, entry)) {
        entry.source.source_type = SourceType::Filing;
    }
    let mut newest_first: Vec<&Entry> = entries.iter().filter(|e| !e.source.our_company).collect();
    newest_first.sort_by_key(|entry| std::cmp::Reverse(entry.source.published));
    for entry in &newest_first {
        learn(&mut target, entry);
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
        target.website_url = website(&target, &newest_first);
    }
    for entry in entries {
        if is_open(entry) && is_own_page(&target, entry) {
            entry.source.source_type = SourceType::CompanySite;
        }
    }
    target
}

/// A company's report without the SEC's cover: its name, a report's title, and its statements.
fn is_report(target: &Target, entry: &Entry) -> bool {
    let text = &entry.document.text;
    let opening = |bytes| text.get(..text.floor_char_boundary(bytes)).unwrap_or_default();
    let title = pattern!(
        r"(?im)^[^\n’']{0,60}\b(?:(?:annual|integrated|interim|half-year(?:ly)?) (?:financial )?report",
        r"|form (?:10-K|20-F|8-K))\b[^\n]{0,40}$"
    );
    let body = pattern!(
        r"(?im)^(?:condensed )?(?:consolidated|group) (?:income statements?|statements? of )",
        r"|\(exact name of registrant"
    );
    names_target(target, opening(400)) && title.is_match(opening(3000)) && body.is_match(text)
}

fn learn(target: &mut Target, entry: &Entry) {
    let text = &entry.document.text;
    let opening = text.get(..text.floor_char_boundary(8000)).unwrap_or_default();
    let tagged = |concept: &str| {
        entry
            .document
            .tagged
            .iter()
            .find(|fact| fact.concept == concept)
            .map(|fact| fact.text.as_str())
    };
    let first = |pattern: &regex::Regex| {
        pattern
            .captures(opening)?
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map(|found| found.as_str().trim())
    };
    let registrant =
        tagged("dei:EntityRegistrantName").or_else(|| match entry.source.source_type {
            SourceType::Api => first(pattern!(r#""(?:entityName|name)": ?"([^"]+)""#)),
            SourceType::Filing => {
                first(pattern!(r"(?im)^([^\n|]{2,80}?)\s*\(exact name of registrant"))
            }
            SourceType::PressRelease | SourceType::Transcript => {
                first(pattern!(r"((?:[A-Z][A-Za-z\d&.]*,? ){1,5})\((?i:NYSE|Nasdaq)"))
            }
            _ => None,
        });
    if entry.source.source_type == SourceType::Encyclopedia {
        let lead = pattern!(
            r"(?m)^([A-Z][^\n(|]{2,60}?)(?: \(|, (?:commonly |also )?(?:known|doing business|trading) as )",
            r"([^,;()]{2,40})[,;)][^\n.]{0,60} an? "
        );
        let names = lead.captures(opening).map(|parts| parts.extract().1);
        if let Some([full, _]) = names.filter(|[_, short]| is_target(target, short)) {
            add_alias(target, full);
        }
    }
    let ticker = tagged("dei:TradingSymbol").or_else(|| {
        first(pattern!(
            r#""tickers": ?\[\s*"([A-Z.-]{1,6})"|\((?i:NYSE|Nasdaq)\w*: ?([A-Z.]{1,6})\)"#
        ))
    });
    let by_ticker = ticker.is_some_and(|ticker| {
        target.ticker.as_deref().unwrap_or(&target.name).eq_ignore_ascii_case(ticker)
    });
    let ours = match registrant {
        Some(name) => {
            by_ticker || is_target(target, name) || extends(target, name) || goes_by(target, entry)
        }
        None => is_own(target, entry),
    };
    if !ours {
        return;
    }
    if let Some(name) = registrant {
        add_alias(target, name);
        add_alias(target, without_legal_form(name));
        target.ticker = target.ticker.take().or(ticker.map(str::to_owned));
    }

    if target.fiscal_year_end_month.is_none() {
        let registry = first(pattern!(r#""fiscalYearEnd": ?"(\d{4})""#))
            .and_then(|end| NaiveDate::parse_from_str(&format!("2024{end}"), "%Y%m%d").ok());
        let cover =
            calendar::year_end(text).filter(|_| entry.source.source_type == SourceType::Filing);
        // A year of 52 or 53 weeks may end in the first days of the next month.
        let end = registry.or(cover).and_then(|end| end.checked_sub_days(Days::new(7)));
        target.fiscal_year_end_month = end.map(|end| end.month());
    }
}

/// "Acme" is asked for and "Acme Wholesale Corporation" files: only a word of trade is added.
fn extends(target: &Target, registrant: &str) -> bool {
    let trade = pattern!(
        r"(?i)(?: (?:systems|communications|video|motors?|wholesale|stores",
        r"|brands|industries|international|software|",
        r"networks|enterprises|companies|global|worldwide|pharmaceuticals",
        r"|&|and))+$"
    );
    is_target(target, &trade.replace(without_legal_form(registrant), ""))
}

/// A filer that defines the target's name as its own short one: (“Acme”, “we” or the “Company”).
fn goes_by(target: &Target, entry: &Entry) -> bool {
    let text = &entry.document.text;
    let definition =
        pattern!(r#"[^.(\n]{0,120}[“"](?:[Ww]e|(?:the )?Company),?[”"][^.)\n]{0,120}"#)
            .find(text)
            .filter(|_| entry.source.source_type == SourceType::Filing);
    definition.is_some_and(|definition| {
        let mut terms = pattern!(r#"[“"]([^“”",]{2,40}),?[”"]"#).captures_iter(definition.as_str());
        terms.any(|term| term.get(1).is_some_and(|name| is_target(target, name.as_str())))
    })
}

fn add_alias(target: &mut Target, name: &str) {
    let known =
        target.aliases.iter().chain([&target.name]).any(|own| own.eq_ignore_ascii_case(name));
    if !known && !name.is_empty() && !name.contains(char::REPLACEMENT_CHARACTER) {
        target.aliases.push(name.to_owned());
    }
}

/// The registered domain of an address: `shop.acme.co.uk` gives `acme.co.uk`.
pub(crate) fn domain(address: &str) -> Option<String> {
    let url = url::Url::parse(address)
        .or_else(|_| url::Url::parse(&format!("https://{address}")))
        .ok()?;
    let found =
        pattern!(r"[^.]+\.(?:(?:co|com|org|net)\.[a-z]{2}|[a-z]+)$").find(url.host_str()?)?;
    Some(found.as_str().to_owned())
}

fn is_named_after(target: &Target, domain: &str) -> bool {
    domain.split('.').next().is_some_and(|label| is_target(target, label))
        || plain(domain) == plain(&target.name)
}

fn address(entry: &Entry) -> Option<&str> {
    entry.source.url.as_deref().or(entry.document.url.as_deref())
}

/// The most frequent domain that is named after the company.
fn website(target: &Target, entries: &[&Entry]) -> Option<String> {
    let mut counts = std::collections::BTreeMap::<String, usize>::new();
    for entry in entries {
        let in_filing = (entry.source.source_type == SourceType::Filing)
            .then(|| pattern!(r"www\.[a-z\d-]+\.[a-z]{2,}").find_iter(&entry.document.text))
            .into_iter()
            .flatten()
            .map(|found| found.as_str());
        for domain in address(entry).into_iter().chain(in_filing).filter_map(domain) {
            if is_named_after(target, &domain) {
                *counts.entry(domain).or_default() += 1;
            }
        }
    }
    counts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(domain, _)| format!("https://{domain}"))
}

/// By its address; with none, by a title that is signed with the company's name.
fn is_own_page(target: &Target, entry: &Entry) -> bool {
    if let Some(page) = address(entry).and_then(domain) {
        let site = target.website_url.as_deref().and_then(domain);
        let label = |domain: &str| domain.split('.').next().map(str::to_owned);
        return site.is_some_and(|site| label(&site) == label(&page));
    }
    let title = entry.document.title.as_deref().unwrap_or_default();
    let signature = pattern!(r" [|–—·-] ").split(title).skip(1).last();
    let signed = signature.is_some_and(|name| is_target(target, name.trim_end_matches(" Blog")));
    let introduces = pattern!(r"^(?:About|Careers at) ([^|–—]+)")
        .captures(title)
        .and_then(|found| found.get(1))
        .is_some_and(|name| is_target(target, name.as_str()));
    !matches!(entry.document.format, Format::Json | Format::Csv) && (signed || introduces)
}
