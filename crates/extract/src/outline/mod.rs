//! Where each paragraph stands in its document: in which chapter, under what heading, how far down.

mod headings;

use briefwire_domain::{Block, BlockKind};
use briefwire_text::phrases::Words;
pub(crate) use headings::Subject;

use crate::reading::{Corpus, Reading, Sentence};

/// A paragraph, a list item, a table, or a heading that is a whole sentence.
pub(crate) struct Passage<'c> {
    pub document: &'c Reading<'c>,
    pub block: &'c Block,
    pub sentences: &'c [Sentence<'c>],
    /// What the form's item, or the report's part, is about.
    pub chapter: Option<Subject>,
    /// Of the last heading that is in the vocabulary.
    pub subject: Option<Subject>,
    /// How many passages stand between that heading and this one.
    pub place: usize,
    /// The nearest heading above it, known or not.
    pub heading: Option<&'c Block>,
    pub opens_section: bool,
}

impl<'c> Passage<'c> {
    pub fn text(&self) -> &'c str {
        self.block.span.of(self.document.text)
    }

    /// The nearest heading without its number.
    pub fn title(&self) -> &'c str {
        self.heading.map_or("", |heading| headings::title(heading.span.of(self.document.text)))
    }

    pub fn is_item(&self) -> bool {
        self.block.kind == BlockKind::ListItem
    }
}

/// The passages of each document that is not superseded: the annual report first, then the newest.
pub(crate) fn of<'c>(corpus: &'c Corpus) -> Vec<Vec<Passage<'c>>> {
    let mut documents: Vec<&Reading> = corpus.documents.iter().filter(|d| !d.superseded).collect();
    documents.sort_by_key(|document| (!document.own, !document.is_annual_report));
    documents.into_iter().map(|document| passages(corpus, document)).collect()
}

fn passages<'c>(corpus: &Corpus, document: &'c Reading<'c>) -> Vec<Passage<'c>> {
    let mut passages = Vec::new();
    let (mut chapter, mut subject, mut heading) = (None, None, None);
    let (mut start, mut opens_section, mut in_item) = (0, false, false);
    for block in &document.entry.document.blocks {
        let text = block.span.of(document.text);
        if !is_heading(block, text) {
            let from = document.sentences.partition_point(|s| s.span.0 < block.span.0);
            let to = document.sentences.partition_point(|s| s.span.0 < block.span.1);
            passages.push(Passage {
                document,
                block,
                sentences: document.sentences.get(from..to).unwrap_or_default(),
                chapter,
                subject,
                place: passages.len() - start,
                heading,
                opens_section: std::mem::take(&mut opens_section),
            });
            continue;
        }
        let is_about_us = text.after("about").is_some_and(|name| corpus.is(name));
        let named = if is_about_us { Some(Subject::Business) } else { headings::subject(text) };
        let is_item = text.opens_with("item|items");
        // A bare "Item 1" is a running header.
        if is_item && text.matches(char::is_alphabetic).count() < 9 {
            continue;
        }
        if is_item {
            (chapter, in_item) = (named.or(Some(Subject::Aside)), true);
        } else {
            chapter = next_chapter(chapter, named, text, in_item);
        }
        if named.is_some() || is_item {
            (subject, start) = (named, passages.len());
        }
        (heading, opens_section) = (Some(block), true);
    }
    passages
}

/// A form's item lasts until the next. In any other report, the headings tell where a part ends.
fn next_chapter(
    chapter: Option<Subject>,
    named: Option<Subject>,
    heading: &str,
    in_item: bool,
) -> Option<Subject> {
    use Subject::*;
    match (chapter, named) {
        _ if in_item => chapter,
        (Some(Risks), _) if heading.has("risk|risks|mitigation") => chapter,
        (Some(Accounts), Some(Business | Risks)) => chapter,
        (_, Some(Business | Risks | Review | Accounts)) => named,
        (Some(Risks), Some(_)) | (_, Some(Strategy)) => None,
        _ => chapter,
    }
}

/// Many filings set a heading as a short plain line, and a risk's whole sentence as a heading.
fn is_heading(block: &Block, text: &str) -> bool {
    match block.kind {
        BlockKind::Heading { .. } => {
            text.word_count() < 8 || text.is_titled() || text.opens_with("item|risks")
        }
        BlockKind::Paragraph if text.opens_with("item") => text.len() < 120 && text.is_titled(),
        BlockKind::Paragraph => {
            text.len() < 70 && text.ends_with(char::is_alphabetic) && text.is_titled()
        }
        _ => false,
    }
}
