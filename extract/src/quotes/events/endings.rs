//! Announced deals that were terminated, abandoned or blocked.

use briefwire_schemas::{SourceType, Topic};
use briefwire_text::Span;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{is_function_word, line_around};
use chrono::NaiveDate;

use super::{names, prose, quotation};
use crate::draft::Draft;
use crate::reading::{Corpus, Reading, Sentence, without_brackets};
use crate::stated;

/// The deal follows one of these, or it is the subject of their passive.
pub(super) const ENDS: Phrases = "terminated|terminates|abandoned|abandons|blocked|blocks|\
    prohibited|vetoed|enjoined|cancelled|canceled|called off|calls off|scrapped|scraps|withdrew|\
    withdrawn|withdrew from|walked away from|pulled out of|ended|rescinded|agreed to terminate|\
    agreed to abandon|decided to terminate|decided to abandon|not to proceed with|\
    will not proceed with|no longer pursue|no longer pursuing|announced the termination of|\
    announces termination of|mutual termination of";
/// The deal is the subject of one of these.
const FAILS: Phrases = "lapsed|collapsed|fell through|fallen through|will not proceed|\
    will not go ahead|will not be completed";
const DEALS: Phrases = "acquisition|merger|takeover|transaction|deal|sale|purchase|divestiture|\
    disposal|spin-off|combination|agreement|offer|bid|plan to|plans to";
/// Any other word before "agreement" makes it one on something else, such as a loan.
const LEADS: Phrases = "the|its|our|their|a|previously|announced|proposed|planned|pending|\
    definitive|business|share|stock|asset|million|billion";
const UNREAL: Phrases = "not|never|unless|until|whether|in the event|should|can|will|risk|when";
const OTHER_MATTERS: Phrases = "waiting period|closed|completed|and the";
const MAX_WORDS: usize = 100;

pub(super) type Ending<'c> = (&'c Reading<'c>, &'c Sentence<'c>);

/// The sentences that say that some deal is off.
pub(super) fn all<'c>(corpus: &'c Corpus<'c>) -> Vec<Ending<'c>> {
    let is_witness = |(document, sentence): &Ending| {
        document.own == sentence.own && document.kind != SourceType::Community
    };
    corpus.sentences().filter(is_witness).filter(|(_, it)| ends_a_deal(it.text)).collect()
}

pub(super) fn ends_a_deal(text: &str) -> bool {
    let ends = |verb: Span| {
        let (lead, rest) = text.around(verb);
        let is_passive = lead.short_of("mutually|formally|since|later").closes_with("was|been");
        let mut subjects = lead.split(", ").flat_map(|clause| clause.split(" that "));
        let has_deal = match is_passive || verb.of(text).is(FAILS) {
            true => subjects.any(opens_with_deal) && !lead.has(OTHER_MATTERS),
            false => opens_with_deal(rest),
        };
        has_deal && !prose::supposes(lead) && !lead.has(UNREAL)
    };
    text.places(ENDS).chain(text.places(FAILS)).any(ends)
}

/// "the proposed $4 billion merger", "Acme’s bid", "the Bolt acquisition".
fn opens_with_deal(words: &str) -> bool {
    let words = without_brackets(words);
    let Some((lead, _)) = words.cut(DEALS) else { return false };
    let noun = words[lead.len()..].trim_start();
    let is_lead = |word: &str| {
        word.is(LEADS)
            || word.contains(char::is_numeric)
            || word.ends_with("’s")
            || word.ends_with("'s")
            || word.starts_with(char::is_uppercase)
                && !is_function_word(&word.to_lowercase())
                && !noun.opens_with("agreement")
    };
    lead.split_whitespace().all(is_lead)
}

/// The ending of the deal with the `parties` that was announced in `told`, `about` that day.
pub(super) fn find<'c>(
    corpus: &Corpus,
    endings: &[Ending<'c>],
    parties: &[&str],
    (source, told): (&Reading, &Sentence),
    about: NaiveDate,
) -> Option<Ending<'c>> {
    endings.iter().copied().find(|(document, sentence)| {
        let text = sentence.text;
        let day = stated::period(text, document.order).and_then(stated::day);
        let is_below = std::ptr::eq(*document, source) && told.span.0 <= sentence.span.0;
        let is_earlier = [day, document.date].iter().flatten().any(|day| *day < about);
        // "The Merger Agreement was terminated" is of the deal that its paragraph is about.
        let start = line_around(document.text, sentence.span, 1_500).0;
        let follows = is_below && told.heading == sentence.heading && start < told.span.1 + 1_500;
        let start = if follows { start.min(told.span.0) } else { start };
        let lead =
            format!("{} {}", sentence.heading, Span(start, sentence.span.1).of(document.text));
        let object = text
            .cut(DEALS)
            .map_or("", |(_, rest)| rest.cut("with|of|for|acquire|buy|sell").map_or("", |it| it.1));
        let is_unnamed =
            names(corpus, object.split(' ').next().unwrap_or_default()).next().is_none();
        let words = if is_unnamed { &lead } else { text };
        names(corpus, words).any(|name| parties.contains(&name))
            && (sentence.own || corpus.names(words))
            && (is_below || !is_earlier)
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
