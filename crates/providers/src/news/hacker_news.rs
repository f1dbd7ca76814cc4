use briefwire_protocol::Scope;
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use serde::Deserialize;
use url::Url;

use super::phrase;
use crate::exchange::{CallFailure, Reply, Request, part};
use crate::search::{Query, answer};
use crate::{Service, ServiceError};

const HOST: &str = "news.ycombinator.com";
const PAGE_SIZE: usize = 50;
const MAX_PAGES: usize = 4;
const DAY_SECONDS: i64 = 86_400;

client!(HackerNews for Service::HackerNews);

/// Where a story must have the query's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Title,
    /// The address that it links to.
    Link,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Story {
    pub id: u64,
    pub title: String,
    pub link: Option<Url>,
    /// What its author wrote, as HTML.
    pub text: Option<String>,
    pub comments: u64,
    pub posted: Option<NaiveDate>,
    pub retrieved: DateTime<Utc>,
}

impl Story {
    pub fn discussion(&self) -> String {
        format!("https://{HOST}/item?id={}", self.id)
    }
}

#[derive(Deserialize)]
struct Results {
    hits: Vec<Item>,
    #[serde(default, rename = "nbPages")]
    pages: usize,
}

#[derive(Deserialize)]
struct Item {
    #[serde(rename = "objectID")]
    id: String,
    title: Option<String>,
    url: Option<String>,
    story_text: Option<String>,
    num_comments: Option<u64>,
    created_at_i: Option<i64>,
}

#[derive(Deserialize)]
struct Comment {
    /// None once it is deleted.
    text: Option<String>,
}

impl HackerNews {
    /// The most relevant first. None if the scope leaves out Hacker News itself.
    pub async fn stories(&self, query: Query<'_>, at: Match) -> Result<Vec<Story>, ServiceError> {
        let mut stories = Vec::new();
        for page in (0..MAX_PAGES).take_while(|_| Self::is_within(query.scope)) {
            let (found, pages) = self.caller.fetch(&self.request(query, at, page), listing).await?;
            let is_last = found.is_empty() || page + 1 >= pages;
            stories.extend(found.into_iter().filter(|story| query.scope.allows_date(story.posted)));
            if is_last || stories.len() >= query.wanted {
                break;
            }
        }
        stories.truncate(query.wanted);
        Ok(stories)
    }

    pub fn is_within(scope: &Scope) -> bool {
        scope.allows_host(HOST)
    }

    /// The direct replies to a story, as HTML. Replies to those soon leave the subject.
    pub async fn comments(&self, story: u64) -> Result<Vec<String>, ServiceError> {
        let request = answer::bounded(self.endpoint.get(&format!("api/v1/items/{story}"), &[]));
        let read = |reply: &Reply| match reply.status {
            404 => Ok(None),
            _ => part::<Option<Vec<Comment>>>(&answer::results(reply)?, "/children"),
        };
        let comments = self.caller.fetch(&request, read).await?.unwrap_or_default();
        Ok(comments.into_iter().filter_map(|comment| comment.text).collect())
    }

    pub async fn probe(&self) -> Result<(), ServiceError> {
        let request =
            self.endpoint.get("api/v1/search", &[("tags", "story"), ("hitsPerPage", "1")]);
        self.caller.send(&answer::bounded(request), listing).await.map(drop)
    }

    fn request(&self, query: Query, at: Match, page: usize) -> Request {
        let (text, attribute) = match at {
            Match::Title => (phrase(query.text), "title"),
            Match::Link => (query.text.to_owned(), "url"),
        };
        let (size, page) = (query.wanted.clamp(1, PAGE_SIZE).to_string(), page.to_string());
        let window = window(query.scope);
        let mut parameters = vec![
            ("query", text.as_str()),
            ("tags", "story"),
            ("restrictSearchableAttributes", attribute),
            ("typoTolerance", "false"),
            ("advancedSyntax", "true"),
            ("hitsPerPage", &size),
            ("page", &page),
        ];
        parameters.extend((!window.is_empty()).then_some(("numericFilters", window.as_str())));
        answer::bounded(self.endpoint.get("api/v1/search", &parameters))
    }
}

fn window(scope: &Scope) -> String {
    let start = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc().timestamp();
    let since = scope.since.map(|day| format!("created_at_i>={}", start(day)));
    let until = scope.until.map(|day| format!("created_at_i<{}", start(day) + DAY_SECONDS));
    since.into_iter().chain(until).collect::<Vec<_>>().join(",")
}

/// A page of stories, and how many pages there are.
fn listing(reply: &Reply) -> Result<(Vec<Story>, usize), CallFailure> {
    let Results { hits, pages } = answer::results(reply)?;
    let story = |item: Item| {
        let posted = item.created_at_i.and_then(|seconds| DateTime::from_timestamp(seconds, 0));
        Some(Story {
            id: item.id.parse().ok()?,
            title: item.title?,
            link: item.url.as_deref().and_then(answer::web_address),
            text: item.story_text,
            comments: item.num_comments.unwrap_or(0),
            posted: posted.map(|time| time.date_naive()),
            retrieved: reply.at,
        })
    };
    Ok((hits.into_iter().filter_map(story).collect(), pages))
}
