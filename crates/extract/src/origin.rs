//! When the company was founded.

use std::collections::BTreeSet;

use briefwire_domain::{Evidence, Field, Span, Topic};
use briefwire_text::period;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::line_around;

use crate::draft::{Draft, Value};
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::{self, Labelled};
use crate::{headquarters, registration};

/// Words for a beginning, and how the claim puts it. A founding outranks the others.
#[rustfmt::skip]
const BEGINNINGS: [(Phrases, &str); 5] = [
    ("founded|co-founded|founding|foundation|established|started", FOUNDED),
    ("incorporated|organized|organised|formed", "was incorporated in"),
    ("began operations|commenced operations", "began operations in"),
    ("dates back to|date back to|goes back to|go back to", "dates back to"),
    ("traces its roots|traces its origins|traces its history", "traces its origins to"),
];

const FOUNDED: &str = "was founded in";
const KEYS: Phrases = "founded|yearfounded|foundedyear|foundingdate|foundedon|established|\
    establishment|dateofestablishment";
/// Between a verb and a date, these show that the date is another event's.
const LATER: Phrases =
    "and has|and is|and was|and became|and listed|and changed|reincorporated|which|;";
/// Near a date of incorporation, these show that the business is older than the legal entity.
const SUCCESSION: Phrases = "successor|succeeded|predecessor|predecessors|reorganization|\
    reorganisation|merger of|combination of|spin-off|separation from|redomiciled";

struct Founding {
    year: i32,
    verb: &'static str,
    own: bool,
    evidence: Evidence,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let mut drafts = founded(corpus, &labelled);
    drafts.extend(headquarters::draft(corpus, &labelled));
    drafts.extend(registration::industry(corpus));
    drafts
}

/// One claim for each year that sources give as the founding; with none, the earliest other beginning.
fn founded(corpus: &Corpus, labelled: &[Labelled]) -> Vec<Draft> {
    let has_year = |text: &str| [" 17", " 18", " 19", " 20"].iter().any(|it| text.contains(it));
    let dated = corpus.sentences().filter(|(_, sentence)| has_year(sentence.text));
    let mut found: Vec<Founding> =
        dated.filter_map(|(document, sentence)| in_sentence(corpus, document, sentence)).collect();
    found.extend(labelled.iter().filter(|value| value.is(KEYS)).filter_map(|value| {
        let (year, _) = year(&value.item.value)?;
        Some(Founding { year, verb: FOUNDED, own: value.document.own, evidence: value.evidence() })
    }));
    let mut years: BTreeSet<i32> =
        found.iter().filter(|it| it.verb == FOUNDED).map(|it| it.year).collect();
    if years.is_empty() {
        years.extend(found.iter().map(|it| it.year).min());
    }
    found.sort_by_key(|it| (!it.own, it.verb != FOUNDED));
    let draft = |Founding { year, verb, evidence, .. }| {
        Draft::new(Topic::CompanyProfile, format!("{} {verb} {year}.", corpus.name()), evidence)
            .fact(Value::number(Field::Founded, f64::from(year)))
    };
    found.into_iter().filter(|it| years.remove(&it.year)).map(draft).collect()
}

/// The first year in `text`, and where its date begins.
fn year(text: &str) -> Option<(i32, usize)> {
    period::find(text).first().map(|(date, span)| (date.year(), span.0))
}

fn in_sentence(corpus: &Corpus, document: &Reading, sentence: &Sentence) -> Option<Founding> {
    let text = sentence.text;
    let beginning = |(words, verb): (Phrases, &'static str)| {
        // "Acme Incorporated" is a name.
        let is_verb = |it: &Span| {
            it.0 == 0
                || it.of(text).starts_with(char::is_lowercase)
                || text.head(it.0).ends_with("- ")
        };
        let found = text.places(words).find(is_verb)?;
        let (left, right) = text.around(found);
        let (year, at) = year(right.head(130))?;
        let between = right.head(at).trim();
        let is_active =
            left.closes_with("we|has|have") || corpus.after_name(left).is_some_and(str::is_empty);
        let is_ours = match verb {
            _ if found.of(text).is("founding|foundation") => {
                between.is("in") && corpus.is_owner(document, sentence, left)
            }
            "dates back to" | "traces its origins to" => {
                corpus.is_subject(document, sentence, left.short_of("history|roots|origins|’s|'s"))
            }
            _ if !between.closes_with("in|on") || between.has(LATER) => false,
            "began operations in" => {
                between.is("in|on") && corpus.is_subject(document, sentence, left)
            }
            // "We founded Acme in 2015", but not "Acme founded a committee in 2015".
            _ if !between.opens_with("in|on|as|by|under") => {
                let rest = corpus.after_object(document, sentence, between);
                verb == FOUNDED && rest.is_some_and(|rest| rest.is("in|on"))
            }
            _ if is_active || found.of(text) == "started" => false,
            _ => corpus.is_described(document, sentence, found.0),
        };
        let paragraph = line_around(document.text, sentence.span, 200).of(document.text);
        let near = if verb == FOUNDED { [left, right.until("and")] } else { [paragraph, ""] };
        (is_ours && !near.iter().any(|words| words.has(SUCCESSION))).then_some(())?;
        let evidence = document.evidence(sentence.span);
        Some(Founding { year, verb, own: sentence.own, evidence })
    };
    BEGINNINGS.into_iter().find_map(beginning)
}
