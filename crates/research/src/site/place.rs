//! What an address says of its page: where it stands in the site, in which language, and of what kind.

use url::Url;

use super::kind::Kind;

const ENGLISH: &str = "en us uk gb au";
/// Languages and countries, without those that are also usual words of a site, such as `ai` and `ir`.
const FOREIGN: &str = "ar bg br cn cs da de dk el es fi fr he hi hu id it ja jp ko kr mx nb nl no pl pt ro ru se sv th tr tw vi zh";
/// Parts of a site whose pages may bear any name, and are not about the company.
const ASIDE: &str = "blog docs documentation help support community forum legal templates tag tags category \
    author search login signin signup register account cart checkout download downloads feed rss";
const PAGE_ENDINGS: [&str; 6] = ["html", "htm", "php", "aspx", "asp", "jsp"];
const MAX_DEPTH: usize = 4;

fn lists(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}

/// Whether a segment or subdomain such as `de` or `en-gb` is English; none if it is no locale.
pub fn is_english(part: &str) -> Option<bool> {
    let (language, region) = part.split_once(['-', '_']).unwrap_or((part, ""));
    let is_locale = region.len() <= 2 || matches!(region, "hans" | "hant" | "419");
    let english = lists(ENGLISH, language) || region == "en";
    (is_locale && (english || lists(FOREIGN, language))).then_some(english)
}

/// A path without what differs between copies of one page: locale, case, file ending and `index`.
#[derive(Debug, Clone, PartialEq)]
pub struct PagePath {
    pub segments: Vec<String>,
    pub is_foreign: bool,
    /// It ends like an image, a script or a download.
    is_file: bool,
}

/// How well a page stands for its kind. The better comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KindMatch {
    /// Its address or link names the kind.
    Named,
    /// It lies below such a page.
    Below,
}

impl PagePath {
    pub fn of(url: &Url) -> Self {
        let path = url.path().to_lowercase();
        let mut segments: Vec<&str> = path.split('/').filter(|it| !it.is_empty()).collect();
        let mut is_file = false;
        if let Some(last) = segments.last_mut()
            && let Some((stem, ending)) = last.rsplit_once('.')
            && ending.starts_with(char::is_alphabetic)
        {
            (*last, is_file) = (stem, !PAGE_ENDINGS.contains(&ending));
        }
        while segments.pop_if(|last| lists("index default home overview", last)).is_some() {}
        let locales: Vec<bool> = segments.iter().take(2).map_while(|it| is_english(it)).collect();
        Self {
            segments: segments.into_iter().skip(locales.len()).map(Into::into).collect(),
            is_foreign: !locales.is_empty() && !locales.contains(&true),
            is_file,
        }
    }

    /// Its kind, how it matched, and the rank of the name that showed them.
    pub fn kind(&self, subdomain: &str, link_text: &str) -> Option<(Kind, KindMatch, usize)> {
        let parts: Vec<&str> = self.segments.iter().map(String::as_str).collect();
        let parts = [&[subdomain][..usize::from(!subdomain.is_empty())], &parts].concat();
        let (last, above) = parts.split_last().unwrap_or((&"", &[]));
        let is_aside = above
            .iter()
            .chain([last].into_iter().filter(|last| **last != "blog"))
            .any(|part| lists(ASIDE, part));
        if self.is_file || is_aside || self.segments.len() > MAX_DEPTH {
            return None;
        }
        let section = above.iter().rev().find_map(|part| Kind::named(part)).map(|(kind, _)| kind);
        // A "people" or "management" page among the products is a product.
        let fits = |(kind, _): &(Kind, usize)| {
            section.is_none_or(|section| {
                matches!(section, Kind::About | Kind::Investors)
                    || (section, *kind) == (Kind::Product, Kind::Pricing)
                    || section == *kind
            })
        };
        let by_path = Kind::named(last)
            .filter(fits)
            .filter(|_| subdomain.is_empty() || above.is_empty() || section.is_some());
        match by_path.or_else(|| Kind::named(link_text).filter(fits)) {
            Some((kind, rank)) => Some((kind, KindMatch::Named, rank)),
            // Below a careers page lie single postings.
            None => section
                .filter(|kind| *kind != Kind::Careers)
                .map(|kind| (kind, KindMatch::Below, 0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(path: &str) -> PagePath {
        PagePath::of(&format!("https://orla.example{path}").parse().unwrap())
    }

    #[test]
    fn copies_of_a_page_have_one_place() {
        for path in ["/pricing/", "/en-GB/Pricing.html", "/us/en/pricing/index.php"] {
            assert_eq!(place(path), place("/pricing"), "{path}");
        }
        assert!(place("/pt-br/pricing").is_foreign && !place("/de/en/pricing").is_foreign);
        assert_eq!(place("/ai").segments, ["ai"]);
    }

    #[test]
    fn a_kind_shows_in_the_path_the_subdomain_or_the_link() {
        use Kind::*;
        use KindMatch::*;
        for (subdomain, path, text, expected) in [
            ("", "/plans-and-pricing", "", Some((Pricing, Named))),
            ("", "/company/our-team", "", Some((Team, Named))),
            ("", "/product/people", "", Some((Product, Below))),
            ("", "/product/crm/pricing", "", Some((Pricing, Named))),
            ("", "/p/17", "What’s new →", Some((Changelog, Named))),
            ("", "/blog", "", Some((News, Named))),
            ("investors", "/overview/default.aspx", "", Some((Investors, Named))),
            ("ir", "/governance/management", "", Some((Team, Named))),
            ("life", "/", "Careers", Some((Careers, Named))),
            ("tenant", "/pricing", "", None),
            ("", "/blog/pricing", "Pricing", None),
            ("docs", "/", "Product", None),
            ("", "/product/tour.mp4", "", None),
            ("", "/careers/17-welder", "", None),
        ] {
            let found =
                place(path).kind(subdomain, text).map(|(kind, kind_match, _)| (kind, kind_match));
            assert_eq!(found, expected, "{subdomain} {path}");
        }
    }
}
