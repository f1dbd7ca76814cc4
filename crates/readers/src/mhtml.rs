//! A web page saved as a single file: a MIME message whose first HTML part is the page.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use crate::about::web_address;
use crate::html::Linked;
use crate::{ReadError, decode};

const MAX_HEADER_BYTES: usize = 4096;
const SAVE_AS_HTML: &str = "Open it in a browser and save it as HTML only, or print it to PDF";

static PARAGRAPH_END: LazyLock<Regex> = LazyLock::new(|| constant(r"\r?\n\r?\n"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| constant(r"=(?:\r?\n|([0-9A-Fa-f]{2}))"));

fn constant(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a valid constant")
}

pub struct Page {
    pub html: String,
    pub sheets: Linked,
    pub address: Option<String>,
}

/// None if the bytes are not MHTML.
pub fn page(bytes: &[u8]) -> Result<Option<Page>, ReadError> {
    let Some(boundary) = split_headers(bytes).and_then(|(headers, _)| boundary(&headers)) else {
        return Ok(None);
    };
    let unreadable = || ReadError::Unsupported {
        found: "a single-file web page with no readable HTML",
        remedy: SAVE_AS_HTML,
    };
    let parts = || boundary.split(bytes).skip(1).filter_map(split_headers);
    let (headers, body) =
        parts().find(|(headers, _)| has_type(headers, "text/html")).ok_or_else(unreadable)?;
    let html = decoded(&headers, body).ok_or_else(unreadable)?;
    let address = field(&headers, "content-location").and_then(web_address);
    let sheet = |(headers, body): (String, &[u8])| {
        Some((field(&headers, "content-location")?.to_owned(), decoded(&headers, body)?))
    };
    let sheets = parts().filter(|(headers, _)| has_type(headers, "text/css")).filter_map(sheet);
    Ok(Some(Page { html, sheets: sheets.collect(), address }))
}

fn decoded(headers: &str, body: &[u8]) -> Option<String> {
    match field(headers, "content-transfer-encoding").map(str::to_lowercase).as_deref() {
        Some("base64") => None,
        Some("quoted-printable") => decode::text(&ESCAPE.replace_all(body, unescape)),
        _ => decode::text(body),
    }
}

fn split_headers(bytes: &[u8]) -> Option<(String, &[u8])> {
    let end = PARAGRAPH_END.find(bytes.get(..MAX_HEADER_BYTES).unwrap_or(bytes))?;
    Some((String::from_utf8_lossy(bytes.get(..end.start())?).into_owned(), bytes.get(end.end()..)?))
}

fn boundary(headers: &str) -> Option<Regex> {
    field(headers, "mime-version")?;
    let (_, rest) =
        headers.split_once("boundary=").filter(|_| has_type(headers, "multipart/related"))?;
    let name = rest.trim_start_matches('"').split(['"', ';', '\r', '\n']).next()?;
    Regex::new(&format!("\n--{}", regex::escape(name))).ok()
}

fn has_type(headers: &str, kind: &str) -> bool {
    field(headers, "content-type").is_some_and(|it| it.to_lowercase().starts_with(kind))
}

fn field<'a>(headers: &'a str, name: &str) -> Option<&'a str> {
    let mut fields = headers.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

fn unescape(found: &Captures) -> Vec<u8> {
    let digits = found.get(1).and_then(|digits| std::str::from_utf8(digits.as_bytes()).ok());
    digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()).into_iter().collect()
}
