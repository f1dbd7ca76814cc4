//! The handlers for reviews, companies, the profile and shares.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::response::NoContent;
use briefwire_client::companies::{CompanyPage, KnownCompany};
use briefwire_client::review::{History, Version};
use briefwire_protocol::{Changes, Edit, Share};
use schemars::JsonSchema;
use serde::Deserialize;

use super::handlers::Reply;
use super::types::{Object, bytes};
use crate::access::{Access, Id, SavedProfile, ShareRequest};
use crate::problem::Problem;

#[derive(Deserialize, JsonSchema)]
pub struct Company {
    company: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Document {
    company: String,
    name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Earlier {
    /// The id of the earlier run.
    since: String,
}

pub async fn history(access: Access, Path(Id { id }): Path<Id>) -> Reply<History> {
    access.open(&id).await?.history().await.map(Json)
}

pub async fn edit(
    access: Access,
    Path(Id { id }): Path<Id>,
    body: Object<Edit>,
) -> Reply<Option<Version>> {
    access.edit(&id, &body.0).await.map(Json)
}

pub async fn compare(
    access: Access,
    Path(Id { id }): Path<Id>,
    Query(earlier): Query<Earlier>,
) -> Reply<Changes> {
    access.compare(&earlier.since, &id).await.map(Json)
}

pub async fn companies(access: Access) -> Reply<Vec<KnownCompany>> {
    Ok(Json(access.companies().await?.into_values().collect()))
}

pub async fn company(
    access: Access,
    Path(Company { company }): Path<Company>,
) -> Reply<CompanyPage> {
    access.company(&company).await.map(Json)
}

pub async fn add_document(
    access: Access,
    Path(Document { company, name }): Path<Document>,
    body: Body,
) -> Result<NoContent, Problem> {
    let content = bytes(body, access.gateway.limits.max_document_bytes).await?;
    access.add_documents(&company, &[(&name, &content)]).await.map(|()| NoContent)
}

pub async fn remove_document(
    access: Access,
    Path(Document { company, name }): Path<Document>,
) -> Result<NoContent, Problem> {
    access.remove_document(&company, &name).await.map(|()| NoContent)
}

pub async fn profile(access: Access) -> Reply<SavedProfile> {
    access.profile().await.map(Json)
}

pub async fn save_profile(access: Access, body: Object<SavedProfile>) -> Reply<SavedProfile> {
    access.save_profile(&body.0.text).await?;
    profile(access).await
}

pub async fn shares(access: Access) -> Reply<Vec<Share>> {
    access.shares().await.map(Json)
}

pub async fn share(access: Access, body: Object<ShareRequest>) -> Reply<Vec<Share>> {
    access.share(body.0).await.map(Json)
}
