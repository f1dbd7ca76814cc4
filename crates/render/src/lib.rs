//! Renders a scored draft as the files of a bundle. It lays out what the writer wrote and states
//! nothing new about the company. It has no clock, so the same task gives the same bytes.
//! Start with [`publish`] and [`Bundle`].

pub mod blocks;
pub mod chart;
mod corrections;
mod decisions;
pub mod digest;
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

pub use briefwire_office::HouseStyle;
use briefwire_protocol::{Report, Seal};
pub use docx::CORE_PROPERTIES;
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

/// What a report is rendered with.
#[derive(Default)]
pub struct Material {
    /// Of the sources that it quotes.
    pub texts: SourceTexts,
    pub style: HouseStyle,
}

impl Bundle {
    /// The report in every format. One that fails costs only its own file.
    pub fn of_report(report: &Report, material: &Material) -> Self {
        let (mut bundle, letterhead) =
            (Self::for_screens(report, material), material.style.letterhead.as_ref());
        bundle.add(&report.description.file("pdf"), || pdf::render(report));
        bundle.add(&report.description.file("docx"), || {
            Rendering::of(docx::render(report, letterhead))
        });
        bundle
    }

    /// As Markdown and HTML alone.
    pub fn for_screens(report: &Report, Material { texts, .. }: &Material) -> Self {
        let (mut bundle, file) = (Self::default(), |extension| report.description.file(extension));
        bundle.add(&file("md"), || {
            Ok(Rendering { bytes: markdown::render(report).into(), note: None })
        });
        bundle.add(&file("html"), || Rendering::of(html::render(report, texts)));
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
