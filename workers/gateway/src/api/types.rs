//! What the handlers take and give, and how the OpenAPI document shows it.

use aide::generate::GenContext;
use aide::openapi::{MediaType, Operation, Response, SchemaObject, StatusCode};
use aide::operation::{ParamLocation, add_parameters, parameters_from_schema};
use aide::{OperationInput, OperationOutput};
use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request};
use briefwire_protocol::ErrorCode;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;

use crate::access::Access;
use crate::problem::{MEDIA_TYPE, Problem};

/// A JSON object, whatever content type it is sent as. Its error names the field.
pub struct Object<T>(pub T);

pub async fn bytes(body: Body, most: u64) -> Result<Bytes, Problem> {
    let read = axum::body::to_bytes(body, most.try_into().unwrap_or(usize::MAX));
    read.await.map_err(|_| Problem::too_large(most))
}

impl<T: DeserializeOwned> FromRequest<()> for Object<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &()) -> Result<Self, Problem> {
        let most = Access::of(request.extensions())?.gateway.limits.max_request_bytes;
        let body = bytes(request.into_body(), most).await?;
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
        let fields = serde_json::from_slice(body).map_err(|error| {
            let cause = format!("the body is not a JSON object ({error})");
            Problem::new(ErrorCode::InvalidRequest, cause, "see /openapi.json")
        })?;
        let read = serde_path_to_error::deserialize(serde_json::Value::Object(fields));
        read.map(Self).map_err(|error| {
            let path = error.path().to_string();
            let field = if path == "." { "body" } else { &path };
            Problem::invalid(field, format!("{}; see /openapi.json", error.inner()))
        })
    }
}

impl<T: JsonSchema> OperationInput for Object<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Json::<T>::operation_input(context, operation);
    }
}

impl OperationInput for Access {}

/// Describes a header for each field of `T`.
pub struct Headers<T>(T);

#[derive(JsonSchema)]
pub struct IdempotencyKey {
    /// The same key and body give the same run, for as long as it is kept.
    #[schemars(
        rename = "Idempotency-Key",
        default,
        skip_serializing_if = "String::is_empty",
        pattern("^[!-~]{1,512}$")
    )]
    _key: String,
}

#[derive(JsonSchema)]
pub struct LastEventId {
    /// The id of the last event that you got.
    #[schemars(
        rename = "Last-Event-ID",
        default,
        skip_serializing_if = "String::is_empty",
        pattern("^[0-9]{1,9}$")
    )]
    _id: String,
}

impl<T: JsonSchema> OperationInput for Headers<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let schema = T::json_schema(&mut context.schema);
        let headers = parameters_from_schema(context, schema, ParamLocation::Header);
        add_parameters(context, operation, headers);
    }
}

impl OperationOutput for Problem {
    type Inner = Self;

    fn inferred_responses(
        context: &mut GenContext,
        _: &mut Operation,
    ) -> Vec<(Option<StatusCode>, Response)> {
        let schema = content(context.schema.subschema_for::<Self>());
        let problem = response("The code, the cause and the remedy", MEDIA_TYPE, schema);
        [4, 5].map(|range| (Some(StatusCode::Range(range)), problem.clone())).into()
    }
}

pub fn content(json_schema: Schema) -> MediaType {
    let schema = SchemaObject { json_schema, example: None, external_docs: None };
    MediaType { schema: Some(schema), ..MediaType::default() }
}

pub fn response(description: &str, media_type: &str, content: MediaType) -> Response {
    let content = [(media_type.to_owned(), content)].into();
    Response { description: description.to_owned(), content, ..Response::default() }
}
