//! `brief.pdf`. The brief reaches the template as JSON, so none of its text is read as markup.

mod data;
mod fonts;

use std::sync::LazyLock;

use briefwire_schemas::Brief;
use chrono::{DateTime, Datelike, Utc};
use typst::diag::{FileError, FileResult, SourceDiagnostic};
use typst::ecow::EcoVec;
use typst::foundations::{Bytes, Datetime, Duration};
use typst::syntax::{FileId, Source};
use typst::text::{Font, FontBook};
use typst::utils::LazyHash;
use typst::{Library, LibraryExt, World};
use typst_layout::PagedDocument;
use typst_pdf::PdfOptions;

use crate::Rendering;
use crate::landscape::Card;

static LIBRARY: LazyLock<LazyHash<Library>> = LazyLock::new(|| LazyHash::new(Library::default()));
static TEMPLATE: LazyLock<Source> =
    LazyLock::new(|| Source::detached([PARTS, include_str!("../templates/brief.typ")].concat()));
static CARD: LazyLock<Source> = LazyLock::new(|| {
    Source::detached([PARTS, include_str!("../templates/battlecard.typ")].concat())
});
const PARTS: &str = include_str!("../templates/parts.typ");

pub fn render(brief: &Brief) -> Result<Rendering, String> {
    let name = &brief.workflow.file("pdf");
    typeset(Job {
        name,
        template: &TEMPLATE,
        data: data::of(brief),
        files: Vec::new(),
        wants_sans: false,
    })
}

pub fn render_card(name: &str, card: &Card) -> Result<Rendering, String> {
    typeset(Job {
        name,
        template: &CARD,
        data: data::of_card(card),
        files: Vec::new(),
        wants_sans: false,
    })
}

pub struct Job<'a> {
    /// Of the PDF, for messages.
    pub name: &'a str,
    pub template: &'a Source,
    /// The template reads it as `data.json`.
    pub data: serde_json::Value,
    pub files: Vec<(&'static str, Vec<u8>)>,
    pub wants_sans: bool,
}

pub fn typeset(
    Job { name, template, mut data, files, wants_sans }: Job,
) -> Result<Rendering, String> {
    let fonts::Selection { fonts, families, missing } =
        fonts::covering(&data.to_string(), wants_sans);
    (data["lacks_glyphs"], data["fonts"]) = ((!missing.is_empty()).into(), families.into());
    let book = LazyHash::new(FontBook::from_fonts(&fonts));
    let files = files.into_iter().chain([("data.json", data.to_string().into_bytes())]);
    let press = Press {
        template,
        files: files.map(|(name, bytes)| (name, Bytes::new(bytes))).collect(),
        book,
        fonts,
    };

    let _cache = CacheGuard;
    let pages = typst::compile::<PagedDocument>(&press).output.map_err(causes)?;
    let bytes = typst_pdf::pdf(&pages, &PdfOptions::default()).map_err(causes)?;
    Ok(Rendering { bytes, note: fonts::advice(name, &missing) })
}

pub fn date(date: DateTime<Utc>) -> serde_json::Value {
    serde_json::json!({ "year": date.year(), "month": date.month(), "day": date.day() })
}

fn causes(errors: EcoVec<SourceDiagnostic>) -> String {
    errors.iter().map(|error| error.message.as_str()).collect::<Vec<_>>().join("; ")
}

/// Typst keeps every layout in a global cache, which would grow with each brief.
struct CacheGuard;

impl Drop for CacheGuard {
    fn drop(&mut self) {
        typst::comemo::evict(0);
    }
}

/// All that the template can reach: no disk, no packages and no clock.
struct Press<'a> {
    template: &'a Source,
    files: Vec<(&'static str, Bytes)>,
    book: LazyHash<FontBook>,
    fonts: Vec<Font>,
}

impl World for Press<'_> {
    fn library(&self) -> &LazyHash<Library> {
        &LIBRARY
    }

    fn book(&self) -> &LazyHash<FontBook> {
        &self.book
    }

    fn main(&self) -> FileId {
        self.template.id()
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        (id == self.main()).then(|| self.template.clone()).ok_or(FileError::AccessDenied)
    }

    fn file(&self, id: FileId) -> FileResult<Bytes> {
        let file = self.files.iter().find(|(name, _)| id.vpath().file_name() == Some(name));
        file.map(|(_, bytes)| bytes.clone()).ok_or(FileError::AccessDenied)
    }

    fn font(&self, index: usize) -> Option<Font> {
        self.fonts.get(index).cloned()
    }

    fn today(&self, _: Option<Duration>) -> Option<Datetime> {
        None
    }
}
