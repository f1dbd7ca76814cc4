//! The evidence-only engine: finds claims in documents by their structure and by general patterns.
//! No I/O, clock or model, and no rule knows any company. What it finds is unchecked until the
//! library's checker admits it. Start with [`identify`], then [`findings`].

mod audience;
mod calendar;
mod competitors;
mod coverage;
mod draft;
mod figures;
mod firms;
mod funding;
mod headcount;
mod headquarters;
mod identify;
mod origin;
mod outline;
mod people;
mod places;
mod pricing;
mod products;
mod profile;
mod quotes;
mod reading;
mod records;
mod registration;
mod reviews;
mod stated;
pub mod tree;

use briefwire_domain::{Area, Finding, Topic};
use briefwire_evidence::Library;
pub use identify::identify;
pub use profile::profile;
pub use quotes::risks::{Risks, risks};

/// What the library's documents say on each topic of `area`: topics in their order, and within
/// one the best finding first.
pub fn findings(library: &Library, area: Area) -> Vec<Finding> {
    let corpus = &reading::Corpus::new(library);
    let outlines = &outline::of(corpus);
    let facts = match area {
        Area::Product => vec![pricing::drafts(corpus)],
        Area::Market => {
            vec![
                origin::drafts(corpus),
                audience::drafts(corpus),
                competitors::drafts(corpus, outlines),
                products::tagline(corpus).into_iter().collect(),
            ]
        }
        Area::Financial => vec![
            figures::drafts(corpus),
            funding::drafts(corpus),
            headcount::drafts(corpus, Topic::EmployeeCountTrend),
        ],
        Area::Team => vec![
            people::drafts(corpus),
            headcount::drafts(corpus, Topic::HeadcountEstimate),
            people::hiring(corpus),
        ],
        Area::Sentiment => vec![reviews::drafts(corpus), coverage::drafts(corpus)],
    };
    let mut quotes = quotes::drafts(corpus, outlines, area);
    if area == Area::Product {
        // What the company does comes before the names of its products.
        quotes.extend(products::drafts(corpus, outlines));
    }
    let mut drafts: Vec<_> = facts.into_iter().flatten().chain(quotes).collect();
    let checker = library.checker();
    drafts.retain(|draft| draft.is_about_target(&checker));
    drafts.sort_by_key(|draft| draft.claim().topic);
    draft::number(drafts, area.claim_letter())
}
