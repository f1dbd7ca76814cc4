//! Page numbers and running headers, which would break sentences that run over a page.

use std::collections::HashMap;

use super::lines::TextLine;
use crate::table::aligned::has_figures;
use crate::table::cell::is_scale;

/// How many lines at each end of a page may be margin.
const DEPTH: usize = 2;

pub fn strip(pages: &mut [Vec<TextLine>]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for lines in pages.iter() {
        for line in lines.iter().take(DEPTH).chain(lines.iter().skip(DEPTH).rev().take(DEPTH)) {
            *counts.entry(key(line)).or_default() += 1;
        }
    }
    let often = (pages.len() * 2 / 5).max(3);
    let is_running = |line: &TextLine| {
        let is_content =
            line.phrases.len() > 2 && has_figures(&line.phrases) || is_scale(line.joined().text());
        !is_content && counts.get(&key(line)).is_some_and(|count| *count >= often)
    };
    for (index, lines) in pages.iter_mut().enumerate() {
        // The first page keeps its header, which may be all that names the author.
        let is_margin =
            |line: &&TextLine| is_page_label(line.joined().text()) || index > 0 && is_running(line);
        let foot = lines.iter().rev().take(DEPTH).take_while(is_margin).count();
        lines.truncate(lines.len() - foot);
        let head = lines.iter().take(DEPTH).take_while(is_margin).count();
        lines.drain(..head);
    }
}

/// A short line's text without its numbers, which change from page to page.
fn key(line: &TextLine) -> String {
    let line = line.joined();
    pattern!(r"^[0-9]+\b|\b[0-9]+(?: of [0-9]+|/[0-9]+)?$")
        .replace_all(line.text(), "")
        .into_owned()
}

fn is_page_label(text: &str) -> bool {
    pattern!(
        r"(?i)^(?:(?:page |- ?|[a-z]-)?[0-9]{1,3}(?: of [0-9]+| ?-)?|table of contents|part [iv]+(?:, [iv]+)*|item [0-9]{1,2}[abc]?(?:, [0-9]{1,2}[abc]?)*)$"
    )
    .is_match(text)
}
