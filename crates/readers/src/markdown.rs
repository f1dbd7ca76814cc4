//! Markdown, which may hold HTML and so is read as the page that it renders to.

use briefwire_domain::Format;
use briefwire_text::period::Order;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::about::Stated;
use crate::line::{Line, head};
use crate::parsed::{Parsed, Part};

pub fn is_markdown(text: &str, extension: &str) -> bool {
    matches!(extension, "md" | "markdown" | "mdx")
        || front_matter(text).is_some()
        || pattern!(
            r"(?m)^#{{1,6}} \S|\]\((?:http|/|\.)|^\|? ?:?-{{3,}}:? ?\||^\|.+\|\n\|.+\|$|\*\*[A-Za-z][^*\n]*\*\*"
        )
        .is_match(head(text, 20_000))
}

pub fn read(text: &str) -> Parsed {
    let (fields, body) = front_matter(text).unwrap_or(("", text));
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    let body = with_whole_tables(body);
    let mut events = Parser::new_ext(&body, options).peekable();
    let events = std::iter::from_fn(|| {
        let event = events.next()?;
        // A line that opens with a label or a speaker is not a wrapped one.
        let is_labelled = match events.peek() {
            Some(Event::Start(Tag::Strong)) => true,
            Some(Event::Text(next)) => pattern!(r"^(?:[A-Z][A-Za-z.]* ?){{1,3}}: ").is_match(next),
            _ => false,
        };
        Some(if event == Event::SoftBreak && is_labelled { Event::HardBreak } else { event })
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);

    let mut parts: Vec<Part> =
        fields.lines().map(|field| Part::Paragraph(Line::new(field))).collect();
    parts.extend(crate::html::parts(&page));
    let stated = Stated::from_lines(fields, Order::of(text));
    Parsed { stated, ..Parsed::new(Format::Markdown, parts) }
}

/// People leave out the rule under a table's header, or give a row more cells than the header has.
/// Markdown would run the first together as prose, and drop the second's cells.
fn with_whole_tables(text: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"(?m)(?:^\|.*\|[ \t]*(?:\n|\z)){{2,}}").replace_all(
        text,
        |table: &regex::Captures| {
            let mut rows = Vec::from_iter(table[0].lines());
            let cells = |row: &str| row.matches('|').count() - 1;
            let width = rows.iter().map(|row| cells(row)).max().unwrap_or(1);
            let has_rule =
                rows.get(1).is_some_and(|row| pattern!(r"^[|: -]*-[|: -]*$").is_match(row));
            let header = if has_rule { rows.drain(..2).next().unwrap_or("|") } else { "|" };
            let header =
                header.trim_end().to_owned() + &" |".repeat(width.saturating_sub(cells(header)));
            format!("\n{header}\n|{}\n{}\n\n", "---|".repeat(width), rows.join("\n"))
        },
    )
}

/// The fields between the two `---` lines that open a file, and the rest.
fn front_matter(text: &str) -> Option<(&str, &str)> {
    let (fields, body) = text.strip_prefix("---\n")?.split_once("\n---\n")?;
    let (key, _) = fields.split_once(':')?;
    key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c)).then_some((fields, body))
}

#[test]
fn a_table_with_no_rule_or_with_ragged_rows_keeps_its_rows_and_cells() {
    for rule in ["", "|---|---|\n"] {
        let table = format!(
            "Results\n| 2024 | 2023 |\n{rule}| Sales | $ | 120 | $ | 95 |\n| Costs | 80 | 70 |\nThe end."
        );
        let text = crate::read("a.txt", table.as_bytes(), &briefwire_domain::Limits::DEFAULT)
            .unwrap()
            .text;
        assert_eq!(
            text.trim_end(),
            "Results\n\n2024 | 2023\nSales | $120 | $95\nCosts | 80 | 70\n\nThe end."
        );
    }
}
