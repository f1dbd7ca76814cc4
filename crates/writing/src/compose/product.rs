//! The business, its products and their prices.

use briefwire_domain::{Field, Part, Topic};

use super::{Page, labelled};

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let mut business = page.tell(&[(Topic::ProductOverview, 3)]);
    business.extend(page.roll(Field::Product, "Its products include"));
    let features = page.tell(&[(Topic::KeyFeatures, 2), (Topic::Differentiators, 1)]);
    let direction = page.tell(&[(Topic::RoadmapSignals, 2)]);
    let limits = page.tell(&[(Topic::ProductGaps, 2)]);
    // Beside a table of prices, only terms and add-ons are left to say.
    let is_tabled = page.material.prices().len() > 1;
    let mut prices = page.material.topic(Topic::PricingTiers);
    prices.retain(|finding| !is_tabled || finding.facts.is_empty());
    let prices = page.say_first(prices, if is_tabled { 2 } else { 3 });
    vec![
        labelled("Its business.", business),
        labelled("What it offers.", features),
        labelled(page.by_sector("Launches and plans.", "New developments."), direction),
        labelled("Limits of its offer.", limits),
        labelled("What it charges.", prices),
    ]
}
