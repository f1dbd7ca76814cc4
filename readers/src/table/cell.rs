//! What a cell holds, and the merging of signs into their figures.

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

/// An amount, a range of amounts or a dash for nil, but not a year.
pub fn is_figure(text: &str) -> bool {
    text.len() < 48
        && !text.ends_with(',')
        && !pattern!(r"^(?:19|20)[0-9]{2}(?: ?[-–/] ?[0-9]{2,4}| ?\([0-9a-z]\)|\*+)?$")
            .is_match(text)
        && pattern!(
            r"(?x)^(?: [$€£¥₹]?\ ?[-–—]+\ ?%? | (?:
                [~<>(+−–-]*\ ?(?:[A-Z]{0,2}[$€£¥₹])?\ ?[(−-]?\ ?\.?[0-9][0-9,.']*\ ?\)?
                \ ?(?:%|x|pts?|ppt|bps|[KMB]|bn|[mbMB]illion)?\)?\*{0,3}(?:\ ?(?:-|–|to)\ ?)?
            ){1,2})$"
        )
        .is_match(text)
        && !pattern!(r"^[0-9]{4}-[0-9]{2}$|^[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2,4}$").is_match(text)
}

pub fn is_period(text: &str) -> bool {
    text.len() < 80
        && pattern!(
            r"(?i-u)\b(?:(?:19|20)[0-9]{2}|(?:q[1-4]|h[12]|fy) ?'?[0-9]*|ended|ending|as of|months|weeks|quarter|fiscal|year|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? [0-9]{1,2})\b"
        )
        .is_match(text)
}

pub fn is_scale(text: &str) -> bool {
    text.len() < 160 && pattern!(r"(?i-u)\bin (?:thousands|millions|billions)\b").is_match(text)
}

/// A bullet, or the number of a list item, footnote or section.
pub fn is_marker(text: &str) -> bool {
    pattern!(
        r"^(?:[•●▪■◦○‣·∙➢►☐☒☑*†‡o–-]+|\((?:[0-9]{1,2}|[a-zA-Z]|[ivx]+)\)|(?:[0-9]{1,2}|[a-z])[.)]|(?i:item|note) [0-9.]+[A-C]?\.?)$"
    )
    .is_match(text)
}

/// Whether `right` belongs in one cell with `left`, and if so what stands between them.
pub fn joint(left: &str, right: &str) -> Option<&'static str> {
    let is_sign = |text| pattern!(r"^(?:\(?(?:[A-Z]{0,2}\$|[€£¥₹]) ?\(?|\()$").is_match(text);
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
    let mut tidy: Vec<GridCell> = Vec::new();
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
        while let Some(space) = pattern!(r"[$€£¥₹(]( )|( )[%)]")
            .captures(cell.text())
            .and_then(|found| Some(found.get(1).or(found.get(2))?.range()))
        {
            cell.line.remove(space.start, space.end);
        }
    }
    tidy
}
