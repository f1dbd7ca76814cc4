//! How many employees, customers and users the company has.

use briefwire_evidence::period::{self, Period};
use briefwire_schemas::{Evidence, Field, SourceType, Topic};
use chrono::NaiveDate;

use crate::draft::{Draft, Value, as_of};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading, Sentence};
use crate::{calendar, dates, money, records};

const HEADCOUNTS_SHOWN: usize = 3;
const TREND_YEARS: i32 = 5;

struct Count {
    /// As the source has it: "more than 90,000".
    words: String,
    value: f64,
    period: Option<Period>,
    date: Option<NaiveDate>,
    own: bool,
    evidence: Evidence,
}

/// The newest headcount for the team's section; those before it make the financial section's trend.
pub(crate) fn employees(corpus: &Corpus, topic: Topic) -> Vec<Draft> {
    let mut counts: Vec<Count> =
        corpus.documents.iter().filter_map(|document| said_headcount(corpus, document)).collect();
    for value in records::labelled(corpus)
        .iter()
        .filter(|value| value.is(&["employees", "numberofemployees", "employeecount", "headcount"]))
    {
        let words = pattern!(r"^(?:c\. ?)?(<COUNT>)(?:$| ?[(\[]| [a-z])")
            .captures(&value.item.value)
            .and_then(|parts| parts.get(1));
        let year = value.item.value.split_once('(').and_then(|(_, note)| dates::year(note));
        counts.extend(words.and_then(|words| {
            Some(Count {
                words: words.as_str().to_owned(),
                value: money::count(words.as_str())?,
                period: year.map(Period::Year).or(value.date.map(month_of)),
                date: value.date.filter(|_| year.is_none()),
                own: value.document.own,
                evidence: value.evidence(),
            })
        }));
    }
    // Others' counts matter only where they are newer than the company's own.
    let year = |count: &Count| count.period.map(Period::year);
    let newest_own = counts.iter().filter(|count| count.own).map(year).max();
    counts.retain(|count| count.own || newest_own.is_none_or(|own| year(count) > own));
    counts.sort_by_key(|count| std::cmp::Reverse((year(count), count.date)));
    counts.dedup_by(|older, newer| year(older) == year(newer) || year(older).is_none());
    let newest = counts.first().and_then(year);
    counts.retain(|count| {
        year(count).zip(newest).is_none_or(|(year, newest)| newest - year <= TREND_YEARS)
    });
    let shown = if topic == Topic::HeadcountEstimate { 1 } else { HEADCOUNTS_SHOWN };
    let draft = |count: Count| {
        let when = match count.period {
            Some(Period::Date(_) | Period::Month(..)) => as_of(count.date),
            Some(period) => format!(" in {}", period.words()),
            None => String::new(),
        };
        let verb = if when.is_empty() { "is reported to have" } else { "had" };
        Draft::new(
            topic,
            format!("{} {verb} {} employees{when}.", corpus.name(), count.words),
            count.evidence,
        )
        .fact(Value::number(Field::Employees, count.value).period(count.period))
        .dated(count.date)
    };
    counts.into_iter().take(shown).map(draft).collect()
}

fn month_of(date: NaiveDate) -> Period {
    Period::Month(chrono::Datelike::year(&date), chrono::Datelike::month(&date))
}

/// The largest count that a document gives for the company: the others are parts of it.
fn said_headcount(corpus: &Corpus, document: &Reading) -> Option<Count> {
    let phrase = pattern!(
        r"^(?P<subject>.{2,160}?) (?:currently |now )?(?:(?:had|has|have",
        r"|employed|employs?) (?:a total of |a (?:global )?(?:workforce",
        r"|team) of )?|(?:global |total )?(?:workforce|headcount",
        r"|employee population) (?:was|of|consisted of|totaled|comprised) )",
        r"(?P<count><COUNT>) (?:(?:full-time|part-time|full-|and|regular|total",
        r"|equivalent|global|permanent|active) )*(?:employees|people|persons",
        r"|individuals|associates|team members|staff|colleagues|workers)\b",
        r"(?P<rest>.{0,40})"
    );
    let count = |sentence: &Sentence| {
        let parts = phrase.captures(sentence.text)?;
        let subject = parts
            .name("subject")?
            .as_str()
            .trim_end_matches(" and our subsidiaries")
            .trim_end_matches(" and its subsidiaries");
        let is_part = pattern!(
            r"^,? (?:in (?:our|its|research|sales|engineering)|engaged|who",
            r"|dedicated|located|represented|covered|outside)"
        )
        .is_match(parts.name("rest")?.as_str());
        if is_part || !corpus.is_subject(document, sentence, subject) {
            return None;
        }
        let words = parts.name("count")?.as_str();
        let named = period::find(sentence.text).into_iter().map(|(period, _)| period).next();
        let date = dates::stated(sentence.text);
        let period = named.or_else(|| match document.kind {
            SourceType::Filing if document.is_annual_report => {
                corpus.calendar.year(calendar::year_end(document.text)?)
            }
            _ => document.date.map(month_of),
        });
        let date = date.or(document.date.filter(|_| named.is_none()));
        Some(Count {
            words: words.to_owned(),
            value: money::count(words)?,
            period,
            date,
            own: sentence.own,
            evidence: document.evidence(sentence.span),
        })
    };
    let candidates = document.sentences.iter().filter(|s| {
        pattern!(r"employ|people|associates|team members|staff|colleagues|workforce")
            .is_match(s.text)
    });
    candidates.filter_map(count).max_by(|a, b| a.value.total_cmp(&b.value))
}

/// The newest count of customers and of users that is about the company as a whole.
pub(crate) fn audience(corpus: &Corpus) -> Vec<Draft> {
    let phrase = pattern!(
        r"(?:^(?P<subject>.{2,160}?) (?:now |currently )?(?:has|have|had",
        r"|serves?|served|surpassed|passed|reached) |^(?:(?:Trusted|Used",
        r"|Loved) by |Join )?)",
        r"(?P<count>(?i:<COUNT>)) (?P<noun>(?:(?:paying|paid|monthly|daily",
        r"|active|registered|total|business) )*(?:customers|users",
        r"|subscribers))\b(?P<rest>.*)"
    );
    let mut found: Vec<(Field, Draft)> = Vec::new();
    for (document, sentence) in corpus
        .sentences()
        .filter(|(d, s)| d.age <= 1100 && pattern!(r"customers|users|subscribers").is_match(s.text))
    {
        let draft = || {
            let parts = phrase.captures(sentence.text)?;
            let (words, noun, rest) = (
                parts.name("count")?.as_str(),
                parts.name("noun")?.as_str(),
                parts.name("rest")?.as_str(),
            );
            let is_ours = match parts.name("subject") {
                Some(subject) => corpus.is_subject(document, sentence, subject.as_str()),
                None => document.is_site(),
            };
            let is_whole = pattern!(
                r"^(?:[.,!]|$| (?:worldwide|globally|around the world|across the ",
                r"(?:globe|world)|as of|in (?:20\d\d|<MONTH>)))"
            )
            .is_match(rest);
            let value =
                money::count(words).filter(|value| is_ours && is_whole && *value >= 50.0)?;
            let field = if noun.ends_with("customers") { Field::Customers } else { Field::Users };
            let date = dates::stated(sentence.text).or(document.date);
            if date.is_none() && dates::year(sentence.text).is_some() {
                return None;
            }
            let hedge = pattern!(r"^[A-Za-z ]*").find(words)?.as_str().to_lowercase();
            let hedge = if words.ends_with('+') && hedge.is_empty() { "over " } else { &hedge };
            let verb = if sentence.own { "reports" } else { "is reported to have" };
            let text = format!(
                "{} {verb} {hedge}{} {noun}{}.",
                corpus.name(),
                briefwire_evidence::quantity::format_count(value),
                as_of(date)
            );
            let draft = Draft::new(Topic::TargetMarket, text, document.evidence(sentence.span));
            Some((
                field,
                draft
                    .fact(Value::number(field, value).period(date.map(month_of)))
                    .dated(date)
                    .speaker(sentence.speaker),
            ))
        };
        found.extend(draft().filter(|(field, _)| found.iter().all(|(known, _)| known != field)));
    }
    found.into_iter().map(|(_, draft)| draft).collect()
}
