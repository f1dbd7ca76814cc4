//! Lists of runs.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use briefwire_bus::Indexed;
use briefwire_client::index;
use briefwire_engine::Spec;
use briefwire_protocol::{RunId, Tracking, WorkflowName};
use briefwire_runtime::Registry;
use chrono::{DateTime, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Access, VisibleRun};
use crate::problem::Problem;

const USUAL_PAGE: usize = 25;
const LONGEST_PAGE: usize = 100;
const READS_AT_A_TIME: usize = 16;

/// What each run is searched by, in lower case. A deleted run's id can be used again, hence the time.
#[derive(Default)]
pub struct SearchTexts(Mutex<BTreeMap<(RunId, DateTime<Utc>), String>>);

#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct RunQuery {
    /// Words of the company, the question or the id. A search also finds the briefs of landscapes and of the watchlist.
    pub q: Option<String>,
    pub workflow: Option<WorkflowName>,
    /// The `next` of the page before.
    pub cursor: Option<u64>,
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PageOf{T}")]
pub struct Page<T> {
    /// The newest first.
    pub items: Vec<T>,
    /// Null on the last page.
    pub next: Option<u64>,
}

impl Access {
    pub async fn runs(&self, query: &RunQuery) -> Result<Page<Tracking>, Problem> {
        let mut runs = index::all(&self.gateway.bus).await?;
        match query.q.as_deref().filter(|words| !words.trim().is_empty()) {
            Some(words) => self.keep_matching(&mut runs, &words.to_lowercase()).await?,
            None => runs.retain(|it| !it.is_part),
        }
        runs.retain(|run| query.workflow.as_ref().is_none_or(|it| *it == run.workflow));
        self.page(query, runs, |id| async move { self.tracking_of(&id).await }).await
    }

    /// The runs that wait for a person.
    pub async fn inbox(&self, query: &RunQuery) -> Result<Page<Tracking>, Problem> {
        let escalated = self.gateway.bus.escalated_runs().await?;
        let mut runs = index::all(&self.gateway.bus).await?;
        runs.retain(|it| escalated.contains(&it.run));
        let waiting = |id: RunId| async move {
            let theirs_to_decide = self.open_listed(&id).await?.filter(VisibleRun::may_edit);
            Ok(theirs_to_decide.map(|it| it.summary()).filter(|it| it.escalation.is_some()))
        };
        self.page(query, runs, waiting).await
    }

    pub(super) async fn tracking_of(&self, id: &RunId) -> Result<Option<Tracking>, Problem> {
        Ok(self.open_listed(id).await?.map(|it| it.summary()))
    }

    /// None if it has gone, or cannot be read.
    pub(super) async fn open_listed(&self, id: &RunId) -> Result<Option<VisibleRun>, Problem> {
        match self.open(id.as_str()).await {
            Ok(opened) => Ok(Some(opened)),
            Err(problem) if problem.status().is_server_error() => Err(problem),
            Err(_) => Ok(None),
        }
    }

    /// The index only picks runs out. `read` opens each, which checks its owner.
    pub(super) async fn page<T, Read: Future<Output = Result<Option<T>, Problem>>>(
        &self,
        query: &RunQuery,
        runs: Vec<Indexed>,
        read: impl Fn(RunId) -> Read,
    ) -> Result<Page<T>, Problem> {
        self.page_of_some(query, runs, usize::MAX, read).await
    }

    /// The page also ends once `most` runs have been read.
    pub(super) async fn page_of_some<T, Read: Future<Output = Result<Option<T>, Problem>>>(
        &self,
        RunQuery { cursor, limit, .. }: &RunQuery,
        mut runs: Vec<Indexed>,
        most: usize,
        read: impl Fn(RunId) -> Read,
    ) -> Result<Page<T>, Problem> {
        let limit = limit.unwrap_or(USUAL_PAGE);
        if !(1..=LONGEST_PAGE).contains(&limit) {
            return Err(Problem::invalid(
                "limit",
                format!("it is out of range; give 1 to {LONGEST_PAGE}"),
            ));
        }
        let owners = self.owners_within_reach().await?;
        let place = |run: &Indexed| run.requested_at.timestamp_micros().unsigned_abs();
        runs.retain(|it| {
            owners.as_ref().is_none_or(|all| all.contains(&it.owner))
                && cursor.is_none_or(|at| place(it) < at)
        });
        runs.sort_by_key(|it| std::cmp::Reverse(it.requested_at));
        let (mut items, mut last) = (Vec::new(), None);
        for (run, count) in runs.into_iter().zip(0..) {
            // A cursor cannot part two runs of the same microsecond.
            if (items.len() >= limit || count >= most) && last != Some(place(&run)) {
                return Ok(Page { items, next: last });
            }
            last = Some(place(&run));
            items.extend(read(run.run).await?);
        }
        Ok(Page { items, next: None })
    }

    /// Keeps those of all runs that have each of the words.
    async fn keep_matching(&self, runs: &mut Vec<Indexed>, words: &str) -> Result<(), Problem> {
        let bus = &self.gateway.bus;
        let known = || self.gateway.search_texts.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = |it: &Indexed| (it.run.clone(), it.requested_at);
        let keys = Vec::from_iter(runs.iter().map(key));
        let texts = stream::iter(keys).map(|key| async move {
            let remembered = known().get(&key).cloned();
            let text = match remembered {
                Some(text) => text,
                None => index::spec_of(bus, &key.0)
                    .await?
                    .map_or_else(String::new, |spec| search_text(&spec, self.gateway.workflows())),
            };
            Ok::<_, Problem>((key, text))
        });
        let texts: BTreeMap<_, _> = texts.buffer_unordered(READS_AT_A_TIME).try_collect().await?;
        let has_words = |text: &String| words.split_whitespace().all(|word| text.contains(word));
        runs.retain(|it| texts.get(&key(it)).is_some_and(has_words));
        *known() = texts;
        Ok(())
    }
}

fn search_text(
    Spec { run_id, company_name, parameters, .. }: &Spec,
    workflows: Registry,
) -> String {
    let companies = workflows.get(parameters.workflow.as_str()).map(|it| it.companies(parameters));
    let companies = companies.iter().flatten().map(|it| it.company_name.as_str());
    let words = [company_name.as_str()].into_iter().chain(parameters.question()).chain(companies);
    format!("{run_id} {}", Vec::from_iter(words).join(" ")).to_lowercase()
}
