//! The sections that are told mostly in the claims' own words.

use briefwire_schemas::{ClaimId, Detail, Fact, Field, Finding, Part, Sentence, Theme, Topic};

use super::{Page, calculated, fact, inference, paragraph};
use crate::figures::{percent, steepest};
use crate::material::Material;
use crate::wording::list;

const MOST_NAMES: usize = 6;

pub fn product(page: &mut Page) -> Vec<Part> {
    let mut offer = page.tell(&[(Topic::ProductOverview, 2)]);
    offer.extend(roll(page, Field::Product, "Its products include"));
    offer.extend(page.tell(&[(Topic::KeyFeatures, 2), (Topic::Differentiators, 1)]));
    let direction = page.tell(&[(Topic::RoadmapSignals, 3)]);
    let limits = page.tell(&[(Topic::ProductGaps, 2)]);
    parts([
        paragraph(None, "What it sells.", offer),
        paragraph(None, "Where the product is going.", direction),
        paragraph(None, "Where it falls short.", limits),
        pricing(page),
    ])
}

fn pricing(page: &mut Page) -> Option<Part> {
    let prices = page.material.prices();
    let mut paid = prices.iter().map(|plan| plan.now).filter(|price| price.value > 0.0);
    let range = paid.next().and_then(|low| {
        paid.rfind(|high| high.fact.unit == low.fact.unit && high.value > low.value)
            .map(|h| (low, h))
    });
    let Some((low, high)) = range else {
        return paragraph(None, "What it charges.", page.tell(&[(Topic::PricingTiers, 3)]));
    };
    let text = format!(
        "List prices run from {} for {} to {} for {},{}.",
        low.amount(),
        low.label(),
        high.amount(),
        high.label(),
        high.cadence()
    );
    let mut sentences = vec![fact(text.replace(",.", "."), vec![low.claim(), high.claim()])];

    let (rise, cut) = (steepest(&prices, 1.0), steepest(&prices, -1.0));
    for (words, (plan, change)) in
        [("rise", rise), ("cut", cut)].iter().filter_map(|(w, t)| Some((w, (*t)?)))
    {
        let text =
            format!("The steepest {words} was {}, on {}.", percent(change), plan.now.label());
        sentences.push(calculated(text, plan.claims()));
    }
    let lead = match (rise, cut) {
        (Some((plan, _)), None) => Some(inference("It has been raising prices.", plan.claims())),
        (None, Some((plan, _))) => Some(inference("It has been cutting prices.", plan.claims())),
        _ => None,
    };
    paragraph(lead, "What it charges.", sentences)
}

pub fn market(page: &mut Page) -> Vec<Part> {
    let position = page.tell(&[
        (Topic::CompanyProfile, 3),
        (Topic::PositioningStatement, 1),
        (Topic::MessagingThemes, 1),
    ]);
    let buyers = page.tell(&[
        (Topic::TargetMarket, 2),
        (Topic::IcpDescription, 1),
        (Topic::CustomerStories, 2),
    ]);
    let route = page.tell(&[(Topic::GtmMotion, 2), (Topic::MarketingChannels, 1)]);
    let rivals = match roll(page, Field::Competitor, "The sources name as its competitors") {
        Some(sentence) => vec![sentence],
        None => page.tell(&[(Topic::Competitors, 2)]),
    };
    parts([
        paragraph(None, "Its position.", position),
        paragraph(None, "Who buys.", buyers),
        paragraph(None, "How it sells.", route),
        paragraph(None, "Who it competes with.", rivals),
    ])
}

pub fn team(page: &mut Page) -> Vec<Part> {
    let material = page.material;
    let mut leaders = Vec::new();
    for field in [Field::Ceo, Field::Cfo] {
        let holders = material.facts(field).into_iter().filter(|fact| fact.current);
        for claim in holders.filter_map(|fact| material.claim(&fact.claim)).take(2) {
            leaders.extend(page.is_new(claim).then(|| page.say(claim)));
        }
    }
    leaders.extend(page.tell(&[
        (Topic::CSuite, 2),
        (Topic::Founders, 1),
        (Topic::LeadershipBackgrounds, 1),
    ]));
    leaders.extend(roll(page, Field::Director, "Its directors include"));
    let changes = page.tell(&[(Topic::RecentKeyHires, 2), (Topic::OrgSignals, 2)]);
    let workforce = page.tell(&[
        (Topic::HeadcountEstimate, 1),
        (Topic::EmployeeCountTrend, 1),
        (Topic::HiringFocusAreas, 2),
    ]);
    parts([
        paragraph(founder_led(material), "Who leads it.", leaders),
        paragraph(None, "Changes and organisation.", changes),
        paragraph(None, "Workforce.", workforce),
    ])
}

fn founder_led(material: &Material) -> Option<Sentence> {
    let chief = material.current(Field::Ceo)?;
    let ends = |fact: &Fact| {
        let mut names = fact.value.text()?.split_whitespace().map(str::to_lowercase);
        names.next().zip(names.next_back())
    };
    let founders = material.facts(Field::Founder);
    let founder = founders.into_iter().find(|f| ends(f).is_some() && ends(f) == ends(chief))?;
    Some(inference("A founder runs the company.", vec![chief.claim.clone(), founder.claim.clone()]))
}

pub fn sentiment(page: &mut Page) -> Vec<Part> {
    let customers = page.tell(&[
        (Topic::OverallSentiment, 2),
        (Topic::PositiveThemes, 2),
        (Topic::NegativeThemes, 2),
        (Topic::NpsSignals, 1),
    ]);
    let coverage = page.tell(&[
        (Topic::AnalystMentions, 1),
        (Topic::PressSentiment, 1),
        (Topic::NotableCoverage, 2),
        (Topic::CommunityMentions, 2),
    ]);
    let flags = page.tell(&[(Topic::RedFlags, 3)]);
    parts([
        paragraph(review_balance(page.material), "What customers say.", customers),
        paragraph(None, "What others say.", coverage),
        paragraph(None, "Red flags.", flags),
    ])
}

pub fn theme(finding: &Finding) -> Option<&Theme> {
    match &finding.detail {
        Some(Detail::Theme(theme)) => Some(theme),
        _ => None,
    }
}

fn review_balance(material: &Material) -> Option<Sentence> {
    let top = |topic| {
        material.topic(topic).into_iter().find_map(|f| Some((theme(f)?, f.claim.id.clone())))
    };
    let ((praise, liked), (complaint, disliked)) =
        (top(Topic::PositiveThemes)?, top(Topic::NegativeThemes)?);
    (praise.product == complaint.product && praise.name != complaint.name).then(|| {
        let text = format!(
            "Reviewers of {} most often praise {} and complain of {}.",
            praise.product, praise.name, complaint.name
        );
        inference(text, vec![liked, disliked])
    })
}

/// The current names under a field, with the claims that give them.
pub fn names<'a>(
    material: &Material<'a>,
    field: Field,
    most: usize,
) -> (Vec<&'a str>, Vec<ClaimId>) {
    let (mut names, mut claims) = (Vec::<&str>::new(), Vec::new());
    let mut facts = material.facts(field);
    facts.sort_by_key(|fact| material.claim(&fact.claim).is_some_and(|c| material.is_old(c)));
    for fact in facts.into_iter().filter(|fact| fact.current) {
        let Some(name) = fact.value.text() else { continue };
        if names.len() < most && !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            names.push(name);
            claims.push(fact.claim.clone());
        }
    }
    claims.dedup();
    (names, claims)
}

/// Several claims that each give a name, as one sentence.
fn roll(page: &mut Page, field: Field, opening: &str) -> Option<Sentence> {
    let (names, claims) = names(page.material, field, MOST_NAMES);
    let is_new = claims.iter().any(|id| !page.said.contains(id));
    (names.len() > 1 && is_new)
        .then(|| page.cover(fact(format!("{opening} {}.", list(&names)), claims)))
}

fn parts(paragraphs: impl IntoIterator<Item = Option<Part>>) -> Vec<Part> {
    paragraphs.into_iter().flatten().collect()
}
