//! Titles of office, and whose officer a title's holder is.

use briefwire_domain::Span;
use briefwire_text::person::name_at_start;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{after, span_in, span_of};
use briefwire_text::{pattern, period};

use crate::reading::{Corpus, without_brackets};

/// What a vice president may be in charge of, without running a part of the company.
const FUNCTIONS: Phrases = "finance|financial|operations|strategy|corporate|development|planning|\
    business|global|worldwide|field|human resources|people|legal|marketing|sales|engineering|\
    product|products|technology|research|administration|affairs|communications|tax|it|and|of|the|\
    ,|&|-|–";
/// With these, a "Chief … Finance … Officer" has another office.
const NOT_FINANCE: Phrases = "executive|accounting|crime|reporting|risk";
/// Words before an office that put its holder in the past or the future, or below its head.
const NOT_THE_HOLDER: Phrases =
    "former|ex|retired|outgoing|incoming|then|late|future|deputy|assistant|regional|divisional";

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
            |directors?|founders?|general\x20counsel|(?:company\x20)?secretary|managing\x20executive\x20officer|treasurer|controller|member)\b
        (?<body>\x20of\x20(?:the\x20|our\x20)?(?:(?:group\x20)?(?:executive|management|managing|supervisory)\x20)?(?:board|committee)
            (?:\x20of\x20(?:executive\x20)?(?:directors|management))?)?
        (?<later>[\x20-](?:designate|elect|emeritus)\b|\x20ad\x20interim)?"
    );
    let mut titles: Vec<Title> = Vec::new();
    for parts in one.captures_iter(text) {
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let is_held =
            !part("marks").has(NOT_THE_HOLDER) && !part("later").has("designate|elect|emeritus");
        let named = office(part("marks"), part("office"), part("body"));
        let office = if is_held { named } else { Office::Other };
        let mut span = span_of(parts.get_match());
        if office == Office::VicePresident {
            let rest = after(text, span.1, 70).lines().next().unwrap_or_default();
            let function = rest.head(rest.len() - rest.past(FUNCTIONS).len());
            span.1 += function.short_of("and|of|the|,|&|-|–").len();
        }
        match titles.last_mut() {
            Some(last) if joins(last, text, span.0) => {
                // In "former Chair and CEO" the first word governs both.
                let is_past =
                    last.span.of(text).has("former|ex|retired|outgoing|incoming|then|late");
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
    let is_second = marks.has("vice");
    match name.trim_end_matches('s') {
        "vp" | "evp" | "svp" => Office::VicePresident,
        "president" if is_second => Office::VicePresident,
        "ceo" | "chief executive" | "chief executive officer" if !is_second => Office::Ceo,
        "managing director" if !marks.has("senior|executive") => Office::Head,
        "finance director" | "financial director" => Office::FinanceDirector,
        "president" | "general counsel" => Office::Executive,
        "founder" => Office::Founder,
        "director" if name == "director" => Office::Director,
        "member" if body.has("board") && !body.has("executive|management") => Office::Director,
        name if name.starts_with("chair") => match body.has("executive|management|managing") {
            true if body.has("board") && !is_second => Office::Head,
            false if !body.has("committee") => Office::Director,
            _ => Office::Other,
        },
        "cfo" => Office::Cfo,
        name if name.has("financial|finance") && !name.has(NOT_FINANCE) => Office::Cfo,
        name if name.has("financial") && name.has("accounting") => Office::Cfo,
        name if name.has("accounting|cao") => Office::Other,
        name if name.starts_with("chief") || (name.len() <= 4 && name.starts_with('c')) => {
            Office::Executive
        }
        _ => Office::Other,
    }
}

fn joins(last: &Title, text: &str, next: usize) -> bool {
    let gap = Span(last.span.1, next.max(last.span.1)).of(text);
    // "(CEO)" repeats the office before it.
    let words = without_brackets(gap.head(48));
    let follows_rank = words.len() < 3 && last.offices.last() == Some(&Office::VicePresident);
    gap.len() <= 48
        && words.past(",|&|/|;|-|–|and|a").is_empty()
        && (follows_rank || !words.trim().is_empty())
}

pub(super) fn opens(text: &str) -> bool {
    find(text.head(80)).first().is_some_and(|title| title.span.0 == 0)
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
            _ if note.has("principal|officer") || !find(note).is_empty() => employer(corpus, rest),
            Employer::Unstated => employer(corpus, rest),
            named => named,
        };
    }
    if let Some(name) = rest.after("of|at|with") {
        let is_ours = firm(corpus, name) == Employer::Target;
        return if is_ours { Employer::Target } else { Employer::Other };
    }
    let name = rest.past(",|-|–|—|:|for");
    let years = period::find(name.head(44));
    let is_range = years.len() > 1 && years[0].1.0 < 8 && years[1].1.0 - years[0].1.1 < 10;
    if (is_range && !name.head(44).has("present")) || name.opens_with("until|through|up to") {
        return Employer::Other;
    }
    // In "Ann Lee, CEO, Bo Kim, CFO" the next name is no firm.
    let next = name_at_start(name).and_then(|next| name[span_in(name, next).1..].after(",|-|–|("));
    let is_colleague = |next: &str| {
        let title = find(next.head(80)).into_iter().next().filter(|title| title.span.0 == 0);
        title.is_some_and(|it| employer(corpus, next.around(it.span).1) != Employer::Other)
    };
    if next.is_some_and(is_colleague) && !corpus.names(name.head(30)) {
        Employer::Unstated
    } else {
        firm(corpus, name)
    }
}

fn firm(corpus: &Corpus, name: &str) -> Employer {
    const WHOLE: Phrases = "the company|the group|the corporation|the registrant|our company";
    let starts_name = |text: &str| {
        text.starts_with(char::is_uppercase)
            && !text.opens_with("mr|ms|mrs|dr|age|date|dated|since|din|email|tel")
            && period::find(text.head(24)).first().is_none_or(|(_, date)| date.0 > 0)
            && !opens(text)
    };
    let own = name.after(WHOLE).or_else(|| {
        corpus.after_name(name).filter(|_| {
            name.starts_with(|c: char| !c.is_lowercase()) || corpus.names(name.head(30))
        })
    });
    // "Acme Europe" and "Acme’s bank" are parts of Acme.
    let is_part = |rest: &str| {
        let is_ended = name[..name.len() - rest.len()].trim_end().ends_with('.');
        rest.opens_with("’|'|subsidiary|division|in")
            || (starts_name(rest.trim_start_matches(' ')) && !is_ended)
    };
    match own {
        Some(rest) if is_part(rest) => Employer::Other,
        Some(_) => Employer::Target,
        None if starts_name(name) => Employer::Other,
        None => Employer::Unstated,
    }
}
