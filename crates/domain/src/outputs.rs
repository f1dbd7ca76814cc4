use crate::{ClaimId, Officer, Plan, Round, records};

records! {
    /// Text of an output, with the checked claims that it comes from. With no claims it is a stated
    /// absence, such as "Not found in these documents".
    pub struct Item {
        pub text: String,
        pub claims: Vec<ClaimId>,
    }

    /// A record of an output, with the checked claims that it comes from.
    pub struct Cited<T> {
        #[serde(flatten)]
        pub record: T,
        pub claims: Vec<ClaimId>,
    }

    /// What one analyst delivers.
    pub struct AnalystOutput {
        #[serde(flatten)]
        pub fields: AnalystFields,
        pub confidence: f64,
        /// The address, or else the name, of each source that is quoted.
        pub sources: Vec<String>,
    }

    #[serde(tag = "analyst", rename_all = "snake_case")]
    pub enum AnalystFields {
        Product(ProductOutput),
        Market(MarketOutput),
        Financial(FinancialOutput),
        Team(TeamOutput),
        Sentiment(SentimentOutput),
    }

    pub struct ProductOutput {
        pub product_overview: Item,
        pub pricing_tiers: Vec<Cited<Plan>>,
        pub key_features: Vec<Item>,
        pub roadmap_signals: Vec<Item>,
        pub differentiators: Vec<Item>,
        /// What the product lacks.
        pub gaps: Vec<Item>,
    }

    pub struct MarketOutput {
        pub company_profile: Vec<Item>,
        pub target_market: Item,
        pub icp_description: Item,
        pub positioning_statement: Item,
        pub gtm_motion: Item,
        pub key_competitors_mentioned: Vec<Item>,
        pub marketing_channels: Vec<Item>,
        pub messaging_themes: Vec<Item>,
        pub customer_stories: Vec<Item>,
    }

    pub struct FinancialOutput {
        pub funding_rounds: Vec<Cited<Round>>,
        pub total_raised: Item,
        pub key_investors: Vec<Item>,
        pub last_valuation: Item,
        /// Each figure is labelled verified, estimated or inferred.
        pub revenue_estimates: Item,
        pub employee_count_trend: Item,
        pub financial_health_signals: Vec<Item>,
    }

    pub struct TeamOutput {
        pub c_suite: Vec<Cited<Officer>>,
        pub board_members: Vec<Item>,
        pub recent_key_hires: Vec<Item>,
        pub headcount_estimate: Item,
        pub hiring_focus_areas: Vec<Item>,
        pub leadership_backgrounds: Vec<Item>,
        pub org_signals: Item,
    }

    pub struct SentimentOutput {
        pub overall_sentiment: Item,
        pub customer_review_themes: ReviewThemes,
        pub press_sentiment: Item,
        pub notable_coverage: Vec<Item>,
        pub analyst_mentions: Vec<Item>,
        pub nps_signals: Item,
        pub red_flags: Vec<Item>,
    }

    pub struct ReviewThemes {
        pub positive: Vec<Item>,
        pub negative: Vec<Item>,
    }
}
