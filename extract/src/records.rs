//! Labelled values: rows of a data set, objects of a JSON file, infoboxes and profile pages.

use briefwire_schemas::{BlockKind, Format, SourceType, Span, Table};
use briefwire_text::prose::{before, is_among, span_in};
use chrono::NaiveDate;

use crate::phrases::Words;
use crate::reading::{Corpus, Reading};
use crate::stated;
use crate::tree::{self, Node, plain};

/// The keys of the labels that a profile page or an infobox may have.
const LABELS: &str = "founded yearfounded established founder founders cofounder cofounders \
    headquarters headoffice hq ceo founderandceo cofounderandceo founderceo cofounderceo cfo \
    keypeople employees numberofemployees revenue netincome totalfunding totalraised valuation \
    fundinground employeerange investors keyinvestors products brands competitors";

#[derive(Debug, Clone)]
pub(crate) struct Item {
    /// As written, such as "Valuation ($B)".
    pub label: String,
    /// The label in lower case, without separators or what it has in brackets.
    pub key: String,
    pub value: String,
    pub span: Span,
}

impl Item {
    fn new(label: &str, value: &str, span: Span) -> Self {
        let key = plain(label.split('(').next().unwrap_or(label));
        Self { label: label.to_owned(), key, value: value.trim().to_owned(), span }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub span: Span,
    pub items: Vec<Item>,
}

impl Record {
    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter().find_map(|key| self.items.iter().find(|item| item.key == *key))
    }
}

/// The rows of each table under its header, and each JSON or YAML object.
pub(crate) fn records(document: &Reading) -> Vec<Record> {
    if matches!(document.kind, SourceType::Filing | SourceType::Transcript) || is_registry(document)
    {
        return Vec::new();
    }
    let mut found: Vec<Record> =
        document.tables().flat_map(|(_, table)| rows(table, document.text)).collect();
    for root in tree::trees(&document.entry.document) {
        found.extend(root.descendants().into_iter().filter_map(object));
    }
    found
}

/// The SEC's files have readers of their own.
pub(crate) fn is_registry(document: &Reading) -> bool {
    document.entry.document.format == Format::Json && document.opening(200).contains("\"cik\"")
}

fn rows(table: &Table, text: &str) -> Vec<Record> {
    let Some((header, body)) =
        table.rows.get(table.header_rows.max(1) - 1..).and_then(<[_]>::split_first)
    else {
        return Vec::new();
    };
    let names: std::collections::BTreeMap<u32, Item> = header
        .cells
        .iter()
        .map(|cell| (cell.column, Item::new(cell.span.of(text), "", cell.span)))
        .collect();
    let record = |row: &briefwire_schemas::Row| Record {
        span: row.span,
        items: row
            .cells
            .iter()
            .filter_map(|cell| {
                let name = names.get(&cell.column)?.clone();
                Some(Item { value: cell.span.of(text).to_owned(), span: cell.span, ..name })
            })
            .collect(),
    };
    body.iter().map(record).collect()
}

fn object(node: &Node) -> Option<Record> {
    let item = |child: &Node| {
        let value = flatten(child);
        (!child.key.is_empty() && !value.is_empty()).then(|| {
            // schema.org lists officers as employees with a job title.
            let title = child.scalar(&["jobtitle"]).filter(|_| child.key == "employee");
            Item::new(title.map_or(&child.key, |title| &title.value), &value, child.span)
        })
    };
    let items: Vec<Item> = node.children.iter().filter_map(item).collect();
    (items.len() > 1).then_some(Record { span: node.span, items })
}

/// A scalar, a named thing, a postal address, or a short list of those, as one text.
fn flatten(node: &Node) -> String {
    if let Some(city) = node.scalar(&["addresslocality", "city"]) {
        let region = node.scalar(&["addressregion", "state", "region", "country"]);
        return region
            .map_or(city.value.clone(), |region| format!("{}, {}", city.value, region.value));
    }
    if let Some(name) = node.scalar(&["name", "value"]) {
        return name.value.clone();
    }
    if (1..30).contains(&node.children.len())
        && node.children.iter().all(|item| item.key.is_empty())
    {
        return node.children.iter().map(flatten).collect::<Vec<_>>().join(", ");
    }
    node.value.clone()
}

/// A value that a source labels as the target's.
pub(crate) struct Labelled<'c, 'a> {
    pub document: &'c Reading<'a>,
    pub item: Item,
    /// Words that tie the value to the company or to its date.
    pub context: Option<Span>,
    pub date: Option<NaiveDate>,
}

impl Labelled<'_, '_> {
    pub fn evidence(&self) -> briefwire_schemas::Evidence {
        let context = self.context.map(|span| (briefwire_schemas::ContextRole::Heading, span));
        let mut evidence = self.document.evidence_with(self.item.span, context.as_slice());
        // An infobox has no header: the rows above a value are other values.
        if self.item.span.of(self.document.text).starts_with(&self.item.label) {
            evidence.context.retain(|quote| quote.role != briefwire_schemas::ContextRole::Header);
        }
        evidence
    }

    pub fn is(&self, keys: &[&str]) -> bool {
        keys.contains(&self.item.key.as_str())
    }

    /// Whether its label has a line for each round, person or year.
    fn is_repeated(&self) -> bool {
        self.is(&["fundinground", "keypeople", "employees"]) && self.item.value.contains(['(', ','])
    }
}

/// All labelled values about the target, those that a reader can see before those in markup.
pub(crate) fn labelled<'c, 'a>(corpus: &'c Corpus<'a>) -> Vec<Labelled<'c, 'a>> {
    let mut found = Vec::new();
    for document in &corpus.documents {
        let is_profile = matches!(
            document.kind,
            SourceType::Encyclopedia
                | SourceType::News
                | SourceType::CompanySite
                | SourceType::Internal
                | SourceType::Dataset
        );
        if document.about && is_profile {
            found.extend(on_page(document));
        } else if document.own && document.kind == SourceType::Filing {
            found.extend(on_page(document).into_iter().filter(is_corporate_data));
        }
        for record in records(document) {
            let name = record.get(&[
                "company",
                "companyname",
                "organization",
                "organizationname",
                "startup",
                "legalname",
                "name",
            ]);
            let Some(name) = name.filter(|name| corpus.is(&name.value)) else { continue };
            let in_table = !record.span.of(document.text).contains(['{', '\n']);
            found.extend(record.items.iter().map(|item| Labelled {
                document,
                item: Item { span: if in_table { record.span } else { item.span }, ..item.clone() },
                context: (!in_table).then_some(name.span),
                date: document.date,
            }));
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|value| {
        seen.insert((&value.document.entry.source.id, value.item.key.clone()))
            || value.is_repeated()
    });
    found
}

/// A report's own page of corporate data, as against its tables on subsidiaries and acquisitions.
fn is_corporate_data(value: &Labelled) -> bool {
    let above = before(value.document.text, value.item.span.0, 500);
    let headings =
        "corporate profile|corporate data|corporate information|company profile|company data";
    value.is(&[
        "founded",
        "established",
        "headquarters",
        "headoffice",
        "employees",
        "numberofemployees",
    ]) && above.lines().any(|line| line.opens_with(headings) && line.len() < 60)
}

/// "Label | value" rows, "Label: value" lines, and a label on the line above its value.
fn on_page<'c, 'a>(document: &'c Reading<'a>) -> Vec<Labelled<'c, 'a>> {
    let text = document.text;
    let is_label =
        |words: &str| words.len() < 30 && is_among(&Item::new(words, "", Span(0, 0)).key, LABELS);
    let is_long_list = |line: &str| line.opens_with("founders:|investors:|funding round:");
    let blocks = &document.entry.document.blocks;
    let mut dated: Option<(NaiveDate, Span)> = None;
    let mut found = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let body = block.span.of(text);
        let mut pairs: Vec<(&str, &str)> = Vec::new();
        match &block.kind {
            BlockKind::Table(table) => {
                pairs.extend(table.rows.iter().filter_map(|row| match row.cells.as_slice() {
                    [name, value] => Some((name.span.of(text), value.span.of(text))),
                    _ => None,
                }))
            }
            BlockKind::Json | BlockKind::Yaml => {}
            _ if body.len() > 200 && !is_long_list(body) => {}
            _ => {
                if body.len() < 60 && body.has("as of") {
                    dated =
                        stated::period(body).and_then(stated::day).map(|date| (date, block.span));
                }
                let below = blocks.get(index + 1).map(|next| next.span.of(text));
                pairs.extend(
                    body.split_once(": ")
                        .or(below.filter(|value| value.len() < 120).map(|value| (body, value))),
                );
            }
        }
        found.extend(
            pairs.into_iter().filter(|(name, value)| is_label(name) && !is_label(value)).map(
                |(name, value)| {
                    let span = Span(span_in(text, name).0, span_in(text, value).1);
                    Labelled {
                        document,
                        item: Item::new(name, value, span),
                        context: dated.map(|(_, span)| span),
                        date: dated.map(|(date, _)| date).or(document.date),
                    }
                },
            ),
        );
    }
    found
}
