//! How many employees the company has.

use briefwire_schemas::{Evidence, Field, SourceType, Topic};
use briefwire_text::period::{self, Period};
use chrono::NaiveDate;

use crate::dates::{self, month_of};
use crate::draft::{Draft, Value, as_of};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading, Sentence};
use crate::{calendar, money, records};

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
    let labelled = records::labelled(corpus);
    for value in labelled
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
    if counts.is_empty() {
        let band = labelled.iter().find(|value| value.is(&["employeerange"]));
        // A band is no count, so it gives no fact.
        let draft = band.map(|band| {
            let text =
                format!("{} is reported to have {} employees.", corpus.name(), band.item.value);
            Draft::new(topic, text, band.evidence())
        });
        return draft.into_iter().collect();
    }
    // Others' counts matter only where they are newer than the company's own.
    let year = |count: &Count| count.period.map(Period::year);
    let newest_own = counts.iter().filter(|count| count.own).map(year).max();
    counts.retain(|count| count.own || newest_own.is_none_or(|own| year(count) > own));
    counts.sort_by_key(|count| std::cmp::Reverse((year(count), count.date)));
    counts.dedup_by(|older, newer| year(older) == year(newer) || year(older).is_none());
    let newest = counts.first().and_then(year).max(corpus.year);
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

/// The subject, the count, and the words after it.
fn headcount_phrase(text: &str) -> Option<regex::Captures<'_>> {
    const SUBJECT: &str = r"^(?P<subject>.{2,200}?),? (?:currently |now )?";
    const KINDS: &str = concat!(
        r"(?:(?:(?:full|part)[- ]time|full-|and|regular|total|equivalent|global|permanent|active",
        r"|seasonal|temporary|dedicated|talented|\(FTE\)),? )*"
    );
    const PEOPLE: &str = concat!(
        r"(?:employees|people|persons|individuals|[Aa]ssociates|[Tt]eam ?[Mm](?:embers|ates)|staff",
        r"|colleagues|workers|FTEs|equivalents)\b"
    );
    let forms = [
        pattern!(
            SUBJECT,
            r"(?:had|has|have|employed|employs?|(?:is|are)(?: now)?) (?:a total of |a (?:global )?(?:workforce|team) of )?",
            "(?P<count><COUNT>) ",
            KINDS,
            PEOPLE,
            "(?P<rest>.{0,70})"
        ),
        pattern!(
            SUBJECT,
            r"(?:(?:had|has|have) a )?(?:global |total |worldwide )?(?:workforce|headcount|employee population)",
            r" (?:was|of|consisted of|totaled|comprised) (?P<count><COUNT>)(?: ",
            KINDS,
            PEOPLE,
            r"|[.,]| as of| at)(?P<rest>.{0,70})"
        ),
        pattern!(
            r"^The (?:total )?number of (?P<subject>.{2,40}?) employees(?:, on a consolidated basis,)?",
            r" was (?P<count><COUNT>)(?P<rest>[ .,].{0,70})"
        ),
    ];
    forms.iter().find_map(|form| form.captures(text))
}

/// The newest count that a document gives for the company; a much smaller one is a part of it.
fn said_headcount(corpus: &Corpus, document: &Reading) -> Option<Count> {
    let count = |sentence: &Sentence| {
        let text = dates::before_comparison(sentence.text);
        let parts = headcount_phrase(text)?;
        let subject = parts.name("subject")?.as_str();
        let subject = pattern!(r" and (?:our|its) (?:consolidated )?subsidiaries$|['’]s$")
            .replace(subject, "");
        // "We are 40 people short" counts nothing.
        let is_bare_copula =
            pattern!(r"\b(?:is|are)(?: now)? <COUNT> ").is_match(parts.get_match().as_str());
        let is_part = pattern!(
            r"^,? (?:in (?:our|its|research|sales|engineering)|engaged|who|dedicated|located",
            r"|represented|covered|outside)|^ (?:based )?in (?:the )?[A-Z][A-Za-z.]+(?: [A-Z][a-z]+)?",
            r"(?:\.?$|,? and <COUNT>|, [a-z])"
        )
        .is_match(parts.name("rest")?.as_str());
        if is_part || is_bare_copula || !corpus.is_subject(document, sentence, &subject) {
            return None;
        }
        let words = parts.name("count")?.as_str();
        let text = dates::without_founding(text);
        let named = period::find(&text).into_iter().map(|(period, _)| period).next();
        let period = named.or_else(|| match document.kind {
            SourceType::Filing if document.is_annual_report => {
                corpus.calendar.year(calendar::year_end(document.text)?)
            }
            SourceType::Encyclopedia => None,
            _ => document.date.map(month_of),
        });
        let date = dates::stated(&text).or(document.date.filter(|_| named.is_none()));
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
        pattern!(r"employ|people|ssociates|embers|mates|staff|colleagues|workforce|headcount|FTE")
            .is_match(s.text)
    });
    let counts: Vec<Count> = candidates.filter_map(count).collect();
    let largest = counts.iter().map(|count| count.value).fold(0.0, f64::max);
    let wholes = counts.into_iter().filter(|count| count.value * 2.0 > largest);
    wholes.max_by_key(|count| (count.period.map(Period::year), count.value as u64))
}
