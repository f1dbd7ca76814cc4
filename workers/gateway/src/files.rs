//! A run's files.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::access::Access;
use crate::problem::Problem;

const OFFICE: &str = "application/vnd.openxmlformats-officedocument";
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
    let media_type = match extension {
        "html" => "text/html; charset=utf-8".to_owned(),
        "md" => "text/markdown; charset=utf-8".to_owned(),
        "txt" => "text/plain; charset=utf-8".to_owned(),
        "json" | "pdf" => format!("application/{extension}"),
        "png" => "image/png".to_owned(),
        "docx" => format!("{OFFICE}.wordprocessingml.document"),
        "xlsx" => format!("{OFFICE}.spreadsheetml.sheet"),
        "pptx" => format!("{OFFICE}.presentationml.presentation"),
        _ => "application/octet-stream".to_owned(),
    };
    let file = String::from_iter(url::form_urlencoded::byte_serialize(
        name.rsplit('/').next().unwrap_or_default().as_bytes(),
    ));
    let shown = if ["html", "txt"].contains(&extension) { "inline" } else { "attachment" };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, format!("{shown}; filename*=UTF-8''{file}")),
        (header::CONTENT_SECURITY_POLICY, SANDBOX.to_owned()),
    ];
    Ok((headers, bytes).into_response())
}
