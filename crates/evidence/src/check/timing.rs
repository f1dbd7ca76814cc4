//! Which period a figure belongs to, and whether two ways of naming a period agree.

use std::fmt;

use briefwire_domain::Span;
use briefwire_text::period;
use briefwire_text::period::{Calendar, Order, PART, Period, lengths, part_of};
use briefwire_text::prose::{after, before, overlap, span_of};
use briefwire_text::quantity::Quantity;
use chrono::NaiveDate;

/// A period as a text gives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum When {
    /// With its length in months where a date alone would not show it: "six months ended 30 June".
    Named(Period, Option<u32>),
    /// "Q4" or "the full year": a length, and perhaps which quarter or half, but no year.
    Unnamed { months: u32, part: Option<u8> },
    /// "A year earlier", "up from".
    Earlier,
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Named(end @ Period::Date(_), Some(months)) => {
                write!(f, "the {months} months to {}", end.words())
            }
            Self::Named(period, None | Some(12)) => f.write_str(&period.words()),
            Self::Named(period, Some(months)) => write!(f, "{months} months of {}", period.words()),
            Self::CHANGE => f.write_str("the change between periods"),
            Self::Unnamed { months: 3, part: Some(quarter) } => write!(f, "Q{quarter}"),
            Self::Unnamed { months, .. } => write!(f, "a period of {months} months"),
            Self::Earlier => f.write_str("an earlier period"),
        }
    }
}

impl When {
    /// A change between periods is the amount of none of them.
    pub const CHANGE: Self = Self::Unnamed { months: 0, part: None };

    pub fn period(self) -> Option<Period> {
        match self {
            Self::Named(period, _) => Some(period),
            _ => None,
        }
    }

    pub fn months(self) -> Option<u32> {
        match self {
            Self::Named(_, Some(months)) | Self::Unnamed { months, .. } => Some(months),
            Self::Named(Period::FiscalYear(_), None) => Some(12),
            Self::Named(Period::Half(..), None) => Some(6),
            Self::Named(Period::Quarter(..), None) => Some(3),
            Self::Named(..) | Self::Earlier => None,
        }
    }

    fn part(self) -> Option<u8> {
        match self {
            Self::Named(Period::Quarter(_, part) | Period::Half(_, part), _) => Some(part),
            Self::Unnamed { part, .. } => part,
            _ => None,
        }
    }

    /// Whether a figure that is for this may be said to be for `claimed`. `latest` is the period that
    /// its text reports on.
    pub fn agrees(self, claimed: Self, latest: Option<Period>, calendar: Calendar) -> bool {
        let (lengths, parts) =
            (self.months().zip(claimed.months()), self.part().zip(claimed.part()));
        match (self, claimed) {
            _ if lengths.is_some_and(|(a, b)| a != b) || parts.is_some_and(|(a, b)| a != b) => {
                false
            }
            (Self::Earlier, Self::Named(period, _)) => {
                latest.is_none_or(|latest| !calendar.implies(latest, period))
            }
            (_, Self::Named(Period::Year(_), None)) if self.months().is_some_and(|m| m != 12) => {
                false
            }
            (Self::Named(a, _), Self::Named(b, _)) => {
                calendar.implies(a, b) || calendar.implies(b, a)
            }
            _ => true,
        }
    }
}

/// Every mention of a period in one sentence, in order.
pub(super) fn marks_in(sentence: &str, order: Order) -> Vec<(When, Span)> {
    let mut marks: Vec<(When, Span)> = Vec::new();
    for (period, span) in period::find_in(sentence, order) {
        // In "the 2021 Dixie fire" the year is part of a name.
        let is_in_a_name = matches!(period, Period::Year(_))
            && before(sentence, span.0, 4).eq_ignore_ascii_case("the ")
            && pattern!(r"^ \p{{Lu}}").is_match(after(sentence, span.1, 4));
        if is_in_a_name {
            continue;
        }
        let left = before(sentence, span.0, 48);
        let joint = pattern!(
            r"(?i)^(?: period)?,? (?:(?:that |which )?end(?:ed|ing)(?: on| in)?|to|of)\s+$"
        );
        let length = lengths(left).pop().filter(|(_, at)| joint.is_match(&left[at.1..]));
        let start = length.map_or(span.0, |(_, at)| span.0 - left.len() + at.0);
        marks.push((When::Named(period, length.map(|(months, _)| months)), Span(start, span.1)));
    }
    let unnamed = pattern!(
        r"(?ix)\b(?: (?<earlier>(?:a|one)\syear\s(?:ago|earlier|before)|(?:prior|previous|last)[\s-](?:fiscal\s)?(?:year|quarter)|year[\s-](?:ago|earlier|before))
        | (?<part>{PART}) | (?<quarter>(?:this|the)\squarter|quarterly) | (?<year>full[\s-](?:fiscal\s)?year|for\sthe\s(?:fiscal\s)?year|(?:annual|yearly)\s(?:revenue|sales|net|profit))
        | (?:first|the)\s(?:(?<half>six)|nine)\smonths )\b"
    );
    for found in unnamed.captures_iter(sentence) {
        let (span, is) = (span_of(found.get_match()), |name| found.name(name).is_some());
        let when = match found.name("part").and_then(|part| part_of(part.as_str(), 0)) {
            Some(Period::Quarter(_, part)) => When::Unnamed { months: 3, part: Some(part) },
            Some(Period::Half(_, part)) => When::Unnamed { months: 6, part: Some(part) },
            _ if is("earlier") => When::Earlier,
            _ if is("quarter") => When::Unnamed { months: 3, part: None },
            _ if is("year") => When::Unnamed { months: 12, part: None },
            _ => When::Unnamed { months: if is("half") { 6 } else { 9 }, part: None },
        };
        if !marks.iter().any(|(_, named)| overlap(*named, span)) {
            marks.push((when, span));
        }
    }
    marks.sort_by_key(|(_, span)| *span);
    marks
}

/// The period that `sentence` plainly gives the quantity at `index`: one that follows it, or the one
/// that the sentence has before it.
pub(super) fn period_of(
    sentence: &str,
    marks: &[(When, Span)],
    quantities: &[Quantity],
    index: usize,
) -> Option<When> {
    period_in_range(sentence, marks, quantities, index, true)
}

/// The start of a range has the period of its end, which does not open another.
fn period_in_range(
    sentence: &str,
    marks: &[(When, Span)],
    quantities: &[Quantity],
    index: usize,
    may_open: bool,
) -> Option<When> {
    let quantity = quantities.get(index)?;
    let peers: Vec<Span> =
        quantities.iter().filter(|q| q.unit == quantity.unit).map(|q| q.span).collect();
    if sentence.contains("respectively")
        && marks.len() > 1
        && peers.len().is_multiple_of(marks.len())
    {
        let place = peers.iter().position(|span| *span == quantity.span)?;
        return marks.get(place % marks.len()).map(|(when, _)| *when);
    }
    // "In 2023 and 2022 it was $5 million" gives the one figure to both.
    if let ([(_, first), (_, second)], 1) = (marks, peers.len())
        && Span(first.1, second.0).of(sentence) == " and "
    {
        return None;
    }
    let is_baseline = |at: usize| {
        pattern!(r"(?i)\b(?:from|compared (?:to|with)|versus|vs\.?|against|than|since|over)(?: the| about| approximately| an?)?(?: same (?:period|quarter) (?:in|of))? $")
            .is_match(before(sentence, at, 48))
    };
    let next_peer =
        peers.iter().find(|span| span.0 > quantity.span.0).map_or(sentence.len(), |span| span.0);
    let opens_range =
        matches!(Span(quantity.span.1, next_peer).of(sentence).trim(), "to" | "-" | "–")
            && !before(sentence, quantity.span.0, 5).eq_ignore_ascii_case("from ");
    if may_open && opens_range && next_peer < sentence.len() {
        return period_in_range(sentence, marks, quantities, index + 1, false);
    }
    let is_next = |span: Span| span.0 >= quantity.span.1 && span.1 <= next_peer;
    // In "640 (2024: 590)" the year is the second figure's.
    let is_label =
        |span: Span| before(sentence, span.0, 1) == "(" && after(sentence, span.1, 1) == ":";
    let following = marks.iter().find(|(_, span)| is_next(*span) && !is_baseline(span.0));
    let following = following.filter(|(_, span)| !is_label(*span));
    let gap = following.map(|(_, span)| Span(quantity.span.1, span.0).of(sentence));
    let breaks = pattern!(r"(?i)[,;:]|\b(?:and|with|while|but|up|down|which)\b");
    let joins = pattern!(
        r"(?i)\b(?:in|for|during|as (?:of|at)|at|on)(?: the| its| our)?(?: end of)? $|^ \(?(?:an? |the )?$"
    );
    if gap.is_some_and(|gap| gap.len() <= 60 && !breaks.is_match(gap) && joins.is_match(gap)) {
        return following.map(|(when, _)| *when);
    }
    let left = before(sentence, quantity.span.0, 40);
    let compared = pattern!(
        r"(?i)\b(?:(?:up|down|rose|grew|fell|increased?|decreased?|%),? from|compared (?:to|with)|versus|vs\.?)(?: about| approximately)? $"
    );
    let possessive = pattern!(r"(?i)\b(?:last|previous|prior) (?:year|quarter)['’]s $");
    if compared.is_match(left) || possessive.is_match(left) {
        return Some(When::Earlier);
    }
    if is_baseline(quantity.span.0) && !left.ends_with("than ") && !left.ends_with("over ") {
        return None;
    }
    // With a second period or a second figure before it, only a reader can tell whose the period is.
    let [(when, span)] =
        marks.get(..marks.partition_point(|(_, span)| span.1 <= quantity.span.0))?
    else {
        return None;
    };
    let is_first = peers.first() == Some(&quantity.span);
    (is_first && *when != When::Earlier && dates_a_result(sentence, *when, *span)).then_some(*when)
}

/// A period that opens its sentence dates its figure, and so does one that is no mere day or year.
/// "Founded in 2012" and "the 2021 fire" date something else.
fn dates_a_result(sentence: &str, when: When, span: Span) -> bool {
    let lead = Span(0, span.0).of(sentence);
    let opens =
        pattern!(r"(?i)^(?:in|for|during|as (?:of|at)|at|on)(?: the| its| our)?(?: end of)? $");
    let is_another =
        pattern!(r"(?i)\b(?:from|since|than|versus|by|until|to|with|after|before|its|the|an?) $");
    let is_named = pattern!(r"(?i)^(?: [a-z'’-]+){{0,2}} (?:filing|report|call|release)\b");
    (opens.is_match(lead) || (when.months().is_some() && !is_another.is_match(lead)))
        && !is_named.is_match(after(sentence, span.1, 48))
}

/// The period of the data record that holds `at`, from its start and end dates.
pub(super) fn record_period(data: &str, at: usize) -> Option<When> {
    let start = Span(0, at).of(data).rfind(['{', '}']).unwrap_or(0);
    let end = Span(at, data.len()).of(data).find(['{', '}']).map_or(data.len(), |end| at + end);
    let record = Span(start, end).of(data);
    let date = |key: &regex::Regex| key.captures(record)?[1].parse::<NaiveDate>().ok();
    let last = date(pattern!(r#"(?i)\b(?:period_?)?end(?:_?date)?"?:\s*["']?([0-9-]{{10}})"#))?;
    let first = date(pattern!(r#"(?i)\b(?:period_?)?start(?:_?date)?"?:\s*["']?([0-9-]{{10}})"#));
    let months = first.map(|first| ((last - first).num_days() as f64 / 91.3).round() as u32 * 3);
    Some(When::Named(Period::Date(last), months))
}
