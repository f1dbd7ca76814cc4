//! SEC filings, known by their cover page and dated by their signatures.

use briefwire_schemas::{Document, SourceType};
use chrono::{Days, NaiveDate};

use super::{Stated, dates};
use crate::line::head;

pub fn recognise(document: &Document) -> Option<Stated> {
    let cover = head(&document.text, 8000);
    let tagged = |concept: &str| {
        document.tagged.iter().find(|fact| fact.concept == concept).map(|fact| fact.text.as_str())
    };
    let form = tagged("dei:DocumentType").or_else(|| printed_form(cover))?.to_uppercase();
    let registrant = tagged("dei:EntityRegistrantName").or_else(|| printed_registrant(cover));
    let period = pattern!(r"(?i)(?:fiscal year ended|period ended|date of earliest event reported\)?)[:\s|]*([^\n]{8,40})")
        .captures(cover)
        .and_then(|found| dates::first(found.get(1)?.as_str()))
        .or_else(|| dates::first(tagged("dei:DocumentPeriodEndDate")?))
        .or_else(|| dates::first(cover).filter(|_| form.starts_with("8-K")));

    let (kind, period_words) = match form.trim_end_matches("/A") {
        "10-K" | "20-F" | "40-F" => ("Annual report", "fiscal year ended "),
        "10-Q" => ("Quarterly report", "quarter ended "),
        "8-K" | "6-K" => ("Current report", ""),
        "S-1" | "F-1" | "S-4" => ("Registration statement", ""),
        "DEF 14A" | "14A" => ("Proxy statement", ""),
        _ => ("Filing", ""),
    };
    let title = format!(
        "{}{kind} (Form {form}){}",
        registrant.map(|name| format!("{name}: ")).unwrap_or_default(),
        period.map(|end| format!(", {period_words}{}", dates::words(end))).unwrap_or_default(),
    );
    Some(Stated {
        title: Some(title),
        url: None,
        published: signed(&document.text, period).or(period.filter(|_| form.starts_with("8-K"))),
        source_type: Some(SourceType::Filing),
    })
}

/// An article may mention the commission and a form, but not on lines of their own.
fn printed_form(cover: &str) -> Option<&str> {
    pattern!(
        r"(?im)^(?:united states |u\.s\. )?securities and exchange commission(?:,? washington.*)?$"
    )
    .find(cover)?;
    let found = pattern!(r"(?m)(?:^|20549 )(?i:form|schedule) ((?:[0-9]{1,2}-[A-Z]{1,2}|[SF]-[0-9]{1,2}|14A)(?:/A)?)\b").captures(cover)?;
    Some(found.get(1)?.as_str())
}

fn printed_registrant(cover: &str) -> Option<&str> {
    let labelled =
        pattern!(r"(?i)([^\n]{2,80}?)\s*\((?:exact )?name of registrant").captures(cover);
    let found = labelled.or_else(|| {
        pattern!(r"(?m)^([A-Z][A-Z &.,'-]{2,60} (?:CORPORATION|CORP\.|INC\.|COMPANY|PLC|LTD\.))$")
            .captures(cover)
    })?;
    Some(found.get(1)?.as_str().trim())
}

/// The first date under the signature clause that can be the day of signing.
fn signed(text: &str, period: Option<NaiveDate>) -> Option<NaiveDate> {
    let clause = pattern!(r"(?i-u)duly\s+caused\s+(?:and\s+authorized\s+)?[a-z0-9 .-]{4,80}\s+to\s+be\s+signed|authorized the undersigned to sign").find(text)?;
    let signatures = head(text.get(clause.end()..)?, 1500);
    dates::all(signatures).find(|date| {
        period.is_none_or(|end| end <= *date && end.checked_add_days(Days::new(730)) > Some(*date))
    })
}
