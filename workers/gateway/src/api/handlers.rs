use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, NoContent, Response};
use briefwire_protocol::{Answers, Artifact, BlobRef, Decision, Fields, RunId, Timeline, Tracking};
use briefwire_runtime::Workflow;
use schemars::JsonSchema;
use serde::Deserialize;

use super::types::{Object, bytes};
use crate::access::{
    Access, Admission, ChosenDestination, DestinationRequest, Evidence, EvidenceQuery,
    FoundChanges, Id, Page, Receipt, RunQuery, Submission, Watch, WatchRequest,
};
use crate::problem::Problem;

pub type Reply<T> = Result<Json<T>, Problem>;
type Accepted = Result<(StatusCode, Json<Tracking>), Problem>;

#[derive(Deserialize, JsonSchema)]
pub struct PageQuery {
    /// The `next` of the page before.
    cursor: Option<u64>,
    #[schemars(range(min = 1, max = 100))]
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Kind {
    kind: String,
}

impl From<PageQuery> for RunQuery {
    fn from(PageQuery { cursor, limit }: PageQuery) -> Self {
        Self { cursor, limit, ..Self::default() }
    }
}

pub fn idempotency_key(headers: &HeaderMap) -> Option<String> {
    headers.get("idempotency-key").map(|it| String::from_utf8_lossy(it.as_bytes()).into())
}

pub async fn submit(
    workflow: &'static dyn Workflow,
    access: Access,
    headers: HeaderMap,
    Object(fields): Object<Fields>,
) -> Result<Response, Problem> {
    let key = idempotency_key(&headers);
    let receipt = access.submit(Submission { workflow, fields, key, files: Vec::new() }).await?;
    let status = match receipt.admission {
        Admission::Started => StatusCode::CREATED,
        Admission::Existing => StatusCode::OK,
        Admission::Queued => StatusCode::ACCEPTED,
    };
    Ok((status, [(header::LOCATION, format!("/api/v1/runs/{}", receipt.run_id))], Json(receipt))
        .into_response())
}

pub async fn upload(access: Access, body: Body) -> Result<(StatusCode, Json<BlobRef>), Problem> {
    let content = bytes(body, access.gateway.limits.max_document_bytes).await?;
    Ok((StatusCode::CREATED, Json(access.upload(&content).await?)))
}

pub async fn runs(access: Access, Query(query): Query<RunQuery>) -> Reply<Page<Tracking>> {
    access.runs(&query).await.map(Json)
}

pub async fn run(access: Access, Path(Id { id }): Path<Id>) -> Result<Response, Problem> {
    match access.open(&id).await {
        Err(problem) if problem.is_queued() => {
            let receipt = Receipt { run_id: RunId::for_request(&id), admission: Admission::Queued };
            Ok((StatusCode::ACCEPTED, Json(receipt)).into_response())
        }
        opened => Ok(Json(opened?.tracking().await?).into_response()),
    }
}

pub async fn timeline(access: Access, Path(Id { id }): Path<Id>) -> Reply<Timeline> {
    Ok(Json(access.open(&id).await?.timeline()))
}

pub async fn artifacts(access: Access, Path(Id { id }): Path<Id>) -> Reply<Vec<Artifact>> {
    access.open(&id).await?.artifacts().await.map(Json)
}

pub async fn evidence(
    access: Access,
    Path(Id { id }): Path<Id>,
    Query(query): Query<EvidenceQuery>,
) -> Reply<Evidence> {
    access.search(&id, &query.q).await.map(Json)
}

pub async fn answer(access: Access, Path(Id { id }): Path<Id>, body: Object<Answers>) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(access.answer(&id, body.0).await?)))
}

pub async fn resolve(
    access: Access,
    Path(Id { id }): Path<Id>,
    body: Object<Decision>,
) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(access.resolve(&id, body.0).await?)))
}

pub async fn cancel(access: Access, Path(Id { id }): Path<Id>) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(access.cancel(&id).await?)))
}

pub async fn inbox(access: Access, Query(query): Query<PageQuery>) -> Reply<Page<Tracking>> {
    access.inbox(&query.into()).await.map(Json)
}

pub async fn watchlist(access: Access) -> Reply<Vec<Watch>> {
    access.watchlist().await.map(Json)
}

pub async fn watch(access: Access, body: Object<WatchRequest>) -> Reply<Watch> {
    access.watch(body.0).await.map(Json)
}

pub async fn unwatch(access: Access, Path(Id { id }): Path<Id>) -> Result<NoContent, Problem> {
    access.unwatch(&id).await.map(|()| NoContent)
}

pub async fn changes(access: Access, Query(query): Query<PageQuery>) -> Reply<Page<FoundChanges>> {
    access.changes(&query.into()).await.map(Json)
}

pub async fn destinations(access: Access) -> Reply<Vec<ChosenDestination>> {
    access.destinations().await.map(Json)
}

pub async fn choose(
    access: Access,
    Path(Kind { kind }): Path<Kind>,
    body: Object<DestinationRequest>,
) -> Reply<ChosenDestination> {
    access.choose(&kind, body.0).await.map(Json)
}

pub async fn remove_destination(
    access: Access,
    Path(Kind { kind }): Path<Kind>,
) -> Result<NoContent, Problem> {
    access.remove_destination(&kind).await.map(|()| NoContent)
}
