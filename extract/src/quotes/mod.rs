//! Qualitative topics, told in the sources' own best sentences.

mod prose;
mod rules;

use std::collections::BTreeSet;

use briefwire_evidence::text::stems;
use briefwire_schemas::{Area, Field, SourceType, Topic};

use crate::draft::{Draft, Value, month, tidy};
use crate::pattern::{compile, pattern};
use crate::reading::{Corpus, Reading, Sentence};
use crate::{dates, names};
use rules::{Rule, Voice};

pub(crate) use prose::addresses_a_model;

/// Sentences that share more of their words than this say the same thing.
const MAX_OVERLAP: f64 = 0.5;
/// A year of age costs as much as one telling word earns.
const DAYS_A_POINT: f64 = 365.0;

pub(crate) fn drafts(corpus: &Corpus, area: Area) -> Vec<Draft> {
    let quotable: Vec<(&Reading, &Sentence, bool)> = corpus
        .sentences()
        .filter(|(document, sentence)| {
            (sentence.own || !document.own) && prose::is_quotable(sentence.text)
        })
        .map(|(document, sentence)| (document, sentence, corpus.names(sentence.text)))
        .filter(|(_, sentence, names)| sentence.own || *names)
        .collect();
    let mut drafts = Vec::new();
    let mut said: Vec<BTreeSet<String>> = Vec::new();
    for rule in rules::RULES.iter().filter(|rule| rule.topic.area() == Some(area)) {
        let mut ranked: Vec<(f64, &Reading, &Sentence)> = quotable
            .iter()
            .filter_map(|&(document, sentence, _)| {
                Some((rule.score(corpus, document, sentence)?, document, sentence))
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_new = |(_, _, sentence): &(f64, &Reading, &Sentence)| {
            let words: BTreeSet<String> = stems(sentence.text).into_iter().collect();
            let repeats = said.iter().any(|other| {
                other.intersection(&words).count() as f64
                    > MAX_OVERLAP * other.len().min(words.len()) as f64
            });
            said.extend((!repeats).then_some(words));
            !repeats
        };
        drafts.extend(
            ranked
                .into_iter()
                .filter(is_new)
                .take(rule.limit)
                .map(|(_, document, sentence)| draft(corpus, rule.topic, document, sentence)),
        );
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
            Voice::Filing => sentence.own && document.kind == SourceType::Filing,
            Voice::Site => sentence.own && document.is_site(),
            Voice::Outsider => is_outside,
            Voice::Anyone => sentence.own || is_outside,
        };
        if !speaks
            || (sentence.risk_factor && self.topic != Topic::RedFlags)
            || document.age > self.max_age
        {
            return None;
        }
        let [wanted, telling, unwanted] = self.patterns.get_or_init(|| {
            [self.wanted, self.telling, self.unwanted]
                .map(|source| compile(if source.is_empty() { r"[^\s\S]" } else { source }))
        });
        let text = sentence.text;
        let found = wanted.captures(text).filter(|_| !unwanted.is_match(text))?;
        if found
            .name("subject")
            .is_some_and(|subject| !corpus.is_subject(document, sentence, subject.as_str()))
        {
            return None;
        }
        // An event is as old as the last year that its sentence names.
        let last_year = pattern!(r"\b(?:19|20)\d\d\b")
            .find_iter(text)
            .filter_map(|year| dates::year(year.as_str()))
            .max();
        let told_age =
            last_year.zip(corpus.year).map_or(0, |(year, now)| i64::from(now - year - 1) * 365);
        let age = document.age.max(told_age);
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
        Some(points - age as f64 / DAYS_A_POINT - words.abs_diff(22) as f64 / 40.0)
    }
}

fn draft(corpus: &Corpus, topic: Topic, document: &Reading, sentence: &Sentence) -> Draft {
    let words = tidy(sentence.text);
    let quoted = words.replace('“', "‘").replace('”', "’");
    let name = corpus.name();
    let text = match (sentence.speaker, document.date.map(month)) {
        _ if document.kind == SourceType::Encyclopedia => words,
        (_, None) if !sentence.own => format!("A third party writes: “{quoted}”"),
        (_, Some(when)) if !sentence.own => format!("A third party wrote in {when}: “{quoted}”"),
        (speaker, Some(when)) if !document.is_site() => {
            format!("{} said in {when}: “{quoted}”", speaker.unwrap_or(name))
        }
        (speaker, _) => format!("{} says: “{quoted}”", speaker.unwrap_or(name)),
    };
    let bought = pattern!(r"\b(?:acquired|completed (?:the|its|our) acquisition of)(?: all (?:of the )?outstanding (?:stock|shares) of)? ").find(sentence.text).filter(|_| topic == Topic::Acquisitions);
    let bought = bought
        .and_then(|verb| names::leading_names(sentence.text.get(verb.end()..)?).into_iter().next());
    Draft::new(topic, text, document.evidence(sentence.span))
        .facts(bought.map(|name| Value::text(Field::Acquisition, &name)))
        .speaker(sentence.speaker)
        .as_of(document.date.filter(|_| document.kind != SourceType::Encyclopedia))
}
