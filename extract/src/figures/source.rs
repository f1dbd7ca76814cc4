//! One document as the readers of figures see it.

use std::cell::OnceCell;

use briefwire_evidence::Entry;
use briefwire_schemas::{Basis, ContextRole, Field, Figure, Span, Target};
use briefwire_tables::{Grid, label};
use briefwire_text::prose::span_in;
use briefwire_text::quantity::Quantity;
use rust_decimal::Decimal;

use super::found::{self, Found, Witness};
use super::phrase;
use super::vocabulary::Measure;
use crate::calendar::{Calendar, Cover, Dated};
use crate::reading::{Corpus, Reading};

pub(super) struct FigureSource<'c, 'a> {
    pub document: &'c Reading<'a>,
    pub entry: &'a Entry,
    pub text: &'a str,
    pub target: &'a Target,
    pub calendar: Calendar,
    pub cover: Cover,
    pub is_own: bool,
    /// A workbook or data set on the company, whose tables need no title.
    pub is_data: bool,
    amounts: OnceCell<Vec<Quantity>>,
}

impl<'c, 'a> FigureSource<'c, 'a> {
    pub fn new(corpus: &Corpus<'a>, document: &'c Reading<'a>) -> Self {
        let is_data = super::is_data(document.entry)
            && (document.about || corpus.names(&document.entry.source.title));
        Self {
            document,
            entry: document.entry,
            text: document.text,
            target: corpus.target,
            calendar: corpus.calendar,
            // A workbook's first cells are its columns, and no title.
            cover: if is_data { Cover::default() } else { Cover::read(document.text) },
            is_own: document.own,
            is_data,
            amounts: OnceCell::new(),
        }
    }

    /// The sums of money in its sentences.
    pub fn amounts(&self) -> &[Quantity] {
        self.amounts.get_or_init(|| {
            let sentences = self.document.sentences.iter().map(|sentence| sentence.text);
            let of_results = sentences.filter(|text| phrase::may_name_result(text));
            of_results.flat_map(|text| phrase::amounts(text, self.entry)).collect()
        })
    }

    pub fn found(&self, figure: Figure, witness: Witness, quote: Span) -> Found {
        Found {
            reported: self.document.date.or(self.cover.ended.map(|(_, end)| end)),
            last_digit: Decimal::ONE,
            figure: Figure {
                basis: if witness == Witness::Outsider { Basis::ThirdParty } else { figure.basis },
                ..figure
            },
            witness,
            source: self.entry.source.id.clone(),
            quotes: vec![quote],
            context: Vec::new(),
            speaker: None,
        }
    }

    pub fn currency(&self) -> Option<&'a str> {
        self.entry.source.currency.as_deref()
    }

    /// The sum of `lines` in one column, with the words that give it its meaning.
    pub fn in_grid(
        &self,
        grid: &Grid,
        measure: &Measure,
        lines: &[usize],
        (column, dated): (usize, Dated),
        inherited: Option<Span>,
    ) -> Option<Found> {
        let lines = Vec::from_iter(
            lines
                .iter()
                .filter_map(|line| grid.lines.get(*line))
                .filter(|line| line.amount(column).is_some()),
        );
        let (line, amounts) =
            (*lines.first()?, Vec::from_iter(lines.iter().filter_map(|line| line.amount(column))));
        let units = grid.units(line, column, self.currency(), inherited).ok()?;
        let printed: Decimal =
            amounts.iter().map(|amount| amount.value).reduce(Decimal::saturating_add)?;
        let has_signs = line.amounts.iter().flatten().any(|amount| amount.value < Decimal::ZERO);
        let signed = match measure.field {
            Field::CapitalExpenditure | Field::ResearchExpense | Field::Debt => printed.abs(),
            // "Net loss 120" prints a loss without its sign.
            _ if line.label.is_negative && !has_signs => -printed,
            _ => printed,
        };

        let mut labels = Vec::from_iter(lines.iter().map(|line| label::shown(line.printed)));
        labels.dedup();
        labels.retain(|label| !label.is_empty());
        let label = if labels.is_empty() { measure.name.to_owned() } else { labels.join(" plus ") };
        let value = signed.checked_mul(units.scale.into()).filter(|it| !it.is_zero())?;
        let figure =
            found::figure(measure.field, &label, dated, value, units.currency, amounts[0].cell);
        let figure = Figure {
            cells: amounts.iter().map(|amount| amount.cell).collect(),
            scale: units.scale,
            ..figure
        };
        let witness = if self.is_data { Witness::Data } else { Witness::Outsider };
        let mut found = self.found(
            figure,
            if self.is_own { Witness::Statement } else { witness },
            amounts[0].row,
        );
        found.quotes = amounts.iter().map(|amount| amount.row).collect();
        found.last_digit = Decimal::new(1, printed.scale()).saturating_mul(units.scale.into());
        let head = grid.columns.get(column)?;
        let headings = [
            grid.caption.title.map(|title| title.span),
            line.section.as_ref().map(|it| it.1),
            Some(span_in(self.text, line.printed)),
        ];
        found.context = (headings.into_iter().flatten().map(|span| (ContextRole::Heading, span)))
            .chain(head.heads.iter().map(|span| (ContextRole::Header, *span)))
            .chain(head.time_note.map(|span| (ContextRole::Period, span)))
            .chain(
                [units.scale_note, units.currency_note]
                    .into_iter()
                    .flatten()
                    .map(|span| (ContextRole::Scale, span)),
            )
            .collect();
        Some(found)
    }
}
