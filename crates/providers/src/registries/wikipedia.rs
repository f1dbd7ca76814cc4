//! Articles of the English Wikipedia, as plain text.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use super::mediawiki;
use crate::{Caller, Endpoint, EndpointError, Service, ServiceError};

#[derive(Clone)]
pub struct Wikipedia {
    caller: Caller,
    endpoint: Endpoint,
}

#[derive(Debug, Clone)]
pub struct Article {
    pub title: String,
    /// A paragraph to a line. A heading stands between runs of `=`.
    pub text: String,
    /// The item that it is about. After a redirect that may be another than was asked for.
    pub wikidata_id: Option<String>,
    pub retrieved: DateTime<Utc>,
}

#[derive(Deserialize)]
struct Answer {
    query: Pages,
}

#[derive(Deserialize)]
struct Pages {
    #[serde(default)]
    pages: Vec<Page>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    title: String,
    extract: String,
    pageprops: Properties,
}

#[derive(Default, Deserialize)]
struct Properties {
    wikibase_item: Option<String>,
    disambiguation: Option<String>,
}

impl Article {
    pub fn url(&self) -> String {
        let title = self.title.replace(' ', "_").replace('%', "%25").replace('?', "%3F");
        format!("https://en.wikipedia.org/wiki/{title}")
    }
}

impl Wikipedia {
    pub fn new(caller: &Caller) -> Result<Self, EndpointError> {
        Ok(Self { caller: caller.clone(), endpoint: caller.endpoint(Service::Wikipedia)? })
    }

    /// None for a missing page, or one that only lists a title's meanings.
    pub async fn article(&self, title: &str) -> Result<Option<Article>, ServiceError> {
        let query = [
            ("action", "query"),
            ("formatversion", "2"),
            ("redirects", "1"),
            ("prop", "extracts|pageprops"),
            ("explaintext", "1"),
            ("titles", title),
        ];
        let request = mediawiki::request(&self.endpoint, &query);
        self.caller
            .fetch(&request, |reply| {
                let mut pages = mediawiki::read::<Answer>(reply)?.query.pages.into_iter();
                let page = pages.find(|page| {
                    !page.extract.is_empty() && page.pageprops.disambiguation.is_none()
                });
                Ok(page.map(|page| Article {
                    title: page.title,
                    text: page.extract,
                    wikidata_id: page.pageprops.wikibase_item,
                    retrieved: reply.at,
                }))
            })
            .await
    }

    pub async fn probe(&self) -> Result<(), ServiceError> {
        mediawiki::probe(&self.caller, &self.endpoint).await
    }
}
