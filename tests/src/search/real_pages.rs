//! Real pages, served on loopback as a site and through a search service.

use std::path::PathBuf;

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use briefwire_domain::{Field, SourceType};
use serde_json::json;

use super::values;
use super::web::{self, query, result};
use crate::support::{Home, Seen, Services, traced_bundle};

const SITE: [(&str, &str); 4] = [
    ("/", "site-homepage.html"),
    ("/about", "site-about.html"),
    ("/blog", "site-blog.html"),
    ("/careers", "site-careers.html"),
];
/// Each file, and the words of a query that find it.
const ELSEWHERE: [(&str, &str); 8] = [
    ("forbes-profile.html", "funding profile employees founded CEO executive press"),
    ("unicorns.csv", "valuation investors"),
    ("pricing-2025.yml", "pricing price"),
    ("pricing-2022.yml", "pricing price"),
    ("alternativeto.html", "alternatives reviews"),
    ("article-teamwork-alternatives.html", "alternatives limitations"),
    ("article-buildin-alternatives.html", "alternatives limitations"),
    ("hn-frontpage-2025-07-17.md", "Reddit news"),
];

async fn serve(file_of: fn(&str) -> Option<&str>) -> Services {
    let folder = PathBuf::from(std::env::var_os("BRIEFWIRE_TEST_DATA").unwrap());
    Services::start(move |seen: &Seen| {
        let file = file_of(&seen.target).map(|name| folder.join("corpus/notion").join(name));
        match file.and_then(|file| std::fs::read(file).ok()) {
            Some(bytes) => bytes.into_response(),
            None => StatusCode::NOT_FOUND.into_response(),
        }
    })
    .await
}

/// `BRIEFWIRE_TEST_OUT` names a folder in which to keep the bundle.
#[tokio::test]
#[ignore = "needs corpus/notion under BRIEFWIRE_TEST_DATA"]
async fn a_name_and_a_website_give_a_brief() {
    let mut home = Home::new().await;
    let site = serve(|target| Some(SITE.iter().find(|(path, _)| *path == target)?.1)).await;
    let elsewhere = serve(|target| target.strip_prefix('/')).await.url.clone();
    let search = Services::start(move |seen: &Seen| {
        let query = query(seen);
        let found =
            ELSEWHERE.iter().filter(|(_, words)| words.split(' ').any(|it| query.contains(it)));
        let results = found.map(|(file, _)| result(&format!("{elsewhere}/{file}"), "Notion", ""));
        Json(json!({"results": results.collect::<Vec<_>>()})).into_response()
    })
    .await;
    web::use_search(&mut home, &search);
    let out = std::env::var_os("BRIEFWIRE_TEST_OUT").map_or(home.path("out"), PathBuf::from);
    let folder = out.to_str().unwrap();
    home.run(&["brief", "Notion", "--website", &site.url, "--out", folder]).await.exits(0);

    let found = traced_bundle(&out);
    home.run(&["verify", folder]).await.exits(0);
    assert!(found.draft.sources.iter().any(|source| source.source_type == SourceType::CompanySite));
    assert_eq!(values(&found, Field::Ceo), [json!("Ivan Zhao")]);
    assert_eq!(values(&found, Field::TotalFunding), [json!(330_000_000)]);
    assert!(values(&found, Field::Competitor).contains(&json!("Obsidian")));
    assert!(
        !values(&found, Field::Valuation).contains(&json!(2_700_000_000_u64)),
        "Notion Capital's holding"
    );
}
