//! PDF. A page holds only placed glyphs, so words, columns, paragraphs and tables are all
//! recovered from positions.

mod blocks;
mod centred;
mod columns;
mod cover;
mod ligatures;
mod lines;
mod margins;
mod streams;
mod unseen;

use std::panic::{AssertUnwindSafe, catch_unwind};

use briefwire_schemas::{Format, Limits};
use pdf_oxide::PdfDocument;

use crate::ReadError;
use crate::draft::{Draft, Part};
use crate::error::check_pages;
use crate::table::scale;
use lines::TextLine;

enum Page {
    Text(Vec<TextLine>),
    Blank,
    Picture,
    Damaged,
}

pub fn read(bytes: Vec<u8>, limits: &Limits) -> Result<Draft, ReadError> {
    streams::check_size(&bytes, limits)?;
    let mentions_encryption = || pattern!("/Encrypt").is_match(&String::from_utf8_lossy(&bytes));
    let pdf = match guarded(|| PdfDocument::from_bytes(bytes.clone())) {
        Ok(pdf) => pdf,
        Err(_) if mentions_encryption() => return Err(ReadError::Encrypted),
        Err(cause) => return Err(ReadError::corrupt("PDF", cause)),
    };
    if pdf.is_encrypted() && !pdf.is_authenticated() {
        return Err(ReadError::Encrypted);
    }
    let count = guarded(|| pdf.page_count()).map_err(|cause| ReadError::corrupt("PDF", cause))?;
    check_pages(count, limits)?;

    let (mut pages, mut pictures, mut damaged) = (Vec::new(), Vec::new(), Vec::new());
    let mut room = limits.max_document_bytes;
    for index in 0..count {
        let mut lines = Vec::new();
        match guarded(|| page(&pdf, index)).unwrap_or(Page::Damaged) {
            Page::Text(text) => lines = text,
            Page::Blank => {}
            Page::Picture => pictures.push(index + 1),
            Page::Damaged => damaged.push(index + 1),
        }
        let size: usize =
            lines.iter().flat_map(|line| &line.phrases).map(|phrase| phrase.text().len()).sum();
        room = room.checked_sub(size as u64).ok_or_else(|| ReadError::unpacks_too_large(limits))?;
        pages.push(lines);
    }
    if pages.iter().all(Vec::is_empty) {
        return Err(if !pictures.is_empty() {
            ReadError::Scanned
        } else if !damaged.is_empty() || count == 0 {
            ReadError::corrupt("PDF", "no page can be read")
        } else {
            ReadError::Empty
        });
    }
    let mut draft = assemble(pages);
    if !bytes.windows(5).rev().take(4096).any(|five| five == b"%%EOF") {
        draft
            .warnings
            .push("The file is cut off, so pages may be missing. Download it again.".to_owned());
    }
    draft.warnings.extend(warning("Damaged pages were left out", &damaged));
    draft.warnings.extend(warning("Pages that are pictures with no text were left out", &pictures));
    Ok(draft)
}

/// The parser may panic on a damaged file.
fn guarded<T>(parse: impl FnOnce() -> pdf_oxide::Result<T>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(parse)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("its structure is invalid".to_owned()),
    }
}

fn page(pdf: &PdfDocument, index: usize) -> pdf_oxide::Result<Page> {
    // Unlike `extract_chars`, this does not keep the page's glyphs in a cache.
    let mut glyphs = pdf.extract_chars_filtered(index, Default::default(), Default::default())?;
    unseen::remove(&mut glyphs, pdf, index);
    let has_ligatures = ligatures::are_on_page(&glyphs, pdf, index);
    if has_ligatures {
        ligatures::measure(&mut glyphs);
    }
    let visible = || glyphs.iter().map(lines::shown).filter(|c| !c.is_whitespace());
    let unmapped = visible().filter(|c| *c == '\u{fffd}' || c.is_control());
    if unmapped.count() * 2 > visible().count() {
        return Ok(Page::Damaged);
    }
    let mut lines = lines::from_glyphs(&glyphs);
    if has_ligatures {
        ligatures::restore(&mut lines, pdf, index);
    }
    if !lines.is_empty() {
        return Ok(Page::Text(lines));
    }
    if !pdf.get_page(index)?.as_dict().is_some_and(|page| page.contains_key("Contents")) {
        return Ok(Page::Blank);
    }
    let content = pdf.get_page_content_data(index)?;
    let content = String::from_utf8_lossy(&content);
    Ok(if pattern!(r"\s(?:Do|BI)(?:\s|$)").is_match(&content) {
        Page::Picture
    } else if content.contains('\u{fffd}') {
        Page::Damaged
    } else {
        Page::Blank
    })
}

fn assemble(mut pages: Vec<Vec<TextLine>>) -> Draft {
    let stated = margins::strip_browser_print(&mut pages);
    margins::strip(&mut pages);
    let typography = blocks::Typography::of(&pages);
    let mut draft = Draft { stated, ..Draft::new(Format::Pdf, Vec::new()) };
    for (index, lines) in pages.into_iter().enumerate() {
        for column in columns::split(cover::unstack(lines)) {
            let mut parts = blocks::parts(column, &typography);
            continue_table(&draft, &mut parts);
            let mut parts = parts.into_iter();
            let first = match (draft.parts.last_mut(), parts.next()) {
                (Some((_, last)), Some(first)) => last.absorb(first),
                (_, first) => first,
            };
            draft.add_page(index, first.into_iter().chain(parts));
        }
    }
    draft
}

/// If `parts` open with the rest of the last table, repeats its header and its scale line.
fn continue_table(draft: &Draft, parts: &mut Vec<Part>) {
    let mut earlier = draft.parts.iter().rev().map(|(_, part)| part);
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

fn warning(what: &str, pages: &[usize]) -> Option<String> {
    const LISTED: usize = 20;
    let listed: Vec<String> = pages.iter().take(LISTED).map(usize::to_string).collect();
    let more = if pages.len() > LISTED {
        format!(" and {} more", pages.len() - LISTED)
    } else {
        String::new()
    };
    (!pages.is_empty()).then(|| format!("{what}: {}{more}.", listed.join(", ")))
}
