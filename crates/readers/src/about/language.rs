//! Whether a document is in English.

use std::collections::BTreeMap;

use briefwire_domain::{Block, BlockKind, Document};
use whatlang::Lang;

use super::wording::{Words, prose};
use crate::line::head;

const SAMPLES: usize = 24;
const SAMPLE_BYTES: usize = 500;
const MIN_PARAGRAPH_BYTES: usize = 100;

/// A bilingual report has about half of its paragraphs in English, and so counts as English.
pub fn warning(document: &Document) -> Option<String> {
    let paragraphs: Vec<&str> =
        prose(document).filter(|text| text.len() >= MIN_PARAGRAPH_BYTES).collect();
    // An odd step, since two languages may take turns.
    let step = paragraphs.len().div_ceil(SAMPLES) | 1;
    let mut samples: Vec<&str> = paragraphs.into_iter().step_by(step).collect();
    let is_raw = |block: &Block| matches!(block.kind, BlockKind::Json | BlockKind::Yaml);
    if samples.len() < 3 && !document.blocks.iter().any(is_raw) {
        samples.push(&document.text);
    }
    let (mut english, mut others) = (0, BTreeMap::new());
    for sample in samples.iter().map(|text| head(text, SAMPLE_BYTES)) {
        // A list of names or figures is easily taken for another language.
        if Words::of(sample).count(&["the", "and", "with", "from", "total", "company", "year"]) > 1
        {
            english += 1;
            continue;
        }
        match whatlang::detect(sample).filter(|found| found.is_reliable()).map(|it| it.lang()) {
            Some(Lang::Eng) => english += 1,
            Some(other) => *others.entry(other.eng_name()).or_insert(0) += 1,
            None => {}
        }
    }
    let (language, count) = others.into_iter().max_by_key(|(_, count)| *count)?;
    (count > 4 * english && count * 3 >= samples.len())
        .then(|| format!("It seems to be in {language}, and only English is read for facts."))
}
