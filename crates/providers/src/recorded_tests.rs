//! Real replies of job boards, news and search services and feeds, through the real clients.

use briefwire_protocol::Scope;

use crate::Service;
use crate::jobs::{JobBoards, Vendor};
use crate::news::{Gdelt, HackerNews};
use crate::search::{Query, WebSearch};
use crate::testing::{recorded, replaying};
use crate::web::FetchedPage;

#[tokio::test]
#[ignore = "needs BRIEFWIRE_TEST_DATA"]
async fn job_boards_give_their_openings() {
    for (vendor, file, count) in [
        (Vendor::Ashby, "ashby/job-board-etched-trimmed.json.gz", 10),
        (Vendor::Ashby, "ashby/job-board-ramp-compensation-trimmed.json", 3),
        (Vendor::Greenhouse, "greenhouse/jobs-stripe-trimmed.json", 12),
        (Vendor::Lever, "lever/postings-palantir-trimmed.json.gz", 10),
    ] {
        let boards = JobBoards::new(&replaying(file, vendor.service()).await, vendor).unwrap();
        let openings = boards.listing("any").await.unwrap().unwrap().openings;
        assert_eq!(openings.len(), count, "{file}");
        assert!(openings.iter().all(|it| it.location.is_some() && it.posted.is_some()), "{file}");
        assert_eq!(openings[0].team.is_some(), vendor != Vendor::Greenhouse, "{file}");
    }
    let caller = replaying("greenhouse/one-job-discord.json", Service::Greenhouse).await;
    let boards = JobBoards::new(&caller, Vendor::Greenhouse).unwrap();
    assert!(boards.listing("any").await.unwrap().unwrap().openings[0].team.is_some());
}

#[tokio::test]
#[ignore = "needs BRIEFWIRE_TEST_DATA"]
async fn searches_give_hits_and_comments() {
    let query = Query { text: "Tarnwick", scope: &Scope::default(), wanted: 3 };
    for file in ["tavily/search-basic.json", "tavily/search-include-domains.json"] {
        let search =
            WebSearch::new(&replaying(file, Service::Tavily).await, Service::Tavily).unwrap();
        let hits = search.search(query).await.unwrap();
        assert!(!hits.is_empty() && hits.iter().all(|it| !it.title.is_empty()), "{file}");
    }
    for (file, has_pages) in [
        ("wayback/cdx-403-blocked-site.txt", false),
        ("wayback/cdx-page-with-resume-key.txt", true),
        ("wayback/cdx-revisits-and-redirects.txt", true),
    ] {
        let caller = replaying(file, Service::Wayback).await;
        let captures = crate::wayback::Wayback::new(&caller)
            .unwrap()
            .captures("a.example", 2000)
            .await
            .unwrap();
        assert_eq!(!captures.is_empty(), has_pages, "{file}");
    }
    let gdelt = Gdelt::new(&replaying("gdelt/artlist.json.gz", Service::Gdelt).await).unwrap();
    assert_eq!(gdelt.articles(query).await.unwrap().len(), 3);
    let news = HackerNews::new(
        &replaying("hacker-news/item-story-with-comments.json", Service::HackerNews).await,
    )
    .unwrap();
    assert!(!news.comments(1).await.unwrap().is_empty());
}

#[tokio::test]
#[ignore = "needs BRIEFWIRE_TEST_DATA"]
async fn a_feed_gives_dated_pages_the_newest_first() {
    let body = recorded("feeds/sec-press-releases.rss").into_body();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap().into();
    let (url, retrieved) = ("https://www.sec.gov/".parse().unwrap(), chrono::Utc::now());
    let items = FetchedPage { url, bytes, retrieved }.feed_items().unwrap();
    assert!(items.len() > 5 && items[0].published > items[items.len() - 1].published);
    assert!(
        items.iter().all(|it| it.published.is_some() && it.url.path().starts_with("/newsroom"))
    );
}
