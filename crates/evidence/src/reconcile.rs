//! Findings from every analyst, made into one account: duplicates merged, conflicts found and the
//! newest values marked.

mod conflicts;
mod current;
mod merge;
mod point;

use briefwire_domain::{Conflict, Finding, Source};
pub use conflicts::subject;

/// Merges duplicates, rewriting `based_on`; finds conflicts, keeping both sides; and sets
/// `Fact::current`. Reconciling the result again changes nothing.
pub fn reconcile(findings: Vec<Finding>, sources: &[Source]) -> (Vec<Finding>, Vec<Conflict>) {
    compare(merge::merge(findings, sources), sources)
}

/// [`reconcile`] without merging, for findings that are already cited by their ids.
pub fn compare(mut findings: Vec<Finding>, sources: &[Source]) -> (Vec<Finding>, Vec<Conflict>) {
    let points = point::all(&findings, sources);
    let conflicts = conflicts::find(&points);
    let current = current::select(&points);
    for (index, finding) in findings.iter_mut().enumerate() {
        for (place, fact) in finding.facts.iter_mut().enumerate() {
            fact.current = current.contains(&(index, place));
        }
    }
    (findings, conflicts)
}
