//! Rivals that sentences name.

use briefwire_schemas::{ContextRole, SourceType};
use briefwire_text::names::is_legal_form;

use crate::draft::Named;
use crate::firms;
use crate::outline::{Passage, Subject};
use crate::phrases::{Phrases, Words};
use crate::reading::{Corpus, Sentence};

const NOUNS: Phrases = "competitors|competitor|rivals|competition";
const ADVERBS: Phrases = "also|primarily|mainly|principally|most|directly|currently|generally";
/// All that may stand between "compete" or "competitors include" and a name.
const LINKS: Phrases = "primarily|mainly|principally|most|directly|with|against|from|,|:|\
    but are not limited to|but not limited to|among others";
const EXAMPLES: Phrases = "such as|including|like|namely|include|products from|offerings from|\
    platforms from|solutions from|services from|offered by|provided by";
/// Examples of these are firms; those of anything else may be places or products.
const FIRMS: Phrases = "companies|competitors|rivals|firms|vendors|providers|suppliers|\
    manufacturers|makers|producers|retailers|distributors|chains|banks|lenders|institutions|\
    insurers|carriers|operators|foundries|players|participants|brokers|developers|groups|\
    businesses";
const OTHER_MATTERS: Phrases = "anti-competitive|anticompetitive|commission|authority|lawsuit|\
    alleged|alleges|peer group|talent|employees|do not|does not|are not our|not a";

pub(super) fn rivals(corpus: &Corpus, outline: &[Passage]) -> Vec<Named> {
    let mut found = Vec::new();
    let mut lead_in: Option<&Sentence> = None;
    for passage in outline.iter().filter(|passage| passage.document.kind != SourceType::Community) {
        lead_in =
            lead_in.filter(|_| passage.is_item() || passage.text().starts_with(char::is_lowercase));
        for sentence in passage.sentences {
            let (text, context) =
                (sentence.text, lead_in.map(|lead| (ContextRole::Heading, lead.span)));
            let names = if lead_in.is_some() {
                // A bullet gives examples of a kind of rival, or is nothing but a firm's legal name.
                let is_firm =
                    text.short_of(";|,|and").rsplit(' ').next().is_some_and(is_legal_form);
                Some(firms::leading(text))
                    .filter(|names| is_firm && !names.is_empty())
                    .unwrap_or_else(|| examples(text))
            } else if let Some(rest) = on_rivals(corpus, passage, sentence) {
                lead_in = (text.ends_with(':')
                    && !text.has("factors|basis|based|elements|ability"))
                .then_some(sentence);
                [firms::leading(rest.past(LINKS)), examples(text)].concat()
            } else {
                as_alternative(corpus, passage, sentence).unwrap_or_default()
            };
            let evidence = || passage.document.evidence_with(sentence.span, context.as_slice());
            found.extend(names.into_iter().map(|name| (name, evidence())));
        }
    }
    found
}

/// The names in "… vendors, such as Acme and Bolt".
fn examples(text: &str) -> Vec<String> {
    // Open-source projects are rivals, but not firms.
    let text = text.until("open source|open-source");
    let lists = text.places(EXAMPLES).filter(|cue| {
        let (before, rest) = text.around(*cue);
        let since = before.places(FIRMS).last().map(|noun| before.around(noun).1);
        since.is_some_and(|words| {
            words.word_count() < 8
                && !words.has("in|located|across|throughout|from|to|products|brands")
        }) || cue.of(text).closes_with("from|by")
            || rest.head(120).has("inc.|ltd.|corporation|plc")
    });
    lists.flat_map(|cue| firms::leading(text.around(cue).1.past(LINKS))).collect()
}

/// What follows the verb of a sentence that says with whom the company competes.
fn on_rivals<'s>(corpus: &Corpus, passage: &Passage, sentence: &Sentence<'s>) -> Option<&'s str> {
    let (document, text) = (passage.document, sentence.text);
    ["ompet", "ival", "lternative"]
        .iter()
        .find(|stem| text.contains(**stem) && !text.has(OTHER_MATTERS))?;
    // In the company's own section on competition, any of its products may be the subject.
    let is_ours = |words: &str| {
        let is_part = sentence.own
            && (passage.subject == Some(Subject::Competition) || words.head(40).has("our"));
        (is_part && !words.has("these|they|their|customers|partners|tenants"))
            || (document.about && words.opens_with("its"))
            || corpus.is_subject(document, sentence, words.until("’s|'s").short_of(ADVERBS))
    };
    let by_verb = || {
        let faced = || {
            text.cut("face|faces").and_then(|(subject, rest)| Some((subject, rest.cut(NOUNS)?.1)))
        };
        text.cut("compete|competes")
            .or_else(faced)
            .filter(|(subject, _)| is_ours(subject))
            .map(|(_, rest)| rest)
    };
    let by_noun = || {
        let (owner, rest) = text.cut("competitors|competitor|rivals|alternative|alternatives")?;
        let (field, rest) = rest.cut("include|includes|are|is|such as")?;
        // "The best Acme alternative is", "Alternatives to Acme include".
        let ranked =
            owner.cut("best|top|popular|main").map(|(_, name)| name).filter(|_| field.is_empty());
        let is_named = field.after("to|of").or(ranked).is_some_and(|name| corpus.is(name));
        (is_named || (text.has(NOUNS) && is_ours(owner) && !field.has("that|which|who|have|may|,")))
            .then_some(rest)
    };
    // "Bolt is one of our main competitors."
    let named_first = || {
        let (name, rest) = text.cut("is one of our|is our")?;
        let name = name.short_of(",|inc.|ltd.").rsplit(", ").next()?;
        (sentence.own && rest.head(30).has(NOUNS)).then_some(name)
    };
    named_first().or_else(by_verb).or_else(by_noun)
}

/// "Acme is an alternative to Bolt", "Acme — the open Bolt alternative".
fn as_alternative(corpus: &Corpus, passage: &Passage, sentence: &Sentence) -> Option<Vec<String>> {
    const QUALITIES: Phrases = "a|an|the|open|source|open-source|free|best|modern|simple|leading|\
        european|self-hosted|privacy-friendly|privacy-first|affordable|#1";
    let (before, after) =
        Some(sentence.text).filter(|text| text.contains("lternative"))?.cut("alternative")?;
    let (subject, kind) = before.cut("is|are|—|–|:|,|- ")?;
    (corpus.is_subject(passage.document, sentence, subject) && !kind.has("not|no")).then_some(())?;
    let is_last = after.past(".|!").is_empty() || after.opens_with("for|that");
    let named = Some(firms::leading(kind.past(QUALITIES)))
        .filter(|names| is_last && *names == [kind.past(QUALITIES)]);
    after.after("to").map(firms::leading).or(named)
}
