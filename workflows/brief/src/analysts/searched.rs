//! "None found" means little until it says where one looked.

use briefwire_domain::{Area, Gap, SectionId};
use briefwire_gather::gap;
use briefwire_protocol::{Dossier, Tool};

use crate::analysts::search::Search;

const NOT_SET_UP: &str = "The web was not searched, as no search service is set up or may be \
    reached; set TAVILY_API_KEY, BRAVE_API_KEY or SEARXNG_URL";
const NOT_SETTLED: &str = "The web was not searched, as the name could mean several companies";

/// What follows an analyst's own gaps: where it looked for what it `lacks`, and what failed.
pub fn gaps(search: &Search, dossier: &Dossier, area: Area, lacks: bool) -> Vec<Gap> {
    let mut places: Vec<String> = search.news.iter().map(ToString::to_string).collect();
    let mut gaps = Vec::new();
    if dossier.documents_only {
        gaps.push(gap(SectionId::Appendix, NOT_SETTLED));
    } else if search.can_search() {
        places.insert(0, format!("{} web searches", search.asked.len()));
    } else if !search.harvest.down.contains(&Tool::Search) {
        gaps.push(gap(SectionId::Appendix, NOT_SET_UP));
    }
    if let Some((last, rest)) = places.split_last().filter(|_| lacks) {
        let rest: String = rest.iter().map(|place| format!(", {place}")).collect();
        let reason = format!("Searched: the sources at hand{rest} and {last}");
        gaps.push(gap(area.section(), reason));
    }
    let printable = search.asked.iter().filter(|it| !search.unjudged.contains(it));
    let printable = Vec::from_iter(printable.map(String::as_str));
    if !printable.is_empty() {
        let (slug, queries) = (area.slug(), printable.join("”, “"));
        gaps.push(gap(SectionId::Appendix, format!("The {slug} analyst searched for “{queries}”")));
    }
    let unquoted =
        |reason: String| search.unjudged.iter().fold(reason, |it, query| it.replace(query, "…"));
    let stated = search.harvest.stated_gaps().into_iter();
    gaps.extend(stated.map(|gap| Gap { reason: unquoted(gap.reason), ..gap }));
    gaps
}
