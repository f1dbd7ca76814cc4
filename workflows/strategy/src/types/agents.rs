//! The agents that only a strategy analysis has.

use briefwire_domain::scales;
use briefwire_protocol::{Agent, Role, agent, analyst};

use super::{InterviewDomain, Study};

pub static FOUNDATION: Agent = agent(Role::Analyst, "foundation", "Foundation", 120);
pub static DOCUMENTS: Agent = agent(Role::Analyst, "documents", "DocumentInsights", 300);
pub static INTERVIEWER: Agent = agent(Role::Analyst, "interview", "Interviewer", 180);
pub static SWOT: Agent = agent(Role::Synthesis, "swot", "SwotSynthesis", 180);
pub static ILLUSTRATOR: Agent = agent(Role::Synthesis, "illustrate", "Illustrator", 120);

const fn researcher(slug: &'static str, name: &'static str) -> Agent {
    analyst(slug, name, 600)
}

/// In the order of [`Study::ALL`].
static STUDIES: [Agent; 8] = [
    researcher("company_overview", "CompanyResearch"),
    researcher("competitor_landscape", "RivalsResearch"),
    researcher("industry_trends", "IndustryResearch"),
    researcher("value_chain_economics", "CostsResearch"),
    researcher("customer_segments", "CustomerResearch"),
    researcher("partnership_ecosystem", "PartnersResearch"),
    researcher("macro_regulatory", "PolicyResearch"),
    researcher("emerging_threats", "ThreatsResearch"),
];

/// In the order of [`Lens::ALL`].
static LENSES: [Agent; 7] = [
    analyst("macro_economy", "MacroEconomy", 180),
    analyst("complements", "Complements", 180),
    analyst("substitutes", "Substitutes", 180),
    analyst("comparative_advantage", "Advantage", 180),
    analyst("value_chain", "ValueChain", 180),
    analyst("jtbd", "JobsToBeDone", 180),
    analyst("competitive_strategy", "Strategist", 180),
];

pub fn agents() -> impl Iterator<Item = &'static Agent> {
    let context = [&FOUNDATION, &DOCUMENTS, &INTERVIEWER].into_iter();
    context.chain(&STUDIES).chain(&LENSES).chain([&SWOT, &ILLUSTRATOR])
}

impl Study {
    pub fn agent(self) -> &'static Agent {
        &STUDIES[self as usize]
    }
}

scales! {
    /// The framework of one analyst.
    Lens { MacroEconomy, Complements, Substitutes, ComparativeAdvantage, ValueChain, Jtbd, CompetitiveStrategy }
}

impl Lens {
    pub fn agent(self) -> &'static Agent {
        &LENSES[self as usize]
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::MacroEconomy => "Macro economy",
            Self::Complements => "Complements",
            Self::Substitutes => "Substitutes",
            Self::ComparativeAdvantage => "Comparative advantage",
            Self::ValueChain => "Value chain",
            Self::Jtbd => "Jobs to be done",
            Self::CompetitiveStrategy => "Competitive strategy",
        }
    }

    /// Those of one phase work in parallel, and read those of the phases before.
    pub fn phase(self) -> u8 {
        match self {
            Self::MacroEconomy | Self::Complements | Self::Substitutes => 1,
            Self::ComparativeAdvantage | Self::ValueChain | Self::Jtbd => 2,
            Self::CompetitiveStrategy => 3,
        }
    }

    /// Its keys in the research cache. The first is the one on its own subject.
    pub fn studies(self) -> [Study; 2] {
        use Study::*;
        match self {
            Self::MacroEconomy => [MacroRegulatory, IndustryTrends],
            Self::Complements => [PartnershipEcosystem, CompanyOverview],
            Self::Substitutes => [CompetitorLandscape, EmergingThreats],
            Self::ComparativeAdvantage => [CompanyOverview, CompetitorLandscape],
            Self::ValueChain => [ValueChainEconomics, CompanyOverview],
            Self::Jtbd => [CustomerSegments, CompanyOverview],
            Self::CompetitiveStrategy => [CompetitorLandscape, IndustryTrends],
        }
    }

    /// The part of the interview that it reads.
    pub fn domain(self) -> Option<InterviewDomain> {
        match self {
            Self::MacroEconomy => None,
            Self::Complements => Some(InterviewDomain::Complements),
            Self::Substitutes => Some(InterviewDomain::Substitutes),
            Self::ComparativeAdvantage => Some(InterviewDomain::Advantages),
            Self::ValueChain => Some(InterviewDomain::ValueChain),
            Self::Jtbd => Some(InterviewDomain::Jtbd),
            Self::CompetitiveStrategy => Some(InterviewDomain::Strategy),
        }
    }

    pub fn section(self) -> briefwire_domain::SectionId {
        match self.phase() {
            1 => briefwire_domain::SectionId::ExternalEnvironment,
            2 => briefwire_domain::SectionId::FirmAnalysis,
            _ => briefwire_domain::SectionId::StrategicPosition,
        }
    }
}

#[cfg(test)]
mod tests {
    use briefwire_domain::word;

    use super::*;

    #[test]
    fn each_study_and_lens_has_the_agent_of_its_name() {
        Study::ALL.iter().for_each(|study| assert_eq!(study.agent().slug, word(study)));
        Lens::ALL.iter().for_each(|lens| assert_eq!(lens.agent().slug, word(lens)));
    }
}
