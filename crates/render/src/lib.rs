//! Renders a scored draft as the files of a bundle. It lays out what the writer wrote and states
//! nothing new about the company. It has no clock, so the same task gives the same bytes.
//! Start with [`publish`] and [`Bundle`].

pub mod blocks;
pub mod chart;
mod decisions;
mod docx;
pub mod html;
mod json;
mod markdown;
pub mod outline;
pub mod pdf;
mod publish;
mod rendering;
#[cfg(test)]
mod tests;
pub mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};

use briefwire_protocol::{Report, Seal};
pub use pdf::use_typesetter;
pub use publish::publish;
pub use rendering::{Rendering, SourceTexts};

/// A bundle, apart from `sources/`.
#[derive(Debug, Default)]
pub struct Bundle {
    /// By name, the JSON first.
    pub files: Vec<(String, Vec<u8>)>,
    /// The files that could not be rendered.
    pub missing: Vec<String>,
    /// Why each of those is missing, and any font to install.
    pub notes: Vec<String>,
}

type Format = (&'static str, fn(&Report, &SourceTexts) -> Result<Rendering, String>);

const FORMATS: [Format; 4] = [
    ("md", |brief, _| Ok(Rendering { bytes: markdown::render(brief).into(), note: None })),
    ("html", |brief, texts| Rendering::of(html::render(brief, texts))),
    ("pdf", |brief, _| pdf::render(brief)),
    ("docx", |brief, _| Rendering::of(docx::render(brief))),
];

impl Bundle {
    /// The report in every format. One that fails costs only its own file.
    pub fn of_report(report: &Report, texts: &SourceTexts) -> Self {
        Self::in_formats(report, texts, &FORMATS)
    }

    /// As Markdown and HTML alone.
    pub fn for_screens(report: &Report, texts: &SourceTexts) -> Self {
        Self::in_formats(report, texts, &FORMATS[..2])
    }

    fn in_formats(report: &Report, texts: &SourceTexts, formats: &[Format]) -> Self {
        let mut bundle = Self::default();
        for (extension, render) in formats {
            bundle.add(&report.description.file(extension), || render(report, texts));
        }
        bundle
    }

    pub fn add(&mut self, file: &str, render: impl FnOnce() -> Result<Rendering, String>) {
        match catch_unwind(AssertUnwindSafe(render))
            .unwrap_or_else(|_| Err("its renderer crashed".to_owned()))
        {
            Ok(Rendering { bytes, note }) => {
                self.files.push((file.to_owned(), bytes));
                self.notes.extend(note);
            }
            Err(cause) => {
                self.missing.push(file.to_owned());
                self.notes.push(format!(
                    "{file} is left out: {cause}. This is a fault in Briefwire; please report it"
                ));
            }
        }
    }

    /// Adds the JSON file, with a seal over all the others.
    pub fn sealed_in(mut self, name: &str, mut json: serde_json::Value) -> Self {
        let files = self.files.iter().map(|(file, bytes)| (file.as_str(), bytes.as_slice()));
        let seal = Seal::of(&json, files);
        json["seal"] = serde_json::json!(seal);
        self.files.insert(0, (name.to_owned(), (json::text(&json, 0) + "\n").into_bytes()));
        self
    }
}
