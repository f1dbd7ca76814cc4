//! The three chapters that set out the seven analyses.

use briefwire_domain::{Part, Rating, SectionId, Sentence, spoken};
use briefwire_writing::section::{
    BlockType, SectionBuilder, after, inference, judged, rated, yes_or_no,
};
use briefwire_writing::wording::{capitalised, counted, list};

use super::Written;
use crate::types::*;

pub fn environment(written: &Written, lenses: &Lenses) -> SectionBuilder {
    let mut out = written.chapters.external_environment.opening(SectionId::ExternalEnvironment);
    analysis(&mut out, Lens::MacroEconomy, &lenses.macro_economy, macro_economy);
    analysis(&mut out, Lens::Complements, &lenses.complements, complements);
    analysis(&mut out, Lens::Substitutes, &lenses.substitutes, substitutes);
    with_cross_reference(out, written)
}

pub fn firm(written: &Written, lenses: &Lenses) -> SectionBuilder {
    let mut out = written.chapters.firm_analysis.opening(SectionId::FirmAnalysis);
    analysis(&mut out, Lens::ComparativeAdvantage, &lenses.comparative_advantage, advantage);
    analysis(&mut out, Lens::ValueChain, &lenses.value_chain, value_chain);
    analysis(&mut out, Lens::Jtbd, &lenses.jtbd, jobs);
    with_cross_reference(out, written)
}

pub fn position(written: &Written, lenses: &Lenses) -> SectionBuilder {
    let mut out = written.chapters.strategic_position.opening(SectionId::StrategicPosition);
    analysis(&mut out, Lens::CompetitiveStrategy, &lenses.competitive_strategy, strategy);
    with_cross_reference(out, written)
}

fn analysis<T>(
    out: &mut SectionBuilder,
    lens: Lens,
    analysis: &Option<T>,
    set_out: fn(&mut SectionBuilder, &T),
) {
    out.agent = lens.agent().slug;
    out.heading(lens.title());
    let before = out.citations().len();
    analysis.iter().for_each(|analysis| set_out(out, analysis));
    if out.citations().len() == before {
        out.heading(lens.title());
        out.or_else(
            "Nothing here could be supported from the sources. The appendix lists the gaps.",
        );
    }
}

fn with_cross_reference(
    mut out: SectionBuilder,
    Written { swot, flags, .. }: &Written,
) -> SectionBuilder {
    let is_own = |lens: &Lens| lens.section() == out.id;
    let items = swot.quadrants().into_iter().flatten();
    let draws_on_it = |item: &&Traced<SwotItem>| {
        item.cross_references.iter().any(is_own)
            || Lens::ALL.iter().any(|lens| is_own(lens) && lens.agent().slug == item.source_agent)
    };
    let counts = [
        (items.filter(draws_on_it).count(), "SWOT point"),
        (swot.key_tensions.iter().filter(|it| it.between.iter().any(is_own)).count(), "tension"),
        (flags.iter().filter(|it| it.between.iter().any(is_own)).count(), "coherence flag"),
    ];
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    if !counts.is_empty() {
        out.agent = SWOT.slug;
        let text = format!(
            "This section bears on {} under {}.",
            list(&counts),
            SectionId::SynthesisAndTensions.title()
        );
        out.add(BlockType::CrossReference, Part::paragraph(vec![Sentence::note(text)]));
    }
    out
}

fn macro_economy(out: &mut SectionBuilder, it: &MacroEconomy) {
    out.rating("Business cycle", it.cycle_phase.as_ref());
    out.rating("Interest rates", it.rate_environment.as_ref());
    out.points("Spending", &it.consumer_spending_outlook);
    out.points("Currencies", &it.fx_impact);
    out.points("The sector", &it.sector_trends);
    out.points("What follows", &it.strategic_implications);
}

fn complements(out: &mut SectionBuilder, it: &Complements) {
    out.rating("Ecosystem", it.ecosystem_health.as_ref());
    let row = |it: &ComplementItem| {
        let players = judged(&it.key_players.join(", "), &it.claims);
        let (depth, trend) = (rated(&it.integration_depth), rated(&it.relationship_trend));
        [judged(&it.category, &it.claims), players, depth, trend]
    };
    out.table(["Complement", "Players", "Depth", "Trend"], it.key_complements.iter().map(row));
    out.points("Risk of integration", &it.vertical_integration_risks);
    out.points("What follows", &it.strategic_implications);
}

fn substitutes(out: &mut SectionBuilder, it: &Substitutes) {
    out.rating("Switching costs", it.switching_costs.as_ref());
    let row = |it: &SubstituteItem| {
        let barrier = judged(&it.switching_barrier, &it.claims);
        [judged(&it.name, &it.claims), barrier, rated(&it.kind), rated(&it.threat_level)]
    };
    let all = it.direct_substitutes.iter().chain(&it.indirect_substitutes);
    out.table(["Substitute", "What holds customers back", "Kind", "Threat"], all.map(row));
    out.points("What sets off a switch", &it.substitution_triggers);
    out.points("Where it is safest", &it.defensibility_zones);
}

fn advantage(out: &mut SectionBuilder, it: &ComparativeAdvantage) {
    let row = |it: &AdvantageItem| {
        let [what, earns] =
            [&it.advantage, &it.monetization_status].map(|text| judged(text, &it.claims));
        [what, earns, rated(&it.source), rated(&it.durability), rated(&it.replicability)]
    };
    out.table(
        ["Advantage", "What it earns", "Source", "Durability", "To copy"],
        it.primary_advantages.iter().map(row),
    );
    out.points("Level with rivals", &it.areas_of_parity);
    out.points("Behind rivals", &it.areas_of_disadvantage);
    out.points("Durability", &it.durability_assessment);
}

fn value_chain(out: &mut SectionBuilder, it: &ValueChain) {
    let row = |kind: &str, it: &ActivityItem| {
        let (margin, weight) = (rated(&it.margin_contribution), rated(&it.strategic_importance));
        let activity = judged(&it.activity, &it.claims);
        [activity, Sentence::note(kind), margin, weight, yes_or_no(it.outsourced)]
    };
    let rows = [("Primary", &it.primary_activities), ("Support", &it.support_activities)];
    let rows = rows.map(|(kind, items)| items.iter().map(move |item| row(kind, item)));
    out.table(
        ["Activity", "Kind", "Margin", "Importance", "Outsourced"],
        rows.into_iter().flatten(),
    );
    out.points("What drives margin", &it.margin_drivers);
    out.points("Where the costs are", &it.cost_centers);
    out.rating("Vertical integration", it.vertical_integration_level.as_ref());
}

fn jobs(out: &mut SectionBuilder, it: &JobsToBeDone) {
    let row = |it: &JobItem| {
        let job = judged(&it.job, &it.claims);
        [job, rated(&it.job_type), rated(&it.importance), rated(&it.current_satisfaction)]
    };
    out.table(["Job", "Kind", "Importance", "Satisfaction"], it.jobs.iter().map(row));
    out.points("Why customers choose it", &it.hiring_criteria);
    out.points("Why they leave", &it.firing_triggers);
    out.points("Underserved", &it.underserved_jobs);
    out.points("Overserved", &it.overserved_jobs);
    out.points("Openings", &it.opportunities);
}

fn strategy(out: &mut SectionBuilder, it: &CompetitiveStrategy) {
    let in_full = |rating: &Rating<Position>| Rating {
        claims: rating.claims.clone(),
        reason: rating.reason.clone(),
        value: rating.value.label(),
    };
    out.rating("Present position", it.current_position.as_ref().map(in_full).as_ref());
    out.rating("Sold on", it.differentiation_basis.as_ref());
    out.rating("Scope", it.scope.as_ref());
    out.points("Target segment", &it.target_segment);
    if let Some(CoherenceAssessment { gaps, tensions, score }) = &it.coherence_assessment {
        out.points(
            &format!("Fit of activities and position, as the analyst scores it: {score:.1} of 1"),
            gaps.iter().chain(tensions),
        );
    }
    out.rating("Recommended position", it.recommended_position.as_ref().map(in_full).as_ref());
    let rival = |item: &RivalPosition| {
        [judged(&item.name, &item.claims), Sentence::note(capitalised(item.position.label()))]
    };
    out.table(["Rival", "Position"], it.rival_positions.iter().map(rival));
    out.heading("Five forces");
    let force = |item: &ForceItem| {
        [rated(&item.force), rated(&item.intensity), judged(&item.reason, &item.claims)]
    };
    out.table(["Force", "Pressure", "Why"], it.five_forces.iter().map(force));
    out.heading("Strategic moves");
    let step = |item: &StrategicMove| {
        let opening = vec![
            inference(&item.step, &item.claims).strong(),
            inference(&item.rationale, &item.claims),
        ];
        let risk = vec![Sentence::note(format!("Risk: {}.", spoken(&item.risk)))];
        [opening, after("It needs:", &item.dependencies, &item.claims), risk].concat()
    };
    out.list(true, it.strategic_moves.iter().map(step));
    out.no_heading();
}
