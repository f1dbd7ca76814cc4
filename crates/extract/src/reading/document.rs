//! One document, cut into sentences.

use briefwire_domain::{BlockKind, ContextRole, Evidence, Format, SourceType, Span, Table, Target};
use briefwire_evidence::speaker::{Role, Turn};
use briefwire_evidence::{Entry, is_sheet_of_figures, is_target, speaker};
use briefwire_text::period::{Calendar, Order};
use briefwire_text::phrases::Words;
use briefwire_text::prose;
use briefwire_text::prose::span_in;

use super::{Reading, Sentence, UNDATED_AGE, terms};
use crate::calendar::Cover;

impl<'a> Reading<'a> {
    pub(super) fn new(target: &'a Target, entry: &'a Entry) -> Self {
        let text = entry.document.text.as_str();
        let kind = entry.source.source_type;
        let own = entry.speaks_for(target);
        // A file of data opens with its columns or keys, and not with a title.
        let is_data =
            matches!(entry.document.format, Format::Csv | Format::Xlsx) || entry.is_sec_record();
        let calendar =
            Calendar::new(target.fiscal_year_end_month, target.names_fiscal_year_by_start);
        let order = Order::of(text);
        let cover = Cover::read(if is_data { "" } else { text }, calendar, order);
        let year_end = (own && kind == SourceType::Filing).then(|| cover.year_end(text)).flatten();
        let turns = if kind == SourceType::Transcript { speaker::turns(text) } else { Vec::new() };
        let mut reading = Self {
            entry,
            text,
            kind,
            date: entry.source.published.or(entry.document.published),
            age: UNDATED_AGE,
            own,
            about: own || is_about(target, entry),
            superseded: false,
            is_annual_report: year_end.is_some(),
            year_end,
            cover,
            order,
            terms: if own { terms::of_the_group(target, text) } else { Vec::new() },
            turns,
            sentences: Vec::new(),
        };
        reading.sentences = reading.cut();
        reading
    }

    fn cut(&self) -> Vec<Sentence<'a>> {
        let mut sentences = Vec::new();
        let mut heading = "";
        for block in &self.entry.document.blocks {
            let body = block.span.of(self.text);
            let is_prose = match block.kind {
                // A home page sets its main sentence as a heading.
                BlockKind::Heading { .. } => {
                    self.is_site() && body.len() > 60 && body.ends_with('.')
                }
                BlockKind::Paragraph => !reads_as_heading(body),
                BlockKind::ListItem => true,
                // A call may be set with its speakers in a column of their own.
                BlockKind::Table(_) if !self.turns.is_empty() => true,
                _ => continue,
            };
            if is_prose {
                sentences.extend(body.lines().flat_map(|line| self.sentences_of(line, heading)));
            } else {
                heading = body;
            }
        }
        sentences
    }

    fn sentences_of(&self, line: &'a str, heading: &'a str) -> Vec<Sentence<'a>> {
        let start = span_in(self.text, line).0;
        let turn = self.turn_at(start);
        let label = turn.filter(|turn| turn.label.0 == start).map(|turn| turn.label.1 - start);
        let speech = label.map_or(line, |length| {
            line.get(length..).unwrap_or_default().trim_start_matches([')', ':', ' ', '|'])
        });
        let own = self.own
            && (self.turns.is_empty() || turn.is_some_and(|turn| turn.role == Role::Management));
        let speaker = turn.map(|turn| turn.name);
        let sentence = |span: Span| {
            let text = span.of(speech);
            Sentence { span: span_in(self.text, text), text, heading, speaker, own }
        };
        prose::sentences(speech).into_iter().map(sentence).collect()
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
        self.entry.add_context(&mut evidence, context.iter().copied());
        evidence
    }

    /// Evidence that also quotes a `heading` which ties it to the company or to its date.
    pub fn evidence_under(&self, span: Span, heading: Option<Span>) -> Evidence {
        self.evidence_with(span, heading.map(|it| (ContextRole::Heading, it)).as_slice())
    }

    pub fn tables(&self) -> impl Iterator<Item = &'a Table> + use<'a> {
        self.entry.document.blocks.iter().filter_map(|block| match &block.kind {
            BlockKind::Table(table) => Some(table),
            _ => None,
        })
    }

    /// The start of the text, where a document says what it is.
    pub fn opening(&self, bytes: usize) -> &'a str {
        self.text.head(bytes)
    }

    /// Who published it: its site, where that is not a store of files.
    pub fn outlet(&self) -> Option<String> {
        let url = url::Url::parse(self.entry.source.url.as_deref()?).ok()?;
        let host = url.host_str()?.trim_start_matches("www.");
        let is_store = host.has("github|githubusercontent|archive|amazonaws|cloudfront");
        (!is_store).then(|| host.to_owned())
    }

    pub fn is_site(&self) -> bool {
        self.own && matches!(self.kind, SourceType::CompanySite | SourceType::Jobs)
    }
}

/// A profile or encyclopedia page has the company's name, and no other, as its title.
fn is_about(target: &Target, Entry { source, document }: &Entry) -> bool {
    let title = document.title.as_deref().unwrap_or(&source.title);
    let ends = [" | ", " – ", " — ", " - ", ": ", " (", "?"].map(|end| title.find(end));
    let subject = title.head(ends.into_iter().flatten().min().unwrap_or(title.len()));
    let name = subject.past("what|is|about").short_of("profile|overview");
    let defined = document.text.head(200).lines().next().unwrap_or_default().until("(|is a|is an");
    is_target(target, name)
        || (source.source_type == SourceType::Encyclopedia && is_target(target, defined))
        || is_sheet_of_figures(target, source, &document.text)
}

/// Filings set their headings in bold rather than as headings.
fn reads_as_heading(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphabetic() || " ,’'&-".contains(letter);
    text.len() < 60 && text.is_titled() && text.chars().all(is_plain)
}
