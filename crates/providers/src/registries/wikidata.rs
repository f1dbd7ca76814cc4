//! Wikidata's items, found by name or by SEC number.

mod entity;
mod item;

use std::collections::BTreeMap;

use entity::Entity;
pub use item::{Headcount, Item};
use serde::Deserialize;

use super::mediawiki;
use crate::exchange::{Reply, part};
use crate::{Service, ServiceError};

/// The most that one request takes or gives.
const PAGE: usize = 50;
const MAX_PAGES: usize = 3;

client!(Wikidata for Service::Wikidata);

/// A thing of any kind, one of whose names begins with what was searched for.
#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub id: String,
    /// The label or alias that matched.
    pub name: String,
}

#[derive(Deserialize)]
struct Matches {
    search: Vec<Match>,
    #[serde(rename = "search-continue")]
    next: Option<usize>,
}

#[derive(Deserialize)]
struct Match {
    id: String,
    label: Option<String>,
    #[serde(rename = "match", default)]
    matched: Matched,
}

#[derive(Default, Deserialize)]
struct Matched {
    text: Option<String>,
}

impl Wikidata {
    /// Whole matches come first, so a further page is read only while they last.
    pub async fn search(&self, name: &str) -> Result<Vec<Hit>, ServiceError> {
        let (mut hits, mut offset) = (Vec::new(), 0);
        for _ in 0..MAX_PAGES {
            let (limit, from) = (PAGE.to_string(), offset.to_string());
            let query = [
                ("action", "wbsearchentities"),
                ("language", "en"),
                ("type", "item"),
                ("search", name),
                ("limit", &limit),
                ("continue", &from),
            ];
            let request = mediawiki::request(&self.endpoint, &query);
            let page: Matches = self.caller.fetch(&request, mediawiki::read).await?;
            hits.extend(page.search.into_iter().map(|found| Hit {
                id: found.id,
                name: found.matched.text.or(found.label).unwrap_or_default(),
            }));
            let is_whole = hits.last().is_some_and(|hit| hit.name.eq_ignore_ascii_case(name));
            let Some(next) = page.next.filter(|_| is_whole) else { break };
            offset = next;
        }
        Ok(hits)
    }

    /// The ids of the items that give this number at the SEC, padded or not.
    pub async fn with_cik(&self, cik: u64) -> Result<Vec<String>, ServiceError> {
        #[derive(Deserialize)]
        struct Page {
            title: String,
        }
        let statement = format!("haswbstatement:P5531={cik:010}|P5531={cik}");
        let query = [("action", "query"), ("list", "search"), ("srsearch", &statement)];
        let request = mediawiki::request(&self.endpoint, &query);
        let read = |reply: &Reply| part::<Vec<Page>>(&mediawiki::read(reply)?, "/query/search");
        Ok(self.caller.fetch(&request, read).await?.into_iter().map(|page| page.title).collect())
    }

    /// In the order of `ids`, without those that do not exist.
    pub async fn items(&self, ids: &[String]) -> Result<Vec<Item>, ServiceError> {
        let entities = self.entities(ids, "labels|aliases|descriptions|claims|sitelinks").await?;
        Ok(entities.into_iter().filter_map(|(id, entity)| Item::of(id, &entity)).collect())
    }

    /// The name of each item, by its id.
    pub async fn labels(&self, ids: &[String]) -> Result<BTreeMap<String, String>, ServiceError> {
        let entities = self.entities(ids, "labels").await?.into_iter();
        Ok(entities.filter_map(|(id, entity)| Some((id, entity.label()?))).collect())
    }

    pub async fn probe(&self) -> Result<(), ServiceError> {
        mediawiki::probe(&self.caller, &self.endpoint).await
    }

    async fn entities(
        &self,
        ids: &[String],
        parts: &str,
    ) -> Result<Vec<(String, Entity)>, ServiceError> {
        #[derive(Deserialize)]
        struct Answer {
            #[serde(default)]
            entities: BTreeMap<String, Entity>,
        }
        let mut all = Vec::new();
        for ids in ids.chunks(PAGE) {
            let listed = ids.join("|");
            let query = [
                ("action", "wbgetentities"),
                ("ids", &listed),
                ("props", parts),
                ("languages", "en|mul"),
                ("sitefilter", "enwiki"),
            ];
            let request = mediawiki::request(&self.endpoint, &query);
            let read = |reply: &Reply| Ok((mediawiki::read::<Answer>(reply)?.entities, reply.at));
            let (mut found, retrieved) = self.caller.fetch(&request, read).await?;
            let asked = ids.iter().filter_map(|id| found.remove_entry(id));
            all.extend(asked.map(|(id, entity)| (id, Entity { retrieved, ..entity })));
        }
        Ok(all)
    }
}
