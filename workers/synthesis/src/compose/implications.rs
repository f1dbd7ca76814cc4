//! Implications by general rules. Each is a conclusion, its evidence and an action.

use briefwire_schemas::{Claim, Field, Paragraph, Part, Sentence, Topic};

use super::narrative::{names, theme};
use super::{Page, calculated, fact, financial, inference, overlap, threat};
use crate::figures::{Figure, percent, steepest};
use crate::wording::list;

const MOST: usize = 5;

type Rule = fn(&mut Page) -> Option<Paragraph>;

/// What bears on the reader's own offer comes first, then openings, then context.
const RULES: [Rule; 12] = [
    price_gap,
    shared_ground,
    launch,
    price_rise,
    complaint,
    momentum,
    weak_line,
    red_flag,
    leadership_change,
    entry_price,
    war_chest,
    rivals,
];

pub fn write(page: &mut Page) -> Vec<Part> {
    let items: Vec<_> = RULES.iter().filter_map(|rule| rule(page)).take(MOST).collect();
    if items.is_empty() { Vec::new() } else { vec![Part::List { ordered: true, items }] }
}

fn item(conclusion: impl Into<String>, evidence: Vec<Sentence>, action: &str) -> Paragraph {
    let mut claims = Vec::new();
    for id in evidence.iter().flat_map(|sentence| &sentence.claims) {
        if !claims.contains(id) {
            claims.push(id.clone());
        }
    }
    let mut sentences = vec![inference(conclusion, claims.clone()).strong()];
    sentences.extend(evidence);
    sentences.push(inference(action, claims));
    Paragraph { sentences }
}

/// A claim in its own words, or nothing where it has been said and need only be cited.
fn once(page: &mut Page, claim: &Claim) -> Option<Sentence> {
    (!page.said.contains(&claim.id)).then(|| page.say(claim))
}

fn price_gap(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let facts = material.ours().iter().flat_map(|finding| &finding.facts);
    let ours = facts.filter(|fact| fact.field == Field::Price).filter_map(Figure::of);
    let prices = material.prices();
    let distance = |(ours, theirs): &(Figure, Figure)| (theirs.value / ours.value).ln().abs();
    let (ours, theirs) = ours
        .flat_map(|ours| prices.iter().map(move |plan| (ours, plan.now)))
        .filter(|(a, b)| a.fact.unit == b.fact.unit && a.value > 0.0 && b.value > 0.0)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;

    let (name, plan) = (material.name(), theirs.label());
    let gap = (theirs.value / ours.value - 1.0) * 100.0;
    let (comparison, conclusion, action) = match gap {
        5.0.. => (
            format!("{} above", percent(gap)),
            format!("We undercut {plan} on list price."),
            format!("Sales should lead with that gap, once a current {name} quote confirms it."),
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
        "{plan}, the plan nearest ours in price, lists at {}{}, {comparison} our {}.",
        theirs.amount(),
        theirs.cadence(),
        ours.amount()
    );
    Some(item(conclusion, vec![calculated(text, vec![theirs.claim(), ours.claim()])], &action))
}

fn shared_ground(page: &mut Page) -> Option<Paragraph> {
    let overlap = overlap::closest(page.material, &overlap::OFFER)?;
    let name = page.material.name();
    let terms = list(&overlap.terms);
    let evidence = [once(page, overlap.theirs), once(page, overlap.ours)];
    let mut sentences =
        vec![inference(format!("Our offers meet on {terms}."), overlap.claims()).strong()];
    sentences.extend(evidence.into_iter().flatten());
    let action =
        format!("Sales should list the accounts that also buy from {name}, and renew them early.");
    sentences.push(inference(action, overlap.claims()));
    Some(Paragraph { sentences })
}

fn launch(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let near = overlap::closest(material, &[Topic::RoadmapSignals])
        .filter(|near| page.is_new(near.theirs) && !material.is_old(near.theirs));
    if let Some(near) = near {
        let conclusion = format!("Its plans touch our offer on {}.", list(&near.terms));
        let action =
            "Product should compare this with our roadmap, and decide whether to match it.";
        return Some(Paragraph {
            sentences: vec![
                inference(conclusion, near.claims()).strong(),
                page.say(near.theirs),
                inference(action, near.claims()),
            ],
        });
    }
    // With a profile, a launch that does not touch it is news and no implication.
    let claim = page.first_new(material.recent(Topic::RoadmapSignals));
    let claim = claim.filter(|_| material.profile.is_none())?;
    let action = "Product should check whether this competes with anything on our roadmap.";
    Some(item("Its offer is moving.", vec![page.say(claim)], action))
}

fn price_rise(page: &mut Page) -> Option<Paragraph> {
    let (plan, _) = steepest(&page.material.prices(), 1.0)?;
    let (label, before) = (plan.now.label(), plan.before?);
    let text = format!(
        "The list price of {label} went from {}{} to {}{}.",
        before.amount(),
        before.during(),
        plan.now.amount(),
        plan.now.during()
    );
    let conclusion = format!("Its {label} customers have a reason to look around.");
    let action = format!("Sales should approach {label} customers ahead of their renewals.");
    Some(item(conclusion, vec![fact(text, plan.claims())], &action))
}

fn complaint(page: &mut Page) -> Option<Paragraph> {
    let complaints = page.material.topic(Topic::NegativeThemes);
    let finding = complaints.into_iter().find(|finding| page.is_new(&finding.claim))?;
    let conclusion = match theme(finding) {
        Some(theme) => {
            format!("Complaints about {} in {} are an opening.", theme.name, theme.product)
        }
        None => "Its customers' complaints are an opening.".to_owned(),
    };
    let action = "Product should test whether we do better on this point; if so, lead with it.";
    Some(item(conclusion, vec![page.say(&finding.claim)], action))
}

fn momentum(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let segments = material.segments();
    let largest = segments.first().map_or(0.0, |segment| segment.now.value);
    // A small line can double and still move nothing.
    let added = |s: &&crate::figures::Trend| s.before.map_or(0.0, |b| s.now.value - b.value);
    let engine = segments.iter().max_by(|a, b| added(a).total_cmp(&added(b))).filter(|segment| {
        segment.change().is_some_and(|change| change >= threat::GROWING_PERCENT)
            && segment.now.value * 10.0 >= largest
    });
    if let Some(segment) = engine {
        let label = segment.now.label();
        let evidence = financial::movement(&format!("{label} revenue"), *segment);
        let action =
            format!("We should avoid a contest of spending in {label}, and pick where to differ.");
        return Some(item(
            format!("Expect it to press hardest in {label}."),
            vec![evidence],
            &action,
        ));
    }
    let trend = material.momentum()?;
    let (before, change) = (trend.before?, trend.change()?);
    let (conclusion, action) = if change >= threat::GROWING_PERCENT {
        (
            "Do not plan on it fading.",
            "Finance should test our plan against a rival that keeps this pace.",
        )
    } else {
        (
            "Weak sales may make it fight on price.",
            "Finance should set our discount limits before it does.",
        )
    };
    let text = format!(
        "Revenue was {}{}, against {} a year earlier.",
        trend.now.amount(),
        trend.now.during(),
        before.amount()
    );
    Some(item(conclusion, vec![fact(text, trend.claims())], action))
}

fn weak_line(page: &mut Page) -> Option<Paragraph> {
    let mut segments = page.material.segments();
    segments.retain(|segment| !segment.now.label().to_lowercase().contains("other"));
    let (segment, _) = steepest(&segments, -1.0).filter(|(_, change)| *change <= -3.0)?;
    let label = segment.now.label();
    let evidence = financial::movement(&format!("{label} revenue"), segment);
    let action = format!(
        "Strategy should find out whether {label} is losing buyers to rivals or the whole market is down."
    );
    Some(item(format!("It is weakest in {label}."), vec![evidence], &action))
}

fn red_flag(page: &mut Page) -> Option<Paragraph> {
    let claim = page.first_new(page.material.recent(Topic::RedFlags))?;
    let action = "Strategy should establish whether this unsettles its customers, and whether we share the risk.";
    Some(item("It has an exposure that could matter to buyers.", vec![page.say(claim)], action))
}

fn leadership_change(page: &mut Page) -> Option<Paragraph> {
    let claim = page.first_new(page.material.recent(Topic::RecentKeyHires))?;
    let action =
        "Strategy should review this assessment after the next results, for a change of course.";
    Some(item("A change at the top may shift its priorities.", vec![page.say(claim)], action))
}

fn entry_price(page: &mut Page) -> Option<Paragraph> {
    let price = page.material.prices().into_iter().map(|plan| plan.now).find(|p| p.value > 0.0)?;
    let plan = price.label();
    let text = format!("{plan} lists at {}{}.", price.amount(), price.cadence());
    let action =
        format!("Sales should be ready to explain any gap between our entry price and {plan}.");
    let conclusion = format!("Buyers will measure our entry price against {plan}.");
    Some(item(conclusion, vec![fact(text, vec![price.claim()])], &action))
}

fn war_chest(page: &mut Page) -> Option<Paragraph> {
    let topics = [Topic::FundingRounds, Topic::TotalRaised];
    let claim = topics.into_iter().find_map(|topic| page.first_new(page.material.recent(topic)))?;
    let action =
        "Finance should test our plan against a rival that can spend ahead of its revenue.";
    Some(item("It has outside money to compete with.", vec![page.say(claim)], action))
}

fn rivals(page: &mut Page) -> Option<Paragraph> {
    let (names, claims) = names(page.material, Field::Competitor, 3);
    let text = format!("Its named competitors include {}.", list(&names));
    let action = "Marketing should position us against that whole field.";
    (names.len() > 1)
        .then(|| item("Its buyers have other choices.", vec![fact(text, claims)], action))
}
