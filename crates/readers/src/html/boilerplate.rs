//! Text that says nothing: unfilled placeholders, cookie notices and previews.

use crate::about::Words;
use crate::line::Line;

fn placeholder() -> &'static regex::Regex {
    pattern!("{}", r"\{\{[^{}]*\}\}|\{%[^%]*%\}|\$\{[A-Za-z_][^{}]*\}")
}

pub fn has_template_text(text: &str) -> bool {
    text.contains('{') && placeholder().is_match(text)
}

/// Drops each sentence that has an unfilled placeholder, since the rest of it says nothing true.
pub fn without_template_text(line: Line) -> Line {
    if !has_template_text(line.text()) {
        return line;
    }
    let marked = placeholder().replace_all(line.text(), "{{}}");
    let kept = marked.split_inclusive(". ").filter(|sentence| !has_template_text(sentence));
    Line::new(&kept.collect::<String>())
}

pub fn is_cookie_notice(text: &str) -> bool {
    #[rustfmt::skip]
    const NOTICES: &[&str] = &[
        "this site uses cookies", "this website uses cookies", "our site uses cookies",
        "our website uses cookies", "we use cookies", "accept cookies", "accept all cookies",
    ];
    const LINKS: &[&str] = &["cookie settings", "cookie preferences", "cookie policy"];
    text.len() < 600
        && text.contains("ookie")
        && (Words::of(text).starts_with(NOTICES) || Words::of(text).is(LINKS))
}

/// Whether `short` is the start of `full`, cut off with an ellipsis.
pub fn is_preview(short: &str, full: &str) -> bool {
    let start = short
        .rsplit_once("...")
        .or_else(|| short.rsplit_once('…'))
        .filter(|(_, link)| link.len() < 20);
    start.is_some_and(|(start, _)| start.len() > 60 && full.starts_with(start.trim_end()))
}
