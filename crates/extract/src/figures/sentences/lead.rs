//! What a plain sentence says around an amount: whose it is, which measure, and for when.

use briefwire_domain::Field;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::span_in;

use crate::figures::phrase::{self, Word, joined, words};
use crate::figures::vocabulary::Measure;

/// The last word before the amount.
const LINKS: Phrases = "of|was|were|to|at|totaled|totalled|totaling|totalling|reached|is|hit";
/// What else may stand between a measure and its amount.
const MOVES: Phrases = "came|amounted|stood|grew|rose|increased|decreased|declined|fell|up|down|by|\
    climbed|jumped|improved|narrowed|widened|percent|per|cent|year-over-year|year-on-year|over|also";
const VERBS: Phrases = "delivered|had|reported|reports|reporting|generated|posted|posts|achieved|\
    recorded|made|earned|announced|announces|delivers|incurred";
/// What may follow an amount and its period without narrowing it.
const SEQUELS: Phrases = "up|down|compared|versus|vs|an|which|representing|or|as|against|driven|\
    reflecting|increased|decreased|grew|growing|rose|with|and|increase|decrease";
const COMPARISONS: Phrases = "with|to|from|and|versus|vs|against";
/// What opens a phrase on a part of the company.
const NARROWING: Phrases = "in|for|within|on|at|across|from|excluding|including";

pub(super) enum Subject<'a> {
    /// "Revenue was…"
    Measure,
    /// "Acme reported…" or "Acme's revenue…"
    Named(&'a str),
    /// "Pumps revenue was…"
    Prefix(&'a str),
}

pub(super) struct Lead<'a> {
    pub measure: &'static Measure,
    pub label: &'a str,
    pub subject: Subject<'a>,
    /// Whom a result is attributed to.
    pub owner: Option<&'a str>,
    /// Its words on the period.
    pub when: String,
    /// What follows the amount and its measure.
    pub rest: &'a str,
}

impl<'a> Lead<'a> {
    /// From the words `before` and `after` a sentence's first amount.
    pub fn read(before: &'a str, after: &'a str) -> Option<Self> {
        let mut all = words(before);
        while all.pop_if(|it| it.text.is_empty() || it.is("a|record|approximately|about")).is_some()
        {
        }
        let following = words(after);
        let (measure, opening, label, between, rest) = match phrase::measure(&all, before) {
            Some((measure, [opening, label, between])) => {
                (before.trim_end().ends_with(':') || between.last()?.is(LINKS)).then_some(())?;
                (measure, opening, joined(label, before), between, after)
            }
            // "We delivered $5 million in revenue."
            None => {
                let near = following.get(..following.len().min(5))?;
                let (measure, [gap, label, _]) = phrase::measure(near, after)?;
                let is_next = gap.first()?.is("in|of") && gap.iter().all(|it| it.is_plain);
                (is_next && all.last()?.is(VERBS)).then_some(())?;
                let label = joined(label, after);
                (measure, all.as_slice(), label, &all[..0], after.get(span_in(after, label).1..)?)
            }
        };
        let (owner, between) = owner(between, before);
        // A bare "profit" may be before tax, unless it is said to be the owners'.
        (owner.is_some() || label.contains(' ') || measure.field == Field::Revenue).then_some(())?;
        let is_link = |it: &Word| it.is_plain || it.is(LINKS) || it.is(MOVES) || it.is_number();
        let (subject, when) = subject(opening, before).filter(|_| between.iter().all(is_link))?;
        // What follows "up 5% on" is the period that it is compared with.
        let own = between.split(|it| it.is(MOVES)).next().unwrap_or_default();
        let year = if label.contains("for the") { "year" } else { "" };
        let when = format!("{when} {year} {}", joined(own, before));
        Some(Self { measure, label, subject, owner, when, rest })
    }
}

/// Takes "attributable to shareholders" off the start of `words`.
fn owner<'w, 'a>(words: &'w [Word<'a>], text: &'a str) -> (Option<&'a str>, &'w [Word<'a>]) {
    let ends_name = |it: &Word| !it.is("of") && (it.is(LINKS) || it.is(MOVES) || it.is("for|in"));
    match words {
        [first, _, rest @ ..] if first.is("attributable") => {
            let end = rest.iter().position(ends_name).unwrap_or(rest.len().saturating_sub(1));
            (Some(joined(&rest[..end], text)), &rest[end..])
        }
        _ => (None, words),
    }
}

/// The subject of the `words` before a measure, and the words on the period around it.
fn subject<'a>(words: &[Word<'a>], text: &'a str) -> Option<(Subject<'a>, String)> {
    // An opening clause must say when and nothing else: "In services, we…" is about a part.
    let clauses = words.split_inclusive(|it| it.ends_clause);
    let is_plain = |clause: &&[Word]| clause.iter().all(|it| it.is_plain || it.is("today|so"));
    let (opening, words) = words.split_at(clauses.take_while(is_plain).map(<[_]>::len).sum());
    let verb = words.iter().rposition(|it| it.is(VERBS) || it.is("with"));
    let end = verb.or(words.iter().rposition(|it| !it.is_plain)).map_or(0, |last| last + 1);
    let (doer, closing) = words.split_at(end);
    let when = |more: &[Word]| [opening, more, closing].map(|words| joined(words, text)).join(" ");
    // "In 2025 the Group…" has no comma.
    let dated = doer.iter().rposition(|it| it.is_time);
    let dated = dated.filter(|last| doer[..*last].iter().all(|it| it.is_plain));
    let (time, doer) = doer.split_at(dated.map_or(0, |last| last + 1));
    let subject = match doer {
        _ if !closing.iter().all(|it| it.is_plain) => return None,
        [] => Subject::Measure,
        [first, ..] if first.is(NARROWING) => return None,
        // "It was a strong quarter, with revenue of…"
        [.., last, with] if with.is("with") => {
            return (last.is_time && doer.len() < 10).then(|| (Subject::Measure, when(words)));
        }
        [doer @ .., verb] if verb.is(VERBS) => {
            let end = doer.iter().rposition(|it| !it.is("today|is|has|have|are"))?;
            Subject::Named(joined(&doer[..=end], text))
        }
        _ => {
            let name = joined(doer, text);
            let owner = name.strip_suffix("’s").or(name.strip_suffix("'s"));
            owner.map_or(Subject::Prefix(name), Subject::Named)
        }
    };
    Some((subject, when(time)))
}

/// The words on the period that follow an amount; none if others narrow it, as "from pumps" does.
pub(super) fn period_after(after: &str) -> Option<&str> {
    if after.trim_start().starts_with([',', ';', '.', '(']) {
        return Some("");
    }
    let all = words(after);
    for (at, word) in all.iter().enumerate() {
        let is_last = at + 1 == all.len();
        if word.is(SEQUELS) || is_last && word.is(COMPARISONS) || !word.is_plain && word.is_number()
        {
            return Some(joined(&all[..at], after));
        } else if !word.is_plain {
            return None;
        // The comma of "March 31, 2025" ends no clause.
        } else if word.ends_clause && !(word.is_number() && word.text.len() < 3) {
            return Some(joined(&all[..=at], after));
        }
    }
    Some(after)
}

/// How the words between two amounts make the second a value of the same measure.
pub(super) struct Joint<'a> {
    /// They set it beside the first, with "and", and not against it.
    pub is_beside: bool,
    /// They call it a loss, or a profit.
    pub label: Option<&'a str>,
    /// The period in "(2024: £5m)".
    pub when: Option<&'a str>,
}

impl<'a> Joint<'a> {
    pub fn read(between: &'a str) -> Option<Self> {
        // In "… (2024: £5m)" the words before the bracket need join nothing.
        let bracket = between.rsplit_once('(').filter(|(_, inside)| !inside.contains(')'));
        let dated = bracket.map(|(_, inside)| inside.split_once(':').unwrap_or(("", inside)));
        let (when, last) = dated.map_or((None, between), |(when, rest)| (Some(when), rest));
        let mut all = words(last);
        let is_result = |it: &Word| it.is("loss|profit|income|earnings");
        let label = all.iter().rfind(|it| is_result(it)).map(|it| it.text);
        while all.pop_if(|it| label.is_some() && (is_result(it) || it.is("a|net|of"))).is_some() {}
        let idle = [COMPARISONS, SEQUELS, MOVES, "basic|diluted|share"];
        let is_idle =
            |it: &Word| it.is_plain || it.is_number() || idle.iter().any(|list| it.is(list));
        let is_joined =
            all.last().map_or(when.is_some(), |it| when.is_none() && it.is(COMPARISONS));
        let outside = words(bracket.map_or(joined(&all, last), |(outside, _)| outside));
        let is_beside = all.last().is_some_and(|it| it.is("and"));
        (is_joined && outside.iter().all(is_idle)).then_some(Self { is_beside, label, when })
    }
}
