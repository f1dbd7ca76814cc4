//! Product and pricing.

use briefwire_schemas::{Field, Part, Topic};

use super::{Page, fact, inference};
use crate::figures::steepest;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let mut offer = page.tell(&[(Topic::ProductOverview, 1)]);
    offer.extend(page.roll(Field::Product, "Its products include"));
    offer.extend(page.tell(&[(Topic::KeyFeatures, 2), (Topic::Differentiators, 1)]));
    let direction = page.tell(&[(Topic::RoadmapSignals, 2)]);
    let limits = page.tell(&[(Topic::ProductGaps, 2)]);
    vec![
        page.paragraph(None, "What it sells.", offer),
        page.paragraph(None, "Launches and plans.", direction),
        page.paragraph(None, "Where it falls short.", limits),
        pricing(page),
    ]
}

fn pricing(page: &mut Page) -> Option<Part> {
    const SUBJECT: &str = "What it charges.";
    let plans = page.material.prices();
    let mut paid = plans.iter().map(|plan| plan.now).filter(|price| price.value > 0.0);
    let range = paid.next().and_then(|low| {
        let high = paid.rfind(|high| {
            high.fact.full_unit() == low.fact.full_unit() && high.value > low.value
        })?;
        Some((low, high))
    });
    let Some((low, high)) = range else {
        let prices = page.tell(&[(Topic::PricingTiers, 3)]);
        return page.paragraph(None, SUBJECT, prices);
    };
    let (from, to, cadence) = (low.amount(), high.amount(), low.cadence());
    let text = format!(
        "Its paid plans run from {from}{cadence} for {} to {to} for {}.",
        low.label(),
        high.label()
    );
    let mut sentences = vec![fact(text, vec![low.claim(), high.claim()])];

    let (rise, cut) = (steepest(&plans, 1.0), steepest(&plans, -1.0));
    for (word, steepest) in [("rise", rise), ("cut", cut)] {
        sentences.extend(steepest.and_then(|(plan, _)| {
            let label = plan.now.label();
            let text = format!("The steepest {word} was {}, on {label}.", plan.rate()?);
            Some(page.material.retold(&format!("The list price of {label}"), plan, text))
        }));
    }
    let mut terms = page.material.topic(Topic::PricingTiers);
    terms.retain(|finding| finding.facts.is_empty());
    sentences.extend(page.first_new(terms).map(|claim| page.say(claim)));

    let free = plans.first().map(|plan| plan.now).filter(|price| price.value == 0.0);
    let lead = match (rise, cut, free) {
        (Some((plan, _)), None, _) => Some(inference("It has raised prices.", plan.claims())),
        (None, Some((plan, _)), _) => Some(inference("It has cut prices.", plan.claims())),
        (.., Some(free)) => {
            Some(inference("A free plan makes it easy to try.", vec![free.claim()]))
        }
        _ => None,
    };
    page.paragraph(lead, SUBJECT, sentences)
}
