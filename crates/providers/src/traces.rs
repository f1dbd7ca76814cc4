//! Sending finished spans to a collector, by OTLP over HTTP with JSON.

use std::time::Duration;

use briefwire_protocol::SpanContext;
use chrono::{DateTime, Utc};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::exchange::Reply;
use crate::{Service, ServiceError};

const TIMEOUT: Duration = Duration::from_secs(5);
const STATUS_ERROR: u8 = 2;

pub struct Span {
    pub name: String,
    pub context: SpanContext,
    pub parent: Option<SpanContext>,
    pub start: DateTime<Utc>,
    pub end: DateTime<Utc>,
    pub attributes: Vec<(&'static str, String)>,
    pub error: Option<String>,
}

client!(Collector for Service::Otlp);

impl Collector {
    pub async fn export(&self, spans: &[Span]) -> Result<(), ServiceError> {
        let resource = json!({"attributes": [attribute(("service.name", "briefwire"))]});
        let spans = [json!({"spans": spans.iter().map(encoded).collect::<Vec<_>>()})];
        let body = json!({"resourceSpans": [{"resource": resource, "scopeSpans": spans}]});
        let mut request = self.endpoint.post("v1/traces", &body);
        // As `name=value,name=value`, with values percent-encoded.
        let headers = self.endpoint.key.iter().flat_map(|all| all.expose_secret().split(','));
        for header in headers.map(|header| header.trim().replace('+', "%2B")) {
            for (name, value) in url::form_urlencoded::parse(header.as_bytes()) {
                request = request.header(name.trim(), value.trim());
            }
        }
        (request.timeout, request.patience) = (TIMEOUT, TIMEOUT);
        self.caller.send(&request, Reply::success).await
    }
}

fn encoded(span: &Span) -> Value {
    let time = |time: DateTime<Utc>| time.timestamp_nanos_opt().unwrap_or_default().to_string();
    let attributes = span.attributes.iter().map(|(key, value)| attribute((key, value)));
    json!({
        "traceId": span.context.trace_id,
        "spanId": span.context.span_id,
        "parentSpanId": span.parent.as_ref().map_or("", |parent| &parent.span_id),
        "name": span.name,
        "kind": 1,
        "startTimeUnixNano": time(span.start),
        "endTimeUnixNano": time(span.end),
        "attributes": attributes.collect::<Vec<_>>(),
        "status": span.error.as_ref().map_or(json!({}), |why| json!({"code": STATUS_ERROR, "message": why})),
    })
}

fn attribute((key, value): (&str, &str)) -> Value {
    json!({"key": key, "value": {"stringValue": value}})
}
