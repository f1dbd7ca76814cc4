//! The user message of one round, within its budget of tokens.

use briefwire_evidence::Passage;
use briefwire_evidence::text::estimate_tokens;
use briefwire_runtime::Task;
use briefwire_schemas::{AnalysisTask, Finding, Profile, RejectedClaim, Topic};

use crate::record::Record;

/// Of the budget, the most that the reader's profile, the known claims and the failures may each take.
const READER_SHARE: usize = 12;
const KNOWN_SHARE: usize = 5;
const FAILURES_SHARE: usize = 5;
const PASSAGE_LABEL_TOKENS: usize = 40;

/// What stays the same in both rounds.
#[derive(Clone)]
pub struct Briefing {
    pub queries: Vec<String>,
    reader: Vec<String>,
    instructions: Vec<String>,
}

impl Briefing {
    pub fn new(task: &Task, analysis: &AnalysisTask, reader: Option<&Profile>) -> Self {
        let reader: Vec<String> = reader
            .iter()
            .flat_map(|profile| &profile.findings)
            .map(|finding| finding.claim.text.clone())
            .collect();
        let instructions: Vec<String> = task
            .assignment
            .revision_instructions
            .iter()
            .map(|wanted| wanted.instruction.clone())
            .collect();
        let mut queries = [analysis.search_queries.clone(), instructions.clone()].concat();
        queries.extend((!reader.is_empty()).then(|| reader.join(" ")));
        Self { queries, reader, instructions }
    }
}

#[derive(Default)]
pub struct Round {
    pub queries: Vec<String>,
    pub budget: usize,
    /// The findings of the round before that failed the check.
    pub failures: Vec<RejectedClaim>,
    /// The passages that those findings cited.
    pub again: Vec<Passage>,
    pub seen: Vec<Passage>,
}

pub fn label(index: usize) -> String {
    format!("P{}", index + 1)
}

/// The message, and the passages in it in the order of their labels.
pub fn write(briefing: &Briefing, record: &Record, round: &Round) -> (String, Vec<Passage>) {
    let target = record.library.target();
    let mut text = format!("The company: {}\n", inert(&target.name));
    if let Some(product) = &target.product_name {
        text += &format!("The product of most interest: {}\n", inert(product));
    }
    let failure =
        |failure: &RejectedClaim| format!("{} Why it failed: {}", failure.text, failure.detail);
    text += &block("reader", briefing.reader.iter().cloned(), round.budget / READER_SHARE);
    text += &block(
        "known",
        known(record).map(|finding| format!("{}: {}", finding.claim.id, finding.claim.text)),
        round.budget / KNOWN_SHARE,
    );
    text += &block("failed", round.failures.iter().map(failure), round.budget / FAILURES_SHARE);
    let request = request(briefing, round);
    let passages = choose(
        record,
        round,
        round.budget.saturating_sub(estimate_tokens(&text) + estimate_tokens(&request)),
    );
    text += "\n<passages>\n";
    for (index, passage) in passages.iter().enumerate() {
        let Some(source) = record.library.entry(&passage.source).map(|entry| &entry.source) else {
            continue;
        };
        let date = source.published.map_or("undated".to_owned(), |date| date.to_string());
        let title: String = source.title.chars().take(80).collect();
        text += &format!(
            "[{}] {}, {date}: {}\n{}\n\n",
            label(index),
            source.source_type.label(),
            inert(&title),
            inert(&passage.text)
        );
    }
    (format!("{text}</passages>\n\n{request}"), passages)
}

fn request(briefing: &Briefing, round: &Round) -> String {
    if !round.seen.is_empty() {
        return "This is your last round, and your findings that passed are now known. Mend each finding under <failed> \
                if a passage supports it, and otherwise leave it out. Add what the new passages show. List again \
                whatever is still not found."
            .to_owned();
    }
    if briefing.instructions.is_empty() {
        return "Give your findings.".to_owned();
    }
    format!(
        "The quality gate sent your earlier work back, and the claims that it names have been withdrawn. Give only new or \
         corrected findings, each with its own quote, that answer this:\n- {}",
        briefing.instructions.join("\n- ")
    )
}

/// The best of each topic, then the second best, so that a tight budget still shows every topic.
fn known(record: &Record) -> impl Iterator<Item = &Finding> {
    let ranked = Topic::of(record.area).iter().flat_map(|topic| record.about(*topic).enumerate());
    let mut ranked: Vec<(usize, &Finding)> = ranked.collect();
    ranked.sort_by_key(|(rank, finding)| (!record.by_model.contains(&finding.claim.id), *rank));
    ranked.into_iter().map(|(_, finding)| finding)
}

fn choose(record: &Record, round: &Round, mut budget: usize) -> Vec<Passage> {
    let cost = |passage: &Passage| estimate_tokens(&passage.text) + PASSAGE_LABEL_TOKENS;
    let is_seen = |passage: &Passage| {
        round.seen.iter().any(|seen| (&seen.source, seen.span) == (&passage.source, passage.span))
    };
    let found = match round.queries.as_slice() {
        [] => Vec::new(),
        queries => {
            record.library.search(queries, budget + round.seen.iter().map(cost).sum::<usize>())
        }
    };
    let candidates =
        round.again.iter().cloned().chain(found.into_iter().filter(|passage| !is_seen(passage)));
    let mut fits = |passage: &Passage| {
        budget.checked_sub(cost(passage)).inspect(|left| budget = *left).is_some()
    };
    let mut chosen: Vec<Passage> = candidates.filter(|passage| fits(passage)).collect();
    // In each document's own order, so that a qualification follows what it qualifies.
    chosen.sort_by_key(|passage| (passage.source.number(), passage.span));
    chosen
}

fn block(tag: &str, lines: impl Iterator<Item = String>, mut budget: usize) -> String {
    let fitting = lines.take_while(|line| {
        budget.checked_sub(estimate_tokens(line)).inspect(|left| budget = *left).is_some()
    });
    let body: String = fitting.map(|line| inert(&line) + "\n").collect();
    if body.is_empty() { body } else { format!("\n<{tag}>\n{body}</{tag}>\n") }
}

/// Source text must not be able to close the tag that marks it as data. Quotes are matched without regard to spaces.
pub fn inert(text: &str) -> String {
    text.replace("</", "< /")
}
