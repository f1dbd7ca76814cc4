//! What the model answers with. Field order is writing order: claims come before the text.

use briefwire_schemas::{ClaimId, Paragraph, Part, Sentence, SentenceKind};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::wording::stopped;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefSection {
    pub paragraphs: Vec<SectionParagraph>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SectionParagraph {
    pub sentences: Vec<CitedSentence>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefVerdict {
    /// Three to five, the most consequential first.
    pub implications: Vec<Implication>,
    /// One sentence, or none.
    pub would_change_our_view: Vec<CitedSentence>,
    /// Three to five sentences. The first rates the threat low, moderate or high.
    pub summary: Vec<CitedSentence>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Implication {
    pub headline: CitedSentence,
    /// The evidence, in one to three sentences.
    pub reasoning: Vec<CitedSentence>,
    pub action: CitedSentence,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SentenceRepairs {
    pub repairs: Vec<Repair>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    /// The number of the sentence that failed.
    pub number: usize,
    pub sentence: CitedSentence,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CitedSentence {
    /// The ids of the claims that it rests on: at least one.
    pub claims: Vec<String>,
    pub kind: Kind,
    /// One sentence of plain text.
    pub text: String,
}

// There is no kind for a note: notes go unchecked, so only code may write them.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Fact,
    Calculated,
    Estimate,
    Inference,
}

impl CitedSentence {
    /// None for a sentence with no words.
    pub fn into_sentence(self) -> Option<Sentence> {
        let kind = match self.kind {
            Kind::Fact => SentenceKind::Fact,
            Kind::Calculated => SentenceKind::Calculated,
            Kind::Estimate => SentenceKind::Estimate,
            Kind::Inference => SentenceKind::Inference,
        };
        let mut claims: Vec<ClaimId> = Vec::new();
        for id in self.claims.iter().filter_map(|id| id.trim_matches([' ', '[', ']']).parse().ok())
        {
            if !claims.contains(&id) {
                claims.push(id);
            }
        }
        let text = without_marks(&self.text);
        text.contains(char::is_alphanumeric).then(|| Sentence::new(kind, stopped(&text), claims))
    }
}

/// Models add bold and citation marks from habit. Code sets both.
fn without_marks(text: &str) -> String {
    let is_mark = |inside: &str| {
        inside.split(',').all(|id| {
            let digits = id.trim().trim_start_matches(|c: char| c.is_ascii_lowercase());
            (1..=3).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
        })
    };
    let text = text.replace("**", "");
    let mut pieces = text.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain = match piece.split_once(']') {
            Some((inside, rest)) if is_mark(inside) => format!("{}{rest}", plain.trim_end()),
            _ => format!("{plain}[{piece}"),
        };
    }
    plain
}

fn sentences(cited: impl IntoIterator<Item = CitedSentence>) -> Vec<Sentence> {
    cited.into_iter().filter_map(CitedSentence::into_sentence).collect()
}

fn led(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    if let Some(first) = sentences.first_mut() {
        first.strong = first.kind == SentenceKind::Inference;
    }
    sentences
}

impl BriefSection {
    pub fn into_parts(self) -> Vec<Part> {
        let mut paragraphs = self.paragraphs.into_iter().map(|p| sentences(p.sentences));
        paragraphs.next().map(led).into_iter().chain(paragraphs).map(Part::paragraph).collect()
    }
}

impl BriefVerdict {
    /// The summary's parts and the implications'.
    pub fn into_parts(self) -> [Vec<Part>; 2] {
        let items = self.implications.into_iter().map(|item| {
            let all = [item.headline].into_iter().chain(item.reasoning).chain([item.action]);
            Paragraph { sentences: led(sentences(all)) }
        });
        let mut view = vec![Sentence::note("What would change our view.").strong()];
        view.extend(sentences(self.would_change_our_view));
        [
            vec![Part::paragraph(led(sentences(self.summary)))],
            vec![Part::List { ordered: true, items: items.collect() }, Part::paragraph(view)],
        ]
    }
}
