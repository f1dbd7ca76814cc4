//! Names and titles that stand side by side or one over the other: signatures, tables of officers,
//! captions.

use briefwire_domain::{Block, BlockKind, CELL_SEPARATOR, SourceType, Span};
use briefwire_text::names::without_legal_form;
use briefwire_text::period;
use briefwire_text::person::{name_at_end, name_at_start};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{after, before, is_among, line_around, lines_before, span_in};

use super::post::{Basis, Post};
use super::sentences::CHANGES;
use super::title::{self, Employer, Office, Title};
use crate::places::is_region;
use crate::reading::{Corpus, Reading, without_brackets};

/// A title in a list of officers may name a division too, but a longer one is a career.
const MAX_TITLE_BYTES: usize = 90;
const MAX_TITLES: usize = 5_000;
/// After these, a line may run on from one name and title to the next.
const LISTS: Phrases = "contact|contacts|executive directors:|company participants|\
    corporate participants|posted by|written by|· by";

pub(super) fn posts<'a>(corpus: &Corpus, document: &'a Reading) -> Vec<Post<'a>> {
    let pages = "about|leadership|team|management|executives|company|people|board";
    let is_team_page = document.is_site() && document.entry.source.title.has(pages);
    let has_captions =
        is_team_page || matches!(document.kind, SourceType::Filing | SourceType::PressRelease);
    let text = document.text;
    let mut posts = Vec::new();
    let mut taken = 0;
    for title in title::find(text).into_iter().take(MAX_TITLES) {
        let line = line_around(text, title.span, 600);
        let left = Span(line.0, title.span.0).of(text);
        let right = Span(title.span.1, line.1).of(text);
        let rest = right.split(CELL_SEPARATOR).next().unwrap_or(right);
        let above = holder(text, line, left).filter(|name| span_in(text, name).0 >= taken);
        let name = above.or_else(|| following(text, line, left, right)).filter(|_| has_captions);
        let Some(name) = name.or_else(|| in_list(text, line, left)) else { continue };
        let follows = span_in(text, name).0 > title.span.0;
        taken = if follows { span_in(text, name).1 } else { taken };
        let rest = if follows { rest.head(0) } else { rest };
        posts.extend(post(corpus, document, name, &title, rest));
    }
    posts
}

/// "Contact: Ann Lee, CEO, +46 70 555 01 10 Bo Kim, CFO".
fn in_list<'t>(text: &'t str, line: Span, left: &'t str) -> Option<&'t str> {
    let is_list = left.head(60).has(LISTS) || before(text, line.0, 40).closes_with(LISTS);
    name_at_end(left.before(",|-|–|(").filter(|_| is_list)?)
}

/// The name before the title: in its cell, in its row, or over it.
fn holder<'t>(text: &'t str, line: Span, left: &'t str) -> Option<&'t str> {
    let mut cells: Vec<&str> = left.split(CELL_SEPARATOR).collect();
    let lead = cells.pop()?;
    if !is_filler(lead) {
        return only_name(lead);
    }
    let beside = cells.iter().rev().find(|cell| !is_filler(cell));
    beside.and_then(|cell| only_name(cell)).or_else(|| {
        let above = lines_before(text, line.0, 300).take(3).map(|line| line.of(text));
        let mut above = above.map_while(|line| line.split(CELL_SEPARATOR).nth(cells.len()));
        only_name(above.find(|cell| !is_filler(cell))?)
    })
}

/// The name after a title that has none before it.
fn following<'t>(text: &'t str, line: Span, left: &str, right: &'t str) -> Option<&'t str> {
    let is_alone = |words: &str| words.trim_matches([' ', '|', ':', '*']).is_empty();
    is_alone(left).then_some(())?;
    let beside = right.after(":").or(right.strip_prefix(CELL_SEPARATOR));
    if let Some(name) = beside.and_then(|rest| only_name(rest.split(CELL_SEPARATOR).next()?)) {
        return Some(name);
    }
    // Where names and titles take turns, the titles are over the names if a name comes last.
    let below = after(text, line.1, 2_000).lines().filter(|line| !line.is_empty());
    let in_turn = |(index, line): &(usize, &str)| match index % 2 {
        0 => only_name(line).is_some(),
        _ => title::opens(line),
    };
    let ends_with_name = below.clone().enumerate().take_while(in_turn).count() % 2 == 1;
    // A director who signs by attorney has a star for a signature, and the name under it.
    (left.starts_with('*') || (is_alone(right) && ends_with_name)).then_some(())?;
    below.take(1).find_map(only_name)
}

/// An age, a nationality or a label, which may stand between a name and its title.
fn is_filler(cell: &str) -> bool {
    let is_filler = |word: &str| {
        !word.contains(char::is_alphabetic) || is_among(word, "by its title name age aged born")
    };
    (cell.len() < 14 && cell.split(' ').all(is_filler) && !cell.contains('*'))
        || (cell.len() < 32 && cell.has("citizen|national|nationality|born"))
}

/// The name that is all of `cell`, but for a signature, an age, letters or a home after it.
fn only_name(cell: &str) -> Option<&str> {
    let cell = cell.past("by|name|:|/s/|sd/-|(signed)|signed|*|i,");
    // A signature may have the name twice: as signed, then as printed.
    let words: Vec<&str> = cell.split(' ').take(12).collect();
    let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let again = (2..words.len()).find(|&at| same(words[at], words[0]));
    let cell = again.and_then(|at| cell.get(span_in(cell, words[at]).0..)).unwrap_or(cell);
    let name = name_at_start(cell).filter(|_| cell.len() < 90)?;
    let rest = cell.get(span_in(cell, name).1..).filter(|rest| title::find(rest).is_empty())?;
    let rest = without_brackets(rest);
    let letters = "age aged m.d ph.d phd md obe cbe mbe dbe kbe ao am cpa fca mba esq";
    let is_note = |word: &str| !word.contains(char::is_alphabetic) || is_among(word, letters);
    let is_home = rest.starts_with(',') && rest.rsplit(", ").take(1).any(is_region);
    (is_home || rest.split([' ', ',']).all(is_note)).then_some(name)
}

fn post<'a>(
    corpus: &Corpus,
    document: &'a Reading<'a>,
    name: &str,
    title: &Title,
    rest: &str,
) -> Option<Post<'a>> {
    let text = document.text;
    let place = span_in(text, name);
    let mut span = Span(place.0.min(title.span.0), place.1.max(title.span.1));
    let between = Span(place.1, title.span.0.max(place.1)).of(text);
    let is_age = |word: &str| word.parse().is_ok_and(|age: u8| (25..=95).contains(&age));
    let next_cell =
        after(text, span_in(text, rest).1, 44).strip_prefix(CELL_SEPARATOR).unwrap_or_default();
    let next_cell = next_cell.split(['|', '\n']).next().unwrap_or_default().trim();
    let basis = if between.split([' ', ',', '(', ')']).any(is_age) || is_age(next_cell) {
        Basis::Roster
    } else if before(text, place.0, 60).to_lowercase().contains("/s/") {
        Basis::Signature
    } else {
        Basis::Caption
    };
    let sentence = rest.split(". ").next().unwrap_or(rest);
    let is_over = period::find(next_cell).len() > 1 && !next_cell.has("present")
        || (basis == Basis::Caption && sentence.has(CHANGES))
        || next_cell.has("resigned|retired|ceased|until");
    // Two signatures side by side may have been read as one line of names and one of titles.
    let is_glued = between.contains('\n') && title::opens(rest.trim_start());
    // A customer in a long report, or an adviser among a release's contacts, is named only once.
    let surname = name.rsplit(' ').next().unwrap_or(name);
    let is_suspect = text.len() > 40_000
        || (document.kind == SourceType::PressRelease && title.offices == [Office::Head]);
    let is_stranger =
        basis == Basis::Caption && is_suspect && text.matches(surname).nth(1).is_none();
    // A heading such as "Supply Chain" may stand over a title, but its words are also in the prose.
    let is_word = |word: &str| text.contains(&format!(" {} ", word.to_lowercase()));
    let is_heading = basis == Basis::Caption && name.split(' ').all(is_word);
    let is_anothers = lists_other_things(document, title.span.0)
        || (basis == Basis::Signature && signs_for_another(corpus, text, span.0));
    if is_over || is_heading || is_glued || is_stranger || is_anothers {
        return None;
    }
    let mut offices = title.offices.clone();
    let mut words = title.span;
    let end = span_in(text, rest.trim_end_matches('.')).1;
    let names_division = basis > Basis::Caption && is_division(title, rest);
    // In "CFO and President, Shared Services" the division is the second office's.
    let is_cfo =
        matches!(offices[..], [.., Office::Cfo, Office::Executive | Office::VicePresident]);
    let is_listed = names_division && basis == Basis::Roster;
    let is_guest = || place.0 < title.span.0 && has_firm_below(corpus, document, title, basis);
    match title::employer(corpus, rest) {
        Employer::Unstated if is_guest() => return None,
        Employer::Unstated if is_listed && rest.opens_with("and|,") => words.1 = end,
        Employer::Target | Employer::Unstated => {}
        _ if names_division && is_cfo && rest.starts_with(',') && !corpus.names(rest) => {}
        // The head of a division is an officer, but not the chief executive.
        _ if is_listed => (words.1, offices) = (end, vec![Office::Executive]),
        Employer::Other => return None,
    }
    span.1 = span.1.max(words.1);
    let mut post = Post::new(document, (name, words.of(text)), &offices, basis, span);
    if post.date.is_none() && basis == Basis::Signature {
        post.date = period::dates_in(next_cell, document.order).next();
        post.span.1 = span.1.max(post.date.map_or(0, |_| span_in(text, next_cell).1));
    }
    if between.contains('\n') && between.contains(CELL_SEPARATOR) {
        (post.span, post.over) = (Span(words.0, post.span.1), Some(place));
    }
    Some(post)
}

fn is_division(title: &Title, rest: &str) -> bool {
    title.span.1 - title.span.0 + rest.len() < MAX_TITLE_BYTES
        && !title.offices.contains(&Office::Director)
        && title.offices.iter().any(|office| *office != Office::Other)
        && title::find(rest).is_empty()
        && !rest.contains(|c: char| c.is_ascii_digit() || matches!(c, '(' | ';'))
        && without_legal_form(rest) == rest.trim()
        && !rest.closes_with("and|of|,|&")
}

/// A column of directors' other jobs, or a table of share sales with the titles of the day.
fn lists_other_things(document: &Reading, at: usize) -> bool {
    let Some((_, Block { kind: BlockKind::Table(table), .. })) = document.entry.block_at(at) else {
        return false;
    };
    let head = table.rows.first().map_or("", |row| row.span.of(document.text));
    let row = Span(line_around(document.text, Span(at, at), 600).0, at).of(document.text);
    let column = head.split(CELL_SEPARATOR).nth(row.matches(CELL_SEPARATOR).count());
    let is_office = column.is_some_and(|it| it.has("position|office") && !it.has("occupation"));
    head.has("adopted|adoption|trading|expiration") || (head.has("occupation") && !is_office)
}

/// In a joint filing or a contract, each company's name heads its officers' signatures.
fn signs_for_another(corpus: &Corpus, text: &str, at: usize) -> bool {
    let is_firm = |line: &&str| {
        let is_name = line.len() < 70 && line.is_titled() && !line.contains(['|', '/']);
        is_name && without_legal_form(line) != *line && !line.has("llp")
    };
    let firm = before(text, at, 600).lines().skip(1).filter(is_firm).last();
    firm.is_some_and(|firm| !corpus.is(firm))
}

/// A customer's or a subsidiary's officer has their firm on the line under the title.
fn has_firm_below(corpus: &Corpus, document: &Reading, title: &Title, basis: Basis) -> bool {
    let below = after(document.text, title.span.1, 300);
    let mut lines = below.lines().skip(1).filter(|line| !line.is_empty());
    let Some(line) = lines.next().filter(|_| below.starts_with('\n')) else { return false };
    let name = line.trim_matches(['(', ')']);
    let is_name = name.len() < 60
        && !name.contains(|c: char| c.is_ascii_digit() || matches!(c, ':' | '|' | '/'))
        && name.short_of("plc").is_titled()
        && !name.has("principal|officer")
        && title::find(name).is_empty()
        && !corpus.is(name);
    let block = document.entry.block_at(span_in(document.text, line).0);
    let is_heading = block.is_some_and(|(_, it)| matches!(it.kind, BlockKind::Heading { .. }));
    let opens_next = only_name(name).is_some() && lines.take(2).any(title::opens);
    is_name
        && (without_legal_form(name) != name
            || (basis == Basis::Caption && !is_heading && !opens_next && !is_region(name)))
}
