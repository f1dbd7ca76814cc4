//! Typst, behind one function. It is a crate of its own so that only the programs that publish wait
//! for Typst to compile. Start with [`typeset`].

mod fonts;

use std::sync::LazyLock;

use typst::diag::{FileError, FileResult, SourceDiagnostic};
use typst::ecow::EcoVec;
use typst::foundations::{Bytes, Datetime, Duration};
use typst::syntax::{FileId, Source};
use typst::text::{Font, FontBook};
use typst::utils::LazyHash;
use typst::{Library, LibraryExt, World};
use typst_layout::PagedDocument;
use typst_pdf::PdfOptions;

static LIBRARY: LazyLock<LazyHash<Library>> = LazyLock::new(|| LazyHash::new(Library::default()));

/// A PDF, and which font to install if it lacks glyphs. The template reads `data` as `data.json`.
pub fn typeset(
    template: &str,
    mut data: serde_json::Value,
    files: Vec<(&'static str, Vec<u8>)>,
    wants_sans: bool,
) -> Result<(Vec<u8>, Option<String>), String> {
    let template = &Source::detached(template);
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
    Ok((bytes, fonts::advice(&missing)))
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
