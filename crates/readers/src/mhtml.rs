//! A web page saved as a single file: a MIME message whose first HTML part is the page.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{MessageParser, MessagePart, MimeHeaders};

use crate::about::web_address;
use crate::html::Linked;
use crate::{ReadError, decode};

const MAX_HEADER_BYTES: usize = 4096;
const UNREADABLE: ReadError = ReadError::Unsupported {
    found: "a single-file web page with no readable HTML",
    remedy: "Open it in a browser and save it as HTML only, or print it to PDF",
};

pub struct SavedPage {
    pub html: String,
    pub sheets: Linked,
    pub address: Option<String>,
}

pub fn is_mhtml(bytes: &[u8]) -> bool {
    let head = MessageParser::new().parse_headers(bytes.get(..MAX_HEADER_BYTES).unwrap_or(bytes));
    head.is_some_and(|head| {
        head.mime_version().as_text().is_some() && head.is_content_type("multipart", "related")
    })
}

pub fn page(bytes: &[u8]) -> Result<SavedPage, ReadError> {
    let message = MessageParser::new().parse(bytes).ok_or(UNREADABLE)?;
    let parts = |kind| message.parts.iter().filter(move |it| it.is_content_type("text", kind));
    let page = parts("html").next().ok_or(UNREADABLE)?;
    let sheet = |part: &MessagePart| Some((part.content_location()?.into(), text(part, bytes)?));
    Ok(SavedPage {
        html: text(page, bytes).ok_or(UNREADABLE)?,
        sheets: parts("css").filter_map(sheet).collect(),
        address: page.content_location().and_then(web_address),
    })
}

/// Browsers keep a page's encoding without naming it here, so the parser's own text may be garbled.
fn text(part: &MessagePart, file: &[u8]) -> Option<String> {
    let body = file.get(part.offset_body as usize..part.offset_end as usize)?;
    let decoded = match part.content_transfer_encoding().map(str::to_lowercase).as_deref() {
        Some("base64") => base64_decode(body),
        Some("quoted-printable") => quoted_printable_decode(body),
        _ => Some(body.to_vec()),
    };
    decode::text(decoded.as_deref().unwrap_or(part.contents()))
}
