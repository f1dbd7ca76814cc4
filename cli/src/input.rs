//! The user's own files: documents to upload, and lists of requests.

pub mod answers;
mod manifest;
pub mod requests;
pub mod sources;
pub mod template;

fn decode(bytes: &[u8]) -> Result<String, String> {
    briefwire_readers::decode_text(bytes).ok_or("it is not text; save it as UTF-8".to_owned())
}
