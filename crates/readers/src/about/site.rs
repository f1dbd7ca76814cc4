//! Pages of encyclopedias, forums, review sites and job boards, by their address or their title.

use briefwire_domain::{BlockKind, Document, Format, SourceType};

use super::wording::Words;
use super::{Stated, issued};
use crate::line::head;

struct Kind {
    source_type: SourceType,
    /// Any of the host's names, such as `reddit` in `old.reddit.com`.
    hosts: &'static [&'static str],
    /// The host's first name.
    subdomains: &'static [&'static str],
    is_path: fn(&[&str]) -> bool,
}

#[rustfmt::skip]
const KINDS: [Kind; 4] = [
    Kind {
        source_type: SourceType::Encyclopedia,
        hosts: &["wikipedia", "britannica"],
        subdomains: &[],
        is_path: |steps| steps.iter().rev().skip(1).any(|step| matches!(*step, "definition" | "encyclopedia")),
    },
    Kind {
        source_type: SourceType::Reviews,
        hosts: &["g2", "capterra", "trustpilot", "trustradius", "glassdoor", "getapp", "softwareadvice", "alternativeto", "yelp"],
        subdomains: &[],
        is_path: |steps| steps.last() == Some(&"reviews"),
    },
    Kind {
        source_type: SourceType::Community,
        hosts: &["reddit", "stackoverflow", "stackexchange", "quora"],
        subdomains: &["forum", "forums", "community", "discuss", "news.ycombinator"],
        is_path: |steps| steps.iter().any(|step| matches!(*step, "forum" | "forums" | "threads")),
    },
    Kind {
        source_type: SourceType::Jobs,
        hosts: &["greenhouse.io", "lever.co", "ashbyhq", "myworkdayjobs"],
        subdomains: &["jobs", "careers"],
        is_path: |steps| match steps {
            ["career" | "careers" | "jobs", ..] => true,
            [language, "career" | "careers" | "jobs", ..] => language.len() < 8,
            _ => false,
        },
    },
];

/// The kind of site that an address belongs to.
pub fn by_address(address: &str) -> Option<SourceType> {
    let address = url::Url::parse(address).ok()?;
    let host = format!(".{}.", address.host_str()?);
    let steps: Vec<&str> = address.path().split('/').filter(|step| !step.is_empty()).collect();
    let fits = |kind: &&Kind| {
        kind.hosts.iter().any(|name| host.contains(&format!(".{name}.")))
            || kind.subdomains.iter().any(|name| host.starts_with(&format!(".{name}.")))
            || (kind.is_path)(&steps)
    };
    KINDS.iter().find(fits).map(|kind| kind.source_type)
}

pub fn by_wording(document: &Document, title: &str) -> Option<Stated> {
    let words = Words::of(title);
    let mut parts = title.split(['|', '–']).flat_map(|part| part.split(" - ")).map(Words::of);
    if let Some(article) = encyclopedia(document, title) {
        Some(article)
    } else if words.starts_with(&["hacker news", "lobsters", "slashdot"])
        || words.ends_with(&["hacker news", "forum", "forums"])
        || title.split(' ').any(|word| word.starts_with("r/"))
    {
        // A front page is of one day if its headings name one.
        let opening = document.blocks.iter().take(5);
        let mut headings = opening.filter(|block| matches!(block.kind, BlockKind::Heading { .. }));
        let published = headings.find_map(|block| issued::first_day(block.span.of(&document.text)));
        let title = published.map(|day| format!("{title}, {}", issued::in_words(day)));
        Some(Stated { title, published, ..Stated::of_type(SourceType::Community) })
    } else if words.starts_with(&["careers at", "jobs at", "open roles at", "open positions at"])
        || parts.any(|part| part.is(&["careers", "jobs", "open roles", "open positions"]))
        || words.before("careers").is_some_and(|name| !name.contains(' '))
            && words.ends_with(&["careers"])
    {
        Some(Stated::of_type(SourceType::Jobs))
    } else {
        None
    }
}

fn encyclopedia(document: &Document, title: &str) -> Option<Stated> {
    let text = &document.text;
    let article = Stated::of_type(SourceType::Encyclopedia);
    if head(text, 3000).contains("From Wikipedia, the free encyclopedia")
        || title.ends_with("- Wikipedia")
    {
        return Some(article);
    }
    let definition = pattern!(r"^([^\n(]{{2,80}}?),? (?:\([^\n]{{0,200}}?\) )?(?:is|was) an? ");
    let subject = definition.captures(text)?.get(1)?.as_str();
    // Wiki markup's `== History ==` reads as a second-level heading.
    let has_wiki_headings = document.format == Format::Text
        && document.blocks.iter().any(|block| block.kind == BlockKind::Heading { level: 2 });
    let is_section = |line: &&str| {
        matches!(*line, "See also" | "References" | "External links" | "Further reading")
            || *line == "History" && has_wiki_headings
    };
    (text.lines().filter(is_section).count() > 1)
        .then(|| Stated { title: Some(format!("{subject} (encyclopedia article)")), ..article })
}
