//! Everything that a statement may draw on: the figures and periods of its evidence.

use std::fmt;

use briefwire_domain::{ContextRole, Evidence};
use briefwire_text::period::{Calendar, Period};
use chrono::NaiveDate;

use super::Checker;
use super::figure::Figure;

pub(super) struct Cited<'a> {
    pub checker: &'a Checker<'a>,
    /// What rejections call it.
    pub name: &'static str,
    pub calendar: Calendar,
    pub figures: Vec<Figure>,
    /// Things that code can count, such as the quotes themselves.
    pub counts: Vec<usize>,
    /// What an estimate's formulas give and assume.
    pub derived: Derived,
    /// The rows around the quoted ones.
    pub other_rows: Vec<String>,
    pub periods: Vec<Period>,
    /// The periods that its sources report on as a whole.
    pub reported: Vec<Period>,
    pub published: Vec<NaiveDate>,
}

/// The figures that an estimate may state beyond those of its claims.
#[derive(Default)]
pub(super) struct Derived {
    pub results: Vec<f64>,
    pub assumed: Vec<f64>,
}

impl fmt::Display for Cited<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl<'a> Cited<'a> {
    pub fn new(checker: &'a Checker<'a>, name: &'static str) -> Self {
        let target = checker.target;
        let calendar =
            Calendar::new(target.fiscal_year_end_month, target.names_fiscal_year_by_start);
        let (figures, counts, derived, other_rows, periods, reported, published) =
            Default::default();
        Self {
            checker,
            name,
            calendar,
            figures,
            counts,
            derived,
            other_rows,
            periods,
            reported,
            published,
        }
    }

    /// Whether `claimed` is the day, month or year in which a source was published.
    pub fn is_source_date(&self, claimed: Period) -> bool {
        matches!(claimed, Period::Date(_) | Period::Month(..) | Period::Year(_))
            && self.published.iter().any(|date| self.calendar.implies(Period::Date(*date), claimed))
    }
}

/// Whether a quote is raw JSON or YAML. A long text inside a string is prose.
pub(crate) fn is_data(evidence: &Evidence) -> bool {
    let is_key = |words: &str| pattern!(r#"^(?:"[^"]+"|[A-Za-z_][^\n|]*:)$"#).is_match(words);
    let mut headings = evidence.context.iter().filter(|part| part.role == ContextRole::Heading);
    let pair =
        pattern!(r#""[A-Za-z_@]+"\s*:|(?m)^\s*(?:[a-z][A-Za-z_]*|[A-Z]+_[A-Z_]+):(?: [^ \n]+)?$"#);
    let value = pattern!(r#"^(?:[^ ]+|[A-Za-z_ ]+:(?:\n[\s\S]*| [^ ]+))$"#);
    pair.is_match(&evidence.quote)
        || (headings.any(|it| is_key(&it.quote)) && value.is_match(&evidence.quote))
}
