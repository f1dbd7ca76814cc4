//! The parts of sentences in which the target is the one who raised, is valued or is backed.

use briefwire_schemas::{ContextRole, Evidence, SourceType};
use chrono::{Datelike, NaiveDate};

use crate::dates;
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading, Sentence};
use crate::records::Labelled;

/// How many sentences after a round "the round" may still mean it.
const FOLLOW_UP: usize = 2;

pub(super) struct Clause<'a> {
    pub text: &'a str,
    pub date: Option<NaiveDate>,
    pub year: Option<i32>,
    pub evidence: Evidence,
}

pub(super) fn all<'a>(corpus: &Corpus<'a>) -> Vec<Clause<'a>> {
    let keyword = pattern!(
        r"(?i)rais|valu|funding|financing|backed|investors|\bARR\b|recurring|series [a-k]\b|\bround\b"
    );
    let follows = pattern!(
        r"^Th(?:e|is) (?:new |latest )?(?:funding |financing |Series [A-K] )?",
        r"(?:round|deal|funding|financing|investment|Series [A-K]),? (?:was|is|values|brings|which)\b"
    );
    let mut found: Vec<Clause> = Vec::new();
    for document in corpus.documents.iter().filter(|d| d.kind != SourceType::Filing) {
        let mut last_round: Option<(usize, &Sentence)> = None;
        for (index, sentence) in document.sentences.iter().enumerate() {
            if !keyword.is_match(sentence.text) {
                continue;
            }
            let (whole, evidence) =
                (main_clause(sentence.text), || document.evidence(sentence.span));
            let round = last_round.take().filter(|(at, _)| index - at <= FOLLOW_UP);
            if let Some(text) = predicate(corpus, document, sentence, whole) {
                let (date, year) = when(document, whole);
                found.push(Clause { text, date, year, evidence: evidence() });
                let is_round = pattern!(r"(?i)rais|round|series|financing").is_match(text);
                last_round = is_round.then_some((index, sentence));
            } else if let Some((_, lead)) =
                round.filter(|_| follows.is_match(whole) && !is_unsure(whole))
            {
                let (date, year) = when(document, main_clause(lead.text));
                let evidence =
                    document.evidence_with(sentence.span, &[(ContextRole::Heading, lead.span)]);
                found.push(Clause { text: whole, date, year, evidence });
                last_round = Some((index, lead));
            }
        }
    }
    found
}

/// A profile's line on one round. It names no company, as the whole page is about one.
pub(super) fn labelled<'v>(value: &'v Labelled) -> Option<Clause<'v>> {
    let text = value.is(&["fundinground"]).then(|| value.item.span.of(value.document.text))?;
    let date = dates::stated(text);
    Some(Clause { text, date, year: date.map(|date| date.year()), evidence: value.evidence() })
}

/// Up to where the sentence turns to someone else or to another time.
fn main_clause(text: &str) -> &str {
    let text = dates::before_comparison(text);
    let turn = pattern!(
        r#",? (?:which|who|that) (?:itself |recently |also )?(?:ha[sd]|raised|manages|(?:is|was) valued)\b"#,
        r#"|,? (?:while|whereas|whose|unlike|(?:its )?(?:rival|competitor)s?) |; |["”] (?:said|says) "#
    );
    let first_amount = pattern!("<MONEY>").find(text).map_or(0, |amount| amount.start());
    // An aside on the company itself ends before its verb: "Acme, which has 90 staff, raised …".
    let is_aside = |at: usize| {
        at < 40 && text.get(at..first_amount).is_some_and(|words| words.matches(',').count() > 1)
    };
    let end = turn.find_iter(text).map(|found| found.start()).find(|at| !is_aside(*at));
    end.and_then(|end| text.get(..end)).unwrap_or(text)
}

fn is_unsure(text: &str) -> bool {
    pattern!(
        r"(?i)\b(?:not|in talks|seeking|plans? to (?:raise|go)|aims? to raise|could|would|will (?:be|raise|value)",
        r"|expect\w*|reportedly|acquir\w+|invested in|market cap\w*|bought|buy(?:s|ing)?)\b"
    )
    .is_match(text)
}

/// What the clause says of the target, if the target is its subject.
fn predicate<'a>(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    text: &'a str,
) -> Option<&'a str> {
    if is_unsure(text) {
        return None;
    }
    if pattern!(r"^Our (?:investors|backers|(?:total )?ARR|annual recurring)").is_match(text) {
        return sentence.own.then_some(text);
    }
    let valued = pattern!(r"\bvalu(?:ed|es|ing) ([A-Z][^,]{1,40}?) at <MONEY>").captures(text);
    let valued = valued.filter(|parts| parts.get(1).is_some_and(|name| corpus.is(name.as_str())));
    let verb = pattern!(
        r"(?:['’](?:ve|re)| (?:today |now |recently )?(?:has|have|had|is|was|are",
        r"|raised|raises|closed|secured|announced|announces|completed|received",
        r"|reached|surpassed|crossed|hit))\b|['’]s (?:valuation|investors",
        r"|backers|ARR|annual recurring)"
    )
    .find(text)
    .filter(|verb| {
        corpus.is_subject(document, sentence, text.get(..verb.start()).unwrap_or_default())
    });
    let Some(verb) = verb else { return valued.map(|parts| parts.get_match().as_str()) };
    // "Unlike Bolt, valued at $9 billion, Acme …" opens with another's figure.
    let opens_with_own = pattern!(r"^(?:(?:Last |Now )?[Vv]alued|Backed) ").is_match(text);
    text.get(if opens_with_own { 0 } else { verb.start() }..)
}

fn when(document: &Reading, text: &str) -> (Option<NaiveDate>, Option<i32>) {
    let text = dates::without_founding(text);
    match (dates::stated(&text), dates::year(&text)) {
        (None, None) if document.kind != SourceType::Encyclopedia => {
            (document.date, document.date.map(|date| date.year()))
        }
        stated => stated,
    }
}
