//! One piece of text against its evidence: each figure's value, scale, sign, currency, row and period.

use briefwire_domain::RejectionReason as Reason;
use briefwire_text::currency;
use briefwire_text::quantity::{Unit, format_count};

use super::figure::{self, Figure, MISREADINGS, rounds_to};
use super::{Cited, Fault, Passed, calculation, dating, rows, sign};

/// How far a text may go beyond the figures of its evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TextKind {
    Restates,
    /// It may derive a figure from two others.
    Calculates,
    /// It may set a time for its advice.
    Judges,
}

pub(super) fn check(text: &str, cited: &Cited, kind: TextKind) -> Passed {
    let figures = figures_of(text, cited);
    for claimed in &figures {
        match (find_figure(claimed, cited), kind) {
            (Ok(_), _) => {}
            _ if is_count(claimed, cited) => {}
            (_, TextKind::Judges) if sets_a_horizon(claimed) => {}
            (_, TextKind::Calculates) if cited.derived.gives(claimed) => {}
            (Err(fault), TextKind::Calculates) if fault.0 != Reason::Sign => {
                let is_new = matches!(fault.0, Reason::Value | Reason::Scale);
                calculation::check(claimed, &figures, cited)
                    .map_err(|own| if is_new { own } else { fault })?;
            }
            (Err(fault), _) => return Err(fault),
        }
    }
    if kind == TextKind::Judges { Ok(()) } else { dating::periods(text, cited) }
}

/// The digits of a name such as "3M" are no figure.
pub(super) fn figures_of(text: &str, cited: &Cited) -> Vec<Figure> {
    let mut figures = figure::in_text(text);
    let names = |it: &Figure| crate::mentions(cited.checker.target, &it.line);
    figures.retain(|it| !names(it).iter().any(|name| name.holds(it.quantity.span)));
    figures
}

/// The figure of the evidence that `claimed` repeats.
pub(super) fn find_figure<'a>(claimed: &Figure, cited: &'a Cited) -> Result<&'a Figure, Fault> {
    let has_size = |value: f64| rounds_to(value.abs(), claimed);
    let in_full = |stated: &Figure| {
        require!(
            has_same_unit(claimed, stated),
            Value,
            "{claimed} has another unit in {cited}: {stated}"
        )?;
        compare(claimed, stated, cited)
    };
    first_to_pass(cited.figures.iter(), claimed.written(), has_size, in_full, cited).or_else(
        |fault| {
            let mut bare =
                cited.figures.iter().filter(|stated| repeats_a_bare_cell(claimed, stated));
            bare.find(|stated| compare(claimed, stated, cited).is_ok()).ok_or(fault)
        },
    )
}

/// A table prints its percent sign once, and a note on millions stands over counts too. So only a
/// reader can tell whether a bare cell is a count, a percentage or money.
fn repeats_a_bare_cell(claimed: &Figure, stated: &Figure) -> bool {
    let may_be_so = match claimed.quantity.unit {
        Unit::Percent => stated.written().contains('.') && claimed.quantity.value.abs() <= 100.0,
        Unit::Plain => !claimed.quantity.scaled && currency::find(&stated.line).next().is_none(),
        _ => false,
    };
    may_be_so
        && !stated.is_prose()
        && stated.quantity.unit == Unit::Plain
        && stated.printed().is_some_and(|it| it.abs() == claimed.quantity.value.abs())
}

/// The first of `figures` that has the size of what is `written` and passes `compare`. If there is
/// none, the fault is that of the figure that came closest.
pub(super) fn first_to_pass<'a>(
    mut figures: impl Iterator<Item = &'a Figure> + Clone,
    written: &str,
    has_size: impl Fn(f64) -> bool,
    compare: impl Fn(&Figure) -> Passed,
    cited: &Cited,
) -> Result<&'a Figure, Fault> {
    let alike = figures.clone().filter(|it| it.readings().any(&has_size));
    let mut outcomes = alike.map(|stated| compare(stated).map(|()| stated));
    if let Some(first) = outcomes.next() {
        return first.or_else(|fault| outcomes.find(Result::is_ok).unwrap_or(Err(fault)));
    }
    let misread = figures.find(|it| MISREADINGS.iter().any(|by| has_size(it.quantity.value * by)));
    let stated = misread.ok_or_else(|| fault!(Value, "{written} is not in {cited}"))?;
    let size = format_count(stated.quantity.value.abs());
    Err(fault!(Scale, "{written} has the wrong scale: {stated} in {cited} is {size}"))
}

fn compare(claimed: &Figure, stated: &Figure, cited: &Cited) -> Passed {
    if let Some((_, is_profit)) = sign::of(claimed).zip(sign::of(stated)).filter(|(a, b)| a != b) {
        return Err(fault!(
            Sign,
            "{stated} in {cited} is a {}",
            if is_profit { "profit" } else { "loss" }
        ));
    }
    require!(!sign::is_negated(claimed, stated), Sign, "{stated} in {cited} is not negative")?;
    if let Some((_, is_rise)) =
        sign::of_change(claimed).zip(sign::of_change(stated)).filter(|(a, b)| a != b)
    {
        return Err(fault!(
            Sign,
            "{stated} in {cited} is a {}",
            if is_rise { "rise" } else { "fall" }
        ));
    }
    dating::figure(claimed, stated, cited)?;
    rows::check(claimed, stated, cited)
}

pub(super) fn has_same_unit(claimed: &Figure, stated: &Figure) -> bool {
    match (&claimed.quantity.unit, &stated.quantity.unit, &stated.cell) {
        (ours, theirs, _) if ours == theirs => true,
        (Unit::Currency(ours), Unit::Currency(_), _) => {
            stated.currency() == Some(ours) && stated.written().starts_with('$')
        }
        (Unit::Currency(ours), Unit::Plain, Some(_)) => {
            stated.currency().is_none_or(|it| it == ours)
        }
        (Unit::Percent, Unit::Plain, Some(cell)) => [&cell.label, &cell.headings, &stated.line]
            .iter()
            .any(|words| pattern!(r"(?i)%|percent|pct").is_match(words)),
        (Unit::Plain, Unit::Currency(_) | Unit::Multiple, _) | (Unit::Multiple, Unit::Plain, _) => {
            true
        }
        _ => false,
    }
}

/// Whether `claimed` is something that a reader can count, and that no source need print: a small
/// number in words, the quotes or claims themselves, a year, or the length of a period.
pub(super) fn is_count(claimed: &Figure, cited: &Cited) -> bool {
    let value = claimed.quantity.value;
    let counts_evidence = pattern!(
        r"(?i)^(?: of (?:the )?[0-9]+)?(?: [\pL-]+){{0,3}} (?:reviews?|reviewers?|sources?|posts?|comments?|threads?|stories|articles?|roles?|openings?|listings?|jobs?|positions?|plans?|tiers?|segments?|quotes?)\b"
    );
    let years = || cited.periods.iter().map(|period| period.year());
    let is_span = claimed.right().starts_with(" years")
        && years().any(|a| years().any(|b| f64::from(a - b) == value));
    // "Over 2017 to 2019" reads like a hedged amount.
    let is_year = !claimed.written().contains(',') && years().any(|year| f64::from(year) == value);
    let is_length = pattern!(r"^[ -](?:month|week)s?(?: period)? (?:ended|ending|to)\b")
        .is_match(claimed.right());
    let is_spelled = claimed.written().starts_with(char::is_alphabetic) && value <= 12.0;
    let is_of_evidence = counts_evidence.is_match(claimed.right())
        && cited.counts.iter().any(|count| *count as f64 == value);
    claimed.quantity.unit == Unit::Plain
        && (is_span || is_year || is_length || is_spelled || is_of_evidence)
}

/// "Review this within 90 days" is advice, and states nothing about the target.
fn sets_a_horizon(claimed: &Figure) -> bool {
    pattern!(r"(?i)\b(?:within|next|coming) $").is_match(claimed.left())
        && pattern!(r"^ (?:day|week|month|quarter|year)s?\b").is_match(claimed.right())
}
