//! Lists of runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use briefwire_client::index;
use briefwire_engine::Spec;
use briefwire_protocol::{RunId, Tracking, WorkflowName};
use briefwire_runtime::Registry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::{Listed, place};
use super::{Access, VisibleRun};
use crate::problem::Problem;

const USUAL_PAGE: usize = 25;
const LONGEST_PAGE: usize = 100;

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
        let words = query.q.as_deref().unwrap_or_default().to_lowercase();
        let is_a_search = !words.trim().is_empty();
        let has_words = |text: &String| words.split_whitespace().all(|word| text.contains(word));
        let may_be_wanted = |Listed { indexed, text }: &Listed| {
            query.workflow.as_ref().is_none_or(|it| *it == indexed.workflow)
                && if is_a_search { text.get().is_none_or(has_words) } else { !indexed.is_part }
        };
        let read = |run: Arc<Listed>| async move {
            if is_a_search && !has_words(self.text_of(&run).await?) {
                return Ok(None);
            }
            self.tracking_of(&run.indexed.run).await
        };
        self.page_of_some(query, may_be_wanted, usize::MAX, read).await
    }

    /// The runs that wait for a person.
    pub async fn inbox(&self, query: &RunQuery) -> Result<Page<Tracking>, Problem> {
        let escalated = self.gateway.bus.escalated_runs().await?;
        let waiting = |id: RunId| async move {
            let theirs_to_decide = self.open_listed(&id).await?.filter(VisibleRun::may_edit);
            Ok(theirs_to_decide.map(|it| it.summary()).filter(|it| it.escalation.is_some()))
        };
        self.page(query, escalated, waiting).await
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

    /// Of these `runs`.
    pub(super) async fn page<T, Read: Future<Output = Result<Option<T>, Problem>>>(
        &self,
        query: &RunQuery,
        runs: BTreeSet<RunId>,
        read: impl Fn(RunId) -> Read,
    ) -> Result<Page<T>, Problem> {
        let is_wanted = |it: &Listed| runs.contains(&it.indexed.run);
        self.page_of_some(query, is_wanted, usize::MAX, |it| read(it.indexed.run.clone())).await
    }

    /// The index only picks runs out. `read` opens each, which checks its owner. The page also ends
    /// once `most` runs have been read.
    pub(super) async fn page_of_some<T, Read: Future<Output = Result<Option<T>, Problem>>>(
        &self,
        RunQuery { cursor, limit, .. }: &RunQuery,
        is_wanted: impl Fn(&Listed) -> bool,
        most: usize,
        read: impl Fn(Arc<Listed>) -> Read,
    ) -> Result<Page<T>, Problem> {
        let limit = limit.unwrap_or(USUAL_PAGE);
        if !(1..=LONGEST_PAGE).contains(&limit) {
            return Err(Problem::invalid(
                "limit",
                format!("it is out of range; give 1 to {LONGEST_PAGE}"),
            ));
        }
        let is_visible = self.reach().await?;
        let is_within_reach = |it: &Listed| is_visible(&it.indexed) != Some(false);
        let (mut items, mut last, mut count) = (Vec::new(), *cursor, 0);
        loop {
            let mut runs = Vec::<Arc<Listed>>::new();
            let catalog = self.gateway.catalog.current(&self.gateway.bus).await?;
            for run in catalog.before(last).filter(|it| is_wanted(it) && is_within_reach(it)) {
                // A cursor cannot part two runs of the same microsecond.
                if runs
                    .get(LONGEST_PAGE)
                    .is_some_and(|it| place(&it.indexed) != place(&run.indexed))
                {
                    break;
                }
                runs.push(run.clone());
            }
            drop(catalog);
            let is_the_rest = runs.len() <= LONGEST_PAGE;
            for run in runs {
                let at = Some(place(&run.indexed));
                if (items.len() >= limit || count >= most) && last != at {
                    return Ok(Page { items, next: last });
                }
                (last, count) = (at, count + 1);
                items.extend(read(run).await?);
            }
            if is_the_rest {
                return Ok(Page { items, next: None });
            }
        }
    }

    async fn text_of<'r>(&self, run: &'r Listed) -> Result<&'r String, Problem> {
        if let Some(text) = run.text.get() {
            return Ok(text);
        }
        let spec = index::spec_of(&self.gateway.bus, &run.indexed.run).await?;
        let text = spec.map(|spec| search_text(&spec, self.gateway.workflows()));
        Ok(run.text.get_or_init(|| text.unwrap_or_default()))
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
