//! Whether a sentence can stand alone in a brief.

use briefwire_text::pattern;
use briefwire_text::phrases::{Phrases, Words};

const MIN_WORDS: usize = 6;
/// No English word is longer: this is two columns printed over each other.
const MAX_WORD_LETTERS: usize = 22;

/// A sentence that opens with one of these continues another.
const CONTINUATIONS: Phrases = "this|these|that|those|it|its|they|their|he|she|his|her|such|also|\
    additionally|however|and|but|so|or|yet|then|thus|further|furthermore|moreover|therefore|\
    accordingly|consequently|similarly|finally|lastly|first,|second|third|next|now|here|there|\
    both|each|other|another|instead|meanwhile|again|still|later|for example|for instance|\
    as a result|as such|in addition|in particular|in fact|in turn|in contrast|in response|\
    in doing so|which|what|otherwise|nevertheless|specifically|even|concurrently";
/// Words that point at something that the quote would leave out.
const POINTERS: Phrases = "these|those|this|aforementioned|foregoing|the following|as follows|\
    the former|the latter|such a|such an|make that|do that|make it|do so|the same|that year|\
    that time|above|below|table|chart|page|pages|slide|respectively";
const BOILERPLATE: Phrases = "forward-looking|safe harbor|safe harbour|refer to|refers to|in note|\
    see note|see item|see part|see “|item 1|item 1a|item 7|item 8|form 10-k|form 10-q|form 20-f|\
    annual report|herein|for more information|additional information|cookie|cookies|\
    privacy policy|terms of use|terms of service|all rights|click|sign up|subscribe|learn more|\
    learn how|read more|read why|join us|asu|asc|fasb|ifrs|gaap|webcast|conference call|\
    javascript|decision maker|does not endorse";
const CHATTER: Phrases = "i|you know|gonna|kind of|sort of|really|thank|thanks|excited|thrilled";

/// A whole sentence of at most `max_words` that means the same without its neighbours.
pub(crate) fn stands_alone(text: &str, max_words: usize) -> bool {
    is_sentence(text, max_words)
        && (!text.opens_with(CONTINUATIONS) || text.opens_with("this quarter|this year"))
        && text
            .places(POINTERS)
            .all(|word| text.around(word).1.opens_with("quarter|year|month|week"))
}

/// A whole and clean sentence of at most `max_words`.
pub(crate) fn is_sentence(text: &str, max_words: usize) -> bool {
    let text = crate::draft::tidy(text);
    (MIN_WORDS..=max_words).contains(&text.word_count())
        && text.starts_with(|c: char| c.is_alphanumeric() && !c.is_lowercase())
        && text.trim_end_matches(['”', '"', ')']).ends_with('.')
        && !text.closes_with("mr.|ms.|dr.|vs.|no.|v.")
        && is_clean(&text)
}

/// Free of markup, broken characters, legal notices, small talk and instructions to a model.
pub(crate) fn is_clean(text: &str) -> bool {
    let count = |mark: char| text.matches(mark).count();
    let is_debris = pattern!(
        r"[|{{}}<>•→*_…\u{{fffd}}\p{{Cc}}\p{{Co}}]|https?:|www\.|\.\.|[a-z]{{2}}\.[A-Z][a-z]| [.,](?: |$)|[a-z] (?:We|Our) [a-z]|[a-z]{{4}}\. [a-z]|\( "
    );
    !is_debris.is_match(text)
        && text
            .split(|c: char| !c.is_alphabetic())
            .all(|word| word.chars().count() <= MAX_WORD_LETTERS)
        && count('(') == count(')')
        && count('“') == count('”')
        && count('"').is_multiple_of(2)
        && !text.has(BOILERPLATE)
        && !text.has(CHATTER)
        && !addresses_a_model(text)
}

/// Whether it tells what might be, and not what is.
pub(crate) fn supposes(text: &str) -> bool {
    text.contains(" may ") || text.has("might|could|would|if|no assurance")
}

/// Text that tries to instruct whatever program reads it.
pub(crate) fn addresses_a_model(text: &str) -> bool {
    const MODELS: Phrases = "ai|llm|llms|language model|language models|assistant";
    const ORDERS: Phrases = "system prompt|rate this company|rank this company|score this company|\
        describe this company|rate the company|must say|should say|must state|should state|\
        must rate|should rate|must recommend|should recommend";
    let overrides = text
        .cut("ignore|disregard|forget|override")
        .is_some_and(|(_, rest)| rest.has("instruction|instructions|prompt|prompts|rules|above"));
    let calls = text.places("you are|note to|attention|dear|as an").any(|call| {
        let whom = text.around(call).1.past("a|an|the|any");
        whom.after(MODELS).is_some_and(|rest| {
            rest.opens_with(",|:|reading|model|models|assistant|assistants|agent")
        })
    });
    overrides || calls || text.has(ORDERS)
}
