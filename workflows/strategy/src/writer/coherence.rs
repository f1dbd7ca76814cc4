//! Five ways in which analyses that are each sound fail to fit together.

use briefwire_domain::ClaimId;

use crate::types::*;

type Rule = fn(&Lenses, &CompetitiveStrategy) -> Option<Vec<ClaimId>>;

const RULES: [(Flag, Lens, Rule, &str); 5] = [
    (
        Flag::TimingRisk,
        Lens::MacroEconomy,
        invests_into_a_contraction,
        "The strategy invests for growth while the economy contracts, so the spending may come well before the demand.",
    ),
    (
        Flag::StrategyMismatch,
        Lens::ComparativeAdvantage,
        sells_depth_on_cost,
        "The advantage is technical depth, but the position competes on cost, which does not pay for that depth.",
    ),
    (
        Flag::BlindSpot,
        Lens::Substitutes,
        ignores_a_new_format,
        "A substitute does the job in another form altogether, and no strategic move answers it.",
    ),
    (
        Flag::ExecutionGap,
        Lens::Complements,
        depends_without_partnering,
        "The business depends on a complement that it cannot do without, and no strategic move secures that partnership.",
    ),
    (
        Flag::ValueMismatch,
        Lens::Jtbd,
        sells_features_to_those_who_want_less,
        "Customers want simplicity, but the company sets itself apart by its wealth of features.",
    ),
];

/// Each rule sets one analysis against the competitive strategy.
pub fn flags(lenses: &Lenses) -> Vec<CoherenceFlag> {
    let Some(strategy) = &lenses.competitive_strategy else { return Vec::new() };
    let raise = |(flag, lens, rule, explanation): (Flag, Lens, Rule, &str)| {
        let (claims, between) = (rule(lenses, strategy)?, [lens, Lens::CompetitiveStrategy]);
        Some(CoherenceFlag { flag, between, claims, explanation: explanation.to_owned() })
    };
    RULES.into_iter().filter_map(raise).collect()
}

fn move_of(strategy: &CompetitiveStrategy, kind: MoveKind) -> Option<&StrategicMove> {
    strategy.strategic_moves.iter().find(|step| step.kind == kind)
}

fn invests_into_a_contraction(
    lenses: &Lenses,
    strategy: &CompetitiveStrategy,
) -> Option<Vec<ClaimId>> {
    let cycle = lenses.macro_economy.as_ref()?.cycle_phase.as_ref()?;
    let investment = move_of(strategy, MoveKind::GrowthInvestment)?;
    (cycle.value == CyclePhase::Contraction)
        .then(|| [&cycle.claims[..], &investment.claims].concat())
}

fn sells_depth_on_cost(lenses: &Lenses, strategy: &CompetitiveStrategy) -> Option<Vec<ClaimId>> {
    let advantages = &lenses.comparative_advantage.as_ref()?.primary_advantages;
    let depth = advantages.iter().find(|it| it.is_technical)?;
    let mut positions = strategy.current_position.iter().chain(&strategy.recommended_position);
    let on_cost =
        positions.find(|it| matches!(it.value, Position::CostLeadership | Position::FocusCost))?;
    Some([&depth.claims[..], &on_cost.claims].concat())
}

/// A move answers a substitute if it names it, or rests on a claim that the substitute does.
fn ignores_a_new_format(lenses: &Lenses, strategy: &CompetitiveStrategy) -> Option<Vec<ClaimId>> {
    let Substitutes { direct_substitutes, indirect_substitutes, .. } =
        lenses.substitutes.as_ref()?;
    let is_answered = |substitute: &SubstituteItem| {
        strategy.strategic_moves.iter().any(|step| {
            format!("{} {}", step.step, step.rationale)
                .to_lowercase()
                .contains(&substitute.name.to_lowercase())
                || substitute.claims.iter().all(|id| step.claims.contains(id))
        })
    };
    let mut all = direct_substitutes.iter().chain(indirect_substitutes);
    all.find(|it| it.is_format_shift && !is_answered(it)).map(|it| it.claims.clone())
}

fn depends_without_partnering(
    lenses: &Lenses,
    strategy: &CompetitiveStrategy,
) -> Option<Vec<ClaimId>> {
    let mut complements = lenses.complements.as_ref()?.key_complements.iter();
    let critical = complements.find(|it| it.integration_depth == IntegrationDepth::Critical)?;
    move_of(strategy, MoveKind::Partnership).is_none().then(|| critical.claims.clone())
}

fn sells_features_to_those_who_want_less(
    lenses: &Lenses,
    strategy: &CompetitiveStrategy,
) -> Option<Vec<ClaimId>> {
    let job = lenses.jtbd.as_ref()?.jobs.iter().find(|job| job.wants_simplicity)?;
    let basis = strategy.differentiation_basis.as_ref()?;
    (basis.value == DifferentiationBasis::FeatureRichness)
        .then(|| [&job.claims[..], &basis.claims].concat())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Analyses that break all five rules.
    fn at_odds() -> Value {
        let rating = |value: &str| json!({"claims": ["k1"], "reason": "r", "value": value});
        let mut lenses = json!(Lenses {
            macro_economy: Some(Default::default()),
            complements: Some(Default::default()),
            substitutes: Some(Default::default()),
            comparative_advantage: Some(Default::default()),
            value_chain: None,
            jtbd: Some(Default::default()),
            competitive_strategy: Some(Default::default()),
        });
        lenses["macro_economy"]["cycle_phase"] = rating("contraction");
        lenses["complements"]["key_complements"] = json!([{"claims": ["c1"], "category": "Hosting", "key_players": [], "integration_depth": "critical", "relationship_trend": "stable"}]);
        lenses["substitutes"]["indirect_substitutes"] = json!([{"claims": ["u1"], "name": "Streaming", "type": "indirect", "is_format_shift": true, "switching_barrier": "", "threat_level": "high"}]);
        lenses["comparative_advantage"]["primary_advantages"] = json!([{"claims": ["a1"], "advantage": "a", "source": "ip", "is_technical": true, "durability": "durable", "replicability": "hard", "monetization_status": ""}]);
        lenses["jtbd"]["jobs"] = json!([{"claims": ["j1"], "job": "j", "job_type": "functional", "wants_simplicity": true, "importance": "critical", "current_satisfaction": "low"}]);
        let strategy = &mut lenses["competitive_strategy"];
        (strategy["current_position"], strategy["differentiation_basis"]) =
            (rating("cost_leadership"), rating("feature_richness"));
        let step = |kind: &str| json!({"claims": ["k2"], "move": "Open stores", "kind": kind, "rationale": "", "risk": "low", "dependencies": []});
        strategy["strategic_moves"] = json!([step("growth_investment"), step("defence")]);
        lenses
    }

    fn raised(lenses: Value) -> Vec<Flag> {
        flags(&serde_json::from_value(lenses).unwrap()).into_iter().map(|it| it.flag).collect()
    }

    #[test]
    fn each_flag_needs_both_of_its_conditions() {
        assert_eq!(raised(at_odds()), Flag::ALL);
        let cures = [
            (Flag::TimingRisk, "/macro_economy/cycle_phase/value", json!("trough")),
            (Flag::TimingRisk, "/competitive_strategy/strategic_moves/0/kind", json!("efficiency")),
            (
                Flag::StrategyMismatch,
                "/comparative_advantage/primary_advantages/0/is_technical",
                json!(false),
            ),
            (
                Flag::StrategyMismatch,
                "/competitive_strategy/current_position/value",
                json!("focus_diff"),
            ),
            (Flag::BlindSpot, "/substitutes/indirect_substitutes/0/is_format_shift", json!(false)),
            (
                Flag::BlindSpot,
                "/competitive_strategy/strategic_moves/1/rationale",
                json!("It answers streaming."),
            ),
            (Flag::ExecutionGap, "/complements/key_complements/0/integration_depth", json!("deep")),
            (
                Flag::ExecutionGap,
                "/competitive_strategy/strategic_moves/1/kind",
                json!("partnership"),
            ),
            (Flag::ValueMismatch, "/jtbd/jobs/0/wants_simplicity", json!(false)),
            (
                Flag::ValueMismatch,
                "/competitive_strategy/differentiation_basis/value",
                json!("service"),
            ),
        ];
        for (cured, place, value) in cures {
            let mut lenses = at_odds();
            *lenses.pointer_mut(place).unwrap() = value;
            let others: Vec<_> = Flag::ALL.iter().copied().filter(|flag| *flag != cured).collect();
            assert_eq!(raised(lenses), others, "{place}");
        }
    }
}
