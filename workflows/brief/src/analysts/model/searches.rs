//! In which kinds of source each analyst looks first.

use briefwire_domain::{Area, SourceType};

/// How likely a type of source is to hold what this analyst needs.
pub fn fit(area: Area, source: SourceType) -> f32 {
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
