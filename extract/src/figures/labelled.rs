//! "Revenue | US$2.1 billion (2023)" in an infobox or a profile.

use briefwire_schemas::{ContextRole, Field, Span};
use briefwire_text::period::{Period, Time};
use briefwire_text::quantity::{self, Unit, exact};

use super::found::{self, Found, Witness};
use super::source::FigureSource;
use crate::calendar::Dated;
use crate::reading::Corpus;
use crate::records::{self, Labelled};

pub(super) fn read(corpus: &Corpus) -> Vec<Found> {
    records::labelled(corpus).iter().filter_map(|value| figure(corpus, value)).collect()
}

fn figure(corpus: &Corpus, value: &Labelled) -> Option<Found> {
    let field = match value.item.key.as_str() {
        "revenue" => Field::Revenue,
        "netincome" => Field::NetIncome,
        _ => return None,
    };
    let Span(start, _) = value.item.span;
    let row = value.item.span.of(value.document.text);
    let amount = quantity::find(row).into_iter().find(|amount| amount.scaled)?;
    let Unit::Currency(currency) = &amount.unit else { return None };
    let time = Time::read(row.get(amount.span.1..)?.split_once('(')?.1.split(')').next()?);
    let year =
        time.year.filter(|_| time.months.is_none() && time.day.is_none() && !time.is_several)?;
    let dated = Dated { period: Period::FiscalYear(year), months: Some(12), end: None };
    let cell = Span(start + amount.span.0, start + amount.span.1);
    let figure =
        found::figure(field, &value.item.label, dated, exact(amount.value)?, currency, cell);
    Some(Found {
        last_digit: exact(amount.precision)?,
        context: Vec::from_iter(value.context.map(|span| (ContextRole::Heading, span))),
        ..FigureSource::new(corpus, value.document).found(
            figure,
            Witness::Outsider,
            value.item.span,
        )
    })
}
