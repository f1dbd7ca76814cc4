//! The library as extractors see it: documents newest first, cut into sentences whose voice is known.

use std::cmp::Reverse;

use briefwire_evidence::{Entry, Library, names_target, text};
use briefwire_schemas::{BlockKind, ContextRole, Evidence, SourceType, Span, Table, Target};
use chrono::{Datelike, NaiveDate};

use crate::calendar::{self, Calendar};
use crate::dates;
use crate::pattern::{pattern, span_of};
use crate::transcript::{self, Turn};
use crate::voice::{is_about, is_own, is_target};

/// An undated page ranks behind the last year's documents and before older ones.
const UNDATED_AGE: i64 = 400;

pub(crate) struct Corpus<'a> {
    pub target: &'a Target,
    pub documents: Vec<Reading<'a>>,
    /// The year of the company's newest document.
    pub year: Option<i32>,
    pub calendar: Calendar,
}

pub(crate) struct Reading<'a> {
    pub entry: &'a Entry,
    pub text: &'a str,
    pub kind: SourceType,
    pub date: Option<NaiveDate>,
    /// Days older than the company's newest document.
    pub age: i64,
    /// The company wrote it.
    pub own: bool,
    /// The company is its subject, so that "the company" and bare labels mean the target.
    pub about: bool,
    /// An annual report that a newer one has replaced.
    pub superseded: bool,
    pub is_annual_report: bool,
    pub turns: Vec<Turn<'a>>,
    pub sentences: Vec<Sentence<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sentence<'a> {
    pub span: Span,
    pub text: &'a str,
    /// The nearest heading above it.
    pub heading: &'a str,
    pub speaker: Option<&'a str>,
    /// The company says it: not an analyst, the operator or a summary of a call.
    pub own: bool,
    pub part: Part,
    /// How many sentences stand before it in its part.
    pub position: usize,
}

/// The part of a filing. Any other document is all `Business`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Business,
    RiskFactors,
    Other,
}

impl<'a> Corpus<'a> {
    pub fn new(library: &'a Library) -> Self {
        let target = library.target();
        let mut documents: Vec<Reading<'a>> = library
            .entries()
            .iter()
            .filter(|entry| !entry.source.our_company)
            .map(|entry| Reading::new(target, entry))
            .collect();
        let newest_of =
            |own: bool| documents.iter().filter(|d| d.own || !own).filter_map(|d| d.date).max();
        let newest = newest_of(true).or_else(|| newest_of(false));
        for document in &mut documents {
            if let Some((newest, date)) = newest.zip(document.date) {
                document.age = (newest - date).num_days().max(0);
            }
        }
        documents.sort_by_key(|d| (d.age, Reverse(d.date), &d.entry.source.sha256));
        let mut reports: Vec<&mut Reading> =
            documents.iter_mut().filter(|document| document.is_annual_report).collect();
        reports.sort_by_key(|report| Reverse(calendar::year_end(report.text)));
        for report in reports.iter_mut().skip(1) {
            report.superseded = true;
        }
        let calendar = Calendar::new(target);
        let year = newest.map(|date| date.year()).or_else(|| documents.iter().filter(|d| d.about).filter_map(|d| dates::latest_year(d.text)).max());
        Self { target, documents, year, calendar }
    }

    pub fn name(&self) -> &'a str {
        &self.target.name
    }

    pub fn names(&self, text: &str) -> bool {
        names_target(self.target, text)
    }

    /// Whether `name` is the company's, with nothing but a legal form or "Labs" added.
    pub fn is(&self, name: &str) -> bool {
        is_target(self.target, name)
    }

    pub fn sentences(&self) -> impl Iterator<Item = (&Reading<'a>, &Sentence<'a>)> {
        self.documents.iter().flat_map(|d| d.sentences.iter().map(move |sentence| (d, sentence)))
    }

    pub fn own(&self) -> impl Iterator<Item = &Reading<'a>> {
        self.documents.iter().filter(|document| document.own)
    }

    /// Whether the sentence's paragraph has named the target by then: a profile page also carries
    /// teasers of stories about other companies.
    fn leads_up_to(&self, document: &Reading, sentence: &Sentence) -> bool {
        let start = document.text.floor_char_boundary(sentence.span.0.saturating_sub(1000));
        let before = Span(start, sentence.span.0).of(document.text);
        self.names(before.rsplit('\n').next().unwrap_or(before))
    }

    /// Whether its shares are traded.
    pub fn is_listed(&self) -> bool {
        let traded = pattern!(r"Traded as|publicly traded|went public|initial public offering|market capitali[sz]ation");
        self.target.ticker.is_some() || self.documents.iter().any(|document| document.is_annual_report || (document.about && document.kind == SourceType::Encyclopedia && traded.is_match(document.text)))
    }

    /// Whether `subject`, the words before a verb, is the target and no one else.
    pub fn is_subject(&self, document: &Reading, sentence: &Sentence, subject: &str) -> bool {
        let subject = subject.trim().trim_end_matches(',');
        let clause = subject.rsplit(", ").next().unwrap_or(subject);
        let time = pattern!(
            r"^(?:Today|Recently|(?:Last|This) (?:year|quarter|month|week)|(?:In|On|As of) (?:<MONTH> )?(?:fiscal )?\d{4}) "
        );
        let clause = time.find(clause).and_then(|time| clause.get(time.end()..)).unwrap_or(clause);
        let opening = subject.split([',', '(']).next().unwrap_or(subject).trim();
        match clause.to_lowercase().as_str() {
            "we" | "our" => sentence.own,
            "the company" | "the startup" | "the firm" => {
                sentence.own || (document.about && (document.kind == SourceType::Encyclopedia || self.leads_up_to(document, sentence)))
            }
            "it" => document.about && !document.own && document.kind != SourceType::Encyclopedia && self.leads_up_to(document, sentence),
            _ => {
                self.is(clause)
                    || self.is(subject)
                    || (self.is(opening) && is_aside(subject, opening))
            }
        }
    }
}

/// "Acme, a maker of anvils" and "Acme (NYSE: ACM)" still have Acme as their subject.
fn is_aside(subject: &str, opening: &str) -> bool {
    let rest = subject.strip_prefix(opening).unwrap_or_default();
    pattern!(r"^(?:,? Inc\.?)?(?: ?\([^()]*\))*(?:, (?:an?|the|which) [^;]*|,? (?:based|headquartered) in [^;]*)?$").is_match(rest)
}

impl<'a> Reading<'a> {
    fn new(target: &Target, entry: &'a Entry) -> Self {
        let text = entry.document.text.as_str();
        let kind = entry.source.source_type;
        let own = is_own(target, entry);
        let turns =
            if kind == SourceType::Transcript { transcript::turns(text) } else { Vec::new() };
        let mut reading = Self {
            entry,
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
        let own = self.own && (self.turns.is_empty() || turn.is_some_and(|turn| turn.management));
        let speaker = turn.map(|turn| turn.name);
        text::sentences(speech)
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
        r"(?i)^(?:part i+\W+)?items?\s+\d+[a-c]?\b\W*(?:and \d\W*)?(?P<title>[a-z].{4,140})"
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
            r"^[A-Z][A-Za-z’'&-]*(?:,? (?:[A-Z][A-Za-z’'&-]*|and|of|to|for|the|our|about|&))*$"
        )
        .is_match(text)
}

