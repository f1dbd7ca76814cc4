//! What a cell holds, and the merging of signs into their figures.

use briefwire_text::period::MONTH;
use briefwire_text::{currency, quantity};

use crate::line::Line;

#[derive(Debug, Clone)]
pub struct GridCell {
    pub line: Line,
    pub column: u32,
    pub width: u32,
}

impl GridCell {
    pub fn new(text: &str, column: u32) -> Self {
        Self { line: Line::new(text), column, width: 1 }
    }

    pub fn text(&self) -> &str {
        self.line.text()
    }

    pub fn end(&self) -> u32 {
        self.column.saturating_add(self.width)
    }

    pub fn is_figure(&self) -> bool {
        is_figure(self.text())
    }
}

/// An amount, a range of amounts or a dash for nil, but not a year, a date or a scale.
pub fn is_figure(text: &str) -> bool {
    let can_be = |c: char| c.is_ascii_digit() || matches!(c, '-' | '–' | '—' | '−');
    if text.len() >= 48 || text.ends_with(',') || !text.contains(can_be) {
        return false;
    }
    let amount = pattern!(
        r"(?x)^(?: {marks}?\ ?[-–—−]+\ ?%? | (?:
            [~<>(+−–△▲-]*\ ?{marks}?\ ?[(−-]?\ ?\.?[0-9][0-9,.'’]*(?:\ [0-9]{{3}}[0-9,.]*)*\ ?\)?
            \ ?(?:%|x|p|pp|pts?|ppt|bps|[KMB]|bn|[mbMB]illion)?\ ?(?:[€£$]|kr|{codes})?\)?\*{{0,3}}(?:\ ?(?:-|–|to)\ ?)?
        ){{1,2}})$",
        marks = *currency::MARKS,
        codes = *currency::CODES
    );
    let other = pattern!(
        r"(?x)^(?: (?:19|20)[0-9]{{2}}(?:\ ?[-–/]\ ?[0-9]{{2,4}}|\ ?\([0-9a-z]\)|\*+|\ [^0-9]*0*)?
            | [0-9]{{4}}-[0-9]{{2}} | [0-9]{{1,2}}\.[0-9]{{1,2}}\.[0-9]{{2,4}} | [^0-9.,]*000\)? )$"
    );
    amount.is_match(text) && !other.is_match(text)
}

/// Whether a header names a period or a part of one's name.
pub fn is_period(text: &str) -> bool {
    let words = pattern!(
        r"(?i)\b(?:(?:19|20)[0-9]{{2}}|(?:q[1-4]|h[12]|fy) ?'?[0-9]*|ended|ending|as (?:of|at)|months|weeks|quarter|fiscal|year|{MONTH}\.? [0-9]{{1,2}}|[0-9]{{1,2}} {MONTH})\b"
    );
    text.len() < 80 && words.is_match(text)
}

pub fn is_scale(text: &str) -> bool {
    // The rupee's sign is often a drawing, which leaves "( crore)" or what OCR makes of it.
    let is_indian = || text.len() < 14 && ["crore", "lakh"].iter().any(|word| text.contains(word));
    text.len() < 160 && (quantity::table_scale(text).is_some() || is_indian())
}

/// A bullet, or the number of a list item, footnote or section.
pub fn is_marker(text: &str) -> bool {
    pattern!(
        r"^(?:[•●▪■◦○‣·∙➢►☐☒☑*†‡o–-]+|\((?:[0-9]{{1,2}}|[a-zA-Z]|[ivx]+)\)|(?:[0-9]{{1,2}}|[a-zA-Z])[.)]|(?i:item|note) [0-9.]+[A-C]?\.?)$"
    )
    .is_match(text)
}

/// Whether `right` belongs in one cell with `left`, and if so what stands between them.
pub fn joint(left: &str, right: &str) -> Option<&'static str> {
    let is_sign = |text: &str| {
        let sign = text.trim_matches(['(', ' ']);
        let symbol = sign.trim_start_matches(|c: char| c.is_ascii_uppercase());
        text == "(" || sign.len() < 5 && matches!(symbol, "$" | "€" | "£" | "¥" | "₹" | "₩" | "₱")
    };
    if left.len() < 8 && is_sign(left) && !is_sign(right) {
        let opens = right.starts_with(|c: char| c.is_ascii_digit() || "(-–—−.".contains(c));
        return opens.then_some("");
    }
    if right.len() > 5 || !left.ends_with(|c: char| c.is_ascii_digit() || ")-–—".contains(c)) {
        return None;
    }
    match right {
        "%" | ")" | ")%" | "%)" | ") %" if is_figure(left) => Some(""),
        "pts" | "ppt" | "bps" | ")pts" | ")ppt" | ")bps" if is_figure(left) => {
            Some(if right.starts_with(')') { "" } else { " " })
        }
        _ => None,
    }
}

/// Drops empty cells and merges signs and brackets into their figures.
pub fn tidy_row(row: Vec<GridCell>) -> Vec<GridCell> {
    let mut tidy: Vec<GridCell> = Vec::with_capacity(row.len());
    for cell in row.into_iter().filter(|cell| !cell.line.is_empty()) {
        match tidy.last_mut().and_then(|last| Some((joint(last.text(), cell.text())?, last))) {
            Some((joint, last)) => {
                last.width = cell.end().saturating_sub(last.column).max(1);
                last.line.append(joint, cell.line);
            }
            None => tidy.push(cell),
        }
    }
    for cell in tidy.iter_mut().filter(|cell| cell.text().contains(' ') && cell.is_figure()) {
        let text = cell.text();
        let is_loose = |at: &usize| {
            text[..*at].ends_with(['$', '€', '£', '¥', '₹', '('])
                || text[at + 1..].starts_with(['%', ')'])
        };
        let spaces: Vec<usize> =
            text.rmatch_indices(' ').map(|(at, _)| at).filter(is_loose).collect();
        spaces.into_iter().for_each(|at| cell.line.remove(at, at + 1));
    }
    tidy
}
