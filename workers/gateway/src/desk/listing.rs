//! Lists of runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use briefwire_nats::Shelf;
use briefwire_schemas::{RunId, Tracking, Workflow};
use briefwire_workflows::engine::{Entry, Event};
use chrono::{DateTime, Utc};
use futures::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Desk;
use crate::problem::Problem;

const USUAL_PAGE: usize = 25;
const LONGEST_PAGE: usize = 100;
const READS_AT_A_TIME: usize = 16;

/// The start of each run's log, which never changes. It only picks runs out: each is then opened.
#[derive(Default)]
pub struct Heads(Mutex<BTreeMap<RunId, Arc<Head>>>);

pub struct Head {
    pub id: RunId,
    sequence: u64,
    requested_at: DateTime<Utc>,
    owner: Option<String>,
    workflow: Workflow,
    is_part: bool,
    /// In lower case.
    words: String,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct RunQuery {
    /// Words of the company, the question or the id. A search also finds the briefs of landscapes and of the watchlist.
    pub q: Option<String>,
    pub workflow: Option<Workflow>,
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

impl Desk {
    pub async fn runs(&self, query: &RunQuery) -> Result<Page<Tracking>, Problem> {
        let words = query.q.as_deref().unwrap_or_default().to_lowercase();
        let is_wanted = |head: &Head| {
            (!head.is_part || !words.trim().is_empty())
                && query.workflow.is_none_or(|it| it == head.workflow)
                && words.split_whitespace().all(|word| head.words.contains(word))
        };
        self.page(query, is_wanted, |head| async move { self.tracking_of(&head.id).await }).await
    }

    /// The runs that wait for a person.
    pub async fn inbox(&self, query: &RunQuery) -> Result<Page<Tracking>, Problem> {
        let escalated = self.office.bus.escalated_runs().await?;
        let waiting = |head: Arc<Head>| async move {
            Ok(self.tracking_of(&head.id).await?.filter(|it| it.escalation.is_some()))
        };
        self.page(query, |head| escalated.contains(&head.id), waiting).await
    }

    /// None if it has gone, or cannot be read.
    pub(super) async fn tracking_of(&self, id: &RunId) -> Result<Option<Tracking>, Problem> {
        match self.open(id.as_str()).await {
            Ok(opened) => {
                // A deleted run's id can be used again.
                let mut heads = self.office.heads.0.lock().unwrap_or_else(PoisonError::into_inner);
                if heads
                    .get(id)
                    .is_some_and(|it| it.requested_at != opened.run.spec().binding.requested_at)
                {
                    heads.remove(id);
                }
                Ok(Some(opened.run.tracking()))
            }
            Err(problem) if problem.code().is_server_error() => Err(problem),
            Err(_) => Ok(None),
        }
    }

    pub(super) async fn page<T, Read: Future<Output = Result<Option<T>, Problem>>>(
        &self,
        RunQuery { cursor, limit, .. }: &RunQuery,
        is_wanted: impl Fn(&Head) -> bool,
        read: impl Fn(Arc<Head>) -> Read,
    ) -> Result<Page<T>, Problem> {
        let limit = limit.unwrap_or(USUAL_PAGE);
        if !(1..=LONGEST_PAGE).contains(&limit) {
            return Err(Problem::invalid("limit", format!("give 1 to {LONGEST_PAGE}")));
        }
        let mut heads = self.heads().await?;
        heads.retain(|it| {
            self.viewer.may_see(it.owner.as_deref())
                && cursor.is_none_or(|cursor| it.sequence < cursor)
                && is_wanted(it)
        });
        heads.sort_by_key(|it| std::cmp::Reverse(it.sequence));
        let (mut items, mut last) = (Vec::new(), None);
        for head in heads {
            if items.len() == limit {
                return Ok(Page { items, next: last });
            }
            last = Some(head.sequence);
            items.extend(read(head).await?);
        }
        Ok(Page { items, next: None })
    }

    async fn heads(&self) -> Result<Vec<Arc<Head>>, Problem> {
        let bus = &self.office.bus;
        let known = || self.office.heads.0.lock().unwrap_or_else(PoisonError::into_inner);
        let all = BTreeSet::from_iter(bus.all_runs().await?);
        known().retain(|id, _| all.contains(id));
        let new = Vec::from_iter(all.into_iter().filter(|id| !known().contains_key(id)));
        let first =
            stream::iter(new).map(|id| async move { bus.record_after(Shelf::Log(&id), 0).await });
        let records: Vec<_> = first.buffer_unordered(READS_AT_A_TIME).try_collect().await?;
        let heads = records.into_iter().flatten().filter_map(|record| {
            let Event::BriefRequested(spec) =
                serde_json::from_slice::<Entry>(&record.body).ok()?.event
            else {
                return None;
            };
            let question = spec
                .ask
                .inquiry()
                .map(|it| &it.question)
                .or(spec.ask.dilemma().map(|it| &it.question));
            let companies = spec
                .ask
                .survey()
                .into_iter()
                .flat_map(|it| &it.companies)
                .map(|it| &it.company_name);
            let words = Vec::from_iter(
                [&spec.company_name]
                    .into_iter()
                    .chain(question)
                    .chain(companies)
                    .map(String::as_str),
            );
            Some(Head {
                words: format!("{} {}", spec.run_id, words.join(" ")).to_lowercase(),
                id: spec.run_id,
                sequence: record.sequence,
                requested_at: spec.binding.requested_at,
                owner: spec.binding.owner,
                workflow: spec.ask.workflow(),
                is_part: spec.parent.is_some(),
            })
        });
        known().extend(heads.map(|head| (head.id.clone(), Arc::new(head))));
        Ok(known().values().cloned().collect())
    }
}
