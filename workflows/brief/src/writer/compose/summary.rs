//! The executive summary: what the company is, and how large.

use briefwire_domain::{Claim, Field, Part, Sentence, Topic};
use briefwire_text::prose;
use briefwire_text::prose::has_word;
use briefwire_writing::compose::quotes::AMBITIONS;
use briefwire_writing::compose::{Composer, fact, quotes};
use briefwire_writing::derived::LEAST_CHANGE;
use briefwire_writing::wording::uncapitalised;

/// A definition has its verb within so many words, the company's legal name included.
const OPENING_WORDS: usize = 14;
/// A sentence that comes to an ambition this early says nothing else.
const WORDS_BEFORE_AMBITION: usize = 9;
/// Each with the words that show that the description gives it already.
const DETAILS: [(Field, &str); 2] =
    [(Field::Founded, "founded incorporated established"), (Field::Headquarters, "headquartered")];

pub fn write(composer: &mut Composer) -> Vec<Part> {
    let fact_base = composer.fact_base;
    let mut sentences = Vec::from_iter(description(composer).map(|claim| composer.say(claim)));
    if sentences.is_empty() {
        sentences.extend(composer.roll(Field::Product, "Its products include"));
    }
    let described = sentences.first().map(|sentence| sentence.text.clone()).unwrap_or_default();
    for (field, signs) in DETAILS {
        let fact = fact_base.current(field).filter(|_| !has_word(&described, signs));
        sentences.extend(fact.and_then(|fact| composer.say_if_new(&fact.claim)));
    }
    sentences.extend(size(composer));
    for topic in [Topic::CompanyProfile, Topic::CSuite] {
        if sentences.is_empty() {
            sentences.extend(composer.tell(&[(topic, 1)]));
        }
    }
    name_once(&mut sentences, fact_base.name());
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
fn description<'a>(composer: &Composer<'_, 'a>) -> Option<&'a Claim> {
    let topics = [
        Topic::ProductOverview,
        Topic::CompanyProfile,
        Topic::PositioningStatement,
        Topic::TargetMarket,
    ];
    let findings = topics.into_iter().flat_map(|topic| composer.fact_base.topic(topic));
    let is_detail = |field| matches!(field, Field::Founded | Field::Headquarters);
    let described = findings.filter(|it| !it.facts.iter().any(|fact| is_detail(fact.field)));
    let claims = described.map(|finding| &finding.claim).filter(|claim| composer.is_new(claim));
    let plain = claims.filter(|claim| {
        let mut opening = quotes::words(&claim.text).split(' ').take(WORDS_BEFORE_AMBITION);
        !opening.any(|word| has_word(word, AMBITIONS))
    });
    let (_, products) = composer.fact_base.names(Field::Product, 1);
    plain.min_by_key(|claim| {
        (
            !defines(quotes::words(&claim.text), composer),
            has_word(&claim.text, "segments") && !products.is_empty(),
        )
    })
}

/// Such as "We are a maker of vans" or "Acme Ltd is the largest maker of vans".
fn defines(text: &str, composer: &Composer) -> bool {
    let words: Vec<_> = prose::words(text).take(OPENING_WORDS).collect();
    let is_verb = |pair: &[String]| {
        matches!(pair[0].as_str(), "is" | "are")
            && matches!(pair[1].as_str(), "a" | "an" | "the" | "one" | "now")
    };
    let name = prose::words(composer.fact_base.name()).next().unwrap_or_default();
    let subject = words.iter().find(|word| *word != "the");
    words.windows(2).any(is_verb)
        && subject.is_some_and(|word| ["we", "company", "group", &name].contains(&word.as_str()))
}

fn size(composer: &mut Composer) -> Vec<Sentence> {
    let fact_base = composer.fact_base;
    let profit = || fact_base.latest(Field::NetIncome).filter(|net| net.now.value > 0.0);
    let top = fact_base.latest(fact_base.top_line()).or_else(profit);
    let Some(top) =
        top.filter(|top| top.now.fiscal_period().is_some() && !top.now.is_third_party())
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
        let figures = fields.into_iter().filter_map(|field| fact_base.figure(field));
        return figures
            .filter_map(|figure| composer.say_if_new(&figure.fact.claim))
            .take(2)
            .collect();
    };
    let measure = fact_base.measure(top.now.fact.field);
    let (name, amount, during) = (fact_base.name(), top.now.amount(), top.now.during());
    let text = format!("{name} had {} of {amount}{during}", uncapitalised(&measure));
    let change = top.change().filter(|change| change.abs() >= LEAST_CHANGE);
    vec![composer.cover(match change.zip(top.rate()) {
        Some((change, rate)) => {
            let direction = if change < 0.0 { "down" } else { "up" };
            fact_base.retold(&measure, top, format!("{text}, {direction} {rate} on the year."))
        }
        None => fact(format!("{text}."), vec![top.now.claim()]),
    })]
}
