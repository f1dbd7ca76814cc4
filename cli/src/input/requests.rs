//! A file of requests: one JSON object, a JSON list, JSON Lines, or CSV as a spreadsheet saves it.

use std::collections::BTreeSet;
use std::path::Path;

use briefwire_brief::BriefWorkflow;
use briefwire_decision::DecisionWorkflow;
use briefwire_domain::Limits;
use briefwire_landscape::LandscapeWorkflow;
use briefwire_protocol::{Interval, RequestError};
use briefwire_runtime::{Request, Workflow};
use briefwire_strategy::StrategyWorkflow;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::print;

const NAME_COLUMN: &str = "company_name";
const WATCHED_COLUMNS: [&str; 6] =
    [NAME_COLUMN, "website_url", "ticker", "crunchbase_id", "product_name", "our_company"];

/// A request or what is wrong with it, and where it stands in the file.
pub type RequestRow = (String, Result<Request, RequestError>);

/// A company to watch and how often, or what is wrong with its row.
pub type WatchlistRow = (String, Result<(Request, Option<Interval>), RequestError>);

/// A spreadsheet has columns of its own. They are given back, and are no error; a JSON key that
/// no request has is one.
pub fn parse(bytes: &[u8], limits: &Limits) -> Result<(Vec<RequestRow>, BTreeSet<String>), String> {
    let text = text_of(bytes)?;
    let (is_csv, mut ignored) = (!is_json(&text), BTreeSet::new());
    let mut request = |mut body: String| loop {
        match Request::parse(workflow_of(&body), body.as_bytes(), limits) {
            Err(error) if is_csv && error.info.cause == "unknown field" => {
                let mut fields =
                    serde_json::from_str::<Map<String, Value>>(&body).unwrap_or_default();
                let column = error.field.as_ref().and_then(|name| fields.remove_entry(name));
                ignored.insert(column.ok_or(error)?.0);
                body = Value::Object(fields).to_string();
            }
            parsed => return parsed,
        }
    };
    let rows = bodies(&text)?.into_iter().map(|(place, body)| (place, body.and_then(&mut request)));
    Ok((rows.collect(), ignored))
}

pub fn report_refused(file: &Path, place: &str, error: impl std::fmt::Display) {
    print::note(&format!("error: {}, {place}: {error}", file.display()));
}

pub fn report_ignored(columns: BTreeSet<String>) {
    if !columns.is_empty() {
        let names = Vec::from_iter(columns).join(", ");
        print::note(&format!("These columns are ignored: {names}."));
    }
}

/// A team's list has columns of its own. They are given back, and are no error.
pub fn watchlist(
    bytes: &[u8],
    limits: &Limits,
) -> Result<(Vec<WatchlistRow>, BTreeSet<String>), String> {
    let mut ignored = BTreeSet::new();
    let mut watch = |body: String| {
        let mut fields = serde_json::from_str::<Map<String, Value>>(&body).unwrap_or_default();
        let every = fields.remove("every").map(|it| it.as_str().unwrap_or_default().parse());
        let every =
            every.transpose().map_err(|problem: String| RequestError::new("every", problem))?;
        ignored.extend(
            fields.keys().filter(|name| !WATCHED_COLUMNS.contains(&name.as_str())).cloned(),
        );
        fields.retain(|name, _| WATCHED_COLUMNS.contains(&name.as_str()));
        Ok((
            Request::parse(&BriefWorkflow, Value::Object(fields).to_string().as_bytes(), limits)?,
            every,
        ))
    };
    let rows = bodies(&text_of(bytes)?)?
        .into_iter()
        .map(|(place, body)| (place, body.and_then(&mut watch)))
        .collect();
    Ok((rows, ignored))
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("it is a workbook; save it as CSV".to_owned());
    }
    Ok(unfenced(&super::decode(bytes)?))
}

/// A list that was copied from a chat is in Markdown fences, often with remarks around them.
/// Those lines are left blank, so that the others keep their numbers.
fn unfenced(text: &str) -> String {
    let is_fence = |line: &str| {
        ["```", "~~~"].iter().any(|it| line.trim_start_matches([' ', '"']).starts_with(it))
    };
    let is_paired = text.lines().filter(|line| is_fence(line)).count() > 1;
    let mut is_inside = false;
    let kept = text.lines().map(|line| {
        is_inside ^= is_fence(line);
        if is_fence(line) || is_paired && !is_inside { "" } else { line }
    });
    kept.collect::<Vec<_>>().join("\n")
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn bodies(text: &str) -> Result<Vec<Body>, String> {
    let bodies = if is_json(text) { json_bodies(text) } else { csv_bodies(text)? };
    if bodies.is_empty() {
        return Err("it holds no request; add one for each company".to_owned());
    }
    Ok(bodies)
}

/// A request with a question is for a strategy analysis, or for a decision if it names no company.
fn workflow_of(body: &str) -> &'static dyn Workflow {
    let fields = serde_json::from_str::<Map<String, Value>>(body).unwrap_or_default();
    match (fields.contains_key("question"), fields.contains_key(NAME_COLUMN)) {
        _ if fields.contains_key("memo") => &briefwire_check::CheckWorkflow,
        (true, _)
            if ["companies", "from_runs", "after"].iter().any(|it| fields.contains_key(*it)) =>
        {
            &briefwire_ask::AskWorkflow
        }
        (true, true) => &StrategyWorkflow,
        (true, false) => &DecisionWorkflow,
        (false, _) if fields.contains_key("companies") => &LandscapeWorkflow,
        (false, _) => &BriefWorkflow,
    }
}

type Body = (String, Result<String, RequestError>);

fn json_bodies(text: &str) -> Vec<Body> {
    if let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(text) {
        return list
            .iter()
            .zip(1..)
            .map(|(body, number)| (format!("request {number}"), Ok(body.get().to_owned())))
            .collect();
    }
    let lines = || text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let is_json = |text: &str| serde_json::from_str::<&RawValue>(text).is_ok();
    if is_json(text) || !lines().any(|(line, _)| line.starts_with('{') && is_json(line)) {
        return vec![("the request".to_owned(), Ok(text.to_owned()))];
    }
    lines().map(|(line, number)| (format!("line {number}"), Ok(line.to_owned()))).collect()
}

fn csv_bodies(text: &str) -> Result<Vec<Body>, String> {
    let tables = [b',', b';', b'\t'].into_iter().filter_map(|delimiter| {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        // Title rows may stand above the header.
        let mut rows = reader.into_records().flatten().zip(1..);
        let columns = rows
            .by_ref()
            .map(|(row, _)| row.iter().map(column).collect::<Vec<_>>())
            .find(|names| names.iter().any(|name| name == NAME_COLUMN))?;
        let filled = rows.filter(|(row, _)| row.iter().any(|cell| !cell.is_empty()));
        Some(
            filled
                .map(|(row, number)| (format!("row {number}"), csv_body(&columns, &row)))
                .collect(),
        )
    });
    tables.into_iter().next().ok_or_else(|| {
        format!(
            "it is not JSON, and has no CSV header with a `{NAME_COLUMN}` column; add that header"
        )
    })
}

fn column(heading: &str) -> String {
    let name = heading
        .to_lowercase()
        .split([' ', '-', '_'])
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    match name.as_str() {
        "company" | "name" | "competitor" => NAME_COLUMN.to_owned(),
        "website" | "url" => "website_url".to_owned(),
        "frequency" | "interval" => "every".to_owned(),
        _ => name,
    }
}

fn csv_body(columns: &[String], row: &csv::StringRecord) -> Result<String, RequestError> {
    let mut fields = Map::new();
    for (index, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let Some(name) = columns.get(index).filter(|name| !name.is_empty()) else {
            return Err(RequestError::new(
                format!("column {}", index + 1),
                "it has no heading; put a name that holds a comma in quotes",
            ));
        };
        let typed = match name.as_str() {
            "budget" => serde_json::from_str(&decimal_point(cell)).ok(),
            "offline" | "documents" => serde_json::from_str(cell)
                .or_else(|_| serde_json::from_str(&cell.to_lowercase()))
                .ok(),
            _ => None,
        };
        fields.insert(name.clone(), typed.unwrap_or_else(|| cell.into()));
    }
    Ok(Value::Object(fields).to_string())
}

/// Reads "2,5" as 2.5. "1,000" could be either, so it stays text and is refused.
fn decimal_point(cell: &str) -> String {
    match cell.split_once(',') {
        Some((whole, fraction)) if fraction.len() < 3 => format!("{whole}.{fraction}"),
        _ => cell.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(file: &[u8], expected: &[&str]) {
        let outcome = |(place, request): RequestRow| match request {
            Ok(request) => request.common.company_name,
            Err(error) => format!("{place}: {}", error.field.unwrap()),
        };
        assert_eq!(
            parse(file, &Limits::DEFAULT).unwrap().0.into_iter().map(outcome).collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn json_comes_as_an_object_a_list_or_lines() {
        check(b"{\n \"company_name\": \"A\"\n}", &["A"]);
        check(br#"[{"company_name": "A"}, {}]"#, &["A", "request 2: company_name"]);
        check(b"{oops\r\n\r\n{\"company_name\": \"B\"}\r\n", &["line 1: body", "B"]);
    }

    #[test]
    fn csv_comes_as_a_spreadsheet_saves_it() {
        check(b"Rivals;\r\nCompany Name;Offline\r\nCaf\xe9, Inc.;TRUE\r\n;\r\n", &["Café, Inc."]);
        check(b"name;budget\rA;2,5\rB;1,000", &["A", "row 3: budget"]);
        let utf16: Vec<u8> = "\u{feff}company\tticker\n株式会社\tK\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        check(&utf16, &["株式会社"]);
    }

    #[test]
    fn an_unknown_column_is_named_and_an_unknown_key_is_refused() {
        let file = b"Owner,company_name,tiker\nAda,A,X\n,B,\n";
        check(file, &["A", "B"]);
        assert_eq!(Vec::from_iter(parse(file, &Limits::DEFAULT).unwrap().1), ["owner", "tiker"]);
        check(br#"{"company_name": "A", "tiker": "X"}"#, &["the request: tiker"]);
    }

    #[test]
    fn a_fence_is_no_company() {
        check(b"```csv\ncompany_name\nA\n```\n", &["A"]);
        check(b"Here it is:\n~~~\ncompany\nA\n~~~\nAnything else?", &["A"]);
        check(b"company_name\nA\n```", &["A"]);
        check(b"```json\n[{\"company_name\": \"A\"}]\n```", &["A"]);
    }

    #[test]
    fn a_bad_row_is_named_and_the_next_is_read() {
        check(b"company_name\nAcme, Inc.\nB\n", &["row 2: column 2", "B"]);
        check(b"company_name,budget\nA,X\nB,\n", &["row 2: budget", "B"]);
        assert!(parse(b"Acme\n", &Limits::DEFAULT).err().unwrap().contains("company_name"));
    }
}
