//! Qualitative topics, told in the sources' own best sentences.

mod deals;
mod prose;
mod rules;

use std::collections::BTreeSet;

use briefwire_schemas::{Area, Field, SourceType, Span, Topic};
use briefwire_text::prose::stems;

use chrono::Datelike;

use crate::dates;
use crate::draft::{Draft, Value, month, tidy};
use crate::money::first_amount;
use crate::pattern::pattern;
use crate::reading::{Corpus, Part, Reading, Sentence};
use crate::voice::is_target;
use deals::bought;
use rules::{Rule, Voice};

pub(crate) use prose::addresses_a_model;

/// Sentences that share more of their words than this say the same thing.
const MAX_OVERLAP: f64 = 0.5;
/// A year of age costs as much as one telling word earns.
const DAYS_A_POINT: f64 = 365.0;
const OPENING_SENTENCES: usize = 40;

pub(crate) fn drafts(corpus: &Corpus, area: Area) -> Vec<Draft> {
    let quotable: Vec<(&Reading, Sentence)> = corpus
        .sentences()
        .filter(|(document, sentence)| sentence.own || !document.own)
        .map(|(document, sentence)| (document, prose::without_connective(sentence)))
        .filter(|(_, sentence)| {
            prose::is_quotable(sentence.text) && (sentence.own || corpus.names(sentence.text))
        })
        .collect();
    let mut drafts = Vec::new();
    let mut said: Vec<BTreeSet<String>> = Vec::new();
    for rule in rules::of(area) {
        let mut ranked: Vec<(f64, &Reading, &Sentence)> = quotable
            .iter()
            .filter_map(|(document, sentence)| {
                Some((rule.score(corpus, document, sentence)?, *document, sentence))
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut bought_before = BTreeSet::new();
        let is_new = |(_, _, sentence): &(f64, &Reading, &Sentence)| {
            let words: BTreeSet<String> = stems(sentence.text).into_iter().collect();
            let repeats = said.iter().any(|other| {
                other.intersection(&words).count() as f64
                    > MAX_OVERLAP * other.len().min(words.len()) as f64
            });
            let repeats = repeats
                || bought(rule.topic, sentence.text)
                    .is_some_and(|name| !bought_before.insert(name));
            said.extend((!repeats).then_some(words));
            !repeats
        };
        drafts.extend(ranked.into_iter().filter(is_new).take(rule.limit).map(
            |(_, document, sentence)| {
                let told = draft(corpus, rule.topic, document, &with_basis(document, sentence));
                deals::brought_up_to_date(corpus, document, sentence, told)
            },
        ));
    }
    drafts
}

impl Rule {
    /// None where the sentence does not belong under the rule's topic.
    fn score(&self, corpus: &Corpus, document: &Reading, sentence: &Sentence) -> Option<f64> {
        let is_outside = !document.own
            && matches!(
                document.kind,
                SourceType::News
                    | SourceType::Encyclopedia
                    | SourceType::Reviews
                    | SourceType::Internal
            );
        let speaks = match self.voice {
            Voice::Company => sentence.own,
            Voice::Written => sentence.own && document.kind != SourceType::Transcript,
            Voice::Filing => sentence.own && document.kind == SourceType::Filing,
            Voice::Site => sentence.own && document.is_site(),
            Voice::Front => {
                sentence.own
                    && document.is_site()
                    && document
                        .entry
                        .source
                        .url
                        .as_deref()
                        .is_none_or(|url| url.trim_end_matches('/').matches('/').count() <= 3)
            }
            Voice::Outsider => is_outside,
            Voice::Anyone => sentence.own || is_outside,
        };
        let describes = matches!(self.topic.area(), Some(Area::Product | Area::Market))
            && !matches!(
                self.topic,
                Topic::RoadmapSignals | Topic::MarketingChannels | Topic::IcpDescription
            );
        let is_in_place = match sentence.part {
            Part::Business => {
                document.kind != SourceType::Jobs
                    || matches!(self.topic, Topic::OrgSignals | Topic::PositioningStatement)
            }
            Part::RiskFactors => self.topic == Topic::RedFlags,
            // Management's discussion opens by saying what the company is.
            Part::Other => !describes || self.topic == Topic::PositioningStatement,
        };
        // Deep in a filing, "our vision" is that of the unit being described.
        let is_a_units = self.topic == Topic::PositioningStatement
            && document.kind == SourceType::Filing
            && sentence.text.starts_with("Our ")
            && sentence.position > OPENING_SENTENCES;
        // The latest annual report stands until the next, however old it is.
        let document_age = if document.is_annual_report && !document.superseded {
            document.age.min(rules::RECENT)
        } else {
            document.age
        };
        let is_replaced = document.superseded
            || (document.kind == SourceType::Transcript && document.age > rules::RECENT);
        if !speaks
            || !is_in_place
            || is_a_units
            || document_age > self.max_age
            || (is_replaced && self.max_age <= rules::LATELY)
            || (is_replaced && describes)
        {
            return None;
        }
        let [wanted, telling, unwanted] = self.patterns();
        let text = &*prose::capitalised(sentence.text);
        let found = wanted.captures(text).filter(|_| !unwanted.is_match(text))?;
        if found
            .name("subject")
            .is_some_and(|subject| !corpus.is_subject(document, sentence, subject.as_str()))
        {
            return None;
        }
        // An event is as old as the last year that its sentence names.
        let last_year = pattern!(r"\b(?:19|20)\d\d\b")
            .find_iter(text.split(" compared ").next().unwrap_or(text))
            .filter_map(|year| dates::year(year.as_str()))
            .max();
        let now = document.date.filter(|_| document.own).map(|date| date.year()).or(corpus.year);
        let told_age =
            last_year.zip(now).map_or(0, |(year, now)| i64::from(now - year) * 365 - 183);
        let age = document_age.max(told_age);
        let is_undated_history = document.kind == SourceType::Encyclopedia
            && last_year.is_none()
            && self.max_age < rules::ANY_AGE;
        if age > self.max_age || is_undated_history {
            return None;
        }
        let words = text.split(' ').count();
        let points = telling.find_iter(text).take(3).count() as f64
            + f64::from(u8::from(
                self.headings
                    .iter()
                    .any(|heading| sentence.heading.to_lowercase().contains(heading)),
            )) * 2.0;
        // Documents say what matters most first.
        let early = if describes { 3.0 / (1.0 + sentence.position as f64 / 10.0) } else { 0.0 };
        Some(points + early - age as f64 / DAYS_A_POINT - words.abs_diff(22) as f64 / 40.0)
    }
}

/// A figure's sentence, with the next one if that says what the figure includes.
fn with_basis<'a>(document: &Reading<'a>, sentence: &Sentence<'a>) -> Sentence<'a> {
    let next = document.sentences.iter().find(|next| next.span.0 == sentence.span.1 + 1);
    let basis = next.filter(|next| {
        next.text.len() < 220
            && pattern!(r"<MONEY>|\d%").is_match(sentence.text)
            && pattern!(r"^(?:Th(?:is|at) (?:includes|excludes)|Excluding) ").is_match(next.text)
    });
    let span = basis.map_or(sentence.span, |next| Span(sentence.span.0, next.span.1));
    Sentence { span, text: span.of(document.text), ..*sentence }
}

fn draft(corpus: &Corpus, topic: Topic, document: &Reading, sentence: &Sentence) -> Draft {
    let words = tidy(&prose::capitalised(sentence.text));
    let quoted = words.replace('“', "‘").replace('”', "’");
    let name = corpus.name();
    let outlet =
        document.outlet().map_or("A third party".to_owned(), |site| format!("A page on {site}"));
    let text = match (sentence.speaker, document.date.map(month)) {
        _ if document.kind == SourceType::Encyclopedia => words,
        (_, None) if !sentence.own => format!("{outlet} says: “{quoted}”"),
        (_, Some(when)) if !sentence.own => format!("{outlet} said in {when}: “{quoted}”"),
        (speaker, Some(when)) if !document.is_site() => {
            format!("{} said in {when}: “{quoted}”", speaker.unwrap_or(name))
        }
        (speaker, _) => format!("{} says: “{quoted}”", speaker.unwrap_or(name)),
    };
    Draft::new(topic, text, document.evidence(sentence.span))
        .facts(
            bought(topic, sentence.text)
                .filter(|_| !pattern!(r"announced|agree").is_match(sentence.text))
                .map(|name| Value::text(Field::Acquisition, &name)),
        )
        .facts(recurring_revenue(document, sentence).filter(|_| topic == Topic::Revenue))
        .speaker(sentence.speaker)
        .dated(document.date.filter(|_| document.kind != SourceType::Encyclopedia))
}

/// The recurring revenue of one product, which the fact is qualified by.
fn recurring_revenue(document: &Reading, sentence: &Sentence) -> Option<Value> {
    let (_, [product, amount]) = pattern!(
        r"^(?:Our )?([A-Z][A-Za-z\d]+(?: (?:and|[A-Z\d][A-Za-z\d]*)){0,4}) (?:ARR|annual recurring revenue)",
        r"(?:, [^,]+,)? (?:reached|was|is|grew to) (<MONEY>)"
    )
    .captures(sentence.text)?
    .extract();
    let is_whole = pattern!(r"^(?:Total|Our|Ending|Net|New|Q\d)\b").is_match(product)
        || is_target(document.target, product);
    let (value, currency) = first_amount(amount).filter(|_| !is_whole)?;
    let fact = Value::money(Field::Arr, value, &currency).qualifier(product);
    Some(fact.period(document.date.map(dates::month_of)).basis("as stated"))
}
