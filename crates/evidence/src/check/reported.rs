//! A figure that code read: its printed numbers, scale, sign, currency and period are read again
//! from its quotes, and its text and fact must say the same.

use briefwire_domain::{
    CELL_SEPARATOR, Claim, ContextRole, Evidence, Fact, Field, Figure, Finding, Span,
};
use briefwire_text::phrases::Words;
use briefwire_text::quantity::{self, Notation, exact, nearest};
use briefwire_text::{currency, period};
use chrono::Datelike;
use rust_decimal::Decimal;

use super::figure::MISREADINGS;
use super::{Passed, Stored};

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

pub(super) fn check(figure: &Figure, finding: &Finding, stored: &Stored) -> Passed {
    let claim = &finding.claim;
    let is_quoted = |(cell, quote): (&Span, &Evidence)| {
        quote.source == stored.source.id && quote.span.holds(*cell)
    };
    let quotes = claim.evidence.get(..figure.cells.len()).unwrap_or_default();
    let quote = quotes.first().filter(|_| figure.cells.iter().zip(quotes).all(is_quoted));
    let quote =
        quote.ok_or(fault!(QuoteNotFound, "a number of the figure is outside its quote"))?;
    let words = || [&quote.quote].into_iter().chain(quote.context.iter().map(|part| &part.quote));
    value(figure, quote, stored)?;

    let (local, code) = (stored.source.currency.as_deref(), figure.currency.as_str());
    let shows = |words: &String| {
        let in_note = quantity::scale_note(words).and_then(|note| note.currency);
        let mut marks = currency::find(words).chain(in_note).map(|mark| mark.of(words));
        words == code || marks.any(|mark| currency::code(mark, local) == Some(code))
    };
    let mut amounts =
        figure.cells.iter().flat_map(|it| quantity::find_in(it.of(stored.text), local));
    let is_shown =
        local == Some(code) || words().any(shows) || amounts.any(|it| it.currency() == Some(code));
    require!(is_shown, Value, "nothing shows that the figure is in {code}")?;

    // "A year earlier" is dated by the period that it is compared with.
    let is_compared = quote.quote.has("earlier|ago|last|prior|previous")
        || quote.quote.contains('(') && !quote.quote.contains(CELL_SEPARATOR);
    let (period, year) = (figure.period, figure.period.year());
    let years = [Some(year), figure.end.map(|end| end.year()), is_compared.then_some(year + 1)];
    let mut stated = words().flat_map(|words| period::find(words));
    let is_dated = stated.any(|(stated, _)| years.contains(&Some(stated.year())));
    require!(is_dated, Period, "nothing in its quote dates the figure to {period}")?;
    text(figure, claim)?;
    let read = |current| Fact { current, ..figure.fact(claim.id.clone()) };
    let is_read = matches!(&finding.facts[..], [fact] if *fact == read(fact.current));
    require!(is_read, Value, "its fact is not the figure that was read")
}

fn value(figure: &Figure, quote: &Evidence, stored: &Stored) -> Passed {
    let read = |cell: &Span, notation| {
        let printed = cell.of(stored.text);
        quantity::cell(printed, notation).or_else(|| exact(quantity::find(printed).first()?.value))
    };
    let sums = [Notation::Point, Notation::Comma].map(|notation| {
        let add = |sum: Decimal, cell| sum.checked_add(read(cell, notation)?);
        figure.cells.iter().try_fold(Decimal::ZERO, add)?.checked_mul(figure.scale.into())
    });
    let value = figure.value;
    let printed = sums.into_iter().flatten().find(|sum| sum.abs() == value.abs());
    let printed = printed
        .ok_or(fault!(Value, "the figure's value, {value}, is not what its quote prints"))?;
    let mut notes = quote.context.iter().filter(|part| part.role == ContextRole::Scale);
    let scale = notes.find_map(|note| quantity::table_scale(&note.quote));
    // "SEK 412.6 million (371.0)" gives last year's figure in the same units.
    let in_sentence =
        || quantity::find(&quote.quote).iter().find_map(|it| it.scale_in(&quote.quote));
    let scale = scale.or_else(|| in_sentence().filter(|_| figure.scale > 1)).unwrap_or(1.0);
    let is_scaled = scale == figure.scale as f64;
    require!(is_scaled, Scale, "the figure's scale is not that of the note over it")?;
    // Costs are printed with either sign, and a line that is called a loss needs none.
    let is_cost =
        matches!(figure.measure, Field::CapitalExpenditure | Field::ResearchExpense | Field::Debt);
    let names_loss = figure.label.has("loss|losses|used|outflow");
    let is_signed = printed == value || if value < Decimal::ZERO { names_loss } else { is_cost };
    require!(is_signed, Sign, "the figure has the opposite sign of its quote")
}

fn text(figure: &Figure, claim: &Claim) -> Passed {
    // A segment's name or a label may hold a sum of its own.
    let said = claim.text.replace(&figure.label, "").replace(&figure.label.to_lowercase(), "");
    let amounts = quantity::money(&said, None);
    let [amount] = amounts.as_slice() else {
        return Err(fault!(Value, "the text must give the figure that was read, and no other"));
    };
    let (written, size) = (amount.span.of(&said), nearest(figure.value.abs()));
    if amount.currency() != Some(&figure.currency) || !amount.is_rounding_of(size) {
        let is_misscaled = MISREADINGS.iter().any(|scale| amount.is_rounding_of(size * scale));
        require!(!is_misscaled, Scale, "{written} has the wrong scale")?;
        return Err(fault!(Value, "{written} is not the figure that was read"));
    }
    let is_dated = period::find(&said).into_iter().map(|(period, _)| period).eq([figure.period]);
    require!(is_dated, Period, "the figure is for {}", figure.period.words())?;
    let is_signed = claim.text.has("loss|negative") == (figure.value < Decimal::ZERO);
    require!(
        is_signed || figure.entity.is_some(),
        Sign,
        "the text has the opposite sign of the figure"
    )
}
