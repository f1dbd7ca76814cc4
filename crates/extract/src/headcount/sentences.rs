//! Headcounts in plain sentences.

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::quantity::{self, Quantity, Unit};
use briefwire_text::{Span, pattern, period};

use super::Count;
use crate::reading::{Corpus, NOUNS, Reading, Sentence, without_brackets};
use crate::stated;

const STAFF: Phrases = "employees|staff members|staff|associates|team members|teammates|colleagues|\
    co-workers|coworkers|ftes|fte|equivalents|personnel";
/// These are staff only where the verb says so.
const PEOPLE: Phrases = "people|persons|individuals|professionals|workers";
/// Words between a count and its noun that leave it the whole.
const KINDS: Phrases = "+|,|and|full-time|full time|full-|part-time|part time|equivalent|regular|\
    total|global|permanent|active|seasonal|temporary|dedicated|talented|skilled|passionate";
/// After a count, these narrow it to a part.
const NARROWING: Phrases = "engaged|who|that|dedicated|located|based|represented|covered|outside|\
    working|under|using|domestically|internationally|participating|enrolled|focused|supporting|\
    involved|from|per|each|within|short|trained|holding";
/// After a count and "in" or "at", these name no place.
const TIMES: Phrases =
    "the end|year end|year-end|the close|the year|the group|period end|full-time";
/// Before "with 500 employees", these show that the employees are another's or one site's.
const OTHERS: Phrases = "for|to|customers|clients|businesses|companies|organizations|organisations|\
    firms|those|which|that|site|plant|office|centre|center|facility";

/// Before "our 500 employees", these leave it all of them.
const THANKS: Phrases = "thank|thanking|thanks to|thank you to|grateful to|proud of|proud of how|\
    dedication of|commitment of|work of|efforts of";
const IS_TEAM: Phrases = "is|are|’re|'re|grown to";
const HAS_TEAM: Phrases = "had|has|have|’ve|'ve|employs|employ|now";

/// The sentences' counts of the whole, and the largest count of a part.
pub(super) fn counts(corpus: &Corpus, document: &Reading) -> (Vec<Count>, f64) {
    let (mut wholes, mut largest_part) = (Vec::new(), 0.0_f64);
    for sentence in document.sentences.iter().filter(|sentence| may_count(sentence.text)) {
        let text = &without_brackets(sentence.text.until(stated::COMPARISONS));
        let numbers = numbers(text);
        let dates = period::find_in(text, document.order);
        for (index, number) in numbers.iter().enumerate() {
            // In "610 and 1,003 employees, respectively" each count has its own date.
            let run = numbers.get(..dates.len()).filter(|run| {
                let joins = |pair: &[Quantity]| {
                    Span(pair[0].span.1, pair[1].span.0).of(text).past(",|and").is_empty()
                };
                text.has("respectively") && run.len() > index.max(1) && run.windows(2).all(joins)
            });
            let span =
                run.map_or(number.span, |run| Span(run[0].span.0, run[run.len() - 1].span.1));
            let (left, right) = text.around(span);
            let period = run.map_or(stated::period(text, document.order), |_| Some(dates[index].0));
            let Some(part) = employer(corpus, document, sentence, left, right) else { continue };
            // Counts that stand side by side are parts, unless the others are too small to matter.
            let is_beside = |other: &&Quantity| {
                let (left, right) = text.around(other.span);
                other.span != number.span
                    && left.short_of(stated::HEDGES).closes_with("and|had|employed|plus")
                    && right.past(KINDS).opens_with(STAFF)
                    && !Span(number.span.1, other.span.0).of(text).has("including|whom|which|with")
            };
            let beside: f64 = numbers.iter().filter(is_beside).map(|other| other.value).sum();
            let Some(extent) =
                extent(right).filter(|_| run.is_some() || beside <= number.value * 0.1)
            else {
                largest_part = largest_part.max(if part.is_none() { number.value } else { 0.0 });
                continue;
            };
            let average = if left.has("average") { "an average of " } else { "" };
            let words = format!("{average}{}{}{extent}", stated::hedge(left), number.span.of(text));
            let count =
                Count::new(document, words, number.value, period, document.evidence(sentence.span));
            // Beside its holding company's handful, a subsidiary's staff is the group's.
            let part = part.filter(|_| beside == 0.0 || beside > number.value * 0.01);
            wholes.push(Count { part, ..count });
        }
    }
    (wholes, largest_part)
}

fn may_count(text: &str) -> bool {
    let nouns = "mploy|people|ssociates|embers|mates|staff|olleagues|work|eadcount|FTE|team of";
    text.len() < 700
        && text.contains(|c: char| c.is_ascii_digit())
        && nouns.split('|').any(|noun| text.contains(noun))
}

/// The numbers that could count staff.
pub(super) fn numbers(text: &str) -> Vec<Quantity> {
    let mut found = quantity::find(text);
    found.retain(|it| {
        it.unit == Unit::Plain && (2.0..3e6).contains(&it.value) && it.value.fract() == 0.0
    });
    found
}

/// Whether the number between `left` and `right` counts the company's staff; if it counts a
/// subsidiary's, the document's term for that.
fn employer(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    left: &str,
    right: &str,
) -> Option<Option<String>> {
    let forms = pattern!(
        r"(?ix)^(?<subject>.*?)(?:\b(?:now|currently|directly)\x20)?(?:
          \b(?<verb>employ(?:s|ed)?|ha[sd]|have) | \b(?<with>with|employing) | (?<owner>\bour|\bits|['’]s)
        | \b(?:(?:total|global|worldwide|average|closing|consolidated|diverse)\x20)*
          (?<measure>workforce|head\x20?count|team|employee\x20(?:population|base|count)|number\x20of\x20(?:[\w-]+\x20){{0,3}}?employees)
          (?<since>(?:,?\x20(?:at|as\x20(?:of|at|on)|on|in|during|for)\x20[^;]{{2,70}}?)?),?
          \x20(?:was|is|of|st(?:ood|ands)\x20at|amount(?:s|ed)\x20to|totall?ed|consist(?:s|ed)\x20of|comprise[sd]|(?:in|de)creased\x20to|grew\x20to)
        )(?:\x20(?:a\x20total\x20of|an\x20average\x20of|on\x20average))?$"
    );
    let parts = forms.captures(left.short_of(stated::HEDGES).short_of("c.|circa|just|close to"))?;
    let part = |name| parts.name(name).map_or("", |part| part.as_str().trim());
    let (subject, noun) = (part("subject"), right.past(KINDS));
    let is_company = |subject: &str| corpus.is_subject(document, sentence, subject);
    let is_ended = |rest: &str| {
        !rest.starts_with(char::is_alphanumeric)
            || rest.opens_with("as|at|worldwide|globally|across")
    };
    let employs = left.has("employ|employs|employed|employing");
    let is_staff =
        noun.opens_with(STAFF) || noun.after(PEOPLE).is_some_and(|it| employs || is_ended(it));
    let is_counted = is_staff || noun.opens_with(PEOPLE);
    // "In Scotland, we have 280 employees".
    let is_local = left.after("in|at").is_some_and(|place| {
        place.past("the").starts_with(char::is_uppercase)
            && !opens_with_date(place)
            && corpus.after_name(place).is_none()
    });
    let is_ours = if is_local || left.has("when|initially|originally|at the time|inception") {
        false
    } else if !part("measure").is_empty() {
        // Only a time, or words for the whole, may stand between the measure and its verb.
        let since = part("since").past(",|at|as|of|on|in|during|for|a|the");
        let is_whole = since.is_empty()
            || since.opens_with("end|year|period|quarter|close|consolidated basis|group|rolls")
            || opens_with_date(since);
        let kind = part("measure")
            .past("number of|full-time|full time|equivalent|group|permanent|regular");
        let is_ours = match subject.before("a") {
            Some(lead) => {
                let name = lead.short_of("now").short_of(IS_TEAM).short_of(HAS_TEAM);
                is_company(name.past("and"))
                    && (is_counted || !kind.is("team") || lead.closes_with(IS_TEAM))
            }
            None if kind.is("team") => is_staff && subject.is("our") && sentence.own,
            // In the company's own document the measure may be the subject.
            None if subject.rsplit(", ").next()?.short_of("the|our").is_empty() => sentence.own,
            None => is_company(subject.short_of("’s|'s")),
        };
        let is_all =
            kind.before("employees").is_none_or(|whose| whose.is_empty() || is_company(whose));
        let is_count = is_counted || is_ended(right) || right.opens_with("in|on|during");
        is_ours && is_whole && is_all && is_count
    } else if !part("with").is_empty() {
        let has_us_alone =
            |rest: &str| rest.opens_with("is|are|operate|operates") && !rest.has(OTHERS);
        is_staff
            && (corpus.after_company(document, sentence, subject).is_some_and(has_us_alone)
                || (subject.is_empty() && corpus.is_described(document, sentence, 0)))
    } else if part("owner").is("our|its") {
        let lead = subject.short_of("each of|all of|all");
        noun.opens_with(STAFF)
            && (lead.is_empty() || lead.closes_with(THANKS))
            && corpus.is_owner(document, sentence, part("owner"))
    } else {
        is_staff && is_company(subject)
    };
    let term = NOUNS.into_iter().find(|noun| subject.ends_with(&format!("he {noun}")));
    let term = term.filter(|_| !is_ours && is_staff && sentence.own && !part("verb").is_empty());
    (is_ours || term.is_some()).then(|| term.map(|noun| format!("the {noun}")))
}

fn opens_with_date(text: &str) -> bool {
    period::find(text.head(40)).first().is_some_and(|(_, date)| date.0 == 0)
}

/// The claim's words after the number; none if the source's narrow it to a part.
fn extent(right: &str) -> Option<String> {
    let noun = right.past(KINDS);
    let kinds = right[..right.len() - noun.len()].trim().trim_start_matches(['+', ' ']);
    let rest = noun.after(STAFF).or(noun.after(PEOPLE)).unwrap_or(right);
    let rest = rest.past("in total|worldwide|globally");
    let is_time_or_count = |words: &&str| {
        words.starts_with(|c: char| c.is_ascii_digit())
            || opens_with_date(words.past("the"))
            || words.opens_with(TIMES)
    };
    let mut places = String::new();
    if let Some(place) =
        rest.after("in|at").map(|it| it.past(stated::HEDGES)).filter(|it| !is_time_or_count(it))
    {
        let list =
            place.split(", ").take_while(|it| it.past("the|and").starts_with(char::is_uppercase));
        let list = list.collect::<Vec<_>>().join(", ");
        // A list of places with no count of their own is where all of the staff are.
        let is_list = list.has("and") && list.past("the").is_titled() && numbers(&list).is_empty();
        places = is_list.then(|| format!(" in {}", list.trim_end_matches('.')))?;
    }
    let is_part = rest.past(",").opens_with(NARROWING) && !rest.starts_with(", wh")
        || rest.after("with").is_some_and(|it| !it.head(30).contains(|c: char| c.is_ascii_digit()))
        || (kinds.has("part|seasonal|temporary") && !kinds.has("full"));
    let plus = if right.starts_with('+') { "+" } else { "" };
    let kinds = if kinds.opens_with("full|regular|permanent") { kinds } else { "" };
    let noun = if noun.opens_with("equivalents") { "equivalents" } else { "employees" };
    (!is_part).then(|| format!("{plus} {kinds} {noun}{places}").replace("  ", " "))
}

/// Whether the company says in `sentence` how many it employs, be it in parts.
pub(super) fn is_on_headcount(corpus: &Corpus, document: &Reading, sentence: &Sentence) -> bool {
    let is_staff = |(subject, rest): (&str, &str)| {
        numbers(rest.head(40)).first().is_some_and(|_| rest.head(100).has(STAFF))
            && corpus.is_subject(document, sentence, subject)
    };
    may_count(sentence.text)
        && stated::period(sentence.text, document.order).is_some()
        && sentence.text.cut("had|employed|employ|employs").is_some_and(is_staff)
}
