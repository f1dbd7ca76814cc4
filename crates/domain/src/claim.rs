use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    ClaimId, Count, Figure, JudgeVerdict, SectionId, Sentence, SentenceKind, SourceId, Span, Topic,
};

/// One statement, with what it rests on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub id: ClaimId,
    pub section: SectionId,
    pub topic: Topic,
    pub kind: ClaimKind,
    pub text: String,
    /// From 0 to 1, computed by code.
    pub confidence: f64,
    pub evidence: Vec<Evidence>,
    pub based_on: Vec<ClaimId>,
    /// How an estimate was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// The arithmetic behind an estimate's figures, which the check repeats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calculation: Option<Calculation>,
    /// The judge's. A claim with none was made by code, or is from before there was a judge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Box<JudgeVerdict>>,
    /// A model's second opinion, which only claims from before there was a judge have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
    /// Who asserted it, where that is not the source's author.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// The date that it was true of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_of: Option<NaiveDate>,
    /// The figure that code read, and printed as the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub figure: Option<Box<Figure>>,
    /// The count that code made, and printed as the text. Its quotes are then only examples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<Box<Count>>,
}

impl Claim {
    /// A quoted fact. Its confidence is 0 until it has been checked.
    pub fn fact(
        id: ClaimId,
        topic: Topic,
        text: impl Into<String>,
        evidence: Vec<Evidence>,
    ) -> Self {
        Self {
            id,
            section: topic.section(),
            topic,
            kind: ClaimKind::Fact,
            text: text.into(),
            confidence: 0.0,
            evidence,
            based_on: Vec::new(),
            method: None,
            calculation: None,
            verdict: None,
            support: None,
            speaker: None,
            as_of: None,
            figure: None,
            count: None,
        }
    }

    /// Whether `text` is words of its quotes, or is mostly such words between quotation marks.
    pub fn is_quoted_by(&self, text: &str) -> bool {
        let marked = text.split_once('“').and_then(|(_, rest)| Some(rest.rsplit_once('”')?.0));
        let words = marked.filter(|it| it.len() * 3 >= text.len()).unwrap_or(text);
        let mut pieces = words.split('…').map(|it| it.trim_matches([' ', '.', ',', ';']));
        let is_quoted = |piece: &str| {
            piece.is_empty()
                || self
                    .evidence
                    .iter()
                    .any(|it| briefwire_text::prose::locate(piece, &it.quote).is_some())
        };
        !self.evidence.is_empty() && pieces.all(is_quoted)
    }

    /// Its own words, citing itself.
    pub fn sentence(&self) -> Sentence {
        let kind = match self.kind {
            ClaimKind::Fact => SentenceKind::Fact,
            ClaimKind::Estimate => SentenceKind::Estimate,
            ClaimKind::Inference => SentenceKind::Inference,
        };
        Sentence::new(kind, &self.text, vec![self.id.clone()])
    }

    /// A judgement that rests on other claims.
    pub fn inference(
        id: ClaimId,
        topic: Topic,
        text: impl Into<String>,
        based_on: Vec<ClaimId>,
    ) -> Self {
        Self { kind: ClaimKind::Inference, based_on, ..Self::fact(id, topic, text, Vec::new()) }
    }

    /// Figures that follow from other claims. Its method is its calculation, in words.
    pub fn calculated(
        id: ClaimId,
        topic: Topic,
        text: impl Into<String>,
        based_on: Vec<ClaimId>,
        calculation: Calculation,
    ) -> Self {
        Self {
            kind: ClaimKind::Estimate,
            method: Some(calculation.to_string()),
            calculation: Some(calculation),
            ..Self::inference(id, topic, text, based_on)
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    Supported,
    /// The model could not be asked, or gave no answer.
    Unchecked,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Calculation {
    /// One for each new figure: plain numbers in base units, with + - * / ^ and brackets.
    pub formulas: Vec<String>,
    /// Each number in the formulas that no cited claim gives, followed by what it counts.
    pub assumptions: Vec<String>,
}

impl std::fmt::Display for Calculation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.formulas.join("; ").replace('*', "×"))?;
        if !self.assumptions.is_empty() {
            write!(f, ", assuming {}", self.assumptions.join(" and "))?;
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    /// Has evidence.
    Fact,
    /// Has `based_on` and states its method.
    Estimate,
    /// Has `based_on`.
    Inference,
}

/// Words of a source, exactly as its stored text has them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub source: SourceId,
    pub quote: String,
    /// Where the quote stands in the source's text.
    pub span: Span,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// Further words of the same source that give the quote its meaning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<ContextQuote>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ContextQuote {
    pub role: ContextRole,
    pub quote: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ContextRole {
    /// A table's header row.
    Header,
    /// Such as "in millions", or a file's currency.
    Scale,
    /// A heading, caption or the key that the quote stands under.
    Heading,
    /// What says which period the quote speaks of, such as a call's title.
    Period,
    /// Who is speaking.
    Speaker,
}

/// A claim's value in a form that programs can compare.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub field: Field,
    /// The segment, subsidiary or plan; none for the group's own figure or officer.
    pub qualifier: Option<String>,
    /// Which part of the company it is of.
    #[serde(default)]
    pub scope: Option<FactScope>,
    /// As the document prints it, such as "Net sales".
    #[serde(default)]
    pub label: Option<String>,
    pub value: FactValue,
    /// For money, an ISO 4217 code.
    pub unit: Option<String>,
    /// What a price is paid for, such as `user/month`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per: Option<String>,
    /// `FY2024`, `FY2024-Q2`, or an ISO date, month or year.
    pub period: Option<String>,
    /// Whether this is the newest value of its field and qualifier.
    pub current: bool,
    pub claim: ClaimId,
    /// Such as "reported", "constant currency" or "list price".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<String>,
}

impl Fact {
    /// A value with nothing else known of it.
    pub fn new(field: Field, value: FactValue, claim: ClaimId) -> Self {
        Self {
            field,
            qualifier: None,
            scope: None,
            label: None,
            value,
            unit: None,
            per: None,
            period: None,
            current: false,
            claim,
            basis: None,
        }
    }

    /// The ISO code, if it is money.
    pub fn currency(&self) -> Option<&str> {
        let code = self.unit.as_deref()?.split('/').next()?;
        briefwire_text::currency::is_code(code).then_some(code)
    }

    /// Takes `USD` or `USD/user/month`.
    pub fn with_unit(self, unit: &str) -> Self {
        let (unit, per) =
            unit.split_once('/').map_or((unit, None), |(unit, per)| (unit, Some(per)));
        Self { unit: Some(unit.to_owned()), per: per.map(str::to_owned), ..self }
    }

    /// `USD/user/month`: values compare only if this is the same. Format 1 first kept it in `unit`.
    pub fn full_unit(&self) -> Option<String> {
        let unit = self.unit.as_ref()?;
        Some(self.per.as_ref().map_or(unit.clone(), |per| format!("{unit}/{per}")))
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum FactScope {
    Group,
    ParentCompany,
    Segment,
    Subsidiary,
}

/// A number is signed and in base units.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum FactValue {
    Number(f64),
    Text(String),
}

impl FactValue {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Text(text) => Some(text),
        }
    }
}

impl Serialize for FactValue {
    /// Whole numbers have no fraction, so that a year reads 1993 and not 1993.0.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(n) if n.fract() == 0.0 && n.abs() < 9e15 => {
                serializer.serialize_i64(*n as i64)
            }
            Self::Number(n) => serializer.serialize_f64(*n),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Revenue,
    NetIncome,
    OperatingIncome,
    GrossProfit,
    OperatingCashFlow,
    Cash,
    PretaxIncome,
    NetInterestIncome,
    Premiums,
    RentalIncome,
    ResearchExpense,
    CapitalExpenditure,
    Debt,
    TotalAssets,
    Equity,
    Deposits,
    Loans,
    SegmentRevenue,
    Arr,
    Guidance,
    Employees,
    Customers,
    Users,
    TotalFunding,
    FundingRound,
    Valuation,
    Investor,
    Founded,
    Headquarters,
    Ceo,
    Cfo,
    Founder,
    /// Another officer; the qualifier is the title.
    Executive,
    Director,
    Product,
    Price,
    Competitor,
    Acquisition,
    Rating,
    /// In a conflict between statements that hold no comparable value.
    Statement,
}

impl Field {
    /// A result for a period, as against a state at a date.
    pub fn is_flow(self) -> bool {
        use Field::*;
        matches!(
            self,
            Revenue
                | NetIncome
                | OperatingIncome
                | GrossProfit
                | OperatingCashFlow
                | PretaxIncome
                | NetInterestIncome
                | Premiums
                | RentalIncome
                | ResearchExpense
                | CapitalExpenditure
                | SegmentRevenue
                | Guidance
        )
    }

    /// A line of the balance sheet.
    pub fn is_balance(self) -> bool {
        use Field::*;
        matches!(self, Cash | Debt | TotalAssets | Equity | Deposits | Loans)
    }
}

/// Claims that disagree. All of them are kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conflict {
    pub field: Field,
    pub kind: ConflictKind,
    pub claims: Vec<ClaimId>,
    pub resolution: Resolution,
    /// Whether it bears on scale, funding or ownership.
    pub material: bool,
    /// The claim that stands, when the conflict is resolved.
    #[serde(default)]
    pub preferred: Option<ClaimId>,
    /// Both positions and why one stands, for a reader.
    pub note: String,
}

impl Conflict {
    /// Whether it was resolved against this claim.
    pub fn overrules(&self, id: &ClaimId) -> bool {
        self.resolution == Resolution::Resolved && self.disputes(id)
    }

    /// Whether it keeps this claim from being stated on its own: it is contested or overruled.
    pub fn disputes(&self, id: &ClaimId) -> bool {
        match self.resolution {
            Resolution::Contested => self.claims.contains(id),
            Resolution::Resolved => self.claims.contains(id) && self.preferred.as_ref() != Some(id),
            Resolution::BothValid => false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ConflictKind {
    Numeric,
    Temporal,
    Factual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    Resolved,
    BothValid,
    Contested,
}

/// Something that the brief cannot say, and why.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    pub section: SectionId,
    pub reason: String,
}

/// A claim or sentence that failed its check. It goes to the run's log, never into the brief.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RejectedClaim {
    pub text: String,
    pub reason: RejectionReason,
    /// What exactly was wrong, in words that a model can act on.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RejectionReason {
    UnknownSource,
    QuoteNotFound,
    /// It rests on no evidence, or on claims that do not stand.
    Ungrounded,
    Value,
    Scale,
    Sign,
    Period,
    /// It is another row's figure, or the reader's and not the target's.
    Subject,
    /// The evidence does not say it.
    #[serde(alias = "name")]
    Unsupported,
    /// The evidence says otherwise.
    #[serde(alias = "negation")]
    Contradicted,
    /// The judge gave no verdict on it.
    Unjudged,
}

impl RejectionReason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::UnknownSource => "unknown_source",
            Self::QuoteNotFound => "quote_not_found",
            Self::Ungrounded => "ungrounded",
            Self::Value => "value",
            Self::Scale => "scale",
            Self::Sign => "sign",
            Self::Period => "period",
            Self::Subject => "subject",
            Self::Contradicted => "contradicted",
            Self::Unjudged => "unjudged",
            Self::Unsupported => "unsupported",
        }
    }
}
