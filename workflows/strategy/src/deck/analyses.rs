//! The slides of the seven analyses. One that has no conclusion of its own, or too little to show, gets none.

use briefwire_domain::spoken;
use briefwire_slides::spec::SlideType;
use briefwire_slides::{Deck, Item, Table};
use briefwire_writing::wording::{capitalised, list};
use serde::Serialize;

use super::diagrams;
use crate::types::*;

const FEWEST_ROWS: usize = 3;
const MOST_ROWS: usize = 6;

pub fn write(deck: &mut Deck, all: &Analysis) {
    let full = &all.full_report;
    if let Some(Assessed { analysis: it, .. }) = &all.competitive_strategy_analysis {
        deck.agent = Lens::CompetitiveStrategy.agent().slug;
        diagrams::positioning(deck, it, full.strategic_position.key_insight.as_ref());
        diagrams::five_forces(deck, &it.five_forces);
    }
    if let Some(Assessed { analysis: it, .. }) = &all.comparative_advantage_analysis {
        let ahead = it.primary_advantages.iter().map(|it| {
            let lasts = format!(
                "{}, {} to copy",
                capitalised(&spoken(&it.durability)),
                spoken(&it.replicability)
            );
            [Item::label("Ahead"), Item::new("", &it.advantage, &it.claims), Item::plain(&lasts)]
        });
        let others =
            [("Behind", &it.areas_of_disadvantage), ("Level", &it.areas_of_parity)].into_iter();
        let others = others.flat_map(|(place, all)| {
            all.iter().take(2).map(move |it| [Item::label(place), Item::of(it), Item::default()])
        });
        let table =
            Table::new(["Standing", "Where", "How long it lasts"], ahead.take(3).chain(others));
        let first = it.primary_advantages.first();
        let title = first
            .map(|it| Item::new("", &format!("Its main advantage: {}", it.advantage), &it.claims));
        findings(deck, Lens::ComparativeAdvantage, title, table);
    }
    if let Some(Assessed { analysis: it, .. }) = &all.value_chain_analysis {
        deck.agent = Lens::ValueChain.agent().slug;
        diagrams::value_chain(deck, it);
    }
    if let Some(Assessed { analysis: it, .. }) = &all.jtbd_analysis {
        let rows = it.jobs.iter().map(|it| {
            [
                Item::new("", &it.job, &it.claims),
                rating(&it.importance),
                rating(&it.current_satisfaction),
            ]
        });
        let titles = [&it.opportunities[..], &it.hiring_criteria].concat();
        findings(
            deck,
            Lens::Jtbd,
            titles.iter().map(Item::of),
            Table::new(["What customers need done", "Importance", "Satisfaction"], rows),
        );
    }
    if let Some(Assessed { analysis: it, .. }) = &all.substitutes_analysis {
        let row = |it: &SubstituteItem| {
            [
                Item::label(&it.name),
                rating(&it.threat_level),
                Item::new("", &it.switching_barrier, &it.claims),
            ]
        };
        let rows = it.direct_substitutes.iter().chain(&it.indirect_substitutes).map(row);
        let all = it.direct_substitutes.iter().chain(&it.indirect_substitutes);
        let high = Vec::from_iter(all.take(MOST_ROWS).filter(|it| it.threat_level == Level::High));
        let words = match list(&Vec::from_iter(high.iter().map(|it| &it.name))) {
            names if names.is_empty() => "None of these alternatives is a high threat".to_owned(),
            names => format!("Customers are most likely to turn to {names}"),
        };
        let title =
            Item::new("", &words, &Vec::from_iter(high.iter().flat_map(|it| it.claims.clone())));
        findings(
            deck,
            Lens::Substitutes,
            [title],
            Table::new(["Alternative", "Threat", "What holds customers back"], rows),
        );
    }
    if let Some(Assessed { analysis: it, .. }) = &all.complements_analysis {
        let row = |it: &ComplementItem| {
            [
                Item::new(&it.category, "", &it.claims),
                Item::plain(&it.key_players.join(", ")),
                rating(&it.integration_depth),
                rating(&it.relationship_trend),
            ]
        };
        let table = Table::new(
            ["What it is used with", "Who", "How closely", "Trend"],
            it.key_complements.iter().map(row),
        );
        findings(deck, Lens::Complements, it.strategic_implications.iter().map(Item::of), table);
    }
    if let Some(Assessed { analysis: it, .. }) = &all.macro_economy_analysis {
        let rated = [
            it.cycle_phase.as_ref().map(|it| ("The cycle", Item::new("", &it.reason, &it.claims))),
            it.rate_environment
                .as_ref()
                .map(|it| ("Interest rates", Item::new("", &it.reason, &it.claims))),
            it.consumer_spending_outlook.as_ref().map(|it| ("Spending", Item::of(it))),
            it.fx_impact.as_ref().map(|it| ("Currencies", Item::of(it))),
        ];
        let rows = it
            .sector_trends
            .iter()
            .take(3)
            .map(|it| ("The sector", Item::of(it)))
            .chain(rated.into_iter().flatten());
        findings(
            deck,
            Lens::MacroEconomy,
            it.strategic_implications.iter().map(Item::of),
            Table::new(
                ["Factor", "What is happening"],
                rows.map(|(what, it)| [Item::label(what), it]),
            ),
        );
    }
    deck.agent = SWOT.slug;
    diagrams::swot(deck, &all.swot_synthesis, full.synthesis_and_tensions.key_insight.as_ref());
}

fn rating(value: &impl Serialize) -> Item {
    Item::plain(&capitalised(&spoken(value)))
}

/// Its title is the first of `conclusions` that the deck has not said.
fn findings(
    deck: &mut Deck,
    lens: Lens,
    conclusions: impl IntoIterator<Item = Item>,
    mut table: Table,
) {
    table.rows.truncate(MOST_ROWS);
    if table.rows.len() >= FEWEST_ROWS
        && let Some(title) = deck.fresh(conclusions, 1).pop()
    {
        deck.agent = lens.agent().slug;
        deck.table(SlideType::KeyFindings, &title, table);
    }
}
