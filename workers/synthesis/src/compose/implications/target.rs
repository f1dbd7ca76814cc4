//! Rules that hold for any rival of the target.

use briefwire_schemas::{Field, Paragraph, SourceType, Topic};

use super::item;
use crate::compose::sentiment::{concerns_us, theme};
use crate::compose::{Page, calculated, fact, financial, threat};
use crate::figures::{Trend, percent, steepest};
use crate::wording::{has_word, list};

/// Lines that split revenue by how or where it is billed, and so name no market.
const NO_MARKET: &str = "domestic international license licenses other professional subscription \
    subscriptions";

/// Words that show a kind of trouble, what it means, and what to do about it.
const TROUBLES: [(&str, &str, &str); 4] = [
    (
        "breach breached hacked outage cyberattack",
        "A security or reliability failure gives its buyers a reason to listen.",
        "Sales should have our own record ready to show, once we have checked it.",
    ),
    (
        "export exports sanctions tariff tariffs",
        "Trade rules limit where it can sell.",
        "Legal should establish whether the same rules bind us, or leave its customers unserved.",
    ),
    (
        "antitrust investigation probe fined regulator regulators",
        "Regulators are examining how it does business.",
        "Legal should establish whether the outcome could change the terms that it offers.",
    ),
    (
        "layoff layoffs restructuring",
        "Job cuts may unsettle its staff and customers.",
        "Recruiting should approach the people that it releases, and sales the accounts they served.",
    ),
];

pub fn momentum(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let added = |line: &Trend| line.before.map_or(0.0, |before| line.now.value - before.value);
    let engine = material.segments().into_iter().max_by(|a, b| added(a).total_cmp(&added(b)));
    let engine = engine.filter(|line| {
        line.change().is_some_and(|change| change >= threat::GROWING_PERCENT)
            && !has_word(line.now.label(), NO_MARKET)
    });
    if let Some(line) = engine {
        let label = line.now.label();
        let evidence = financial::movement("That line's revenue", line);
        let action = format!(
            "We should not try to outspend it in {label}: pick the customers there whom we can serve better."
        );
        return Some(item(
            format!("{label} added the most to its sales."),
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
            "Weak sales may push it to discount.",
            "Finance should set our own discount limits before it does.",
        )
    };
    let (now, during) = (trend.now.amount(), trend.now.during());
    let text = format!("Revenue was {now}{during}, against {} a year earlier.", before.amount());
    Some(item(conclusion, vec![fact(text, trend.claims())], action))
}

pub fn price_rise(page: &mut Page) -> Option<Paragraph> {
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

pub fn complaint(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let faults = [Topic::NegativeThemes, Topic::ProductGaps].map(|topic| material.recent(topic));
    let finding = faults.into_iter().flatten().find(|finding| {
        page.is_new(&finding.claim) && theme(finding).is_none_or(|t| concerns_us(t, material))
    })?;
    let conclusion = match theme(finding) {
        Some(theme) => {
            format!("Complaints about {} in {} are an opening.", theme.name, theme.product)
        }
        None => "A reported weakness is an opening.".to_owned(),
    };
    let action = "Product should test whether we do better on this point; if so, lead with it.";
    Some(item(conclusion, vec![page.say(&finding.claim)], action))
}

pub fn red_flag(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let flags = material.recent(Topic::RedFlags);
    let (claim, (_, conclusion, action)) = flags.iter().map(|f| &f.claim).find_map(|claim| {
        // A forum headline is worth a mention, and too little to act on.
        let is_solid =
            material.sources_of(claim).iter().any(|s| s.source_type != SourceType::Community);
        let trouble = TROUBLES.iter().find(|(signs, ..)| has_word(&claim.text, signs))?;
        (is_solid && page.is_new(claim)).then_some((claim, trouble))
    })?;
    Some(item(*conclusion, vec![page.say(claim)], action))
}

/// With a profile, a launch that does not touch it is news and no implication.
pub fn launch(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let claim = page.first_new(material.recent(Topic::RoadmapSignals));
    let claim = claim.filter(|_| material.profile.is_none())?;
    let action = "Product should check whether this competes with anything on our roadmap.";
    Some(item("It is widening its offer.", vec![page.say(claim)], action))
}

pub fn weak_line(page: &mut Page) -> Option<Paragraph> {
    let mut segments = page.material.segments();
    segments.retain(|segment| !has_word(segment.now.label(), "other"));
    let (segment, _) = steepest(&segments, -1.0).filter(|(_, change)| *change <= -3.0)?;
    let label = segment.now.label();
    let evidence = financial::movement(&format!("{label} revenue"), segment);
    let action = format!(
        "Strategy should find out whether {label} is losing buyers to rivals or the whole market is down."
    );
    Some(item(format!("It is weakest in {label}."), vec![evidence], &action))
}

pub fn leadership_change(page: &mut Page) -> Option<Paragraph> {
    let claim = page.first_new(page.material.recent(Topic::RecentKeyHires))?;
    let action =
        "Strategy should review this assessment after the next results, for a change of course.";
    Some(item("A change at the top may shift its priorities.", vec![page.say(claim)], action))
}

pub fn entry_price(page: &mut Page) -> Option<Paragraph> {
    let price = page.material.prices().into_iter().map(|plan| plan.now).find(|p| p.value > 0.0)?;
    let plan = price.label();
    let text = format!("{plan} lists at {}{}.", price.amount(), price.cadence());
    let action =
        format!("Sales should be ready to explain any gap between our entry price and {plan}.");
    let conclusion = format!("Buyers will measure our entry price against its {plan} plan.");
    Some(item(conclusion, vec![fact(text, vec![price.claim()])], &action))
}

pub fn staying_power(page: &mut Page) -> Option<Paragraph> {
    let net = page.material.year(Field::NetIncome)?.now;
    let (margin, revenue) = page.material.margin(net)?;
    let (conclusion, action) = match margin {
        financial::WIDE_MARGIN.. => (
            "It could outlast a rival in a price war.",
            "We should not start one: compete on fit and service.",
        ),
        0.0..financial::THIN_MARGIN => (
            "It can ill afford a long price war.",
            "We should answer its discounts selectively, and keep our list prices.",
        ),
        _ => return None,
    };
    let text = format!("Its net margin was {}{}.", percent(margin), net.during());
    Some(item(conclusion, vec![calculated(text, vec![net.claim(), revenue.claim()])], action))
}

pub fn war_chest(page: &mut Page) -> Option<Paragraph> {
    let topics = [Topic::FundingRounds, Topic::TotalRaised];
    let claim = topics.into_iter().find_map(|topic| page.first_new(page.material.recent(topic)))?;
    let action =
        "Finance should test our plan against a rival that can spend ahead of its revenue.";
    Some(item("It has outside money to compete with.", vec![page.say(claim)], action))
}

pub fn rivals(page: &mut Page) -> Option<Paragraph> {
    let (names, claims) = page.material.names(Field::Competitor, 3);
    let text = format!("Its named competitors include {}.", list(&names));
    let action = "Marketing should position us against that whole field.";
    (names.len() > 1)
        .then(|| item("Its buyers have other choices.", vec![fact(text, claims)], action))
}
