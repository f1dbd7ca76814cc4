//! Renders a scored draft as the bundle. It lays out what the writer wrote and states nothing new
//! about the company. No clock: the same task gives the same bytes. It also takes results and
//! escalations to their destinations.

mod blocks;
mod chart;
mod courier;
mod decisions;
mod docx;
mod export;
mod html;
mod markdown;
mod outline;
mod pdf;
#[cfg(test)]
mod tests;
mod values;
mod worker;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use briefwire_schemas::{Brief, Seal, SourceId};

pub use courier::destinations;
pub use worker::{serve, work};

/// The stored text of each source. A quote whose text is not here is shown without its context.
pub type SourceTexts = BTreeMap<SourceId, String>;

/// A bundle, apart from `sources/`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Bundle {
    /// By name, `brief.json` first.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// The files that could not be rendered.
    pub missing: Vec<&'static str>,
    /// Why each of those is missing, and any font to install.
    pub notes: Vec<String>,
}

struct Rendering {
    bytes: Vec<u8>,
    note: Option<String>,
}

impl Rendering {
    fn of(content: Result<impl Into<Vec<u8>>, impl ToString>) -> Result<Self, String> {
        content.map(|bytes| Self { bytes: bytes.into(), note: None }).map_err(|e| e.to_string())
    }
}

type Format = (&'static str, fn(&Brief, &SourceTexts) -> Result<Rendering, String>);

const FORMATS: [Format; 4] = [
    ("brief.md", |brief, _| Ok(Rendering { bytes: markdown::render(brief).into(), note: None })),
    ("brief.html", |brief, texts| Rendering::of(html::render(brief, texts))),
    ("brief.pdf", |brief, _| pdf::render(brief)),
    ("brief.docx", |brief, _| Rendering::of(docx::render(brief))),
];

/// Renders every format and seals them in `brief.json`. One that fails costs only its own file.
pub fn render(brief: &Brief, texts: &SourceTexts) -> Bundle {
    render_as(&FORMATS, brief, texts)
}

fn render_as(formats: &[Format], brief: &Brief, texts: &SourceTexts) -> Bundle {
    let mut bundle = Bundle::default();
    for &(file, render) in formats {
        let rendering = catch_unwind(AssertUnwindSafe(|| render(brief, texts)));
        match rendering.unwrap_or_else(|_| Err("its renderer crashed".to_owned())) {
            Ok(Rendering { bytes, note }) => {
                bundle.files.push((file, bytes));
                bundle.notes.extend(note);
            }
            Err(cause) => {
                bundle.missing.push(file);
                bundle.notes.push(format!(
                    "{file} is left out: {cause}. This is a fault in Briefwire; please report it"
                ));
            }
        }
    }
    let mut json = serde_json::json!(brief);
    let seal = Seal::of(&json, bundle.files.iter().map(|(file, bytes)| (*file, bytes.as_slice())));
    json["seal"] = serde_json::json!(seal);
    bundle.files.insert(0, ("brief.json", format!("{json:#}\n").into_bytes()));
    bundle
}
