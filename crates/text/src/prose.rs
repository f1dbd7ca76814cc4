//! Sentences, words and quotes.

use rust_stemmers::{Algorithm, Stemmer};

use crate::Span;

/// The sentences of `text`, without the space around them. A line end also ends a sentence.
pub fn sentences(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut start = 0;
    for mark in pattern!(r#"\n|[。！？]|[.!?]+["'”’)\]]*(?:\[\d+\])*[ \u{{a0}}]+"#).find_iter(text)
    {
        let is_stop = mark.as_str().starts_with(['.', '!', '?']);
        if is_stop && !ends_sentence(&text[start..mark.start()], &text[mark.end()..]) {
            continue;
        }
        spans.extend(trimmed(text, Span(start, mark.end())));
        start = mark.end();
    }
    spans.extend(trimmed(text, Span(start, text.len())));
    spans
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let word = before.rsplit([' ', '(', '\u{a0}']).next().unwrap_or_default();
    if after.starts_with(|c: char| c.is_lowercase() || matches!(c, '|' | ',' | ';')) {
        return false;
    }
    let never_last = pattern!(
        r"^(?:\p{{Lu}}|Mrs?|Ms|Dr|Prof|St|Mt|vs|v|approx|e\.g|i\.e|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)$"
    );
    let sometimes_last = pattern!(r"^(?:Inc|Corp|Co|Ltd|Bros|Jr|Sr|etc|(?:\pL{{1,2}}\.)+\pL)$");
    let opener = pattern!(
        r"^(?:The|This|These|That|It|Its|We|Our|He|She|His|Her|They|Their|In|On|As|At|For|From|A|An|Prior|Before|Mrs?|Ms)\b"
    );
    let is_numbered = matches!(word, "No" | "Nos")
        && after.split(' ').next().is_some_and(|it| it.contains(char::is_numeric));
    !never_last.is_match(word)
        && !is_numbered
        && (!sometimes_last.is_match(word) || opener.is_match(after))
}

/// Where `quote` stands in `text`. Only white space and the shape of quotation marks and dashes
/// may differ: a looser match would let "million" pass for "billion".
pub fn locate(quote: &str, text: &str) -> Option<Span> {
    let quote = quote.trim();
    if quote.is_empty() {
        return None;
    }
    let whole = |span: &Span| !cuts_word(text, span.0) && !cuts_word(text, span.1);
    let mut exact = text.match_indices(quote).map(|(at, _)| Span(at, at + quote.len()));
    exact.find(whole).or_else(|| {
        let (wanted, _) = flatten(quote);
        let (flat, origins) = flatten(text);
        flat.match_indices(&wanted)
            .filter_map(|(at, _)| Some(Span(*origins.get(at)?, *origins.get(at + wanted.len())?)))
            .find(whole)
    })
}

/// Whether `at` lies inside a word or a number, as after the "4" of "4.2".
pub fn cuts_word(text: &str, at: usize) -> bool {
    let bytes = text.as_bytes();
    let byte = |offset: isize| at.checked_add_signed(offset).and_then(|i| bytes.get(i)).copied();
    let digit = |offset| byte(offset).is_some_and(|b| b.is_ascii_digit());
    let letter = |offset| byte(offset).is_some_and(|b| b.is_ascii_alphabetic());
    let point = |offset| matches!(byte(offset), Some(b'.' | b','));
    (digit(-1) && (digit(0) || point(0) && digit(1)))
        || (digit(-2) && point(-1) && digit(0))
        || (letter(-1) && letter(0) && byte(-2) != Some(b'\\'))
}

/// `text` with plain marks and single spaces, and the origin of each of its bytes.
fn flatten(text: &str) -> (String, Vec<usize>) {
    let mut flat = String::with_capacity(text.len());
    let mut origins = Vec::with_capacity(text.len() + 1);
    for (at, original) in text.char_indices() {
        let plain = plain_mark(original);
        if plain != ' ' || !flat.ends_with(' ') {
            flat.push(plain);
            origins.resize(flat.len(), at);
        }
    }
    origins.push(text.len());
    (flat, origins)
}

pub fn plain_mark(c: char) -> char {
    match c {
        '‘' | '’' | '′' => '\'',
        '“' | '”' | '„' => '"',
        '‐'..='―' | '−' => '-',
        c if c.is_whitespace() => ' ',
        c => c,
    }
}

/// A model's token count for `text`, on the high side: figures and marks cost more than letters.
pub fn estimate_tokens(text: &str) -> usize {
    let twelfths = |c: char| match c {
        'a'..='z' | 'A'..='Z' | ' ' => 3,
        c if c.is_ascii() => 7,
        _ => 12,
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

/// The content words of `text`, stemmed and in order. `netIncome` and `PRO_SUITE` are two each.
pub fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    words(text)
        .filter(|word| word.len() > 1 && !is_function_word(word))
        .map(|word| stemmer.stem(&word).into_owned())
        .collect()
}

/// Every word of `text` in lower case, with keys split into their words.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    pattern!(r"\p{{Lu}}+[\p{{Ll}}\d]*|[\p{{Ll}}\p{{Lo}}\d]+")
        .find_iter(text)
        .map(|word| word.as_str().to_lowercase())
}

/// Whether `word`, in any case and without the marks around it, is one of a `list` with spaces between.
pub fn is_among(word: &str, list: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether any word of `text` [`is_among`] the `list`.
pub fn has_word(text: &str, list: &str) -> bool {
    let listed: Vec<&str> = list.split_ascii_whitespace().collect();
    text.split(|c: char| !c.is_alphanumeric())
        .any(|word| listed.iter().any(|listed| listed.eq_ignore_ascii_case(word)))
}

#[rustfmt::skip]
pub fn is_function_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "above" | "across" | "after" | "against" | "all" | "also" | "although" | "am"
        | "among" | "an" | "and" | "another" | "any" | "are" | "as" | "at" | "be" | "because" | "been"
        | "before" | "being" | "below" | "between" | "both" | "but" | "by" | "can" | "could" | "did"
        | "do" | "does" | "during" | "each" | "either" | "every" | "for" | "from" | "had" | "has" | "have"
        | "he" | "her" | "here" | "him" | "his" | "how" | "however" | "i" | "if" | "in" | "into" | "is"
        | "it" | "its" | "just" | "ll" | "many" | "may" | "me" | "might" | "more" | "most" | "much" | "must"
        | "my" | "neither" | "no" | "nor" | "not" | "of" | "on" | "only" | "or" | "other" | "our" | "out"
        | "over" | "per" | "re" | "she" | "should" | "since" | "so" | "some" | "such" | "than" | "that"
        | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "though"
        | "through" | "to" | "too" | "under" | "until" | "us" | "ve" | "very" | "was" | "we" | "were"
        | "what" | "when" | "where" | "whether" | "which" | "while" | "who" | "whose" | "why" | "will"
        | "with" | "within" | "without" | "would" | "yet" | "you" | "your")
}

/// `span` without the space at its ends; none if nothing is left.
pub fn trimmed(text: &str, span: Span) -> Option<Span> {
    let part = span.of(text);
    let start = span.0 + part.len() - part.trim_start().len();
    let length = part.trim().len();
    (length > 0).then_some(Span(start, start + length))
}

/// At most `bytes` of `text` that end at `end`.
pub fn before(text: &str, end: usize, bytes: usize) -> &str {
    Span(text.ceil_char_boundary(end.saturating_sub(bytes).min(text.len())), end).of(text)
}

/// At most `bytes` of `text` that begin at `start`.
pub fn after(text: &str, start: usize, bytes: usize) -> &str {
    Span(start, text.floor_char_boundary(start.saturating_add(bytes))).of(text)
}

/// `span` widened to whole lines, by at most `reach` bytes on each side.
pub fn line_around(text: &str, span: Span, reach: usize) -> Span {
    let left = before(text, span.0, reach).rsplit('\n').next().unwrap_or_default();
    let right = after(text, span.1, reach).split('\n').next().unwrap_or_default();
    Span(span.0 - left.len(), span.1 + right.len())
}

/// The lines with text that end before `end` and within `reach` bytes of it, nearest first.
pub fn lines_before(text: &str, end: usize, reach: usize) -> impl Iterator<Item = Span> {
    let mut line_end = end;
    before(text, end, reach).rsplit('\n').filter_map(move |line| {
        let span = Span(line_end - line.len(), line_end);
        line_end = span.0.saturating_sub(1);
        (!line.trim().is_empty()).then_some(span)
    })
}

/// `inner`, which was measured within `outer`, as a span of the whole text.
pub fn within(outer: Span, inner: Span) -> Span {
    Span(outer.0 + inner.0, outer.0 + inner.1)
}

/// Where `part`, which is a slice of `text`, stands in it.
pub fn span_in(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    Span(start, start + part.len())
}

pub fn span_of(found: regex::Match) -> Span {
    Span(found.start(), found.end())
}

pub fn overlap(a: Span, b: Span) -> bool {
    a.0 < b.1 && b.0 < a.1
}

/// The whole rows and sentences that `span` touches.
pub fn sentences_at(text: &str, span: Span) -> Vec<Span> {
    let lines = line_around(text, span, 1_500).of(text).split('\n');
    let pieces = lines.flat_map(|line| match line.contains(crate::CELL_SEPARATOR) {
        true => vec![line],
        false => sentences(line).into_iter().map(|it| it.of(line)).collect(),
    });
    pieces.map(|piece| span_in(text, piece)).filter(|piece| overlap(*piece, span)).collect()
}
