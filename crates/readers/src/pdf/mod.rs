//! PDF. A page holds only placed glyphs, so words, columns, paragraphs and tables are all
//! recovered from positions.

mod blocks;
mod canvas;
mod centred;
mod columns;
mod cover;
mod fonts;
mod glyph_order;
mod ligatures;
mod lines;
mod margins;
mod page;
mod parallel;
mod scan;
mod spread;
mod streams;
mod tables;
mod unseen;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use briefwire_domain::{Format, Limits};
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use lines::TextLine;
use page::{Fault, PageReader};
pub use scan::Ocr;

use crate::ReadError;
use crate::error::check_pages;
use crate::parsed::{Parsed, Part};
use crate::table::scale;

pub fn read(bytes: Vec<u8>, limits: &Limits, ocr: Option<Ocr>) -> Result<Parsed, ReadError> {
    streams::check_size(&bytes, limits)?;
    let is_whole = bytes.windows(5).rev().take(4096).any(|five| five == b"%%EOF");
    // The parser may panic on a damaged file.
    let pdf = match catch_unwind(AssertUnwindSafe(|| Pdf::new(bytes))) {
        Ok(Ok(pdf)) => pdf,
        Ok(Err(LoadPdfError::Decryption(_))) => return Err(ReadError::Encrypted),
        _ => return Err(ReadError::corrupt("PDF", "its structure is invalid")),
    };
    check_pages(pdf.pages().len(), limits)?;

    let (mut pages, mut faults) = (Vec::new(), BTreeMap::<Fault, Vec<usize>>::new());
    // A spread is two printed pages with one index.
    let (mut indices, mut pages_by_ocr) = (Vec::new(), 0);
    let (mut reader, mut room) = (PageReader::default(), limits.max_document_bytes);
    let plain = parallel::read_plain_pages(pdf.pages(), room);
    for ((number, page), plain) in (1..).zip(pdf.pages().iter()).zip(plain) {
        let read = || match (plain.unwrap_or_else(|| reader.read(page)), ocr) {
            ((sheets, Some(Fault::Picture)), Some(ocr)) => {
                match scan::read(&|| scan::picture_of(page), ocr) {
                    scanned if scanned.iter().all(Vec::is_empty) => (sheets, Some(Fault::Picture)),
                    scanned => {
                        pages_by_ocr += 1;
                        (scanned, None)
                    }
                }
            }
            (drawn, _) => drawn,
        };
        let (sheets, fault) =
            catch_unwind(AssertUnwindSafe(read)).unwrap_or((Vec::new(), Some(Fault::Damaged)));
        if let Some(fault) = fault {
            faults.entry(fault).or_default().push(number);
        }
        room = room
            .checked_sub(page::text_bytes(&sheets))
            .ok_or_else(|| ReadError::unpacks_too_large(limits))?;
        indices.extend(sheets.iter().map(|_| number - 1));
        pages.extend(sheets);
    }
    if pages.iter().all(Vec::is_empty) {
        return Err(match faults.keys().next_back() {
            Some(Fault::Picture) => ReadError::Scanned,
            Some(Fault::Undecodable) => ReadError::Undecodable,
            None if !pdf.pages().is_empty() => ReadError::Empty,
            _ => ReadError::corrupt("PDF", "no page can be read"),
        });
    }
    let mut parsed = Parsed { pages_by_ocr, ..assemble(pages, indices) };
    if !is_whole {
        parsed
            .warnings
            .push("The file is cut off, so pages may be missing. Download it again.".to_owned());
    }
    parsed.warnings.extend(faults.iter().map(|(fault, pages)| warning(*fault, pages)));
    Ok(parsed)
}

/// None if it shows no legible text.
pub fn read_image(bytes: &[u8], ocr: Ocr) -> Option<Parsed> {
    let pages = scan::read(&|| bytes.to_vec(), ocr);
    let (pages_by_ocr, indices) =
        (pages.iter().filter(|it| !it.is_empty()).count(), (0..pages.len()).collect());
    (pages_by_ocr > 0).then(|| Parsed { pages_by_ocr, ..assemble(pages, indices) })
}

fn assemble(mut pages: Vec<Vec<TextLine>>, indices: Vec<usize>) -> Parsed {
    let stated = margins::strip_browser_print(&mut pages);
    margins::strip(&mut pages);
    let typography = blocks::Typography::of(&pages);
    let mut parsed = Parsed { stated, ..Parsed::new(Format::Pdf, Vec::new()) };
    for (index, lines) in indices.into_iter().zip(pages) {
        let columns = if cover::is_cover(&lines) {
            vec![cover::unstack(lines)]
        } else {
            columns::split(lines)
        };
        for column in columns {
            let mut parts = blocks::parts(column, &typography);
            continue_table(&parsed, &mut parts);
            let mut parts = parts.into_iter();
            let first = match (parsed.parts.last_mut(), parts.next()) {
                (Some((_, last)), Some(first)) => last.absorb(first),
                (_, first) => first,
            };
            parsed.add_page(index, first.into_iter().chain(parts));
        }
    }
    parsed
}

/// If `parts` open with the rest of the last table, repeats its header and its scale line.
fn continue_table(parsed: &Parsed, parts: &mut Vec<Part>) {
    let mut earlier = parsed.parts.iter().rev().map(|(_, part)| part);
    let Some(Part::Table(start)) = earlier.next() else { return };
    let is_section_label = |part: &Part| part.text().len() < 50 && part.text().ends_with(':');
    let at = usize::from(parts.first().is_some_and(is_section_label));
    let Some(Part::Table(rest)) = parts
        .get_mut(at)
        .filter(|part| at == 0 || matches!(part, Part::Table(grid) if grid.header_rows == 0))
    else {
        return;
    };
    *rest = rest.clone().continuing(start);
    if scale::have_same_periods(start, rest) && !scale::is_in_header(rest) {
        let mut above = earlier.take(scale::REACH).take_while(|part| part.line().is_some());
        parts.splice(at..at, above.find_map(scale::stated_in));
    }
}

fn warning(fault: Fault, pages: &[usize]) -> String {
    const LISTED: usize = 20;
    let what = match fault {
        Fault::Damaged => "Damaged pages were left out",
        Fault::Undecodable => "Text in a font that cannot be decoded was left out, on these pages",
        Fault::Picture => "Pages that are pictures with no text were left out",
    };
    let runs = || pages.chunk_by(|a, b| a + 1 == *b);
    let spell = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(usize::to_string).collect(),
    };
    let listed: Vec<String> = runs().take(LISTED).map(spell).collect();
    match runs().skip(LISTED).flatten().count() {
        0 => format!("{what}: {}.", listed.join(", ")),
        more => format!("{what}: {} and {more} more.", listed.join(", ")),
    }
}
