//! Plain phrases, and the places in a document where they are looked for.

use briefwire_domain::{Block, BlockKind, Document};

use crate::line::head;

/// In lower case, with single spaces for all punctuation.
pub type Phrases = &'static [&'static str];

/// Text reduced to its words, so that a phrase is found whatever its case and punctuation.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = String::from(" ");
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            words.push_str(word);
            words.push(' ');
        }
        words.make_ascii_lowercase();
        Self(words)
    }

    pub fn count(&self, phrases: Phrases) -> usize {
        phrases.iter().filter(|phrase| self.before(phrase).is_some()).count()
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        phrases.iter().any(|phrase| self.before(phrase).is_some())
    }

    /// The words before the first place where `phrase` stands.
    pub fn before(&self, phrase: &str) -> Option<&str> {
        let is_whole = |(at, _): &(usize, &str)| {
            self.0[..*at].ends_with(' ') && self.0[at + phrase.len()..].starts_with(' ')
        };
        self.0.match_indices(phrase).find(is_whole).map(|(at, _)| self.0[..at].trim())
    }

    pub fn starts_with(&self, phrases: Phrases) -> bool {
        let rest = |phrase| self.0[1..].strip_prefix(phrase);
        phrases.iter().any(|phrase| rest(*phrase).is_some_and(|rest| rest.starts_with(' ')))
    }

    pub fn ends_with(&self, phrases: Phrases) -> bool {
        let rest = |phrase| self.0.trim_end().strip_suffix(phrase);
        phrases.iter().any(|phrase| rest(*phrase).is_some_and(|rest| rest.ends_with(' ')))
    }

    pub fn is(&self, phrases: Phrases) -> bool {
        phrases.contains(&self.0.trim())
    }
}

/// The lines among the first `bytes` that are short enough to be a title, a label or a date.
pub fn short_lines(text: &str, bytes: usize) -> impl Iterator<Item = &str> + Clone {
    head(text, bytes).lines().filter(|line| (1..200).contains(&line.len()))
}

/// The text of every block that is not a table or raw data.
pub fn prose(document: &Document) -> impl Iterator<Item = &str> + Clone {
    let is_prose = |block: &&Block| {
        matches!(block.kind, BlockKind::Heading { .. } | BlockKind::Paragraph | BlockKind::ListItem)
    };
    document.blocks.iter().filter(is_prose).map(|block| block.span.of(&document.text))
}
