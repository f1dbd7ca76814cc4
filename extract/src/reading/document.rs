//! One document, cut into sentences.

use briefwire_evidence::Entry;
use briefwire_schemas::{BlockKind, ContextRole, Evidence, SourceType, Span, Table, Target};
use briefwire_text::prose;

use super::{Part, Reading, Sentence, UNDATED_AGE};
use crate::calendar;
use crate::pattern::{pattern, span_of};
use crate::voice::{is_about, is_own};
use briefwire_evidence::speaker::{self, Role, Turn};

impl<'a> Reading<'a> {
    pub(super) fn new(target: &'a Target, entry: &'a Entry) -> Self {
        let text = entry.document.text.as_str();
        let kind = entry.source.source_type;
        let own = is_own(target, entry);
        let turns = if kind == SourceType::Transcript { speaker::turns(text) } else { Vec::new() };
        let mut reading = Self {
            entry,
            target,
            text,
            kind,
            date: entry.source.published.or(entry.document.published),
            age: UNDATED_AGE,
            own,
            about: own || is_about(target, entry),
            superseded: false,
            is_annual_report: own
                && kind == SourceType::Filing
                && calendar::year_end(text).is_some(),
            turns,
            sentences: Vec::new(),
        };
        reading.sentences = reading.cut();
        reading
    }

    fn cut(&self) -> Vec<Sentence<'a>> {
        let mut sentences = Vec::new();
        let mut heading = "";
        let has_items =
            self.kind == SourceType::Filing && pattern!(r"(?im)^item\s+\d").is_match(self.text);
        let mut part = if has_items { Part::Other } else { Part::Business };
        let mut part_start = 0;
        for block in &self.entry.document.blocks {
            let body = block.span.of(self.text);
            if let Some(next) = part_from(body).filter(|next| has_items && *next != part) {
                (part, part_start) = (next, sentences.len());
            }
            match block.kind {
                // A home page sets its main sentence as a heading.
                BlockKind::Heading { .. }
                    if self.is_site() && body.len() > 60 && body.ends_with('.') =>
                {
                    sentences.extend(self.sentences_of(body, heading, part))
                }
                BlockKind::Heading { .. } => heading = body,
                BlockKind::Paragraph if reads_as_heading(body) => heading = body,
                BlockKind::Paragraph | BlockKind::ListItem => {
                    for line in body.lines() {
                        let numbered = self
                            .sentences_of(line, heading, part)
                            .into_iter()
                            .zip(sentences.len() - part_start..);
                        sentences.extend(
                            numbered.map(|(sentence, position)| Sentence { position, ..sentence }),
                        );
                    }
                }
                _ => {}
            }
        }
        sentences
    }

    fn sentences_of(&self, line: &'a str, heading: &'a str, part: Part) -> Vec<Sentence<'a>> {
        let start = span_of(line, self.text).0;
        let turn = self.turn_at(start);
        let speech = match turn {
            Some(turn) if turn.label.0 == start => line
                .get(turn.label.1 - start..)
                .unwrap_or_default()
                .trim_start_matches([')', ':', ' ']),
            _ => line,
        };
        let own = self.own
            && (self.turns.is_empty() || turn.is_some_and(|turn| turn.role == Role::Management));
        let speaker = turn.map(|turn| turn.name);
        prose::sentences(speech)
            .into_iter()
            .map(|span| span.of(speech))
            .filter(|text| !text.is_empty())
            .map(|text| Sentence {
                span: span_of(text, self.text),
                text,
                heading,
                speaker,
                own,
                part,
                position: 0,
            })
            .collect()
    }

    fn turn_at(&self, offset: usize) -> Option<&Turn<'a>> {
        let after = self.turns.partition_point(|turn| turn.label.0 <= offset);
        self.turns.get(after.checked_sub(1)?)
    }

    pub fn evidence(&self, span: Span) -> Evidence {
        self.entry.evidence(span)
    }

    /// Evidence with more context than the library adds by itself.
    pub fn evidence_with(&self, span: Span, context: &[(ContextRole, Span)]) -> Evidence {
        let mut evidence = self.evidence(span);
        for &(role, span) in context {
            let known =
                evidence.context.iter().any(|quote| quote.span == span && quote.role == role);
            if !known && span.0 < span.1 {
                evidence.context.push(self.entry.context(role, span));
            }
        }
        evidence
    }

    /// Each table with the index of its block.
    pub fn tables(&self) -> impl Iterator<Item = (usize, &'a Table)> + use<'a> {
        self.entry.document.blocks.iter().enumerate().filter_map(|(index, block)| {
            match &block.kind {
                BlockKind::Table(table) => Some((index, table)),
                _ => None,
            }
        })
    }

    /// The start of the text, where a document says what it is.
    pub fn opening(&self, bytes: usize) -> &'a str {
        self.text.get(..self.text.floor_char_boundary(bytes)).unwrap_or_default()
    }

    /// Who published it: its site, where that is not a store of files.
    pub fn outlet(&self) -> Option<String> {
        let url = url::Url::parse(self.entry.source.url.as_deref()?).ok()?;
        let host = url.host_str()?.trim_start_matches("www.");
        (!pattern!(r"github|archive\.org|amazonaws|cloudfront").is_match(host))
            .then(|| host.to_owned())
    }

    pub fn is_site(&self) -> bool {
        self.own && matches!(self.kind, SourceType::CompanySite | SourceType::Jobs)
    }
}

/// The part that an "Item" heading opens. A bare "Item 1" is a running header and opens none.
fn part_from(block: &str) -> Option<Part> {
    let title = pattern!(
        r"(?i)^(?:part i+\W+)?items?\s+\d+[a-c]?\b\W*(?:and \d\W*)?",
        r"(?P<title>[a-z].{4,140})"
    )
    .captures(block)?
    .name("title")?
    .as_str()
    .to_lowercase();
    Some(match title {
        _ if title.starts_with("business") || title.starts_with("information on the company") => {
            Part::Business
        }
        _ if title.starts_with("risk factors") => Part::RiskFactors,
        _ => Part::Other,
    })
}

/// Filings set their headings in bold rather than as headings.
fn reads_as_heading(text: &str) -> bool {
    text.len() < 60
        && pattern!(
            r"^[A-Z][A-Za-z’'&-]*(?:,? (?:[A-Z][A-Za-z’'&-]*|and|of|to|for|the|our",
            r"|about|&))*$"
        )
        .is_match(text)
}
