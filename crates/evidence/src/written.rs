//! A person's own words as a source, so that they are quoted and checked like any other.

use briefwire_domain::{
    Block, BlockKind, Document, Format, Source, SourceId, SourceType, Span, sha256,
};

use crate::Entry;

impl Entry {
    /// Each paragraph is one line, and may have a heading over it.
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
        add(title, BlockKind::Heading { level: 1 });
        for (heading, paragraph) in paragraphs {
            heading.iter().for_each(|heading| add(heading, BlockKind::Heading { level: 2 }));
            add(paragraph, BlockKind::Paragraph);
        }
        let hash = sha256(&text);
        let source = Source {
            id: SourceId::of_text(&hash),
            name: name.to_owned(),
            url: None,
            title: title.to_owned(),
            source_type,
            // Ages are counted from the newest source, so today's date would make all others look old.
            published: None,
            sha256: hash.clone(),
            original_sha256: hash,
            our_company: false,
            currency: None,
            fetched: None,
        };
        let document = Document {
            format: Format::Text,
            blocks,
            text,
            title: Some(title.to_owned()),
            url: None,
            published: None,
            source_type,
            tagged: Vec::new(),
            warnings: Vec::new(),
        };
        Self { source, document }
    }
}
