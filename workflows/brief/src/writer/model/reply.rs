//! What the model answers with. Field order is writing order: claims come before the text.

use briefwire_domain::{Calculation, ClaimId, Paragraph, Part, Sentence, SentenceKind};
use briefwire_text::quantity;
use briefwire_writing::wording::{UNKNOWN, blank, stopped};
use briefwire_writing::workings::Workings;
use schemars::JsonSchema;
use serde::Deserialize;

use super::table::in_place;
use crate::writer::confidence::Confidence;

const MOST_ROWS: usize = 8;
const MOST_COLUMNS: usize = 5;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefSection {
    pub paragraphs: Vec<SectionParagraph>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SectionParagraph {
    pub sentences: Vec<CitedSentence>,
    /// Printed after the paragraph.
    #[serde(default)]
    pub table: Option<Table>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The first heads the labels.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub label: String,
    pub cells: Vec<CitedSentence>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefVerdict {
    #[serde(default)]
    pub changed_lately: Vec<CitedSentence>,
    /// Three to five, the most consequential first.
    pub implications: Vec<Implication>,
    /// One sentence, or none.
    pub would_change_our_view: Vec<CitedSentence>,
    #[serde(default)]
    pub we_do_not_know: Vec<CitedSentence>,
    /// Three to five sentences. The first rates the threat low, moderate or high.
    pub summary: Vec<CitedSentence>,
    #[serde(default)]
    pub confidence: Option<Confidence>,
    #[serde(default)]
    pub key_figures: Option<Table>,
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
    // A description here would be sent once for each place that a sentence can stand.
    pub claims: Vec<String>,
    pub kind: Kind,
    #[serde(default)]
    pub calculation: Option<Arithmetic>,
    pub text: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arithmetic {
    pub formulas: Vec<String>,
    #[serde(default)]
    pub assumptions: Vec<String>,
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

impl Arithmetic {
    /// The appendix prints assumptions, so only those that give a formula a number are kept.
    fn into_calculation(self) -> Option<Calculation> {
        let Self { formulas, mut assumptions } = self;
        let digits = formulas.join(" ").replace(',', "");
        let numbers = digits.split(|c: char| !c.is_ascii_digit() && c != '.');
        let operands: Vec<f64> = numbers.filter_map(|number| number.parse().ok()).collect();
        let is_used = |value: f64| {
            operands.iter().any(|n| *n == value.abs() || (n * 100.0 - value.abs()).abs() < 1e-9)
        };
        assumptions.retain(|assumption| {
            let figures = quantity::find(assumption);
            !figures.is_empty() && figures.iter().all(|figure| is_used(figure.value))
        });
        (!formulas.is_empty()).then_some(Calculation { formulas, assumptions })
    }
}

impl CitedSentence {
    /// None for a sentence with no words.
    pub fn into_sentence(self, workings: &Workings) -> Option<Sentence> {
        let sentence = self.into_words(workings, stopped)?;
        Some(Sentence { text: stopped(&sentence.text), ..sentence })
    }

    /// `in_full` makes the text a statement that can stand alone as the claim of a calculation.
    fn into_words(self, workings: &Workings, in_full: impl Fn(&str) -> String) -> Option<Sentence> {
        let text = without_marks(&self.text);
        if !text.contains(char::is_alphanumeric) {
            return None;
        }
        let mut claims: Vec<ClaimId> = Vec::new();
        let ids = self.claims.iter().map(|id| id.parse::<ClaimId>());
        for id in ids.flatten().filter(|id| !id.has_letter(ClaimId::WRITER)) {
            if !claims.contains(&id) {
                claims.push(id);
            }
        }
        let calculation = self.calculation.and_then(Arithmetic::into_calculation);
        let kind = match self.kind {
            Kind::Fact if calculation.is_none() => SentenceKind::Fact,
            Kind::Fact | Kind::Calculated => SentenceKind::Calculated,
            Kind::Estimate => SentenceKind::Estimate,
            Kind::Inference => SentenceKind::Inference,
        };
        let own =
            calculation.map(|calculation| workings.add(&in_full(&text), &claims, calculation));
        claims.extend(own);
        Some(Sentence::new(kind, text, claims))
    }
}

impl Table {
    /// A row with the wrong number of cells would put figures under the wrong heading.
    fn into_part(self, workings: &Workings) -> Option<Part> {
        let columns: Vec<_> = self.columns.iter().map(|column| without_marks(column)).collect();
        let fitting = self.rows.into_iter().filter(|row| row.cells.len() + 1 == columns.len());
        let rows = fitting.take(MOST_ROWS).map(|row| {
            let label = without_marks(&row.label);
            let cells = row.cells.into_iter().zip(columns.iter().skip(1)).map(|(cell, column)| {
                cell.into_words(workings, |text| in_place(&label, column, text))
                    .unwrap_or_else(blank)
            });
            [Sentence::note(&label)].into_iter().chain(cells).collect()
        });
        let rows = rows.collect();
        (columns.len() <= MOST_COLUMNS).then_some(Part::Table { columns, rows })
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

fn sentences(cited: impl IntoIterator<Item = CitedSentence>, workings: &Workings) -> Vec<Sentence> {
    cited.into_iter().filter_map(|sentence| sentence.into_sentence(workings)).collect()
}

fn led(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    if let Some(first) = sentences.first_mut() {
        first.strong = first.kind == SentenceKind::Inference;
    }
    sentences
}

impl BriefSection {
    pub fn into_parts(self, workings: &Workings) -> Vec<Part> {
        let mut parts = Vec::new();
        for paragraph in self.paragraphs {
            let sentences = sentences(paragraph.sentences, workings);
            parts.push(Part::paragraph(if parts.is_empty() { led(sentences) } else { sentences }));
            parts.extend(paragraph.table.and_then(|table| table.into_part(workings)));
        }
        parts
    }
}

impl BriefVerdict {
    /// The summary's parts and the implications'.
    pub fn into_parts(self, workings: &Workings) -> [Vec<Part>; 2] {
        let items = self.implications.into_iter().map(|item| {
            let all = [item.headline].into_iter().chain(item.reasoning).chain([item.action]);
            Paragraph { sentences: led(sentences(all, workings)) }
        });
        let aside = |lead: &str, cited: Vec<CitedSentence>| {
            let lead = Sentence::note(lead).strong();
            Part::paragraph([lead].into_iter().chain(sentences(cited, workings)).collect())
        };
        let mut summary = vec![Part::paragraph(led(sentences(self.summary, workings)))];
        summary.extend(self.key_figures.and_then(|table| table.into_part(workings)));
        let implications = vec![
            aside("What changed lately.", self.changed_lately),
            Part::List { ordered: true, items: items.collect() },
            aside("What would change our view.", self.would_change_our_view),
            aside(UNKNOWN, self.we_do_not_know),
        ];
        [summary, implications]
    }
}
