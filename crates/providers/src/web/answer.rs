//! What a site's reply means.

use std::io::Read;
use std::sync::LazyLock;

use flate2::read::MultiGzDecoder;
use regex::bytes::Regex;

use crate::ErrorKind;
use crate::exchange::{CallFailure, Reply};

const GZIP: &[u8] = b"\x1f\x8b";
/// A longer page with the title of a notice is an article about such notices.
const MAX_NOTICE_BYTES: usize = 32 * 1024;

static THROTTLE: LazyLock<Regex> = LazyLock::new(|| {
    notice("(?:429 )?too many requests|rate limit(?:ed| exceeded)|request rate threshold exceeded")
});
static CHALLENGE: LazyLock<Regex> = LazyLock::new(|| {
    notice(concat!(
        "just a moment|attention required|access denied|are you a (?:robot|human)|robot check",
        "|pardon our interruption|checking your browser|(?:human|bot) verification|client challenge"
    ))
});

/// Matches a page whose title, or whose only text, is one of `words`.
fn notice(words: &str) -> Regex {
    Regex::new(&format!(r"(?i-u)(?:^|<title>)\s*(?:{words})\W*(?:\|[^<]*)?(?:</title>|$)"))
        .expect("the pattern is valid")
}

/// Takes each reply that would be the same a moment later, so that a 404 is kept as a page is.
/// Its details hold none of the site's words, as they go into the brief.
pub(super) fn settled(reply: &Reply) -> Result<Reply, CallFailure> {
    let status = format!("HTTP {}", reply.status);
    let throttled = || Err(CallFailure::Throttled(reply.wait_hint(), status.clone()));
    let says = |notice: &Regex| reply.body.len() < MAX_NOTICE_BYTES && notice.is_match(&reply.body);
    match reply.status {
        202 | 429 => throttled(),
        503 if reply.wait_hint().is_some() => throttled(),
        408 | 500.. => Err(CallFailure::Transient(status)),
        200 if says(&THROTTLE) => throttled(),
        _ => Ok(reply.clone()),
    }
}

/// The bytes of a page, or why the reply is none.
pub(super) fn content(reply: Reply, limit: u64) -> Result<Vec<u8>, (ErrorKind, String)> {
    match reply.status {
        200..300 => {}
        401 | 403 => return Err((ErrorKind::Unauthorised, format!("HTTP {}", reply.status))),
        status => return Err((ErrorKind::Refused, format!("HTTP {status}"))),
    }
    let mut bytes = reply.body;
    if bytes.starts_with(GZIP) {
        let packed = std::mem::take(&mut bytes);
        let mut unpacking = MultiGzDecoder::new(&*packed).take(limit.saturating_add(1));
        if unpacking.read_to_end(&mut bytes).is_err() || bytes.starts_with(GZIP) {
            return Err((ErrorKind::Malformed, "its gzip is damaged or nested".to_owned()));
        }
    }
    if bytes.len() as u64 > limit {
        Err((ErrorKind::TooLarge, format!("the limit is {limit} bytes")))
    } else if bytes.len() < MAX_NOTICE_BYTES && CHALLENGE.is_match(&bytes) {
        Err((ErrorKind::Unauthorised, "it turns programs away".to_owned()))
    } else {
        Ok(bytes)
    }
}
