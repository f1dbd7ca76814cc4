//! The company's website, and the pages that come from it.

use std::collections::BTreeMap;

use briefwire_domain::{Format, Source, SourceType, Span, Target};
use briefwire_evidence::{Entry, is_target, mentions, speaks_for_target};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{after, is_among, line_around};

/// Before the name, these say that the writers are the company.
const SELF: Phrases = "we at|we here at|all of us at|our company,|our startup,|©|copyright";
/// With these, they only say that the writers once were.
const FORMERLY: Phrases = "sold|left|former|formerly|acquired by|back then|used to";
const FOUNDING: Phrases = "we founded|we co-founded|we started|i founded|i co-founded|i started";
const CHOICES: &str = "chose switched migrated moved tried reviewed replaced unlike than partner \
    partnership partnered";

/// The registered domain of an address: `shop.acme.co.uk` gives `acme.co.uk`.
fn domain(address: &str) -> Option<String> {
    let url = url::Url::parse(address).or_else(|_| url::Url::parse(&format!("https://{address}")));
    let url = url.ok()?;
    let labels: Vec<&str> = url.domain()?.split('.').collect();
    let count = match labels.as_slice() {
        [.., _, kind, country] if country.len() == 2 && is_among(kind, "co com org net") => 3,
        _ => 2,
    };
    Some(labels.get(labels.len().checked_sub(count)?..)?.join("."))
}

fn label(domain: &str) -> &str {
    domain.split('.').next().unwrap_or(domain)
}

fn address(entry: &Entry) -> Option<&str> {
    entry.source.url.as_deref().or(entry.document.url.as_deref())
}

/// The most frequent domain that is named after the company.
pub(super) fn website(target: &Target, entries: &[&Entry]) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for entry in entries {
        let text = &entry.document.text;
        let is_end = |c: char| !c.is_alphanumeric() && !"-.".contains(c);
        let printed = text
            .match_indices("www.")
            .filter_map(|(at, _)| after(text, at, 80).split(is_end).next());
        let printed = printed.map(|address| address.trim_end_matches('.'));
        let in_filing = printed.take_while(|_| entry.source.source_type == SourceType::Filing);
        for domain in address(entry).into_iter().chain(in_filing).filter_map(domain) {
            *counts.entry(domain).or_default() += 1;
        }
    }
    counts.retain(|domain, _| is_target(target, label(domain)) || is_target(target, domain));
    let (domain, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(format!("https://{domain}"))
}

/// By its address; with none, by a title that is signed with the company's name, or by its voice.
pub(super) fn is_own_page(target: &Target, entry: &Entry) -> bool {
    if let Some(page) = address(entry).and_then(domain) {
        let site = target.website_url.as_deref().and_then(domain);
        return site.is_some_and(|site| label(&site) == label(&page));
    }
    let title = entry.document.title.as_deref().unwrap_or_default();
    // In a headline, what follows a dash is its subject: "Our newest investment – Acme".
    let is_headline = entry.document.text.lines().any(|line| line == title);
    let marks: &[&str] = if is_headline { &["|"] } else { &["|", " - ", "–", "—", "·"] };
    let title = marks.iter().fold(title.to_owned(), |title, mark| title.replace(mark, "|"));
    let mut parts = title.split('|').map(str::trim);
    let subject = parts.next().unwrap_or_default();
    let subject = subject.strip_prefix("About ").or(subject.strip_prefix("Careers at "));
    let signature = parts.next_back().map(|name| name.trim_end_matches(" Blog"));
    !matches!(entry.document.format, Format::Json | Format::Csv)
        && (subject.into_iter().chain(signature).any(|name| is_target(target, name))
            || is_own_post(target, entry))
}

/// A post whose writers say that they are the company. Its investors, users and rivals write "we"
/// and announce things too, so that shows nothing.
fn is_own_post(target: &Target, entry: &Entry) -> bool {
    let text = after(&entry.document.text, 0, 20_000);
    let is_self = |name: &Span| {
        let (lead, rest) = text.around(*name);
        let line = line_around(text, *name, 2_000).of(text);
        let is_signed = line.len() < 80 && line.past("-|–|—|the").len() <= name.len() + 5;
        let has_year = |c: char| c.is_ascii_digit() || c == ' ';
        // Others quote the company's people.
        !line.contains(['“', '”', '"'])
            && !line.has("said|says|told|wrote|writes")
            && !rest.starts_with(['’', '\''])
            && (lead.trim_end_matches(has_year).closes_with(SELF)
                || lead.closes_with(FOUNDING) && !text.has(FORMERLY)
                || (lead.ends_with("At") || lead.closes_with("here at"))
                    && rest.opens_with(", we")
                    && !text.has(FORMERLY)
                || is_signed && rest.is("team"))
    };
    let is_outside = |name: &Span| {
        text[..name.0].rsplit([' ', '\n']).skip(1).take(2).any(|word| is_among(word, CHOICES))
            || after(text, name.1, 14).has("alternative|competitor")
    };
    let named = mentions(target, text);
    let as_site = Source { source_type: SourceType::CompanySite, ..entry.source.clone() };
    entry.source.fetched.is_none()
        && named.iter().any(is_self)
        && !named.iter().any(is_outside)
        && speaks_for_target(target, &as_site, &entry.document.text)
}
