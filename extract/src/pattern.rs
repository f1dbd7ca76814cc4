//! Regular expressions that are compiled once and stay on the fast path.

use std::sync::LazyLock;

use briefwire_schemas::Span;
use regex::{Match, Regex};

/// A `&'static Regex`, compiled at first use.
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: $crate::pattern::Pattern =
            std::sync::LazyLock::new(|| $crate::pattern::compile(&[$($source),+].concat()));
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub(crate) type Pattern = LazyLock<Regex>;

const MONTH: &str = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?";
const MONEY: &str = concat!(
    r"(?:(?:US|CA?|AU?)?[$€£¥₹]|(?:USD|EUR|GBP|CHF|JPY|SEK|DKK|RMB) ?) ?\d(?:[\d,.]*\d)?",
    r"(?: ?(?i:trillion|billion|million|thousand|bn|mn|[bmk])\b)?"
);
const PERSON: &str = concat!(
    r"(?-i:[A-ZÀ-Þ][A-Za-zÀ-ž'’-]+(?: (?:(?:[A-Z]\.){1,3}|van|von|der|de|da",
    r"|[A-ZÀ-Þ][A-Za-zÀ-ž'’-]+)){0,2} [A-ZÀ-Þ][A-Za-zÀ-ž'’-]+)"
);
const COUNT: &str = concat!(
    r"(?:(?:approximately|about|around|roughly|nearly|almost|over|more than",
    r"|some) )?\d(?:[\d,.]*\d)?(?: ?(?:billion|million|thousand",
    r"|[BMKk]\b))?\+?"
);

/// Expands `<MONTH>`, `<MONEY>`, `<PERSON>` and `<COUNT>`. Word boundaries and digits are made
/// ASCII, because Unicode ones drop the engine to its slowest matcher on any curly quote.
pub(crate) fn compile(source: &str) -> Regex {
    let expanded = source
        .replace("<MONTH>", MONTH)
        .replace("<MONEY>", MONEY)
        .replace("<PERSON>", PERSON)
        .replace("<COUNT>", COUNT)
        .replace(r"\b", r"(?-u:\b)")
        .replace(r"\d", "[0-9]");
    Regex::new(&expanded).expect("patterns are constants of this crate")
}

/// Where a match in the text of `outer` stands in the document.
pub(crate) fn within(outer: Span, found: Match<'_>) -> Span {
    Span(outer.0 + found.start(), outer.0 + found.end())
}

/// Where `part`, which is a slice of `text`, stands in it.
pub(crate) fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    Span(start, start + part.len())
}
