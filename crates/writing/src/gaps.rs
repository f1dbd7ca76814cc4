//! What the agents could not find or read, as one list.

use std::collections::BTreeSet;

use briefwire_domain::{Gap, SectionId, Source};

use crate::wording::list;

const LEFT_OUT: &str = "Left out, being offline or switched off: ";

/// All agents' gaps, each once, with one for the pages that were only read as snippets.
pub fn tidy(stated: Vec<Gap>, sources: &[Source]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for gap in stated {
        if !gaps.contains(&gap) {
            gaps.push(gap);
        }
    }
    join_left_out(&mut gaps);
    gaps.extend(snippets_only(sources));
    gaps
}

/// Each agent lists the services that it left out, and a reader needs one list.
fn join_left_out(gaps: &mut Vec<Gap>) {
    let lists: Vec<Gap> = gaps.extract_if(.., |gap| gap.reason.starts_with(LEFT_OUT)).collect();
    let lists = lists.iter().filter_map(|gap| gap.reason.strip_prefix(LEFT_OUT));
    let names: BTreeSet<_> =
        lists.flat_map(|list| list.trim_end_matches('.').split(", ")).collect();
    if !names.is_empty() {
        let reason = format!("{LEFT_OUT}{}.", Vec::from_iter(names).join(", "));
        gaps.push(Gap { section: SectionId::Appendix, reason });
    }
}

fn snippets_only(sources: &[Source]) -> Option<Gap> {
    let snippets = sources.iter().filter(|s| s.fetched.is_some_and(|fetched| fetched.snippet));
    let hosts = snippets.filter_map(|source| source.url.as_deref()?.split('/').nth(2));
    let hosts: BTreeSet<_> = hosts.map(|host| host.trim_start_matches("www.")).collect();
    let reason = format!(
        "Pages on {} forbid automated reading or could not be fetched, so only their search \
         snippets were read.",
        list(&Vec::from_iter(hosts.iter().copied()))
    );
    (!hosts.is_empty()).then_some(Gap { section: SectionId::Appendix, reason })
}
