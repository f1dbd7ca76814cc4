//! The user message of one round, within its budget of tokens.

use briefwire_agent::passages::{fitting, passage_block};
use briefwire_agent::prompt::{block, inert};
use briefwire_agent::retrieve;
use briefwire_domain::{Area, Finding, Profile, RejectedClaim, Topic};
use briefwire_evidence::Passage;
use briefwire_runtime::Task;
use briefwire_text::prose::estimate_tokens;

use crate::analysts::record::Record;
use crate::types::AnalysisTask;

/// Of the budget, the most that the reader's profile, the known claims and the failures may each take.
const READER_SHARE: usize = 12;
const KNOWN_SHARE: usize = 7;
const FAILURES_SHARE: usize = 5;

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
        if instructions.is_empty() {
            queries.extend(
                super::searches::standing_queries(analysis.area).iter().map(ToString::to_string),
            );
        }
        if !reader.is_empty() && matches!(analysis.area, Area::Product | Area::Market) {
            queries.push(reader.join(" "));
        }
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
    (format!("{text}{}\n{request}", passage_block(&record.library, &passages)), passages)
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

fn choose(record: &Record, round: &Round, budget: usize) -> Vec<Passage> {
    let is_seen = |passage: &Passage| {
        round.seen.iter().any(|seen| (&seen.source, seen.span) == (&passage.source, passage.span))
    };
    let found = retrieve::ranked(
        &record.library,
        |kind| super::searches::fit(record.area, kind),
        &round.queries,
    );
    let candidates =
        round.again.iter().cloned().chain(found.into_iter().filter(|passage| !is_seen(passage)));
    fitting(&record.library, candidates, budget)
}
