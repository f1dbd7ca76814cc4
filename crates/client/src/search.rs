//! Looking for words inside reports and their sources.

use std::collections::BTreeSet;

use briefwire_bus::Bus;
use briefwire_domain::markdown::one_line;
use briefwire_domain::{SectionId, SourceId, Span};
use briefwire_engine::Run;
use briefwire_protocol::{RunId, WorkflowName};
use briefwire_text::prose::{is_function_word, line_around, sentences, span_of, stems};
use chrono::{DateTime, Utc};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{ClientError, StoredReport, review};

const MAX_QUERY_CHARS: usize = 200;
const MOST_HITS: usize = 3;
/// How far from one word the others may stand, and how much is shown.
const REACH_BYTES: usize = 300;
/// A shorter stem would match the start of too many other words.
const SHORTEST_STEM: usize = 4;

/// All of its words must stand in one sentence, in any form. Words in quotation marks stay together.
pub struct Query(Vec<Regex>);

#[derive(Serialize, JsonSchema)]
pub struct Found {
    pub run_id: RunId,
    pub workflow: WorkflowName,
    pub title: String,
    pub at: DateTime<Utc>,
    pub statements: Vec<FoundStatement>,
    pub passages: Vec<FoundPassage>,
}

#[derive(Serialize, JsonSchema)]
pub struct FoundStatement {
    pub section: SectionId,
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SourceHit")]
pub struct FoundPassage {
    pub source: SourceId,
    pub title: String,
    pub text: String,
}

impl Query {
    pub fn parse(typed: &str) -> Result<Self, ClientError> {
        let pattern = |words: &str| {
            let stem = Some(stems(words))
                .filter(|it| it.len() == 1 && !words.contains(' '))
                .map(|it| it.concat());
            // "Company" has the stem "compani", and the two share only "compan".
            let shared = stem.map(|it| {
                String::from_iter(
                    it.chars().zip(words.chars()).take_while(|it| it.0 == it.1).map(|it| it.0),
                )
            });
            let shared = shared
                .map(|it| it.trim_end_matches('i').to_owned())
                .filter(|it| it.len() >= SHORTEST_STEM && words.chars().all(char::is_alphabetic));
            let edge = |end: Option<char>| {
                if end.is_some_and(|it| it.is_ascii_alphanumeric()) { r"(?-u:\b)" } else { "" }
            };
            let end = if shared.is_some() {
                String::new()
            } else {
                format!("s?{}", edge(words.chars().last()))
            };
            let middle = regex::escape(shared.as_deref().unwrap_or(words)).replace(' ', r"\s+");
            RegexBuilder::new(&format!("{}{middle}{end}", edge(words.chars().next())))
                .case_insensitive(true)
                .build()
                .ok()
        };
        let lower = one_line(typed).to_lowercase();
        let pieces =
            lower.split(['"', '“', '”']).enumerate().flat_map(|(at, piece)| match at % 2 {
                1 => vec![piece.trim()],
                _ => Vec::from_iter(
                    piece
                        .split(' ')
                        .map(|it| it.trim_matches([',', '.', '?', '!', ';', ':']))
                        .filter(|it| !is_function_word(it)),
                ),
            });
        let mut pieces = Vec::from_iter(pieces.filter(|it| it.contains(char::is_alphanumeric)));
        if pieces.is_empty() || typed.chars().count() > MAX_QUERY_CHARS {
            return Err(ClientError::invalid(&format!(
                "there is nothing to look for, or too much; give some telling words, in up to {MAX_QUERY_CHARS} characters"
            )));
        }
        // The longest is likely to be the rarest.
        pieces.sort_by_key(|it| std::cmp::Reverse(it.len()));
        Ok(Self(pieces.into_iter().filter_map(pattern).collect()))
    }

    fn matches(&self, text: &str) -> bool {
        self.0.iter().all(|word| word.is_match(text))
    }

    fn passages<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let places = self.0.iter().take(1).flat_map(move |word| word.find_iter(text));
        places.filter_map(move |found| {
            let line = line_around(text, span_of(found), REACH_BYTES);
            let at = found.start().checked_sub(line.0)?;
            let around = Some(line.of(text)).filter(|it| self.matches(it))?;
            let sentence = sentences(around).into_iter().find(|it| it.holds(Span(at, at)))?;
            Some(sentence.of(around)).filter(|it| self.matches(it))
        })
    }
}

/// None if the run has no result, has none of it, or has a later version.
pub async fn in_run(bus: &Bus, run: &Run, query: &Query) -> Result<Option<Found>, ClientError> {
    let report = match StoredReport::of(bus, run).await {
        Ok(report) => report,
        Err(error) => return Ok(error.lasting().map(|_| None)?),
    };
    let (spec, draft, mut seen) = (run.spec(), &report.brief.draft, BTreeSet::new());
    let body = draft.sections.iter().filter(|it| it.id != SectionId::Appendix);
    let said = body.flat_map(|section| section.sentences().map(|it| (section.id, &it.text)));
    let said = said.filter(|(_, text)| query.matches(text) && seen.insert(one_line(text)));
    let statements = Vec::from_iter(
        said.take(MOST_HITS).map(|(section, text)| FoundStatement { section, text: text.clone() }),
    );
    let mut passages = Vec::new();
    for source in draft.sources.iter().filter(|it| !it.our_company) {
        let room = MOST_HITS - passages.len();
        let texts = report.texts(bus, |id| room > 0 && *id == source.id).await?;
        let found = texts.values().flat_map(|text| query.passages(text)).map(one_line);
        passages.extend(
            found.filter(|it| seen.insert(it.clone())).take(room.min(MOST_HITS - 1)).map(|text| {
                FoundPassage { source: source.id.clone(), title: source.title.clone(), text }
            }),
        );
    }
    if (statements.is_empty() && passages.is_empty())
        || review::history(bus, spec)
            .await?
            .versions
            .iter()
            .any(|it| it.is_stored && it.number > review::number(spec))
    {
        return Ok(None);
    }
    let (run_id, workflow) = (spec.run_id.clone(), spec.parameters.workflow.clone());
    Ok(Some(Found {
        run_id,
        workflow,
        title: spec.company_name.clone(),
        at: spec.binding.requested_at,
        statements,
        passages,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_words_must_stand_in_one_sentence_in_any_form() {
        let text =
            "The company raised prices. It has an API.\nRapid hiring (10%) stopped. Prices fell.";
        for (typed, expected) in [
            ("the PRICING of companies?", vec!["The company raised prices."]),
            ("\"prices fell\"", vec!["Prices fell."]),
            ("api", vec!["It has an API."]),
            ("(10%)", vec!["Rapid hiring (10%) stopped."]),
            ("prices hiring", vec![]),
        ] {
            assert_eq!(
                Vec::from_iter(Query::parse(typed).unwrap().passages(text)),
                expected,
                "{typed}"
            );
        }
        assert!(Query::parse(" the * ").is_err());
    }
}
