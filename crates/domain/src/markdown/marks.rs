//! Where citations and labels stand, whatever the format.

use std::collections::BTreeSet;

use super::one_line;
use crate::{Claim, ClaimId, Sentence, SentenceKind, Topic};

/// Words whose full stop is their own, and so stays in front of the marks.
const ABBREVIATIONS: [&str; 7] = ["Inc", "Ltd", "Corp", "Co", "Jr", "Sr", "etc"];

pub const JUDGEMENT_KEY: &str = "◊ ends a judgement";

/// A sentence or cell, shown as `text`, then its marks, then `stop`.
#[derive(Debug, Clone, PartialEq)]
pub struct Marked<'a> {
    pub text: String,
    pub strong: bool,
    pub marks: Marks<'a>,
    /// The full stop, where marks stand before it.
    pub stop: &'static str,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Marks<'a> {
    /// Such as "inference".
    pub label: Option<&'static str>,
    /// The numbers to cite, in rising order.
    pub sources: Vec<usize>,
    /// The claims behind all the sentences that this citation stands for.
    pub claims: Vec<&'a Claim>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MarkedTable<'a> {
    pub header: Vec<Marked<'a>>,
    pub rows: Vec<Vec<Marked<'a>>>,
}

/// The claims named, and all that they rest on. Each comes once.
pub fn support<'a>(ids: &[ClaimId], claims: &'a [Claim]) -> Vec<&'a Claim> {
    let mut seen = BTreeSet::new();
    let mut waiting: Vec<&ClaimId> = ids.iter().rev().collect();
    let mut found = Vec::new();
    while let Some(id) = waiting.pop() {
        if seen.insert(id)
            && let Some(claim) = claims.iter().find(|claim| &claim.id == id)
        {
            found.push(claim);
            waiting.extend(claim.based_on.iter().rev());
        }
    }
    found
}

/// Marks a paragraph. Neighbours with the same sources cite once, after the last of them, and a
/// run of inferences is labelled once.
pub fn mark<'a>(sentences: &[Sentence], claims: &'a [Claim]) -> Vec<Marked<'a>> {
    let mut marks: Vec<_> = sentences.iter().map(|sentence| Marks::of(sentence, claims)).collect();
    cite_runs_once(&mut marks);

    let mut rest = marks.iter_mut();
    for run in sentences.chunk_by(|a, b| a.kind == SentenceKind::Inference && b.kind == a.kind) {
        let is_plural = run.iter().filter(|sentence| !sentence.strong).count() > 1;
        for (marks, position) in rest.by_ref().take(run.len()).zip(1..) {
            if position < run.len() {
                marks.label = None;
            } else if is_plural {
                marks.label = Some("inferences");
            }
        }
    }
    sentences.iter().zip(marks).map(|(s, marks)| Marked::new(&s.text, s.strong, marks)).collect()
}

/// Marks a table. What a whole column shares stands in its header, and neighbours in a row cite
/// once.
pub fn mark_table<'a>(
    columns: &[String],
    rows: &[Vec<Sentence>],
    claims: &'a [Claim],
) -> MarkedTable<'a> {
    let mut marks: Vec<Vec<_>> =
        rows.iter().map(|row| row.iter().map(|cell| Marks::of(cell, claims)).collect()).collect();
    let shares = !rows.iter().flatten().any(|cell| cell.cited_apart);
    let header = columns.iter().enumerate().map(|(column, title)| {
        let cells = (marks.iter_mut().zip(rows))
            .filter(|(_, row)| row.get(column).is_some_and(|cell| !is_blank(cell)))
            .filter_map(|(marks, _)| marks.get_mut(column))
            .collect();
        Marked::new(title, false, take_shared(cells, shares))
    });
    let header = header.collect();
    let rows = rows.iter().zip(marks).map(|(row, mut marks)| {
        if shares {
            cite_runs_once(&mut marks);
        }
        row.iter().zip(marks).map(|(c, marks)| Marked::new(&c.text, c.strong, marks)).collect()
    });
    MarkedTable { header, rows: rows.collect() }
}

/// A reader cannot look up what an insider said, so the text itself shows where it comes from.
fn insider_label(sentence: &Sentence, claims: &[&Claim]) -> Option<&'static str> {
    let has = |topic| claims.iter().any(|claim| claim.topic == topic);
    match (has(Topic::Interview), has(Topic::InternalDocument)) {
        _ if sentence.kind != SentenceKind::Fact => None,
        (true, true) => Some("interview and internal document"),
        (true, false) => Some("interview"),
        (false, true) => Some("internal document"),
        (false, false) => None,
    }
}

/// Such as a dash in place of a missing figure.
fn is_blank(cell: &Sentence) -> bool {
    cell.claims.is_empty() && !cell.text.contains(char::is_alphanumeric)
}

fn cite_runs_once(marks: &mut [Marks]) {
    for run in marks.chunk_by_mut(|a, b| a.sources == b.sources) {
        let mut citation = Marks::default();
        run.iter_mut().for_each(|marks| citation.take_citation(marks));
        if let Some(last) = run.last_mut() {
            last.take_citation(&mut citation);
        }
    }
}

fn take_shared<'a>(mut column: Vec<&mut Marks<'a>>, sources_too: bool) -> Marks<'a> {
    let mut shared = Marks::default();
    let [first, _, ..] = column.as_slice() else { return shared };
    let same_label = column.iter().all(|cell| cell.label == first.label);
    let same_sources = sources_too && column.iter().all(|cell| cell.sources == first.sources);
    for cell in &mut column {
        if same_label {
            shared.label = cell.label.take();
        }
        if same_sources {
            shared.take_citation(cell);
        }
    }
    shared
}

impl<'a> Marks<'a> {
    fn of(sentence: &Sentence, claims: &'a [Claim]) -> Self {
        let claims = support(&sentence.claims, claims);
        let evidence = claims.iter().flat_map(|claim| &claim.evidence);
        let sources: BTreeSet<_> = evidence.filter_map(|quote| quote.source.number()).collect();
        let labels_itself = |label: &&str| sentence.text.contains(&format!("({label}"));
        let label = sentence.kind.label().or_else(|| insider_label(sentence, &claims));
        let label = label.filter(|label| !labels_itself(label));
        Self { label, sources: sources.into_iter().collect(), claims }
    }

    fn take_citation(&mut self, other: &mut Self) {
        self.sources = std::mem::take(&mut other.sources);
        for claim in other.claims.drain(..) {
            if !self.claims.iter().any(|known| known.id == claim.id) {
                self.claims.push(claim);
            }
        }
    }
}

impl<'a> Marked<'a> {
    /// With a sign in place of the word "inference", for a page that has [`JUDGEMENT_KEY`].
    pub fn signed(mut self) -> Self {
        if self.marks.label.take_if(|label| label.starts_with("inference")).is_some() {
            self.text.push('◊');
        }
        self
    }
    fn new(text: &str, strong: bool, marks: Marks<'a>) -> Self {
        let text = one_line(text);
        let has_marks = marks.label.is_some() || !marks.sources.is_empty();
        match text.strip_suffix('.') {
            Some(words) if has_marks && !owns_stop(words) => {
                Self { text: words.to_owned(), strong, marks, stop: "." }
            }
            _ => Self { text, strong, marks, stop: "" },
        }
    }
}

/// True of "Acme Inc", "the U.S" and the start of an ellipsis.
fn owns_stop(words: &str) -> bool {
    let last = words.rsplit(' ').next().unwrap_or_default();
    let is_initial = |piece: &str| piece.len() <= 1 && !piece.contains(char::is_numeric);
    ABBREVIATIONS.contains(&last) || last.rsplit_once('.').is_some_and(|(_, end)| is_initial(end))
}
