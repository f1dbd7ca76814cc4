//! The handlers for a watch's timeline, marks and the digest.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::NoContent;
use briefwire_client::subscription::ScheduleRequest;
use briefwire_protocol::Digest;
use schemars::JsonSchema;
use serde::Deserialize;

use super::handlers::Reply;
use super::types::Object;
use crate::access::{Access, FeedAddress, Id, MarkRequest, Schedule, Timeline};
use crate::problem::Problem;

#[derive(Deserialize, JsonSchema)]
pub struct Since {
    /// Such as 24h or 30d. The default is 7d.
    since: Option<String>,
}

pub async fn timeline(access: Access, Path(Id { id }): Path<Id>) -> Reply<Timeline> {
    access.timeline_of(&id).await.map(Json)
}

pub async fn check(access: Access, Path(Id { id }): Path<Id>) -> Result<NoContent, Problem> {
    access.check_now(&id).await.map(|()| NoContent)
}

pub async fn mark(
    access: Access,
    Path(Id { id }): Path<Id>,
    body: Object<MarkRequest>,
) -> Result<NoContent, Problem> {
    access.mark(&id, &body.0).await.map(|()| NoContent)
}

pub async fn digest(access: Access, Query(Since { since }): Query<Since>) -> Reply<Digest> {
    access.digest(since.as_deref()).await.map(Json)
}

pub async fn schedule(access: Access) -> Reply<Schedule> {
    access.schedule().await.map(Json)
}

pub async fn set_schedule(access: Access, body: Object<ScheduleRequest>) -> Reply<Schedule> {
    access.set_schedule(&body.0).await.map(Json)
}

pub async fn new_feed(access: Access) -> Reply<FeedAddress> {
    access.new_feed().await.map(Json)
}

pub async fn end_feed(access: Access) -> Result<NoContent, Problem> {
    access.end_feed().await.map(|()| NoContent)
}
