//! What changed lately: dated sentences in which the company buys, sells, cuts, borrows or settles.

mod deals;
mod kinds;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_schemas::{Area, Field, SourceType, Topic};
use briefwire_text::Span;
use briefwire_text::period::{self, Period};
use briefwire_text::prose::{self as words, is_function_word};
use chrono::{Datelike, NaiveDate};

use super::{Chosen, prose, quotation};
use crate::draft::{Draft, Value};
use crate::outline::Passage;
use crate::phrases::{self, Phrases};
use crate::reading::{Corpus, Sentence};
use crate::stated;
use kinds::{KINDS, Kind, Needs};

const RECENT_DAYS: i64 = 550;
const MAX_WORDS: usize = 85;
/// How far after a verb such as "completed" its object stands, in bytes.
const OBJECT_REACH: usize = 90;

const AUXILIARIES: Phrases = &[
    "has",
    "have",
    "had",
    "’ve",
    "'ve",
    "also",
    "successfully",
    "recently",
    "today",
    "subsequently",
];
/// The sentence after an event gives its size with one of these.
#[rustfmt::skip]
const SIZES: Phrases = &[
    "purchase price", "consideration", "proceeds", "fair value of", "valued at", "enterprise value",
    "in charges", "charges of", "charge of", "gain of", "loss of", "pre-tax gain",
];
/// Written with a capital in any deal, so that they do not tell one from another.
#[rustfmt::skip]
const DEAL_WORDS: Phrases = &[
    "company", "group", "corporation", "inc", "llc", "ltd", "limited", "plc", "agreement", "plan",
    "merger", "sub", "acquisition", "purchase", "transaction", "board", "directors", "bank", "holdings",
    "business", "notes", "senior", "credit", "facility", "loan", "term", "delaware", "u", "s",
];

struct Event<'c> {
    passage: &'c Passage<'c>,
    sentence: &'c Sentence<'c>,
    /// The words from the verb on.
    told: &'c str,
    /// A later sentence that gives the amount.
    sized_by: Option<&'c Sentence<'c>>,
    size: f64,
    day: Option<NaiveDate>,
    /// The day, or the middle of the period.
    about: Option<NaiveDate>,
}

pub(super) fn choose(chosen: &mut Chosen, outlines: &[Vec<Passage>], area: Area) {
    let corpus = chosen.corpus;
    for kind in KINDS.iter().filter(|kind| kind.topic.area() == Some(area)) {
        let passages = outlines.iter().flatten().filter(|passage| {
            let document = passage.document;
            (document.is_annual_report || document.age <= RECENT_DAYS)
                && document.kind != SourceType::Community
        });
        let mut events: Vec<Event> = passages
            .flat_map(|passage| {
                (0..passage.sentences.len())
                    .filter_map(move |index| read(corpus, kind, passage, index))
            })
            .collect();
        // The last word on a deal stands for it, so that one that closed is not told as pending.
        events.sort_by_key(|event| {
            (
                !event.passage.document.own,
                event.is_pending(),
                event.size == 0.0,
                Reverse(event.about),
                event.sentence.text.len(),
            )
        });
        let mut known = BTreeSet::new();
        events.retain(|event| {
            let marks = event.marks(corpus);
            let is_new = known.is_disjoint(&marks);
            known.extend(marks.into_iter().filter(|_| is_new));
            is_new
        });
        events.sort_by(|a, b| b.size.total_cmp(&a.size).then(b.about.cmp(&a.about)));
        chosen.take(kind.limit, events.iter().map(|event| event.draft(corpus, kind)));
    }
}

fn read<'c>(
    corpus: &Corpus,
    kind: &Kind,
    passage: &'c Passage<'c>,
    index: usize,
) -> Option<Event<'c>> {
    let (document, sentence) = (passage.document, passage.sentences.get(index)?);
    let text = sentence.text;
    let with_object = phrases::find(text, kind.steps)
        .filter(|verb| phrases::has(words::after(text, verb.1, OBJECT_REACH), kind.objects));
    let is_its_own = |verb: &Span| {
        let (subject, rest) = phrases::around(text, *verb);
        let is_defendant = |(_, whom)| {
            corpus.names(words::after(whom, 0, 40))
                || (sentence.own && phrases::starts(whom, &["us", "the company"]))
        };
        match phrases::starts(verb.of(text), &["filed a", "filed suit"]) {
            true => phrases::split(rest, &["against"]).is_some_and(is_defendant),
            false => corpus.is_subject(document, sentence, phrases::trim_end(subject, AUXILIARIES)),
        }
    };
    let verb = phrases::find(text, kind.verbs).chain(with_object).filter(is_its_own).min()?;
    let (subject, told) = text.split_at_checked(verb.0)?;
    if (document.own && !sentence.own)
        || !prose::is_sentence(text, MAX_WORDS)
        || prose::supposes(subject)
        || phrases::has(text, kinds::ROUTINE)
    {
        return None;
    }
    let largest = |sentence: &Sentence| {
        let amounts = stated::amounts(phrases::until(sentence.text, stated::COMPARISONS), None);
        amounts
            .iter()
            .map(|amount| amount.money.value)
            .filter(|value| *value >= 1e5)
            .fold(0.0, f64::max)
    };
    let sized_by = passage.sentences.iter().skip(index + 1).take(2).find(|next| {
        largest(sentence) == 0.0
            && largest(next) > 0.0
            && phrases::has(next.text, SIZES)
            && prose::is_sentence(next.text, MAX_WORDS)
            && !phrases::starts(next.text, &["on"])
    });
    let size = largest(sized_by.unwrap_or(sentence));
    let (day, about) = date(corpus, passage, text)?;
    let event = Event { passage, sentence, told, sized_by, size, day, about };
    let is_told = match kind.needs {
        Needs::Amount => size > 0.0,
        Needs::NameOrAmount => size > 0.0 || !event.names(corpus).is_empty(),
        Needs::Nothing => true,
    };
    is_told.then_some(event)
}

/// The day of a recent event if it is known, and roughly when it was. None for an old one.
fn date(
    corpus: &Corpus,
    passage: &Passage,
    text: &str,
) -> Option<(Option<NaiveDate>, Option<NaiveDate>)> {
    let document = passage.document;
    let middle = |year, month| NaiveDate::from_ymd_opt(year, month, 15);
    let published = document.date.filter(|_| document.own).or(middle(corpus.year?, 6))?;
    // A day that is yet to come is when something is due; one after "ended" closes a period.
    let day = period::find(text).into_iter().find_map(|(period, span)| {
        let is_end = phrases::ends(
            phrases::around(text, span).0,
            &["ended", "ending", "as of", "through", "due"],
        );
        stated::day(period).filter(|day| !is_end && document.date.is_none_or(|date| *day <= date))
    });
    let period = stated::period(text).filter(|period| period.year() <= published.year() + 1);
    let is_of_day = |day: &NaiveDate| {
        period.is_none_or(|period| (0..=1).contains(&(period.year() - day.year())))
    };
    let day = day.filter(is_of_day);
    let about = match period {
        _ if day.is_some() => day,
        Some(Period::Quarter(year, quarter)) => middle(year, 3 * u32::from(quarter) - 1),
        Some(period) => stated::day(period).or(middle(period.year(), 6)),
        // News is of its own day; a report also retells the company's history.
        None if matches!(document.kind, SourceType::PressRelease | SourceType::Transcript)
            || phrases::has(
                text,
                &["today", "during the year", "since the year end", "after the year end"],
            ) =>
        {
            document.date
        }
        None => None,
    }?;
    // The latest annual report stands until the next, however old it is.
    let since = if document.is_annual_report || !document.own { 0 } else { document.age };
    let today = document.date.filter(|_| phrases::has(text, &["today"]));
    ((published - about).num_days() + since <= RECENT_DAYS)
        .then_some((day.or(today), Some(about.min(published))))
}

impl Event<'_> {
    /// The capitalised words that say whom or what it concerns.
    fn names(&self, corpus: &Corpus) -> BTreeSet<String> {
        let words = self.told.split(|c: char| !c.is_alphanumeric());
        let is_name = |word: &&str| {
            word.starts_with(char::is_uppercase)
                && !phrases::is(word, DEAL_WORDS)
                && !is_function_word(&word.to_lowercase())
                && briefwire_text::period::month_in(word).is_none()
                && !corpus.name().contains(*word)
        };
        words.filter(is_name).take(2).map(str::to_owned).collect()
    }

    /// What another telling of the same event would share with it.
    fn marks(&self, corpus: &Corpus) -> BTreeSet<String> {
        let size = (self.size > 0.0).then(|| self.size.to_string());
        self.names(corpus)
            .into_iter()
            .chain(size)
            .chain(self.day.map(|day| day.to_string()))
            .collect()
    }

    fn is_pending(&self) -> bool {
        let verbs =
            phrases::until(self.told, &["acquisition", "merger", "sale", "acquire", "acquired"]);
        phrases::has(verbs, kinds::PENDING)
            && !phrases::has(verbs, &["closing of", "completion of", "completed"])
    }

    fn draft(&self, corpus: &Corpus, kind: &Kind) -> Draft {
        let spans: Vec<_> =
            [self.sentence].into_iter().chain(self.sized_by).map(|s| s.span).collect();
        let is_sold = kind.topic == Topic::Acquisitions && phrases::has(self.told, kinds::SOLD);
        let topic = if is_sold { Topic::RecentEvents } else { kind.topic };
        let draft =
            quotation(topic, self.passage.document, &spans, self.sentence.speaker).dated(self.day);
        match deals::bought(self.told).filter(|_| topic == Topic::Acquisitions) {
            Some(name) if self.is_pending() => {
                deals::closed_since(corpus, &name, self.about, &draft).unwrap_or(draft)
            }
            Some(name) => draft.fact(Value::text(Field::Acquisition, &name)),
            None => draft,
        }
    }
}
