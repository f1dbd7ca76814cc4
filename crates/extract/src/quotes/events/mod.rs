//! What changed lately: dated sentences in which the company buys, sells, cuts, borrows or settles.

mod deals;
mod endings;
mod kinds;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_domain::{Area, Field, SourceType, Topic};
use briefwire_text::period::Period;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{is_function_word, span_in};
use briefwire_text::{Span, period};
use chrono::{Datelike, Months, NaiveDate};
use endings::Ending;
use kinds::{KINDS, Kind, Needs};

use super::{prose, quotation};
use crate::draft::{Draft, Value};
use crate::outline::{Passage, Subject};
use crate::reading::{Corpus, Reading, Sentence};
use crate::stated;

const RECENT_DAYS: i64 = 550;
const MAX_WORDS: usize = 85;
/// How far after a verb such as "completed" its object stands, in bytes.
const OBJECT_REACH: usize = 90;

const AUXILIARIES: Phrases = "has|have|had|’ve|'ve|also|successfully|recently|today|subsequently";
const PENDING: Phrases = "announced|announces|agreed|entered into|signed|reached|approved|\
    initiated";
/// Bookkeeping and trifles, which use the same verbs.
const ROUTINE: Phrases = "amortization|amortisation|depreciation|stock options|restricted stock|\
    employee stock|income tax|tax benefit|swap|swaps|hedge|hedges|letters of credit|pro forma|\
    acquisition-related|transaction costs|receivables|commercial paper|interest expense|treasury|\
    employ|not|small|notice of";
/// The sentence after an event gives its size with one of these.
const SIZES: Phrases = "purchase price|consideration|proceeds|fair value of|valued at|\
    enterprise value|in charges|charges of|charge of|gain of|loss of";
/// Written with a capital in any deal, so that they do not tell one from another.
const DEAL_WORDS: Phrases = "company|group|corporation|inc|llc|ltd|limited|plc|agreement|plan|\
    merger|sub|acquisition|purchase|transaction|board|directors|bank|holdings|business|notes|\
    share|stock|asset|definitive|senior|credit|facility|loan|term|delaware|u|s|chief|officer|executive";

struct Event {
    draft: Draft,
    /// Whether it is pending, hearsay, and without an amount.
    doubts: [bool; 3],
    size: f64,
    /// The day, or the middle of the period.
    about: NaiveDate,
    /// What another telling of it would share: its names and its amount.
    marks: BTreeSet<String>,
}

pub(super) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>], area: Area) -> Vec<Draft> {
    let mut found = Vec::new();
    let tells_deals = Topic::Acquisitions.area() == Some(area);
    let endings = if tells_deals { endings::all(corpus) } else { Vec::new() };
    for kind in KINDS.iter().filter(|kind| kind.topic.area() == Some(area)) {
        let passages = outlines.iter().flatten();
        let mut events = Vec::new();
        for passage in passages.filter(|passage| passage.document.kind != SourceType::Community) {
            let places = 0..passage.sentences.len();
            events.extend(places.filter_map(|at| read(corpus, kind, passage, at, &endings)));
        }
        // The last word on a deal stands for it, so that one that closed is not told as pending.
        events.sort_by_key(|it| (it.doubts, Reverse(it.about), it.draft.claim().text.len()));
        let (mut known, mut days) = (BTreeSet::new(), BTreeSet::new());
        events.retain(|event| {
            // With no amount, a second event of one kind and day is the first one again.
            let is_another = days.insert(event.about) || event.size > 0.0;
            is_another
                && known.is_disjoint(&event.marks)
                && event.marks.iter().all(|it| known.insert(it.clone()))
        });
        events.sort_by(|a, b| b.size.total_cmp(&a.size).then(b.about.cmp(&a.about)));
        let drafts = events.into_iter().map(|event| event.draft);
        found.extend(drafts.filter(|draft| draft.is_admitted(corpus.library)).take(kind.limit));
    }
    found
}

fn read(
    corpus: &Corpus,
    kind: &Kind,
    passage: &Passage,
    index: usize,
    endings: &[Ending],
) -> Option<Event> {
    let (document, sentence) = (passage.document, passage.sentences.get(index)?);
    let text = sentence.text;
    let is_its_own = |verb: &Span| match kind.needs {
        Needs::OwnVoice => {
            sentence.own
                && !text.opens_with("mr.|ms.|mrs.|dr.")
                && (text.has("we|our|the board|of the company") || corpus.names(text))
        }
        _ => corpus.is_subject(document, sentence, text.around(*verb).0.short_of(AUXILIARIES)),
    };
    let has_object = |verb: &Span| text.around(*verb).1.head(OBJECT_REACH).has(kind.objects);
    let steps = text.places(kind.steps).filter(has_object);
    let (subject, told) =
        text.split_at_checked(text.places(kind.verbs).chain(steps).filter(is_its_own).min()?.0)?;
    let is_trifle = text.has("immaterial")
        || passage.title().has("unregistered")
        || (kind.topic == Topic::RoadmapSignals && passage.subject == Some(Subject::Aside));
    if (document.own && !sentence.own)
        || is_trifle
        || text.head(subject.len() + OBJECT_REACH).has(ROUTINE)
        || prose::supposes(subject)
        || !prose::stands_alone(text, MAX_WORDS)
    {
        return None;
    }
    let (day, about) = date(corpus, document, text)?;
    let following = passage.sentences.iter().skip(index + 1).take(3);
    let sized_by =
        following.filter(|_| largest(sentence) == 0.0).find_map(|it| sizing(document, it));
    let size = largest(sized_by.as_ref().unwrap_or(sentence));
    let named = if kind.needs == Needs::OwnVoice { text } else { told };
    let parties = Vec::from_iter(names(corpus, named).take(3));
    let mut marks = BTreeSet::from_iter(parties.iter().map(|name| name.to_string()));
    let is_named = kind.needs != Needs::Amount && !marks.is_empty();
    (size > 0.0 || is_named || kind.needs == Needs::Nothing).then_some(())?;

    marks.extend((size > 0.0).then(|| size.to_string()));
    let verbs = told.until("acquisition|merger|sale|acquire|acquired");
    let is_pending = verbs.has(PENDING) && !verbs.has("closing of|completion of|completed");
    // Where the company is the one that is bought, the deal is none of its acquisitions.
    let is_sold = kind.topic == Topic::Acquisitions
        && told.has("be acquired|into the company|company will become|we will become");
    let is_deal = kind.needs == Needs::PartyOrPrice;
    let is_off = is_deal && endings::ends_a_deal(text);
    // In "terminated the loan for the acquisition" nothing was bought.
    (is_off || !is_deal || !told.opens_with(endings::ENDS)).then_some(())?;
    let topic = if is_sold || is_off { Topic::RecentEvents } else { kind.topic };
    let draft =
        quotation(topic, document, &[sentence].into_iter().chain(&sized_by).collect::<Vec<_>>());
    let bought = deals::bought(told);
    let doubts = [is_pending || is_off, !document.own, size == 0.0];
    let since = day.or(about.checked_sub_months(Months::new(6)))?;
    let ending =
        (is_deal && is_pending && !is_off).then(|| endings::find(corpus, endings, &parties, since));
    let name = bought.as_deref().filter(|_| topic == Topic::Acquisitions);
    let closed =
        name.filter(|_| is_pending).and_then(|it| deals::closed_since(corpus, it, about, &draft));
    let draft = match (closed, ending.flatten(), name) {
        (Some(closed), ..) => closed.dated(day),
        (_, Some(ending), _) => {
            endings::draft(ending, bought.as_deref().or(parties.first().copied())?, &draft)?
        }
        (.., Some(name)) if !is_pending => {
            draft.fact(Value::text(Field::Acquisition, name)).dated(day)
        }
        _ => draft.dated(day),
    };
    Some(Event { draft, doubts, size, about, marks })
}

/// The words of `text` that may name another party.
fn names<'t>(corpus: &Corpus, text: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| {
        let is_common = word.is(DEAL_WORDS)
            || is_function_word(&word.to_lowercase())
            || period::month_in(word).is_some();
        word.starts_with(char::is_uppercase) && !is_common && !corpus.name().contains(*word)
    })
}

/// A sentence that gives an event's size, without the words that lead into a table of its parts.
fn sizing<'a>(document: &Reading, next: &Sentence<'a>) -> Option<Sentence<'a>> {
    let text = if next.text.ends_with(':') { next.text.until(", which") } else { next.text };
    let sized = Sentence { text, span: span_in(document.text, text), ..*next };
    let is_whole = prose::is_sentence(&format!("{}.", text.trim_end_matches('.')), MAX_WORDS);
    let is_size = text.has(SIZES) && !text.opens_with("on") && !text.ends_with(':');
    (is_whole && is_size && largest(&sized) > 0.0).then_some(sized)
}

/// The largest sum in a sentence; a price per share is none.
fn largest(sentence: &Sentence) -> f64 {
    let amounts = stated::amounts(sentence.text.until(stated::COMPARISONS), None);
    let values = amounts.iter().map(|amount| amount.money.value);
    values.filter(|value| *value >= 1e5).fold(0.0, f64::max)
}

/// The day of a recent event if it is known, and roughly when it was. None for an old one.
fn date(corpus: &Corpus, document: &Reading, text: &str) -> Option<(Option<NaiveDate>, NaiveDate)> {
    let mid_year = |year| NaiveDate::from_ymd_opt(year, 6, 30);
    let published = document.date.filter(|_| document.own).or_else(|| mid_year(corpus.year?))?;
    let period =
        stated::period(text, document.order).filter(|period| period.year() <= published.year() + 1);
    // A day that is yet to come is when something is due; one after "ended" closes a period.
    let day = period::find_in(text, document.order).into_iter().find_map(|(named, span)| {
        let is_end = text.around(span).0.closes_with("ended|ending|as of|through|due|at");
        let is_of_period =
            period.is_some_and(|period| (0..=1).contains(&(period.year() - named.year())));
        named
            .day()
            .filter(|day| !is_end && is_of_period && document.date.is_none_or(|date| *day <= date))
    });
    let before_year_end = |year, months| {
        let year = year + i32::from(corpus.target.names_fiscal_year_by_start);
        let end =
            NaiveDate::from_ymd_opt(year, corpus.target.fiscal_year_end_month.unwrap_or(12), 15)?;
        end.checked_sub_months(Months::new(months))
    };
    // News is of its own day; a report also retells the company's history.
    let is_news = matches!(document.kind, SourceType::PressRelease | SourceType::Transcript)
        || text.has("today|during the year|since the year end|after the year end");
    let about = day.or_else(|| match period {
        Some(Period::Quarter(year, quarter)) => before_year_end(year, 13 - 3 * u32::from(quarter)),
        Some(Period::FiscalYear(year)) => before_year_end(year, 6),
        Some(period) => period.day().or(mid_year(period.year())),
        None => document.date.filter(|_| is_news),
    })?;
    // The latest annual report stands until the next, however old it is.
    let since = if document.is_annual_report || !document.own { 0 } else { document.age };
    let day = day.or(document.date.filter(|_| text.has("today")));
    ((published - about).num_days().max(0) + since <= RECENT_DAYS).then_some((day, about))
}
