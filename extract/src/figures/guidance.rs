//! Management's latest forecasts of revenue.

use briefwire_schemas::{ContextRole, Field, SourceType, Span, Topic};
use briefwire_text::period::{self, Period};

use crate::draft::{Draft, Value, month, tidy};
use crate::pattern::{pattern, within};
use crate::reading::{Corpus, Reading};
use crate::{dates, money};

/// Guidance is replaced each quarter; after a year it is history.
const MAX_AGE: i64 = 366;
/// How many sentences earlier a speaker may have said which period the outlook covers.
const LOOK_BACK: usize = 12;

pub(super) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    corpus
        .own()
        .filter(|document| {
            matches!(
                document.kind,
                SourceType::PressRelease | SourceType::Transcript | SourceType::Filing
            )
        })
        .filter(|document| document.age <= MAX_AGE || document.date.is_none())
        .map(|document| in_document(corpus, document))
        .find(|drafts| !drafts.is_empty())
        .unwrap_or_default()
}

fn in_document(corpus: &Corpus, document: &Reading) -> Vec<Draft> {
    let forecast = pattern!(
        r"(?i)(?:^|\b(?:expects?|expecting|anticipates?|targeting|forecasts?",
        r"|initiat\w+|rais\w+|updat\w+|reaffirm\w*|lower\w+|guidance for) )",
        r"(?:(?:our|its|the|total|net|consolidated|enterprise|full|fiscal|year",
        r"|first|second|third|fourth|quarter|Q[1-4]|FY ?'?\d+|20\d\d|\d\d)[ -])*",
        r"(?:revenues?|net sales)(?: guidance| target| outlook)?(?: (?:is",
        r"|are) expected)?(?: (?:of|to|be|in|the|a|range|between|approximately",
        r"|about))+ ",
        r"(?P<range><MONEY>(?:(?: to | and | ?[-–] ?)<MONEY>)?)"
    );
    let looks_ahead =
        pattern!(r"(?i)\b(?:expect\w*|guidance|outlook|targeting|forecasts?|anticipates?)\b");
    let reported = dates::reported(document.text);
    let mut found: Vec<(Period, Draft)> = Vec::new();
    for (index, sentence) in document
        .sentences
        .iter()
        .enumerate()
        .filter(|(_, s)| s.own && s.text.contains(['$', '€', '£']))
    {
        let Some(parts) = forecast.captures(sentence.text) else { continue };
        // A list of forecasts says that it is one, and for when, only in the line above it.
        let above = index.checked_sub(1).and_then(|index| document.sentences.get(index));
        let list_lead = above.filter(|above| {
            parts.get_match().start() == 0
                && looks_ahead.is_match(above.text)
                && pattern!(r":$|\bthe following\b|\bas follows\b").is_match(above.text)
                && !pattern!(r"(?i)\b(?:segment|division|prior|previous|results)\b")
                    .is_match(above.text)
        });
        if list_lead.is_none() && !looks_ahead.is_match(sentence.text) {
            continue;
        }
        let lead = sentence.text.get(..parts.get_match().start()).unwrap_or_default();
        // "For Acme Cloud, we expect …" is one segment's outlook.
        if pattern!(r"(?i)^(?:and )?(?:in|for|within) ").is_match(lead)
            && !pattern!(r"(?i)quarter|year|\bQ[1-4]|\bFY|fiscal").is_match(lead)
        {
            continue;
        }
        let Some(range) = parts.name("range") else { continue };
        let own_words = (sentence.text.get(..range.start()).unwrap_or_default(), sentence.span);
        let earlier =
            document.sentences.iter().take(index).skip(index.saturating_sub(LOOK_BACK)).rev();
        let earlier = earlier
            .filter(|s| match list_lead {
                Some(lead) => lead.span == s.span,
                None => pattern!(r"(?i)guidance|outlook").is_match(s.text),
            })
            .map(|s| (s.text, s.span));
        let Some((period, said)) = [own_words]
            .into_iter()
            .chain(earlier)
            .find_map(|(words, span)| Some((ahead(words, reported)?, span)))
        else {
            continue;
        };
        let is_past = reported.is_some_and(|(year, quarter, _)| {
            dates::order(&period) <= (year, if quarter == 4 { 5 } else { quarter })
        });
        if is_past || found.iter().any(|(known, _)| *known == period) {
            continue;
        }
        let context = reported.map(|(.., span)| (ContextRole::Period, span));
        let mut quoted = vec![sentence.span, said];
        quoted.dedup();
        let evidence =
            quoted.iter().map(|span| document.evidence_with(*span, context.as_slice())).collect();
        let words = tidy(
            &pattern!(r" and | ?[-–] ?")
                .replace(within(sentence.span, range).of(document.text), " to "),
        );
        // "$1.1 to $1.2 billion" gives its scale once.
        let words = pattern!(r"^(.*\d)( to .*\d)( [bm]illion)$").replace(&words, "$1$3$2$3");
        let when = document.date.map(|date| format!("{} ", month(date))).unwrap_or_default();
        let place = match document.kind {
            SourceType::Transcript => "call",
            SourceType::Filing => "filing",
            _ => "release",
        };
        let kind = if sentence.text.contains("target") {
            "set a revenue target"
        } else {
            "gave revenue guidance"
        };
        let text = format!(
            "In its {when}{place}, {} {kind} of {words} for {}.",
            corpus.name(),
            period.words()
        );
        let draft = Draft::citing(Topic::Guidance, text, evidence)
            .facts(facts(&words, &period))
            .dated(document.date)
            .speaker(sentence.speaker);
        found.push((period, draft));
    }
    found.sort_by_key(|(period, _)| (matches!(period, Period::Quarter(..)), dates::order(period)));
    found.into_iter().map(|(_, draft)| draft).collect()
}

/// The period that `words` name; a bare quarter is the next one of that number.
fn ahead(words: &str, reported: Option<(i32, u8, Span)>) -> Option<Period> {
    let named = period::find(words).into_iter().find_map(|(period, _)| match period {
        Period::FiscalYear(year) | Period::Year(year) if dates::quarter(words).is_none() => {
            Some(Period::FiscalYear(year))
        }
        Period::Quarter(..) => Some(period),
        _ => None,
    });
    named.or_else(|| {
        let (year, last, _) = reported?;
        match dates::quarter(words) {
            Some(quarter) => (quarter == last % 4 + 1)
                .then_some(Period::Quarter(year + i32::from(last == 4), quarter)),
            None => pattern!(r"(?i)full[ -]year")
                .is_match(words)
                .then_some(Period::FiscalYear(year + i32::from(last == 4))),
        }
    })
}

fn facts(range: &str, period: &Period) -> Vec<Value> {
    let fact = |(value, currency): &(f64, String), qualifier: &str| {
        Value::money(Field::Guidance, *value, currency).qualifier(qualifier).period(Some(period))
    };
    match money::amounts(range).as_slice() {
        [only] => vec![fact(only, "revenue")],
        [low, high] => vec![fact(low, "revenue, low end"), fact(high, "revenue, high end")],
        _ => Vec::new(),
    }
}
