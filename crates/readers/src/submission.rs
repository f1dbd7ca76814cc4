//! The SEC's "complete submission text file": a form and all its attachments, one after another.

use briefwire_domain::{Format, Limits, SourceType};
use chrono::NaiveDate;

use crate::error::check_pieces;
use crate::line::head;
use crate::parsed::Parsed;
use crate::{ReadError, html, plain};

/// Reads the form, and the exhibits that hold an annual report or a release. None if the text is
/// not a submission.
pub fn read(text: &str, limits: &Limits) -> Result<Option<Parsed>, ReadError> {
    let header = head(text, 4000);
    if !header.lines().any(|it| it.starts_with("<SEC-DOCUMENT>") || it.starts_with("<SEC-HEADER>"))
    {
        return Ok(None);
    }
    let is_telling = |document: &&str| {
        let exhibit = document.trim_start().strip_prefix("<TYPE>EX-").unwrap_or_default();
        matches!(exhibit.split(|c: char| !c.is_ascii_digit()).next(), Some("13" | "99"))
    };
    let mut documents = text.split("\n<DOCUMENT>").skip(1);
    let form = documents.next();
    let bodies: Vec<&str> =
        form.into_iter().chain(documents.filter(is_telling)).filter_map(body).collect();
    check_pieces(bodies.iter().map(|body| body.matches(['<', '\n']).count()).sum(), limits)?;
    let mut documents = bodies.into_iter().map(parse);
    let mut whole = documents.next().ok_or(ReadError::Unsupported {
        found: "an SEC submission with no form in HTML or text",
        remedy: "Download the main document from the filing's index page",
    })?;
    // An exhibit's marks would point into its own list of tagged facts.
    for mut exhibit in documents {
        exhibit.parts.iter_mut().for_each(|(_, part)| part.clear_marks());
        whole.parts.append(&mut exhibit.parts);
    }
    whole.stated.source_type = Some(SourceType::Filing);
    let filed = header.split_once("FILED AS OF DATE:").map(|(_, rest)| head(rest.trim_start(), 8));
    whole.stated.published = filed.and_then(|day| NaiveDate::parse_from_str(day, "%Y%m%d").ok());
    Ok(Some(whole))
}

/// None for a picture, a PDF or another encoded attachment.
fn body(document: &str) -> Option<&str> {
    let (_, rest) = document.split_once("<TEXT>")?;
    let body = rest.rsplit_once("</TEXT>").map_or(rest, |(body, _)| body).trim();
    let is_encoded = body.starts_with("<PDF>") || body.starts_with("begin 6");
    (!is_encoded).then(|| body.trim_start_matches("<XBRL>").trim_end_matches("</XBRL>"))
}

fn parse(body: &str) -> Parsed {
    if pattern!(r"(?i)<(?:html|body|div|p)[\s>]").is_match(head(body, 20_000)) {
        return html::read(body, html::Linked::new());
    }
    let text = pattern!(r"</?(?:PAGE|TABLE|CAPTION|S|C|FN)>").replace_all(body, "");
    Parsed::new(Format::Text, plain::parts(&text))
}
