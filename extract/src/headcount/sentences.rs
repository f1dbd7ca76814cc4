//! Headcounts in plain sentences.

use briefwire_text::prose::{after, has_word};
use briefwire_text::quantity::{self, Quantity, Unit};
use briefwire_text::{Span, period};

use super::Count;
use crate::phrases::{Phrases, Words};
use crate::reading::{Corpus, NOUNS, Reading, Sentence, without_brackets};
use crate::stated;

const STAFF: Phrases = "employees|staff|staff members|associates|team members|teammates|\
    colleagues|co-workers|coworkers|fte|ftes|equivalents|personnel";
/// These are staff only where the verb says so.
const PEOPLE: Phrases = "people|persons|individuals|professionals|workers";
/// Words between a count and its noun that leave it the whole.
const KINDS: Phrases = "+|,|and|full-time|full time|full-|part-time|part time|equivalent|regular|\
    total|global|permanent|active|seasonal|temporary|dedicated|talented|skilled|passionate";
const EMPLOYS: Phrases = "employ|employs|employed|employing";
const WORKFORCE: Phrases = "workforce|headcount|head count|team|employee population|\
    employee base|staff";
const IS: Phrases = "was|is|of|stood at|stands at|amounted to|amounts to|totaled|totalled|\
    consisted of|consists of|comprised|comprises|was comprised of|numbered|:";
/// After a count, these narrow it to a part.
const NARROWING: Phrases = "engaged|who|that|dedicated|located|based|represented|covered|outside|\
    working|under|using|domestically|internationally|participating|enrolled|focused|supporting|\
    involved|from|per|each|within|short|trained|with a";

/// The sentences' counts of the whole, and the largest count of a part.
pub(super) fn counts(corpus: &Corpus, document: &Reading) -> (Vec<Count>, f64) {
    let (mut wholes, mut largest_part) = (Vec::new(), 0.0_f64);
    for sentence in document.sentences.iter().filter(|sentence| may_count(sentence.text)) {
        let text = without_brackets(sentence.text.until(stated::COMPARISONS));
        let numbers = numbers(&text);
        for (index, number) in numbers.iter().enumerate() {
            let Some(said) = read(corpus, document, sentence, &text, number) else { continue };
            let others = || {
                numbers
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != index)
                    .map(|(_, other)| other)
            };
            // Counts that are given side by side are parts, unless the others are too small to matter.
            let is_addend = |other: &&Quantity| {
                let (left, right) = text.around(other.span);
                let noun = right.past(KINDS);
                let left = left.short_of(stated::HEDGES);
                left.closes_with("and|had|employed|plus")
                    && (noun.opens_with(STAFF) || noun.opens_with(PEOPLE))
                    && !Span(number.span.1, other.span.0)
                        .of(&text)
                        .has("including|of whom|of which|with")
            };
            let beside: f64 = others().filter(is_addend).map(|other| other.value).sum();
            if said.is_narrow || (beside > number.value * 0.1 && !text.contains("respectively")) {
                largest_part =
                    largest_part.max(if said.part.is_none() { number.value } else { 0.0 });
                continue;
            }
            let mut count =
                Count::new(document, said.words, number.value, document.evidence(sentence.span));
            count.period = stated::period(&text);
            count.own = sentence.own;
            // Beside its holding company's handful, a subsidiary's staff is the group's.
            count.part = said.part.filter(|_| beside == 0.0 || beside > number.value * 0.01);
            wholes.push(count);
        }
    }
    (wholes, largest_part)
}

fn may_count(text: &str) -> bool {
    let nouns = [
        "mploy",
        "people",
        "ssociates",
        "embers",
        "mates",
        "staff",
        "olleagues",
        "work",
        "eadcount",
        "FTE",
        "team of",
    ];
    text.len() < 700
        && text.contains(|c: char| c.is_ascii_digit())
        && nouns.iter().any(|noun| text.contains(noun))
}

fn numbers(text: &str) -> Vec<Quantity> {
    let mut found = quantity::find(text);
    found.retain(|it| {
        it.unit == Unit::Plain && it.value >= 2.0 && it.value < 3e6 && it.value.fract() == 0.0
    });
    found
}

struct Said {
    words: String,
    is_narrow: bool,
    part: Option<String>,
}

/// The count `number`, if the sentence gives it as the staff of the company or of a subsidiary.
fn read(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    text: &str,
    number: &Quantity,
) -> Option<Said> {
    let (left, mut right) = text.around(number.span);
    // "61,800 and 60,300 employees, respectively" are of two dates, the first one first.
    if text.contains("respectively") && period::find(left).len() > 1 {
        right = right.after("and").and_then(|rest| Some(rest.split_once(' ')?.1)).unwrap_or(right);
    }
    let noun = right.past(KINDS);
    let kinds = after(right, 0, right.len() - noun.len()).trim();
    let lead = left
        .short_of(stated::HEDGES)
        .short_of("c.|circa|just|close to|a total of|an average of|on average");
    let is_company = |subject: &str| {
        corpus.is_subject(document, sentence, subject.short_of("now|currently|directly|today"))
    };
    let rest = noun.after(STAFF).or(noun.after(PEOPLE));
    let is_staff = noun.opens_with(STAFF);
    let mut part = None;
    let is_ours = if let Some(subject) = lead
        .before(EMPLOYS)
        .or(lead.before("had|has|have").filter(|_| is_staff || rest.is_some_and(is_ended)))
    {
        let clause = subject
            .rsplit([',', ';'])
            .next()
            .unwrap_or(subject)
            .rsplit(" and ")
            .next()
            .unwrap_or(subject)
            .trim();
        let noun = clause
            .after("the")
            .filter(|noun| NOUNS.contains(noun) && !document.terms.contains(noun));
        part =
            noun.filter(|_| sentence.own && !is_company(subject)).map(|noun| format!("the {noun}"));
        rest.is_some()
            && (part.is_some()
                || is_company(subject)
                || (lead.ends_with("ing") && is_about_company(corpus, document, sentence, subject)))
    } else if let Some(subject) = lead.before("with") {
        is_staff && is_about_company(corpus, document, sentence, subject)
    } else if let Some(owner) = lead.before("’s|'s").or(lead.closes_with("our").then_some("our"))
    {
        is_staff && is_company(owner.after("each of|all of").unwrap_or(owner))
    } else {
        let is_counted = rest.is_some()
            || is_ended(right.trim_start_matches('+'))
            || right.opens_with("as|at|in|on|during");
        is_counted && is_workforce(corpus, document, sentence, lead, rest.is_some())
    };
    let rest = rest.unwrap_or(right);
    let places = places(rest);
    let is_part_time = has_word(kinds, "part seasonal temporary") && !has_word(kinds, "full");
    let shown =
        kinds.starts_with("full") || kinds.starts_with("regular") || kinds.starts_with("permanent");
    let average = if left.has("average") { "an average of " } else { "" };
    let words = format!(
        "{average}{}{}{}{} employees{}",
        stated::hedge(left),
        number.span.of(text),
        if right.starts_with('+') { "+" } else { "" },
        if shown { format!(" {kinds}") } else { String::new() },
        places.map(|places| format!(" in {places}")).unwrap_or_default()
    );
    let words = if noun.opens_with("equivalents") {
        words.replace(" employees", " equivalent employees")
    } else {
        words
    };
    is_ours.then_some(Said {
        words,
        is_narrow: is_part_time || (narrows(rest) && places.is_none()),
        part,
    })
}

fn is_ended(rest: &str) -> bool {
    !rest.starts_with(char::is_alphanumeric)
        || rest.opens_with("as of|as at|worldwide|globally|across")
}

/// "Our workforce was", "a team of", "The average number of employees in the Group was".
fn is_workforce(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    lead: &str,
    has_noun: bool,
) -> bool {
    let Some(lead) = lead.before(IS) else { return false };
    let counted: Phrases = "number of|employee count";
    let Some(noun) = lead.places(counted).next().or(lead.places(WORKFORCE).last()) else {
        return false;
    };
    let (owner, since) = lead.around(noun);
    // Only a time, or words for the whole, may stand between the noun and its verb.
    let fillers = "at as of the end in on during for a year period quarter close consolidated basis group \
        company employees full time equivalent our its fiscal financial worldwide";
    let dates = period::find(since).into_iter().map(|(_, date)| date.of(since));
    let since = dates.fold(since.to_owned(), |rest, date| rest.replace(date, ""));
    let is_plain = since
        .split([' ', ',', '-'])
        .all(|word| word.is_empty() || has_word(word, fillers) || corpus.names(word));
    let is_staff = !noun.of(lead).is("number of") || has_word(&since, "employees");
    let owner = owner.short_of("total|global|worldwide|average|closing|consolidated|diverse|’s|'s");
    let is_company = |subject: &str| corpus.is_subject(document, sentence, subject);
    let is_ours =
        match owner.before("had a|has a|have a|employs a|employ a|are a|are now a|is a|is now a") {
            Some(subject) => is_company(subject) && (has_noun || !noun.of(lead).has("team")),
            None if noun.of(lead).is("team|staff") => false,
            None if owner.closes_with("our") => sentence.own,
            // In the company's own document the measure may be the subject.
            None => {
                is_company(owner)
                    || (sentence.own
                        && owner.rsplit(", ").next().unwrap_or(owner).short_of("the").is_empty())
            }
        };
    is_plain && is_staff && is_ours
}

/// In "We operate in 30 countries with" the count that follows is ours; in "We serve firms with" it is not.
fn is_about_company(corpus: &Corpus, document: &Reading, sentence: &Sentence, lead: &str) -> bool {
    const OTHERS: Phrases = "for|to|customers|clients|businesses|companies|organizations|\
    organisations|firms|those|which|that|site|plant|office|centre|center|facility";
    if lead.is_empty() {
        return corpus.is_described(document, sentence, 0);
    }
    corpus
        .after_company(document, sentence, lead)
        .is_some_and(|rest| rest.opens_with("is|are|operate|operates") && !rest.has(OTHERS))
}

fn narrows(rest: &str) -> bool {
    let rest = rest.past("in total|worldwide|globally");
    let Some(place) = rest.after("in|at") else {
        return rest.trim_start_matches([',', ' ']).opens_with(NARROWING)
            && !rest.starts_with(", wh");
    };
    let place = place.past(stated::HEDGES);
    let is_time = period::find(place.head(30)).first().is_some_and(|(_, date)| date.0 < 5)
        || place.opens_with(
            "the end|year end|year-end|the close|the year|the group|period end|full-time",
        );
    !is_time && quantity::find(place.head(20)).first().is_none_or(|count| count.span.0 > 0)
}

/// "in the U.S. and Canada": a list of places with no count of their own is where all of the staff are.
fn places(rest: &str) -> Option<&str> {
    let list = rest.after("in")?.trim_end_matches('.');
    let is_place =
        |word: &str| word.starts_with(char::is_uppercase) || matches!(word, "the" | "and");
    (list.contains(" and ") && list.split(' ').all(is_place)).then_some(list)
}

/// Whether the company says in `sentence` how many it employs, be it in parts.
pub(super) fn is_on_headcount(corpus: &Corpus, document: &Reading, sentence: &Sentence) -> bool {
    let is_staff = |(subject, rest): (&str, &str)| {
        numbers(rest)
            .first()
            .is_some_and(|number| number.span.0 < 30 && after(rest, number.span.1, 70).has(STAFF))
            && corpus.is_subject(document, sentence, subject)
    };
    may_count(sentence.text)
        && stated::period(sentence.text).is_some()
        && sentence.text.cut("had|employed|employ|employs").is_some_and(is_staff)
}
