//! The last resort for documents that are about the company and yield no claim: one line that shows
//! whose they are. The reader then gets a brief that says what could not be read.

use briefwire_domain::{Area, Claim, Finding, Span, Target, Topic};
use briefwire_evidence::{Entry, names_target, speaks_for_target};
use briefwire_text::prose;

use crate::analysts::area_findings::AreaFindings;

/// Someone else's document about a company names it this early.
const OPENING_BLOCKS: usize = 8;
const LONGEST_LINE: usize = 300;

pub fn if_nothing_else(record: &mut AreaFindings) {
    if record.area != Area::Market || !record.findings.is_empty() {
        return;
    }
    let library = record.library.clone();
    let finds_any = |area| !AreaFindings::by_rule(library.clone(), area).findings.is_empty();
    if Area::ALL.into_iter().filter(|area| *area != Area::Market).any(finds_any) {
        return;
    }
    let given = |entry: &&Entry| entry.source.fetched.is_none() && !entry.source.our_company;
    for entry in library.entries().iter().filter(given) {
        let Some(span) = naming_line(entry, library.target()) else { continue };
        let text = format!("One of the documents says: “{}”", span.of(&entry.document.text));
        let evidence = vec![entry.evidence(span)];
        let claim = Claim::fact(record.next_id(), Topic::CompanyProfile, text, evidence);
        record.add(vec![Finding { claim, facts: Vec::new(), detail: None }]);
        if !record.findings.is_empty() {
            return;
        }
    }
}

fn naming_line(Entry { source, document }: &Entry, target: &Target) -> Option<Span> {
    let is_own = speaks_for_target(target, source, &document.text);
    let blocks = if is_own { document.blocks.len() } else { OPENING_BLOCKS };
    let opening = document.blocks.iter().take(blocks).map(|block| block.span);
    let mut lines = opening.filter_map(|block| {
        let first = *prose::sentences(block.of(&document.text)).first()?;
        Some(prose::within(block, first))
    });
    lines.find(|line| {
        let text = line.of(&document.text);
        text.len() <= LONGEST_LINE && !text.contains(['\n', '|']) && names_target(target, text)
    })
}
