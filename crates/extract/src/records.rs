//! Labelled values: rows of a data set, objects of a JSON file, infoboxes and profile pages.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{BlockKind, Cell, ContextRole, Evidence, Row, SourceType, Span, Table};
use briefwire_text::period::Period;
use briefwire_text::person::is_person;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{before, is_among, span_in};
use chrono::NaiveDate;

use crate::reading::{Corpus, Reading};
use crate::stated;
use crate::tree::{self, Node, plain};

/// The keys of the labels that a profile page or an infobox may have.
const LABELS: &str = "founded yearfounded established founder founders cofounder cofounders \
    headquarters headoffice hq ceo founderandceo cofounderandceo founderceo cofounderceo cfo \
    keypeople employees numberofemployees revenue netincome totalfunding totalraised valuation \
    fundinground employeerange investors keyinvestors products brands competitors";

const NAME_KEYS: &[&str] =
    &["company", "companyname", "organization", "organizationname", "startup", "legalname", "name"];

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

pub(crate) fn may_have(document: &Reading) -> bool {
    !matches!(document.kind, SourceType::Filing | SourceType::Transcript)
        && !document.entry.is_sec_record()
}

/// The rows of each table under its header, and each JSON or YAML object: one at a time, as a data set may be long.
pub(crate) fn records<'a>(document: &'a Reading) -> impl Iterator<Item = Record> + 'a {
    may_have(document).then_some(document).into_iter().flat_map(|document| {
        let objects =
            |root: Node| Vec::from_iter(root.descendants().into_iter().filter_map(object));
        let rows = document.tables().filter_map(|table| rows(table, document.text)).flatten();
        rows.chain(tree::trees(&document.entry.document).into_iter().flat_map(objects))
    })
}

fn rows<'a>(table: &'a Table, text: &'a str) -> Option<impl Iterator<Item = Record> + 'a> {
    let (header, body) = table.rows.get(table.header_rows.max(1) - 1..)?.split_first()?;
    let name = |cell: &Cell| (cell.column, Item::new(cell.span.of(text), "", cell.span));
    let names = BTreeMap::from_iter(header.cells.iter().map(name));
    Some(body.iter().map(move |row| {
        let item = |cell: &Cell| {
            let name = names.get(&cell.column)?.clone();
            Some(Item { value: cell.span.of(text).to_owned(), span: cell.span, ..name })
        };
        Record {
            span: row.span,
            items: row.cells_under(header, text).iter().filter_map(item).collect(),
        }
    }))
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
    let region = node.scalar(&["addressregion", "state", "region", "country"]);
    let is_list =
        (1..30).contains(&node.children.len()) && node.children.iter().all(|it| it.key.is_empty());
    match (node.scalar(&["addresslocality", "city"]), node.scalar(&["name", "value"]), region) {
        (Some(city), _, Some(region)) => format!("{}, {}", city.value, region.value),
        (Some(only), ..) | (_, Some(only), _) => only.value.clone(),
        _ if is_list => node.children.iter().map(flatten).collect::<Vec<_>>().join(", "),
        _ => node.value.clone(),
    }
}

/// A value that a source labels as the target's.
pub(crate) struct Labelled<'a> {
    pub document: &'a Reading<'a>,
    pub item: Item,
    /// Words that tie the value to the company or to its date.
    pub context: Option<Span>,
    pub date: Option<NaiveDate>,
}

impl Labelled<'_> {
    pub fn evidence(&self) -> Evidence {
        let mut evidence = self.document.evidence_under(self.item.span, self.context);
        // An infobox has no header: the rows above a value are other values.
        if self.item.span.of(self.document.text).starts_with(&self.item.label) {
            evidence.context.retain(|quote| quote.role != ContextRole::Header);
        }
        evidence
    }

    pub fn is(&self, keys: Phrases) -> bool {
        self.item.key.is(keys)
    }

    /// Whether its label has a line for each round, person or year.
    fn is_repeated(&self) -> bool {
        self.is("fundinground|keypeople|employees") && self.item.value.contains(['(', ','])
    }
}

/// All labelled values about the target, those that a reader can see before those in markup.
pub(crate) fn labelled<'a>(corpus: &'a Corpus) -> Vec<Labelled<'a>> {
    use SourceType::{CompanySite, Dataset, Encyclopedia, Internal, News};
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let mut is_new = |value: &Labelled<'a>| {
        seen.insert((&value.document.entry.source.id, value.item.key.clone()))
            || value.is_repeated()
    };
    for document in &corpus.documents {
        let is_profile =
            matches!(document.kind, Encyclopedia | News | CompanySite | Internal | Dataset);
        if document.kind == SourceType::Filing && document.own {
            found.extend(
                on_page(document).into_iter().filter(is_corporate_data).filter(&mut is_new),
            );
        } else if is_profile && document.about {
            found.extend(on_page(document).into_iter().filter(&mut is_new));
        }
        for record in records(document) {
            let Some(name) = record.get(NAME_KEYS).filter(|it| corpus.is(&it.value)) else {
                continue;
            };
            let in_table = !record.span.of(document.text).contains(['{', '\n']);
            let (context, date) = ((!in_table).then_some(name.span), document.date);
            let values = record.items.iter().map(|item| {
                let span = if in_table { record.span } else { item.span };
                Labelled { document, item: Item { span, ..item.clone() }, context, date }
            });
            found.extend(values.filter(&mut is_new));
        }
    }
    found
}

/// A report's own page of corporate data, as against its tables on subsidiaries and acquisitions.
fn is_corporate_data(value: &Labelled) -> bool {
    let above = before(value.document.text, value.item.span.0, 500);
    let headings =
        "corporate profile|corporate data|corporate information|company profile|company data";
    value.is("founded|established|headquarters|headoffice|employees|numberofemployees")
        && above.lines().any(|line| line.opens_with(headings) && line.len() < 60)
}

fn is_label(words: &str) -> bool {
    words.len() < 30 && is_among(&Item::new(words, "", Span(0, 0)).key, LABELS)
}

fn on_page<'a>(document: &'a Reading<'a>) -> Vec<Labelled<'a>> {
    let text = document.text;
    let mut dated: Option<(NaiveDate, Span)> = None;
    let mut found = Vec::new();
    for (index, block) in document.entry.document.blocks.iter().enumerate() {
        let body = block.span.of(text);
        if body.len() < 60 && body.has("as of") {
            dated = stated::period(body, document.order)
                .and_then(Period::day)
                .map(|date| (date, block.span));
        }
        for (label, value) in pairs(document, index) {
            if is_label(label) && !is_label(value) {
                let item = Item::new(label, value, covering(text, label, value));
                let (date, context) = dated.unzip();
                found.push(Labelled { document, item, context, date: date.or(document.date) });
            }
        }
    }
    found
}

/// From the first of two slices of `text` to the end of the other.
pub(crate) fn covering(text: &str, one: &str, other: &str) -> Span {
    let (one, other) = (span_in(text, one), span_in(text, other));
    Span(one.0.min(other.0), one.1.max(other.1))
}

/// What may be labels and their values in a block: "Label | value" rows, "Label: value", a label
/// over its value, or an about page's "240 Employees".
fn pairs<'a>(document: &Reading<'a>, index: usize) -> Vec<(&'a str, &'a str)> {
    let (text, blocks) = (document.text, &document.entry.document.blocks);
    let words = |index: usize| blocks.get(index).map_or("", |block| block.span.of(text));
    let (above, body, below) = (words(index.wrapping_sub(1)), words(index), words(index + 1));
    let is_value = |words: &str| words.len() < 12 && words.starts_with(char::is_numeric);
    let is_tile = |(value, label): &(&str, &str)| {
        is_value(value) && label.is("founded|employees") && document.entry.source.title.has("about")
    };
    // Cards and tiles have the name or number over its label. Between two numbers, a label has the
    // lower one only if the run opens with a label.
    let is_figure =
        |words: &str| words.len() < 60 && words.contains(char::is_numeric) && !words.ends_with('.');
    let opens_with_label = || {
        let mut labels = (index.saturating_sub(40)..=index).rev().step_by(2);
        labels
            .find(|at| !is_figure(words(at.wrapping_sub(1))))
            .is_some_and(|at| is_label(words(at)))
    };
    let is_stacked = (1..120).contains(&below.len())
        && !(document.own && is_person(above) && is_person(below))
        && !(is_figure(above) && is_figure(below) && (document.own || !opens_with_label()));
    match &blocks[index].kind {
        BlockKind::Table(table) => {
            // Tiles side by side put one's label beside another's number, and a number under it.
            let opens_with_figure = |at: usize| {
                let first = table.rows.get(at).and_then(|row| row.cells.first());
                first.is_some_and(|cell| cell.span.of(text).head(5).contains(char::is_numeric))
            };
            let pair = |(at, row): (usize, &Row)| match row.cells.as_slice() {
                [label, value]
                    if ![at.wrapping_sub(1), at + 1].into_iter().any(opens_with_figure) =>
                {
                    Some((label.span.of(text), value.span.of(text)))
                }
                _ => None,
            };
            table.rows.iter().enumerate().filter_map(pair).collect()
        }
        BlockKind::Json | BlockKind::Yaml | BlockKind::Logo { .. } => Vec::new(),
        _ if body.len() > 200 && !body.opens_with("founders:|investors:|funding round:") => {
            Vec::new()
        }
        _ => {
            let tile = body.split_once(' ').filter(is_tile).map(|(value, label)| (label, value));
            Vec::from_iter(body.split_once(": ").or(tile).or(is_stacked.then_some((body, below))))
        }
    }
}
