//! Plain text: hard-wrapped lines are rejoined, and fixed-width figures become tables.

use crate::line::{Line, bullet_length, ends_sentence, starts_lowercase};
use crate::parsed::Part;
use crate::table::aligned::{self, Phrase};

const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 30..=135;

pub fn parts(text: &str) -> Vec<Part> {
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    let width = wrap_width(&lines);
    let mut parts = Vec::new();
    for chunk in lines.split(|line| line.is_empty()) {
        let mut rest: Vec<&str> = chunk.iter().copied().filter(|line| !is_rule(line)).collect();
        let rows: Vec<_> = rest.iter().map(|line| phrases(line)).collect();
        let figure_rows = rows.iter().filter(|row| aligned::has_figures(row)).count();
        let first = rows.iter().position(|row| row.len() > 1).unwrap_or(0);
        let end = rows.iter().rposition(|row| row.len() > 1).map_or(0, |last| last + 1);
        if figure_rows > 1 && figure_rows * 3 > end - first {
            let after = rest.split_off(end);
            rest.truncate(first);
            parts.extend(paragraphs(&rest, width));
            parts.extend(aligned::parts(rows.into_iter().take(end).skip(first).collect()));
            rest = after;
        }
        parts.extend(paragraphs(&rest, width));
    }
    parts
}

fn is_rule(line: &str) -> bool {
    line.len() > 2 && line.chars().all(|c| "-=_* ".contains(c))
}

fn phrases(line: &str) -> Vec<Phrase> {
    let (mut byte, mut position) = (0, 0);
    let mut position_of = |offset: usize| {
        let passed = line.get(byte..offset).unwrap_or_default().chars();
        position = passed.fold(position, |at, c| if c == '\t' { at / 8 * 8 + 8 } else { at + 1 });
        byte = offset;
        position as f32
    };
    let phrases = pattern!(r"[^ \t]+(?: [^ \t]+)*").find_iter(line).map(|found| Phrase {
        line: Line::new(found.as_str()),
        left: position_of(found.start()),
        right: position_of(found.end()),
        y: 0.0,
        size: 1.0,
    });
    aligned::merge_signs(phrases.collect())
}

/// The width that the text was wrapped to, if many of its long lines break a sentence.
fn wrap_width(lines: &[&str]) -> Option<usize> {
    let mut widths: Vec<usize> =
        lines.iter().map(|line| line.chars().count()).filter(|width| *width > 0).collect();
    widths.sort_unstable();
    let width = *widths.get(widths.len() * 9 / 10)?;
    let is_long = |line: &&&str| line.chars().count() * 4 > width * 3;
    let broken = lines.iter().zip(lines.iter().skip(1)).filter(|(line, next)| {
        is_long(line) && !ends_sentence(line) && starts_lowercase(next.trim_start())
    });
    (WRAP_WIDTHS.contains(&width) && broken.count() * 5 >= lines.iter().filter(is_long).count())
        .then_some(width)
}

fn paragraphs(lines: &[&str], width: Option<usize>) -> Vec<Part> {
    let mut joined: Vec<Line> = Vec::new();
    let mut previous = "";
    for line in lines {
        match joined.last_mut() {
            Some(last) if continues(previous, line.trim_start(), width) => {
                let is_hyphenated =
                    previous.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_lowercase));
                last.append(if is_hyphenated { "" } else { " " }, Line::new(line));
            }
            _ => joined.push(Line::new(line)),
        }
        previous = line;
    }
    joined.into_iter().map(classify).collect()
}

fn continues(previous: &str, next: &str, width: Option<usize>) -> bool {
    let starts_anew = bullet_length(next) > 0
        || pattern!(r"^(?:[0-9]{{1,2}}[.)] |==|[A-Za-z_]+: |(?:[A-Z][a-z.]+ ?){{1,3}}: )")
            .is_match(next);
    let length = previous.chars().count();
    let first_word = next.split(' ').next().unwrap_or_default().chars().count();
    !starts_anew
        && (width.is_some_and(|width| (length + 1 + first_word) * 10 > width * 9)
            || WRAP_WIDTHS.contains(&length) && !ends_sentence(previous) && starts_lowercase(next))
}

fn classify(line: Line) -> Part {
    let text = line.text();
    let level = text.bytes().take_while(|byte| *byte == b'=').count();
    if (2..=6).contains(&level) && text.ends_with("==") {
        return Part::Heading(level as u8, Line::new(text.trim_matches('=')));
    }
    Part::prose(line)
}
