//! A watched company's timeline, the digest, and its feed.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_client::subscription::ScheduleRequest;
use briefwire_protocol::{Category, RunId, slug};
use briefwire_render::digest::View;
use minijinja::{Value, context};
use serde::Deserialize;

use super::page::{data, encoded, render};
use super::posted::PostedForm;
use crate::access::{Access, MarkRequest};
use crate::guard::Guard;
use crate::problem::Problem;

#[derive(Deserialize)]
pub struct Since {
    since: Option<String>,
}

pub async fn timeline(access: Access, Path(id): Path<String>) -> Result<Response, Problem> {
    let timeline = access.timeline_of(&id).await?;
    let content =
        context! { slug => slug(&timeline.watch.company_name), timeline => data(timeline) };
    Ok(render("timeline", Some(&access.viewer), content))
}

pub async fn check(Path(id): Path<String>, posted: PostedForm) -> Result<Redirect, Problem> {
    posted
        .access
        .check_now(&id)
        .await
        .map(|()| Redirect::to(&format!("/watchlist/{}", encoded(&id))))
}

pub async fn mark(Path(id): Path<String>, posted: PostedForm) -> Result<Redirect, Problem> {
    let run_id = RunId::for_request(posted.get("run_id").unwrap_or_default());
    let number = posted.get("number").and_then(|it| it.parse().ok()).unwrap_or_default();
    let back = format!("/watchlist/{}#{run_id}-{number}", encoded(&id));
    let mark = posted.get("mark").and_then(|it| serde_json::from_value(it.into()).ok());
    posted
        .access
        .mark(&id, &MarkRequest { run_id, number, mark })
        .await
        .map(|()| Redirect::to(&back))
}

pub async fn show(
    access: Access,
    Query(Since { since }): Query<Since>,
) -> Result<Response, Problem> {
    page(&access, since.as_deref(), context! { typed => context! {} }).await
}

async fn page(access: &Access, since: Option<&str>, form: Value) -> Result<Response, Problem> {
    let digest =
        View { digest: &access.digest(since).await?, console: "", is_alert: false }.content();
    let content = context! { digest, since, schedule => data(access.schedule().await?), categories => data(Category::ALL), ..form };
    Ok(render("digest", Some(&access.viewer), content))
}

pub async fn schedule(posted: PostedForm) -> Result<Response, Problem> {
    let [every, at] = ["every", "at"].map(|name| posted.get(name).map(str::to_owned));
    let chosen =
        Category::ALL.iter().map(briefwire_domain::word).filter(|it| posted.get(it).is_some());
    let Err(problem) =
        posted.access.set_schedule(&ScheduleRequest { every, at, urgent: chosen.collect() }).await
    else {
        return Ok(Redirect::to("/watchlist/digest#schedule").into_response());
    };
    let form = context! { problem => data(&problem), typed => data(posted.typed()) };
    Ok((problem.status(), page(&posted.access, None, form).await?).into_response())
}

pub async fn change_feed(posted: PostedForm) -> Result<Response, Problem> {
    let feed = match posted.get("end") {
        Some(_) => posted.access.end_feed().await.map(|()| None)?,
        None => Some(posted.access.new_feed().await?.address),
    };
    page(&posted.access, None, context! { feed, typed => context! {} }).await
}

pub async fn feed(
    Extension(guard): Extension<Arc<Guard>>,
    Path((key, secret)): Path<(String, String)>,
) -> Result<Response, Problem> {
    let feed = guard.gateway.feed(&key, &secret).await?;
    Ok(([(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")], feed).into_response())
}
