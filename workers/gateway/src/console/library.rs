//! The companies' pages, the saved profile, and two runs side by side.

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};

use briefwire_domain::SectionId;
use briefwire_protocol::{Correction, slug};
use briefwire_render::chart::{self, Chart};
use chrono::DateTime;
use minijinja::{Value, context};
use serde::Deserialize;

use super::lists::Filter;
use super::page::{data, encoded, render};
use super::posted::PostedForm;
use crate::access::Access;
use crate::problem::Problem;

pub async fn list(access: Access) -> Result<Response, Problem> {
    let typed = context! { profile => access.profile().await?.text };
    list_page(&access, context! { typed }).await
}

async fn list_page(access: &Access, form: Value) -> Result<Response, Problem> {
    let companies = data(Vec::from_iter(access.companies().await?));
    let (styles, standing) = (access.styles().await?, data(access.standing_if_limited().await?));
    Ok(render("companies", Some(&access.viewer), context! { companies, styles, standing, ..form }))
}

/// With no file, it removes the saved style.
pub async fn save_style(posted: PostedForm) -> Result<Response, Problem> {
    let (access, files) =
        (&posted.access, Vec::from_iter(posted.files.iter().map(|it| (&*it.name, &*it.bytes))));
    let Err(problem) = access.save_styles(&files).await else {
        return Ok(Redirect::to("/companies#style").into_response());
    };
    let form = context! { style_problem => data(&problem), typed => context! { profile => access.profile().await?.text } };
    Ok((problem.status(), list_page(access, form).await?).into_response())
}

pub async fn search(access: Access, Query(filter): Query<Filter>) -> Result<Response, Problem> {
    let found = match filter.q.trim() {
        "" => context! {},
        words => match access.search_all(words, &filter.query()).await {
            Ok(page) => context! { page => data(page) },
            Err(problem) => context! { problem => data(problem) },
        },
    };
    Ok(render("search", Some(&access.viewer), context! { q => filter.q, ..found }))
}

pub async fn save_profile(posted: PostedForm) -> Result<Response, Problem> {
    let saved = posted.access.save_profile(posted.get("profile").unwrap_or_default()).await;
    let status = saved.as_ref().err().map(Problem::status).unwrap_or_default();
    let form = context! { is_saved => saved.is_ok(), problem => data(saved.err()), typed => data(posted.typed()) };
    Ok((status, list_page(&posted.access, form).await?).into_response())
}

pub async fn company(access: Access, Path(name): Path<String>) -> Result<Response, Problem> {
    let page = access.company(&name).await?;
    let sections = [SectionId::Financial, SectionId::Product];
    let charts = page
        .draft
        .iter()
        .flat_map(|draft| sections.into_iter().filter_map(|id| chart::of(id, draft)));
    let unit = |chart: &Chart| String::from_iter(chart.caption.iter().map(|it| it.text.as_str()));
    let content = context! {
        charts => data(Vec::from_iter(charts.map(|it| (it.data(), unit(&it))))),
        corrections => data(Vec::from_iter(page.company.corrections.iter().map(Correction::deed))),
        slug => slug(&page.company.name),
        changes => data(access.changes_at(&page.company.name, DateTime::UNIX_EPOCH).await?),
        key => briefwire_client::tokens::new_request_id(),
        company => data(&page),
    };
    Ok(render("company", Some(&access.viewer), content))
}

pub async fn change_documents(
    Path(name): Path<String>,
    posted: PostedForm,
) -> Result<Redirect, Problem> {
    let (access, name) = (&posted.access, posted.access.known_company(&name).await?.name);
    let wanted = posted.files.iter().filter(|it| it.is_wanted());
    match posted.get("remove") {
        Some(document) => access.remove_document(&name, document).await?,
        None => {
            access
                .add_documents(&name, &Vec::from_iter(wanted.map(|it| (&*it.name, &*it.bytes))))
                .await?
        }
    }
    let path = encoded(&slug(&name));
    Ok(Redirect::to(&if access.known_company(&name).await.is_ok() {
        format!("/companies/{path}#documents")
    } else {
        "/companies".to_owned()
    }))
}

#[derive(Deserialize)]
pub struct Pair {
    before: String,
    after: String,
}

pub async fn compare(
    access: Access,
    Query(Pair { before, after }): Query<Pair>,
) -> Result<Response, Problem> {
    let found = data(access.compare(&before, &after).await?);
    Ok(render("compare", Some(&access.viewer), context! { found }))
}
