//! A registry's record, set out as a page. Its JSON gives people and places as ids, which a quote
//! could not show to a reader.

use briefwire_domain::{Fetched, SourceType};
use briefwire_gather::Material;
use chrono::{DateTime, Utc};

pub struct Sheet {
    title: String,
    body: String,
}

impl Sheet {
    /// `company` is the run's name for it: the record was found by its id, whatever it calls it.
    pub fn new(company: &str, record: &str) -> Self {
        let mut sheet = Self { title: format!("{company}: {record}"), body: String::new() };
        sheet.element("h1", &sheet.title.clone());
        sheet
    }

    pub fn element(&mut self, tag: &str, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        self.body += &format!("<{tag}>{text}</{tag}>\n");
    }

    /// "Label: one, two", or nothing without values.
    pub fn line<T: ToString>(&mut self, label: &str, values: impl IntoIterator<Item = T>) {
        let values = values.into_iter().map(|value| value.to_string());
        let values: Vec<String> = values.filter(|value| !value.is_empty()).collect();
        if !values.is_empty() {
            self.element("p", &format!("{label}: {}", values.join(", ")));
        }
    }

    /// It has no date of publication: the day of a record's last edit would make old facts look new.
    pub fn material(self, url: String, kind: SourceType, retrieved: DateTime<Utc>) -> Material {
        let page = format!("<!DOCTYPE html><meta charset=\"utf-8\"><body>{}</body>", self.body);
        Material {
            name: self.title.clone(),
            bytes: page.into_bytes(),
            url: Some(url),
            title: Some(self.title),
            source_type: Some(kind),
            published: None,
            fetched: Some(Fetched { at: retrieved, snippet: false }),
        }
    }
}

/// 1200 gives "1,200".
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
