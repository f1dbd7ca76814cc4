//! Reviews, jobs or plain data, by the names of the columns or keys.

use briefwire_domain::{BlockKind, Document, Format, SourceType};

use super::wording::{Words, prose};
use super::{Stated, signs};
use crate::line::head;

/// None if the document is not a sheet or raw data.
pub fn recognise(document: &Document) -> Option<Stated> {
    let names = field_names(document)?;
    let bare = |name: &&str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let keys: Vec<String> = names.iter().map(bare).collect();
    let has = |parts: &[&str]| {
        let named = |key: &String| parts.iter().any(|part| key.contains(part));
        keys.iter().filter(|key| !key.contains("preview") && !key.contains("operating")).any(named)
    };
    let is = |names: &[&str]| keys.iter().any(|key| names.contains(&key.as_str()));
    let (source_type, title) = if has(&["rating", "stars", "score"])
        && (has(&["review", "comment", "feedback"]) || is(&["pros", "cons"]))
    {
        (SourceType::Reviews, Some("Customer reviews".to_owned()))
    } else if (has(&["jobtitle", "jobid", "employmenttype"]) || is(&["jobs"])) && has(&["location"])
    {
        (SourceType::Jobs, Some("Job listings".to_owned()))
    } else if is_published_results(document) {
        (SourceType::PressRelease, None)
    } else {
        let opens_with_table = matches!(document.blocks.first()?.kind, BlockKind::Table(_));
        let columns = names[..names.len().min(4)].join(", ");
        (SourceType::Dataset, opens_with_table.then(|| format!("Data: {columns}")))
    };
    Some(Stated { title, ..Stated::of_type(source_type) })
}

fn field_names(document: &Document) -> Option<Vec<&str>> {
    let text = &document.text;
    let mut kinds = document.blocks.iter().map(|block| &block.kind);
    match document.format {
        Format::Csv | Format::Xlsx => {
            let header = kinds.find_map(|kind| match kind {
                BlockKind::Table(table) => table.rows.get(..table.header_rows.max(1)),
                _ => None,
            });
            let rows = header.unwrap_or_default().iter().rev();
            Some(rows.flat_map(|row| &row.cells).map(|cell| cell.span.of(text)).collect())
        }
        Format::Json | Format::Yaml
            if kinds.any(|kind| matches!(kind, BlockKind::Json | BlockKind::Yaml)) =>
        {
            let keys = pattern!(r#"[A-Za-z_]+"?:"#).find_iter(head(text, 3000));
            Some(keys.map(|key| key.as_str()).collect())
        }
        _ => None,
    }
}

/// A workbook of financial statements that a company issues to investors with its results.
fn is_published_results(document: &Document) -> bool {
    let says = |phrases| prose(document).any(|line| Words::of(line).has(phrases));
    document.format == Format::Xlsx
        && says(signs::STATEMENTS)
        && says(&["investor relations", "unaudited"])
        && !says(&["confidential", "internal use", "draft", "budget"])
}
