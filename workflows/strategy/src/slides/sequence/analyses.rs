//! The slides of the seven analyses.

use briefwire_domain::{Claim, Point, spoken};
use briefwire_writing::section::ReportSection;

use crate::slides::lists::Group;
use crate::slides::slide::{Item, Slide};
use crate::slides::{charts, diagrams};
use crate::types::*;

pub fn slides(Strategy { report, analysis: all, .. }: &Strategy) -> Vec<Slide> {
    let (claims, full) = (report.draft.claims.as_slice(), &all.full_report);
    let insight = |section: &ReportSection| section.key_insight.as_ref().map(Item::of);
    let mut slides = Vec::new();
    if let Some(Assessed { analysis: it, .. }) = &all.macro_economy_analysis {
        let (title, lead) = ("Macro context", insight(&full.external_environment));
        slides.extend(findings(title, Lens::MacroEconomy, lead, macro_economy(it), claims));
    }
    if let Some(Assessed { analysis: it, .. }) = &all.complements_analysis {
        let health = it.ecosystem_health.as_ref().map(|it| Item::rated("Ecosystem", it));
        let title = "Market structure: complements";
        slides.extend(findings(title, Lens::Complements, health, complements(it), claims));
    }
    if let Some(Assessed { analysis: it, .. }) = &all.substitutes_analysis {
        let costs = it.switching_costs.as_ref().map(|it| Item::rated("Switching costs", it));
        let title = "Market structure: substitutes";
        slides.extend(findings(title, Lens::Substitutes, costs, substitutes(it), claims));
    }
    slides.extend(charts::revenue(&report.draft));
    if let Some(Assessed { analysis: it, .. }) = &all.comparative_advantage_analysis {
        let lens = Lens::ComparativeAdvantage;
        let lead = insight(&full.firm_analysis);
        slides.extend(findings(lens.title(), lens, lead, advantage(it), claims));
    }
    if let Some(Assessed { analysis: it, .. }) = &all.value_chain_analysis {
        slides.extend(diagrams::value_chain(it, claims));
        let groups = vec![
            Group::of("What drives margin", &it.margin_drivers),
            Group::of("Where the costs are", &it.cost_centers),
        ];
        slides.extend(findings("Margins and costs", Lens::ValueChain, None, groups, claims));
    }
    if let Some(Assessed { analysis: it, .. }) = &all.jtbd_analysis {
        slides.extend(findings("Customers: jobs to be done", Lens::Jtbd, None, jobs(it), claims));
    }
    if let Some(Assessed { analysis: it, .. }) = &all.competitive_strategy_analysis {
        slides.extend(diagrams::five_forces(&it.five_forces, claims));
        let lead = insight(&full.strategic_position);
        slides.extend(diagrams::positioning(it, &report.company, lead, claims));
        let step = |it: &StrategicMove| {
            Item::new(&it.step, &it.rationale, &it.claims)
                .tagged([format!("{} risk", spoken(&it.risk))])
        };
        let groups =
            vec![Group::new("What the company should do", it.strategic_moves.iter().map(step))];
        slides.extend(findings("Strategic moves", Lens::CompetitiveStrategy, None, groups, claims));
    }
    slides
}

fn findings(
    title: &str,
    lens: Lens,
    headline: Option<Item>,
    groups: Vec<Group>,
    claims: &[Claim],
) -> Vec<Slide> {
    let mut slide = Slide::new(SlideType::KeyFindings, title, lens.agent().slug);
    headline.into_iter().for_each(|item| slide.headline(item, claims));
    slide.with_lists(groups, claims)
}

fn led(lead: &str, point: &Option<Point>) -> Option<Item> {
    point.as_ref().map(|point| Item::new(lead, &point.text, &point.claims))
}

fn macro_economy(it: &MacroEconomy) -> Vec<Group> {
    let economy = [
        it.cycle_phase.as_ref().map(|it| Item::rated("Cycle", it)),
        it.rate_environment.as_ref().map(|it| Item::rated("Rates", it)),
        led("Spending.", &it.consumer_spending_outlook),
        led("Currencies.", &it.fx_impact),
    ];
    vec![
        Group::new("The economy", economy.into_iter().flatten()),
        Group::of("The sector", &it.sector_trends),
        Group::of("What follows", &it.strategic_implications),
    ]
}

fn complements(it: &Complements) -> Vec<Group> {
    let complement = |it: &ComplementItem| {
        let lead = format!("{}{}", it.category, if it.key_players.is_empty() { "" } else { ":" });
        Item::new(&lead, &it.key_players.join(", "), &it.claims)
            .tagged([spoken(&it.integration_depth), spoken(&it.relationship_trend)])
    };
    vec![
        Group::new("What it is used with", it.key_complements.iter().map(complement)),
        Group::of("Risk of integration", &it.vertical_integration_risks),
        Group::of("What follows", &it.strategic_implications),
    ]
}

fn substitutes(it: &Substitutes) -> Vec<Group> {
    let substitute = |it: &SubstituteItem| {
        let tags = [spoken(&it.kind), format!("{} threat", spoken(&it.threat_level))];
        Item::new(&format!("{}:", it.name), &it.switching_barrier, &it.claims).tagged(tags)
    };
    let all = it.direct_substitutes.iter().chain(&it.indirect_substitutes);
    vec![
        Group::new("Substitutes, and what holds customers back", all.map(substitute)),
        Group::of("What sets off a switch", &it.substitution_triggers),
        Group::of("Where it is safest", &it.defensibility_zones),
    ]
}

fn advantage(it: &ComparativeAdvantage) -> Vec<Group> {
    let advantage = |it: &AdvantageItem| {
        Item::new("", &it.advantage, &it.claims)
            .tagged([spoken(&it.durability), format!("{} to copy", spoken(&it.replicability))])
    };
    vec![
        Group::new("Ahead of rivals", it.primary_advantages.iter().map(advantage)),
        Group::of("Level with them", &it.areas_of_parity),
        Group::of("Behind them", &it.areas_of_disadvantage),
    ]
}

fn jobs(it: &JobsToBeDone) -> Vec<Group> {
    let job = |it: &JobItem| {
        let served = match it.current_satisfaction {
            Satisfaction::Unmet => "unmet".to_owned(),
            level => format!("{} satisfaction", spoken(&level)),
        };
        Item::new("", &it.job, &it.claims).tagged([spoken(&it.importance), served])
    };
    vec![
        Group::new("The jobs", it.jobs.iter().map(job)),
        Group::of("Why customers choose it", &it.hiring_criteria),
        Group::of("Why they leave", &it.firing_triggers),
        Group::of("Openings", &it.opportunities),
    ]
}
