//! Lines of data in a prompt.

use briefwire_domain::RejectedClaim;
use briefwire_text::prose::estimate_tokens;

/// As many lines as fit. None of them can close the tag that marks it as data.
pub fn tagged(tag: &str, lines: impl Iterator<Item = String>, mut budget: usize) -> String {
    let fitting = lines.filter(|line| {
        budget.checked_sub(estimate_tokens(line) + 1).inspect(|left| budget = *left).is_some()
    });
    let body: String = fitting.map(|line| line.replace("</", "< /") + "\n").collect();
    if body.is_empty() { body } else { format!("\n<{tag}>\n{body}</{tag}>\n") }
}

pub fn failure_line(failure: &RejectedClaim) -> String {
    format!("{} Why it failed: {}", failure.text, failure.detail)
}

pub fn block(tag: &str, lines: impl Iterator<Item = String>, mut budget: usize) -> String {
    let fitting = lines.take_while(|line| {
        budget.checked_sub(estimate_tokens(line)).inspect(|left| budget = *left).is_some()
    });
    let body: String = fitting.map(|line| inert(&line) + "\n").collect();
    if body.is_empty() { body } else { format!("\n<{tag}>\n{body}</{tag}>\n") }
}

/// Source text must not be able to close the tag that marks it as data. Quotes are matched without regard to spaces.
pub fn inert(text: &str) -> String {
    text.replace("</", "< /")
}
