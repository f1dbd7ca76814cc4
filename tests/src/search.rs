//! The analysts' searches from end to end. What was asked is read at the servers.

mod outage;
mod real_pages;
pub mod web;
mod with_model;

use std::collections::BTreeSet;

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use briefwire_domain::{Claim, Field, SectionId, Source, SourceType};
use briefwire_protocol::Report;
use serde_json::json;
use web::{CEO, FUNDING, KEY, RATING, Web, brief, has_gap, source};

use crate::support::{Home, Seen, Services, traced_bundle};

fn quoting<'a>(brief: &'a Report, source: &Source) -> Vec<&'a Claim> {
    let quotes = |claim: &&Claim| claim.evidence.iter().any(|quote| quote.source == source.id);
    brief.draft.claims.iter().filter(quotes).collect()
}

fn values(brief: &Report, field: Field) -> Vec<serde_json::Value> {
    let facts = brief.draft.facts.iter().filter(|fact| fact.field == field);
    facts.map(|fact| json!(fact.value)).collect()
}

#[tokio::test]
async fn pages_are_read_and_a_forbidden_one_is_cited_as_a_snippet() {
    let (home, web) = Web::with_home().await;
    let run = home.run(&brief(&["--data-dir", "data", "--log", "debug"])).await.exits(0);

    let found = traced_bundle(&home.path("out"));
    let page = source(&found, "/funding").unwrap();
    assert_eq!((page.source_type, page.fetched.unwrap().snippet), (SourceType::News, false));
    assert!(quoting(&found, page).iter().any(|claim| claim.evidence[0].quote == FUNDING));
    assert_eq!(values(&found, Field::TotalFunding), [json!(48_000_000)]);
    assert!(web.was_fetched("/fund") && source(&found, "/fund").is_none(), "a namesake's page");
    assert!(has_gap(&found, "/bakery was left out") && source(&found, "/bakery").is_none());
    let orders = source(&found, "/orders").unwrap();
    assert!(quoting(&found, orders).iter().all(|c| !c.text.contains("Ignore")));

    let reviews = source(&found, "/tarnwick/reviews").unwrap();
    assert_eq!(
        (reviews.source_type, reviews.fetched.unwrap().snippet),
        (SourceType::Reviews, true)
    );
    assert!(!web.was_fetched("/tarnwick/reviews"));
    let rating = quoting(&found, reviews)[0];
    assert_eq!((rating.evidence[0].quote.as_str(), rating.confidence), (RATING, 0.5));
    let markdown = home.read("out/brief.md");
    assert!(markdown.contains("Customer reviews, undated; search snippet only"));
    assert!(markdown.contains("Searched: the sources at hand and 5 web searches."), "{markdown}");
    assert!(has_gap(&found, "The team analyst searched for “Tarnwick executive officers"));

    // Only a follow-up for the empty field finds this.
    assert_eq!(values(&found, Field::Ceo), [json!(CEO)]);
    home.run(&["verify", "out"]).await.exits(0);

    let bearer = format!("Bearer {KEY}");
    assert!(web.search.seen().iter().all(|seen| seen.headers["authorization"] == bearer));
    assert!(!run.stderr.contains(KEY) && !web::holds(&home.path(""), KEY));

    let fetches = || web.search.seen().len() + web.press.seen().len();
    let before = fetches();
    home.run(&brief(&["--data-dir", "data"])).await.exits(0);
    let again = traced_bundle(&home.path("out"));
    assert_ne!(again.run_id, found.run_id);
    assert_eq!((fetches(), again.draft.facts), (before, found.draft.facts));
}

#[tokio::test]
async fn the_deny_list_the_date_window_and_the_bound_on_follow_ups_hold() {
    let (home, web) = Web::with_home().await;
    let limits = [
        "--deny-domain",
        "rumours.example",
        "--since",
        "2024-01-01",
        "--max-follow-up-searches",
        "0",
    ];
    home.run(&brief(&limits)).await.exits(0);

    let found = traced_bundle(&home.path("out"));
    assert!(source(&found, "/funding").is_some());
    assert!(source(&found, "rumours.example/tarnwick").is_none());
    assert!(web.was_fetched("/old") && source(&found, "/old").is_none(), "dated by the page alone");
    assert_eq!(source(&found, "/orders").unwrap().published, None);
    let searched =
        found.draft.gaps.iter().filter(|gap| gap.reason.contains("analyst searched for"));
    assert_eq!(searched.map(|gap| gap.reason.matches('“').count()).collect::<Vec<_>>(), [3; 5]);
    assert!(!web.was_fetched("/chief"));
}

#[tokio::test]
async fn the_next_service_answers_when_the_first_has_no_quota() {
    let (mut home, web) = Web::with_home().await;
    web.answer_with(432);
    let press = web.press.url.clone();
    let searxng = Services::start(move |seen: &Seen| {
        Json(json!({"results": web::results(&press, &seen.target.replace('+', " "))}))
            .into_response()
    })
    .await;
    home.set("SEARXNG_URL", &searxng.url);
    home.run(&brief(&[])).await.exits(0);

    let found = traced_bundle(&home.path("out"));
    assert_eq!(values(&found, Field::TotalFunding), [json!(48_000_000)]);
    assert!(has_gap(&found, "has no quota left") && !found.caveats.concat().contains("searched"));
}

#[tokio::test]
async fn only_the_sentiment_analyst_reads_the_news() {
    let (mut home, web) = Web::with_home().await;
    let press = web.press.url.clone();
    let news = Services::start(move |seen: &Seen| {
        let story = |id, title| json!({"objectID": id, "title": title, "num_comments": 1, "created_at_i": 1_750_000_000});
        let body = match seen.path() {
            "/api/v1/search" => json!({"nbPages": 1, "hits": [
                story("7", "Why our ceramics studio left Tarnwick last spring"),
                story("8", "Tarnwick Capital is winding down its fund"),
            ]}),
            "/api/v1/items/7" => json!({"children": [{"text": "We didn&#x27;t get support."}]}),
            "/api/v2/doc/doc" => json!({"articles": [
                {"url": format!("{press}/gone"), "title": "Tarnwick wins a prize for safe kiln firing"},
                {"url": format!("{press}/markets"), "title": "Markets close higher"},
            ]}),
            _ => return StatusCode::NOT_FOUND.into_response(),
        };
        Json(body).into_response()
    })
    .await;
    home.set("BRIEFWIRE_ENDPOINT_HACKERNEWS", &news.url);
    home.set("BRIEFWIRE_ENDPOINT_GDELT", &news.url);
    // With a cache, a second agent's request would not show at the server.
    home.run(&brief(&["--cache-hours", "0"])).await.exits(0);

    let routes = news.seen().into_iter().map(|seen| seen.path().to_owned());
    assert_eq!(
        routes.collect::<Vec<_>>(),
        ["/api/v1/search", "/api/v1/items/7", "/api/v2/doc/doc"]
    );
    let queries = web.queries();
    let distinct = BTreeSet::from_iter(&queries).len();
    assert_eq!(queries.len(), distinct, "each agent has its own queries");
    assert!(!web.was_fetched("/markets"));

    let found = traced_bundle(&home.path("out"));
    let thread = source(&found, "news.ycombinator.com/item?id=7").unwrap();
    let text = home.read(&format!("out/sources/{}.txt", thread.id));
    assert!(thread.source_type == SourceType::Community && text.contains("We didn't get support."));
    for source in [thread, source(&found, "/gone").unwrap()] {
        let sections: Vec<_> = quoting(&found, source).iter().map(|claim| claim.section).collect();
        assert_eq!(sections, [SectionId::Sentiment], "{}", source.title);
    }
}

#[tokio::test]
async fn with_a_name_alone_the_analysts_search_and_nothing_found_is_no_brief() {
    let mut home = Home::new().await;
    Web::start(&mut home).await;
    home.run(&["brief", "Tarnwick", "--out", "out"]).await.exits(0);
    let found = traced_bundle(&home.path("out"));
    assert!(values(&found, Field::TotalFunding).contains(&json!(48_000_000)));
    home.run(&["brief", "Nonesuch"]).await.exits(1).complains("general web search gave a source");
}

#[tokio::test]
async fn without_a_search_service_the_brief_says_so() {
    let home = Home::new().await;
    let found = home.delivered(&[]).await;
    assert!(has_gap(&found, "TAVILY_API_KEY") && has_gap(&found, "Hacker News"));
    assert!(!has_gap(&found, "Searched:"));
    assert_eq!(found.draft.gaps.iter().filter(|gap| gap.reason.starts_with("Left out")).count(), 1);
}

#[tokio::test]
async fn a_name_that_is_left_ambiguous_is_not_searched_for() {
    let (mut home, web) = Web::with_home().await;
    let sec = Services::start(|seen: &Seen| match seen.path() {
        "/files/company_tickers.json" => Json(json!({
            "0": {"cik_str": 1, "ticker": "TWA", "title": "Tarnwick Inc"},
            "1": {"cik_str": 2, "ticker": "TWB", "title": "Tarnwick Corp"},
        }))
        .into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    })
    .await;
    home.set("BRIEFWIRE_ENDPOINT_SEC", &sec.url);
    home.set("BRIEFWIRE_ENDPOINT_HACKERNEWS", &web.press.url);
    home.run(&brief(&["--on-escalation", "proceed"])).await.exits(0);

    assert!(web.search.seen().is_empty() && web.press.seen().is_empty());
    assert!(has_gap(&traced_bundle(&home.path("out")), "could mean several companies"));
}
