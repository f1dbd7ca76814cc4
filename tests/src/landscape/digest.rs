//! What a watch finds in a site's pages, and the digest that tells it. The site is that of crates/changes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use briefwire_domain::sha256;
use serde_json::{Value, json};

use super::watchlist::{check_now, outcome};
use crate::support::{
    Cluster, Home, MailServer, ModelServer, ROLES, Reply, Services, between, example,
    in_repository, items, script, until,
};

pub struct Site {
    pages: Arc<Mutex<BTreeMap<String, String>>>,
    pub server: Services,
}

impl Site {
    /// A page with "CHANCE" has another word there at each request, and an empty one is refused.
    pub async fn start(home: &mut Home) -> Self {
        home.set("BRIEFWIRE_ALLOW_PRIVATE", "127.0.0.1");
        home.set("BRIEFWIRE_RATE_LIMIT", "pages=200/s");
        let page = |name: &str| {
            let file = in_repository(&format!("crates/changes/tests/sites/own/pages/{name}.html"));
            (format!("/{}", name.replace("index", "")), std::fs::read_to_string(file).unwrap())
        };
        let pages = Arc::new(Mutex::new(BTreeMap::from(
            ["index", "pricing", "customers", "about", "changelog"].map(page),
        )));
        let served = pages.clone();
        let server = Services::start(move |seen| {
            let Some(page) = served.lock().unwrap().get(seen.path()).cloned() else {
                return StatusCode::NOT_FOUND.into_response();
            };
            let page = page.replace(
                "CHANCE",
                &String::from_iter(std::iter::repeat_with(fastrand::lowercase).take(12)),
            );
            let tag = format!("\"{}\"", &sha256(&page)[..16]);
            match seen.headers.get("if-none-match").is_some_and(|it| *it == *tag) {
                _ if page.is_empty() => StatusCode::FORBIDDEN.into_response(),
                true => StatusCode::NOT_MODIFIED.into_response(),
                false => ([("etag", tag)], Html(page)).into_response(),
            }
        });
        Self { pages, server: server.await }
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let page = self.put(path, "");
        assert!(page.contains(from), "{from}");
        self.put(path, &page.replace(from, to));
    }

    /// Gives what it was.
    fn put(&self, path: &str, page: &str) -> String {
        self.pages.lock().unwrap().insert(path.to_owned(), page.to_owned()).unwrap_or_default()
    }

    /// Edits that a comparison of facts alone would miss.
    pub fn move_upmarket(&self) {
        self.edit(
            "/",
            "Scheduling software for small trade firms",
            "The operations platform for <b>national</b> &lt;chains&gt;",
        );
        self.edit(
            "/",
            "<img src=\"/c.svg\"",
            "<img src=\"/d.svg\" alt=\"Marlow Lifts\"><img src=\"/c.svg\"",
        );
        self.edit("/pricing", "5,000 jobs", "500 jobs");
        self.edit("/pricing", "$149 per user per month", "Contact sales");
        self.edit("/pricing", ">Solo<", ">Starter<");
        self.edit("/about", "<li>Support", "<li>Head of Enterprise Sales, Austin</li><li>Support");
        self.edit("/customers", "<p>Rated", "<article><h2>Why Penhale Gas switched</h2><p>Penhale Gas left Ostrevane for Alder in a week.</p></article><p>Rated");
    }

    async fn watch(&self, home: &Home, flags: &[&str]) {
        home.run(&["profile", example("our-company.md").to_str().unwrap()]).await.exits(0);
        home.run(&[&["watchlist", "add", "Alder", "--website", &self.server.url], flags].concat())
            .await
            .exits(0);
    }
}

async fn digest(home: &Home) -> Value {
    home.run(&["watchlist", "digest", "--json"]).await.exits(0).json()
}

fn summaries(digest: &Value) -> Vec<&str> {
    items(&digest["entries"]).iter().map(|it| it["summary"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_quiet_check_starts_no_run_and_a_page_that_was_walled_off_is_compared_once_it_is_back() {
    let mut cluster = Cluster::new().await;
    let site = Site::start(&mut cluster.home).await;
    let (home, _roles, bus) = (&cluster.home, cluster.roles(ROLES).await, cluster.bus().await);
    site.edit("/about", "<h2>Security", "<h2>Thought</h2><p>CHANCE</p><h2>Security");
    site.watch(home, &[]).await;
    outcome(&bus).await;
    let logged = cluster.stream("BRIEFWIRE_LOG").await.cached_info().state.last_sequence;
    site.edit("/", "March 3, 2026", "May 9, 2026");
    assert_eq!(check_now(&bus).await, "no source changed");
    let asked = site.server.seen().len();
    assert_eq!(check_now(&bus).await, "no source changed");
    let pricing_requests = Vec::from_iter(
        site.server.seen().into_iter().skip(asked).filter(|it| it.path() == "/pricing"),
    );
    assert!(matches!(&pricing_requests[..], [only] if only.headers.contains_key("if-none-match")));

    let pricing =
        site.put("/pricing", "<h1>Your privacy</h1><p>We need your consent to go on.</p>");
    let changelog = site.put("/changelog", "");
    assert_eq!(check_now(&bus).await, "no source changed; could not check 2 of 5");
    assert_eq!(cluster.stream("BRIEFWIRE_LOG").await.cached_info().state.last_sequence, logged);
    home.run(&["watchlist", "digest"])
        .await
        .says("no material change")
        .says("/pricing (Alder): it showed a notice")
        .says("HTTP 403");
    site.edit("/", "<li>Invoices", "<li>Parts forecasting</li><li>Invoices");
    assert_eq!(check_now(&bus).await, "changes: 1, of which material: 1; could not check 2 of 5");

    site.edit("/", "We fit in two more jobs a day.", "Far better than Ostrevane.");
    assert!(check_now(&bus).await.starts_with("changes: 1, of which material: 1"));

    site.put("/changelog", &changelog);
    site.put("/pricing", &pricing.replace("14-day", "7-day"));
    home.run(&["watchlist", "check", "alder"])
        .await
        .exits(0)
        .says("changes: 1, of which material: 1");
    assert!(
        summaries(&digest(home).await)[1].contains("14-day free trial.” → “Every plan has a 7-day")
    );
}

#[tokio::test]
async fn each_change_is_told_once_with_a_judged_reason_and_marks_hold_later_and_in_a_backup() {
    let mut cluster = Cluster::new().await;
    let site = Site::start(&mut cluster.home).await;
    ModelServer::start(&mut cluster.home, |asked| match asked.schema.as_str() {
        "BriefVerdict" => Reply::Json(script::no_verdict()),
        "WhyItMatters" => {
            let ours = between(&asked.user, "<our_profile>\n", " ");
            let reason = |number: usize, text: &str| json!({"number": number, "why": {"claims": [format!("qz{number}"), ours], "kind": "inference", "text": text}});
            Reply::Json(json!({"reasons": [reason(1, "Our own customers may follow."), reason(2, "It will lose to Vexlorn.")]}))
        }
        _ => script::competent(asked),
    })
    .await;
    let (home, _roles, bus) = (&cluster.home, cluster.roles(ROLES).await, cluster.bus().await);
    site.watch(home, &[]).await;
    outcome(&bus).await;
    site.move_upmarket();
    assert_eq!(
        check_now(&bus).await,
        "changes: 7, of which material: 6",
        "{:#?}",
        summaries(&digest(home).await)
    );
    let found = digest(home).await;
    let (entries, run) =
        (items(&found["entries"]), found["entries"][0]["run_id"].as_str().unwrap());
    assert_eq!(
        (&entries[0]["mentions_us"], &entries[0]["why"]),
        (&json!(true), &json!("Our own customers may follow."))
    );
    assert!(entries[1..].iter().all(|it| it["why"].is_null()));
    let brief = home.exported(run).await;
    home.run(&["verify", "out"]).await.exits(0);
    for after in entries.iter().map(|it| &it["after"]) {
        let source = brief.draft.sources.iter().find(|it| it.sha256 == after["sha256"]).unwrap();
        assert!(
            home.read(&format!("out/sources/{}.txt", source.id))
                .contains(after["quote"].as_str().unwrap())
        );
    }
    let first = bus.changes(&run.parse().unwrap()).await.unwrap().unwrap().before;
    home.run(&["diff", first.as_str(), run])
        .await
        .says("The plan Solo is now called Starter")
        .says("Marlow Lifts");

    for (words, mark) in [("Logo", "Noise"), ("Open roles", "important")] {
        let marked =
            entries.iter().find(|it| it["summary"].as_str().unwrap().starts_with(words)).unwrap();
        home.run(&["watchlist", "mark", &format!("{run}/{}", marked["number"]), mark])
            .await
            .exits(0);
    }
    home.run(&["watchlist", "mark", &format!("{run}/99"), "noise"])
        .await
        .refuses("there is no change");
    site.edit("/", "Marlow Lifts", "Dunster Drains");
    site.edit("/about", "<li>Support", "<li>Payroll Clerk, Bath</li><li>Support");
    assert_eq!(check_now(&bus).await, "changes: 2, of which material: 1");
    home.run(&["backup", "all.tar.gz"]).await.exits(0);
    let mut other = Home::new().await;
    other.set("BRIEFWIRE_ALLOW_PRIVATE", "127.0.0.1");
    other.run(&["restore", home.path("all.tar.gz").to_str().unwrap()]).await.exits(0);
    let restored = digest(&other).await;
    let all = summaries(&restored);
    assert!(
        all.len() == 7 && all[1].contains("Payroll Clerk") && !all.concat().contains("Logo"),
        "{all:#?}"
    );
    let logo = items(&found["entries"]).iter().find(|it| it["matter"] == "logo").unwrap();
    other.run(&["watchlist", "mark", &format!("{run}/{}", logo["number"]), "none"]).await.exits(0);
    let unmarked = digest(&other).await;
    let logos = items(&unmarked["entries"])
        .iter()
        .filter(|it| it["matter"] == "logo" && it["material"] == true);
    assert_eq!(logos.count(), 2);
    other.run(&["watchlist", "check"]).await.says("no source changed");
}

#[tokio::test]
async fn history_comes_from_the_archive_only_where_it_is_allowed() {
    let mut cluster = Cluster::new().await;
    let site = Site::start(&mut cluster.home).await;
    let earlier = site.pages.lock().unwrap()["/pricing"].replace("$79", "$59");
    let archive = Services::start(move |seen| match seen.path() {
        "/cdx/search/cdx" if seen.target.contains("pricing") => {
            "x)/pricing 20260105120000 https://alder.example/pricing text/html 200 A 1\n\
            x)/pricing 20260205120000 https://alder.example/pricing warc/revisit - A 1\n"
                .into_response()
        }
        "/cdx/search/cdx" => (StatusCode::FORBIDDEN, "Blocked Site Error").into_response(),
        "/web/20260105120000id_/https://alder.example/pricing" => {
            Html(earlier.clone()).into_response()
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    })
    .await;
    cluster.home.set("BRIEFWIRE_ENDPOINT_WAYBACK", &archive.url);
    let (home, _roles, bus) = (&cluster.home, cluster.roles(ROLES).await, cluster.bus().await);
    site.watch(home, &[]).await;
    outcome(&bus).await;
    check_now(&bus).await;
    assert!(archive.seen().is_empty());
    site.watch(home, &["--history"]).await;
    outcome(&bus).await;
    let timeline = home
        .run(&["watchlist", "changes", "Alder"])
        .await
        .says("Price of Team: “$59 per user per month” → “$79");
    timeline.says(
        "(https://web.archive.org/web/20260105120000/https://alder.example/pricing, 2026-01-05)",
    );
    let asked = archive.seen().len();
    check_now(&bus).await;
    assert_eq!((archive.seen().len(), summaries(&digest(home).await).len()), (asked, 0));
}

#[tokio::test]
async fn smtp_and_chats_get_each_digest_once_among_replicas_through_kills_and_an_outage() {
    let mut cluster = Cluster::new().await;
    let (site, mut mail) =
        (Site::start(&mut cluster.home).await, MailServer::start(&mut cluster.home).await);
    let chats = Services::start(|_| "ok".into_response()).await;
    cluster.home.set("SLACK_WEBHOOK_URL", &format!("{}/slack", chats.url));
    cluster.home.set("TEAMS_WEBHOOK_URL", &format!("{}/teams", chats.url));
    let (home, _roles, bus) =
        (&cluster.home, cluster.roles_but("publisher").await, cluster.bus().await);
    let mut publishers = cluster.roles(["publisher"; 3]).await;
    let posts = |path: &str| {
        Vec::from_iter(chats.seen().into_iter().filter(|it| it.path() == path).map(|it| it.body))
    };
    let schedule = async |every: &str| {
        let flags = [
            "--every",
            every,
            "--email",
            "ana@firm.example",
            "--urgent",
            "Pricing",
            "--public-url",
            "https://briefs.example",
        ];
        home.run(&[&["watchlist", "schedule"][..], &flags].concat()).await.exits(0);
    };
    site.watch(home, &[]).await;
    outcome(&bus).await;
    schedule("weekly").await;
    site.move_upmarket();
    check_now(&bus).await;
    until("the alerts", async || mail.messages().len() == 1 && chats.seen().len() == 2).await;
    let alert = mail.messages().remove(0);
    assert_eq!(alert.subject(), Some("Urgent: 4 material changes at Alder"));
    assert!(!alert.body_text(0).unwrap().contains("Marlow Lifts"));

    mail.go_down().await;
    schedule("4s").await;
    until("the digests in the chats", async || {
        posts("/teams").len() > 1 && posts("/slack").len() > 1
    })
    .await;
    home.run(&["watchlist", "digest"]).await.complains("The last digest for email: Not sent yet");
    mail.come_back().await;
    until("three digests by email", async || {
        // Each replica lives long enough to look once or twice.
        tokio::time::sleep(std::time::Duration::from_millis(fastrand::u64(1_000..2_500))).await;
        publishers.remove(0).kill().await;
        publishers.push(cluster.role("publisher", &[]).await);
        mail.messages().len() > 3
    })
    .await;
    let texts =
        Vec::from_iter(mail.messages().iter().map(|it| it.body_text(0).unwrap().into_owned()));
    for all in [&texts, &posts("/slack"), &posts("/teams")] {
        assert_eq!(all.iter().filter(|it| it.contains("Marlow Lifts")).count(), 1, "{all:#?}");
        assert!(all.iter().all(|it| it.contains("https://briefs.example/watchlist/digest")
            && !it.contains("briefwire ")));
    }
    let page = mail.messages().remove(1).body_html(0).unwrap().into_owned();
    assert!(
        page.contains("&lt;chains&gt;") && page.find("Ostrevane") < page.find("Marlow Lifts"),
        "{page}"
    );
    assert!(texts.last().unwrap().contains("no material change"));
    if let Some(folder) = std::env::var_os("BRIEFWIRE_TEST_SCREENSHOTS") {
        std::fs::write(std::path::Path::new(&folder).join("digest.html"), page).unwrap();
    }
}

#[tokio::test]
async fn a_site_that_yields_no_claim_is_watched_all_the_same() {
    let mut cluster = Cluster::new().await;
    let site = Site::start(&mut cluster.home).await;
    site.put("/", "<!doctype html><title>Hello</title><h1>Plan your day</h1><ul><li>Calendars</li><li>Maps</li></ul>");
    let (home, _roles, bus) = (&cluster.home, cluster.roles(ROLES).await, cluster.bus().await);
    home.run(&["watchlist", "add", "Alder", "--website", &site.server.url]).await.exits(0);
    assert_eq!(outcome(&bus).await, "first brief, with nothing to compare");
    site.edit("/", "<li>Maps", "<li>Payroll</li><li>Maps");
    assert_eq!(check_now(&bus).await, "changes: 1, of which material: 1");
}
