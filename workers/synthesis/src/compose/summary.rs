//! The executive summary: a verdict, what the company is, its size and its latest news.

use briefwire_schemas::{Claim, Field, Part, Sentence, Topic};
use briefwire_text::prose;

use super::voice::AMBITIONS;
use super::{Page, changes, fact, threat, voice};
use crate::wording::{has_word, stopped};

const MOST_SENTENCES: usize = 5;
const FEWEST_SENTENCES: usize = 3;
/// Where a company's description of itself turns from what it is to how good it is.
const FLOURISHES: [&str; 5] = [", ", " with ", " that ", " committed ", " dedicated "];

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

    sentences.extend(identity(page).or_else(|| page.roll(Field::Product, "Its products include")));
    sentences.extend(size(page));
    sentences.extend(latest_quarter(page));

    if sentences.len() < MOST_SENTENCES {
        let news = changes::foremost(page)
            .or_else(|| page.first_new(material.recent(Topic::RoadmapSignals)));
        let room = MOST_SENTENCES - sentences.len();
        let news = news.filter(|claim| prose::sentences(&page.words(claim)).len() <= room);
        sentences.extend(news.map(|claim| page.say(claim)));
    }
    for topic in [Topic::CompanyProfile, Topic::TargetMarket, Topic::PricingTiers, Topic::CSuite] {
        if sentences.len() < FEWEST_SENTENCES {
            sentences.extend(page.tell(&[(topic, 1)]));
        }
    }
    voice::vary(&mut sentences, material.name());
    vec![Part::paragraph(sentences)]
}

/// What the company is, or else what it sells, or else to whom. Plain words come before its own.
fn identity(page: &mut Page) -> Option<Sentence> {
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
        let said = page.words(claim);
        let is_quoted = voice::quotation(&said).is_some();
        let words =
            voice::quotation(&said).map_or(said.as_str(), |(_, words)| words).to_lowercase();
        // A legal suffix may stand between the name and its verb.
        let opening: Vec<_> = words.strip_prefix(&name)?.split_whitespace().take(4).collect();
        let has = |verbs: &[&str]| opening.iter().take(3).any(|word| verbs.contains(word));
        let defines =
            opening.windows(2).any(|pair| matches!(pair, ["is", "a" | "an" | "the" | "now"]));
        let sells = claim.topic == Topic::ProductOverview
            && (has(&["makes", "sells", "develops", "provides", "offers"])
                || words.contains(" says that it “"));
        let serves = claim.topic == Topic::TargetMarket && has(&["sells", "serves", "customers"]);
        let (rank, text) = match () {
            () if is_quoted && defines => (2, self_description(claim, page.material.name())?),
            () if is_quoted || has_word(&words, AMBITIONS) => return None,
            // A reference work says where a company is, more than what it does.
            () if defines && has_word(&words, "headquartered") => (3, said),
            () if defines => (0, said),
            () if sells => (1, said),
            () if serves => (4, said),
            () => return None,
        };
        Some((rank, claim, text))
    });
    let (_, claim, text) = ranked.min_by_key(|(rank, ..)| *rank)?;
    Some(Sentence { text: stopped(&text), ..page.say(claim) })
}

/// Such as: Acme calls itself “a maker of vans”.
fn self_description(claim: &Claim, name: &str) -> Option<String> {
    let (voice, words) = voice::quotation(&claim.text)?;
    let (_, what) = words.split_once(" is now ").or_else(|| words.split_once(" is "))?;
    let end = FLOURISHES.iter().filter_map(|turn| what.find(turn)).min();
    let what = what.get(..end.unwrap_or(what.len()))?.trim_end_matches('.');
    let is_telling = what.split(' ').count() > 3 && !has_word(what, AMBITIONS);
    (voice.starts_with(name) && is_telling).then(|| format!("{name} calls itself “{what}”."))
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
    vec![match year.change().zip(year.rate()).filter(|(change, _)| change.abs() >= 0.05) {
        Some((change, rate)) => {
            let direction = if change < 0.0 { "down" } else { "up" };
            material.retold(
                "Revenue",
                year,
                format!("{text}, {direction} {rate} on the year before."),
            )
        }
        None => fact(format!("{text}."), vec![year.now.claim()]),
    }]
}

fn latest_quarter(page: &Page) -> Option<Sentence> {
    page.material.year(Field::Revenue)?;
    let quarter = page.material.quarter(Field::Revenue)?;
    Some(page.material.movement("Revenue", quarter))
}
