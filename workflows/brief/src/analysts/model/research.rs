//! An analyst's tools: those for reading, and the web for one that is shown nothing private.

use async_trait::async_trait;
use briefwire_agent::Reader;
use briefwire_agent::tools::{Effort, Outcome, Tool, ToolCall, Tools};
use briefwire_runtime::TaskError;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::plan::is_private;
use crate::analysts::search::Search;

const WEB_SEARCH: &str = "web_search";
const FETCH: &str = "fetch";

pub struct Research<'a, 's> {
    pub reader: Reader<'a>,
    pub search: &'a mut Search<'s>,
    reaches_outside: bool,
}

#[derive(Deserialize, JsonSchema)]
struct WebSearch {
    /// A few plain keywords.
    query: String,
}

#[derive(Deserialize, JsonSchema)]
struct Fetch {
    url: String,
    /// What you look for on the page.
    query: String,
}

impl<'a, 's> Research<'a, 's> {
    /// The reader's profile is among the sources, so one look at those finds all that is private.
    pub fn new(reader: Reader<'a>, search: &'a mut Search<'s>) -> Self {
        let has_private = reader.library.entries().iter().any(|it| is_private(&it.source));
        Self { reaches_outside: search.has_follow_ups() && !has_private, reader, search }
    }

    /// The inner result is the query for the new sources, if there are any.
    async fn reach(&mut self, tool: &Tool, call: &ToolCall) -> Result<Outcome, TaskError> {
        if !self.search.has_follow_ups() {
            return Ok(Err("you have no search or fetch left; work with the documents".to_owned()));
        }
        let (has_found, query) = if tool.name == WEB_SEARCH {
            let WebSearch { query } = match tool.read(call) {
                Ok(arguments) => arguments,
                Err(problem) => return Ok(Err(problem)),
            };
            let proposed = self.search.proposed(&query);
            (self.search.follow_up(vec![proposed]).await?, query)
        } else {
            let address = |Fetch { url, query }| {
                Ok((Url::parse(&url).or(Err("`url` is no web address"))?, query))
            };
            match tool.read(call).and_then(address) {
                Ok((url, query)) => (self.search.fetch(&url).await?, query),
                Err(problem) => return Ok(Err(problem)),
            }
        };
        Ok(has_found
            .then_some(query)
            .ok_or("it gave no new page about the company that could be read".to_owned()))
    }
}

#[async_trait]
impl Tools for Research<'_, '_> {
    fn effort(&self) -> Option<Effort> {
        self.reader.effort()
    }

    fn instructions(&self) -> &'static str {
        self.reader.instructions()
    }

    fn list(&self) -> Vec<Tool> {
        let outward = [
            Tool::of::<WebSearch>(
                WEB_SEARCH,
                "Searches the web, and adds the pages that it finds to the documents.",
            ),
            Tool::of::<Fetch>(FETCH, "Adds one web page to the documents."),
        ];
        self.reader
            .list()
            .into_iter()
            .chain(outward.into_iter().filter(|_| self.reaches_outside))
            .collect()
    }

    async fn call(
        &mut self,
        tool: &Tool,
        call: &ToolCall,
        tokens: usize,
    ) -> Result<Outcome, TaskError> {
        if ![WEB_SEARCH, FETCH].contains(&tool.name) {
            return self.reader.call(tool, call, tokens).await;
        }
        let query = match self.reach(tool, call).await? {
            Ok(query) => query,
            problem => return Ok(problem),
        };
        let known =
            std::mem::replace(&mut self.reader.library, self.search.library()).entries().len();
        let new = self
            .reader
            .library
            .entries()
            .iter()
            .skip(known)
            .map(|it| it.source.id.clone())
            .collect();
        self.reader.search(&query, Some(new), tokens).await.map(Ok)
    }
}
