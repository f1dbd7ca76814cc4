//! Text that is sure to fit its shape. PowerPoint does not shrink a text until it is edited, so the
//! fit is worked out here, from the widths of Arial and with room to spare.

use briefwire_domain::markdown::one_line;
use serde::Serialize;

use crate::shapes::{BODY_SIZE, Colour};

/// From one line to the next, and between paragraphs, as shares of the type's size.
pub const LINE: f64 = 1.22;
pub const SPACING: f64 = 0.5;
pub const INDENT: f64 = 13.0;
const SPARE_WIDTH: f64 = 1.04;
const SMALLEST: f64 = 10.0;
const LEFT_OUT: &str = "… more in the notes";

#[derive(Debug, Clone, Serialize)]
pub struct Text {
    pub size: f64,
    pub is_centred: bool,
    pub is_flush_right: bool,
    /// Vertically.
    pub is_in_middle: bool,
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Paragraph {
    pub is_bullet: bool,
    pub runs: Vec<Run>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Run {
    pub text: String,
    pub colour: Colour,
    pub is_bold: bool,
    /// Of the text's size.
    pub scale: f64,
}

/// One line, without what XML cannot hold.
pub fn clean(text: &str) -> String {
    one_line(text).replace(['\u{fffe}', '\u{ffff}'], "")
}

impl Run {
    pub fn plain(text: &str, colour: Colour) -> Self {
        let space = if text.starts_with(' ') { " " } else { "" };
        Self { text: format!("{space}{}", clean(text)), colour, is_bold: false, scale: 1.0 }
    }

    pub fn bold(text: &str, colour: Colour) -> Self {
        Self { is_bold: true, ..Self::plain(text, colour) }
    }

    pub fn small(text: &str, colour: Colour) -> Self {
        Self { scale: 0.8, ..Self::plain(text, colour) }
    }
}

impl From<Run> for Paragraph {
    fn from(run: Run) -> Self {
        Self { is_bullet: false, runs: vec![run] }
    }
}

/// In ems.
fn advance(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | '\'' | '’' | '‘' => 0.23,
        ' ' | '\u{a0}' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' | '[' | ']' | '|' => {
            0.28
        }
        'r' | '-' | '(' | ')' | '“' | '”' | '·' => 0.34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.5,
        'm' | 'M' | '%' => 0.89,
        'W' | '@' | '—' | '…' => 1.02,
        'w' | 'A'..='Z' | '&' => 0.74,
        _ if character.is_ascii() => 0.57,
        '\u{1f000}'..='\u{1faff}' | '\u{2300}'..='\u{2bff}' => 1.3,
        _ if is_wide(character) => 1.03,
        _ => 0.74,
    }
}

/// A line may break on either side of one.
fn is_wide(character: char) -> bool {
    character >= '\u{2e80}'
}

impl Paragraph {
    /// Drops the space that opens the first run.
    pub fn of(mut runs: Vec<Run>) -> Self {
        if let Some(first) = runs.first_mut() {
            first.text = first.text.trim_start().to_owned();
        }
        Self { is_bullet: false, runs }
    }

    fn lines(&self, size: f64, width: f64) -> usize {
        let room = (width - if self.is_bullet { INDENT } else { 0.0 }) / SPARE_WIDTH;
        let (mut lines, mut line, mut word) = (1, 0.0, 0.0);
        for run in &self.runs {
            for character in run.text.chars() {
                let weight = if run.is_bold && !is_wide(character) { 1.1 } else { 1.0 };
                let own = advance(character) * size * run.scale * weight;
                if line + own > room && character != ' ' {
                    // A word that is longer than a line breaks where the line ends.
                    (lines, line) = (lines + 1, if word < line { word } else { 0.0 });
                    word = line;
                }
                line += own;
                word = if character == ' ' || is_wide(character) { 0.0 } else { word + own };
            }
        }
        lines
    }

    pub fn height(&self, size: f64, width: f64) -> f64 {
        self.lines(size, width) as f64 * size * LINE
    }

    /// Cuts a tenth off its longest run. False if nothing is left to cut.
    fn shorten(&mut self) -> bool {
        let Some(run) = self.runs.iter_mut().max_by_key(|run| run.text.len()) else { return false };
        let count = run.text.chars().count();
        let kept: String = run.text.chars().take((count * 9 / 10).saturating_sub(1)).collect();
        run.text = format!("{}…", kept.trim_end());
        count > 1
    }
}

impl Text {
    pub fn new(paragraphs: impl IntoIterator<Item = impl Into<Paragraph>>) -> Self {
        let paragraphs = paragraphs.into_iter().map(Into::into).collect();
        Self {
            size: BODY_SIZE,
            is_centred: false,
            is_flush_right: false,
            is_in_middle: false,
            paragraphs,
        }
    }

    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn in_middle(self) -> Self {
        Self { is_in_middle: true, ..self }
    }

    pub fn flush_right(self) -> Self {
        Self { is_flush_right: true, ..self.in_middle() }
    }

    pub fn centred(self) -> Self {
        Self { is_centred: true, ..self.in_middle() }
    }

    pub fn height(&self, width: f64) -> f64 {
        let gaps = self.paragraphs.len().saturating_sub(1) as f64 * self.size * SPACING;
        gaps + self
            .paragraphs
            .iter()
            .map(|paragraph| paragraph.height(self.size, width))
            .sum::<f64>()
    }

    /// Smaller type first. Then its last paragraphs go, and last of all words.
    pub fn fitted(mut self, width: f64, height: f64) -> Self {
        let smallest = (self.size / 2.0).max(SMALLEST).min(self.size);
        let overflows = |text: &Self| text.height(width) > height + 0.01;
        while overflows(&self) && self.size > smallest {
            self.size -= 0.5;
        }
        let has_list = |text: &Self| text.paragraphs.iter().filter(|it| it.is_bullet).count() > 1;
        if overflows(&self) && has_list(&self) {
            let last = self.paragraphs.iter().flat_map(|it| &it.runs).next_back();
            let colour = last.map_or(Colour::Quiet, |run| run.colour);
            self.paragraphs.push(Run::plain(LEFT_OUT, colour).into());
            while overflows(&self) && has_list(&self) {
                self.paragraphs.remove(self.paragraphs.len() - 2);
            }
        }
        while overflows(&self) {
            let size = self.size;
            let tallest =
                self.paragraphs.iter_mut().max_by_key(|paragraph| paragraph.lines(size, width));
            if !tallest.is_some_and(|tallest| tallest.lines(size, width) > 1 && tallest.shorten()) {
                self.paragraphs.pop();
            }
        }
        self
    }
}
