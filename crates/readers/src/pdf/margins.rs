//! Page numbers and running headers, which would break sentences that run over a page.

use std::collections::HashMap;

use super::lines::TextLine;
use crate::about::{Stated, web_address};
use crate::table::cell::{is_figure, is_period, is_scale};

/// How many lines at each end of a page may be margin.
const DEPTH: usize = 2;

/// Takes off the time of printing, the title and the address that a browser puts on every page.
pub fn strip_browser_print(pages: &mut [Vec<TextLine>]) -> Stated {
    let head = pattern!(
        r"^[0-9]{{1,4}}[/.-][0-9]{{1,2}}[/.-][0-9]{{2,4}},? [0-9]{{1,2}}:[0-9]{{2}}(?: ?[AP]M)? ?(.*)$"
    );
    let foot = pattern!(r"^((?:https?|file)://\S+) [0-9]+/[0-9]+$");
    let field = |line: Option<&TextLine>, layout: &regex::Regex| {
        Some(layout.captures(line?.joined().text())?.get(1)?.as_str().to_owned())
    };
    let is_whole = |text: &String| !text.is_empty() && !text.contains('…');
    let mut stated = Stated::default();
    for lines in pages {
        if let (Some(title), Some(address)) =
            (field(lines.first(), head), field(lines.last(), foot))
        {
            lines.pop();
            lines.remove(0);
            stated.title = Some(title).filter(is_whole);
            stated.url = Some(address).filter(is_whole).as_deref().and_then(web_address);
        }
    }
    stated
}

pub fn strip(pages: &mut [Vec<TextLine>]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for lines in pages.iter() {
        for line in lines.iter().take(DEPTH).chain(lines.iter().skip(DEPTH).rev().take(DEPTH)) {
            *counts.entry(key(line)).or_default() += 1;
        }
    }
    let often = (pages.len() / 3).max(3);
    let is_running = |line: &TextLine| {
        let figures = line.phrases.iter().filter(|phrase| is_figure(phrase.text())).count();
        let periods = line.phrases.iter().filter(|phrase| is_period(phrase.text())).count();
        // A row of years at the top of a page heads a table.
        let is_content =
            figures > 1 || periods > 1 || key(line).is_empty() || is_scale(line.joined().text());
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
    let is_counter = |c: char| c.is_ascii_digit() || matches!(c, ' ' | '/');
    let text = line.text().trim_matches(is_counter);
    text.strip_suffix(" of").map_or(text, |page| page.trim_end_matches(is_counter)).to_owned()
}

fn is_page_label(text: &str) -> bool {
    pattern!(
        r"(?i)^(?:(?:page |- ?|[a-z] ?[-–] ?)?[0-9]{{1,3}}(?: of [0-9]+| ?-)?|table of contents|part [iv]+(?:, [iv]+)*|item [0-9]{{1,2}}[abc]?(?:, [0-9]{{1,2}}[abc]?)*)$"
    )
    .is_match(text)
}
