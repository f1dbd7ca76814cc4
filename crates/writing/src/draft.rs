//! From a ledger to a draft, whose sources are numbered in the order that its text first cites them.

use std::collections::BTreeMap;

use briefwire_domain::markdown::{render, support};
use briefwire_domain::{
    Claim, ClaimId, Draft, Ledger, Part, Section, SectionId, Sentence, Source, SourceId, Target,
};

use crate::wording::blank;

/// A draft of all that the ledger holds, with no sections yet.
pub fn empty_draft(target: Target, ledger: &Ledger, sources: &[Source]) -> Draft {
    let findings = || ledger.findings.iter();
    Draft {
        target,
        claims: findings().map(|it| it.claim.clone()).collect(),
        facts: findings().flat_map(|it| it.facts.clone()).collect(),
        details: findings()
            .filter_map(|it| Some((it.claim.id.clone(), it.detail.clone()?)))
            .collect(),
        conflicts: ledger.conflicts.clone(),
        gaps: ledger.gaps.clone(),
        sources: sources.to_vec(),
        agents: ledger.agents.clone(),
        ..Draft::default()
    }
}

/// Renumbers and dates the draft by the claims that its text cites, in reading order. Gives how many
/// of its first sources those quote.
pub fn renumber(draft: &mut Draft, cited: &[ClaimId]) -> usize {
    let mut numbers = BTreeMap::new();
    let mut number = |id: &SourceId| {
        let next = numbers.len() + 1;
        *numbers.entry(id.clone()).or_insert(next)
    };
    let quotes = support(cited, &draft.claims).into_iter().flat_map(|claim| &claim.evidence);
    let count = quotes.map(|quote| number(&quote.source)).max().unwrap_or(0);
    draft.sources.iter_mut().for_each(|source| source.id = SourceId::new(number(&source.id)));
    draft.sources.sort_by_key(|source| source.id.number());
    for quote in draft.claims.iter_mut().flat_map(|claim| &mut claim.evidence) {
        quote.source =
            numbers.get(&quote.source).map_or(quote.source.clone(), |n| SourceId::new(*n));
    }
    draft.evidence_to =
        Draft::date_of(draft.sources.iter().take(count), &support(cited, &draft.claims));
    count
}

pub fn section(id: SectionId, title: &str, parts: Vec<Part>, claims: &[Claim]) -> Section {
    Section { id, title: title.to_owned(), markdown: render(&parts, claims), parts }
}

/// Takes out the sentences that do not hold. An item goes with its lead. False if nothing is left.
pub fn drop_failed(part: &mut Part, holds: &mut impl FnMut(&Sentence) -> bool) -> bool {
    match part {
        Part::Heading { .. } => return true,
        Part::Paragraph(paragraph) => paragraph.sentences.retain(holds),
        Part::List { items, .. } => items.retain_mut(|item| {
            let verdicts = Vec::from_iter(item.sentences.iter().map(&mut *holds));
            let mut verdict = verdicts.iter();
            item.sentences.retain(|_| verdict.next() == Some(&true));
            !verdicts.contains(&false)
                || (verdicts[0] && item.sentences.iter().any(|it| !it.claims.is_empty()))
        }),
        Part::Table { rows, .. } => {
            rows.iter_mut().flatten().filter(|cell| !holds(cell)).for_each(|cell| *cell = blank())
        }
    }
    !part.sentences().is_empty()
}
