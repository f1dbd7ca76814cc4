//! Everything that a statement may draw on: the figures, periods and words of its evidence.

use std::fmt;

use briefwire_domain::{ContextRole, Evidence};
use briefwire_text::period::{Calendar, Period};
use chrono::NaiveDate;

use super::Checker;
use super::figure::Figure;
use crate::target;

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
    /// The labels of the rows around the quoted ones.
    pub other_rows: Vec<String>,
    pub periods: Vec<Period>,
    pub published: Vec<NaiveDate>,
    /// The whole sentences that the quotes stand in, or the texts of cited claims.
    pub sentences: Vec<String>,
    /// Quotes and their context, a line each.
    pub wording: String,
    /// What may be named without being quoted: the target, the reader's firm and the sources.
    pub background: String,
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
        let mut background = target::names(target);
        background.extend(target.ticker.clone());
        let profiles = checker.sources.values().filter(|stored| stored.source.our_company);
        background.extend(profiles.map(|stored| stored.source.title.clone()));
        Self {
            checker,
            name,
            calendar: Calendar::new(
                target.fiscal_year_end_month,
                target.names_fiscal_year_by_start,
            ),
            figures: Vec::new(),
            counts: Vec::new(),
            derived: Derived::default(),
            other_rows: Vec::new(),
            periods: Vec::new(),
            published: Vec::new(),
            sentences: Vec::new(),
            wording: String::new(),
            background: background.join("\n"),
        }
    }

    pub fn states(&self, claimed: Period) -> bool {
        self.periods.iter().any(|stated| self.calendar.implies(*stated, claimed))
    }

    /// Whether `claimed` is the day, month or year in which a source was published.
    pub fn is_source_date(&self, claimed: Period) -> bool {
        matches!(claimed, Period::Date(_) | Period::Month(..) | Period::Year(_))
            && self.published.iter().any(|date| self.calendar.implies(Period::Date(*date), claimed))
    }
}

/// Whether a quote is raw JSON or YAML. A long text inside a string is prose.
pub(super) fn is_data(evidence: &Evidence) -> bool {
    let is_key = |words: &str| pattern!(r#"^(?:"[^"]+"|[A-Za-z_][^\n|]*:)$"#).is_match(words);
    let mut headings = evidence.context.iter().filter(|part| part.role == ContextRole::Heading);
    let pair =
        pattern!(r#""[A-Za-z_@]+"\s*:|(?m)^\s*(?:[a-z][A-Za-z_]*|[A-Z]+_[A-Z_]+):(?: [^ \n]+)?$"#);
    let value = pattern!(r#"^(?:[^ ]+|[A-Za-z_ ]+:(?:\n[\s\S]*| [^ ]+))$"#);
    pair.is_match(&evidence.quote)
        || (headings.any(|it| is_key(&it.quote)) && value.is_match(&evidence.quote))
}
