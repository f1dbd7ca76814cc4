//! The user message of one round, within its budget of tokens.

use briefwire_agent::{Prompt, retrieve};
use briefwire_domain::{Area, Finding, Profile, RejectedClaim, Topic};
use briefwire_evidence::Passage;
use briefwire_runtime::Task;

use crate::analysts::area_findings::AreaFindings;
use crate::types::AnalysisTask;

/// Of the budget, the most that the reader's profile, the known claims and the failures may each take.
const READER_SHARE: usize = 12;
const KNOWN_SHARE: usize = 7;
const FAILURES_SHARE: usize = 5;
const LAST_ROUND: &str = "This is your last round, and your findings that passed are now known. Fix each \
    finding under <failed> if a passage supports it, and otherwise leave it out. Add what the new \
    passages show. List again whatever is still not found.";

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
        let wanted = task.assignment.revision_instructions.iter();
        let instructions = Vec::from_iter(wanted.map(|it| it.instruction.clone()));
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

#[derive(Clone, Default)]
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
pub fn write(briefing: &Briefing, record: &AreaFindings, round: &Round) -> (String, Vec<Passage>) {
    let target = record.library.target();
    let is_first = round.seen.is_empty();
    let mut prompt =
        Prompt::new(round.budget, &if is_first { request(briefing) } else { String::new() });
    if !is_first {
        prompt.ask_for_repair(round.budget / FAILURES_SHARE, &round.failures, LAST_ROUND);
    }
    prompt.line(&format!("The company: {}", target.name));
    if let Some(product) = &target.product_name {
        prompt.line(&format!("The product of most interest: {product}"));
    }
    prompt.block("reader", round.budget / READER_SHARE, &briefing.reader);
    let known = known(record).map(|it| format!("{}: {}", it.claim.id, it.claim.text));
    prompt.block("known", round.budget / KNOWN_SHARE, known);
    let is_new = |passage: &Passage| {
        round.seen.iter().all(|seen| (&seen.source, seen.span) != (&passage.source, passage.span))
    };
    let fit = |kind| super::searches::fit(record.area, kind);
    let found = retrieve::ranked(&record.library, fit, &round.queries).into_iter().filter(is_new);
    let passages = prompt.passages(&record.library, round.again.iter().cloned().chain(found));
    (prompt.finish(), passages)
}

fn request(briefing: &Briefing) -> String {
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
fn known(record: &AreaFindings) -> impl Iterator<Item = &Finding> {
    let ranked = Topic::of(record.area).iter().flat_map(|topic| record.about(*topic).enumerate());
    let mut ranked: Vec<(usize, &Finding)> = ranked.collect();
    ranked.sort_by_key(|(rank, finding)| (!record.by_model.contains(&finding.claim.id), *rank));
    ranked.into_iter().map(|(_, finding)| finding)
}
