//! Sources whose text a service handed over in pieces: a result's snippet, or a discussion.

use briefwire_domain::{
    Block, BlockKind, Document, Fetched, Format, Source, SourceId, SourceType, Span, sha256,
};
use briefwire_evidence::Entry;
use briefwire_providers::news::Story;
use briefwire_providers::search::Hit;
use chrono::NaiveDate;
use scraper::Html;

const MAX_TITLE_CHARS: usize = 300;
const MAX_PARAGRAPH_CHARS: usize = 2_000;
const MAX_PARAGRAPHS: usize = 60;

/// One line, without tags or entities.
pub fn plain(html: &str) -> String {
    let text: String = Html::parse_fragment(html).root_element().text().collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn of_hit(hit: &Hit) -> Entry {
    let fetched = Fetched { at: hit.retrieved, snippet: true };
    let paragraphs = hit.snippet.lines().map(plain);
    entry(hit.url.to_string(), &hit.title, paragraphs, hit.published, fetched)
}

/// Authors are left out: what was said matters to a brief, and not by whom.
pub fn of_thread(story: &Story, comments: &[String]) -> Entry {
    let fetched = Fetched { at: story.retrieved, snippet: false };
    // A paragraph that opens with ">" repeats another's words.
    let paragraphs = story.text.iter().chain(comments).flat_map(|text| text.split("<p>"));
    let paragraphs = paragraphs.map(plain).filter(|paragraph| !paragraph.starts_with('>'));
    let mut entry = entry(story.discussion(), &story.title, paragraphs, story.posted, fetched);
    entry.source.source_type = SourceType::Community;
    entry.source.title += " | Hacker News";
    entry
}

fn entry(
    url: String,
    title: &str,
    paragraphs: impl Iterator<Item = String>,
    published: Option<NaiveDate>,
    fetched: Fetched,
) -> Entry {
    let title: String = plain(title).chars().take(MAX_TITLE_CHARS).collect();
    let paragraphs = paragraphs.map(|text| text.chars().take(MAX_PARAGRAPH_CHARS).collect());
    let body = paragraphs.map(|text| (BlockKind::Paragraph, text)).take(MAX_PARAGRAPHS);
    let parts = [(BlockKind::Heading { level: 1 }, title.clone())].into_iter().chain(body);
    let (mut text, mut blocks) = (String::new(), Vec::new());
    for (kind, line) in parts.filter(|(_, line)| !line.is_empty()) {
        text += if text.is_empty() { "" } else { "\n\n" };
        blocks.push(Block { span: Span(text.len(), text.len() + line.len()), page: None, kind });
        text += &line;
    }
    let digest = sha256(&text);
    let source = Source {
        id: SourceId::of_text(&digest),
        name: url.clone(),
        url: Some(url.clone()),
        title: if title.is_empty() { url } else { title },
        source_type: SourceType::News,
        published,
        sha256: digest.clone(),
        original_sha256: digest,
        our_company: false,
        currency: None,
        fetched: Some(fetched),
    };
    let document = Document {
        format: Format::Text,
        text,
        blocks,
        title: Some(source.title.clone()),
        url: source.url.clone(),
        published,
        source_type: source.source_type,
        tagged: Vec::new(),
        warnings: Vec::new(),
    };
    Entry { source, document }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snippet_is_plain_text_and_is_marked_as_one() {
        let Entry { source, document } = of_hit(&Hit {
            url: "https://press.example/a".parse().unwrap(),
            title: "<b>Tarnwick</b> &amp; friends".into(),
            snippet: "It&#x27;s  dear.\n\nAnd 1 < 2.".into(),
            published: None,
            retrieved: Default::default(),
        });
        let lines: Vec<_> = document.blocks.iter().map(|b| b.span.of(&document.text)).collect();
        assert_eq!(lines, ["Tarnwick & friends", "It's dear.", "And 1 < 2."]);
        assert_eq!(source.sha256, sha256(lines.join("\n\n")));
        assert!(source.fetched.unwrap().snippet);
    }
}
