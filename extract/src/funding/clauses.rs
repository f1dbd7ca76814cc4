//! The parts of sentences in which the target is the one who raised, is valued or is backed.

use briefwire_schemas::{ContextRole, Evidence, SourceType};
use briefwire_text::period::Period;

use crate::phrases::{Phrases, Words};
use crate::reading::{Corpus, Reading, Sentence};
use crate::stated;

/// How many sentences after a round "the round" may still mean it.
const FOLLOW_UP: usize = 2;

const KEYWORDS: Phrases = "raised|raises|valued|values|valuing|valuation|funding|financing|backed|\
    backers|investors|arr|recurring revenue|series|round|seed";
const VERBS: Phrases = "has|have|had|is|was|are|’ve|'ve|’re|'re|raised|raises|closed|secured|\
    announced|announces|completed|received|reached|surpassed|crossed|hit|’s valuation|\
    's valuation|’s investors|'s investors";
/// What has not happened, or happened to somebody else.
const UNSURE: Phrases = "not|in talks|seeking|to raise|plans to go|could|would|will be|will raise|\
    will value|expect|expects|expected|reportedly|acquire|acquired|acquires|acquiring|acquisition|\
    invested in|market cap|market capitalization|market capitalisation|bought|buy|buys|buying|\
    charity|donations";
/// Where a sentence turns to somebody else.
const TURNS: Phrases = "which|who|whose|that has|that raised|while|whereas|unlike|rival|rivals|\
    competitor|competitors|;|” said|\" said";
const THE_ROUND: Phrases = "round|deal|funding|financing|investment|series";

#[derive(Clone)]
pub(super) struct Clause<'c> {
    pub document: &'c Reading<'c>,
    pub text: &'c str,
    pub period: Option<Period>,
    pub evidence: Evidence,
}

pub(super) fn all<'c>(corpus: &'c Corpus) -> Vec<Clause<'c>> {
    let mut found = Vec::new();
    for document in corpus.documents.iter().filter(|d| d.kind != SourceType::Filing) {
        let mut last_round: Option<(usize, &Sentence, Option<Period>)> = None;
        for (index, sentence) in document.sentences.iter().enumerate() {
            if !sentence.text.has(KEYWORDS) {
                continue;
            }
            let whole = sentence.text.until(stated::COMPARISONS);
            let round = last_round.take().filter(|(at, ..)| index - at <= FOLLOW_UP);
            if let Some(text) = predicate(corpus, document, sentence, whole) {
                let told = whole.get(..crate::pattern::span_of(text, whole).1).unwrap_or(whole);
                let published = document.date.filter(|_| document.kind != SourceType::Encyclopedia);
                let period = stated::period(told).or(published.map(Period::Date));
                let evidence = document.evidence(sentence.span);
                found.push(Clause { document, text, period, evidence });
                let is_round = text.has("raised|raises|round|series");
                last_round = is_round.then_some((index, sentence, period));
            } else if let Some((_, lead, period)) = round.filter(|_| follows_round(whole)) {
                let context = [(ContextRole::Heading, lead.span)];
                let evidence = document.evidence_with(sentence.span, &context);
                found.push(Clause { document, text: whole.until(TURNS), period, evidence });
                last_round = Some((index, lead, period));
            }
        }
    }
    found
}

/// "The new round values …".
fn follows_round(text: &str) -> bool {
    let noun = text.after("the|this|the new|the latest|this latest");
    noun.is_some_and(|noun| noun.opens_with(THE_ROUND)) && !text.has(UNSURE)
}

/// What the sentence says of the target, if the target is its subject.
fn predicate<'a>(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    text: &'a str,
) -> Option<&'a str> {
    const OURS: Phrases = "this brings our total|our total funding|our investors|our backers|\
        our arr|our annual recurring";
    const ANNOUNCING: Phrases = "announce that|announce|share that|announcing that";
    let said_of_target = |verb: briefwire_text::Span| {
        let subject = text.around(verb).0;
        let subject = subject.short_of("today|now|recently|just");
        let subject = subject.cut(ANNOUNCING).map_or(subject, |(_, rest)| rest);
        let rest = text.get(verb.0..)?.until(TURNS);
        // "Valued at $9 billion, Acme …" opens with its own figure; "Unlike Bolt, valued …" not.
        let opens_with_own = text.opens_with("valued|last valued|backed");
        let start = if opens_with_own { 0 } else { verb.0 };
        corpus
            .is_subject(document, sentence, subject)
            .then(|| text.get(start..verb.0 + rest.len()))?
    };
    let values_target = || {
        let (_, rest) = text.cut("valued|values|valuing")?;
        let clause = text.until(TURNS);
        corpus.is(rest.cut("at")?.0).then_some(())?;
        clause.get(clause.places("valued|values|valuing").next()?.0..)
    };
    let clause = match text.opens_with(OURS) {
        true => sentence.own.then(|| text.until(TURNS)),
        false => text.places(VERBS).take(3).find_map(said_of_target).or_else(values_target),
    }?;
    let told = text.get(..crate::pattern::span_of(clause, text).1)?;
    (!told.has(UNSURE)).then_some(clause)
}
