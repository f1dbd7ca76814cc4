//! One verdict from what code and the judge say. A fault that code has shown stands.

use briefwire_agent::Ruling;
use briefwire_domain::{ContextRole, Evidence, Span};
use briefwire_evidence::{Library, Reading};
use briefwire_text::prose::{line_around, sentences_at};
use briefwire_text::quantity;
use briefwire_writing::wording::{capitalised, stopped};

use super::Examined;
use crate::types::{Statement, Verdict};

/// How far from a passage the words that a judge was shown can stand.
const REACH: usize = 300;
/// A longer line is data, and is not shown whole.
const LINE_BYTES: usize = 1_500;

pub fn statement(
    Examined { sentence, found, reading }: Examined,
    ruling: Ruling,
    judge: &str,
    library: &Library,
) -> Statement {
    let shown = found.for_the_judge(&reading);
    let around = |words: Vec<&String>| {
        let lines =
            Vec::from_iter(words.into_iter().flat_map(|words| lines_with(words, &shown, library)));
        if lines.is_empty() { shown.iter().copied().take(1).cloned().collect() } else { lines }
    };
    let own = || {
        Vec::from_iter(reading.places().iter().filter_map(|place| found.lines.get(*place).cloned()))
    };
    let part = |says: &str| match says.contains(sentence.reads_as.trim_end_matches('.')) {
        true => "this".to_owned(),
        false => format!("“{says}”"),
    };
    let by_judge =
        |verdict, reason: String, evidence| (verdict, reason, evidence, Some(judge.to_owned()));
    let (verdict, reason, lines, judge) = match (&reading, &ruling) {
        (Reading::Contradicted(fault, _), _) => {
            (Verdict::Contradicted, fault.detail.clone(), own(), None)
        }
        (_, Ruling::Contradicted { says, words }) => by_judge(
            Verdict::Contradicted,
            format!("the source contradicts {}", part(says)),
            around(words.iter().collect()),
        ),
        (Reading::NotFound(fault), _) => {
            (Verdict::NotFound, fault.detail.clone(), Vec::new(), None)
        }
        (_, Ruling::Missing { says }) => by_judge(
            Verdict::NotFound,
            format!("the passages that come closest do not state {}", part(says)),
            own(),
        ),
        (_, Ruling::Supported(verdict)) => {
            let reason = match verdict.assertions.iter().any(|it| it.follows) {
                true => "it is in part a judgement, which the source makes reasonable",
                false => "the source states it",
            };
            by_judge(
                Verdict::Supported,
                reason.to_owned(),
                around(verdict.assertions.iter().flat_map(|it| &it.words).collect()),
            )
        }
        (Reading::Supported(_), Ruling::None) => {
            (Verdict::Supported, "the source says it in the same words".to_owned(), own(), None)
        }
        (Reading::NoFault(places), Ruling::None) => {
            let reason = match places.is_empty() {
                false if own().iter().any(|line| omits_the_scale(&sentence.reads_as, line)) => {
                    "it gives an amount as a table prints it, without that table's thousands or millions"
                }
                true if quantity::find(&sentence.reads_as).is_empty() => {
                    "it has no figure or quotation for code to check"
                }
                true => {
                    "no source states its figures; they can be worked out from others there, which may be chance"
                }
                false => {
                    "its figures and quotations are in the sources, but code cannot tell whether they mean the same there"
                }
            };
            (Verdict::Unjudged, reason.to_owned(), own(), None)
        }
    };
    let mut evidence = Vec::new();
    for line in lines {
        if !evidence.contains(&line) {
            evidence.push(line);
        }
    }
    let (reason, claims) = (stopped(&capitalised(&reason)), Vec::new());
    Statement {
        text: sentence.text,
        span: sentence.span,
        page: sentence.page,
        verdict,
        reason,
        evidence,
        claims,
        judge,
    }
}

fn omits_the_scale(text: &str, line: &Evidence) -> bool {
    let mut amounts =
        quantity::find(text).into_iter().filter(|it| !it.scaled && it.value >= 1_000.0);
    line.context.iter().any(|part| part.role == ContextRole::Scale)
        && amounts.any(|it| {
            let digits = it.span.of(text).trim_start_matches(|c: char| !c.is_ascii_digit());
            it.currency().is_some() && line.quote.contains(digits)
        })
}

/// The sentences or rows in which the judge's words stand. None for the words of a heading.
fn lines_with(words: &str, shown: &[&Evidence], library: &Library) -> Vec<Evidence> {
    let lines = |quote: &&Evidence| {
        let entry = library.entry(&quote.source)?;
        let (text, near) =
            (&entry.document.text, line_around(&entry.document.text, quote.span, REACH));
        let start = quote
            .quote
            .find(words)
            .map(|at| quote.span.0 + at)
            .or(near.of(text).find(words).map(|at| near.0 + at))?;
        let spans = sentences_at(text, Span(start, start + words.len()));
        let is_data = spans.iter().any(|it| it.len() > LINE_BYTES);
        Some(if is_data {
            vec![(*quote).clone()]
        } else {
            spans.into_iter().map(|span| entry.evidence(span)).collect()
        })
    };
    shown.iter().find_map(lines).unwrap_or_default()
}
