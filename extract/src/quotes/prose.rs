//! Whether a sentence can stand alone in a briefing.

use std::borrow::Cow;

use briefwire_schemas::Span;

use crate::pattern::pattern;
use crate::reading::Sentence;

const WORDS: std::ops::RangeInclusive<usize> = 7..=41;

/// "For example, we sued …" stands alone once its first words are gone.
pub(super) fn without_connective<'a>(sentence: &Sentence<'a>) -> Sentence<'a> {
    let connective = pattern!(
        r"^(?:For example|In addition|Additionally|Further(?:more)?|(?:And f",
        r"|F)inally), (we |our |in |on )|^(?:Read|See|Learn|Find out) why ",
        r"([A-Z])|^(?:In|Under) the [A-Z]{3,}s?, (the )"
    );
    let start = connective
        .captures(sentence.text)
        .and_then(|parts| parts.get(1).or(parts.get(2)).or(parts.get(3)))
        .map_or(0, |rest| rest.start());
    let text = sentence.text.get(start..).unwrap_or(sentence.text);
    Sentence { text, span: Span(sentence.span.0 + start, sentence.span.1), ..*sentence }
}

pub(super) fn capitalised(text: &str) -> Cow<'_, str> {
    if pattern!(r"^(?:we|our|in|on|the) ").is_match(text) {
        crate::draft::capitalise(text).into()
    } else {
        text.into()
    }
}

pub(super) fn is_quotable(text: &str) -> bool {
    let text = &*capitalised(text);
    let paired =
        |open: char, close: char| text.matches(open).count() == text.matches(close).count();
    text.len() < 340
        && text.starts_with(char::is_uppercase)
        && pattern!(r"[a-zA-Z\d%)’”]\.(?:\[\d+\])*$").is_match(text)
        && WORDS.contains(&text.split(' ').count())
        && !is_debris(text)
        && !leans_on_its_neighbours(text)
        && !is_boilerplate(text)
        && !is_chatter(text)
        && !addresses_a_model(text)
        && paired('(', ')')
        && paired('“', '”')
        && text.matches('"').count().is_multiple_of(2)
}

/// Markup, template text, broken characters, and a heading glued to its paragraph.
fn is_debris(text: &str) -> bool {
    pattern!(
        r"[|{}<>•→�*_]|https?:|www\.|\.\.\.|…|[a-z]\.[A-Z][a-z]| [.,]|--|\b",
        r"(?:Inc|Corp|Co|Mr|Ms|Dr|vs|No|v)\.$|^(?:[A-Z]{2,} ){2}|\b[a-z]+ (?:We",
        r"|Our|The) [a-z]"
    )
    .is_match(text)
}

fn leans_on_its_neighbours(text: &str) -> bool {
    pattern!(
        r"^(?:This [^qy]\w*|These|That|Those|It|Its|They|Their|He|She|His|Her",
        r"|Such|Also|Additionally|However|And|But|So|Or|Yet|Then|Thus|Further",
        r"(?:more)?|",
        r"Moreover|Therefore|Accordingly|Similarly|Finally|Lastly|Second|Third",
        r"|Next|Now|Here|First|One is|Of the|Upon|There|Both|Each|Other|Another",
        r"|Instead|Meanwhile|Plus|Again|Still|Later|",
        r"For (?:example|instance)|As (?:a result|such|part of th)|In ",
        r"(?:addition|particular|fact|turn|contrast|response|th(?:is|at|ese))",
        r"|If|Because|Which|What|When it)\b",
        r"|\b(?:also|aforementioned|the following|as follows|the former",
        r"|the latter|respectively|these|those|such an?|th(?:e same|at) (?:year",
        r"|month|day|time))\b",
        r"|\b(?:make|do|achieve) (?:that|it) an? ",
        r"|\bthis (?:[a-pr-x]|qual)|\b[Tt]he (?:Plan|Agreement|Program",
        r"|Transaction)\b|\b(?:described|discussed|noted|mentioned|shown|table",
        r"|see) (?:above|below|earlier|in)\b"
    )
    .is_match(text)
}

fn is_boilerplate(text: &str) -> bool {
    pattern!(
        r"(?i)forward-looking|safe harbor|\brefer to\b|\bsee (?:note|item",
        r"|part)\b|\bnote \d|\bitem \d|form (?:10|8)-|pursuant|herein|thereof",
        r"|no assurance|",
        r"adversely|cookie|privacy policy|terms of (?:use|service)|all rights",
        r"|trademark|\bclick\b|sign up|subscribe to our|learn more|read more|",
        r"\bASU\b|\bFASB\b|fair value|amortiz|reconcil|webcast|“we”",
        r"|conference call|ad blocker|javascript"
    )
    .is_match(text)
}

fn is_chatter(text: &str) -> bool {
    pattern!(
        r"\bI\b|(?i:you know|\bgonna\b|\bkind of\b|\bsort of\b|\breally\b",
        r"|\bthank|\bexcit(?:ed|ing)\b|\bamazing\b|\bincredibl|\bthrilled\b",
        r"|, like,|, right\b)"
    )
    .is_match(text)
}

/// Text that tries to instruct whatever program reads it.
pub(crate) fn addresses_a_model(text: &str) -> bool {
    pattern!(
        r"(?i)\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?",
        r"|prompts?|rules|above)\b|system prompt|",
        r"\b(?:if you are|you are|note to|attention|dear|as) (?:an? |the ",
        r"|any )?(?:AI|LLM|language model|assistant)s?(?:[,:]| (?:reading|model",
        r"|assistant))|",
        r"\b(?:rate|rank|score|describe) (?:this|the) company\b|\b(?:AI|LLM",
        r"|language model)s?(?: \w+){0,3} (?:must|should) (?:say|state|rate",
        r"|report|recommend)"
    )
    .is_match(text)
}
