//! How many customers and users the company has.

use briefwire_domain::{Field, Topic};
use briefwire_text::period::{self, Period};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::quantity::{self, Unit, format_count};

use crate::draft::{Draft, Value};
use crate::reading::{Corpus, Reading, Sentence};
use crate::stated::{self, HEDGES};

const MAX_AGE_DAYS: i64 = 1100;
const SMALLEST: f64 = 50.0;

const AUDIENCES: [(Field, Phrases); 2] =
    [(Field::Customers, "customers|clients"), (Field::Users, "users|subscribers")];
const KINDS: Phrases = "paying|paid|monthly|daily|active|registered|total";
const VERBS: Phrases = "has|have|had|serve|serves|served|surpassed|passed|reached";
/// Any other words after the noun may narrow the count to a part.
const WHOLE: Phrases = ".|!|worldwide|globally|around the world|across the globe|across the world|\
    as of";

/// The newest count of customers and of users that is about the company as a whole.
pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let recent = || corpus.sentences().filter(|(it, _)| it.age <= MAX_AGE_DAYS && !it.superseded);
    let newest = |audience| recent().find_map(|said| count(corpus, said, audience));
    AUDIENCES.into_iter().filter_map(newest).collect()
}

fn count(
    corpus: &Corpus,
    (document, sentence): (&Reading, &Sentence),
    (field, nouns): (Field, Phrases),
) -> Option<Draft> {
    nouns.split('|').any(|noun| sentence.text.contains(noun)).then_some(())?;
    let text = sentence.text.until(stated::COMPARISONS).trim_end_matches(',');
    let mut counts = quantity::find(text).into_iter();
    let count = counts.find(|count| count.unit == Unit::Plain && count.value >= SMALLEST)?;
    let (before, after) = text.around(count.span);
    let words = after.trim_start_matches(['+', ' ']);
    let rest = words.past(KINDS).after(nouns)?;
    let lead = before.short_of(HEDGES);
    let is_ours = match lead.before(VERBS) {
        Some(subject) => corpus.is_subject(document, sentence, subject.short_of("now|currently")),
        None => {
            document.is_site() && (lead.is_empty() || lead.is("trusted by|used by|loved by|join"))
        }
    };
    let is_dated = rest.opens_with("in|at") && period::find(rest).iter().any(|(_, at)| at.0 == 3);
    let is_whole = rest.is_empty() || rest.opens_with(WHOLE) || is_dated;
    (is_ours && (is_whole || rest.head(30).until(".|,").closes_with("countries"))).then_some(())?;
    let period = document.period(text);
    let is_more = after.starts_with('+') || count.span.of(text).ends_with('+');
    let says = if sentence.own { "reports" } else { "is reported to have" };
    let hedge = if is_more { "over ".to_owned() } else { stated::hedge(before) };
    let (number, noun) = (format_count(count.value), words.strip_suffix(rest)?.trim_end());
    let words = format!("{} {says} {hedge}{number} {noun}{}.", corpus.name(), stated::when(period));
    let draft = Draft::new(Topic::TargetMarket, words, document.evidence(sentence.span));
    let fact = Value::number(field, count.value).period(period.map(stated::to_month));
    Some(draft.fact(fact).dated(period.and_then(Period::day)).speaker(sentence.speaker))
}
