//! A run as server-sent events. A `moment`'s id is its place in the run's timeline, which only grows,
//! so any replica can go on from it. A `status` follows whenever the tracking record changes.

use std::convert::Infallible;
use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use briefwire_protocol::Tracking;
use futures::{StreamExt, stream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;

use crate::access::{Access, Opened};
use crate::guard::text;
use crate::problem::Problem;

const POLL: Duration = Duration::from_millis(400);
/// How long a stream can outlive its token.
const RECHECK: Duration = Duration::from_secs(3);

struct Feed {
    access: Access,
    opened: Opened,
    /// How many moments the client has.
    told: usize,
    status: Option<Tracking>,
    checked: Instant,
    _place: OwnedSemaphorePermit,
}

pub async fn stream(
    Extension(access): Extension<Access>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let opened = access.open(&id).await?;
    let told = text(&headers, "last-event-id").map_or(Ok(0), str::parse);
    let told = told.map_err(|_| {
        Problem::invalid("Last-Event-ID", "give the id of the last event that you got")
    })?;
    let _place = access.place_for_stream().ok_or_else(|| {
        Problem::new(
            StatusCode::TOO_MANY_REQUESTS,
            "too many streams are open; close one, or poll the run",
        )
    })?;
    let feed = Feed { access, opened, told, status: None, checked: Instant::now(), _place };
    // An error ends the stream, and the client's next request is told of it.
    let batches = stream::unfold(feed, |mut feed| async { Some((feed.next().await.ok()??, feed)) });
    Ok(Sse::new(batches.flat_map(stream::iter).map(Ok::<_, Infallible>))
        .keep_alive(KeepAlive::default())
        .into_response())
}

fn event(name: &str, data: &impl serde::Serialize) -> Event {
    Event::default().event(name).data(serde_json::json!(data).to_string())
}

impl Feed {
    /// None after the last.
    async fn next(&mut self) -> Result<Option<Vec<Event>>, Problem> {
        if let Some(status) = &self.status {
            if status.done.is_some() {
                return Ok(None);
            }
            tokio::time::sleep(POLL).await;
            self.opened.refresh().await?;
        }
        if self.checked.elapsed() > RECHECK {
            self.checked = Instant::now();
            if !self.access.viewer.is_still_valid(&self.access.gateway).await? {
                return Ok(None);
            }
        }
        let (moments, status) = (self.opened.timeline().moments, self.opened.tracking().await?);
        let new = moments.iter().zip(1_usize..).skip(self.told);
        let mut events =
            Vec::from_iter(new.map(|(moment, id)| event("moment", moment).id(id.to_string())));
        self.told = self.told.max(moments.len());
        if self.status.as_ref() != Some(&status) {
            events.push(event("status", &status).retry(POLL * 3));
            events.extend(status.done.iter().map(|done| event("done", done)));
            self.status = Some(status);
        }
        Ok(Some(events))
    }
}
