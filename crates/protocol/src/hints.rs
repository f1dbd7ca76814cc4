//! Finding the flags and commands in the text of an error.
//!
//! Our own errors keep them apart, in a `hint`. The errors of readers and outside services are stored
//! as one text, as are all those in older logs. There a hint is a phrase that names a flag, a command
//! or a variable, so write it as a phrase of its own: "it is too large; raise --max-pages".

use briefwire_text::pattern;
use regex::Regex;

const SETTING: &str = r"(?:\B--[a-z][a-z-]+|`briefwire [^`]*`|\b[A-Z_]+_(?:KEY|URL|CREDENTIALS)\b)";

/// A hint in brackets, and one after a punctuation mark.
fn phrases() -> [&'static Regex; 2] {
    const BEFORE: &str = r"(?:[^,;.]|[,.]\S)*";
    const AFTER: &str = r"(?:\([^()]*\)|[^;.)]|\.\S)*";
    [pattern!(r" \([^,;()]*{SETTING}[^;()]*\)"), pattern!("[,;.] {BEFORE}{SETTING}{AFTER}")]
}

pub fn without_hints(text: &str) -> String {
    let rest = phrases().iter().fold(text.to_owned(), |text, it| it.replace_all(&text, "").into());
    // The first phrase is the cause, and must stay.
    pattern!("{SETTING}").replace_all(&rest, "the operator's setting").into()
}

pub(crate) fn hints_in(text: &str) -> Option<String> {
    let [bracketed, listed] = phrases();
    let rest = bracketed.replace_all(text, "");
    let inside = bracketed.find_iter(text).map(|it| it.as_str().trim_end_matches(')'));
    let hints = inside.chain(listed.find_iter(&rest).map(|it| it.as_str())).map(|it| &it[2..]);
    Some(Vec::from_iter(hints).join("; ")).filter(|hints| !hints.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_that_names_a_setting_is_a_hint_and_the_cause_stays() {
        for (text, rest, hints) in [
            (
                "too long. Split it, or raise --max-pages",
                "too long. Split it",
                "or raise --max-pages",
            ),
            ("none (see `briefwire runs`); ask", "none; ask", "see `briefwire runs`"),
            (
                "a.b refused (403, so set --contact). Ask.",
                "a.b refused (403). Ask.",
                "so set --contact",
            ),
            ("no key (401); set GEMINI_API_KEY. Wait", "no key (401). Wait", "set GEMINI_API_KEY"),
            ("it is off by --without", "it is off by the operator's setting", ""),
            ("sales--up 5%; see https://a.b/x--y", "sales--up 5%; see https://a.b/x--y", ""),
        ] {
            assert_eq!(without_hints(text), rest);
            assert_eq!(hints_in(text).unwrap_or_default(), hints);
        }
    }
}
