//! Every place where a source gives one of the target's people a title.

use briefwire_schemas::{BlockKind, SourceType, Span};
use chrono::NaiveDate;

use crate::draft::{tidy, title_case};
use crate::names::{self, is_person};
use crate::pattern::{pattern, within};
use crate::reading::{Corpus, Reading};
use crate::records;

const TITLE: &str = concat!(
    r"(?:(?:[Cc]o-?)?[Ff]ounder|(?:Executive |Senior )?Vice President",
    r"|[ES]VP|President|(?:Executive |Vice )?Chair(?:man|woman|person)?",
    r"(?: of the Board)?|(?:[Cc]o-|[Ii]nterim )?(?:C[EFOTMRPI]O\b|[Cc]hief ",
    r"(?:[A-Za-z]+ ){1,3}?[Oo]fficer|chief executive)|General Counsel)"
);

pub(super) struct Mention<'c, 'a> {
    pub name: String,
    pub title: String,
    pub date: Option<NaiveDate>,
    pub document: &'c Reading<'a>,
    pub span: Span,
    /// Words elsewhere that give its date or company.
    dated_by: Option<Span>,
}

impl<'c, 'a> Mention<'c, 'a> {
    fn new(document: &'c Reading<'a>, name: &str, title: &str, span: Span) -> Option<Self> {
        let name = tidy(&name.replace(char::REPLACEMENT_CHARACTER, ""));
        let name = pattern!(r"^(?:By:? )?/[sS]/ ?|\*$").replace_all(&name, "");
        // A signature has the name twice: as signed, then as printed.
        let words: Vec<&str> = name.split(' ').collect();
        let (signed, printed) = words.split_at(words.len() / 2);
        let is_twice = signed.join(" ").to_lowercase() == printed.join(" ").to_lowercase();
        let name = title_case(&if is_twice { printed.join(" ") } else { words.join(" ") });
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
        })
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
            let speakers = document.turns.iter().filter(|turn| turn.management);
            found.extend(
                speakers
                    .filter_map(|turn| Mention::new(document, turn.name, turn.title?, turn.label)),
            );
        }
        found.extend(in_sentences(corpus, document));
    }
    for value in records::labelled(corpus) {
        let mut add =
            |name: &str, title: &str| {
                found.extend(Mention::new(value.document, name, title, value.item.span).map(
                    |mention| Mention { date: value.date, dated_by: value.context, ..mention },
                ));
            };
        match value.item.key.as_str() {
            "ceo" | "chiefexecutiveofficer" => {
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

/// A filing's list of officers, and its signatures.
fn in_tables<'c, 'a>(document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    let text = document.text;
    let mut found = Vec::new();
    for (_, table) in document.tables() {
        let head = table.rows.first().map_or("", |row| row.span.of(text));
        // A proxy statement's table of directors gives their jobs at other firms.
        if pattern!(r"(?i)occupation|director since|adopt|trading").is_match(head) {
            continue;
        }
        for row in &table.rows {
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
        "(?:(?:,? and |, | & )",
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
    let signatures = signed.captures_iter(document.text).filter_map(|parts| mention(parts, 70));
    signatures
        .chain(aged.captures_iter(document.text).filter_map(|parts| mention(parts, 0)))
        .collect()
}

/// A name with a title on the next line, on a page about the company's people.
fn on_team_page<'c, 'a>(document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    let is_team_page = pattern!(r"(?i)\b(?:about|leadership|team|management|executives|company)\b")
        .is_match(&document.entry.source.title);
    if !document.is_site() || !is_team_page {
        return Vec::new();
    }
    let only_titles = pattern!("^", TITLE, "(?:(?:,? and |, | & )", TITLE, ")*$");
    let blocks = &document.entry.document.blocks;
    let mention = |(block, next): (&briefwire_schemas::Block, &briefwire_schemas::Block)| {
        let (line, below) = (block.span.of(document.text), next.span.of(document.text));
        if matches!(block.kind, BlockKind::Table(_)) || line.len() > 120 {
            return None;
        }
        match pattern!(r", | [–—-] |: ").splitn(line, 2).collect::<Vec<_>>().as_slice() {
            [name, title] if only_titles.is_match(title) => {
                Mention::new(document, name, title, block.span)
            }
            _ if only_titles.is_match(below) => {
                Mention::new(document, line, below, Span(block.span.0, next.span.1))
            }
            _ => None,
        }
    };
    blocks.iter().zip(blocks.iter().skip(1).chain(blocks.last())).filter_map(mention).collect()
}

/// "Ann Lee, CEO of Acme", "Acme CEO Ann Lee", and in the company's own voice "Ann Lee, our CEO".
fn in_sentences<'c, 'a>(corpus: &Corpus, document: &'c Reading<'a>) -> Vec<Mention<'c, 'a>> {
    let after = pattern!(
        r"(?P<name><PERSON>)(?:,| is| has served as| serves as) (?:the )?",
        r"(?P<owner>our |[A-Z][A-Za-z\d.&]*(?: [A-Z][A-Za-z.]*)??(?:['’]s)? )??",
        r"(?P<title>",
        TITLE,
        "(?:(?:,? and |, | & )",
        TITLE,
        r")*)(?:(?: of| at|,) (?P<firm>[A-Z][A-Za-z\d&]*",
        r"(?: [A-Z][A-Za-z\d]*){0,2}))?"
    );
    let before = pattern!(
        r"(?P<firm>[A-Z][A-Za-z\d.&]*(?: [A-Z][A-Za-z.]*)??)(?:['’]s)? (?P<title>",
        TITLE,
        "(?:(?: and | & )",
        TITLE,
        r")*),? (?P<name>[A-Z][a-zà-ž-]+(?: [A-Z]\.)? [A-Z][A-Za-zà-ž-]+)"
    );
    let mut found = Vec::new();
    // These tell history, so a sentence of theirs does not show who holds an office at their date.
    let tells_history = matches!(
        document.kind,
        SourceType::Encyclopedia | SourceType::Community | SourceType::Reviews
    );
    for sentence in document
        .sentences
        .iter()
        .filter(|s| pattern!(r"\bC[EFOTMRP]O\b|[Cc]hief ").is_match(s.text))
    {
        if pattern!(
            r"(?i)\b(?:former(?:ly)?|then|previously|until|will|effective|step(?:s",
            r"|ped|ping)? down|succeed\w*|resign\w*|retir\w+)\b"
        )
        .is_match(sentence.text)
        {
            continue;
        }
        let introduces = sentence.own
            && pattern!(r"(?i)\bwith me\b|\bjoin(?:ing|ed) (?:me|us|by)\b|on the call")
                .is_match(sentence.text)
            && sentence.span.0 < crate::transcript::OPENING_BYTES;
        let is_quoted = sentence.own
            && document.kind == SourceType::PressRelease
            && sentence.text.contains("said ");
        for parts in after.captures_iter(sentence.text).chain(before.captures_iter(sentence.text)) {
            let owner = parts
                .name("firm")
                .or(parts.name("owner"))
                .map(|owner| owner.as_str().trim().trim_end_matches("’s").trim_end_matches("'s"));
            let is_ours = match owner {
                Some("our") => sentence.own,
                Some(firm) => {
                    corpus.is(firm)
                        || (introduces
                            && is_person(firm)
                            && parts.get_match().as_str().contains(&format!(", {firm}")))
                }
                None => introduces || is_quoted,
            };
            let is_past = tells_history
                && (document.date.is_some() || crate::dates::year(sentence.text).is_some());
            if let Some((name, title)) =
                parts.name("name").zip(parts.name("title")).filter(|_| is_ours && !is_past)
            {
                let span = if sentence.text.len() < 500 {
                    sentence.span
                } else {
                    within(sentence.span, parts.get_match())
                };
                found.extend(Mention::new(document, name.as_str(), title.as_str(), span));
            }
        }
    }
    found
}
