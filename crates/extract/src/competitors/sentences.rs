//! Rivals that sentences name.

use briefwire_domain::SourceType;
use briefwire_text::names::is_legal_form;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::is_function_word;

use crate::draft::Named;
use crate::firms;
use crate::outline::{Passage, Subject};
use crate::reading::{Corpus, Sentence};

const NOUNS: Phrases = "competitors|competitor|rivals|rival|competition";
const RANKS: Phrases = "main|biggest|largest|closest|nearest|chief|primary|principal|direct|key|\
    major|only|larger|bigger";
const ADVERBS: Phrases = "also|primarily|mainly|principally|most|directly|currently|generally";
/// All that may stand between "compete" or "competitors include" and a name.
const LINKS: Phrases = "primarily|mainly|principally|most|directly|with|against|from|,|:|still|\
    now|but are not limited to|but not limited to|among others";
const EXAMPLES: Phrases = "such as|including|like|namely|include|products from|offerings from|\
    platforms from|solutions from|services from|offered by|provided by|as well as with";
/// Examples of these are firms; those of anything else may be places or products.
const FIRMS: Phrases = "companies|competitors|rivals|firms|vendors|providers|suppliers|\
    manufacturers|makers|producers|retailers|distributors|chains|banks|lenders|institutions|\
    insurers|carriers|operators|foundries|players|participants|brokers|developers|groups|\
    businesses|startups|incumbents";
const OTHER_MATTERS: Phrases = "anti-competitive|anticompetitive|commission|authority|lawsuit|\
    alleged|alleges|peer group|talent|employees|do not|does not|not our|not a|no longer|former";

pub(super) fn rivals(corpus: &Corpus, outline: &[Passage]) -> Vec<Named> {
    let mut found = Vec::new();
    let mut lead_in: Option<&Sentence> = None;
    for passage in outline.iter().filter(|passage| passage.document.kind != SourceType::Community) {
        lead_in =
            lead_in.filter(|_| passage.is_item() || passage.text().starts_with(char::is_lowercase));
        for sentence in passage.sentences {
            let (text, heading) = (sentence.text, lead_in.map(|lead| lead.span));
            let names = if lead_in.is_some() {
                // A bullet gives examples of a kind of rival, or is nothing but a firm's legal name.
                let last = text.short_of(";|,|and").rsplit(' ').next();
                let named = last.filter(|word| is_legal_form(word)).map(|_| firms::leading(text));
                named.filter(|names| !names.is_empty()).unwrap_or_else(|| examples(text))
            } else if !["ompet", "ival", "lternative"].iter().any(|stem| text.contains(stem))
                || text.has(OTHER_MATTERS)
            {
                continue;
            } else if let Some(rest) = on_rivals(corpus, passage, sentence) {
                let lists =
                    text.ends_with(':') && !text.has("factors|basis|based|elements|ability");
                lead_in = lists.then_some(sentence);
                [firms::leading(rest.past(LINKS)), examples(text), beside(sentence)].concat()
            } else {
                as_alternative(corpus, passage, sentence).unwrap_or_else(|| beside(sentence))
            };
            let evidence = || passage.document.evidence_under(sentence.span, heading);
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
        let narrows =
            |words: &str| words.has("in|located|across|throughout|from|to|products|brands");
        since.is_some_and(|words| words.word_count() < 8 && !narrows(words))
            || cue.of(text).closes_with("from|by")
            || (cue.of(text).closes_with("with") && before.places("with").count() == 1)
            || rest.head(120).has("inc.|ltd.|corporation|plc")
    });
    lists.flat_map(|cue| firms::leading(text.around(cue).1.past(LINKS))).collect()
}

/// What follows the verb of a sentence that says with whom the company competes.
fn on_rivals<'s>(corpus: &Corpus, passage: &Passage, sentence: &Sentence<'s>) -> Option<&'s str> {
    let (document, text) = (passage.document, sentence.text);
    // In the company's own section on competition, any of its products may be the subject.
    let is_ours = |words: &str| {
        let subject = words.until("’s|'s").short_of(ADVERBS);
        let is_part = passage.subject == Some(Subject::Competition)
            || words.head(40).has("our")
            || subject.closes_with("we");
        (sentence.own && is_part && !words.has("these|they|their|customers|partners|tenants"))
            || (document.about && words.opens_with("its"))
            || corpus.is_subject(document, sentence, subject)
    };
    let faced = text.cut("face|faces").and_then(|(who, rest)| Some((who, rest.cut(NOUNS)?.1)));
    let told = text.cut("compete|competes|competing against").or(faced);
    if let Some((_, rest)) = told.filter(|(subject, _)| is_ours(subject)) {
        return Some(rest);
    }
    let (owner, rest) = text.cut("competitors|competitor|rivals|rival|alternative|alternatives")?;
    let (field, rest) = rest.cut("include|includes|are|is|remains|such as")?;
    // "The best Acme alternative is", "Alternatives to Acme include".
    let ranked = owner.cut("best|top|popular|main").filter(|_| field.is_empty());
    let name = field.after("to|of").or(ranked.map(|(_, name)| name));
    let is_own = text.has(NOUNS) && is_ours(owner) && !field.has("that|which|who|have|may|,");
    (is_own || name.is_some_and(|name| corpus.is(name))).then_some(rest)
}

/// The company's own "our competitor Bolt", "Bolt, our main rival," or "Competitors like Bolt".
fn beside(sentence: &Sentence) -> Vec<String> {
    let named = |(before, after): (&str, &str)| {
        let before = Some(before.short_of(RANKS)).filter(|_| !after.starts_with(['’', '\'']))?;
        let lead = before.before("our").or(Some("").filter(|_| before.is_empty()))?;
        let examples = after.past(",").after("like|such as|including");
        let follows = examples.or(Some(after).filter(|_| !before.is_empty()))?;
        let names = firms::leading(follows);
        if !names.is_empty() {
            return Some(names);
        }
        // In "Today, our main rival, a bank, …" the word before the comma is no name.
        let next = after.past(",").split(' ').next()?;
        let is_aside = after == "." || after.starts_with(',') && !is_function_word(next);
        let lead = lead.before("is|is one of").or(lead.before(",").filter(|_| is_aside))?;
        let name =
            lead.places("from|than|to|unlike|over").last().map_or(lead, |it| lead.around(it).1);
        let names = firms::leading(name);
        (names.len() == 1 && name.is_titled() && !name.opens_with("this|that|in")).then_some(names)
    };
    let nouns =
        sentence.text.places("competitor|competitors|rival|rivals").filter(|_| sentence.own);
    nouns.filter_map(|noun| named(sentence.text.around(noun))).flatten().collect()
}

/// "Acme is an alternative to Bolt", "Acme — the open Bolt alternative".
fn as_alternative(corpus: &Corpus, passage: &Passage, sentence: &Sentence) -> Option<Vec<String>> {
    const QUALITIES: Phrases = "a|an|the|open|source|open-source|free|best|modern|simple|leading|\
        european|self-hosted|privacy-friendly|privacy-first|affordable|#1";
    let (before, after) = sentence.text.cut("alternative")?;
    let (subject, kind) = before.cut("is|are|—|–|:|,|- ")?;
    (corpus.is_subject(passage.document, sentence, subject) && !kind.has("not|no")).then_some(())?;
    let is_last = after.past(".|!").is_empty() || after.opens_with("for|that");
    let named = Some(firms::leading(kind.past(QUALITIES)))
        .filter(|names| is_last && *names == [kind.past(QUALITIES)]);
    after.after("to").map(firms::leading).or(named)
}
