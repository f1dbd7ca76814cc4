//! Articles of the English Wikipedia, as plain text.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use super::mediawiki;
use crate::exchange::{Reply, part};
use crate::{Service, ServiceError};

client!(Wikipedia for Service::Wikipedia);

#[derive(Debug, Clone)]
pub struct Article {
    pub title: String,
    /// A paragraph to a line. A heading stands between runs of `=`.
    pub text: String,
    /// The item that it is about. After a redirect that may be another than was asked for.
    pub wikidata_id: Option<String>,
    pub retrieved: DateTime<Utc>,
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
        let read = |reply: &Reply| {
            let pages: Option<Vec<Page>> = part(&mediawiki::read(reply)?, "/query/pages")?;
            let is_article =
                |it: &Page| !it.extract.is_empty() && it.pageprops.disambiguation.is_none();
            Ok(pages.into_iter().flatten().find(is_article).map(|page| Article {
                title: page.title,
                text: page.extract,
                wikidata_id: page.pageprops.wikibase_item,
                retrieved: reply.at,
            }))
        };
        self.caller.fetch(&request, read).await
    }

    pub async fn probe(&self) -> Result<(), ServiceError> {
        mediawiki::probe(&self.caller, &self.endpoint).await
    }
}
