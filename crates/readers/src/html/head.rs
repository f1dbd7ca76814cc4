//! What a page states about itself in meta tags and JSON-LD.

use std::collections::HashMap;

use briefwire_domain::SourceType;
use scraper::ElementRef;
use serde_json::Value;

use super::{boilerplate, text_of};
use crate::about::{Stated, first_day, web_address};

pub struct Head {
    pub stated: Stated,
    pub description: Option<String>,
    /// Each JSON-LD value, as written.
    pub linked_data: Vec<String>,
}

impl Head {
    pub fn of(root: ElementRef) -> Self {
        let mut tags: HashMap<String, String> = HashMap::new();
        let (mut linked_data, mut things) = (Vec::new(), Vec::new());
        for element in root.descendent_elements() {
            if let Some((key, value)) = tag(element).filter(|(_, value)| {
                !value.trim().is_empty() && !boilerplate::has_template_text(value)
            }) {
                tags.entry(key.to_lowercase()).or_insert(value);
            }
            if element.value().name() == "script"
                && element.attr("type") == Some("application/ld+json")
            {
                let raw = element.text().collect::<String>().trim().to_owned();
                if let Ok(value) = serde_json::from_str::<Value>(&raw)
                    && !has_type(&value, &["BreadcrumbList"])
                    && linked_data.last() != Some(&raw)
                {
                    collect_things(value, &mut things);
                    linked_data.push(raw);
                }
            }
        }
        let tagged = |keys: &'static [&str]| {
            keys.iter().filter_map(|key| tags.get(*key)).map(String::as_str)
        };
        let is_page = |it: &&Value| has_type(it, &["Article", "Posting", "Report", "PressRelease"]);
        let pages = || things.iter().filter(is_page);
        let field = |key: &'static str| pages().filter_map(move |thing| thing.get(key)?.as_str());

        let is_wiki = tagged(&["generator"]).any(|generator| generator.starts_with("MediaWiki"));
        let source_type =
            if is_wiki { Some(SourceType::Encyclopedia) } else { source_type(&things) };
        // A page that is not an article gives the day it was created, which says nothing of its content.
        let published = field("datePublished")
            .chain(field("datePosted"))
            .chain(tagged(&[
                "article:published_time",
                "datepublished",
                "publishdate",
                "publish_date",
                "publish-date",
                "pubdate",
                "dc.date.issued",
                "citation_publication_date",
            ]))
            .find_map(first_day)
            .filter(|_| !is_wiki);
        let stated = Stated {
            title: tagged(&["og:title", "<title>", "twitter:title"])
                .chain(field("headline"))
                .next()
                .map(str::to_owned),
            url: tagged(&["<canonical>", "og:url", "twitter:url"])
                .chain(field("url"))
                .find_map(web_address),
            published,
            source_type,
        };
        let description = tagged(&["description", "og:description"]).next().map(str::to_owned);
        Self { stated, description, linked_data }
    }
}

fn tag(element: ElementRef<'_>) -> Option<(&str, String)> {
    match element.value().name() {
        "meta" => {
            let key = ["property", "name", "itemprop"].iter().find_map(|key| element.attr(key))?;
            Some((key, element.attr("content")?.to_owned()))
        }
        "link" if element.attr("rel") == Some("canonical") => {
            Some(("<canonical>", element.attr("href")?.to_owned()))
        }
        "title" if !element.value().name.ns.contains("svg") => Some(("<title>", text_of(element))),
        _ => None,
    }
}

/// The top-level things that the linked data describes.
fn collect_things(mut value: Value, things: &mut Vec<Value>) {
    if let Value::Array(items) = value {
        return items.into_iter().for_each(|item| collect_things(item, things));
    }
    for key in ["@graph", "mainEntity"] {
        if let Some(inner) = value.get_mut(key) {
            collect_things(inner.take(), things);
        }
    }
    things.push(value);
}

fn has_type(thing: &Value, endings: &[&str]) -> bool {
    let matches = |kind: &Value| {
        kind.as_str().is_some_and(|kind| endings.iter().any(|end| kind.ends_with(end)))
    };
    thing.get("@type").is_some_and(|kind| {
        matches(kind) || kind.as_array().is_some_and(|kinds| kinds.iter().any(matches))
    })
}

fn source_type(things: &[Value]) -> Option<SourceType> {
    let kinds: [(&[&str], _); 3] = [
        (&["JobPosting"], SourceType::Jobs),
        (&["DiscussionForumPosting", "QAPage"], SourceType::Community),
        (&["PressRelease"], SourceType::PressRelease),
    ];
    kinds
        .into_iter()
        .find(|(endings, _)| things.iter().any(|thing| has_type(thing, endings)))
        .map(|(_, kind)| kind)
}
