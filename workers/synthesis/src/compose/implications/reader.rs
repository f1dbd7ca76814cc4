//! Rules that set the target against the reader's profile.

use briefwire_schemas::{Field, Paragraph, Topic};

use super::{item, resting_on};
use crate::compose::Page;
use crate::compose::overlap::{OFFER, Ours, Overlap, closest, like_for_like, named_rival};
use crate::figures::{Figure, percent};

/// The reader knows its own profile, so only the target's side is spelled out.
fn compared(page: &mut Page, overlap: &Overlap, conclusion: String, action: &str) -> Paragraph {
    resting_on(overlap.claims(), conclusion, page.say_if_new(&overlap.theirs.id), action)
}

pub fn shared_ground(page: &mut Page) -> Option<Paragraph> {
    let name = page.material.name();
    let action = format!(
        "Sales should list the accounts that {name} could serve as well as we do, and renew them early."
    );
    let overlap = closest(page.material, &OFFER, Ours::Offered);
    let Some(rival) = named_rival(page.material) else {
        let overlap = overlap?;
        return Some(compared(
            page,
            &overlap,
            format!("Our offers meet on {}.", overlap.terms),
            &action,
        ));
    };
    let mut claims = vec![rival.claim.clone()];
    claims.extend(overlap.iter().flat_map(Overlap::claims));
    let evidence = [Some(&rival.claim), overlap.as_ref().map(|overlap| &overlap.theirs.id)];
    let evidence = evidence.into_iter().flatten().filter_map(|id| page.say_if_new(id));
    Some(resting_on(claims, format!("We are a named rival of {name}."), evidence, &action))
}

pub fn our_strength(page: &mut Page) -> Option<Paragraph> {
    let faults = [Topic::NegativeThemes, Topic::ProductGaps];
    let overlap = closest(page.material, &faults, Ours::Offered)?;
    let terms = &overlap.terms;
    let action = format!("Marketing should prove that we do better on {terms}, and lead with it.");
    Some(compared(page, &overlap, format!("It is faulted on {terms}, which we offer."), &action))
}

pub fn our_gap(page: &mut Page) -> Option<Paragraph> {
    let strengths =
        [Topic::Differentiators, Topic::KeyFeatures, Topic::ProductOverview, Topic::RoadmapSignals];
    let overlap = closest(page.material, &strengths, Ours::Lacking)?;
    let conclusion = format!("It can sell {}, where we have no offer.", overlap.terms);
    let action = "Product should count the deals that this costs us, then decide whether to build, partner or leave it.";
    Some(compared(page, &overlap, conclusion, action))
}

pub fn approaching_launch(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let overlap = closest(material, &[Topic::RoadmapSignals], Ours::Offered)
        .filter(|near| page.is_new(near.theirs) && !material.is_old(near.theirs))?;
    let conclusion = format!("Its newest work touches our offer on {}.", overlap.terms);
    let action = "Product should compare this with our roadmap, and decide whether to match it.";
    Some(compared(page, &overlap, conclusion, action))
}

pub fn price_gap(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let facts = material.ours().iter().flat_map(|finding| &finding.facts);
    let ours = facts.filter(|fact| fact.field == Field::Price).filter_map(Figure::of);
    let prices = material.prices();
    let distance = |(ours, theirs): &(Figure, Figure)| (theirs.value / ours.value).ln().abs();
    let (ours, theirs) = ours
        .flat_map(|ours| prices.iter().map(move |plan| (ours, plan.now)))
        .filter(|(a, b)| a.fact.full_unit() == b.fact.full_unit() && a.value > 0.0 && b.value > 0.0)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;

    let comparable: Vec<_> = prices
        .iter()
        .map(|plan| plan.now)
        .filter(|p| p.fact.full_unit() == ours.fact.full_unit() && p.value > 0.0)
        .collect();
    let (theirs, chosen) =
        match like_for_like(material, material.claim(&ours.fact.claim)?, &comparable) {
            Some((plan, features)) => (plan, format!("its cheapest plan that lists {features}")),
            None => (theirs, "the plan nearest ours in price".to_owned()),
        };

    let (name, plan) = (material.name(), theirs.label());
    let gap = (theirs.value / ours.value - 1.0) * 100.0;
    let (comparison, conclusion, action) = match gap {
        5.0.. => (
            format!("{} above", percent(gap)),
            format!("We undercut {plan} on list price."),
            format!(
                "Sales should lead with that gap, once a current quote for {plan} confirms it."
            ),
        ),
        -5.0.. => (
            "about level with".to_owned(),
            format!("Price will not set us apart from {plan}."),
            format!(
                "Sales should compare what each price includes before meeting {name} in a deal."
            ),
        ),
        _ => (
            format!("{} below", percent(gap)),
            format!("{name} undercuts us with {plan}."),
            format!("Sales should be able to show what our price buys that {plan} leaves out."),
        ),
    };
    let text = format!(
        "{plan}, {chosen}, costs {}{}, {comparison} our {}.",
        theirs.amount(),
        theirs.cadence(),
        ours.amount()
    );
    let formula = format!("({} / {} - 1) * 100", theirs.value, ours.value);
    let evidence = material.calculated(text, vec![theirs.claim(), ours.claim()], formula);
    Some(item(conclusion, vec![evidence], &action))
}
