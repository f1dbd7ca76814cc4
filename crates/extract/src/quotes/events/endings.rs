//! Announced deals that were terminated, abandoned or blocked.

use briefwire_domain::{SourceType, Topic};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::is_function_word;
use briefwire_text::{Span, period};
use chrono::{Datelike, NaiveDate};

use super::{names, prose, quotation};
use crate::draft::Draft;
use crate::reading::{Corpus, Reading, Sentence, without_brackets};

/// The deal follows one of these, or it is the subject of their passive.
pub(super) const ENDS: Phrases = "terminated|terminates|abandoned|abandons|blocked|blocks|\
    prohibited|vetoed|enjoined|cancelled|canceled|called off|calls off|scrapped|scraps|withdrew|\
    withdrawn|withdrew from|walked away from|pulled out of|rescinded|agreed to terminate|\
    agreed to abandon|decided to terminate|decided to abandon|not to proceed with|\
    will not proceed with|no longer pursue|no longer pursuing|announced the termination of|\
    announces termination of|mutual termination of";
/// The deal is the subject of one of these.
const FAILS: Phrases = "lapsed|collapsed|fell through|fallen through|will not proceed|\
    will not go ahead|will not be completed";
const DEALS: Phrases = "acquisition|merger|takeover|transaction|deal|sale|purchase|divestiture|\
    disposal|spin-off|combination|agreement|offer|bid|plan to acquire|plans to acquire|\
    plan to sell|plans to sell";
/// Any other word before "agreement" makes it one on something else, such as a loan.
const LEADS: Phrases = "the|its|our|their|a|previously|announced|proposed|planned|pending|\
    definitive|business|share|stock|asset|million|billion";
const UNREAL: Phrases = "not|never|unless|until|whether|in the event|should|can|will|risk|when";
const OTHER_MATTERS: Phrases = "waiting period|closed|completed|and the";
const WITH_A_PARTY: Phrases =
    "acquire|acquired by|acquisition of|buy|sell|sale of|merge with|merger with|agreement with";
const SENTENCES_ABOVE: usize = 10;
const MAX_WORDS: usize = 100;

pub(super) type Ending<'c> = (&'c Reading<'c>, &'c Sentence<'c>);

/// The sentences that say that some deal is off.
pub(super) fn all<'c>(corpus: &'c Corpus<'c>) -> Vec<Ending<'c>> {
    let is_reliable = |(document, sentence): &Ending| {
        document.own == sentence.own && document.kind != SourceType::Community
    };
    corpus.sentences().filter(is_reliable).filter(|(_, it)| ends_a_deal(it.text)).collect()
}

pub(super) fn ends_a_deal(text: &str) -> bool {
    let ends = |verb: Span| {
        let (lead, rest) = text.around(verb);
        let is_passive = lead.short_of("mutually|formally|since|later").closes_with("was|been");
        let mut subjects = lead.split(", ").flat_map(|clause| clause.split(" that "));
        let is_subject = subjects.any(opens_with_deal);
        let has_deal = match is_passive || verb.of(text).is(FAILS) {
            true => is_subject && !lead.has(OTHER_MATTERS),
            // "The agreement prohibited the sale of assets" tells its terms.
            false => !is_subject && opens_with_deal(rest),
        };
        has_deal && !prose::supposes(lead) && !lead.has(UNREAL)
    };
    text.places(ENDS).chain(text.places(FAILS)).any(ends)
}

/// "the proposed $4 billion merger", "Acme’s bid" and "the Bolt acquisition", but no "purchase order".
fn opens_with_deal(words: &str) -> bool {
    let words = without_brackets(words);
    let Some((lead, rest)) = words.cut(DEALS) else { return false };
    let is_agreement = words[lead.len()..].opens_with("agreement");
    let is_lead = |(at, word): (usize, &str)| {
        let is_name = word.starts_with(char::is_uppercase) && !is_agreement;
        word.is(LEADS)
            || word.ends_with("’s")
            || word.ends_with("'s")
            || at > 0 && (is_name || word.starts_with(['$', '€', '£'])) && !word.ends_with(',')
    };
    let next = rest.past(DEALS).split([' ', ',', '.']).next().unwrap_or_default();
    lead.split_whitespace().enumerate().all(is_lead)
        && (!next.starts_with(char::is_lowercase) || is_function_word(next))
}

/// The ending of a deal with one of the `parties` that was announced no earlier than `since`.
pub(super) fn find<'c>(
    corpus: &Corpus,
    endings: &[Ending<'c>],
    parties: &[&str],
    since: NaiveDate,
) -> Option<Ending<'c>> {
    endings.iter().copied().find(|(document, sentence)| {
        let is_earlier = |day: NaiveDate| (day.year(), day.month()) < (since.year(), since.month());
        let periods = period::find_in(sentence.text, document.order).into_iter();
        let told = periods.filter_map(|(period, _)| period.day()).max();
        // "The Merger Agreement was terminated" is of the last deal that was spoken of.
        let place = document.sentences.partition_point(|it| it.span.0 < sentence.span.0);
        let above = document.sentences[..place].iter().rev().take(SENTENCES_ABOVE);
        let mut above = above.filter(|it| it.heading == sentence.heading).map(|it| it.text);
        let object = sentence.text.cut(DEALS).map_or("", |(_, rest)| rest.past(DEALS));
        let deal = match object.opens_with("with|of|for|to|between") {
            true => "",
            false => above.find(|it| it.has(WITH_A_PARTY)).unwrap_or(sentence.heading),
        };
        let words = format!("{deal} {}", sentence.text);
        names(corpus, &words).any(|name| parties.contains(&name))
            && (sentence.own || corpus.names(&words))
            && !told.into_iter().chain(document.date).any(is_earlier)
    })
}

/// The ending, quoted. Where it does not say which deal it ends, the announcement shows that.
pub(super) fn draft(ending: Ending, party: &str, announcement: &Draft) -> Option<Draft> {
    let (document, sentence) = ending;
    prose::is_sentence(sentence.text, MAX_WORDS).then_some(())?;
    let quoted = quotation(Topic::RecentEvents, document, &[sentence]);
    if sentence.text.contains(party) {
        return Some(quoted);
    }
    let (quoted, announced) = (quoted.claim(), announcement.claim().evidence.iter().take(1));
    let text = format!("The deal with {party} is off. {}", quoted.text);
    let evidence = quoted.evidence.iter().chain(announced).cloned().collect();
    Some(Draft::citing(Topic::RecentEvents, text, evidence).dated(document.date))
}
