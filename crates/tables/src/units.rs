//! The scale and currency of a line's amounts, or why they cannot be told.

use briefwire_domain::Span;
use briefwire_text::{currency, prose, quantity};

use crate::label::company_named;
use crate::{Grid, Line};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Units {
    pub scale: u64,
    pub currency: &'static str,
    pub scale_note: Option<Span>,
    pub currency_note: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnknownUnits {
    Currency,
    Scale,
}

/// The scale that `line` sets, with the currency that it names.
fn unit_of(line: &str) -> (Option<u64>, Option<Span>) {
    let note = quantity::scale_note(line);
    // "(US$ in millions; € per share)" and "Euro area sales (in thousands of dollars)".
    let near = note.and_then(|note| {
        currency::find(line)
            .min_by_key(|span| span.0.abs_diff(note.span.1).min(span.1.abs_diff(note.span.0)))
    });
    let alone = || currency::find(line).next().filter(|_| line.len() < 60 || line.contains(" in "));
    (
        note.map(|note| note.scale as u64),
        note.and_then(|note| note.currency).or(near).or_else(alone),
    )
}

impl Grid<'_> {
    /// `local` is the document's currency, and `inherited` a note on scale for all its statements.
    pub fn units(
        &self,
        line: &Line,
        column: usize,
        local: Option<&str>,
        inherited: Option<Span>,
    ) -> Result<Units, UnknownUnits> {
        let text = self.text;
        // Outside its brackets a label may have a name that looks like a currency.
        let bracket =
            line.printed.rfind('(').and_then(|at| line.printed[at..].split_inclusive(')').next());
        let label = Some(line.printed).filter(|it| it.contains('_')).or(bracket);
        let label = label.map(|it| prose::span_in(text, it));
        let heads = self.columns.get(column).into_iter().flat_map(|it| it.heads.iter().rev());
        let section = line.section.as_ref().map(|(_, span)| *span).filter(|it| it.len() < 12);
        let mut notes = Vec::from_iter(label.into_iter().chain(heads.copied()).chain(section));
        notes.extend(&self.caption.lines);
        let scaled = |note: Span| Some((unit_of(note.of(text)).0?, note));
        // A note that is set over one column is often meant for all.
        let beside = self.columns.iter().flat_map(|it| it.heads.iter().copied());
        let scale = notes.iter().copied().chain(beside).find_map(scaled);
        let is_hinted = |note: &Span| {
            prose::words(note.of(text))
                .any(|word| word.len() > 2 && quantity::scale_of(&word).is_some())
        };
        if scale.is_none() && notes.iter().any(is_hinted) {
            let names_currency = notes.iter().any(|note| {
                is_hinted(note)
                    && (note.of(text).contains(" of ") || has_unknown_code(note.of(text)))
            });
            return Err(if names_currency { UnknownUnits::Currency } else { UnknownUnits::Scale });
        }
        let scale = scale.or(inherited.and_then(scaled));

        let named = |note: Span| Some((unit_of(note.of(text)).1?.of(note.of(text)), note));
        let signed =
            |cell: Span| Some((currency::find(cell.of(text)).next()?.of(cell.of(text)), cell));
        let is_on_currency = |note: &Span| {
            let words = note.of(text);
            (words.len() < 16 || is_currency_note(words)) && company_named(words).is_none()
        };
        let scale_note = scale.map(|(_, note)| note);
        let notes =
            notes.iter().copied().filter(|note| is_on_currency(note) || Some(*note) == scale_note);
        let cells =
            [line].into_iter().chain(&self.lines).filter_map(|it| signed(it.amount(column)?.cell));
        let mut shown = notes.chain(scale_note).filter_map(named).chain(cells).peekable();
        let first = shown.peek().copied();
        // "$" in a header and "Canadian dollars" in the caption are one currency.
        let is_meant = |(written, _): &(&str, Span)| {
            currency::is_unambiguous(written)
                && first.is_some_and(|(first, _)| {
                    currency::candidates(first).any(|it| Some(it) == currency::code(written, None))
                })
        };
        let (code, currency_note) = match shown.find(is_meant).or(first) {
            Some((written, note)) => (currency::code(written, local), Some(note)),
            None if scale.is_some_and(|(_, note)| has_unknown_code(note.of(text))) => (None, None),
            None => (local.and_then(|code| currency::code(code, None)), None),
        };
        // The sign on the amount itself must be that currency's.
        let own = line.amount(column).and_then(|it| signed(it.cell));
        let code = code.filter(|code| {
            own.is_none_or(|(sign, _)| currency::candidates(sign).any(|it| it == *code))
        });
        Ok(Units {
            scale: scale.map_or(1, |(scale, _)| scale),
            currency: code.ok_or(UnknownUnits::Currency)?,
            scale_note,
            currency_note,
        })
    }
}

/// "(Expressed in Canadian dollars)" or "Year ended 2025 US$", and not a title with a firm's name.
fn is_currency_note(line: &str) -> bool {
    currency::find(line).any(|span| {
        let before = prose::before(line, span.0, 4).to_lowercase();
        before.ends_with("in ")
            || before.ends_with('(')
            || span.1 == line.len() && !span.of(line).ends_with(char::is_lowercase)
    })
}

/// "In XOF millions".
fn has_unknown_code(note: &str) -> bool {
    note.chars().any(char::is_lowercase)
        && note
            .split(|c: char| !c.is_alphabetic())
            .any(|word| currency::is_code(word) && !["EPS", "ADS", "ADR"].contains(&word))
}
