//! Reported figures. Each reader proposes them; this module keeps the best witness of each.

mod columns;
mod company_facts;
mod guidance;
mod header;
mod labels;
mod long_view;
mod segments;
mod spoken;
mod statements;
mod xbrl;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use briefwire_schemas::{Evidence, Field, SourceType, Topic};
use briefwire_text::period::Period;
use briefwire_text::quantity::format_money;
use chrono::NaiveDate;

use crate::dates::order;
use crate::draft::{Draft, Value};
use crate::reading::Corpus;

const YEARS_SHOWN: i32 = 4;
/// Of revenue and net income, where the run has fetched the SEC's whole record of them.
const YEARS_OF_RECORD: i32 = 10;
/// Beyond this share, two sources' values for one period are a conflict that a reader must see.
const DISAGREEMENT: f64 = 0.1;

/// The strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Witness {
    Tagged,
    Statement,
    Registry,
    Management,
    Outsider,
}

#[derive(Debug, Clone)]
struct Figure {
    field: Field,
    period: Period,
    value: f64,
    currency: String,
    witness: Witness,
    end: Option<NaiveDate>,
    evidence: Evidence,
    speaker: Option<String>,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut all = Vec::new();
    let mut documents: Vec<_> = corpus.documents.iter().collect();
    documents.sort_by_key(|document| Reverse(document.date));
    for document in documents {
        all.extend(company_facts::figures(corpus, document));
        if document.own {
            all.extend(xbrl::inline(corpus, document));
        }
        let is_workbook = matches!(document.kind, SourceType::Dataset | SourceType::Internal)
            && corpus.names(&document.entry.source.title);
        if document.own || is_workbook {
            all.extend(statements::figures(corpus, document));
        }
        all.extend(spoken::figures(corpus, document));
    }
    all.extend(spoken::labelled(corpus));
    // The sort is stable and documents come newest first, so a restated figure wins.
    all.sort_by_key(|figure| figure.witness);
    let mut drafts = Vec::new();
    let (mut revenue, mut results) = (Vec::new(), Vec::new());
    let has_record = corpus.documents.iter().any(company_facts::is_fetched_record);
    for field in
        [Field::Revenue, Field::NetIncome, Field::OperatingIncome, Field::OperatingCashFlow]
    {
        let is_long = has_record && matches!(field, Field::Revenue | Field::NetIncome);
        let years = if is_long { YEARS_OF_RECORD } else { YEARS_SHOWN };
        let kept = recent(corpus, all.iter().filter(|figure| figure.field == field), years);
        drafts.extend(kept.iter().map(|figure| figure.draft()));
        match field {
            Field::Revenue => revenue = kept,
            Field::NetIncome => results = kept,
            _ => {}
        }
    }
    let cash = all.iter().filter(|figure| figure.field == Field::Cash);
    drafts.extend(cash.min_by_key(|figure| Reverse(figure.end)).map(Figure::draft));
    if has_record {
        drafts.extend(long_view::drafts(corpus, &revenue, &results));
    }
    drafts.extend(segments::drafts(corpus, &revenue));
    drafts.extend(guidance::drafts(corpus));
    drafts
}

/// The last years, and the latest quarter or half with the same one a year before.
fn recent<'f>(
    corpus: &Corpus,
    figures: impl Iterator<Item = &'f Figure>,
    years: i32,
) -> Vec<&'f Figure> {
    let mut by_period: BTreeMap<Reverse<(i32, u8)>, Vec<&Figure>> = BTreeMap::new();
    for figure in figures {
        let kept = by_period.entry(Reverse(order(&figure.period))).or_default();
        if kept.is_empty() || matches!(kept.as_slice(), [best] if figure.disputes(best, corpus)) {
            kept.push(figure);
        }
    }
    let periods = || by_period.keys().map(|period| period.0);
    let last_year = periods().find(|(_, quarter)| *quarter == 5).map(|(year, _)| year);
    let latest = periods().find(|period| {
        period.1 < 5 && Some((period.0, period.1)) >= last_year.map(|year| (year, 4))
    });
    let half = periods().find(|(year, part)| {
        *part == 6 && Some(*year) > last_year && latest.is_none_or(|latest| latest < (*year, 2))
    });
    let is_shown = |(year, quarter): (i32, u8)| match quarter {
        5 => last_year.is_some_and(|last| last - year < years),
        6 => half.is_some_and(|half| half.0 - year <= 1),
        _ => latest.is_some_and(|latest| latest.1 == quarter && latest.0 - year <= 1),
    };
    let mut shown: Vec<_> = by_period.iter().filter(|(period, _)| is_shown(period.0)).collect();
    shown.sort_by_key(|(period, _)| period.0.1 != 5);
    shown.into_iter().flat_map(|(_, figures)| figures.iter().copied()).collect()
}

impl Figure {
    /// The company's own later figure is a restatement of its earlier one, and no rival to it.
    fn disputes(&self, best: &Self, corpus: &Corpus) -> bool {
        let document = |figure: &Self| {
            corpus.documents.iter().find(|it| it.entry.source.id == figure.evidence.source)
        };
        let is_far = (self.value - best.value).abs() > DISAGREEMENT * best.value.abs();
        if !is_far || self.currency != best.currency {
            return false;
        }
        let Some((own, other)) = document(self).zip(document(best)) else { return false };
        let is_apart = self.evidence.source != best.evidence.source;
        (self.witness == Witness::Outsider && (is_apart || best.witness != Witness::Outsider))
            || (own.kind == SourceType::Internal) != (other.kind == SourceType::Internal)
            || (is_apart && self.witness == best.witness && own.date == other.date)
    }

    fn draft(&self) -> Draft {
        let loss = self.value < 0.0;
        let (topic, subject) = match self.field {
            Field::NetIncome if loss => (Topic::Profitability, "The net loss was"),
            Field::NetIncome => (Topic::Profitability, "Net income was"),
            Field::OperatingIncome if loss => (Topic::Profitability, "The operating loss was"),
            Field::OperatingIncome => (Topic::Profitability, "Operating income was"),
            Field::OperatingCashFlow if loss => {
                (Topic::FinancialHealthSignals, "Operating cash flow was negative")
            }
            Field::OperatingCashFlow => (Topic::FinancialHealthSignals, "Operating cash flow was"),
            Field::Cash => (Topic::FinancialHealthSignals, "Cash and cash equivalents were"),
            _ => (Topic::Revenue, "Revenue was"),
        };
        let amount = format_money(self.value.abs(), &self.currency);
        let when = match self.period {
            Period::Date(date) => format!("on {}", date.format("%-d %B %Y")),
            _ => format!("in {}", self.period.words()),
        };
        let (hedge, basis) = match self.witness {
            Witness::Outsider => (", according to a third party", "third-party report"),
            _ => ("", "reported"),
        };
        Draft::new(topic, format!("{subject} {amount} {when}{hedge}."), self.evidence.clone())
            .fact(
                Value::money(self.field, self.value, &self.currency)
                    .period(Some(&self.period))
                    .basis(basis),
            )
            .dated(self.end)
            .speaker(self.speaker.as_deref())
    }
}
