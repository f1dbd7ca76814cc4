//! Titles of office, and whose officer a title's holder is.

use briefwire_schemas::Span;
use briefwire_text::pattern;
use briefwire_text::period;
use briefwire_text::prose::{after, has_word, is_among, span_of};

use crate::phrases::{Phrases, Words};
use crate::reading::Corpus;

/// What a vice president may be in charge of, without running a part of the company.
const FUNCTIONS: &str = "finance financial operations strategy corporate development planning \
    business global worldwide field human resources people legal marketing sales engineering \
    product products technology research administration affairs communications tax it and of the";
/// Words before an office that put its holder in the past or the future, or below its head.
const NOT_THE_HOLDER: &str =
    "former ex retired outgoing incoming then late future deputy assistant regional divisional";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Office {
    Ceo,
    /// Heads the company where there is no chief executive: a managing director, a board's spokesman.
    Head,
    Cfo,
    FinanceDirector,
    VicePresident,
    Executive,
    Director,
    Founder,
    Other,
}

/// One or more offices, as in "Chair, President and Chief Executive Officer".
#[derive(Debug, Clone)]
pub(super) struct Title {
    pub span: Span,
    pub offices: Vec<Office>,
}

pub(super) fn find(text: &str) -> Vec<Title> {
    let one = pattern!(
        r"(?ix)\b
        (?<marks>(?:(?:former|ex|retired|outgoing|incoming|then|late|future|deputy|assistant|regional|divisional
            |interim|acting|group|global|senior|executive|corporate|non-executive|independent|lead
            |representative|whole-time|vice|joint)[\x20-]|co-?)*)
        (?<office>chief\s+(?:executive\s+officers?|[a-z]+(?:,?\x20[a-z]+)??(?:,?\x20(?:and|&)\x20[a-z]+(?:\x20[a-z]+)?)?\s+officers?|executive)
            |(?-i:C[A-Z]{{1,2}}Os?|[ES]?VP|MD)|(?:managing|finance|financial)\x20director|president|chair(?:man|woman|person)?
            |directors?|founders?|general\x20counsel|secretary|treasurer|controller|member)\b
        (?<body>\x20of\x20(?:the\x20|our\x20)?(?:(?:group\x20)?(?:executive|management|managing|supervisory)\x20)?(?:board|committee)
            (?:\x20of\x20(?:executive\x20)?(?:directors|management))?)?
        (?<later>[\x20-](?:designate|elect|emeritus)\b|\x20ad\x20interim)?"
    );
    let mut titles: Vec<Title> = Vec::new();
    for parts in one.captures_iter(text) {
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let is_held = !has_word(part("marks"), NOT_THE_HOLDER)
            && !has_word(part("later"), "designate elect emeritus");
        let office = if is_held {
            office(part("marks"), part("office"), part("body"))
        } else {
            Office::Other
        };
        let mut span = span_of(parts.get_match());
        if office == Office::VicePresident {
            span.1 += function(after(text, span.1, 70));
        }
        match titles.last_mut() {
            Some(last) if joins(last, text, span.0) => {
                // In "former Chair and CEO" the first word governs both.
                let is_past =
                    has_word(last.span.of(text), "former ex retired outgoing incoming then late");
                last.span.1 = span.1;
                last.offices.push(if is_past { Office::Other } else { office });
            }
            _ => titles.push(Title { span, offices: vec![office] }),
        }
    }
    titles
}

fn office(marks: &str, name: &str, body: &str) -> Office {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let is_second = has_word(marks, "vice");
    match name.trim_end_matches('s') {
        "vp" | "evp" | "svp" => Office::VicePresident,
        "president" if is_second => Office::VicePresident,
        "ceo" | "chief executive" | "chief executive officer" if !is_second => Office::Ceo,
        "managing director" if !has_word(marks, "senior executive") => Office::Head,
        "finance director" | "financial director" => Office::FinanceDirector,
        "president" | "general counsel" => Office::Executive,
        "founder" => Office::Founder,
        "director" if name == "director" => Office::Director,
        "member" if has_word(body, "board") && !has_word(body, "executive management") => {
            Office::Director
        }
        name if name.starts_with("chair") => {
            match has_word(body, "executive management managing") {
                true if has_word(body, "board") && !is_second => Office::Head,
                false if !has_word(body, "committee") => Office::Director,
                _ => Office::Other,
            }
        }
        name if name == "cfo"
            || (has_word(name, "financial finance")
                && !has_word(name, "executive accounting crime reporting risk")) =>
        {
            Office::Cfo
        }
        name if has_word(name, "financial") && has_word(name, "accounting") => Office::Cfo,
        name if has_word(name, "accounting cao") => Office::Other,
        name if name.starts_with("chief") || (name.len() <= 4 && name.starts_with('c')) => {
            Office::Executive
        }
        _ => Office::Other,
    }
}

/// The length of ", Finance" or " of Human Resources" at the start of `rest`.
fn function(rest: &str) -> usize {
    let mut length = 0;
    let words =
        rest.split([' ', ',']).map(|word| (word, briefwire_text::prose::span_in(rest, word)));
    for (word, span) in words.filter(|(word, _)| !matches!(*word, "" | "&" | "-" | "–")) {
        let bare = word.split(['\n', '.', ';']).next().unwrap_or(word);
        if !is_among(bare, FUNCTIONS)
            || is_among(bare, "corporate global")
                && find(after(rest, span.0, 40)).first().is_some_and(|next| next.span.0 == 0)
        {
            break;
        }
        if !is_among(bare, "and of the") {
            length = span.0 + bare.len();
        }
        if bare != word {
            break;
        }
    }
    length
}

fn joins(last: &Title, text: &str, next: usize) -> bool {
    let gap = Span(last.span.1, next.max(last.span.1)).of(text);
    if gap.len() > 48 {
        return false;
    }
    // "(CEO)" repeats the office before it.
    let gap = crate::reading::without_brackets(gap);
    let words: Vec<&str> = gap.split_whitespace().collect();
    let is_joint =
        |word: &&str| matches!(*word, "," | "&" | "/" | ";" | "-" | "–") || is_among(word, "and a");
    words.iter().all(is_joint)
        && (!words.is_empty()
            || (gap.len() < 3 && last.offices.last() == Some(&Office::VicePresident)))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Employer {
    Target,
    Unstated,
    /// Another company, a part of this one, or a time that is over.
    Other,
}

/// Whose officer the holder is, by the words after the title.
pub(super) fn employer(corpus: &Corpus, rest: &str) -> Employer {
    const ENDED: Phrases = "until|to|through|up to|resigned|retired|ceased";
    let rest = rest.trim_start_matches([' ', '\u{a0}']);
    if let Some(inside) = rest.strip_prefix('(') {
        let (note, rest) = inside.split_once(')').unwrap_or((inside, ""));
        return match firm(corpus, note) {
            _ if note.has(ENDED) && !note.has("present|date") => Employer::Other,
            _ if has_word(note, "principal officer") || !find(note).is_empty() => {
                employer(corpus, rest)
            }
            Employer::Unstated => employer(corpus, rest),
            named => named,
        };
    }
    if let Some(name) = rest.after("of|at|with") {
        return if firm(corpus, name) == Employer::Target {
            Employer::Target
        } else {
            Employer::Other
        };
    }
    let name = rest.past(",|-|–|—|:|for");
    let years = period::find(name.head(44));
    let is_range = years.len() > 1 && years[0].1.0 < 8 && years[1].1.0 - years[0].1.1 < 10;
    if (is_range && !name.head(44).has("present")) || name.opens_with("until|through|up to") {
        return Employer::Other;
    }
    firm(corpus, name)
}

fn firm(corpus: &Corpus, name: &str) -> Employer {
    const WHOLE: Phrases = "the company|the group|the corporation|the registrant|our company";
    let starts_name = |text: &str| {
        text.starts_with(char::is_uppercase)
            && !text.opens_with("mr|ms|mrs|dr|age|date|dated|since|din|email|tel")
            && period::find(text.head(24)).first().is_none_or(|(_, date)| date.0 > 0)
            && find(text.head(60)).first().is_none_or(|title| title.span.0 > 0)
    };
    let own = name.after(WHOLE).or_else(|| {
        corpus.after_name(name).filter(|_| {
            name.starts_with(|c: char| !c.is_lowercase()) || corpus.names(name.head(30))
        })
    });
    match own {
        // "Acme Europe" and "Acme’s bank" are parts of Acme.
        Some(rest)
            if rest.starts_with(['’', '\'']) || rest.opens_with("subsidiary|division|in") =>
        {
            Employer::Other
        }
        Some(rest)
            if starts_name(rest.trim_start_matches(' '))
                && !name[..name.len() - rest.len()].trim_end().ends_with('.') =>
        {
            Employer::Other
        }
        Some(_) => Employer::Target,
        None if starts_name(name) => Employer::Other,
        None => Employer::Unstated,
    }
}
