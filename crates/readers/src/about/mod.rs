//! A document's title, address, date and kind, from its content alone.

mod filing;
mod genre;
#[rustfmt::skip]
mod signs;
mod issued;
mod language;
mod records;
mod site;
mod stated;
mod wording;

use briefwire_domain::{Block, BlockKind, Document, Format, SourceType};
use briefwire_text::period::Order;
pub use filing::names_commission;
pub use issued::first_day;
pub use site::by_address;
pub use stated::Stated;
pub use wording::Words;

use crate::line::{Line, ends_sentence, head};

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
    document.warnings.extend(language::warning(document));
}

fn recognise(document: &Document, mut stated: Stated) -> Stated {
    let text = document.text.as_str();
    stated.title = stated.title.filter(|title| !is_placeholder(title));
    if let Some(records) = records::recognise(document) {
        let title = match document.format {
            Format::Json | Format::Yaml => stated.url.as_deref().map(data_title),
            _ => sheet_title(document),
        };
        return stated.or(records).or(Stated { title, ..Stated::default() });
    }
    let opening: Vec<&str> =
        head(text, 800).lines().filter(|line| !line.is_empty()).take(8).collect();
    let order = Order::of(text);
    let mut stated = stated.or(Stated::from_lines(&opening.join("\n"), order));
    let heading = first_heading(document);
    let title = stated.title.clone().or(heading.clone()).unwrap_or_default();
    stated.source_type = stated.source_type.or_else(|| by_address(stated.url.as_deref()?));
    let genre =
        genre::recognise(document, &title, order).or_else(|| site::by_wording(document, &title));
    let about = stated.or(genre.unwrap_or_default());
    let is_article = about
        .source_type
        .is_none_or(|kind| matches!(kind, SourceType::Internal | SourceType::Community));
    let published = if is_article { issued::of_article(document, order) } else { None };
    about.or(Stated { title: heading, published, ..Stated::default() })
}

pub fn web_address(text: &str) -> Option<String> {
    let address = url::Url::parse(text.trim()).ok()?;
    let has_credentials = !address.username().is_empty() || address.password().is_some();
    (matches!(address.scheme(), "http" | "https") && !has_credentials).then(|| address.into())
}

fn is_placeholder(title: &str) -> bool {
    let title = title.trim().to_lowercase();
    let is_number = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_file = [".htm", ".html", ".doc", ".docx", ".pdf"].iter().any(|end| title.ends_with(end));
    title == "document"
        || title.starts_with("untitled")
        || title.strip_prefix("ex-").or(title.strip_prefix("exhibit ")).is_some_and(is_number)
        || is_file && !title.contains(' ')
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
