//! Making an [`Entry`], from a document or from lines that no file holds.

use briefwire_domain::{
    Block, BlockKind, Document, Format, Source, SourceId, SourceType, Span, sha256,
};

use crate::Entry;

impl Entry {
    /// A source that is what its document says of itself. Its id comes from its text, so agents
    /// that each find one page give it the same id.
    pub fn new(name: &str, document: Document) -> Self {
        let hash = sha256(&document.text);
        let source = Source {
            id: SourceId::of_text(&hash),
            name: name.to_owned(),
            url: document.url.clone(),
            title: document.title.as_deref().unwrap_or(name).to_owned(),
            source_type: document.source_type,
            published: document.published,
            sha256: hash.clone(),
            original_sha256: hash,
            our_company: false,
            currency: None,
            fetched: None,
            percent_read: None,
        };
        Self { source, document }
    }

    /// Words that no file holds, such as a person's answers, so that they are quoted and checked
    /// like any other. Each paragraph is one line, and may have a heading over it.
    pub fn written(
        name: &str,
        title: &str,
        source_type: SourceType,
        paragraphs: &[(Option<String>, String)],
    ) -> Self {
        let (mut text, mut blocks) = (String::new(), Vec::new());
        let mut add = |line: &str, kind| {
            text += if text.is_empty() { "" } else { "\n\n" };
            let span = Span(text.len(), text.len() + line.len());
            blocks.push(Block { span, page: None, kind });
            text += line;
        };
        if !title.is_empty() {
            add(title, BlockKind::Heading { level: 1 });
        }
        for (heading, paragraph) in paragraphs {
            heading.iter().for_each(|heading| add(heading, BlockKind::Heading { level: 2 }));
            add(paragraph, BlockKind::Paragraph);
        }
        let document = Document {
            format: Format::Text,
            blocks,
            text,
            title: Some(if title.is_empty() { name } else { title }.to_owned()),
            url: None,
            // Ages are counted from the newest source, so today's date would make all others look old.
            published: None,
            source_type,
            tagged: Vec::new(),
            pages_by_ocr: 0,
            rotating: Vec::new(),
            warnings: Vec::new(),
        };
        Self::new(name, document)
    }
}
