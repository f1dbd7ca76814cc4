//! What a file states about itself in fields of its own.

use briefwire_domain::SourceType;
use briefwire_text::period::Order;
use chrono::NaiveDate;
use serde_json::Value;

use super::{issued, web_address};

#[derive(Debug, Default)]
pub struct Stated {
    pub title: Option<String>,
    pub url: Option<String>,
    pub published: Option<NaiveDate>,
    pub source_type: Option<SourceType>,
}

impl Stated {
    pub fn of_type(source_type: SourceType) -> Self {
        Self { source_type: Some(source_type), ..Self::default() }
    }

    /// Fills what is missing from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            title: self.title.or(other.title),
            url: self.url.or(other.url),
            published: self.published.or(other.published),
            source_type: self.source_type.or(other.source_type),
        }
    }

    /// From unindented `key: value` lines.
    pub fn from_lines(text: &str, order: Order) -> Self {
        let lines = text.lines().filter(|line| !line.starts_with([' ', '-']));
        let fields = lines.filter_map(|line| line.split_once(": "));
        let fields = fields.map(|(key, value)| (key, value.trim().trim_matches(['"', '\''])));
        Self::from_fields(fields, order)
    }

    pub fn from_json(value: &Value) -> Self {
        let fields = value.as_object().into_iter().flatten();
        let texts = fields.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
        Self::from_registry(value).unwrap_or_else(|| Self::from_fields(texts, Order::Open))
    }

    fn from_fields<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>, order: Order) -> Self {
        let mut stated = Self::default();
        for (key, value) in
            fields.filter(|(key, value)| key.len() < 30 && (1..500).contains(&value.len()))
        {
            match key.to_lowercase().replace(['_', '-', ' '], "").as_str() {
                "title" | "headline" => stated.title = stated.title.or(Some(value.to_owned())),
                "url" | "source" | "sourceurl" | "urlsource" | "canonicalurl" | "permalink" => {
                    stated.url = stated.url.or(web_address(value));
                }
                "date" | "published" | "publishedat" | "publisheddate" | "publishedtime"
                | "datepublished" | "publicationdate" | "createdat" => {
                    stated.published = stated.published.or(issued::all_days(value, order).next());
                }
                _ => {}
            }
        }
        stated
    }

    /// The SEC's JSON about one company.
    fn from_registry(value: &Value) -> Option<Self> {
        let key = value.get("cik")?;
        let key = key.as_u64().or_else(|| key.as_str()?.parse().ok())?;
        let (name, what, path) = if value.get("facts").is_some() {
            ("entityName", "SEC company facts (XBRL)", "api/xbrl/companyfacts")
        } else {
            value.get("filings")?;
            ("name", "SEC company record and filing index", "submissions")
        };
        Some(Self {
            title: Some(format!("{}: {what}", value.get(name)?.as_str()?)),
            url: Some(format!("https://data.sec.gov/{path}/CIK{key:010}.json")),
            published: None,
            source_type: Some(SourceType::Api),
        })
    }
}
