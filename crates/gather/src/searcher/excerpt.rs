//! Sources whose text a service handed over in pieces: a result's snippet, or a discussion.

use briefwire_domain::{Document, Fetched, Source, SourceType};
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
    let lines = paragraphs.take(MAX_PARAGRAPHS).filter(|text| !text.is_empty());
    let lines = lines.map(|text| (None, text.chars().take(MAX_PARAGRAPH_CHARS).collect()));
    let Entry { source, document } =
        Entry::written(&url, &title, SourceType::News, &Vec::from_iter(lines));
    let document = Document { url: Some(url.clone()), published, ..document };
    Entry {
        source: Source { url: Some(url), published, fetched: Some(fetched), ..source },
        document,
    }
}

#[cfg(test)]
pub fn hit(url: &str, title: &str, snippet: &str) -> Hit {
    let (url, retrieved) = (url.parse().unwrap(), Default::default());
    Hit { url, title: title.into(), snippet: snippet.into(), published: None, retrieved }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snippet_is_plain_text_and_is_marked_as_one() {
        let (title, snippet) = ("<b>Tarnwick</b> &amp; friends", "It&#x27;s  dear.\n\nAnd 1 < 2.");
        let Entry { source, document } = of_hit(&hit("https://press.example/a", title, snippet));
        let lines: Vec<_> = document.blocks.iter().map(|b| b.span.of(&document.text)).collect();
        assert_eq!(lines, ["Tarnwick & friends", "It's dear.", "And 1 < 2."]);
        assert_eq!(source.sha256, briefwire_domain::sha256(lines.join("\n\n")));
        assert!(source.fetched.unwrap().snippet);
    }
}
