//! What each analyst looks for, and in which kinds of source.

use briefwire_domain::{Area, SourceType};

/// What each analyst looks for besides the searches of its task.
pub fn standing_queries(area: Area) -> &'static [&'static str] {
    match area {
        Area::Product => &[
            "we launched introduced announced generally available",
            "plan edition tier includes upgrade add-on",
            "monetize pricing model usage seats price increase",
            "free plan trial small business",
            "our products offerings platform enables customers",
            "drawbacks lacks limitations expensive complex",
            "adoption usage of new product customers",
        ],
        Area::Market => &[
            "our competitors include compete with",
            "won deals wins large customers chose selected",
            "customers switched from replaced rival",
            "sell through direct sales force self-service resellers",
            "market share leader ranked",
            "small business mid-market enterprise segment demand",
            "sales capacity pipeline international regions",
        ],
        Area::Financial => &[
            "revenue was up year-over-year constant currency driven by",
            "annual recurring revenue ARR reached",
            "remaining performance obligation backlog bookings",
            "we expect guidance next year growth margin",
            "acquisition contributed including excluding organic",
            "weakness decline headwind partially offset",
            "attrition retention churn",
            "gross margin operating margin free cash flow",
            "repurchase dividend debt capital expenditures",
            "raised series led by valued at",
        ],
        Area::Team => &[
            "has served as chief officer since prior to joining",
            "joined named new chief president succeed",
            "step down departure retire transition",
            "board of directors elected",
            "we are hiring adding salespeople engineers",
            "layoffs workforce reduction reorganization",
            "founder co-founder founded by",
        ],
        Area::Sentiment => &[
            "dislike downside problem frustrating slow expensive",
            "like best easy love helpful",
            "lawsuit filed complaint alleges regulators fine",
            "data breach outage incident",
            "criticism controversy concern disappointing",
            "named a leader Magic Quadrant Wave",
            "rating stars recommend satisfaction retention",
        ],
    }
}

/// How likely a type of source is to hold what this analyst needs.
pub fn fit(area: Area, source: SourceType) -> f64 {
    use briefwire_domain::SourceType::*;
    match (area, source) {
        (_, Internal)
        | (Area::Product, CompanySite | Transcript | PressRelease | Dataset)
        | (Area::Market, Filing | Transcript | CompanySite | News)
        | (Area::Financial, Transcript | PressRelease | Filing | Api)
        | (Area::Team, Filing | Jobs | PressRelease | Encyclopedia)
        | (Area::Sentiment, Reviews | Community | News | Encyclopedia) => 1.0,
        (Area::Financial, CompanySite | Reviews | Jobs | Dataset)
        | (Area::Market | Area::Team | Area::Sentiment, Dataset | Api)
        | (Area::Product | Area::Market | Area::Team, Reviews)
        | (Area::Sentiment, CompanySite | Jobs) => 0.3,
        _ => 0.7,
    }
}
