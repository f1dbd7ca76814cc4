//! What is made of the seven analyses: SWOT, coherence, the summary and the recommendations.

use briefwire_domain::{
    Argued, ClaimId, Line, Lines, Point, Statement, argument, judgement, records, scales,
};

use super::{Lens, Level};

scales! {
    Importance { Critical, High, Medium, Low }
    Flag { TimingRisk, StrategyMismatch, BlindSpot, ExecutionGap, ValueMismatch }
    Outlook { StronglyFavorable, FavorableWithCaveats, NeutralDependsOnExecution, UnfavorableWithOpportunities, StronglyUnfavorable }
    OwnerType { Executive, StrategyTeam, Operations, Board }
}

impl Outlook {
    pub fn label(self) -> &'static str {
        match self {
            Self::StronglyFavorable => "Strongly favourable",
            Self::FavorableWithCaveats => "Favourable, with caveats",
            Self::NeutralDependsOnExecution => "Neutral: depends on execution",
            Self::UnfavorableWithOpportunities => "Unfavourable, with opportunities",
            Self::StronglyUnfavorable => "Strongly unfavourable",
        }
    }
}

records! {
    /// What a model wrote, with where code finds that it comes from.
    pub struct Traced<T> {
        #[serde(flatten)]
        pub item: T,
        /// The task whose work cites most of its claims.
        pub source_agent: String,
        /// The other analyses that cite any of them.
        pub cross_references: Vec<Lens>,
        pub confidence_level: f64,
        /// The texts of its claims.
        pub supporting_evidence: Vec<String>,
    }

    pub struct Swot<Item = Traced<SwotItem>> {
        pub strengths: Vec<Item>,
        pub weaknesses: Vec<Item>,
        pub opportunities: Vec<Item>,
        pub threats: Vec<Item>,
        pub key_tensions: Vec<TensionItem>,
        /// The most urgent first.
        pub strategic_priorities: Vec<Point>,
    }

    pub struct SwotItem {
        pub claims: Vec<ClaimId>,
        pub item: String,
        pub importance: Importance,
    }

    pub struct TensionItem {
        pub claims: Vec<ClaimId>,
        /// The two analyses that pull apart.
        pub between: Vec<Lens>,
        pub tension: String,
        pub severity: Level,
        pub resolution_suggestion: String,
    }

    /// Raised by a fixed rule where two analyses do not fit together.
    pub struct CoherenceFlag {
        pub flag: Flag,
        pub between: [Lens; 2],
        pub claims: Vec<ClaimId>,
        pub explanation: String,
    }

    pub struct ExecutiveSummary {
        pub summary_headline: Point,
        pub summary_body: Vec<Lines>,
        pub key_takeaways: Vec<Traced<Takeaway>>,
        pub strategic_verdict: StrategicVerdict,
        /// The three greatest, then one for each coherence flag.
        pub critical_risks: Vec<SourcedRisk>,
        pub immediate_actions: Vec<ActionItem>,
        pub confidence: ConfidenceMetadata,
    }

    pub struct Takeaway {
        pub claims: Vec<ClaimId>,
        pub takeaway: String,
    }

    pub struct StrategicVerdict {
        /// Two or three sentences.
        pub reasoning: Vec<Line>,
        pub verdict: Outlook,
        /// What must hold for the verdict to stand.
        pub key_conditions: Vec<Point>,
        /// How the verdict changes over a shorter or longer time.
        pub time_horizon_caveat: Option<Point>,
    }

    pub struct RiskItem {
        pub claims: Vec<ClaimId>,
        pub risk: String,
        pub severity: Level,
        pub likelihood: Level,
        pub mitigation_available: bool,
    }

    pub struct SourcedRisk {
        #[serde(flatten)]
        pub item: RiskItem,
        /// A task, or the name of a coherence flag.
        pub source_analysis: String,
    }

    pub struct ActionItem {
        pub claims: Vec<ClaimId>,
        pub action: String,
        pub rationale: String,
        pub owner_type: OwnerType,
        pub dependencies: Vec<String>,
        /// What will show that it worked.
        pub success_metric: String,
    }

    #[derive(Default)]
    pub struct Recommendations {
        pub primary_recommendation: Option<Point>,
        pub supporting_recommendations: Vec<Point>,
        /// The steps, in their order.
        pub implementation_sequence: Vec<Point>,
        pub success_metrics: Vec<Point>,
        /// Events that should reopen the question.
        pub monitoring_triggers: Vec<Point>,
    }

    /// Set by code, from the kinds of source and the analysis mode.
    pub struct ConfidenceMetadata {
        pub overall: f64,
        pub limiting_factors: Vec<String>,
        pub high_confidence_claims: Vec<ClaimId>,
        pub low_confidence_claims: Vec<ClaimId>,
        pub would_improve_with: Vec<String>,
    }
}

impl Swot {
    /// Strengths, weaknesses, opportunities and threats.
    pub fn quadrants(&self) -> [&[Traced<SwotItem>]; 4] {
        [&self.strengths, &self.weaknesses, &self.opportunities, &self.threats]
    }
}

argument!(Swot<SwotItem>: strengths, weaknesses, opportunities, threats, key_tensions, strategic_priorities);
argument!(Swot: strengths, weaknesses, opportunities, threats, key_tensions, strategic_priorities);
judgement!(SwotItem: item);
judgement!(TensionItem: tension, resolution_suggestion);
judgement!(CoherenceFlag: explanation);
argument!(ExecutiveSummary: summary_headline, summary_body, key_takeaways, strategic_verdict, critical_risks, immediate_actions);
judgement!(Takeaway: takeaway);
argument!(StrategicVerdict: reasoning, key_conditions, time_horizon_caveat);
judgement!(RiskItem: risk);
argument!(SourcedRisk: item);
judgement!(ActionItem: action, rationale, dependencies, success_metric);
argument!(Recommendations: primary_recommendation, supporting_recommendations, implementation_sequence, success_metrics, monitoring_triggers);

impl<T: Argued> Argued for Traced<T> {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        self.item.retain_statements(stands)
    }
}
