//! The parts of sentences in which the target is the one who raised, is valued or is backed.

use briefwire_domain::{Evidence, Span};
use briefwire_text::period::Period;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::span_in;

use crate::reading::{Corpus, Reading, Sentence};
use crate::stated;

/// How many sentences after a round "the round" may still mean it, and a post name its investors.
const FOLLOW_UP: usize = 3;
const POST_LENGTH: usize = 40;

const KEYWORDS: Phrases = "raised|raises|secured|valued|values|valuing|valuation|funding|financing|\
    backed|backers|investor|investors|arr|recurring revenue|series|round|seed|welcome|welcoming|\
    participated|total";
const VERBS: Phrases = "has|have|had|is|was|are|’ve|'ve|’re|'re|raised|raises|closed|secured|\
    announced|announces|completed|received|reached|surpassed|crossed|hit|’s valuation|\
    's valuation|’s investors|'s investors";
const ANNOUNCING: Phrases = "announce that|announce|share that|announcing that|news:";
const OURS: Phrases = "this brings our total|our total funding|our investors|our backers|our arr|\
    our annual recurring";
/// What has not happened, or happened to somebody else.
const UNSURE: Phrases = "not|in talks|seeking|to raise|plans to go|could|would|will be|will raise|\
    will value|expect|expects|expected|reportedly|acquire|acquired|acquires|acquiring|acquisition|\
    invested in|market cap|market capitalization|market capitalisation|bought|buy|buys|buying|\
    charity|donations";
/// Where a sentence turns to somebody else.
const TURNS: Phrases = "which|who|whose|that has|that raised|while|whereas|unlike|rival|rivals|\
    competitor|competitors|;|” said|\" said";
/// What a round does to the company's totals.
const EFFECTS: Phrases = "brings|brought|takes|took|lifts|puts|makes|values|valued";
const THE_ROUND: Phrases = "round|deal|funding|financing|investment|series|capital|raise|money";
pub(super) const JOINING: Phrases = "participated.|participated in the round|\
    participated in the financing|took part in the round|joined the round|invested in the round";

#[derive(Clone)]
pub(super) struct Clause<'c> {
    pub document: &'c Reading<'c>,
    pub text: &'c str,
    pub period: Option<Period>,
    pub evidence: Evidence,
}

pub(super) fn of<'c>(corpus: &Corpus, document: &'c Reading<'c>) -> Vec<Clause<'c>> {
    let mut found = Vec::new();
    let mut round: Option<(usize, Span, Option<Period>)> = None;
    let sentences = document.sentences.iter().enumerate();
    for (index, sentence) in sentences.filter(|(_, sentence)| sentence.text.has(KEYWORDS)) {
        let whole = sentence.text.until(stated::COMPARISONS);
        let up_to = |clause| Span(0, span_in(whole, clause).1).of(whole);
        let clause = |text, period, heading| {
            let evidence = document.evidence_under(sentence.span, heading);
            let is_sure = !up_to(text).until(JOINING).has(UNSURE);
            is_sure.then_some(Clause { document, text, period, evidence })
        };
        round = round.filter(|_| !sentence.heading.opens_with("about"));
        let headline = headline_of(corpus, document, whole);
        let own = predicate(corpus, document, sentence, whole);
        if let Some(text) = own.or(headline.map(|_| until_turn(whole))) {
            let period = document.period(up_to(text));
            let told = clause(text, period, headline);
            let is_round = told.is_some() && text.has("raised|raises|round|series");
            round = is_round.then_some((index, sentence.span, period));
            found.extend(told);
        } else if let Some((_, lead, period)) =
            round.filter(|(at, ..)| follows(sentence, index - at))
        {
            found.extend(clause(until_turn(whole), period, Some(lead)));
            round = Some((index, lead, period));
        } else if !sentence.own && whole.has("raised|raises|secured|closed|valued") {
            // The story has moved on to another firm's money.
            round = None;
        }
    }
    found
}

/// "…, which brings the total to" is still about the round.
fn until_turn(text: &str) -> &str {
    let mut turns = text.places(TURNS).map(|turn| text.around(turn));
    let is_effect = |rest: &str| rest.opens_with(EFFECTS) && !rest.opens_with("valued at");
    turns.find(|(_, rest)| !is_effect(rest)).map_or(text, |(before, _)| before)
}

/// "The company", "With this, the Oslo-based startup".
fn opens_with_the_firm(text: &str) -> bool {
    let rest = text.past("with this|to date|so far|in total|,").after("the").unwrap_or_default();
    let firm = rest.cut("company|startup|start-up|scale-up");
    firm.is_some_and(|(kind, rest)| {
        (kind.is_empty() || kind.closes_with("based")) && rest.opens_with("has|said|raised|is")
    })
}

/// Whether a sentence goes on about the round that was told `distance` sentences earlier.
fn follows(sentence: &Sentence, distance: usize) -> bool {
    let text = sentence.text;
    let noun = text.after("the|this").map(|rest| rest.past("new|latest|fresh|all-equity"));
    let tells_effect =
        text.places("this|that").map(|word| text.around(word)).any(|(lead, rest)| {
            (lead.is_empty() || sentence.own && lead.ends_with(',')) && rest.opens_with(EFFECTS)
        });
    let goes_on =
        noun.is_some_and(|it| it.opens_with(THE_ROUND)) || tells_effect || text.has(JOINING);
    let adds_names = text.has("welcome|welcoming") || (text.has(JOINING) && text.has("round"));
    (distance == 1 && opens_with_the_firm(text))
        || (distance <= FOLLOW_UP && goes_on)
        || (distance <= POST_LENGTH && sentence.own && adds_names && !text.has("customer|client"))
}

/// The headline "Acme raises $5M" shows who is meant by "The company has raised $5 million".
fn headline_of(corpus: &Corpus, document: &Reading, text: &str) -> Option<Span> {
    let span = document.entry.document.blocks.first()?.span;
    let [told, headlined] = [text, span.of(document.text).head(200)]
        .map(|words| stated::amounts(words, None).into_iter().next());
    let (told, headlined) = told.zip(headlined)?;
    let is_its = corpus.after_name(headlined.before).is_some_and(|verb| verb.word_count() == 1);
    (is_its && told.money == headlined.money && opens_with_the_firm(text)).then_some(span)
}

/// What the sentence says of the target, if the target is its subject.
fn predicate<'a>(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence,
    text: &'a str,
) -> Option<&'a str> {
    // A lender's "£9m total funding" is what it has lent.
    let is_key_figure = text.before("total funding").is_some_and(|sum| sum.word_count() <= 2)
        && document.entry.source.title.has("about|careers")
        && !document.text.head(20_000).has("loan|loans|lending|crowdfunding|grants|fundraising");
    if is_key_figure || text.opens_with(OURS) {
        return sentence.own.then(|| until_turn(text));
    }
    let said_of_target = |verb: Span| {
        let subject = text.around(verb).0.short_of("today|now|recently|just");
        let subject = subject.cut(ANNOUNCING).map_or(subject, |(_, rest)| rest);
        let subject = subject.before("it").map_or(subject, |_| subject.until("said|says"));
        // "Valued at $9 billion, Acme …" opens with its own figure; "Unlike Bolt, valued …" not.
        let start = if text.opens_with("valued|last valued|backed") { 0 } else { verb.0 };
        let end = verb.0 + until_turn(text.get(verb.0..)?).len();
        text.get(start..end).filter(|_| corpus.is_subject(document, sentence, subject))
    };
    text.places(VERBS).take(3).find_map(said_of_target).or_else(|| {
        let clause = until_turn(text);
        let verb = clause.places("valued|values|valuing").next()?;
        clause.get(verb.0..).filter(|_| corpus.is(clause.around(verb).1.until("at")))
    })
}
