//! What sets the seven analysts apart.

use crate::types::Lens;

pub struct LensSpec {
    /// Of its claims' ids.
    pub prefix: &'static str,
    pub instructions: &'static str,
    /// The earlier analyses that it is shown.
    pub reads: &'static [Lens],
    /// Words that show a cached claim to be on its subject.
    pub keywords: &'static str,
    /// What it looks for in the run's sources.
    pub queries: &'static [&'static str],
    /// What its quick search is for.
    pub sought: &'static str,
    pub searches: [&'static str; 2],
}

macro_rules! prompt {
    ($name:literal) => {
        include_str!(concat!("../../../prompts/analysts/", $name, ".md"))
    };
}

impl LensSpec {
    pub fn of(lens: Lens) -> Self {
        use Lens::*;
        match lens {
            MacroEconomy => Self {
                prefix: "e",
                instructions: prompt!("macro_economy"),
                reads: &[],
                keywords: "economy inflation interest recession spending currency tariff",
                queries: &[
                    "macroeconomic conditions demand spending budgets slowdown growth",
                    "interest rates inflation outlook",
                    "foreign currency exchange impact on revenue",
                    "industry market growth forecast trend",
                    "regulation tariffs export policy",
                ],
                sought: "economic data",
                searches: [
                    "REGION economic outlook interest rates inflation",
                    "INDUSTRY spending forecast",
                ],
            },
            Complements => Self {
                prefix: "c",
                instructions: prompt!("complements"),
                reads: &[],
                keywords: "partner partnership integration ecosystem supplier reseller alliance",
                queries: &[
                    "partners partnership alliance ecosystem",
                    "integrations marketplace developers third-party",
                    "rely depend on suppliers providers largest",
                    "resellers distributors channel",
                ],
                sought: "partnerships",
                searches: ["NAME partnerships announced", "NAME integrations ecosystem suppliers"],
            },
            Substitutes => Self {
                prefix: "u",
                instructions: prompt!("substitutes"),
                reads: &[],
                keywords: "competitor rival alternative substitute entrant switch",
                queries: &[
                    "competitors include compete with",
                    "alternatives switched from replaced",
                    "switching costs contract migration retention attrition churn",
                    "new entrants disruption build in-house",
                ],
                sought: "competitors",
                searches: ["NAME competitors alternatives", "customers switching from NAME"],
            },
            ComparativeAdvantage => Self {
                prefix: "a",
                instructions: prompt!("comparative_advantage"),
                reads: &[Complements, Substitutes],
                keywords: "patent advantage proprietary moat leader",
                queries: &[
                    "competitive advantage differentiates unique moat",
                    "patents intellectual property proprietary technology research development",
                    "market share leader scale installed base data",
                    "weakness lacks behind rivals drawbacks",
                ],
                sought: "patents",
                searches: ["NAME patents technology", "NAME competitive advantage moat"],
            },
            ValueChain => Self {
                prefix: "v",
                instructions: prompt!("value_chain"),
                reads: &[],
                keywords: "margin cost expense supply outsource manufacture",
                queries: &[
                    "gross margin operating margin by segment driven by",
                    "cost of revenue sales marketing research development expenses",
                    "outsource third-party manufacture hosting supply chain",
                    "services implementation support distribution",
                ],
                sought: "its cost structure",
                searches: ["NAME cost structure gross margin", "INDUSTRY value chain margins"],
            },
            Jtbd => Self {
                prefix: "j",
                instructions: prompt!("jtbd"),
                reads: &[],
                keywords: "review complain praise satisfaction need churn",
                queries: &[
                    "customers use it to chose because helps",
                    "like best easy saves time",
                    "dislike complex expensive frustrating slow missing",
                    "churn cancel attrition left",
                ],
                sought: "reviews",
                searches: [
                    "NAME customer reviews pros cons",
                    "why customers leave NAME complaints",
                ],
            },
            CompetitiveStrategy => Self {
                prefix: "k",
                instructions: prompt!("competitive_strategy"),
                reads: &[
                    ComparativeAdvantage,
                    ValueChain,
                    Substitutes,
                    Complements,
                    Jtbd,
                    MacroEconomy,
                ],
                keywords: "price pricing positioning premium discount strategy",
                queries: &[
                    "strategy priorities investing in growth",
                    "pricing plans price increase premium discount",
                    "target customers segment enterprise small business",
                    "barriers to entry bargaining largest customers concentration",
                ],
                sought: "pricing",
                searches: ["NAME pricing compared with competitors", "NAME strategy positioning"],
            },
        }
    }
}
