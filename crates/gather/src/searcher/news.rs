//! Discussions on Hacker News, and recent articles by way of GDELT.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_domain::Target;
use briefwire_protocol::{Domain, Tool};
use briefwire_providers::Service;
use briefwire_providers::news::{Gdelt, HackerNews, Match, Story};
use briefwire_providers::search::Query;
use briefwire_runtime::TaskError;
use briefwire_text::names::without_legal_form;

use super::naming::{headlines_target, means_the_word};
use super::pages::Shortlist;
use super::provenance::{self, Owner};
use super::{Searcher, excerpt};
use crate::Gathered;

/// The most upvoted stories are often years old, so the newest are taken from this many.
const STORIES_CONSIDERED: usize = 20;
const ARTICLES_CONSIDERED: usize = 75;

impl Searcher<'_> {
    /// What the news services have on the target, and which of them answered. It is empty for an
    /// agent without [`Tool::News`]. A service that fails is a gap, never an outage.
    pub async fn news(
        &self,
        target: &Target,
        known_urls: &BTreeSet<String>,
    ) -> Result<(Gathered, Vec<Service>), TaskError> {
        let (mut gathered, mut answered) = (Gathered::default(), Vec::new());
        if let Some(client) = &self.hacker_news
            && self.discussions(client, target, known_urls, &mut gathered).await?
        {
            answered.push(Service::HackerNews);
        }
        if let Some(client) = &self.gdelt
            && self.articles(client, target, known_urls, &mut gathered).await?
        {
            answered.push(Service::Gdelt);
        }
        if answered.is_empty() && (self.hacker_news.is_some() || self.gdelt.is_some()) {
            gathered.down.push(Tool::News);
        }
        Ok((gathered, answered))
    }

    async fn discussions(
        &self,
        client: &HackerNews,
        target: &Target,
        known_urls: &BTreeSet<String>,
        gathered: &mut Gathered,
    ) -> Result<bool, TaskError> {
        self.task.progress("searching Hacker News").await;
        let (name, site) = (without_legal_form(&target.name), provenance::own_domain(target));
        let query = Query { text: name, scope: self.scope(), wanted: STORIES_CONSIDERED };
        let titled = client.stories(query, Match::Title).await;
        let Some(mut stories) = gathered.answer("Discussions", titled)? else { return Ok(false) };
        if let Some(text) = site.as_ref().map(Domain::as_str) {
            let linking = client.stories(Query { text, ..query }, Match::Link).await;
            stories.extend(gathered.answer("Discussions", linking)?.unwrap_or_default());
        }
        stories
            .retain(|story| is_about(target, story) && !known_urls.contains(&story.discussion()));
        stories.sort_by_key(|story| (story.comments == 0, Reverse((story.posted, story.id))));
        stories.dedup_by_key(|story| story.id);
        for story in stories.iter().take(self.reads_for_each_search()) {
            let comments = gathered.answer("Comments", client.comments(story.id).await)?;
            let comments = comments.unwrap_or_default();
            let thread = excerpt::of_thread(story, &comments);
            if link_owner(target, story) == Owner::Target
                || !means_the_word(target, &comments) && self.identifies(target, &thread, gathered)
            {
                gathered.push(thread);
            }
        }
        Ok(true)
    }

    async fn articles(
        &self,
        client: &Gdelt,
        target: &Target,
        known_urls: &BTreeSet<String>,
        gathered: &mut Gathered,
    ) -> Result<bool, TaskError> {
        self.task.progress("searching GDELT").await;
        let text = without_legal_form(&target.name);
        let found =
            client.articles(Query { text, scope: self.scope(), wanted: ARTICLES_CONSIDERED });
        let Some(mut hits) = gathered.answer("Recent press", found.await)? else {
            return Ok(false);
        };
        // Most articles only mention a name, and one wire story comes from many outlets.
        let mut headlines = BTreeSet::new();
        hits.retain(|hit| {
            headlines_target(target, &hit.title) && headlines.insert(hit.title.clone())
        });
        let mut shortlist = Shortlist::new(target, known_urls);
        shortlist.add(hits, self.reads_for_each_search());
        self.read(shortlist, gathered).await?;
        Ok(true)
    }
}

fn link_owner(target: &Target, story: &Story) -> Owner {
    story.link.as_ref().map_or(Owner::Other, |link| provenance::owner(target, link))
}

fn is_about(target: &Target, story: &Story) -> bool {
    match link_owner(target, story) {
        Owner::Target => true,
        Owner::Namesake => false,
        Owner::Referrer | Owner::Other => headlines_target(target, &story.title),
    }
}
