//! The handlers for battlecards, other figures, email, search, limits and the house style.

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode};
use axum::response::NoContent;
use briefwire_client::allowance::Standing;
use briefwire_client::battlecards::RowEdit;
use briefwire_client::email::EmailRequest;
use briefwire_client::search::Found;
use briefwire_protocol::BlobRef;
use briefwire_runtime::{Figures, WhatIf};
use schemars::JsonSchema;
use serde::Deserialize;

use super::handlers::{Reply, idempotency_key};
use super::types::Object;
use crate::access::{Access, Id, Page, Receipt, RunQuery, TeamCard};
use crate::problem::Problem;

#[derive(Deserialize, JsonSchema)]
pub struct CardPath {
    id: String,
    company: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Changed {
    /// New values, by the id of each figure.
    #[serde(default)]
    figures: Figures,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Styles {
    files: Vec<StyleFile>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StyleFile {
    name: String,
    upload: BlobRef,
}

pub async fn battlecard(
    access: Access,
    Path(CardPath { id, company }): Path<CardPath>,
) -> Reply<TeamCard> {
    access.open(&id).await?.battlecard(&company).await.map(Json)
}

pub async fn write_row(
    access: Access,
    Path(CardPath { id, company }): Path<CardPath>,
    body: Object<RowEdit>,
) -> Reply<TeamCard> {
    access.write_row(&id, &company, &body.0).await.map(Json)
}

pub async fn what_if(
    access: Access,
    Path(Id { id }): Path<Id>,
    body: Object<Changed>,
) -> Reply<WhatIf> {
    access.what_if(&access.open(&id).await?, &body.0.figures).await.map(Json)
}

pub async fn rerun(
    access: Access,
    Path(Id { id }): Path<Id>,
    headers: HeaderMap,
    Object(Changed { figures }): Object<Changed>,
) -> Reply<Receipt> {
    let key = idempotency_key(&headers);
    if figures.is_empty() {
        access.refresh(&id, key).await
    } else {
        access.rerun_with(&id, &figures, key).await
    }
    .map(Json)
}

pub async fn email(
    access: Access,
    Path(Id { id }): Path<Id>,
    body: Object<EmailRequest>,
) -> Result<NoContent, Problem> {
    access.email(&id, &body.0).await.map(|()| NoContent)
}

pub async fn delete(
    access: Access,
    Path(Id { id }): Path<Id>,
) -> Result<(StatusCode, NoContent), Problem> {
    Ok((
        if access.delete(&id).await? { StatusCode::NO_CONTENT } else { StatusCode::ACCEPTED },
        NoContent,
    ))
}

pub async fn search(access: Access, Query(query): Query<RunQuery>) -> Reply<Page<Found>> {
    access.search_all(query.q.as_deref().unwrap_or_default(), &query).await.map(Json)
}

pub async fn standing(access: Access) -> Reply<Standing> {
    access.standing().await.map(Json)
}

pub async fn styles(access: Access) -> Reply<Vec<String>> {
    access.styles().await.map(Json)
}

pub async fn save_styles(
    access: Access,
    Object(Styles { files }): Object<Styles>,
) -> Reply<Vec<String>> {
    let mut read = Vec::new();
    // A third is read only to be refused.
    for StyleFile { name, upload } in files.iter().take(3) {
        read.push((name.as_str(), access.uploaded(upload).await?));
    }
    access
        .save_styles(&Vec::from_iter(read.iter().map(|(name, bytes)| (*name, &bytes[..]))))
        .await?;
    styles(access).await
}
