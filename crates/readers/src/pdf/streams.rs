//! The size of a PDF once unpacked, measured before the parser holds any of it in memory.

use std::io::{self, BufReader, Read};
use std::sync::LazyLock;

use briefwire_domain::Limits;
use flate2::bufread::ZlibDecoder;
use regex::bytes::Regex;

use crate::ReadError;

const MAX_DICTIONARY_BYTES: usize = 2000;
const MAX_LAYERS: usize = 4;

static STREAM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r">>\s*stream\r?\n?").expect("the pattern is a valid constant"));

/// Pictures do not count, as they are never unpacked.
pub fn check_size(bytes: &[u8], limits: &Limits) -> Result<(), ReadError> {
    let (mut room, mut rest) = (limits.max_document_bytes, bytes);
    while let Some((before, after)) =
        STREAM.find(rest).and_then(|start| rest.split_at_checked(start.end()))
    {
        rest = after;
        let near = before.get(before.len().saturating_sub(MAX_DICTIONARY_BYTES)..);
        let near = String::from_utf8_lossy(near.unwrap_or_default());
        let dictionary = near.rsplit(" obj").next().unwrap_or_default();
        let layers = dictionary.matches("/FlateDecode").count().min(MAX_LAYERS);
        let is_picture =
            dictionary.split_whitespace().collect::<String>().contains("/Subtype/Image");
        if layers == 0 || is_picture {
            continue;
        }
        let mut stream: Box<dyn Read> = Box::new(ZlibDecoder::new(&mut rest));
        for _ in 1..layers {
            stream = Box::new(ZlibDecoder::new(BufReader::new(stream)));
        }
        let allowed = room.saturating_add(1);
        let mut stream = stream.take(allowed);
        // A damaged stream is for the parser to report; what it gave until then still counts.
        io::copy(&mut stream, &mut io::sink()).ok();
        let size = allowed - stream.limit();
        room = room.checked_sub(size).ok_or_else(|| ReadError::unpacks_too_large(limits))?;
    }
    Ok(())
}
