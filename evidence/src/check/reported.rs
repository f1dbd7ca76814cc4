//! A figure that code read: its printed numbers, scale, sign, currency and period are read again
//! from its quotes, and its text and fact must say the same.

use briefwire_schemas::{
    CELL_SEPARATOR, Claim, ContextRole, Evidence, Fact, Field, Figure, Finding,
    RejectionReason as Reason, Span,
};
use briefwire_text::period::{self, Period};
use briefwire_text::quantity::{self, Notation, Unit, exact, nearest};
use briefwire_text::{currency, prose};
use rust_decimal::Decimal;

use super::{Stored, Verdict, fault};

/// Why no figure is taken from a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unclear {
    Currency,
    Scale,
    Arithmetic,
    Period,
    Scope,
}

impl Unclear {
    /// The claim that quotes a `row` of such a table, and states nothing.
    pub fn sentence(self, row: &str) -> String {
        let why = match self {
            Self::Currency => "its currency is not stated, or is not a known one",
            Self::Scale => "it does not say clearly what units it is in",
            Self::Arithmetic => "its lines do not add up",
            Self::Period => "its columns do not say clearly which periods they are for",
            Self::Scope => "nothing shows that it holds the whole company's reported results",
        };
        format!(
            "A table has the line “{}”, but no figure is taken from it, as {why}.",
            row.replace(CELL_SEPARATOR, "; ")
        )
    }

    pub(super) fn is_said_by(claim: &Claim) -> bool {
        let all = [Self::Currency, Self::Scale, Self::Arithmetic, Self::Period, Self::Scope];
        matches!(claim.evidence.as_slice(), [row] if all.iter().any(|why| why.sentence(&row.quote) == claim.text))
    }
}

pub(super) fn check(figure: &Figure, finding: &Finding, stored: &Stored) -> Verdict {
    let claim = &finding.claim;
    let is_quoted = |(cell, quote): (&Span, &Evidence)| {
        quote.source == stored.source.id && quote.span.0 <= cell.0 && cell.1 <= quote.span.1
    };
    let quotes = claim.evidence.get(..figure.cells.len()).unwrap_or_default();
    let (Some(quote), true) = (quotes.first(), figure.cells.iter().zip(quotes).all(is_quoted))
    else {
        return fault(Reason::QuoteNotFound, "a number of the figure is outside its quote");
    };
    let words = || [&quote.quote].into_iter().chain(quote.context.iter().map(|part| &part.quote));
    value(figure, quote, stored)?;

    let local = stored.source.currency.as_deref();
    let shown = |words: &String| {
        let in_note = quantity::scale_note(words).and_then(|note| note.currency);
        let mut marks = currency::find(words).chain(in_note);
        marks.any(|mark| {
            currency::code(mark.of(words), local) == Some(&figure.currency)
                || mark.of(words) == figure.currency
        })
    };
    let is_amount = |cell: &Span| {
        quantity::find_in(cell.of(stored.text), local)
            .iter()
            .any(|it| it.unit == Unit::Currency(figure.currency.clone()))
    };
    let is_key = quote.context.iter().any(|part| part.quote == figure.currency);
    if local != Some(&figure.currency)
        && !words().any(shown)
        && !figure.cells.iter().any(is_amount)
        && !is_key
    {
        return fault(
            Reason::Value,
            format!("nothing shows that the figure is in {}", figure.currency),
        );
    }

    // "A year earlier" is dated by the period that it is compared with.
    let is_compared = prose::words(&quote.quote)
        .any(|word| ["earlier", "ago", "last", "prior", "previous"].contains(&word.as_str()))
        || quote.quote.contains('(') && !quote.quote.contains(CELL_SEPARATOR);
    let year = figure.period.year();
    let years = [
        Some(year),
        figure.end.map(|end| chrono::Datelike::year(&end)),
        is_compared.then_some(year + 1),
    ];
    if !words()
        .flat_map(|words| period::find(words))
        .any(|(stated, _)| years.contains(&Some(stated.year())))
    {
        return fault(
            Reason::Period,
            format!("nothing in its quote dates the figure to {}", figure.period),
        );
    }
    text(figure, claim)?;
    match finding.facts.as_slice() {
        [fact] if *fact == (Fact { current: fact.current, ..figure.fact(claim.id.clone()) }) => {
            Ok(())
        }
        _ => fault(Reason::Value, "its fact is not the figure that was read"),
    }
}

fn value(figure: &Figure, quote: &Evidence, stored: &Stored) -> Verdict {
    let read = |cell: &Span, notation| {
        let printed = cell.of(stored.text);
        quantity::cell(printed, notation).or_else(|| exact(quantity::find(printed).first()?.value))
    };
    let sums = [Notation::Point, Notation::Comma].map(|notation| {
        let sum = figure
            .cells
            .iter()
            .try_fold(Decimal::ZERO, |sum, cell| sum.checked_add(read(cell, notation)?))?;
        sum.checked_mul(figure.scale.into())
    });
    let Some(printed) = sums.into_iter().flatten().find(|sum| sum.abs() == figure.value.abs())
    else {
        return fault(
            Reason::Value,
            format!("the figure's value, {}, is not what its quote prints", figure.value),
        );
    };
    let notes = quote.context.iter().filter(|part| part.role == ContextRole::Scale);
    let scale = notes.filter_map(|note| quantity::table_scale(&note.quote)).next();
    // "SEK 412.6 million (371.0)" gives last year's figure in the same units.
    let in_sentence = || {
        quantity::find(&quote.quote)
            .iter()
            .find_map(|it| it.scale_in(&quote.quote))
            .filter(|_| figure.scale > 1)
    };
    if scale.or_else(in_sentence).unwrap_or(1.0) != figure.scale as f64 {
        return fault(Reason::Scale, "the figure's scale is not that of the note over it");
    }
    // Costs are printed with either sign, and a line that is called a loss needs none.
    let is_cost =
        matches!(figure.measure, Field::CapitalExpenditure | Field::ResearchExpense | Field::Debt);
    let names_loss = prose::words(&figure.label)
        .any(|word| matches!(word.as_str(), "loss" | "losses" | "used" | "outflow"));
    let is_signed =
        printed == figure.value || if figure.value < Decimal::ZERO { names_loss } else { is_cost };
    if is_signed {
        Ok(())
    } else {
        fault(Reason::Sign, "the figure has the opposite sign of its quote")
    }
}

fn text(figure: &Figure, claim: &Claim) -> Verdict {
    // A segment's name or a label may hold a sum of its own.
    let said = claim.text.replace(&figure.label, "").replace(&figure.label.to_lowercase(), "");
    let mut amounts = quantity::find(&said);
    amounts.retain(|amount| matches!(amount.unit, Unit::Currency(_)));
    let is_figure = |amount: &quantity::Quantity| {
        amount.unit == Unit::Currency(figure.currency.clone())
            && amount.is_rounding_of(nearest(figure.value.abs()))
    };
    let is_negative = prose::words(&claim.text).any(|word| word == "loss" || word == "negative");
    let periods =
        Vec::<Period>::from_iter(period::find(&said).into_iter().map(|(period, _)| period));
    let is_misscaled = |amount: &quantity::Quantity| {
        let value = nearest(figure.value.abs());
        [1e-6, 1e-3, 1e3, 1e6].iter().any(|factor| amount.is_rounding_of(value * factor))
    };
    match amounts.as_slice() {
        [amount] if is_misscaled(amount) && !is_figure(amount) => {
            fault(Reason::Scale, format!("{} has the wrong scale", amount.span.of(&said)))
        }
        [amount] if !is_figure(amount) => fault(
            Reason::Value,
            format!("{} is not the figure that was read", amount.span.of(&said)),
        ),
        [_] if periods != [figure.period] => {
            fault(Reason::Period, format!("the figure is for {}", figure.period.words()))
        }
        [_] if is_negative != (figure.value < Decimal::ZERO) && figure.entity.is_none() => {
            fault(Reason::Sign, "the text has the opposite sign of the figure")
        }
        [_] => Ok(()),
        _ => fault(Reason::Value, "the text must give the figure that was read, and no other"),
    }
}
