//! How much of a document that the target did not write is about it.

use briefwire_domain::{CELL_SEPARATOR, Source, SourceType, Span, Target};
use briefwire_text::phrases::Words;
use briefwire_text::prose::{after, is_among};

use crate::issuer::{is_anothers, speaks_for_target};
use crate::target::{mentions, names_target};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    /// The target's own words.
    Own,
    /// Another's words, on the target alone: a profile, a record of its prices.
    Devoted,
    /// Only the parts that name the target.
    Mixed,
}

pub(crate) fn focus(target: &Target, source: &Source, text: &str) -> Focus {
    if speaks_for_target(target, source, text) {
        return Focus::Own;
    }
    let first_line = after(text, 0, 200).lines().next().unwrap_or_default();
    let subject =
        pattern!(r#"(?im)(?:^|[{{,]|^ {{1,4}})"?(?:[a-z_]*name|company|title)"?: ?"?([^\n"]+)"#);
    let has_key = first_line.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
    let is_data = has_key || text.starts_with('{') || text.starts_with("---");
    let declared = subject.captures(after(text, 0, 400)).filter(|_| is_data);
    let titles = [
        Some(source.title.as_str()),
        Some(first_line).filter(|line| !line.contains(CELL_SEPARATOR)),
        declared.as_ref().map(|found| &found[1]),
    ];
    let is_titled = |title: &str| names_target(target, title) && !compares(title);
    let devoted = !source.source_type.has_issuer()
        && !source.our_company
        && !compares(&source.title)
        && (titles.into_iter().flatten().any(is_titled)
            || is_sheet_of_figures(target, source, text)
            || (!compares(first_line) && dwells_on(target, text)));
    if devoted { Focus::Devoted } else { Focus::Mixed }
}

/// Whether the user gave a table of one company's figures, and it names no other company.
pub fn is_sheet_of_figures(target: &Target, source: &Source, text: &str) -> bool {
    let rows = || after(text, 0, 4_000).lines().filter(|line| line.contains(CELL_SEPARATOR));
    let lists_companies = |row: &str| {
        let columns = "company companies company_name organization organisation vendor competitor \
            peer ticker customer client";
        row.split(CELL_SEPARATOR).any(|cell| is_among(cell, columns))
            || row.split(CELL_SEPARATOR).any(|cell| crate::is_target(target, cell))
    };
    let measures = "revenue|revenues|sales|turnover|income|profit|employees|headcount";
    matches!(source.source_type, SourceType::Dataset | SourceType::Internal)
        && source.fetched.is_none()
        && !source.our_company
        && rows().any(|row| row.has(measures))
        && !rows().any(lists_companies)
        && !is_anothers(target, "", text)
}

/// Whether an article is about the target throughout, though its title does not say so.
fn dwells_on(target: &Target, text: &str) -> bool {
    let is_paragraph = |line: &&str| line.len() >= 80 && !line.contains(CELL_SEPARATOR);
    let mut paragraphs =
        text.lines().filter(is_paragraph).take(200).map(|line| names_target(target, line));
    if paragraphs.next() != Some(true) {
        return false;
    }
    let rest: Vec<bool> = paragraphs.collect();
    let naming = rest.iter().filter(|names| **names).count();
    naming >= 2 && naming * 2 >= rest.len()
}

/// Whether a title sets the target among others, so that what is under it may be about any of them.
pub(crate) fn compares(title: &str) -> bool {
    pattern!(r"(?i)\b(?:alternatives?|competitors|vs|versus|compared?|comparison|top [0-9]+|[0-9]+ best)\b").is_match(title)
}

/// Whether a table row is the target's: its first cell names it, or another holds little but its
/// name. Being among another company's investors, or in a review of it, is not enough.
pub(crate) fn row_is_about(target: &Target, row: &str) -> bool {
    row.split(CELL_SEPARATOR).take(4).enumerate().any(|(index, cell)| {
        let is_name = |span: &Span| span.0 == 0 && cell.len() <= span.1 + 24 && !cell.contains(',');
        mentions(target, cell).first().is_some_and(|span| index == 0 || is_name(span))
    })
}

impl Focus {
    /// A heading on a page about the target may open another story, as teasers and comparisons do.
    pub fn under(self, heading: &str, target: &Target, source: &Source) -> Self {
        let is_headline = heading.split(' ').count() >= 8 && !heading.ends_with(['.', ':']);
        let may_stray = self == Self::Devoted && source.source_type != SourceType::Encyclopedia;
        let strays = || compares(heading) || (is_headline && !names_target(target, heading));
        if may_stray && strays() { Self::Mixed } else { self }
    }
}
