//! New articles, with those on one event taken together.

use std::collections::BTreeSet;

use briefwire_domain::{Source, SourceType};
use briefwire_evidence::Entry;
use briefwire_protocol::{Category, Change, Matter};
use briefwire_text::prose::stems;

use crate::category;
use crate::stated::{opening, shortened};

/// So many articles on one event make it material, whatever it is.
const MANY: usize = 3;

pub fn is_article(source: &Source) -> bool {
    matches!(
        source.source_type,
        SourceType::News | SourceType::PressRelease | SourceType::Transcript
    )
}

/// Without the company's name and the paper's.
fn telling(title: &str, company: &str) -> BTreeSet<String> {
    let (own, title) = (stems(company), title.split(" | ").next().unwrap_or(title));
    stems(&title.replace(char::is_numeric, " "))
        .into_iter()
        .chain(amounts(title))
        .filter(|it| !own.contains(it))
        .collect()
}

fn amounts(title: &str) -> impl Iterator<Item = String> {
    crate::key::of(title).into_iter().filter(|it| crate::key::number(it).is_some())
}

fn is_one_event(one: &BTreeSet<String>, other: &BTreeSet<String>) -> bool {
    let figures = |all: &BTreeSet<String>| {
        Vec::from_iter(all.iter().filter(|it| it.starts_with(char::is_numeric)).cloned())
    };
    let (own, others) = (figures(one), figures(other));
    let shares_a_figure = own.iter().any(|it| others.contains(it));
    let shared = one.intersection(other).count() + usize::from(shares_a_figure);
    (shares_a_figure || own.is_empty() || others.is_empty())
        && shared >= 2
        && shared * 5 >= one.len().min(other.len()) * 2
}

/// What an article among the `known` sources has told, within a month of it, is not told again.
pub fn in_articles(company: &str, known: &[Source], new: &[&Entry]) -> Vec<Change> {
    let mut events = Vec::<Vec<&Entry>>::new();
    for entry in new {
        let words = telling(&entry.source.title, company);
        let tells_it = |other: &Source| {
            let days =
                other.published.zip(entry.source.published).map(|(a, b)| (b - a).num_days().abs());
            is_article(other)
                && days.is_none_or(|it| it < 30)
                && is_one_event(&words, &telling(&other.title, company))
        };
        match events.iter_mut().find(|all| all.iter().any(|it| tells_it(&it.source))) {
            _ if known.iter().any(tells_it) => {}
            Some(event) => event.push(entry),
            None => events.push(vec![entry]),
        }
    }
    let told = |event: Vec<&Entry>| {
        let lead = event
            .iter()
            .min_by_key(|it| (!it.source.source_type.has_issuer(), it.source.published))?;
        let more = match event.len() - 1 {
            0 => String::new(),
            1 => ", and one more article".to_owned(),
            more => format!(", and {more} more articles"),
        };
        let summary = format!(
            "New {}: “{}”{more}",
            lead.source.source_type.label(),
            shortened(&lead.source.title, 160)
        );
        let category = category::of(event.iter().map(|it| it.source.title.as_str()))
            .unwrap_or(Category::Positioning);
        let change =
            Change::new(company, (Matter::News, category), summary, None, Some(opening(lead)));
        Some(Change {
            material: event.len() >= MANY || lead.source.source_type == SourceType::PressRelease,
            ..change
        })
    };
    events.into_iter().filter_map(told).collect()
}
