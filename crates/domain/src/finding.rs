use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Area, Claim, Fact, SectionId};

/// What either engine proposes: a claim, its comparable values, and the parts of its output item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub claim: Claim,
    pub facts: Vec<Fact>,
    pub detail: Option<Detail>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Plan(Plan),
    Round(Round),
    Officer(Officer),
    Theme(Theme),
}

impl Detail {
    /// Each text in it, after the name of its field.
    pub fn fields(&self) -> Vec<String> {
        let record = serde_json::json!(self);
        let fields =
            record.as_object().into_iter().flatten().filter_map(|(_, it)| it.as_object()).flatten();
        let named = |(name, value): (&String, &serde_json::Value)| {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let texts = Vec::from_iter(
                items.iter().filter_map(|it| it.as_str()).filter(|it| !it.is_empty()),
            );
            (!texts.is_empty()).then(|| format!("{} {}", name.replace('_', " "), texts.join(", ")))
        };
        fields.filter_map(named).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub name: String,
    /// With its currency, such as "$25"; or words, such as "Contact sales".
    pub price: String,
    /// Such as "per user per month".
    pub cadence: String,
    pub includes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Round {
    pub round: Option<String>,
    pub amount: String,
    pub date: Option<String>,
    pub lead_investor: Option<String>,
    pub valuation: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Officer {
    pub name: String,
    pub title: String,
    /// At most the last two.
    pub prior_roles: Vec<String>,
    pub notable_background: Option<String>,
}

/// A theme of customer reviews. Its claim has a `count`, or else quotes each review that is counted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Theme {
    pub name: String,
    /// The product that was reviewed.
    pub product: String,
    pub mentions: usize,
    /// How many reviews of that product were read.
    pub reviews: usize,
}

/// The output field that a claim belongs under.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    ProductOverview,
    PricingTiers,
    KeyFeatures,
    RoadmapSignals,
    Differentiators,
    ProductGaps,

    /// Founding, headquarters and what kind of company it is.
    CompanyProfile,
    TargetMarket,
    IcpDescription,
    PositioningStatement,
    /// What the company says that it means to do.
    BusinessStrategy,
    GtmMotion,
    Competitors,
    MarketingChannels,
    MessagingThemes,
    CustomerStories,

    FundingRounds,
    TotalRaised,
    KeyInvestors,
    LastValuation,
    Revenue,
    Profitability,
    Guidance,
    Acquisitions,
    /// Disposals, restructurings, financing and large legal matters.
    RecentEvents,
    EmployeeCountTrend,
    FinancialHealthSignals,

    CSuite,
    Founders,
    BoardMembers,
    RecentKeyHires,
    HeadcountEstimate,
    HiringFocusAreas,
    LeadershipBackgrounds,
    OrgSignals,

    OverallSentiment,
    PositiveThemes,
    NegativeThemes,
    PressSentiment,
    NotableCoverage,
    CommunityMentions,
    AnalystMentions,
    NpsSignals,
    RedFlags,
    /// The risks that the company itself names.
    RiskFactors,

    /// From the reader's own profile.
    OurCompany,
    /// The writer's judgement or calculation.
    Assessment,

    /// For a strategy analysis. It may be about the market or a rival, if it does not name the target.
    Strategy,
    /// The same, from an internal document.
    InternalDocument,
    /// From an answer in the interview.
    Interview,
    /// The question that a run was asked. Nothing may rest on it alone.
    Request,
    /// The question or an answer of a decision, word for word.
    Given,
    /// A figure that a model supplied.
    Assumption,
    /// A result of a framework's arithmetic.
    Calculation,
}

impl Topic {
    /// The topics of one analyst.
    pub fn of(area: Area) -> &'static [Self] {
        use Topic::*;
        match area {
            Area::Product => &[
                ProductOverview,
                PricingTiers,
                KeyFeatures,
                RoadmapSignals,
                Differentiators,
                ProductGaps,
            ],
            Area::Market => &[
                CompanyProfile,
                TargetMarket,
                IcpDescription,
                PositioningStatement,
                BusinessStrategy,
                GtmMotion,
                Competitors,
                MarketingChannels,
                MessagingThemes,
                CustomerStories,
            ],
            Area::Financial => &[
                FundingRounds,
                TotalRaised,
                KeyInvestors,
                LastValuation,
                Revenue,
                Profitability,
                Guidance,
                Acquisitions,
                RecentEvents,
                EmployeeCountTrend,
                FinancialHealthSignals,
            ],
            Area::Team => &[
                CSuite,
                Founders,
                BoardMembers,
                RecentKeyHires,
                HeadcountEstimate,
                HiringFocusAreas,
                LeadershipBackgrounds,
                OrgSignals,
            ],
            Area::Sentiment => &[
                OverallSentiment,
                PositiveThemes,
                NegativeThemes,
                PressSentiment,
                NotableCoverage,
                CommunityMentions,
                AnalystMentions,
                NpsSignals,
                RedFlags,
                RiskFactors,
            ],
        }
    }

    pub fn area(self) -> Option<Area> {
        Area::ALL.into_iter().find(|area| Self::of(*area).contains(&self))
    }

    pub fn section(self) -> SectionId {
        self.area().map_or(SectionId::Implications, Area::section)
    }
}
