//! What the seven analysts deliver. A rating is null where the evidence does not show it.

use briefwire_domain::{
    Argued, ClaimId, Point, Rating, Statement, argument, judgement, records, scales,
};

use super::Lens;

scales! {
    Level { High, Medium, Low }
    Degree { High, Moderate, Low }
    CyclePhase { Expansion, Peak, Contraction, Trough }
    RateEnvironment { Rising, Stable, Falling }
    EcosystemHealth { Strong, Moderate, Weak, Fragmented }
    IntegrationDepth { Critical, Deep, Moderate, Shallow }
    RelationshipTrend { Strengthening, Stable, Weakening, Adversarial }
    SubstituteType { Direct, Indirect, Potential }
    AdvantageSource { Scale, NetworkEffects, Ip, Brand, Capabilities, Data, Relationships }
    Durability { Durable, Eroding, Temporary }
    Replicability { VeryHard, Hard, Moderate, Easy }
    MarginContribution { High, Medium, Low, Negative }
    StrategicImportance { Critical, Important, Supporting }
    JobType { Functional, Emotional, Social }
    JobImportance { Critical, Important, NiceToHave }
    Satisfaction { High, Medium, Low, Unmet }
    Position { CostLeadership, Differentiation, FocusCost, FocusDiff, StuckInMiddle }
    Breadth { Broad, Narrow }
    DifferentiationBasis { FeatureRichness, Simplicity, Performance, Service, Brand, Price }
    MoveKind { GrowthInvestment, Partnership, Defence, Efficiency, Repositioning }
    Force { Rivalry, NewEntrants, Substitutes, SupplierPower, BuyerPower }
}

impl Position {
    pub fn label(self) -> &'static str {
        match self {
            Self::CostLeadership => "cost leadership",
            Self::Differentiation => "differentiation",
            Self::FocusCost => "cost focus",
            Self::FocusDiff => "differentiation focus",
            Self::StuckInMiddle => "stuck in the middle",
        }
    }
}

records! {
    #[derive(Default)]
    pub struct MacroEconomy {
        pub cycle_phase: Option<Rating<CyclePhase>>,
        pub rate_environment: Option<Rating<RateEnvironment>>,
        pub consumer_spending_outlook: Option<Point>,
        pub fx_impact: Option<Point>,
        pub sector_trends: Vec<Point>,
        pub strategic_implications: Vec<Point>,
    }

    #[derive(Default)]
    pub struct Complements {
        pub key_complements: Vec<ComplementItem>,
        pub ecosystem_health: Option<Rating<EcosystemHealth>>,
        pub vertical_integration_risks: Vec<Point>,
        pub strategic_implications: Vec<Point>,
    }

    pub struct ComplementItem {
        pub claims: Vec<ClaimId>,
        /// A few words.
        pub category: String,
        /// Names that the claims give.
        pub key_players: Vec<String>,
        pub integration_depth: IntegrationDepth,
        pub relationship_trend: RelationshipTrend,
    }

    #[derive(Default)]
    pub struct Substitutes {
        pub direct_substitutes: Vec<SubstituteItem>,
        pub indirect_substitutes: Vec<SubstituteItem>,
        pub switching_costs: Option<Rating<Degree>>,
        pub substitution_triggers: Vec<Point>,
        pub defensibility_zones: Vec<Point>,
    }

    pub struct SubstituteItem {
        pub claims: Vec<ClaimId>,
        /// As the claims call it.
        pub name: String,
        #[serde(rename = "type")]
        pub kind: SubstituteType,
        /// Whether it does the job in another form altogether, as streaming did for discs.
        pub is_format_shift: bool,
        pub switching_barrier: String,
        pub threat_level: Level,
    }

    #[derive(Default)]
    pub struct ComparativeAdvantage {
        pub primary_advantages: Vec<AdvantageItem>,
        pub areas_of_parity: Vec<Point>,
        pub areas_of_disadvantage: Vec<Point>,
        pub durability_assessment: Option<Point>,
    }

    pub struct AdvantageItem {
        pub claims: Vec<ClaimId>,
        pub advantage: String,
        pub source: AdvantageSource,
        /// Whether it rests on depth in technology or engineering.
        pub is_technical: bool,
        pub durability: Durability,
        pub replicability: Replicability,
        /// How far it is turned into revenue, in a few words.
        pub monetization_status: String,
    }

    #[derive(Default)]
    pub struct ValueChain {
        /// At most six, from inputs to the customer.
        pub primary_activities: Vec<ActivityItem>,
        /// At most four.
        pub support_activities: Vec<ActivityItem>,
        pub margin_drivers: Vec<Point>,
        pub cost_centers: Vec<Point>,
        pub vertical_integration_level: Option<Rating<Degree>>,
    }

    pub struct ActivityItem {
        pub claims: Vec<ClaimId>,
        /// A few words.
        pub activity: String,
        pub margin_contribution: MarginContribution,
        pub strategic_importance: StrategicImportance,
        pub outsourced: bool,
    }

    #[derive(Default)]
    pub struct JobsToBeDone {
        pub jobs: Vec<JobItem>,
        pub underserved_jobs: Vec<Point>,
        pub overserved_jobs: Vec<Point>,
        pub hiring_criteria: Vec<Point>,
        pub firing_triggers: Vec<Point>,
        pub opportunities: Vec<Point>,
    }

    pub struct JobItem {
        pub claims: Vec<ClaimId>,
        pub job: String,
        pub job_type: JobType,
        /// Whether customers want this done with less to learn or set up.
        pub wants_simplicity: bool,
        pub importance: JobImportance,
        pub current_satisfaction: Satisfaction,
    }

    #[derive(Default)]
    pub struct CompetitiveStrategy {
        /// Each force once, leaving out any that no claim bears on.
        pub five_forces: Vec<ForceItem>,
        pub rival_positions: Vec<RivalPosition>,
        pub current_position: Option<Rating<Position>>,
        /// What it chiefly sells itself on.
        pub differentiation_basis: Option<Rating<DifferentiationBasis>>,
        pub target_segment: Option<Point>,
        pub scope: Option<Rating<Breadth>>,
        pub coherence_assessment: Option<CoherenceAssessment>,
        /// Null if the present one should stay.
        pub recommended_position: Option<Rating<Position>>,
        pub strategic_moves: Vec<StrategicMove>,
    }

    pub struct ForceItem {
        pub claims: Vec<ClaimId>,
        pub force: Force,
        pub reason: String,
        pub intensity: Level,
    }

    pub struct RivalPosition {
        pub claims: Vec<ClaimId>,
        pub name: String,
        pub position: Position,
    }

    pub struct CoherenceAssessment {
        pub gaps: Vec<Point>,
        pub tensions: Vec<Point>,
        /// From 0 to 1: how well its activities and advantages fit its position.
        pub score: f64,
    }

    pub struct StrategicMove {
        pub claims: Vec<ClaimId>,
        #[serde(rename = "move")]
        pub step: String,
        pub kind: MoveKind,
        /// It names any substitute that the move answers.
        pub rationale: String,
        pub risk: Level,
        pub dependencies: Vec<String>,
    }

    /// Each is null for an analyst that could not deliver.
    #[derive(Default)]
    pub struct Lenses {
        pub macro_economy: Option<MacroEconomy>,
        pub complements: Option<Complements>,
        pub substitutes: Option<Substitutes>,
        pub comparative_advantage: Option<ComparativeAdvantage>,
        pub value_chain: Option<ValueChain>,
        pub jtbd: Option<JobsToBeDone>,
        pub competitive_strategy: Option<CompetitiveStrategy>,
    }
}

argument!(MacroEconomy: cycle_phase, rate_environment, consumer_spending_outlook, fx_impact, sector_trends, strategic_implications);
argument!(Complements: key_complements, ecosystem_health, vertical_integration_risks, strategic_implications);
judgement!(ComplementItem: category, key_players);
argument!(Substitutes: direct_substitutes, indirect_substitutes, switching_costs, substitution_triggers, defensibility_zones);
judgement!(SubstituteItem: name, switching_barrier);
argument!(ComparativeAdvantage: primary_advantages, areas_of_parity, areas_of_disadvantage, durability_assessment);
judgement!(AdvantageItem: advantage, monetization_status);
argument!(ValueChain: primary_activities, support_activities, margin_drivers, cost_centers, vertical_integration_level);
judgement!(ActivityItem: activity);
argument!(JobsToBeDone: jobs, underserved_jobs, overserved_jobs, hiring_criteria, firing_triggers, opportunities);
judgement!(JobItem: job);
argument!(CompetitiveStrategy: five_forces, rival_positions, current_position, differentiation_basis, target_segment, scope, coherence_assessment, recommended_position, strategic_moves);
judgement!(ForceItem: reason);
judgement!(RivalPosition: name);
judgement!(StrategicMove: step, rationale, dependencies);
argument!(Lenses: macro_economy, complements, substitutes, comparative_advantage, value_chain, jtbd, competitive_strategy);

impl Argued for CoherenceAssessment {
    fn retain_statements(&mut self, stands: &mut dyn FnMut(Statement) -> bool) -> bool {
        self.gaps.retain_statements(stands)
            && self.tensions.retain_statements(stands)
            && (0.0..=1.0).contains(&self.score)
    }
}

impl Lenses {
    /// Takes the analyses that `other` has.
    pub fn absorb(&mut self, other: Self) {
        let own = std::mem::take(self);
        *self = Self {
            macro_economy: other.macro_economy.or(own.macro_economy),
            complements: other.complements.or(own.complements),
            substitutes: other.substitutes.or(own.substitutes),
            comparative_advantage: other.comparative_advantage.or(own.comparative_advantage),
            value_chain: other.value_chain.or(own.value_chain),
            jtbd: other.jtbd.or(own.jtbd),
            competitive_strategy: other.competitive_strategy.or(own.competitive_strategy),
        };
    }

    /// The claims of each statement of one analysis.
    pub fn citations_of(&self, lens: Lens) -> Vec<Vec<ClaimId>> {
        match lens {
            Lens::MacroEconomy => self.macro_economy.citations(),
            Lens::Complements => self.complements.citations(),
            Lens::Substitutes => self.substitutes.citations(),
            Lens::ComparativeAdvantage => self.comparative_advantage.citations(),
            Lens::ValueChain => self.value_chain.citations(),
            Lens::Jtbd => self.jtbd.citations(),
            Lens::CompetitiveStrategy => self.competitive_strategy.citations(),
        }
    }
}
