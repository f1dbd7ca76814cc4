use axum::body::{Body, Bytes};
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use briefwire_protocol::{Artifact, BlobRef, RunId, Timeline, Tracking};
use briefwire_runtime::Workflow;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::access::{
    Access, Admission, Chosen, Evidence, EvidenceQuery, Found, Page, Receipt, RunQuery, Submission,
    Watch,
};
use crate::problem::Problem;

type At = Extension<Access>;
type Id = Path<String>;
type Reply<T> = Result<Json<T>, Problem>;
type Accepted = Result<(StatusCode, Json<Tracking>), Problem>;

#[derive(Deserialize, JsonSchema)]
pub struct PageQuery {
    /// The `next` of the page before.
    cursor: Option<u64>,
    #[schemars(range(min = 1, max = 100))]
    limit: Option<usize>,
}

impl From<PageQuery> for RunQuery {
    fn from(PageQuery { cursor, limit }: PageQuery) -> Self {
        Self { cursor, limit, ..Self::default() }
    }
}

async fn bytes(body: Body, most: u64) -> Result<Bytes, Problem> {
    axum::body::to_bytes(body, most.try_into().unwrap_or(usize::MAX))
        .await
        .map_err(|_| Problem::too_large(most))
}

async fn object<T: DeserializeOwned>(access: &Access, body: Body) -> Result<T, Problem> {
    let body = bytes(body, access.gateway.limits.max_request_bytes).await?;
    let fields = serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body))
        .map_err(|error| {
            Problem::new(
                StatusCode::BAD_REQUEST,
                format!("the body is not a JSON object ({error}); see /openapi.json"),
            )
        })?;
    serde_path_to_error::deserialize(serde_json::Value::Object(fields)).map_err(|error| {
        let path = error.path().to_string();
        Problem::invalid(
            if path == "." { "body" } else { &path },
            format!("{}; see /openapi.json", error.inner()),
        )
    })
}

pub async fn submit(
    workflow: &'static dyn Workflow,
    Extension(access): At,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let key = headers
        .get("idempotency-key")
        .map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
    let receipt = access
        .submit(Submission {
            workflow,
            fields: object(&access, body).await?,
            key,
            files: Vec::new(),
        })
        .await?;
    let status = match receipt.admission {
        Admission::Started => StatusCode::CREATED,
        Admission::Existing => StatusCode::OK,
        Admission::Queued => StatusCode::ACCEPTED,
    };
    Ok((status, [(header::LOCATION, format!("/api/v1/runs/{}", receipt.run_id))], Json(receipt))
        .into_response())
}

pub async fn upload(
    Extension(access): At,
    body: Body,
) -> Result<(StatusCode, Json<BlobRef>), Problem> {
    let content = bytes(body, access.gateway.limits.max_document_bytes).await?;
    Ok((StatusCode::CREATED, Json(access.upload(&content).await?)))
}

pub async fn runs(Extension(access): At, Query(query): Query<RunQuery>) -> Reply<Page<Tracking>> {
    access.runs(&query).await.map(Json)
}

pub async fn run(Extension(access): At, Path(id): Id) -> Result<Response, Problem> {
    match access.open(&id).await {
        Err(problem) if problem.is_queued() => Ok((
            StatusCode::ACCEPTED,
            Json(Receipt { run_id: RunId::for_request(&id), admission: Admission::Queued }),
        )
            .into_response()),
        opened => Ok(Json(opened?.tracking().await?).into_response()),
    }
}

pub async fn timeline(Extension(access): At, Path(id): Id) -> Reply<Timeline> {
    Ok(Json(access.open(&id).await?.timeline()))
}

pub async fn artifacts(Extension(access): At, Path(id): Id) -> Reply<Vec<Artifact>> {
    access.open(&id).await?.artifacts().await.map(Json)
}

pub async fn evidence(
    Extension(access): At,
    Path(id): Id,
    Query(query): Query<EvidenceQuery>,
) -> Reply<Evidence> {
    access.search(&id, &query.q).await.map(Json)
}

pub async fn answer(Extension(access): At, Path(id): Id, body: Body) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(access.answer(&id, object(&access, body).await?).await?)))
}

pub async fn resolve(Extension(access): At, Path(id): Id, body: Body) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(access.resolve(&id, object(&access, body).await?).await?)))
}

pub async fn cancel(Extension(access): At, Path(id): Id) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(access.cancel(&id).await?)))
}

pub async fn inbox(Extension(access): At, Query(query): Query<PageQuery>) -> Reply<Page<Tracking>> {
    access.inbox(&query.into()).await.map(Json)
}

pub async fn watchlist(Extension(access): At) -> Reply<Vec<Watch>> {
    access.watchlist().await.map(Json)
}

pub async fn watch(Extension(access): At, body: Body) -> Reply<Watch> {
    access.watch(object(&access, body).await?).await.map(Json)
}

pub async fn unwatch(Extension(access): At, Path(id): Id) -> Result<StatusCode, Problem> {
    access.unwatch(&id).await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn changes(Extension(access): At, Query(query): Query<PageQuery>) -> Reply<Page<Found>> {
    access.changes(&query.into()).await.map(Json)
}

pub async fn destinations(Extension(access): At) -> Reply<Vec<Chosen>> {
    access.destinations().await.map(Json)
}

pub async fn choose(Extension(access): At, Path(kind): Id, body: Body) -> Reply<Chosen> {
    access.choose(&kind, object(&access, body).await?).await.map(Json)
}

pub async fn remove_destination(
    Extension(access): At,
    Path(kind): Id,
) -> Result<StatusCode, Problem> {
    access.remove_destination(&kind).await.map(|()| StatusCode::NO_CONTENT)
}
