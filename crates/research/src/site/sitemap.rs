//! The addresses that a site lists in its sitemaps.

use std::collections::BTreeSet;

use briefwire_gather::Gathered;
use briefwire_providers::web::PageFetcher;
use briefwire_runtime::{TaskError, blocking};
use briefwire_text::pattern;
use url::Url;

use super::outline::resolve;
use super::place::is_english;

const MAX_FILES: usize = 5;
/// The protocol's limit for one file.
const MAX_ADDRESSES: usize = 50_000;

/// `named` holds the Sitemap lines of robots.txt.
pub async fn addresses(
    pages: &PageFetcher,
    home: &Url,
    named: &[String],
    gathered: &mut Gathered,
) -> Result<Vec<Url>, TaskError> {
    let mut files: Vec<Url> = named.iter().filter_map(|file| resolve(home, file)).collect();
    if files.is_empty() {
        files.extend(resolve(home, "/sitemap.xml"));
    }
    let (mut fetched, mut found) = (BTreeSet::new(), Vec::new());
    while fetched.len() < MAX_FILES {
        let unread = files.iter().filter(|file| !fetched.contains(*file));
        let Some(file) = unread.min_by_key(|file| remoteness(file)).cloned() else { break };
        let answer = pages.fetch(&file).await;
        fetched.insert(file);
        let Some(answer) = gathered.answer("A sitemap of the company's website", answer)? else {
            break;
        };
        let Some(page) = answer else { continue };
        let (is_index, listed) = blocking(move || parse(&page.url, &page.bytes)).await?;
        if is_index { &mut files } else { &mut found }.extend(listed);
    }
    Ok(found)
}

/// Whether it is an index of further sitemaps, and its addresses.
fn parse(file: &Url, bytes: &[u8]) -> (bool, Vec<Url>) {
    let text = String::from_utf8_lossy(bytes);
    // In XML, or on a line of its own.
    let address = pattern!(r"(?m)<loc>\s*(?:<!\[CDATA\[)?([^<\]]+)|^(https?://[^\s<>]+)\r?$");
    let written = address.captures_iter(&text).filter_map(|found| found.get(1).or(found.get(2)));
    let listed = written.take(MAX_ADDRESSES).filter_map(|it| resolve(file, it.as_str())).collect();
    (text.contains("<sitemapindex"), listed)
}

/// A large site has a sitemap for each language and sort of content. Its main pages come first.
fn remoteness(file: &Url) -> (bool, bool, usize) {
    let path = file.path().to_lowercase();
    let words = || path.split(|c: char| !c.is_alphanumeric());
    let is_foreign = words().any(|word| is_english(word) == Some(false));
    let is_main =
        words().any(|word| matches!(word, "page" | "pages" | "main" | "static" | "marketing"));
    (is_foreign, !is_main, path.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_come_from_xml_and_from_plain_lists() {
        let file = "https://orla.example/sitemap.xml".parse().unwrap();
        let xml = "<urlset><url><loc> https://orla.example/a?b&amp;c </loc><image:loc>/i.png</image:loc></url><url><loc><![CDATA[/d]]></loc>";
        for text in [xml, "https://orla.example/a?b&c\r\nhttps://orla.example/d"] {
            let listed = ["/a?b&c", "/d"].map(|path| resolve(&file, path).unwrap());
            assert_eq!(parse(&file, text.as_bytes()), (false, listed.to_vec()));
        }
    }

    #[test]
    fn the_main_english_sitemap_is_read_first() {
        let home = "https://orla.example".parse().unwrap();
        let mut files = ["/de/page.xml", "/post-sitemap.xml", "/page-sitemap.xml"];
        files.sort_by_key(|file| remoteness(&resolve(&home, file).unwrap()));
        assert_eq!(files, ["/page-sitemap.xml", "/post-sitemap.xml", "/de/page.xml"]);
    }
}
