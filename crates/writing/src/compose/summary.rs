//! The executive summary: what the company is, and how large.

use briefwire_domain::{Claim, Field, Part, Sentence, Topic};
use briefwire_text::prose;
use briefwire_text::prose::has_word;

use super::quotes::{self, AMBITIONS};
use super::{Page, fact};
use crate::derived::LEAST_CHANGE;
use crate::wording::uncapitalised;

/// A definition has its verb within so many words, the company's legal name included.
const OPENING_WORDS: usize = 14;
/// A sentence that comes to an ambition this early says nothing else.
const WORDS_BEFORE_AMBITION: usize = 9;
/// Each with the words that show that the description gives it already.
const DETAILS: [(Field, &str); 2] =
    [(Field::Founded, "founded incorporated established"), (Field::Headquarters, "headquartered")];

pub fn write(page: &mut Page) -> Vec<Part> {
    let material = page.material;
    let mut sentences = Vec::from_iter(description(page).map(|claim| page.say(claim)));
    if sentences.is_empty() {
        sentences.extend(page.roll(Field::Product, "Its products include"));
    }
    let described = sentences.first().map(|sentence| sentence.text.clone()).unwrap_or_default();
    for (field, signs) in DETAILS {
        let fact = material.current(field).filter(|_| !has_word(&described, signs));
        sentences.extend(fact.and_then(|fact| page.say_if_new(&fact.claim)));
    }
    sentences.extend(size(page));
    for topic in [Topic::CompanyProfile, Topic::CSuite] {
        if sentences.is_empty() {
            sentences.extend(page.tell(&[(topic, 1)]));
        }
    }
    name_once(&mut sentences, material.name());
    Vec::from_iter((!sentences.is_empty()).then(|| Part::paragraph(sentences)))
}

/// The first words of a brief name the company, and a run of sentences about it goes on with "It".
fn name_once(sentences: &mut [Sentence], name: &str) {
    if let Some(first) = sentences.first_mut()
        && let Some(rest) = first.text.strip_prefix("Its ")
    {
        let rest = rest.replacen(&format!("among {name}’s "), "among its ", 1);
        first.text = format!("{name}’{} {rest}", if name.ends_with('s') { "" } else { "s" });
    }
    let mut is_subject = false;
    for sentence in sentences {
        let rest = sentence.text.strip_prefix(name).and_then(|rest| rest.strip_prefix(' '));
        let rest = rest.filter(|rest| rest.starts_with(char::is_lowercase)).map(str::to_owned);
        if let Some(rest) = rest.as_ref().filter(|_| is_subject) {
            sentence.text = format!("It {rest}");
        }
        is_subject = rest.is_some();
    }
}

/// What the company is, or else what it sells, or else how it presents itself.
fn description<'a>(page: &Page<'_, 'a>) -> Option<&'a Claim> {
    let topics = [
        Topic::ProductOverview,
        Topic::CompanyProfile,
        Topic::PositioningStatement,
        Topic::TargetMarket,
    ];
    let findings = topics.into_iter().flat_map(|topic| page.material.topic(topic));
    let is_detail = |field| matches!(field, Field::Founded | Field::Headquarters);
    let described = findings.filter(|it| !it.facts.iter().any(|fact| is_detail(fact.field)));
    let claims = described.map(|finding| &finding.claim).filter(|claim| page.is_new(claim));
    let plain = claims.filter(|claim| {
        let mut opening = quotes::words(&claim.text).split(' ').take(WORDS_BEFORE_AMBITION);
        !opening.any(|word| has_word(word, AMBITIONS))
    });
    let (_, products) = page.material.names(Field::Product, 1);
    plain.min_by_key(|claim| {
        (
            !defines(quotes::words(&claim.text), page),
            has_word(&claim.text, "segments") && !products.is_empty(),
        )
    })
}

/// Such as "We are a maker of vans" or "Acme Ltd is the largest maker of vans".
fn defines(text: &str, page: &Page) -> bool {
    let words: Vec<_> = prose::words(text).take(OPENING_WORDS).collect();
    let is_verb = |pair: &[String]| {
        matches!(pair[0].as_str(), "is" | "are")
            && matches!(pair[1].as_str(), "a" | "an" | "the" | "one" | "now")
    };
    let name = prose::words(page.material.name()).next().unwrap_or_default();
    let subject = words.iter().find(|word| *word != "the");
    words.windows(2).any(is_verb)
        && subject.is_some_and(|word| ["we", "company", "group", &name].contains(&word.as_str()))
}

fn size(page: &mut Page) -> Vec<Sentence> {
    let material = page.material;
    let profit = || material.latest(Field::NetIncome).filter(|net| net.now.value > 0.0);
    let top = material.latest(material.top_line()).or_else(profit);
    let Some(top) = top.filter(|top| top.now.stretch().is_some() && !top.now.is_third_party())
    else {
        use Field::*;
        let fields = [
            Arr,
            Revenue,
            NetIncome,
            Valuation,
            TotalFunding,
            Users,
            Customers,
            Employees,
            TotalAssets,
        ];
        let figures = fields.into_iter().filter_map(|field| material.figure(field));
        return figures.filter_map(|figure| page.say_if_new(&figure.fact.claim)).take(2).collect();
    };
    let measure = material.measure(top.now.fact.field);
    let (name, amount, during) = (material.name(), top.now.amount(), top.now.during());
    let text = format!("{name} had {} of {amount}{during}", uncapitalised(&measure));
    let change = top.change().filter(|change| change.abs() >= LEAST_CHANGE);
    vec![page.cover(match change.zip(top.rate()) {
        Some((change, rate)) => {
            let direction = if change < 0.0 { "down" } else { "up" };
            material.retold(&measure, top, format!("{text}, {direction} {rate} on the year."))
        }
        None => fact(format!("{text}."), vec![top.now.claim()]),
    })]
}
