//! A document's title, address, date and kind, from its content alone.
//!
//! A wrong date is worse than none, so file dates and dates that the text merely mentions are
//! never used.

pub mod dates;
mod filing;
mod genre;
mod stated;

use briefwire_schemas::{Block, BlockKind, Document, Format, SourceType};
use chrono::NaiveDate;

use crate::line::{Line, ends_sentence, head};
pub use genre::by_address;
pub use stated::Stated;

pub fn describe(document: &mut Document, stated: Stated) {
    let about = match filing::recognise(document) {
        Some(filing) => {
            let filed = stated.published.filter(|_| stated.source_type == Some(SourceType::Filing));
            Stated { url: stated.url, published: filed.or(filing.published), ..filing }
        }
        None => recognise(document, stated),
    };
    document.title = about.title.map(|title| head(Line::new(&title).text(), 300).to_owned());
    document.url = about.url;
    document.published = about.published;
    document.source_type = about.source_type.unwrap_or(SourceType::News);
}

fn recognise(document: &Document, mut stated: Stated) -> Stated {
    let text = document.text.as_str();
    stated.title = stated.title.filter(|title| !is_placeholder(title));
    if let Some(records) = genre::records(document) {
        let title = match document.format {
            Format::Json | Format::Yaml => stated.url.as_deref().map(data_title),
            _ => sheet_title(document),
        };
        return stated.or(records).or(Stated { title, ..Stated::default() });
    }
    let opening: Vec<&str> =
        head(text, 800).lines().filter(|line| !line.is_empty()).take(8).collect();
    let mut stated = stated.or(Stated::from_lines(&opening.join("\n")));
    let heading = first_heading(document);
    let title = stated.title.clone().or(heading.clone()).unwrap_or_default();
    stated.source_type = stated.source_type.or_else(|| genre::by_address(stated.url.as_deref()?));
    let genre = genre::transcript(text, &title)
        .or_else(|| genre::press_release(text))
        .or_else(|| genre::by_wording(document, &title));
    let about = stated.or(genre.unwrap_or_default());
    let is_article = about
        .source_type
        .is_none_or(|kind| matches!(kind, SourceType::Internal | SourceType::Community));
    let published = if is_article { byline_date(document) } else { None };
    about.or(Stated { title: heading, published, ..Stated::default() })
}

pub fn web_address(text: &str) -> Option<String> {
    let address = url::Url::parse(text.trim()).ok()?;
    let has_credentials = !address.username().is_empty() || address.password().is_some();
    (matches!(address.scheme(), "http" | "https") && !has_credentials).then(|| address.into())
}

fn is_placeholder(title: &str) -> bool {
    pattern!(r"(?i)^(?:document|untitled.*|ex-[0-9.]+|exhibit [0-9.]+|\S+\.(?:html?|docx?|pdf))$")
        .is_match(title.trim())
}

fn first_heading(document: &Document) -> Option<String> {
    let text_of = |block: &Block| block.span.of(&document.text);
    let mut opening =
        document.blocks.iter().take(12).filter(|block| !is_placeholder(text_of(block)));
    let first_line = opening.clone().next().filter(|block| {
        let text = text_of(block);
        block.kind == BlockKind::Paragraph
            && text.len() < 150
            && !ends_sentence(text)
            && !text.contains(": ")
    });
    let top = opening.clone().find(|block| block.kind == BlockKind::Heading { level: 1 });
    let any = opening.find(|block| matches!(block.kind, BlockKind::Heading { .. }));
    top.or(first_line).or(any).map(|block| text_of(block).to_owned())
}

/// The title rows above a sheet's first table, or else the sheet's name.
fn sheet_title(document: &Document) -> Option<String> {
    let above =
        document.blocks.iter().take_while(|block| !matches!(block.kind, BlockKind::Table(_)));
    let lines = above
        .filter(|block| block.kind == BlockKind::Paragraph)
        .map(|block| block.span.of(&document.text));
    let titles: Vec<&str> =
        lines.filter(|line| line.len() < 100 && !line.starts_with('(')).take(2).collect();
    if titles.is_empty() { first_heading(document) } else { Some(titles.join(": ")) }
}

/// Names data after the page that it came from, which an archive's address ends with.
fn data_title(address: &str) -> String {
    let page = address.rsplit("://").next().unwrap_or(address);
    format!("Data from {}", page.trim_start_matches("www.").trim_end_matches('/'))
}

/// A date near the top that is labelled as the day of publication, or stands under an article's headline.
fn byline_date(document: &Document) -> Option<NaiveDate> {
    let label = pattern!(r"(?i)^(?:by [^0-9]{3,50})?(?:published|posted|start date)(?: on)?:? ");
    let lines = head(&document.text, 2500).lines().filter(|line| line.len() < 100);
    let mut labelled = lines.filter(|line| label.is_match(line)).filter_map(dates::first);
    match labelled.next() {
        // Several such dates are those of a list of other articles.
        Some(first) => labelled.all(|other| other == first).then_some(first),
        None => date_under_headline(document),
    }
}

fn date_under_headline(document: &Document) -> Option<NaiveDate> {
    let text_of = |block: &Block| block.span.of(&document.text);
    let is_prose =
        |block: &&Block| block.kind == BlockKind::Paragraph && text_of(block).len() > 250;
    let headline = document
        .blocks
        .iter()
        .take(12)
        .position(|block| block.kind == BlockKind::Heading { level: 1 })?;
    let under = document.blocks.iter().skip(headline + 1).take(10);
    let byline: Vec<&str> = under
        .take_while(|block| !matches!(block.kind, BlockKind::Heading { .. }) && !is_prose(block))
        .map(text_of)
        .collect();
    let is_article = document.blocks.iter().filter(is_prose).count() > 2
        && byline.iter().any(|line| pattern!(r"(?i)^by\b|\bmin(?:ute)?s? read\b").is_match(line))
        && !byline.iter().any(|line| pattern!(r"(?i)updated|modified").is_match(line));
    let starts_with_date = pattern!(r"^(?:[^0-9]{3,50} [|•·] )?(?:[A-Z][a-z]{2,8}\.? )?[0-9]");
    let mut days = byline
        .iter()
        .filter(|line| line.len() < 80 && starts_with_date.is_match(line))
        .filter_map(|line| dates::first(line));
    days.next().filter(|first| is_article && days.all(|other| other == *first))
}
