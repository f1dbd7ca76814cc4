//! A section's title, to suit the company and what the section holds.

use briefwire_domain::{Field, SectionId, Sector, Topic};
use briefwire_writing::fact_base::FactBase;

pub fn of(section: SectionId, is_evidence_only: bool, fact_base: &FactBase) -> &'static str {
    let is_ordinary = fact_base.target.sector == Sector::General;
    let has = |topic| !fact_base.topic(topic).is_empty();
    let lacks_outside_views = || {
        let topics = Topic::of(briefwire_domain::Area::Sentiment).iter();
        !topics.filter(|it| !matches!(it, Topic::RiskFactors | Topic::RedFlags)).any(|it| has(*it))
    };
    match section {
        SectionId::Product if !is_ordinary => "Business & Operations",
        SectionId::Market if !is_ordinary => "Market Position & Strategy",
        SectionId::Product if fact_base.facts(Field::Price).is_empty() => "Business & Products",
        _ if !is_evidence_only => section.title(),
        SectionId::Market if !has(Topic::GtmMotion) => "Market Position & Strategy",
        SectionId::Team => "Team & Leadership",
        SectionId::Sentiment if lacks_outside_views() => "Risks",
        SectionId::Sentiment if has(Topic::RiskFactors) => "Risks & Market Perception",
        SectionId::Implications => "What Changed and What to Verify",
        _ => section.title(),
    }
}
