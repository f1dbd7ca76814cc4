//! Word, PowerPoint and Excel files: ZIP archives of XML.

mod chart;
mod hidden;
mod links;
mod number_format;
mod slides;
mod word;
mod workbook;
mod xml;

use std::io::{self, Cursor, Read};

use briefwire_domain::Limits;
use xml::Element;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::ReadError;
use crate::error::{CONVERT, UNPACK, check_pieces};
use crate::parsed::Parsed;

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Parsed, ReadError> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(zip_error)?;
    let mut package = Package { archive, limits, pieces: 0 };
    package.check_size()?;
    if let Some(path) =
        ["word/document.xml", "word/document2.xml"].into_iter().find(|path| package.has(path))
    {
        word::read(&mut package, path)
    } else if package.has("xl/workbook.xml") {
        workbook::read(bytes, &mut package, limits)
    } else if package.has("ppt/presentation.xml") {
        slides::read(&mut package, limits)
    } else if package.has("mimetype") || package.has("[Content_Types].xml") {
        Err(ReadError::Unsupported {
            found: "an OpenDocument, EPUB or binary Office file",
            remedy: CONVERT,
        })
    } else {
        Err(ReadError::Unsupported { found: "a ZIP archive", remedy: UNPACK })
    }
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    limits: &'a Limits,
    /// What has been parsed so far. A file can refer to one entry any number of times.
    pieces: usize,
}

impl Package<'_> {
    fn has(&self, path: &str) -> bool {
        self.archive.index_for_name(path).is_some()
    }

    /// Unpacks every entry to measure it, since the sizes that an archive declares may be false.
    fn check_size(&mut self) -> Result<(), ReadError> {
        let limits = self.limits;
        let mut room = limits.max_document_bytes;
        for index in 0..self.archive.len() {
            let entry = self.archive.by_index(index).map_err(zip_error)?;
            let size = io::copy(&mut entry.take(room.saturating_add(1)), &mut io::sink())
                .map_err(|cause| ReadError::corrupt("Office", cause))?;
            room = room.checked_sub(size).ok_or_else(|| ReadError::unpacks_too_large(limits))?;
        }
        Ok(())
    }

    fn xml(&mut self, path: &str) -> Result<Element, ReadError> {
        check_pieces(self.pieces, self.limits)?;
        let mut bytes = Vec::new();
        let mut entry = self.archive.by_name(path).map_err(zip_error)?;
        entry.read_to_end(&mut bytes).map_err(|cause| ReadError::corrupt("Office", cause))?;
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        self.pieces += text.matches('<').count().max(text.len() / 50);
        check_pieces(self.pieces, self.limits)?;
        Element::parse(&text).map_err(|cause| ReadError::corrupt("Office", cause))
    }
}

fn zip_error(error: ZipError) -> ReadError {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => ReadError::Encrypted,
        other => ReadError::corrupt("Office", other),
    }
}
