//! The model engine: show passages, take findings, and give the model one chance to fix or follow up.

mod ground;
mod prompt;
mod reply;
mod searches;
mod specialty;

use briefwire_agent::{Checked, Judge, ModelAgent, quotes};
use briefwire_domain::{Area, Finding, Profile, RejectedClaim, RejectionReason};
use briefwire_evidence::{CitedText, Passage};
use briefwire_runtime::{Model, Task, TaskError, blocking};
use prompt::{Briefing, Round};
use reply::Reply;
use specialty::Specialty;

use crate::analysts::area_findings::AreaFindings;
use crate::analysts::follow_up;
use crate::analysts::search::Search;
use crate::types::AnalysisTask;

const COMMON: &str = include_str!("../../prompts/analysts/common.md");
const MAX_SEARCHES: usize = 3;
/// The second round costs a fraction of the first, but needs room for a few passages.
const SECOND_ROUND_SHARE: usize = 3;
const SECOND_ROUND_FLOOR_TOKENS: usize = 3_000;

/// Adds the model's findings to the record. Gives a caveat if its work was too poor to go unmentioned.
pub async fn investigate(
    task: &Task,
    model: &Model,
    analysis: &AnalysisTask,
    reader: Option<&Profile>,
    search: &mut Search<'_>,
    record: &mut AreaFindings,
) -> Result<Option<String>, TaskError> {
    let briefing = Briefing::new(task, analysis, reader);
    let (instructions, message, passages, failed) = Default::default();
    let judge = Judge::new(model, record.library.checker().background(&[]));
    let analyst =
        Analyst { task, judge, briefing, search, record, instructions, message, passages, failed };
    match analysis.area {
        Area::Product => analyst.run::<specialty::Product>(model).await,
        Area::Market => analyst.run::<specialty::Market>(model).await,
        Area::Financial => analyst.run::<specialty::Financial>(model).await,
        Area::Team => analyst.run::<specialty::Team>(model).await,
        Area::Sentiment => analyst.run::<specialty::Sentiment>(model).await,
    }
}

/// Has the judge read those of code's own facts that it has not yet.
pub async fn judge_the_rest(model: &Model, record: &mut AreaFindings) -> Result<(), TaskError> {
    let mut judge = Judge::new(model, record.library.checker().background(&[]));
    record.judge(&mut judge).await.map(drop)
}

struct Analyst<'a, 's> {
    task: &'a Task,
    judge: Judge<'a, Model>,
    briefing: Briefing,
    search: &'a mut Search<'s>,
    record: &'a mut AreaFindings,
    instructions: String,
    /// Of the round in hand, with the passages in it.
    message: String,
    passages: Vec<Passage>,
    /// The findings that failed, for each round.
    failed: Vec<Vec<RejectedClaim>>,
}

impl Analyst<'_, '_> {
    async fn run<D: Specialty>(mut self, model: &Model) -> Result<Option<String>, TaskError> {
        self.instructions = format!("{COMMON}\n{}", D::INSTRUCTIONS);
        let budget = briefwire_agent::budget(model, &self.instructions);
        let round = Round { queries: self.briefing.queries.clone(), budget, ..Round::default() };
        // With nothing to show the model, further searches may still find something.
        let has_passages = self.prepare(round.clone()).await?
            || (!follow_up::search(self.search, self.record, &[]).await?.is_empty()
                && self.prepare(round).await?);
        if !has_passages {
            return Ok(None);
        }
        briefwire_agent::run::<Reply<D>, _>(model, &mut self).await?;
        let Self { record, failed, .. } = self;
        let is_unjudged = |it: &RejectedClaim| it.reason == RejectionReason::Unjudged;
        let is_unreliable = failed.iter().all(|round| round.iter().any(is_invention))
            || failed.iter().flatten().any(is_unjudged)
            || failed.first().is_some_and(|first| first.len() > record.by_model.len());
        let (area, count) = (record.area.slug(), failed.concat().len());
        let caveat = format!(
            "In the {area} analysis, {count} of the model's statements failed the check against the sources and were left out."
        );
        Ok(is_unreliable.then_some(caveat))
    }

    /// Writes the round's message. False if there is no passage to ask about.
    async fn prepare(&mut self, round: Round) -> Result<bool, TaskError> {
        let (briefing, known) = (self.briefing.clone(), self.record.clone());
        (self.message, self.passages) =
            blocking(move || prompt::write(&briefing, &known, &round)).await?;
        let count = self.passages.len();
        if count > 0 {
            self.task.progress(format!("asking the model about {count} passages")).await;
        }
        Ok(count > 0)
    }
}

/// Both rounds add to the record, and the second is held even if nothing failed.
impl<D: Specialty> ModelAgent<Reply<D>> for Analyst<'_, '_> {
    /// What the next round is to look at.
    type Output = Round;

    fn instructions(&self) -> &str {
        &self.instructions
    }

    async fn prompt(&mut self, _: usize) -> Result<String, TaskError> {
        Ok(self.message.clone())
    }

    async fn check(&mut self, reply: Reply<D>) -> Result<Checked<Round>, TaskError> {
        let (mut record, seen) = (self.record.clone(), std::mem::take(&mut self.passages));
        let (Reply { findings, not_found, searches }, earlier) = (reply, record.rejected.len());
        let (mut record, mut again, seen) = blocking(move || {
            let again = ground::take(findings, &seen, &mut record);
            (record, again, seen)
        })
        .await?;
        // The appendix prints both.
        let (mut not_found, mut queries) = (quotes::short_phrases(not_found), searches);
        queries.truncate(MAX_SEARCHES);
        self.judge.queue(not_found.iter().chain(&queries).map(|it| CitedText::label(it)));
        let by_model = record.by_model.clone();
        let refused = record.judge(&mut self.judge).await?;
        self.judge.retain_labels(&mut not_found).await?;
        self.judge.retain_labels(&mut queries).await?;
        record.not_found = not_found;
        let quotes = refused.iter().flat_map(|it| &it.claim.evidence);
        for passage in quotes.filter_map(|it| record.library.passage_at(it)) {
            again.extend((!again.contains(&passage)).then_some(passage));
        }
        // Code's refused facts are shown too, so that the model can correct them.
        let failures = record.rejected[earlier..].to_vec();
        let is_codes = |it: &RejectedClaim| {
            let has_it = |own: &Finding| {
                !by_model.contains(&own.claim.id) && it.text.starts_with(&own.claim.text)
            };
            refused.iter().any(has_it)
        };
        self.failed.push(failures.iter().filter(|it| !is_codes(it)).cloned().collect());
        // Only now, so that a judge who fails leaves nothing unjudged in the record.
        *self.record = record;
        let next = Round { queries, failures, again, seen, budget: 0 };
        Ok(Checked { rejected: next.failures.clone(), output: next, worth: 0 })
    }

    async fn repair_prompt(
        &mut self,
        budget: usize,
        first: &Checked<Round>,
    ) -> Result<Option<String>, TaskError> {
        let budget = (budget / SECOND_ROUND_SHARE).max(SECOND_ROUND_FLOOR_TOKENS).min(budget);
        let mut round = Round { budget, ..first.output.clone() };
        round
            .queries
            .extend(follow_up::search(self.search, self.record, &first.output.queries).await?);
        Ok(self.prepare(round).await?.then(|| self.message.clone()))
    }
}

/// A true finding often fails on its period or subject, which its quotes leave unsaid. That is no
/// reason to warn the reader.
fn is_invention(failure: &RejectedClaim) -> bool {
    use RejectionReason::*;
    matches!(failure.reason, UnknownSource | QuoteNotFound | Value | Scale | Sign)
}
