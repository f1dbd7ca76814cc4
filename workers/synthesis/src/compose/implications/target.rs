//! Rules that hold for any rival of the target.

use briefwire_schemas::{Field, Paragraph, SourceType, Topic};

use super::{item, resting_on};
use crate::compose::sentiment::{concerns_us, theme};
use crate::compose::{Page, fact, financial, threat};
use crate::figures::{Trend, percent, steepest};
use crate::wording::{has_word, list};

/// Lines that split revenue by how or where it is billed, and so name no market.
const NO_MARKET: &str = "domestic international license licenses other professional subscription \
    subscriptions";

/// Words that show a kind of trouble, what it means, and what to do about it.
const TROUBLES: [(&str, &str, &str); 4] = [
    (
        "breach breached hacked outage cyberattack unavailable",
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

/// The line that supplied most of a year's growth.
pub fn growth_engine(page: &mut Page) -> Option<Paragraph> {
    let material = page.material;
    let added = |line: &Trend| line.before.map_or(0.0, |before| line.now.value - before.value);
    let line = material.segments().into_iter().max_by(|a, b| added(a).total_cmp(&added(b)))?;
    let (label, before) = (line.now.label(), line.before?);
    let total =
        Trend { now: material.revenue_beside(line.now)?, before: material.revenue_beside(before) };
    let share = added(&line) / added(&total) * 100.0;
    if total.change()? < threat::GROWING_PERCENT
        || !(50.0..=100.0).contains(&share)
        || has_word(label, NO_MARKET)
    {
        return None;
    }
    let text = format!(
        "{label} supplied {} of the growth in {}’s revenue{}.",
        percent(share),
        material.name(),
        line.now.during()
    );
    let (ours, all) = ((line.now.value, before.value), (total.now.value, total.before?.value));
    let formula = format!("({} - {}) / ({} - {}) * 100", ours.0, ours.1, all.0, all.1);
    let evidence = material.calculated(text, [line.claims(), total.claims()].concat(), formula);
    let action = format!(
        "We should expect it to defend {label} hardest, and contest only the customers there whom we serve better."
    );
    Some(item(format!("Its growth depends on {label}."), vec![evidence], &action))
}

pub fn momentum(page: &mut Page) -> Option<Paragraph> {
    let trend = page.material.momentum()?;
    let (before, change, rate) = (trend.before?, trend.change()?, trend.rate()?);
    let (conclusion, action) = match change {
        threat::GROWING_PERCENT.. => (
            "Do not plan on it fading.",
            format!(
                "Finance should test our plan against a rival that keeps growing {rate} a year."
            ),
        ),
        ..-1.0 => (
            "Falling sales may push it to discount.",
            format!(
                "Finance should set our discount limits before it tries to reverse that {rate} fall."
            ),
        ),
        _ => return None,
    };
    let (now, during) = (trend.now.amount(), trend.now.during());
    let text = format!("Revenue was {now}{during}, against {} a year earlier.", before.amount());
    let claims = page.material.movement("Revenue", trend).claims;
    Some(resting_on(claims, conclusion, [fact(text, trend.claims())], &action))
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
    let finding = material.recent(Topic::NegativeThemes).into_iter().find(|finding| {
        page.is_new(&finding.claim) && theme(finding).is_some_and(|t| concerns_us(t, material))
    })?;
    let theme = theme(finding)?;
    let (fault, product) = (&theme.name, &theme.product);
    let action =
        format!("Product should test whether we beat {product} on {fault}; if so, lead with it.");
    let conclusion = format!("Complaints about {fault} in {product} are an opening.");
    Some(item(conclusion, vec![page.say(&finding.claim)], &action))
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

pub fn weak_line(page: &mut Page) -> Option<Paragraph> {
    let mut segments = page.material.segments();
    segments.retain(|segment| !has_word(segment.now.label(), "other"));
    let (segment, _) = steepest(&segments, -1.0).filter(|(_, change)| *change <= -3.0)?;
    let label = segment.now.label();
    let evidence = page.material.movement(&format!("{label} revenue"), segment);
    let action = format!(
        "Strategy should find out whether {label} is losing buyers to rivals or the whole market is down."
    );
    Some(item(format!("Its {label} business is shrinking."), vec![evidence], &action))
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
    let (margin, _) = page.material.margin(net)?;
    let rate = percent(margin);
    let (conclusion, action) = match margin {
        financial::WIDE_MARGIN.. => (
            "It could outlast a rival in a price war.",
            format!(
                "We should compete on fit and service: a {rate} margin lets it match a cut of ours."
            ),
        ),
        0.0..financial::THIN_MARGIN => (
            "It can ill afford a long price war.",
            format!(
                "We should keep our list prices: a {rate} margin limits how long it can discount."
            ),
        ),
        _ => return None,
    };
    Some(item(conclusion, vec![page.material.net_margin(net)?], &action))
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
