//! What an analyst shows while a model is still at work on the brief.

use std::collections::BTreeSet;

use briefwire_domain::markdown::one_line;
use briefwire_domain::{ClaimKind, Finding};
use briefwire_runtime::Task;

use super::area_findings::AreaFindings;

const MOST: usize = 3;
const LONGEST_BYTES: usize = 400;

/// One value of each kind first, then what the model chose.
pub async fn show(task: &Task, record: &AreaFindings) {
    // People's corrections are applied later, and may strike any of them.
    if !task.assignment.binding.corrections.is_empty() {
        return;
    }
    let mut fields = BTreeSet::new();
    let values = record
        .findings
        .iter()
        .filter(|it| it.facts.first().is_some_and(|fact| fields.insert(fact.field)));
    let chosen = record
        .findings
        .iter()
        .filter(|it| it.facts.is_empty() && record.by_model.contains(&it.claim.id));
    let line = |Finding { claim, .. }: &Finding| {
        let source = record.sources_of(claim).next().filter(|_| claim.kind == ClaimKind::Fact)?;
        Some(one_line(&format!("{} (Source: {})", claim.text, source.title)))
            .filter(|it| it.len() <= LONGEST_BYTES)
    };
    task.show_findings(values.chain(chosen).filter_map(line).take(MOST).collect()).await;
}
