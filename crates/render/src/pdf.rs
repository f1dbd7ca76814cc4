//! PDF files. A report reaches its template as JSON, so none of its text is read as markup.

pub mod data;

use std::sync::OnceLock;

use briefwire_protocol::Report;
use chrono::{DateTime, Datelike, Utc};
use serde_json::Value;

use crate::rendering::Rendering;

/// What the templates of reports share.
pub const PARTS: &str = include_str!("../templates/parts.typ");

/// See `briefwire_typeset::typeset`.
pub type Typesetter = fn(
    &str,
    Value,
    Vec<(&'static str, Vec<u8>)>,
    bool,
) -> Result<(Vec<u8>, Option<String>), String>;

static TYPESETTER: OnceLock<Typesetter> = OnceLock::new();

/// A program that publishes calls this once. No other then links Typst.
pub fn use_typesetter(typesetter: Typesetter) {
    TYPESETTER.get_or_init(|| typesetter);
}

pub fn render(brief: &Report) -> Result<Rendering, String> {
    let template = &[PARTS, include_str!("../templates/brief.typ")].concat();
    let (name, data) = (&brief.description.file("pdf"), data::of(brief));
    typeset(Job { name, template, data, files: Vec::new(), wants_sans: false })
}

pub struct Job<'a> {
    /// Of the PDF, for messages.
    pub name: &'a str,
    pub template: &'a str,
    /// The template reads it as `data.json`.
    pub data: Value,
    pub files: Vec<(&'static str, Vec<u8>)>,
    pub wants_sans: bool,
}

pub fn typeset(Job { name, template, data, files, wants_sans }: Job) -> Result<Rendering, String> {
    let typesetter = TYPESETTER.get().ok_or("this program has no typesetter")?;
    let (bytes, advice) = typesetter(template, data, files, wants_sans)?;
    Ok(Rendering { bytes, note: advice.map(|advice| format!("{name} {advice}")) })
}

pub fn date(date: DateTime<Utc>) -> serde_json::Value {
    serde_json::json!({ "year": date.year(), "month": date.month(), "day": date.day() })
}
