//! Earlier versions of a page, from the Wayback Machine.

use chrono::{DateTime, NaiveDateTime, Utc};

use crate::exchange::{CallFailure, Reply};
use crate::{Service, ServiceError};

client!(Wayback for Service::Wayback);

#[derive(Debug, Clone, PartialEq)]
pub struct Capture {
    pub at: DateTime<Utc>,
    stamp: String,
    original: String,
}

impl Capture {
    /// Where a person can see it.
    pub fn address(&self) -> String {
        format!("https://web.archive.org/web/{}/{}", self.stamp, self.original)
    }
}

/// Only those that hold a page. A site that has opted out has none.
fn captures(reply: &Reply) -> Result<Vec<Capture>, CallFailure> {
    if reply.status == 403 {
        return Ok(Vec::new());
    }
    reply.success()?;
    let capture = |line: &str| {
        let [_, stamp, original, "text/html", "200", ..] = Vec::from_iter(line.split(' '))[..]
        else {
            return None;
        };
        let at = NaiveDateTime::parse_from_str(stamp, "%Y%m%d%H%M%S").ok()?.and_utc();
        Some(Capture { at, stamp: stamp.to_owned(), original: original.to_owned() })
    };
    let mut all = Vec::from_iter(reply.text().lines().filter_map(capture));
    all.dedup();
    Ok(all)
}

impl Wayback {
    /// The first of each month from `year` on, the oldest first.
    pub async fn captures(&self, url: &str, year: i32) -> Result<Vec<Capture>, ServiceError> {
        let year = year.to_string();
        let query = [
            ("url", url),
            ("from", &year),
            ("filter", "statuscode:200"),
            ("collapse", "timestamp:6"),
            ("limit", "100"),
        ];
        self.caller.fetch(&self.endpoint.get("cdx/search/cdx", &query), captures).await
    }

    /// As the site sent it, without the archive's own frame. None if the archive does not give it.
    pub async fn page(
        &self,
        Capture { stamp, original, .. }: &Capture,
    ) -> Result<Option<Vec<u8>>, ServiceError> {
        let mut request = self.endpoint.get(&format!("web/{stamp}id_/{original}"), &[]);
        request.max_bytes = self.caller.network.settings.pages.max_bytes;
        let read = |reply: &Reply| match reply.status {
            300..400 | 403 | 404 => Ok(None),
            _ => reply.success().map(|()| Some(reply.body.clone())),
        };
        self.caller.fetch(&request, read).await
    }
}
