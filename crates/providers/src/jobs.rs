//! Public job boards: Greenhouse, Lever and Ashby.

mod board;
mod wire;

use std::collections::BTreeSet;

pub use board::{Board, Vendor};
use chrono::{DateTime, NaiveDate, Utc};
use serde::de::DeserializeOwned;
use wire::{AshbyJob, GreenhouseJob, Jobs, LeverPosting};

use crate::exchange::{Reply, Request};
use crate::{Caller, Endpoint, EndpointError, ServiceError};

const LEVER_PAGE: usize = 100;
const MAX_LEVER_PAGES: usize = 30;
/// Nobody's board, so asking for it is cheap.
const PROBED_BOARD: &str = "briefwire-probe";

#[derive(Debug, Clone, PartialEq)]
pub struct Opening {
    pub title: String,
    pub team: Option<String>,
    pub location: Option<String>,
    pub posted: Option<NaiveDate>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    pub openings: Vec<Opening>,
    /// False if the board has more than were fetched.
    pub is_whole: bool,
    pub retrieved: DateTime<Utc>,
}

/// One vendor's boards.
pub struct JobBoards {
    caller: Caller,
    endpoint: Endpoint,
    vendor: Vendor,
}

impl JobBoards {
    pub fn new(caller: &Caller, vendor: Vendor) -> Result<Self, EndpointError> {
        let mut endpoint = caller.endpoint(vendor.service())?;
        if vendor == Vendor::LeverEurope {
            endpoint = endpoint.on_host("api.eu.lever.co");
        }
        Ok(Self { caller: caller.clone(), endpoint, vendor })
    }

    /// None if there is no board of that name.
    pub async fn listing(&self, name: &str) -> Result<Option<Listing>, ServiceError> {
        match self.vendor {
            Vendor::Greenhouse => self.unpaged(name, GreenhouseJob::opening).await,
            Vendor::Ashby => self.unpaged(name, AshbyJob::opening).await,
            Vendor::Lever | Vendor::LeverEurope => self.paged(name).await,
        }
    }

    /// They take no key, so "no such board" shows that the service answers.
    pub async fn probe(&self) -> Result<(), ServiceError> {
        let request = self.request(PROBED_BOARD, 0);
        self.caller.send(&request, Reply::found::<serde::de::IgnoredAny>).await.map(drop)
    }

    async fn unpaged<T: DeserializeOwned>(
        &self,
        name: &str,
        opening: fn(T) -> Option<Opening>,
    ) -> Result<Option<Listing>, ServiceError> {
        let found = self.caller.fetch(&self.request(name, 0), Reply::found::<Jobs<T>>).await?;
        Ok(found.map(|(Jobs { jobs }, retrieved)| Listing {
            openings: jobs.into_iter().filter_map(opening).collect(),
            is_whole: true,
            retrieved,
        }))
    }

    async fn paged(&self, name: &str) -> Result<Option<Listing>, ServiceError> {
        let (mut listing, mut ids) = (None::<Listing>, BTreeSet::new());
        for page in 0..MAX_LEVER_PAGES {
            let request = self.request(name, page * LEVER_PAGE);
            let found = self.caller.fetch(&request, Reply::found::<Vec<LeverPosting>>).await?;
            let Some((mut postings, retrieved)) = found else { break };
            let is_short = postings.len() < LEVER_PAGE;
            // A posting that is added meanwhile pushes another onto the next page too.
            postings.retain(|posting| ids.insert(posting.id.clone()));
            let so_far =
                listing.get_or_insert(Listing { openings: Vec::new(), is_whole: false, retrieved });
            so_far.is_whole = is_short || postings.is_empty();
            so_far.openings.extend(postings.into_iter().map(LeverPosting::opening));
            if so_far.is_whole {
                break;
            }
        }
        Ok(listing)
    }

    fn request(&self, name: &str, skip: usize) -> Request {
        match self.vendor {
            // Departments come only with the content.
            Vendor::Greenhouse => {
                self.endpoint.get(&format!("v1/boards/{name}/jobs"), &[("content", "true")])
            }
            Vendor::Ashby => self.endpoint.get(&format!("posting-api/job-board/{name}"), &[]),
            Vendor::Lever | Vendor::LeverEurope => {
                let (skip, limit) = (skip.to_string(), LEVER_PAGE.to_string());
                let query = [("mode", "json"), ("skip", &skip), ("limit", &limit)];
                self.endpoint.get(&format!("v0/postings/{name}"), &query)
            }
        }
    }
}

#[cfg(test)]
mod tests;
