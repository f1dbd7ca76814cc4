//! The text of a brief as data, so that each sentence can be checked and each format drawn from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ClaimId;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum SectionId {
    ExecutiveSummary,
    Product,
    Market,
    Financial,
    Team,
    Sentiment,
    Implications,
    Own1,
    Own2,
    Own3,
    Own4,
    Own5,
    Own6,
    Own7,
    Own8,
    Own9,
    Own10,
    Own11,
    Own12,
    Features,
    Introduction,
    ExternalEnvironment,
    FirmAnalysis,
    StrategicPosition,
    SynthesisAndTensions,
    Recommendations,
    Framework1,
    Framework2,
    Framework3,
    Framework4,
    Basis,
    KeyFindings,
    Comparison,
    Companies,
    Conflicts,
    Coverage,
    Appendix,
    ActionItems,
}

impl SectionId {
    /// Of a decision. Each is titled after its framework.
    pub const FRAMEWORKS: [Self; 4] =
        [Self::Framework1, Self::Framework2, Self::Framework3, Self::Framework4];

    /// Of a reader's template, which gives their titles.
    #[rustfmt::skip]
    pub const OWN: [Self; 12] = [
        Self::Own1, Self::Own2, Self::Own3, Self::Own4, Self::Own5, Self::Own6,
        Self::Own7, Self::Own8, Self::Own9, Self::Own10, Self::Own11, Self::Own12,
    ];

    /// Readers get the answer first, then what they have asked for, and then the detail.
    pub fn place(self) -> u8 {
        match self {
            Self::ExecutiveSummary | Self::KeyFindings => 0,
            Self::Implications | Self::Comparison => 1,
            Self::Features => 2,
            _ if self.is_asked_for() => 3,
            _ => 4,
        }
    }

    /// Whether a template asks for it.
    pub fn is_asked_for(self) -> bool {
        (Self::Own1..=Self::Features).contains(&self)
    }

    /// Those of a strategy report.
    pub const STRATEGY: [Self; 8] = [
        Self::ExecutiveSummary,
        Self::Introduction,
        Self::ExternalEnvironment,
        Self::FirmAnalysis,
        Self::StrategicPosition,
        Self::SynthesisAndTensions,
        Self::Recommendations,
        Self::Appendix,
    ];

    /// Those of a brief.
    pub const ALL: [Self; 8] = [
        Self::ExecutiveSummary,
        Self::Product,
        Self::Market,
        Self::Financial,
        Self::Team,
        Self::Sentiment,
        Self::Implications,
        Self::Appendix,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::ExecutiveSummary => "Executive Summary",
            Self::Product => "Product & Pricing Analysis",
            Self::Market => "Market Position & Go-to-Market",
            Self::Financial => "Financial Health & Trajectory",
            Self::Team => "Team & Leadership Assessment",
            Self::Sentiment => "Customer & Market Perception",
            Self::Implications => "Strategic Implications for Our Company",
            Self::Introduction => "Introduction",
            Self::ExternalEnvironment => "External Environment",
            Self::FirmAnalysis => "Firm Analysis",
            Self::StrategicPosition => "Strategic Position",
            Self::SynthesisAndTensions => "Synthesis and Tensions",
            Self::Recommendations => "Recommendations",
            Self::Framework1 | Self::Framework2 | Self::Framework3 | Self::Framework4 => {
                "Framework"
            }
            Self::Basis => "Basis",
            Self::KeyFindings => "KEY FINDINGS",
            Self::Comparison => "Comparison",
            Self::Companies => "The Companies",
            Self::Conflicts => "Conflicts for Review",
            Self::Coverage => "Coverage",
            Self::ActionItems => "ACTION ITEMS",
            Self::Appendix => "Appendix",
            Self::Features => "Features",
            _ => "Your Questions",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Section {
    pub id: SectionId,
    pub title: String,
    /// The parts as Markdown, with `[n]` citing the source `s<n>`.
    pub markdown: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Part {
    Heading {
        text: String,
    },
    Paragraph(Paragraph),
    List {
        ordered: bool,
        items: Vec<Paragraph>,
    },
    /// Each row has a cell for each column.
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<Sentence>>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Paragraph {
    pub sentences: Vec<Sentence>,
}

/// A sentence or a table cell: plain text, with no markup and no citation marks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sentence {
    pub text: String,
    pub kind: SentenceKind,
    pub claims: Vec<ClaimId>,
    /// Set in bold, as the lead of its paragraph.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strong: bool,
    /// A table's cell that shares its citation with no other.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cited_apart: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SentenceKind {
    /// Says what its claims say.
    Fact,
    /// States a figure that code derived from its claims.
    Calculated,
    /// States an estimate.
    Estimate,
    /// A judgement that rests on its claims.
    Inference,
    /// States a figure that nobody gave, or rests on one.
    Assumed,
    /// Written by code about the brief itself: a label, a gap, a conflict, a scale.
    Note,
}

impl SentenceKind {
    /// The word that marks the sentence for a reader.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Calculated => Some("calculated"),
            Self::Estimate => Some("estimate"),
            Self::Inference => Some("inference"),
            Self::Assumed => Some("assumption"),
            Self::Fact | Self::Note => None,
        }
    }
}

impl Sentence {
    pub fn new(kind: SentenceKind, text: impl Into<String>, claims: Vec<ClaimId>) -> Self {
        Self { text: text.into(), kind, claims, strong: false, cited_apart: false }
    }

    pub fn note(text: impl Into<String>) -> Self {
        Self::new(SentenceKind::Note, text, Vec::new())
    }

    /// Whether it says something of the world, and is no note of code's.
    pub fn is_statement(&self) -> bool {
        self.kind != SentenceKind::Note
    }

    pub fn strong(self) -> Self {
        Self { strong: true, ..self }
    }
}

impl Part {
    pub fn paragraph(sentences: Vec<Sentence>) -> Self {
        Self::Paragraph(Paragraph { sentences })
    }

    /// Every sentence and table cell, in reading order.
    pub fn sentences(&self) -> Vec<&Sentence> {
        match self {
            Self::Heading { .. } => Vec::new(),
            Self::Paragraph(paragraph) => paragraph.sentences.iter().collect(),
            Self::List { items, .. } => items.iter().flat_map(|item| &item.sentences).collect(),
            Self::Table { rows, .. } => rows.iter().flatten().collect(),
        }
    }

    pub fn sentences_mut(&mut self) -> Vec<&mut Sentence> {
        match self {
            Self::Heading { .. } => Vec::new(),
            Self::Paragraph(paragraph) => paragraph.sentences.iter_mut().collect(),
            Self::List { items, .. } => {
                items.iter_mut().flat_map(|item| &mut item.sentences).collect()
            }
            Self::Table { rows, .. } => rows.iter_mut().flatten().collect(),
        }
    }
}

impl Section {
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.parts.iter().flat_map(Part::sentences)
    }
}
