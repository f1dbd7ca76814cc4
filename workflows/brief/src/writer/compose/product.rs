//! The business, its products and their prices.

use briefwire_domain::{Field, Part, Topic};
use briefwire_writing::compose::Composer;

use super::labelled;

pub fn write(composer: &mut Composer) -> Vec<Option<Part>> {
    let mut business = composer.tell(&[(Topic::ProductOverview, 3)]);
    business.extend(composer.roll(Field::Product, "Its products include"));
    let features = composer.tell(&[(Topic::KeyFeatures, 2), (Topic::Differentiators, 1)]);
    let direction = composer.tell(&[(Topic::RoadmapSignals, 2)]);
    let limits = composer.tell(&[(Topic::ProductGaps, 2)]);
    // Beside a table of prices, only terms and add-ons are left to say.
    let is_tabled = composer.fact_base.prices().len() > 1;
    let mut prices = composer.fact_base.topic(Topic::PricingTiers);
    prices.retain(|finding| !is_tabled || finding.facts.is_empty());
    let prices = composer.say_first(prices, if is_tabled { 2 } else { 3 });
    vec![
        labelled("Its business.", business),
        labelled("What it offers.", features),
        labelled(composer.by_sector("Launches and plans.", "New developments."), direction),
        labelled("Limits of its offer.", limits),
        labelled("What it charges.", prices),
    ]
}
