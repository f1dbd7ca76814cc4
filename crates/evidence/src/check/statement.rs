//! One piece of text against its evidence: figures, periods, names, negation and subject matter.

use briefwire_domain::RejectionReason as Reason;
use briefwire_text::prose;
use briefwire_text::quantity::{Unit, format_count};

use super::figure::{self, Figure, MISREADINGS, rounds_to};
use super::{
    Cited, Fault, Verdict, basis, calculation, dating, measure, names, negation, neighbours, roles,
    subject, trends, vocabulary,
};
use crate::outlook::FORECAST;

/// How far a text may go beyond the words of its evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TextKind {
    /// A fact: it says what its quotes say.
    Quotes,
    /// A counted theme: it names what several quotes have in common.
    Summarises,
    /// Prose that says what its claims say.
    Restates,
    /// It may derive a figure from two others.
    Calculates,
    /// It may conclude anything that needs no new figure or name.
    Judges,
}

pub(super) fn check(text: &str, cited: &Cited, kind: TextKind) -> Verdict {
    let mut figures = figure::in_text(text);
    // The digits of a name such as "3M" are no figure.
    let names = |it: &Figure| crate::mentions(cited.checker.target, &it.line);
    figures.retain(|it| !names(it).iter().any(|name| name.holds(it.quantity.span)));
    let is_factual = matches!(kind, TextKind::Quotes | TextKind::Restates);
    let mut repeated = Vec::new();
    for claimed in &figures {
        match (find_figure(claimed, text, cited), kind) {
            (Ok(stated), _) => repeated.push((claimed, stated)),
            _ if is_count(claimed, text, cited) => {}
            (_, TextKind::Judges) if sets_a_horizon(claimed) => {}
            (Err(fault), TextKind::Calculates) => {
                let is_new = matches!(fault.0, Reason::Value | Reason::Scale);
                cited.derived.check(claimed, text, cited).unwrap_or_else(|| {
                    calculation::check(claimed, &figures, cited)
                        .map_err(|own| if is_new { own } else { fault })
                })?;
            }
            (Err(fault), _) => return Err(fault),
        }
    }
    dating::periods(text, cited)?;
    names::check_as(is_factual, text, cited)?;
    trends::check_trends(&figures)?;
    if is_factual {
        dating::quarters(text, cited)?;
        negation::check(text, cited)?;
        repeated.iter().try_for_each(|(ours, theirs)| negation::of_figure(ours, theirs, cited))?;
        neighbours::check_swaps(&repeated, cited)?;
        roles::check(text, cited)?;
    }
    if kind == TextKind::Quotes {
        negation::is_stated(text, cited)?;
        vocabulary::check(text, cited, !figures.is_empty())?;
    }
    Ok(())
}

/// The figure of the evidence that `claimed`, a figure of `text`, repeats.
pub(super) fn find_figure<'a>(
    claimed: &Figure,
    text: &str,
    cited: &'a Cited,
) -> Result<&'a Figure, Fault> {
    let has_size = |value: f64| rounds_to(value.abs(), claimed);
    let compare = |stated: &Figure| compare(claimed, text, stated, cited);
    first_to_pass(cited.figures.iter(), claimed.written(), has_size, compare, cited)
}

/// The first of `figures` that has the size of what is `written` and passes `compare`. If there is
/// none, the fault is that of the figure that came closest.
pub(super) fn first_to_pass<'a>(
    mut figures: impl Iterator<Item = &'a Figure> + Clone,
    written: &str,
    has_size: impl Fn(f64) -> bool,
    compare: impl Fn(&Figure) -> Verdict,
    cited: &Cited,
) -> Result<&'a Figure, Fault> {
    let alike = figures
        .clone()
        .filter(|it| has_size(it.quantity.value) || it.unscaled.is_some_and(&has_size));
    let mut verdicts = alike.map(|stated| compare(stated).map(|()| stated));
    if let Some(first) = verdicts.next() {
        return first.or_else(|fault| verdicts.find(Result::is_ok).unwrap_or(Err(fault)));
    }
    let misread = figures.find(|it| MISREADINGS.iter().any(|by| has_size(it.quantity.value * by)));
    let stated = misread.ok_or_else(|| fault!(Value, "{written} is not in {cited}"))?;
    let size = format_count(stated.quantity.value.abs());
    Err(fault!(Scale, "{written} has the wrong scale: {stated} in {cited} is {size}"))
}

fn compare(claimed: &Figure, text: &str, stated: &Figure, cited: &Cited) -> Verdict {
    let is_alike = has_same_unit(claimed, stated);
    require!(is_alike, Value, "{claimed} has another unit in {cited}: {stated}")?;
    let kind = if stated.rises == Some(false) { "negative:" } else { "not" };
    let is_opposite = has_other_sign(claimed, stated);
    require!(!is_opposite, Sign, "{stated} in {cited} is {kind} a loss or a fall")?;
    let is_turned = trends::has_other_bound(claimed, stated);
    require!(!is_turned, Sign, "{claimed} is a bound on the other side in {cited}")?;
    let looks_ahead = pattern!(
        r"(?i)\b(?:{FORECAST}|will|would|could|plan(?:s|ned)?|target[a-z]*|goal|aim(?:s|ing)?|project[a-z]*|estimat[a-z]+|sees|predict[a-z]+|by (?:fiscal|FY[0-9]*|20[0-9]{{2}})|intends?)\b"
    );
    let is_ahead = stated.is_forecast && stated.quantity.unit != Unit::Plain;
    let says_so = !is_ahead || looks_ahead.is_match(text);
    require!(says_so, Period, "{claimed} is a forecast in {cited}, not a result; say so")?;
    dating::figure(claimed, text, stated, cited)?;
    subject::owner_of(stated, text, cited)?;
    subject::not_a_neighbours(claimed, text, stated, cited)?;
    measure::check(claimed, text, stated, cited)?;
    neighbours::check_row(text, stated, cited)?;
    basis::check_growth(claimed, text, stated, cited)
}

fn has_same_unit(claimed: &Figure, stated: &Figure) -> bool {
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
        (Unit::Plain, Unit::Currency(_), _) => measure::counted(claimed.right()).is_none(),
        (Unit::Plain, Unit::Multiple, _) | (Unit::Multiple, Unit::Plain, _) => true,
        _ => false,
    }
}

fn has_other_sign(claimed: &Figure, stated: &Figure) -> bool {
    match (claimed.rises, stated.rises) {
        (Some(ours), Some(theirs)) => ours != theirs,
        // Statements also put costs and outflows in brackets, and prose gives those without a sign.
        (None, Some(false)) => {
            let speaks_of_less = pattern!(r"(?i)\b(?:los[st]|cut|reduc|fell|fall|declin|decreas|drop|down|shr[aiu]nk|lower|negative|spen[dt]|paid|used|cost|expens|outflow|burn|off\b|hurt|hit\b|weigh|drag|headwind|unfavo|wr[io]te)").is_match(&claimed.line);
            let is_result =
                pattern!(r"(?i)income|earnings|profit|margin|operati").is_match(stated.left());
            let is_fall = stated.quantity.value < 0.0 && stated.quantity.unit == Unit::Percent;
            !speaks_of_less
                && (is_fall || is_result)
                && claimed.line.len() > claimed.written().len() + 8
        }
        (Some(false), None) => {
            let loss_of = pattern!(r"(?i)\b(?:loss(?: of| was)?|negative|minus) $");
            let less = pattern!(r"(?i)\b(?:los[st]|negative|minus|outflow|used)");
            (claimed.quantity.value < 0.0 || loss_of.is_match(claimed.left()))
                && !(stated.is_prose() && less.is_match(&stated.line))
        }
        _ => false,
    }
}

/// Whether `claimed` is something that a reader can count: the quotes, the claims, the names that
/// the text lists or the years between its periods.
fn is_count(claimed: &Figure, text: &str, cited: &Cited) -> bool {
    let value = claimed.quantity.value;
    if claimed.quantity.unit != Unit::Plain {
        return false;
    }
    let counts_evidence = pattern!(
        r"(?i)^(?: of (?:the )?[0-9]+)?(?: [\pL-]+){{0,3}} (?:reviews?|reviewers?|sources?|posts?|comments?|threads?|stories|articles?|roles?|openings?|listings?|jobs?|positions?|plans?|tiers?|segments?|quotes?)\b"
    );
    let years = || cited.periods.iter().map(|period| period.year());
    let is_span = claimed.right().starts_with(" years")
        && years().any(|a| years().any(|b| f64::from(a - b) == value));
    let is_spelled = claimed.written().starts_with(char::is_alphabetic);
    let listed =
        text.split_once(':').map(|(_, list)| pattern!(r",? and |[,;] ").split(list).count());
    let counts_own_points = is_spelled
        && pattern!(r"^(?: [a-z]+)? (?:things|points|reasons|conclusions|implications|questions|lessons|caveats|signals|steps|options|alternatives)\b").is_match(claimed.right());
    // "The three months ended" is a period, and "three-month" has no figure of its own.
    let compound = format!(" {claimed}-{}", prose::after(claimed.right(), 1, 3));
    let is_length = pattern!(r"^ months (?:ended|to)\b").is_match(claimed.right())
        || (is_spelled && cited.wording.contains(&compound));
    is_span
        || counts_own_points
        || is_length
        || (counts_evidence.is_match(claimed.right())
            && cited.counts.iter().any(|count| *count as f64 == value))
        || (is_spelled && listed.is_some_and(|count| count as f64 == value))
        || (value == 1.0 && prose::words(&cited.wording).any(|word| word == "one"))
}

/// "Review this within two quarters" is advice, and states nothing about the target.
fn sets_a_horizon(claimed: &Figure) -> bool {
    pattern!(r"(?i)\b(?:within|next|coming) $").is_match(claimed.left())
        && pattern!(r"^ (?:day|week|month|quarter|year)s?\b").is_match(claimed.right())
}
