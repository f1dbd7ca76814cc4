//! An amount that a company reported, with all that gives it its meaning.

use briefwire_text::period::Period;
use briefwire_text::quantity::nearest;
use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ClaimId, Fact, FactScope, FactValue, Field, Span};

/// Code reads it from a tag, a table or a plain sentence, and the check reads it there again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figure {
    pub measure: Field,
    /// As printed, such as "Net sales".
    pub label: String,
    pub scope: FactScope,
    /// The segment or subsidiary; none for the group.
    pub entity: Option<String>,
    /// A fiscal year, half or quarter. A balance, or a period of another length, has its last day.
    #[schemars(with = "String")]
    pub period: Period,
    /// The length of the period; none for a balance.
    pub months: Option<u32>,
    /// The last day of the period, where the document gives it.
    pub end: Option<NaiveDate>,
    /// Exact, signed and in base units.
    #[schemars(with = "String")]
    pub value: Decimal,
    /// An ISO 4217 code.
    pub currency: String,
    pub basis: Basis,
    /// The printed numbers that it is the sum of: one in each of its claim's first quotes.
    pub cells: Vec<Span>,
    /// What those numbers are multiplied by, such as 1000 under "in thousands".
    pub scale: u64,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Reported,
    /// It replaces what the company first reported.
    Restated,
    /// Not the company's own word.
    ThirdParty,
    BySegment,
    ByRegion,
    ByProduct,
}

impl Basis {
    /// As a fact has it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Reported => "reported",
            Self::Restated => "restated",
            Self::ThirdParty => "third-party report",
            Self::BySegment => "by segment",
            Self::ByRegion => "by region",
            Self::ByProduct => "by product",
        }
    }
}

impl Figure {
    /// The months of a period that is no year, half or quarter, such as a transition period.
    pub fn odd_length(&self) -> Option<u32> {
        self.months.filter(|_| matches!(self.period, Period::Date(_)))
    }

    /// A period of an odd length has that as its qualifier, so that nothing takes it for a year.
    pub fn fact(&self, claim: ClaimId) -> Fact {
        Fact {
            qualifier: self.entity.clone().or(self.odd_length().map(|it| format!("{it} months"))),
            scope: Some(self.scope),
            label: Some(self.label.clone()),
            unit: Some(self.currency.clone()),
            period: Some(self.period.to_string()),
            basis: Some(self.basis.words().to_owned()),
            ..Fact::new(self.measure, FactValue::Number(nearest(self.value)), claim)
        }
    }
}
