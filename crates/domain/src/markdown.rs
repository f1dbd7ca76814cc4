//! A section's parts as Markdown. Other formats take [`mark`] and [`mark_table`], so that all of
//! them cite and label alike.

mod marks;
#[cfg(test)]
mod tests;

pub use self::marks::{JUDGEMENT_KEY, Marked, MarkedTable, Marks, mark, mark_table, support};
use crate::{Claim, Part};

/// Renders parts, citing the sources that their claims rest on.
pub fn render(parts: &[Part], claims: &[Claim]) -> String {
    render_as(parts, claims, |marked| marked)
}

/// The same, with each sentence and cell changed by `shown`.
pub fn render_as(parts: &[Part], claims: &[Claim], shown: fn(Marked) -> Marked) -> String {
    let blocks =
        parts.iter().map(|part| block(part, claims, shown)).filter(|block| !block.is_empty());
    blocks.collect::<Vec<_>>().join("\n\n")
}

/// Text on one line, without the characters that could hide or reorder what follows them.
pub fn one_line(text: &str) -> String {
    let is_override = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c == ' ' || c.is_control() || is_override(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").trim().to_owned()
}

/// One line of Markdown that shows `text` as it is, in a paragraph, a heading or a table cell.
pub fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let ends_word = after.is_empty() || after.starts_with(' ');
        let is_markup = match character {
            '\\' | '*' | '`' | '[' | ']' | '|' | '~' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '#' => before.is_empty() || after.is_empty(),
            '-' | '+' => before.is_empty() && (ends_word || after.starts_with('-')),
            '.' | ')' => ends_word && at > 0 && before.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        match character {
            // Some renderers ignore a backslash before HTML.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' if could_end_entity(after) => escaped.push_str("&amp;"),
            _ if is_markup => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn could_end_entity(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
}

fn block(part: &Part, claims: &[Claim], shown: fn(Marked) -> Marked) -> String {
    let inline = |marked: &Marked| inline(&shown(marked.clone()));
    let line = |sentences| Vec::from_iter(mark(sentences, claims).iter().map(inline)).join(" ");
    match part {
        Part::Heading { text } => format!("### {}", escape(text)),
        Part::Paragraph(paragraph) => line(&paragraph.sentences),
        Part::List { ordered, items } => {
            let lines = items.iter().zip(1..).map(|(item, number)| {
                let bullet = if *ordered { format!("{number}.") } else { "-".to_owned() };
                format!("{bullet} {}", line(&item.sentences))
            });
            lines.collect::<Vec<_>>().join("\n")
        }
        Part::Table { columns, .. } if columns.is_empty() => String::new(),
        Part::Table { columns, rows } => {
            let table = mark_table(columns, rows, claims);
            let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
            let cells = |cells: &Vec<Marked>| row(cells.iter().map(inline).collect());
            let mut lines = vec![cells(&table.header), row(vec!["---".into(); columns.len()])];
            lines.extend(table.rows.iter().map(cells));
            lines.join("\n")
        }
    }
}

fn inline(marked: &Marked) -> String {
    let mut text = escape(&marked.text);
    if marked.strong && !text.is_empty() {
        text = format!("**{text}**");
    }
    if let Some(label) = marked.marks.label {
        text += &format!(" ({label})");
    }
    if !marked.marks.sources.is_empty() {
        text.push(' ');
        text.extend(marked.marks.sources.iter().map(|number| format!("[{number}]")));
    }
    text + marked.stop
}
