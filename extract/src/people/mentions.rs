//! Every place where a source gives one of the target's people a title.

use briefwire_schemas::{BlockKind, SourceType, Span};
use chrono::NaiveDate;

use crate::draft::{tidy, title_case};
use crate::names::{self, is_person};
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};
use crate::records;
use crate::voice::is_target;

pub(super) const TITLE: &str = concat!(
    r"(?:(?i:(?:co-?)?founder|(?:executive |senior )*vice president|president",
    r"|(?:executive |vice )?chair(?:man|woman|person)?(?: of (?:the )?board(?: of management)?)?",
    r"|general counsel)|[ES]VP|(?:[Cc]o-|[Ii]nterim |[Aa]cting |Group )?(?:C[EFOTMRPI]Os?\b|[Cc]hief ",
    r"(?:[A-Za-z]+ ){1,3}?[Oo]fficers?|[Cc]hief [Ee]xecutive))"
);
/// What joins two titles.
pub(super) const AND: &str = "(?:,? and |, | & )";

pub(super) struct Mention<'c, 'a> {
    pub name: String,
    pub title: String,
    pub date: Option<NaiveDate>,
    pub document: &'c Reading<'a>,
    pub span: Span,
    /// Words elsewhere that give its date or company.
    dated_by: Option<Span>,
    /// A caption or a line of history: it counts only where nothing better names the office.
    pub is_weak: bool,
}

impl<'c, 'a> Mention<'c, 'a> {
    pub fn new(document: &'c Reading<'a>, name: &str, title: &str, span: Span) -> Option<Self> {
        let name = tidy(&name.replace(char::REPLACEMENT_CHARACTER, ""));
        let name = pattern!(
            r"^(?:By:? )?/[sS]/ ?|\*$| \([^()]*\)$|^(?:Dr|Mr|Ms|Sir)\.? |(?:,? (?:Ph\.?D|M\.D)\.?)+$"
        )
        .replace_all(&name, "");
        // A signature has the name twice: as signed, then as printed.
        let words: Vec<&str> = name.split(' ').collect();
        let (signed, printed) = words.split_at(words.len() / 2);
        let is_twice = signed.join(" ").to_lowercase() == printed.join(" ").to_lowercase();
        let name = title_case(&if is_twice { printed.join(" ") } else { words.join(" ") });
        let title = present_title(document, title)?;
        let title = pattern!(r" ?\([^()]*\)?|,? <MONTH> \d+, \d+$|[,;] ?$").replace_all(title, "");
        let title = tidy(&title.replace(char::REPLACEMENT_CHARACTER, ""));
        let is_title = title.len() < 100
            && pattern!(r"(?i)\b(?:chief|c[a-z]o|president|director|chair\w*|counsel|[es]vp)\b")
                .is_match(&title)
            && !title.ends_with(" and");
        (is_person(&name) && is_title).then_some(Self {
            name,
            title,
            date: document.date,
            document,
            span,
            dated_by: None,
            is_weak: false,
        })
    }

    pub fn weak(self, is_weak: bool) -> Self {
        Self { is_weak, ..self }
    }

    /// A day where the document gives it; a page's "as of" is good only to the month.
    pub fn period(&self) -> Option<String> {
        let form = if self.date == self.document.date { "%Y-%m-%d" } else { "%Y-%m" };
        self.date.map(|date| date.format(form).to_string())
    }

    pub fn evidence(&self) -> briefwire_schemas::Evidence {
        let context = self.dated_by.map(|span| (briefwire_schemas::ContextRole::Heading, span));
        self.document.evidence_with(self.span, context.as_slice())
    }
}

pub(super) fn all<'c, 'a>(corpus: &'c Corpus<'a>) -> Vec<Mention<'c, 'a>> {
    let mut found = Vec::new();
    for document in &corpus.documents {
        if document.own {
            found.extend(in_tables(document));
            found.extend(in_lines(document));
            found.extend(on_team_page(document));
            let speakers = document
                .turns
                .iter()
                .filter(|turn| turn.role == briefwire_evidence::speaker::Role::Management);
            found.extend(
                speakers
                    .filter_map(|turn| Mention::new(document, turn.name, turn.title?, turn.label)),
            );
        }
        found.extend(super::sentences::mentions(corpus, document));
    }
    for value in records::labelled(corpus) {
        let mut add =
            |name: &str, title: &str| {
                found.extend(Mention::new(value.document, name, title, value.item.span).map(
                    |mention| Mention { date: value.date, dated_by: value.context, ..mention },
                ));
            };
        match value.item.key.as_str() {
            "ceo"
            | "chiefexecutiveofficer"
            | "founderandceo"
            | "cofounderandceo"
            | "founderceo"
            | "cofounderceo" => {
                names::people(&value.item.value).iter().for_each(|name| add(name, "CEO"))
            }
            "cfo" | "chieffinancialofficer" => add(&value.item.value, "CFO"),
            "keypeople" => {
                for (_, [name, title]) in pattern!(r"(<PERSON>),? ?\( ?([^()]+?) ?\)")
                    .captures_iter(&value.item.value)
                    .map(|parts| parts.extract())
                {
                    add(name, title);
                }
            }
            _ => {}
        }
    }
    found
}

/// The office held now, without the career that may follow it or the company's own name.
fn present_title<'t>(document: &Reading, title: &'t str) -> Option<&'t str> {
    let title = pattern!(r"[a-z)](?:\.(?: |$)| since )|; (?:.*\d{4})")
        .find(title)
        .map_or(Some(title), |end| {
            title.get(..end.start() + usize::from(!end.as_str().starts_with(';')))
        })?;
    if pattern!(r"\d{4} ?(?:to|through|[–-]) ?(?:<MONTH> )?\d{4}|\buntil\b").is_match(title) {
        return None;
    }
    let mut firms = pattern!(r" of |, ").find_iter(title);
    let own =
        firms.find(|at| title.get(at.end()..).is_some_and(|firm| is_target(document.target, firm)));
    own.map_or(Some(title), |at| title.get(..at.start()))
}

/// A filing's list of officers, and its signatures.
fn in_tables<'c, 'a>(document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    let text = document.text;
    let mut found = Vec::new();
    for (_, table) in document.tables() {
        let head = table.rows.first().map_or("", |row| row.span.of(text));
        // A proxy statement's table of directors gives their jobs at other firms; a table of share
        // sales gives titles as they were on the day.
        if pattern!(r"(?i)occupation|director since|adopt|trading|expiration").is_match(head) {
            continue;
        }
        for row in &table.rows {
            let is_signed = || table.rows.iter().any(|row| row.span.of(text).contains("/s/"));
            // Signatures side by side have the name and title in one cell.
            found.extend(row.cells.iter().filter_map(|cell| {
                let words = cell.span.of(text);
                let title =
                    pattern!(TITLE).find(words).filter(|title| title.start() > 0 && is_signed())?;
                let (name, title) = words.split_at_checked(title.start())?;
                Mention::new(document, name.trim_end_matches([' ', ',']), title, cell.span)
            }));
            let mut cells = row.cells.iter().map(|cell| cell.span.of(text));
            let Some(name) = cells.next().filter(|name| name.len() < 80) else { continue };
            found.extend(
                cells.take(2).find_map(|title| Mention::new(document, name, title, row.span)),
            );
        }
    }
    found
}

/// Signatures and lists of officers that a filing sets as lines rather than as tables.
fn in_lines<'c, 'a>(document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    if document.kind != SourceType::Filing {
        return Vec::new();
    }
    let titles = pattern!(
        r"(?P<title>",
        TITLE,
        "(?:",
        AND,
        TITLE,
        r")*)(?: ?[(|\n]|$| and Director|, Director| since| <MONTH> \d)"
    );
    let signed = pattern!(r"/[sS]/[ |]*(?P<name>[A-Z][A-Za-z.'’ -]{4,40}?)(?:[ |]*\n|$| \|)");
    let aged = pattern!(
        r"(?m)^(?P<name><PERSON>)(?:,? \(?(?:age )?[3-8]\d\)?,?",
        r"| \| [3-8]\d \|) (?:(?:has (?:served|been)|serves|is) (?:as )?(?:our ",
        r"|the )?)?"
    );
    let mention = |parts: regex::Captures, reach: usize| {
        let whole = parts.get_match();
        let rest =
            document.text.get(whole.end()..document.text.floor_char_boundary(whole.end() + 260))?;
        let title = titles.captures(rest)?.name("title").filter(|title| title.start() <= reach)?;
        let name = parts.name("name")?.as_str();
        // Only the printed name, and labels, may stand between a signature and its title.
        let between = rest.get(..title.start())?.to_lowercase().replace(&name.to_lowercase(), "");
        pattern!(r"^(?:[\s|:,]|name|title|its)*$").is_match(&between).then_some(())?;
        Mention::new(document, name, title.as_str(), Span(whole.start(), whole.end() + title.end()))
    };
    let introduced = pattern!(
        r"(?m)^(?P<name><PERSON>(?:,? (?:Jr\.|II|III))?), (?P<title>[^\n—–]{3,90}?) ?[—–] ?(?:Mr|Ms|Mrs|Dr)\."
    );
    let biographies = introduced.captures_iter(document.text).filter_map(|parts| {
        let (name, title) = (parts.name("name")?, parts.name("title")?);
        Mention::new(document, name.as_str(), title.as_str(), Span(name.start(), title.end()))
    });
    let signatures = signed.captures_iter(document.text).filter_map(|parts| mention(parts, 70));
    signatures
        .chain(biographies)
        .chain(aged.captures_iter(document.text).filter_map(|parts| mention(parts, 0)))
        .collect()
}

/// A name with a title on the next line, on a page about the company's people or in its report.
fn on_team_page<'c, 'a>(document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    let is_team_page = pattern!(r"(?i)\b(?:about|leadership|team|management|executives|company)\b")
        .is_match(&document.entry.source.title);
    if !(document.is_site() && is_team_page || document.is_annual_report) {
        return Vec::new();
    }
    let only_titles = pattern!("^", TITLE, "(?:", AND, TITLE, ")*$");
    let blocks = &document.entry.document.blocks;
    // A director's or customer's title has their own firm on the line under it.
    let names_firm = |index: usize| {
        blocks.get(index).is_some_and(|block| {
            let line = block.span.of(document.text);
            block.kind == BlockKind::Paragraph
                && pattern!(r"^[A-Z][^()]{1,45}$").is_match(line)
                && !is_person(line)
                && !is_target(document.target, line)
                && (document.is_annual_report
                    || pattern!(r"\b(?:Inc|Corp\w*|Ltd|LLC|Capital|Ventures)\b").is_match(line))
        })
    };
    let mention = |(index, block): (usize, &briefwire_schemas::Block)| {
        let next = blocks.get(index + 1).unwrap_or(block);
        let (line, below) = (block.span.of(document.text), next.span.of(document.text));
        if matches!(block.kind, BlockKind::Table(_)) || line.len() > 120 {
            return None;
        }
        match pattern!(r", | [–—-] |: ").splitn(line, 2).collect::<Vec<_>>().as_slice() {
            [name, title] if only_titles.is_match(title) => {
                Mention::new(document, name, title, block.span)
            }
            _ if only_titles.is_match(below) && !names_firm(index + 2) => {
                Mention::new(document, line, below, Span(block.span.0, next.span.1))
            }
            _ => None,
        }
    };
    let found = blocks.iter().enumerate().filter_map(mention);
    found.map(|mention| mention.weak(document.is_annual_report)).collect()
}
