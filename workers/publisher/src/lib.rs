//! Renders a scored draft as the bundle. It lays out what the writer wrote and states nothing new
//! about the company. No clock: the same task gives the same bytes. It also takes results and
//! escalations to their destinations.

mod blocks;
mod chart;
mod courier;
mod decisions;
mod deck;
mod docx;
mod export;
mod html;
mod json;
mod landscape;
mod markdown;
mod outline;
mod pdf;
#[cfg(test)]
mod tests;
mod values;
mod worker;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use briefwire_schemas::decision::DecisionPaper;
use briefwire_schemas::strategy::{Scene, Strategy};
use briefwire_schemas::{Brief, Seal, SourceId};

use crate::deck::{Deck, Picture};

pub use courier::{destinations, notice_queues};
pub use landscape::render_landscape;
pub use worker::{serve, work};

/// The stored text of each source. A quote whose text is not here is shown without its context.
pub type SourceTexts = BTreeMap<SourceId, String>;

/// A bundle, apart from `sources/`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Bundle {
    /// By name, the JSON first.
    pub files: Vec<(String, Vec<u8>)>,
    /// The files that could not be rendered.
    pub missing: Vec<String>,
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

/// The report and the slides, as far as they were asked for. `pictures` are the illustrations.
pub fn render_strategy(
    mut strategy: Strategy,
    texts: &SourceTexts,
    pictures: Vec<(Scene, Vec<u8>)>,
) -> Bundle {
    let (mut bundle, wanted) =
        (Bundle::default(), strategy.analysis.foundation_context.output_preferences.clone());
    let names = ["strategy.md", "strategy.html", "strategy.pdf", "strategy.docx"];
    for (name, (_, render)) in names.into_iter().zip(FORMATS).filter(|_| wanted.generate_report) {
        bundle.add(name, || render(&strategy.paper, texts));
    }
    if wanted.generate_slides {
        let given = pictures.len();
        let pictures: Vec<_> =
            pictures.into_iter().filter_map(|(scene, bytes)| Picture::new(scene, bytes)).collect();
        bundle.notes.extend(
            (pictures.len() < given)
                .then(|| "an illustration could not be decoded, and is left out".to_owned()),
        );
        let deck = catch_unwind(AssertUnwindSafe(|| Deck::of(&strategy, &pictures)));
        let deck = || deck.as_ref().map_err(|_| "its layout crashed".to_owned());
        bundle.add("slides.pdf", || deck::pdf::render(deck()?));
        bundle.add("slides.pptx", || Rendering::of(deck::pptx::render(deck()?)));
        strategy.presentation_structure = deck().ok().map(Deck::structure);
        strategy.slide_visuals = pictures.iter().map(|picture| picture.name.to_owned()).collect();
        bundle.files.extend(
            pictures.iter().map(|picture| (picture.name.to_owned(), picture.bytes.clone())),
        );
    }
    bundle.sealed_in("strategy.json", serde_json::json!(strategy))
}

/// A decision is headed by its question, where a brief has its company.
pub fn render_decision(decision: &DecisionPaper, texts: &SourceTexts) -> Bundle {
    let (mut bundle, mut shown) = (Bundle::default(), decision.paper.clone());
    shown.company.clone_from(&decision.deliberation.title);
    shown.question.take_if(|question| *question == shown.company);
    let names = ["decision.md", "decision.html", "decision.pdf", "decision.docx"];
    for (name, (_, render)) in names.into_iter().zip(FORMATS) {
        bundle.add(name, || render(&shown, texts));
    }
    bundle.sealed_in("decision.json", serde_json::json!(decision))
}

fn render_as(formats: &[Format], brief: &Brief, texts: &SourceTexts) -> Bundle {
    let mut bundle = Bundle::default();
    formats.iter().for_each(|(file, render)| bundle.add(file, || render(brief, texts)));
    bundle.sealed_in("brief.json", serde_json::json!(brief))
}

impl Bundle {
    fn add(&mut self, file: &str, render: impl FnOnce() -> Result<Rendering, String>) {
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

    fn sealed_in(mut self, name: &'static str, mut json: serde_json::Value) -> Self {
        let seal = Seal::of(
            &json,
            self.files.iter().map(|(file, bytes)| (file.as_str(), bytes.as_slice())),
        );
        json["seal"] = serde_json::json!(seal);
        self.files.insert(0, (name.to_owned(), (json::text(&json, 0) + "\n").into_bytes()));
        self
    }
}
