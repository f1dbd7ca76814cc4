//! A run as server-sent events. A `moment`'s id is its place in the run's timeline, which only grows,
//! so any replica can go on from it. A `status` follows whenever the tracking record changes.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use briefwire_protocol::{ErrorCode, Tracking};
use futures::{StreamExt, stream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::Instant;

use crate::access::{Access, Id, VisibleRun};
use crate::guard::text;
use crate::problem::Problem;

const POLL: Duration = Duration::from_millis(400);
/// How long a stream can outlive its token, or its run's share.
const RECHECK: Duration = Duration::from_secs(3);

struct EventFeed {
    access: Access,
    opened: VisibleRun,
    /// How many moments the client has.
    sent: usize,
    status: Option<Tracking>,
    checked: Instant,
    _permit: OwnedSemaphorePermit,
}

pub async fn stream(
    access: Access,
    Path(Id { id }): Path<Id>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let opened = access.open(&id).await?;
    let sent = text(&headers, "last-event-id").map_or(Ok(0), str::parse);
    let sent = sent.map_err(|_| {
        Problem::invalid("Last-Event-ID", "it is no number; give the id of your last event")
    })?;
    let _permit = access.stream_permit().ok_or_else(|| {
        let cause = "too many streams are open";
        Problem::new(ErrorCode::RateLimited, cause, "close one, or poll the run")
    })?;
    let feed = EventFeed { access, opened, sent, status: None, checked: Instant::now(), _permit };
    // An error ends the stream, and the client's next request is told of it.
    let batches = stream::unfold(feed, |mut feed| async { Some((feed.next().await.ok()??, feed)) });
    Ok(Sse::new(batches.flat_map(stream::iter).map(Ok::<_, Infallible>))
        .keep_alive(KeepAlive::default())
        .into_response())
}

fn event(name: &str, data: &impl serde::Serialize) -> Event {
    Event::default().event(name).data(serde_json::json!(data).to_string())
}

impl EventFeed {
    /// None after the last.
    async fn next(&mut self) -> Result<Option<Vec<Event>>, Problem> {
        if let Some(status) = &self.status {
            if status.done.is_some() {
                return Ok(None);
            }
            self.opened.follower.pause(POLL).await;
            self.opened.refresh().await?;
        }
        if self.checked.elapsed() > RECHECK {
            self.checked = Instant::now();
            if !self.access.may_still_follow(&self.opened).await? {
                return Ok(None);
            }
        }
        let (moments, status) = (self.opened.timeline().moments, self.opened.tracking().await?);
        let new = moments.iter().zip(1_usize..).skip(self.sent);
        let mut events =
            Vec::from_iter(new.map(|(moment, id)| event("moment", moment).id(id.to_string())));
        self.sent = self.sent.max(moments.len());
        if self.status.as_ref() != Some(&status) {
            events.push(event("status", &status).retry(POLL * 3));
            events.extend(status.done.iter().map(|done| event("done", done)));
            self.status = Some(status);
        }
        Ok(Some(events))
    }
}
