//! Claims that a model wrote as an analyst would, each tied to its quotes by a few words.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use briefwire_domain::{CELL_SEPARATOR, Span};
use serde::Deserialize;

use crate::case::{Case, Corruption};
use crate::corpus::Company;
use crate::prose::sentences;

/// The check was fixed with these in view.
pub const TUNING: &str = include_str!("../data/paraphrases.jsonl");
/// These were written after those fixes.
pub const HELD_OUT: &str = include_str!("../data/paraphrases-held-out.jsonl");

#[derive(Deserialize)]
struct Paraphrase {
    /// The company's folder, a slash and the file's name.
    file: String,
    /// Each quote is the first sentence or row that holds its anchor.
    anchors: Vec<String>,
    text: String,
    #[serde(default)]
    corruptions: BTreeMap<Corruption, String>,
}

/// Those of `batch` whose file `company` has.
pub fn cases<'a>(batch: &str, company: &'a Company) -> Result<Vec<Case<'a>>> {
    let mut cases = Vec::new();
    for line in batch.lines() {
        let Paraphrase { file, anchors, text, corruptions } = serde_json::from_str(line)?;
        let mut entries = company.library.entries().iter();
        let Some(entry) = entries.find(|e| format!("{}/{}", company.folder, e.source.name) == file)
        else {
            continue;
        };
        let quote = |anchor: &String| {
            quote(&entry.document.text, anchor).with_context(|| format!("{file} lacks {anchor:?}"))
        };
        let quotes = anchors.iter().map(quote).collect::<Result<_>>()?;
        cases.push(Case { entry, quotes, text, corruptions: corruptions.into_iter().collect() });
    }
    Ok(cases)
}

fn quote(text: &str, anchor: &str) -> Option<Span> {
    let at = text.find(anchor)?;
    let start = text.get(..at)?.rfind('\n').map_or(0, |end| end + 1);
    let line = Span(start, text.get(at..)?.find('\n').map_or(text.len(), |end| at + end));
    if line.of(text).contains(CELL_SEPARATOR) {
        return Some(line);
    }
    sentences(text, line).into_iter().find(|sentence| at < sentence.1)
}
