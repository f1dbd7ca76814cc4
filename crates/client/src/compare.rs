//! What changed between two runs, company by company.

use briefwire_bus::{Bus, BusError};
use briefwire_changes::facts::{self, Snapshot, place};
use briefwire_changes::{Earlier, in_sources, merged};
use briefwire_domain::{Draft, Source, SourceType, Target};
use briefwire_evidence::Entry;
use briefwire_protocol::{About, Changes, ErrorCode, KnownPage, RunId, Stated, StoredSource, slug};

use crate::{ClientError, StoredReport};

/// What a watch remembers beyond its last run.
#[derive(Default)]
pub struct Memory<'a> {
    /// What an earlier comparison left unconfirmed.
    pub carried: &'a [Stated],
    /// The last version of each page, which the last run may not have read, and what they are stored under.
    pub pages: Option<(&'a [KnownPage], RunId)>,
}

/// None if its document is lost.
async fn entry(bus: &Bus, under: &RunId, stored: &StoredSource) -> Result<Option<Entry>, BusError> {
    match bus.get_json(under, &stored.document).await {
        Ok(document) => Ok(Some(Entry { source: stored.source.clone(), document })),
        Err(error) if error.is_transient() => Err(error),
        Err(_) => Ok(None),
    }
}

/// The sources that differ, in their earlier and their later versions.
async fn versions(
    bus: &Bus,
    [(before, old), (after, new)]: [(&StoredReport, &Draft); 2],
    memory: &Memory<'_>,
) -> Result<(Vec<Earlier>, Vec<Entry>), BusError> {
    let has =
        |draft: &Draft, source: &Source| draft.sources.iter().any(|it| it.sha256 == source.sha256);
    let (mut earlier, mut later) = (Vec::new(), Vec::new());
    let known = memory.pages.as_ref().map_or(&[][..], |it| it.0);
    let known_as = |source: &Source| known.iter().find(|it| it.address() == place(source));
    for stored in after.stored_sources(bus).await?.iter().filter(|it| has(new, &it.source)) {
        let source = &stored.source;
        if known_as(source).map_or(!has(old, source), |it| it.stored.source.sha256 != source.sha256)
        {
            later.extend(entry(bus, &after.brief.run_id, stored).await?);
            if let Some((page, (_, under))) = known_as(source).zip(memory.pages.as_ref()) {
                let last = entry(bus, under, &page.stored).await?;
                earlier
                    .extend(last.map(|entry| Earlier { entry, rotating: page.rotating.clone() }));
            }
        }
    }
    let is_of_a_later_kind =
        |source: &Source| later.iter().any(|it| it.source.source_type == source.source_type);
    for stored in before.stored_sources(bus).await?.iter().filter(|it| has(old, &it.source)) {
        let source = &stored.source;
        // A filing or a dated list may stand beside the one that follows it.
        let stays = matches!(source.source_type, SourceType::Filing | SourceType::Dataset)
            && is_of_a_later_kind(source);
        if known_as(source).is_none() && !later.is_empty() && (stays || !has(new, source)) {
            let last = entry(bus, &before.brief.run_id, stored).await?;
            earlier.extend(last.map(|entry| Earlier { entry, rotating: Vec::new() }));
        }
    }
    Ok((earlier, later))
}

pub async fn compare(
    bus: &Bus,
    before: &StoredReport,
    after: &StoredReport,
    memory: &Memory<'_>,
) -> Result<Changes, ClientError> {
    let (mut earlier, later) = (companies(before)?, companies(after)?);
    let (changes, unconfirmed, not_compared, unreadable, found_at) = Default::default();
    let (ids, count) = ((before.brief.run_id.clone(), after.brief.run_id.clone()), later.len());
    let mut result = Changes {
        before: ids.0,
        after: ids.1,
        changes,
        unconfirmed,
        not_compared,
        unreadable,
        found_at,
    };
    let ours = after.own_names(bus).await?;
    for new in later {
        let Some(at) = earlier.iter().position(|old| is_same_company(&old.target, &new.target))
        else {
            result.not_compared.push(new.target.name.clone());
            continue;
        };
        let old = earlier.remove(at);
        let old_texts = before.texts(bus, |id| old.source(id).is_some()).await?;
        let mut new_texts = after.texts(bus, |id| new.source(id).is_some()).await?;
        let (last, latest) = versions(bus, [(before, &old), (after, &new)], memory).await?;
        let (ours, carried) = (ours.clone(), memory.carried.to_vec());
        let work = move || {
            let found = in_sources([&old, &new], &last, &latest, &ours);
            let is_readable =
                |source: &Source| found.unreadable.iter().all(|it| it != place(source));
            new_texts.retain(|id, _| new.source(id).is_some_and(is_readable));
            let [old, new] = [(&old, &old_texts), (&new, &new_texts)]
                .map(|(draft, texts)| Snapshot { draft, texts });
            let of_facts = facts::between(&old, &new, &carried);
            (merged(of_facts.changes, found.changes, &ours), of_facts.unconfirmed, found.unreadable)
        };
        let done = tokio::task::spawn_blocking(work).await;
        let (changes, unconfirmed, unreadable) = done.map_err(|_| {
            ClientError::invalid("the comparison broke down; report this, with the two runs")
        })?;
        result.changes.extend(changes);
        result.unconfirmed.extend(unconfirmed);
        result.unreadable.extend(unreadable);
    }
    if result.not_compared.len() == count {
        let on = |it: &StoredReport| format!("run {} is on {}", it.brief.run_id, it.brief.company);
        return Err(not_comparable(format!("{} and {}", on(before), on(after))));
    }
    result.not_compared.extend(earlier.into_iter().map(|it| it.target.name));
    result.changes.sort_by_key(|change| !change.material);
    Ok(result)
}

fn companies(
    StoredReport { brief, companies, .. }: &StoredReport,
) -> Result<Vec<Draft>, ClientError> {
    match brief.description.about {
        About::OneCompany => Ok(vec![brief.draft.clone()]),
        About::SeveralCompanies => Ok(companies
            .iter()
            .filter(|it| it.error.is_none())
            .map(|it| it.part_of(&brief.draft))
            .collect()),
        About::Question => Err(not_comparable(format!(
            "run {} is a {}, which is about no company",
            brief.run_id,
            brief.description.heading.to_lowercase()
        ))),
    }
}

fn not_comparable(cause: String) -> ClientError {
    let hint = "`briefwire landscape` compares companies";
    ClientError::refused(ErrorCode::InvalidRequest, cause, "give two runs on one company", hint)
}

fn is_same_company(a: &Target, b: &Target) -> bool {
    let names = |it: &Target| {
        Vec::from_iter([&it.name].into_iter().chain(&it.aliases).map(|name| slug(name)))
    };
    names(a).contains(&slug(&b.name))
        || names(b).contains(&slug(&a.name))
        || (a.ticker.is_some() && a.ticker == b.ticker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_company_is_the_same_under_another_legal_form_or_by_its_ticker() {
        let target = |name: &str, ticker: Option<&str>| Target {
            name: name.into(),
            ticker: ticker.map(Into::into),
            ..Target::default()
        };
        assert!(is_same_company(&target("Acme, Inc.", None), &target("ACME", None)));
        assert!(is_same_company(&target("Acme", Some("A")), &target("Birch", Some("A"))));
        assert!(!is_same_company(&target("Acme", None), &target("Birch", None)));
    }
}
