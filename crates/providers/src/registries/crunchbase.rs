//! Crunchbase's organisations. What a key may read depends on its licence.

mod organization;

use organization::Cards;
pub use organization::{Identifier, Job, JobType, Money, Organization, Profile, Round};
use serde::Deserialize;

use crate::exchange::{Reply, Request};
use crate::{Caller, Endpoint, EndpointError, ErrorKind, Service, ServiceError};

const BASIC_FIELDS: &str = "identifier,short_description,founded_on,website_url,\
    num_employees_enum,founder_identifiers,location_identifiers";
const FINANCIAL_FIELDS: &str = "funding_total,investor_identifiers";
const ROUNDS: &str = "raised_funding_rounds";
const JOBS: &str = "jobs";
/// A card with this many items has more.
const FULL_CARD: usize = 100;
const MAX_FURTHER_PAGES: usize = 4;

#[derive(Clone)]
pub struct Crunchbase {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Deserialize)]
struct Suggestions {
    entities: Vec<Profile>,
}

#[derive(Deserialize)]
struct Entity {
    properties: Profile,
    #[serde(default)]
    cards: Cards,
}

impl Crunchbase {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { caller: caller.clone(), endpoint: caller.endpoint(Service::Crunchbase)? })
    }

    /// Organisations with a name like this, the best known first. Each has only its name and description.
    pub async fn search(&self, name: &str) -> Result<Vec<Profile>, ServiceError> {
        let found: Suggestions = self.caller.fetch(&self.suggest(name, "10"), Reply::json).await?;
        Ok(found.entities)
    }

    /// What every licence covers. `id` is a permalink or a UUID.
    pub async fn profile(&self, id: &str) -> Result<Option<Profile>, ServiceError> {
        let entity = self.entity(id, &[("field_ids", BASIC_FIELDS)]).await?;
        Ok(entity.map(|(entity, _)| entity.properties))
    }

    /// With its funding and people, if the licence covers them.
    pub async fn organization(&self, id: &str) -> Result<Option<Organization>, ServiceError> {
        let (fields, cards) =
            (format!("{BASIC_FIELDS},{FINANCIAL_FIELDS}"), format!("{ROUNDS},{JOBS}"));
        let (entity, is_whole) = match self
            .entity(id, &[("field_ids", &fields), ("card_ids", &cards)])
            .await
        {
            Err(error) if matches!(error.kind, ErrorKind::Unauthorised | ErrorKind::Refused) => {
                (self.entity(id, &[("field_ids", BASIC_FIELDS)]).await?, false)
            }
            whole => (whole?, true),
        };
        let Some((Entity { properties: profile, cards }, retrieved)) = entity else {
            return Ok(None);
        };
        let rounds = self.rest_of(
            id,
            ROUNDS,
            cards.raised_funding_rounds,
            |cards| cards.raised_funding_rounds,
            |round| &round.identifier,
        );
        let rounds = rounds.await?;
        let jobs = self.rest_of(id, JOBS, cards.jobs, |cards| cards.jobs, |job| &job.identifier);
        Ok(Some(Organization { profile, rounds, jobs: jobs.await?, is_whole, retrieved }))
    }

    pub async fn probe(&self) -> Result<(), ServiceError> {
        self.caller.send(&self.suggest("a", "1"), Reply::json::<Suggestions>).await.map(drop)
    }

    fn suggest(&self, name: &str, limit: &str) -> Request {
        let query = [("query", name), ("collection_ids", "organizations"), ("limit", limit)];
        self.get("autocompletes", &query)
    }

    async fn entity(
        &self,
        id: &str,
        query: &[(&str, &str)],
    ) -> Result<Option<(Entity, chrono::DateTime<chrono::Utc>)>, ServiceError> {
        // An id comes from a request or from Wikidata, and must not steer the key to another route.
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')) {
            return Ok(None);
        }
        let read = |reply: &Reply| match reply.status {
            404 => Ok(None),
            _ => Ok(Some((reply.json()?, reply.at))),
        };
        self.caller.fetch(&self.get(&format!("entities/organizations/{id}"), query), read).await
    }

    async fn rest_of<T>(
        &self,
        id: &str,
        card: &str,
        mut items: Vec<T>,
        items_of: fn(Cards) -> Vec<T>,
        identifier: fn(&T) -> &Identifier,
    ) -> Result<Vec<T>, ServiceError> {
        #[derive(Deserialize)]
        struct Page {
            #[serde(default)]
            cards: Cards,
        }
        let path = format!("entities/organizations/{id}/cards/{card}");
        for pages in 1..=MAX_FURTHER_PAGES {
            let Some(last) = items.last().filter(|_| items.len() >= pages * FULL_CARD) else {
                break;
            };
            let limit = FULL_CARD.to_string();
            let request =
                self.get(&path, &[("after_id", &identifier(last).uuid), ("limit", &limit)]);
            items.extend(items_of(self.caller.fetch(&request, Reply::json::<Page>).await?.cards));
        }
        Ok(items)
    }

    fn get(&self, path: &str, query: &[(&str, &str)]) -> Request {
        self.endpoint.get(path, query).keyed("x-cb-user-key", "")
    }
}
