//! `brief.pdf`. The brief reaches the template as JSON, so none of its text is read as markup.

mod data;
mod fonts;

use std::sync::LazyLock;

use briefwire_schemas::Brief;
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

static LIBRARY: LazyLock<LazyHash<Library>> = LazyLock::new(|| LazyHash::new(Library::default()));
static TEMPLATE: LazyLock<Source> =
    LazyLock::new(|| Source::detached(include_str!("../templates/brief.typ")));

pub fn render(brief: &Brief) -> Result<Rendering, String> {
    let mut data = data::of(brief);
    let fonts::Selection { fonts, missing } = fonts::covering(&data.to_string());
    data["lacks_glyphs"] = (!missing.is_empty()).into();
    let book = LazyHash::new(FontBook::from_fonts(&fonts));
    let press = Press { data: Bytes::from_string(data.to_string()), book, fonts };

    let _cache = CacheGuard;
    let pages = typst::compile::<PagedDocument>(&press).output.map_err(causes)?;
    let bytes = typst_pdf::pdf(&pages, &PdfOptions::default()).map_err(causes)?;
    Ok(Rendering { bytes, note: fonts::advice(&missing) })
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
struct Press {
    data: Bytes,
    book: LazyHash<FontBook>,
    fonts: Vec<Font>,
}

impl World for Press {
    fn library(&self) -> &LazyHash<Library> {
        &LIBRARY
    }

    fn book(&self) -> &LazyHash<FontBook> {
        &self.book
    }

    fn main(&self) -> FileId {
        TEMPLATE.id()
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        (id == TEMPLATE.id()).then(|| TEMPLATE.clone()).ok_or(FileError::AccessDenied)
    }

    fn file(&self, _: FileId) -> FileResult<Bytes> {
        Ok(self.data.clone())
    }

    fn font(&self, index: usize) -> Option<Font> {
        self.fonts.get(index).cloned()
    }

    fn today(&self, _: Option<Duration>) -> Option<Datetime> {
        None
    }
}
