//! The history, the inbox and the watchlist.

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_protocol::Shared;
use minijinja::{Value, context};
use serde::Deserialize;

use super::page::{data, render};
use super::posted::PostedForm;
use crate::access::{Access, RunQuery, WatchRequest};
use crate::problem::Problem;

/// A form sends its empty fields too.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub q: String,
    workflow: String,
    cursor: Option<u64>,
}

impl Filter {
    pub fn query(&self) -> RunQuery {
        let (q, workflow) = (Some(self.q.clone()), self.workflow.parse().ok());
        RunQuery { q, workflow, cursor: self.cursor, limit: None }
    }
}

pub async fn history(access: Access, Query(filter): Query<Filter>) -> Result<Response, Problem> {
    let page = access.runs(&filter.query()).await?;
    let kinds = Vec::from_iter(access.gateway.workflows().all().map(|it| it.description().name));
    // Not `sum`, which gives -0 for no runs.
    let cost =
        page.items.iter().filter_map(|it| it.usage.cost_usd).fold(0.0, |total, cost| total + cost);
    let content = context! { page => data(page), cost, q => filter.q, workflow => filter.workflow, kinds => data(kinds) };
    Ok(render("history", Some(&access.viewer), content))
}

pub async fn inbox(access: Access, Query(filter): Query<Filter>) -> Result<Response, Problem> {
    let (page, mut quotes) = (access.inbox(&filter.query()).await?, Vec::new());
    for run in &page.items {
        quotes.push(access.open(run.run_id.as_str()).await?.disputed_quotes().await);
    }
    let content = context! { page => data(page), quotes => data(quotes) };
    Ok(render("inbox", Some(&access.viewer), content))
}

pub async fn watchlist(access: Access, Query(filter): Query<Filter>) -> Result<Response, Problem> {
    watchlist_page(&access, &filter, context! { typed => context! {} }).await
}

async fn watchlist_page(
    access: &Access,
    filter: &Filter,
    form: Value,
) -> Result<Response, Problem> {
    let (watches, page) = (access.watchlist().await?, access.changes(&filter.query()).await?);
    let mut shares = access.shares().await?;
    shares.retain(|share| share.what == Shared::Watchlist);
    let has_profile = !access.profile().await?.text.is_empty();
    let content = context! { has_profile, shares => data(shares), watches => data(watches), page => data(page), ..form };
    Ok(render("watchlist", Some(&access.viewer), content))
}

pub async fn watch(posted: PostedForm) -> Result<Response, Problem> {
    let [company_name, website_url, ticker, every] =
        ["company_name", "website_url", "ticker", "every"]
            .map(|name| posted.get(name).map(str::to_owned));
    let company_name = company_name.unwrap_or_default();
    match posted
        .access
        .watch(WatchRequest {
            company_name,
            website_url,
            ticker,
            every,
            history: posted.get("history").is_some(),
        })
        .await
    {
        Ok(_) => Ok(Redirect::to("/watchlist").into_response()),
        Err(problem) => {
            let form = context! { problem => data(&problem), typed => data(posted.typed()) };
            Ok((problem.status(), watchlist_page(&posted.access, &Filter::default(), form).await?)
                .into_response())
        }
    }
}

pub async fn share(posted: PostedForm) -> Result<Response, Problem> {
    let Err(problem) = posted.share(Shared::Watchlist).await else {
        return Ok(Redirect::to("/watchlist#share").into_response());
    };
    let form = context! { not_shared => data(&problem), typed => data(posted.typed()) };
    Ok((problem.status(), watchlist_page(&posted.access, &Filter::default(), form).await?)
        .into_response())
}

pub async fn unwatch(Path(id): Path<String>, posted: PostedForm) -> Result<Redirect, Problem> {
    posted.access.unwatch(&id).await.map(|()| Redirect::to("/watchlist"))
}
