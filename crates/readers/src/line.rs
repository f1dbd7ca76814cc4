//! One line of text under construction.

use std::borrow::Cow;

use briefwire_domain::Span;
use unicode_normalization::char::compose;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// How much type stands out, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Face {
    #[default]
    Plain,
    /// Italic or underlined.
    Slanted,
    Bold,
}

/// NFC text with single spaces and no invisible characters, which keeps track of its tagged values.
#[derive(Debug, Clone, Default)]
pub struct Line {
    text: String,
    space_is_due: bool,
    /// The plainest of its letters and digits.
    face: Option<Face>,
    /// The index of a tagged fact, and where it shows in this line.
    pub marks: Vec<(usize, Span)>,
}

impl Line {
    pub fn new(text: &str) -> Self {
        let mut line = Self { text: String::with_capacity(text.len()), ..Self::default() };
        line.push(text, Face::Plain);
        line
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_bold(&self) -> bool {
        self.face() == Face::Bold
    }

    pub fn face(&self) -> Face {
        self.face.unwrap_or(Face::Bold)
    }

    /// The character that more text would touch.
    pub fn open_end(&self) -> Option<char> {
        self.text.chars().next_back().filter(|_| !self.space_is_due)
    }

    pub fn space(&mut self) {
        self.space_is_due = !self.text.is_empty();
    }

    pub fn push(&mut self, text: &str, face: Face) {
        for c in composed(text).chars() {
            if c.is_whitespace() {
                self.space();
            } else if !is_invisible(c) {
                if std::mem::take(&mut self.space_is_due) {
                    self.text.push(' ');
                }
                if c.is_alphanumeric() {
                    self.face = Some(self.face().min(face));
                }
                match c {
                    'ﬀ' => self.text.push_str("ff"),
                    'ﬁ' => self.text.push_str("fi"),
                    'ﬂ' => self.text.push_str("fl"),
                    'ﬃ' => self.text.push_str("ffi"),
                    'ﬄ' => self.text.push_str("ffl"),
                    // The bullets of the Symbol and Wingdings fonts.
                    '\u{f0b7}' | '\u{f0a7}' | '\u{f09f}' => self.text.push('•'),
                    _ if c.is_ascii() => self.text.push(c),
                    _ => self.push_composing(c),
                }
            }
        }
    }

    /// An accent may arrive apart from its letter, as a glyph or a run of its own.
    fn push_composing(&mut self, c: char) {
        let is_marked = self.marks.last().is_some_and(|(_, span)| span.1 == self.text.len());
        let last = self.text.chars().next_back().filter(|_| !is_marked);
        let letter = last.and_then(|last| compose(last, c));
        if letter.is_some() {
            self.text.pop();
        }
        self.text.push(letter.unwrap_or(c));
    }

    pub fn append(&mut self, joint: &str, other: Line) {
        if other.is_empty() {
            return;
        }
        if !self.is_empty() {
            self.text.push_str(joint);
        }
        let shift = self.text.len();
        let shifted = |(fact, span): (usize, Span)| (fact, Span(span.0 + shift, span.1 + shift));
        self.marks.extend(other.marks.into_iter().map(shifted));
        self.text.push_str(&other.text);
        self.face = self.face.into_iter().chain(other.face).min();
        self.space_is_due = false;
    }

    /// Removes the bytes `start..end`, which must lie on character boundaries.
    pub fn remove(&mut self, start: usize, end: usize) {
        self.text.replace_range(start..end, "");
        let moved = |at: usize| at - (at.clamp(start, end) - start);
        for (_, span) in &mut self.marks {
            *span = Span(moved(span.0), moved(span.1));
        }
    }

    /// Removes a leading bullet, and says whether there was one.
    pub fn strip_bullet(&mut self) -> bool {
        let length = bullet_length(&self.text);
        self.remove(0, length);
        length > 0
    }
}

/// The text in Unicode's composed form, NFC, which company names are in too.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

const BULLETS: [char; 11] = ['•', '●', '▪', '■', '◦', '○', '‣', '·', '∙', '➢', '►'];

pub fn bullet_length(text: &str) -> usize {
    let rest = match text.strip_prefix(BULLETS) {
        Some(rest) => rest.strip_prefix(' ').unwrap_or(rest),
        None => {
            text.strip_prefix(['-', '*', '–']).and_then(|it| it.strip_prefix(' ')).unwrap_or(text)
        }
    };
    text.len() - rest.len()
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// At most the first `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(bytes)).unwrap_or(text)
}

pub fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?', ':', '。'])
}

/// Starts with a lower-case word, unlike a name such as "eBay".
pub fn starts_lowercase(text: &str) -> bool {
    text.starts_with(char::is_lowercase) && !text.chars().nth(1).is_some_and(char::is_uppercase)
}

/// Whether raised text points to a footnote. Left in, it would read as part of a word or figure.
pub fn is_footnote_mark(text: &str) -> bool {
    pattern!(r"^(?:(?:[0-9]{{1,2}}|\((?:[0-9]{{1,2}}|[a-z])\)|\[[^\]]{{1,25}}\])[, ]*)+$")
        .is_match(text.trim())
}
