//! Who speaks where in a call, and which of them speak for the company.

use std::collections::BTreeSet;

use briefwire_schemas::Span;

use crate::names::{is_person, surname};
use crate::pattern::{pattern, span_of};

/// How far into a call its speakers are introduced.
pub(crate) const OPENING_BYTES: usize = 12_000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub name: &'a str,
    /// The words that name the speaker.
    pub label: Span,
    pub title: Option<&'a str>,
    pub management: bool,
}

/// Every speaker's label in order, those in the list of participants included.
pub(crate) fn turns(text: &str) -> Vec<Turn<'_>> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut turns = Vec::new();
    let mut management = BTreeSet::new();
    let mut outsiders = BTreeSet::new();
    let mut questions_began = false;
    for (index, line) in lines.iter().enumerate() {
        questions_began |= !management.is_empty() && opens_questions(line);
        let Some((name, title)) = label(line, lines.get(index + 1).copied()) else { continue };
        let key = surname(name);
        match title {
            Some(title) if is_company_title(title) => management.insert(key),
            Some(_) => outsiders.insert(key),
            None if name != "Operator" && !questions_began => management.insert(key),
            None => false,
        };
        let end = title.unwrap_or(name);
        let label = Span(span_of(name, text).0, span_of(end, text).1);
        turns.push(Turn { name, label, title, management: false });
    }
    // A guest's title looks like an officer's, but guests are not introduced at the start.
    let first_speech = lines
        .iter()
        .find(|line| pattern!(r"(?i)\bwith me\b|\bjoin(?:ing|ed) (?:me|us|by)\b").is_match(line));
    if let Some(introduction) =
        first_speech.map(|line| span_of(line, text)).filter(|span| span.0 < OPENING_BYTES)
    {
        let opening = Span(0, introduction.1).of(text).to_lowercase();
        let introduced: BTreeSet<String> =
            management.iter().filter(|name| opening.contains(name.as_str())).cloned().collect();
        if introduced.len() > 1 {
            management = introduced;
        }
    }
    for turn in &mut turns {
        let key = surname(turn.name);
        turn.management = management.contains(&key) && !outsiders.contains(&key);
    }
    turns
}

fn opens_questions(line: &str) -> bool {
    pattern!(r"(?i)first question|question (?:comes|is) from|^questions?[ -](?:and|&)[ -]answers?")
        .is_match(line)
}

/// A speaker's name and title: "Name:", "Name - Title", or a name over its title.
fn label<'a>(line: &'a str, next: Option<&'a str>) -> Option<(&'a str, Option<&'a str>)> {
    let parts = pattern!(
        r"^(?P<name>Operator|<PERSON>)(?:$|:| (?:--?|–|—) (?P<title>.{2,110})$",
        r"| \((?P<role>[^()]{2,80})\):?|, (?P<post>[^.:]{2,80}):)"
    )
    .captures(line)?;
    let name = parts.name("name")?.as_str();
    if name != "Operator" && !is_person(name) {
        return None;
    }
    let inline = ["title", "role", "post"].iter().find_map(|group| parts.name(group));
    let below = next.filter(|next| {
        name == line
            && next.len() < 90
            && !next.ends_with(['.', '?', '!'])
            && pattern!(
                r"(?i)\b(?:analyst|chief|officer|c[efot]o|[es]?vp|president|director",
                r"|founder|head|partner|manager|relations)\b"
            )
            .is_match(next)
    });
    Some((name, inline.map(|title| title.as_str()).or(below)))
}

/// An office with no other firm's name after it.
fn is_company_title(title: &str) -> bool {
    let office = pattern!(
        r"\b(?:Chief|C[EFOTMRP]O|[ES]?VP|President|Chair\w*|IR",
        r"|Investor Relations|Treasurer|Counsel|[Ff]ounder|Finance)\b"
    );
    let other_words = pattern!(
        r"(?i)\b(?:chief|c[a-z]o|[es]?vp|president|chair\w*|ir|investor",
        r"|relations|treasurer|treasury|counsel|co|founder|finance|",
        r"financial|executive|vice|senior|officer|operating|operations|and|of",
        r"|the|board|general|head|director|corporate|group|",
        r"revenue|marketing|product|technology|engineering|strategy|strategic",
        r"|development|accounting|legal|commercial|interim|",
        r"secretary|business|customer|people|merchandising|growth|sales",
        r"|planning|analysis)\b"
    );
    office.is_match(title) && !other_words.replace_all(title, "").contains(char::is_alphabetic)
}
