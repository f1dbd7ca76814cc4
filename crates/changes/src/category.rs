//! What a change is about, by its words and where it stands.

use briefwire_protocol::Category;
use briefwire_text::phrases::{Phrases, Words};

/// Where several fit, the first holds.
const WORDS: [(Category, Phrases); 8] = [
    (
        Category::Hiring,
        "careers|jobs|open roles|open positions|openings|hiring|vacancies|join us|join the team",
    ),
    (
        Category::People,
        "leadership|executive|executives|chief|ceo|cfo|cto|coo|cro|cmo|vp|president|founder|co-founder|board of directors|director|\
        appoints|appointed|resigns|steps down|our team|management team",
    ),
    (
        Category::Risk,
        "terms of service|terms|privacy|legal|lawsuit|sues|sued|breach|outage|incident|recall|investigation|fined|layoffs|\
        lays off|liability|subprocessors|sub-processors|security|compliance",
    ),
    (
        Category::Pricing,
        "pricing|price|prices|plans|fee|fees|discount|free trial|billed|billing|per month|per user|per seat|refund|add-on|add-ons",
    ),
    (
        Category::Finance,
        "investors|revenue|earnings|results|funding|raises|raised|series a|series b|series c|series d|valuation|acquires|\
        acquired|acquisition|merger|ipo|profit|guidance",
    ),
    (
        Category::Customers,
        "customers|customer stories|customer story|case study|case studies|clients|trusted by|testimonials|switched|moved from",
    ),
    (
        Category::Product,
        "product|products|features|integrations|changelog|release notes|launches|launch|introducing|api|beta",
    ),
    (Category::Positioning, "about|mission|company|offices|why|built for|industries|solutions"),
];

/// That of the first of `texts` that has a telling word. Positioning is the vaguest, and gives way.
pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Option<Category> {
    let found = texts
        .into_iter()
        .filter_map(|text| WORDS.into_iter().find(|it| text.has(it.1)).map(|it| it.0));
    found.min_by_key(|it| *it == Category::Positioning)
}
