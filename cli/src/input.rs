//! The user's own files: documents to upload, and lists of requests.

pub mod answers;
mod manifest;
pub mod requests;
pub mod sources;

use std::borrow::Cow;

/// Text as editors and spreadsheets save it: by its byte order mark, else UTF-8, else Windows-1252.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}
