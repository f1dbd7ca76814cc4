//! One document as the readers of figures see it.

use std::cell::OnceCell;

use briefwire_domain::ContextRole::{Header, Heading, Period, Scale};
use briefwire_domain::{Field, Format, SourceType, Span, Target};
use briefwire_evidence::Entry;
use briefwire_tables::{Grid, Line, label};
use briefwire_text::prose::span_in;
use briefwire_text::quantity::{self, Quantity};
use rust_decimal::Decimal;

use super::found::{Found, Origin, Printed};
use super::phrase;
use super::vocabulary::Measure;
use crate::calendar::Dated;
use crate::reading::{Corpus, Reading};

pub(super) struct FigureSource<'a> {
    pub document: &'a Reading<'a>,
    pub text: &'a str,
    pub target: &'a Target,
    /// A workbook or data set on the company, whose tables need no title.
    pub is_data: bool,
    amounts: OnceCell<Vec<Quantity>>,
}

impl<'a> FigureSource<'a> {
    pub fn new(corpus: &Corpus<'a>, document: &'a Reading) -> Self {
        let is_data = is_data(document.entry)
            && (document.about || corpus.names(&document.entry.source.title));
        let amounts = OnceCell::new();
        Self { document, text: document.text, target: corpus.target, is_data, amounts }
    }

    /// The sums of money in its sentences.
    pub fn amounts(&self) -> &[Quantity] {
        self.amounts.get_or_init(|| {
            let sentences = self.document.sentences.iter().map(|sentence| sentence.text);
            let of_results = sentences.filter(|text| phrase::may_name_result(text));
            of_results.flat_map(|text| quantity::money(text, self.document.currency())).collect()
        })
    }

    /// The sum of `lines` in one column, with the words that give it its meaning.
    pub fn in_grid(
        &self,
        grid: &Grid,
        measure: &Measure,
        lines: &[usize],
        (column, dated): (usize, Dated),
        inherited: Option<Span>,
    ) -> Option<Found<'a>> {
        let lines = lines.iter().filter_map(|line| grid.lines.get(*line));
        let (lines, amounts): (Vec<_>, Vec<_>) =
            lines.filter_map(|it| Some((it, it.amount(column)?))).unzip();
        let (line, head) = (*lines.first()?, grid.columns.get(column)?);
        let units = grid.units(line, column, self.document.currency(), inherited).ok()?;
        let sum = amounts.iter().map(|amount| amount.value).reduce(Decimal::saturating_add)?;
        let has_signs = |it: &Line| it.amounts.iter().flatten().any(|it| it.value < Decimal::ZERO);
        let is_unsigned = line.label.is_negative && !has_signs(line);
        let signed = match measure.field {
            Field::CapitalExpenditure | Field::ResearchExpense | Field::Debt => sum.abs(),
            // Cash flows have their signs, so here the label and the amount disagree.
            Field::OperatingCashFlow if is_unsigned && grid.lines.iter().any(has_signs) => {
                return None;
            }
            // "Net loss 120" prints a loss without its sign.
            _ if is_unsigned => -sum,
            _ => sum,
        };
        let value = signed
            .checked_mul(units.scale.into())
            .filter(briefwire_text::quantity::is_an_amount)
            .filter(|it| !it.is_zero())?;

        let mut labels = Vec::from_iter(lines.iter().map(|line| label::shown(line.printed)));
        labels.dedup();
        labels.retain(|label| !label.is_empty());
        let label = if labels.is_empty() { measure.name.to_owned() } else { labels.join(" plus ") };
        let others = if self.is_data { Origin::Data } else { Origin::Outsider };
        let origin = if self.document.own { Origin::Statement } else { others };
        let (cell, quote) = (amounts[0].cell, amounts[0].row);
        let printed = Printed { value, currency: units.currency, cell, quote };
        let mut found = Found::new(self.document, origin, (measure.field, &label), dated, printed);
        (found.figure.cells, found.quotes) = amounts.iter().map(|it| (it.cell, it.row)).unzip();
        found.figure.scale = units.scale;
        found.last_digit = Decimal::new(1, sum.scale()).saturating_mul(units.scale.into());

        let (title, section) =
            (grid.caption.title.map(|it| it.span), line.section.as_ref().map(|it| it.1));
        let headings =
            [title, section, Some(span_in(self.text, line.printed))].map(|it| (Heading, it));
        let notes =
            [(Period, head.time_note), (Scale, units.scale_note), (Scale, units.currency_note)];
        let context = headings.into_iter().chain(head.heads.iter().map(|it| (Header, Some(*it))));
        found.context = context.chain(notes).filter_map(|(role, it)| Some((role, it?))).collect();
        Some(found)
    }
}

/// A workbook or a file of figures that was given.
pub(super) fn is_data(entry: &Entry) -> bool {
    matches!(entry.document.format, Format::Csv | Format::Xlsx)
        && !entry.source.our_company
        && !matches!(entry.source.source_type, SourceType::Reviews | SourceType::Jobs)
}
