//! The three chapters that set out the seven analyses.

use briefwire_domain::{Part, Rating, SectionId, Sentence, spoken};
use briefwire_writing::pages::{BlockType, Pages, after, judged, rated, said, yes_or_no};
use briefwire_writing::wording::{capitalised, counted, list};

use super::{Written, opening};
use crate::types::*;
use crate::writer::write::Chapter;

pub fn environment(written: &Written, lenses: &Lenses) -> Pages {
    let mut pages = chapter(SectionId::ExternalEnvironment, &written.chapters.external_environment);
    analysis(&mut pages, Lens::MacroEconomy, &lenses.macro_economy, macro_economy);
    analysis(&mut pages, Lens::Complements, &lenses.complements, complements);
    analysis(&mut pages, Lens::Substitutes, &lenses.substitutes, substitutes);
    with_cross_reference(pages, written)
}

pub fn firm(written: &Written, lenses: &Lenses) -> Pages {
    let mut pages = chapter(SectionId::FirmAnalysis, &written.chapters.firm_analysis);
    analysis(&mut pages, Lens::ComparativeAdvantage, &lenses.comparative_advantage, advantage);
    analysis(&mut pages, Lens::ValueChain, &lenses.value_chain, value_chain);
    analysis(&mut pages, Lens::Jtbd, &lenses.jtbd, jobs);
    with_cross_reference(pages, written)
}

pub fn position(written: &Written, lenses: &Lenses) -> Pages {
    let mut pages = chapter(SectionId::StrategicPosition, &written.chapters.strategic_position);
    analysis(&mut pages, Lens::CompetitiveStrategy, &lenses.competitive_strategy, strategy);
    with_cross_reference(pages, written)
}

fn chapter(id: SectionId, chapter: &Chapter) -> Pages {
    opening(id, chapter.key_insight.as_ref(), &chapter.paragraphs)
}

fn analysis<T>(pages: &mut Pages, lens: Lens, analysis: &Option<T>, set_out: fn(&mut Pages, &T)) {
    pages.agent = lens.agent().slug;
    pages.heading(lens.title());
    let before = pages.citations().len();
    analysis.iter().for_each(|analysis| set_out(pages, analysis));
    if pages.citations().len() == before {
        pages.heading(lens.title());
        pages.or_else(
            "Nothing here could be supported from the sources. The appendix lists the gaps.",
        );
    }
}

fn with_cross_reference(mut pages: Pages, Written { swot, flags, .. }: &Written) -> Pages {
    let is_own = |lens: &Lens| lens.section() == pages.id;
    let items = [&swot.strengths, &swot.weaknesses, &swot.opportunities, &swot.threats]
        .into_iter()
        .flatten();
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
        pages.agent = SWOT.slug;
        let text = format!(
            "This section bears on {} under {}.",
            list(&counts),
            SectionId::SynthesisAndTensions.title()
        );
        pages.add(BlockType::CrossReference, Part::paragraph(vec![Sentence::note(text)]));
    }
    pages
}

fn macro_economy(pages: &mut Pages, it: &MacroEconomy) {
    pages.rating("Business cycle", it.cycle_phase.as_ref());
    pages.rating("Interest rates", it.rate_environment.as_ref());
    pages.points("Spending", &it.consumer_spending_outlook);
    pages.points("Currencies", &it.fx_impact);
    pages.points("The sector", &it.sector_trends);
    pages.points("What follows", &it.strategic_implications);
}

fn complements(pages: &mut Pages, it: &Complements) {
    pages.rating("Ecosystem", it.ecosystem_health.as_ref());
    let row = |item: &ComplementItem| {
        let players = judged(&item.key_players.join(", "), &item.claims);
        [
            judged(&item.category, &item.claims),
            players,
            rated(&item.integration_depth),
            rated(&item.relationship_trend),
        ]
    };
    pages.table(["Complement", "Players", "Depth", "Trend"], it.key_complements.iter().map(row));
    pages.points("Risk of integration", &it.vertical_integration_risks);
    pages.points("What follows", &it.strategic_implications);
}

fn substitutes(pages: &mut Pages, it: &Substitutes) {
    pages.rating("Switching costs", it.switching_costs.as_ref());
    let row = |item: &SubstituteItem| {
        [
            judged(&item.name, &item.claims),
            judged(&item.switching_barrier, &item.claims),
            rated(&item.kind),
            rated(&item.threat_level),
        ]
    };
    let all = it.direct_substitutes.iter().chain(&it.indirect_substitutes);
    pages.table(["Substitute", "What holds customers back", "Kind", "Threat"], all.map(row));
    pages.points("What sets off a switch", &it.substitution_triggers);
    pages.points("Where it is safest", &it.defensibility_zones);
}

fn advantage(pages: &mut Pages, it: &ComparativeAdvantage) {
    let row = |item: &AdvantageItem| {
        let earns = judged(&item.monetization_status, &item.claims);
        [
            judged(&item.advantage, &item.claims),
            earns,
            rated(&item.source),
            rated(&item.durability),
            rated(&item.replicability),
        ]
    };
    pages.table(
        ["Advantage", "What it earns", "Source", "Durability", "To copy"],
        it.primary_advantages.iter().map(row),
    );
    pages.points("Level with rivals", &it.areas_of_parity);
    pages.points("Behind rivals", &it.areas_of_disadvantage);
    pages.points("Durability", &it.durability_assessment);
}

fn value_chain(pages: &mut Pages, it: &ValueChain) {
    let rows = [("Primary", &it.primary_activities), ("Support", &it.support_activities)].map(
        |(kind, items)| {
            items.iter().map(move |item| {
                let (margin, weight) =
                    (rated(&item.margin_contribution), rated(&item.strategic_importance));
                [
                    judged(&item.activity, &item.claims),
                    Sentence::note(kind),
                    margin,
                    weight,
                    yes_or_no(item.outsourced),
                ]
            })
        },
    );
    pages.table(
        ["Activity", "Kind", "Margin", "Importance", "Outsourced"],
        rows.into_iter().flatten(),
    );
    pages.points("What drives margin", &it.margin_drivers);
    pages.points("Where the costs are", &it.cost_centers);
    pages.rating("Vertical integration", it.vertical_integration_level.as_ref());
}

fn jobs(pages: &mut Pages, it: &JobsToBeDone) {
    let row = |item: &JobItem| {
        [
            judged(&item.job, &item.claims),
            rated(&item.job_type),
            rated(&item.importance),
            rated(&item.current_satisfaction),
        ]
    };
    pages.table(["Job", "Kind", "Importance", "Satisfaction"], it.jobs.iter().map(row));
    pages.points("Why customers choose it", &it.hiring_criteria);
    pages.points("Why they leave", &it.firing_triggers);
    pages.points("Underserved", &it.underserved_jobs);
    pages.points("Overserved", &it.overserved_jobs);
    pages.points("Openings", &it.opportunities);
}

fn strategy(pages: &mut Pages, it: &CompetitiveStrategy) {
    let in_full = |rating: &Rating<Position>| Rating {
        claims: rating.claims.clone(),
        reason: rating.reason.clone(),
        value: rating.value.label(),
    };
    pages.rating("Present position", it.current_position.as_ref().map(in_full).as_ref());
    pages.rating("Sold on", it.differentiation_basis.as_ref());
    pages.rating("Scope", it.scope.as_ref());
    pages.points("Target segment", &it.target_segment);
    if let Some(CoherenceAssessment { gaps, tensions, score }) = &it.coherence_assessment {
        pages.points(
            &format!("Fit of activities and position, as the analyst scores it: {score:.1} of 1"),
            gaps.iter().chain(tensions),
        );
    }
    pages.rating("Recommended position", it.recommended_position.as_ref().map(in_full).as_ref());
    let rival = |item: &RivalPosition| {
        [judged(&item.name, &item.claims), Sentence::note(capitalised(item.position.label()))]
    };
    pages.table(["Rival", "Position"], it.rival_positions.iter().map(rival));
    pages.heading("Five forces");
    let force = |item: &ForceItem| {
        [rated(&item.force), rated(&item.intensity), judged(&item.reason, &item.claims)]
    };
    pages.table(["Force", "Pressure", "Why"], it.five_forces.iter().map(force));
    pages.heading("Strategic moves");
    let step = |item: &StrategicMove| {
        let opening =
            vec![said(&item.step, &item.claims).strong(), said(&item.rationale, &item.claims)];
        let risk = vec![Sentence::note(format!("Risk: {}.", spoken(&item.risk)))];
        [opening, after("It needs:", &item.dependencies, &item.claims), risk].concat()
    };
    pages.list(true, it.strategic_moves.iter().map(step));
    pages.no_heading();
}
