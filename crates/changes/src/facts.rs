//! The facts that differ between two results on one company. Values are compared and never wording, and
//! each change needs a source that says something new.

mod statements;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeMap;

use briefwire_domain::{Draft, Field, Source, SourceId};
use briefwire_protocol::{Change, Stated};

pub use self::statements::place;
use self::statements::{agree, is_same_subject};

/// A quote this long does not turn up in another document by chance.
const DISTINCTIVE_BYTES: usize = 60;

pub struct Snapshot<'a> {
    pub draft: &'a Draft,
    pub texts: &'a BTreeMap<SourceId, String>,
}

#[derive(Default)]
pub struct Comparison {
    pub changes: Vec<Change>,
    pub unconfirmed: Vec<Stated>,
}

/// `carried` is what an earlier comparison left unconfirmed. It stands where `old` says nothing newer.
pub fn between(old: &Snapshot, new: &Snapshot, carried: &[Stated]) -> Comparison {
    let mut before = statements::of(old.draft, true);
    for earlier in carried {
        // An older source may have stood in for the one that failed.
        before.retain(|it| !is_same_subject(it, earlier) || it.date >= earlier.date);
        if !before.iter().any(|it| is_same_subject(it, earlier)) {
            before.push(earlier.clone());
        }
    }
    let (after, outdated) = (statements::of(new.draft, true), statements::of(new.draft, false));
    let unmatched = |own: &[Stated], others: &[Stated]| -> Vec<Stated> {
        let is_matched =
            |it: &Stated| others.iter().any(|other| is_same_subject(it, other) && agree(it, other));
        own.iter().filter(|it| !is_matched(it)).cloned().collect()
    };
    let mut appeared = unmatched(&after, &before);
    let is_new = |sha256: &str| old.draft.sources.iter().all(|source| source.sha256 != sha256);
    appeared.retain(|it| is_new(&it.sha256));
    let has_new_source = new.draft.sources.iter().any(|it| is_new(&it.sha256));

    let (company, mut result) = (&new.draft.target.name, Comparison::default());
    for gone in unmatched(&before, &after) {
        let text = new.text_at(&gone.source);
        let successor =
            appeared.iter().position(|it| is_same_subject(it, &gone)).map(|at| appeared.remove(at));
        let is_dropped = || {
            has_new_source
                && outdated.iter().any(|it| is_same_subject(it, &gone) && agree(it, &gone))
        };
        match (successor, text) {
            // Both runs had both statements before them, and only chose differently.
            (Some(next), Some(text))
                if text.contains(&gone.quote) && old.already_contained(&next) => {}
            (Some(next), _)
                if text.is_some() || (next.date.is_some() && next.date >= gone.date) =>
            {
                result.changes.push(wording::change(company, Some(gone), Some(next), true));
            }
            (None, _) if is_left_off(&gone, &before, &after, new) => {
                result.changes.push(wording::change(company, Some(gone), None, true));
            }
            (_, None) => result.unconfirmed.push(gone),
            (_, Some(text)) => {
                let name = statements::name_of(&gone)
                    .filter(|_| !after.iter().any(|it| is_same_subject(it, &gone)));
                if name.is_some_and(|name| {
                    is_dropped()
                        || !(text.contains(&gone.quote) || text.to_lowercase().contains(&name))
                }) {
                    result.changes.push(wording::change(company, Some(gone), None, true));
                }
            }
        }
    }
    for added in appeared.into_iter().filter(|it| !old.already_contained(it)) {
        // The first price list that is found says nothing of when its plans came.
        let is_news = match added.field {
            Field::Statement | Field::FundingRound => {
                added.date.is_none()
                    || added.date >= old.draft.evidence_to
                    || old.text_at(&added.source).is_some()
            }
            field => before.iter().any(|it| it.field == field),
        };
        result.changes.push(wording::change(company, None, Some(added), is_news));
    }
    result.changes.sort_by_key(|change| (!change.material, change.matter, change.movement));
    result
}

/// Whether a later price list, which shares a plan with this one's, does not name it.
fn is_left_off(plan: &Stated, before: &[Stated], after: &[Stated], new: &Snapshot) -> bool {
    let is_neighbour = |later: &Stated| {
        before.iter().any(|it| it.source == plan.source && is_same_subject(it, later))
    };
    let mut later = after.iter().filter(|it| {
        it.field == Field::Price && plan.date.is_some() && it.date > plan.date && is_neighbour(it)
    });
    let (Field::Price, Some(name), Some(list)) =
        (plan.field, statements::name_of(plan), later.next())
    else {
        return false;
    };
    // A list may leave out the product's name, and give the plan's alone.
    let own = name.rsplit(' ').next().unwrap_or(&name);
    !after.iter().any(|it| is_same_subject(it, plan))
        && new.text_at(&list.source).is_some_and(|text| !text.to_lowercase().contains(own))
}

impl Snapshot<'_> {
    /// None if it was not read, or only as a search service's excerpt.
    fn text_at(&self, address: &str) -> Option<&str> {
        let is_whole = |source: &&Source| {
            place(source) == address && !source.fetched.is_some_and(|it| it.snippet)
        };
        self.texts.get(&self.draft.sources.iter().find(is_whole)?.id).map(String::as_str)
    }

    /// Whether its sources held these words, whether or not a claim was made of them.
    fn already_contained(&self, stated: &Stated) -> bool {
        let has_quote = |text: &str| text.contains(&stated.quote);
        let has_name = |text: &str| {
            stated.field == Field::Statement
                || statements::name_of(stated)
                    .is_none_or(|name| text.to_lowercase().contains(&name))
        };
        self.text_at(&stated.source).is_some_and(|text| has_quote(text) && has_name(text))
            || (stated.quote.len() >= DISTINCTIVE_BYTES
                && self.texts.values().any(|text| has_quote(text)))
    }
}
