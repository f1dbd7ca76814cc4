//! A run's files.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use briefwire_protocol::media_type;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::access::Access;
use crate::problem::Problem;

/// A browser's own viewer of PDFs does not start in a sandbox.
const FOR_A_VIEWER: &str =
    "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'";
/// A report's page has its styles inside it. It gets no script, and nothing of this origin.
const SANDBOX: &str = "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

#[derive(Deserialize, JsonSchema)]
pub struct FilePath {
    id: String,
    /// It may hold slashes.
    #[schemars(length(min = 1))]
    name: String,
}

pub async fn download(
    access: Access,
    Path(FilePath { id, name }): Path<FilePath>,
) -> Result<Response, Problem> {
    let bytes = access.open(&id).await?.artifact(&name).await?;
    let extension = name.rsplit('.').next().unwrap_or_default();
    let file = String::from_iter(url::form_urlencoded::byte_serialize(
        name.rsplit('/').next().unwrap_or_default().as_bytes(),
    ));
    let shown = if ["html", "txt"].contains(&extension) { "inline" } else { "attachment" };
    let headers = [
        (header::CONTENT_TYPE, media_type(&name).to_owned()),
        (header::CONTENT_DISPOSITION, format!("{shown}; filename*=UTF-8''{file}")),
        (header::CONTENT_SECURITY_POLICY, SANDBOX.to_owned()),
    ];
    Ok((headers, bytes).into_response())
}

#[derive(Deserialize, JsonSchema)]
pub struct SourcePath {
    id: String,
    /// Such as s3.
    source: String,
}

/// A source that was given as a PDF, as it was given. `#page=N` after its address opens that page.
pub async fn original(
    access: Access,
    Path(SourcePath { id, source }): Path<SourcePath>,
) -> Result<Response, Problem> {
    let bytes =
        access.open(&id).await?.pdf_of(&source).await?.ok_or_else(|| Problem::missing("PDF"))?;
    Ok((
        [
            (header::CONTENT_TYPE, "application/pdf"),
            (header::CONTENT_SECURITY_POLICY, FOR_A_VIEWER),
        ],
        bytes,
    )
        .into_response())
}
