//! Small documents about fictional companies.

use briefwire_domain::*;
use briefwire_evidence::{Entry, Library};
use briefwire_text::prose;

pub fn target() -> Target {
    Target {
        name: "Acme".into(),
        aliases: vec!["Acme Labs, Inc.".into()],
        website_url: Some("https://www.acme.example".into()),
        ticker: Some("ACM".into()),
        fiscal_year_end_month: Some(1),
        ..Target::default()
    }
}

pub fn source(number: usize, source_type: SourceType, published: &str) -> Source {
    let source = Entry::written(&format!("document-{number}"), "Untitled", source_type, &[]).source;
    Source { id: SourceId::new(number), published: published.parse().ok(), ..source }
}

/// Blocks are apart by a blank line. One that starts with `#` is a heading.
pub fn entry(source: Source, text: &str) -> Entry {
    let mut start = 0;
    let mut blocks = Vec::new();
    for part in text.split("\n\n") {
        let span = Span(start, start + part.len());
        start = span.1 + 2;
        let kind = match part {
            _ if part.starts_with('{') => BlockKind::Json,
            _ if part.starts_with("name:") => BlockKind::Yaml,
            _ if part.starts_with('#') => BlockKind::Heading { level: 1 },
            _ if part.contains(CELL_SEPARATOR) => BlockKind::Table(table(part, span.0)),
            _ => BlockKind::Paragraph,
        };
        blocks.push(Block { span, page: Some(1), kind });
    }
    let empty = Entry::written("", "", source.source_type, &[]).document;
    let document =
        Document { text: text.into(), blocks, title: None, published: source.published, ..empty };
    Entry { source, document }
}

fn table(text: &str, mut start: usize) -> Table {
    let mut row = |line: &str| {
        let (span, mut at) = (Span(start, start + line.len()), start);
        start = span.1 + 1;
        let cell = |(cell, column): (&str, u32)| {
            let span = Span(at, at + cell.len());
            at = span.1 + CELL_SEPARATOR.len();
            Cell { span, column, width: 1 }
        };
        Row { span, cells: line.split(CELL_SEPARATOR).zip(0..).map(cell).collect() }
    };
    Table { header_rows: 1, rows: text.lines().map(&mut row).collect() }
}

/// A claim that quotes the first document that holds `quote`.
pub fn quoting(library: &Library, quote: &str, claim: &str) -> Finding {
    let find = |entry: &Entry| Some(entry.evidence(prose::locate(quote, &entry.document.text)?));
    let evidence =
        library.entries().iter().find_map(find).unwrap_or_else(|| panic!("no {quote:?}"));
    let claim = Claim::fact(ClaimId::new('f', 1), Topic::Revenue, claim, vec![evidence]);
    Finding { claim, facts: Vec::new(), detail: None }
}

/// `value` is a number if it reads as one. An empty `period` is none.
pub fn fact(claim: &ClaimId, field: Field, value: &str, period: &str) -> Fact {
    let is_money =
        !matches!(field, Field::Employees | Field::Founded) && value.parse::<f64>().is_ok();
    let value = value.parse().map_or_else(|_| FactValue::Text(value.into()), FactValue::Number);
    Fact {
        unit: is_money.then(|| "USD".into()),
        period: (!period.is_empty()).then(|| period.into()),
        ..Fact::new(field, value, claim.clone())
    }
}

/// Why a claim must fail, if it must.
pub type Expected = Option<RejectionReason>;

pub fn rejection(library: &Library, finding: &Finding) -> Expected {
    library.checker().finding(finding, &[]).err().map(|rejection| rejection.reason)
}

/// Each case is a quote, a claim and why it must fail, if it must.
#[track_caller]
pub fn check(library: &Library, cases: &[(&str, &str, Expected)]) {
    let miss = |(quote, claim, expected): &(&str, &str, Expected)| {
        let result = library.checker().finding(&quoting(library, quote, claim), &[]);
        (result.as_ref().err().map(|it| it.reason) != *expected)
            .then(|| format!("{claim}: {result:?}"))
    };
    assert_eq!(Vec::from_iter(cases.iter().filter_map(miss)), [""; 0]);
}
