//! The executive summary: a verdict, what the company is, its size and its latest news.

use briefwire_schemas::{Claim, Field, Part, Sentence, Topic};

use super::{Page, calculated, fact, financial, threat, voice};
use crate::figures::percent;

const MOST_SENTENCES: usize = 5;
const FEWEST_SENTENCES: usize = 3;

pub fn write(page: &mut Page) -> Vec<Part> {
    let material = page.material;
    let verdict = threat::verdict(material).unwrap_or_else(|| {
        let name = material.name();
        Sentence::note(format!(
            "The threat from {name} is not rated: the sources give no undisputed figure for its \
             size, growth or funds."
        ))
    });
    let mut sentences = vec![verdict.strong()];

    sentences.extend(match identity(page) {
        Some(claim) => Some(page.say(claim)),
        None => page.roll(Field::Product, "Its products include"),
    });
    sentences.extend(size(page));
    sentences.extend(latest_quarter(page));

    let news = [Topic::Guidance, Topic::Acquisitions, Topic::FundingRounds, Topic::RoadmapSignals];
    let news = news.into_iter().find_map(|topic| page.first_new(material.recent(topic)));
    if sentences.len() < MOST_SENTENCES {
        sentences.extend(news.map(|claim| page.say(claim)));
    }
    for topic in [Topic::CompanyProfile, Topic::TargetMarket, Topic::PricingTiers, Topic::CSuite] {
        if sentences.len() <= FEWEST_SENTENCES {
            sentences.extend(page.tell(&[(topic, 1)]));
        }
    }
    voice::vary(&mut sentences, material.name());
    vec![Part::paragraph(sentences)]
}

/// A claim that says what the company is, or else what it sells, or else to whom.
fn identity<'a>(page: &Page<'_, 'a>) -> Option<&'a Claim> {
    let topics = [
        Topic::ProductOverview,
        Topic::PositioningStatement,
        Topic::CompanyProfile,
        Topic::TargetMarket,
    ];
    let name = page.material.name().to_lowercase();
    let findings = topics.into_iter().flat_map(|topic| page.material.topic(topic));
    let claims = findings.map(|finding| &finding.claim).filter(|claim| page.is_new(claim));
    let ranked = claims.filter_map(|claim| {
        let words = page.words(claim).to_lowercase();
        let words = voice::quotation(&words).map_or(words.as_str(), |(_, words)| words);
        // A legal suffix may stand between the name and its verb.
        let opening: Vec<_> = words.strip_prefix(&name)?.split_whitespace().take(4).collect();
        let has = |verbs: &[&str]| opening.iter().take(3).any(|word| verbs.contains(word));
        let defines =
            opening.windows(2).any(|pair| matches!(pair, ["is", "a" | "an" | "the" | "now"]));
        let rank = match claim.topic {
            _ if defines => 0,
            Topic::ProductOverview
                if has(&["makes", "sells", "develops", "provides", "offers"]) =>
            {
                1
            }
            Topic::TargetMarket if has(&["sells", "serves", "customers"]) => 2,
            _ => return None,
        };
        Some((rank, claim))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, claim)| claim)
}

fn size(page: &mut Page) -> Vec<Sentence> {
    let material = page.material;
    let Some(year) = material.year(Field::Revenue) else {
        let fields = [
            Field::Arr,
            Field::Revenue,
            Field::Valuation,
            Field::Users,
            Field::Customers,
            Field::TotalFunding,
            Field::Employees,
        ];
        let figures = fields.into_iter().filter_map(|field| material.figure(field));
        let mut sentences = Vec::new();
        for claim in figures.filter_map(|figure| material.claim(&figure.fact.claim)) {
            if sentences.len() < 2 && page.is_new(claim) {
                sentences.push(page.say(claim));
            }
        }
        return sentences;
    };
    let (name, amount, during) = (material.name(), year.now.amount(), year.now.during());
    let text = format!("{name} had revenue of {amount}{during}");
    vec![match year.change() {
        Some(change) => {
            let direction = if change < 0.0 { "down" } else { "up" };
            let text = format!("{text}, {direction} {} on the year before.", percent(change));
            calculated(text, year.claims())
        }
        None => fact(format!("{text}."), vec![year.now.claim()]),
    }]
}

fn latest_quarter(page: &Page) -> Option<Sentence> {
    page.material.year(Field::Revenue)?;
    let quarter = page.material.quarter(Field::Revenue)?;
    Some(financial::movement("Revenue", quarter))
}
