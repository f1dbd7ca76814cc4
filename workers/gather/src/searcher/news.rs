//! Discussions on Hacker News, and recent articles by way of GDELT.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use briefwire_evidence::names_target;
use briefwire_providers::Service;
use briefwire_providers::news::{Gdelt, HackerNews, Match, Story};
use briefwire_providers::search::Query;
use briefwire_runtime::TaskError;
use briefwire_schemas::{Domain, Target, Tool};

use super::pages::Shortlist;
use super::provenance::{self, Owner};
use super::{Searcher, excerpt};
use crate::Harvest;

/// The most upvoted stories are often years old, so the newest are taken from this many.
const STORIES_CONSIDERED: usize = 20;
const ARTICLES_CONSIDERED: usize = 75;
const LEGAL_FORMS: [&str; 12] =
    ["inc", "corp", "corporation", "co", "ltd", "limited", "llc", "plc", "gmbh", "ag", "se", "sa"];

impl Searcher<'_> {
    /// What the news services have on the target, and which of them answered. It is empty for an
    /// agent without [`Tool::News`]. A service that fails is a gap, never an outage.
    pub async fn news(
        &self,
        target: &Target,
        known_urls: &BTreeSet<String>,
    ) -> Result<(Harvest, Vec<Service>), TaskError> {
        let (mut harvest, mut answered) = (Harvest::default(), Vec::new());
        if let Some(client) = &self.hacker_news
            && self.discussions(client, target, known_urls, &mut harvest).await?
        {
            answered.push(Service::HackerNews);
        }
        if let Some(client) = &self.gdelt
            && self.articles(client, target, known_urls, &mut harvest).await?
        {
            answered.push(Service::Gdelt);
        }
        if answered.is_empty() && (self.hacker_news.is_some() || self.gdelt.is_some()) {
            harvest.down.push(Tool::News);
        }
        Ok((harvest, answered))
    }

    async fn discussions(
        &self,
        client: &HackerNews,
        target: &Target,
        known_urls: &BTreeSet<String>,
        harvest: &mut Harvest,
    ) -> Result<bool, TaskError> {
        self.task.progress("searching Hacker News").await;
        let (name, site) = (short_name(&target.name), provenance::own_domain(target));
        let query = Query { text: name, scope: self.scope(), wanted: STORIES_CONSIDERED };
        let titled = client.stories(query, Match::Title).await;
        let Some(mut stories) = harvest.answer("Discussions", titled)? else { return Ok(false) };
        if let Some(text) = site.as_ref().map(Domain::as_str) {
            let linking = client.stories(Query { text, ..query }, Match::Link).await;
            stories.extend(harvest.answer("Discussions", linking)?.unwrap_or_default());
        }
        stories
            .retain(|story| is_about(target, story) && !known_urls.contains(&story.discussion()));
        stories.sort_by_key(|story| (story.comments == 0, Reverse((story.posted, story.id))));
        stories.dedup_by_key(|story| story.id);
        for story in stories.iter().take(self.reads_for_each_search()) {
            let comments = harvest.answer("Comments", client.comments(story.id).await)?;
            let comments = comments.unwrap_or_default();
            if link_owner(target, story) == Owner::Target || !means_the_word(target, &comments) {
                harvest.push(excerpt::of_thread(story, &comments));
            }
        }
        Ok(true)
    }

    async fn articles(
        &self,
        client: &Gdelt,
        target: &Target,
        known_urls: &BTreeSet<String>,
        harvest: &mut Harvest,
    ) -> Result<bool, TaskError> {
        self.task.progress("searching GDELT").await;
        let text = short_name(&target.name);
        let found =
            client.articles(Query { text, scope: self.scope(), wanted: ARTICLES_CONSIDERED });
        let Some(mut hits) = harvest.answer("Recent press", found.await)? else { return Ok(false) };
        // Most articles only mention a name, and one wire story comes from many outlets.
        let mut headlines = BTreeSet::new();
        hits.retain(|hit| {
            headlines_target(target, &hit.title) && headlines.insert(hit.title.clone())
        });
        let mut shortlist = Shortlist::new(target, known_urls);
        shortlist.add(hits, self.reads_for_each_search());
        self.read(shortlist, harvest).await?;
        Ok(true)
    }
}

/// The name as people write it, without its legal form.
fn short_name(name: &str) -> &str {
    let is_form = |word: &str| LEGAL_FORMS.contains(&word.replace('.', "").to_lowercase().as_str());
    match name.trim().rsplit_once(' ') {
        Some((rest, last)) if is_form(last) => short_name(rest.trim_end_matches([',', '&', ' '])),
        _ => name.trim(),
    }
}

fn link_owner(target: &Target, story: &Story) -> Owner {
    story.link.as_ref().map_or(Owner::Other, |link| provenance::owner(target, link))
}

fn is_about(target: &Target, story: &Story) -> bool {
    match link_owner(target, story) {
        Owner::Target => true,
        Owner::Namesake => false,
        Owner::Other => headlines_target(target, &story.title),
    }
}

/// A headline capitalises common nouns too, as in "The Acme of Design".
fn headlines_target(target: &Target, headline: &str) -> bool {
    let as_a_noun = format!("{} of ", short_name(&target.name).to_lowercase());
    names_target(target, headline) && !headline.to_lowercase().contains(&as_a_noun)
}

/// Whether the comments use the name as a plain word, and never as a name.
fn means_the_word(target: &Target, comments: &[String]) -> bool {
    let (text, word) = (comments.join("\n"), short_name(&target.name).to_lowercase());
    text.contains(&format!(" {word} ")) && !names_target(target, &text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_legal_form_is_no_part_of_what_is_searched_for() {
        for name in ["Kiln Works", "Kiln Works, Inc.", "Kiln Works & Co. Ltd", "Kiln Works S.A."] {
            assert_eq!(short_name(name), "Kiln Works");
        }
    }

    #[test]
    fn a_common_word_or_a_namesake_is_not_the_target() {
        let target = Target { name: "Ember".into(), ..Target::default() };
        assert!(headlines_target(&target, "Ember Raises Its Prices"));
        assert!(!headlines_target(&target, "The Last Ember of the Empire"));
        assert!(!headlines_target(&target, "Ember Capital closes its fund"));
        assert!(means_the_word(&target, &["One ember can start a fire.".into()]));
        assert!(!means_the_word(&target, &["I use ember daily.".into(), "Ember is dear.".into()]));
    }
}
