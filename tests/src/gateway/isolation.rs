//! One user cannot reach what is another's.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Caller, Gateway, Got, token};
use crate::landscape::{companies, watchlist};
use crate::support::{Cluster, ROLES, disputed, example_request, items, script, until};

async fn listed(caller: &Caller, path: &str) -> usize {
    caller.get(path).await.has_status(200).json()["items"].as_array().unwrap().len()
}

#[tokio::test]
async fn no_route_shows_or_changes_the_run_of_another_user() {
    let cluster = Cluster::new().await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let owner = gateway.user(home, "sales").await;
    let other = gateway.user(home, "legal").await;
    let admin = gateway.caller(&token(home, &["it", "--admin"]).await);
    let delivered = owner.submit("/briefs", &example_request()).await;
    let waiting = owner.submit("/briefs", &disputed::request()).await;
    let landscape = owner.submit("/landscapes", &json!({"companies": companies()[..2]})).await;
    assert_eq!(owner.settled(&delivered).await["status"], "delivered");
    assert_eq!(owner.settled(&waiting).await["status"], "waiting");
    let record = owner.settled(&landscape).await;
    let part = items(&record["agents"]).iter().find_map(|it| it["run_id"].as_str());
    let part = format!("/runs/{}", part.unwrap());
    disputed::start(home).await;
    let of_nobody = format!("/runs/{}", disputed::RUN);

    // The routes are taken from the description, so that a new one is tried too.
    let described = other.page("/openapi.json").await.json();
    let paths = described["paths"].as_object().unwrap();
    let routes = Vec::from_iter(paths.iter().filter_map(|(path, operations)| {
        Some((
            path.strip_prefix("/api/v1/runs/{id}")?
                .replace("{name}", "brief.md")
                .replace("{source}", "s1")
                .replace("{company}", "alder"),
            operations.get("post").is_some(),
        ))
    }));
    assert!(routes.len() >= 9);
    let (own_session, session) = (owner.sign_in().await, other.sign_in().await);
    let pages = [
        "",
        "/events",
        "/result",
        "/review",
        "/passage?source=1&claims=c1",
        "/files/brief.md",
        "/files/sources/s1.txt",
    ];
    let absent = other.get("/runs/none").await.text;
    for run in [&delivered, &waiting, &landscape, &part, &of_nobody] {
        for (route, is_post) in &routes {
            let path = format!("{run}{route}?q=revenue&since={}", run.trim_start_matches("/runs/"));
            let body = match route.as_str() {
                "/answers" => json!({"finish": true}),
                "/edits" => json!({"action": "comment", "text": "Hello."}),
                "/what-if" | "/reruns" => json!({}),
                "/emails" => json!({"to": ["legal@firm.example"]}),
                _ => json!({"action": "abort"}),
            };
            let got =
                if *is_post { other.post(&path, &body).await } else { other.get(&path).await };
            assert_eq!(got.has_status(404).text, absent, "{path}");
        }
        let row = json!({"title": "Objections", "text": "None.", "revision": 0});
        other.put(&format!("{run}/battlecards/alder"), &row).await.has_status(404);
        Got::from(other.api(Method::DELETE, run)).await.has_status(404);
        for page in pages.into_iter().chain(["/what-if", "/battlecards/alder", "/originals/s1"]) {
            session.get(&format!("{run}{page}")).await.has_status(404);
        }
        let forms =
            ["resolve", "answer", "cancel", "review", "share", "refresh", "delete", "email"];
        for form in forms.into_iter().chain(["what-if", "battlecards/alder"]) {
            session
                .post(&format!("{run}/{form}"), &[("action", "abort"), ("finish", "yes")])
                .await
                .has_status(404);
        }
        admin.get(run).await.has_status(200);
    }
    for page in pages {
        own_session.get(&format!("{delivered}{page}")).await.has_status(200);
    }
    owner.get(&part).await.has_status(200);
    assert_eq!(owner.get(&waiting).await.json()["status"], "waiting");

    for (path, counts) in
        [("/runs", [0, 3, 4]), ("/runs?q=alder", [0, 2, 2]), ("/escalations", [0, 1, 2])]
    {
        assert_eq!(
            [listed(&other, path).await, listed(&owner, path).await, listed(&admin, path).await],
            counts,
            "{path}"
        );
    }
    session.get("/").await.says("No runs yet");
    session.get("/inbox").await.says("Nothing waits");
    // The same key is another run, and a fresh brief of another user is not reused.
    assert_ne!(other.submit("/briefs", &disputed::request()).await, waiting);
    let names = other.submit("/landscapes", &json!({"companies": ["Alder", "Birch"]})).await;
    assert_eq!(other.settled(&names).await["status"], "failed");
    let second_token = gateway.caller(&token(home, &["phone", "--for", "sales"]).await);
    second_token.get(&delivered).await.has_status(200);
}

#[tokio::test]
async fn no_request_can_draw_on_the_run_upload_or_watchlist_of_another_user() {
    let (cluster, _) = Cluster::with_model(script::competent).await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let owner = gateway.user(home, "sales").await;
    let other = gateway.user(home, "legal").await;
    let run = owner.submit("/briefs", &example_request()).await;
    let id = owner.settled(&run).await["run_id"].clone();
    let upload = owner.upload("Alder sells scheduling software.").await;

    let rerun = json!({"company_name": "Dunmarrick", "rerun": {"run_id": id, "from": "write"}});
    let with_upload =
        json!({"company_name": "Alder", "documents": [{"name": "a.txt", "upload": upload}]});
    let requests = [
        ("/briefs", rerun, "there is no run"),
        ("/decisions", json!({"question": "Should we buy it?", "from_run": id}), "there is no run"),
        ("/briefs", with_upload, "you have no upload"),
    ];
    for (path, request, refusal) in requests {
        other.post(path, &request).await.refuses(422, refusal);
        owner.post(path, &request).await.has_status(201);
        owner.post(path, &request).await.has_status(201);
    }
    let posing =
        other.submit("/decisions", &json!({"question": "Should we move?", "user": "sales"})).await;
    let log = cluster.log(posing.trim_start_matches("/runs/")).await;
    assert!(!json!(log[0]).to_string().contains("sales"));

    let watch =
        owner.post("/watchlist", &json!({"company_name": "Vexlorn"})).await.has_status(200).json();
    let entry = format!("/watchlist/{}", watch["id"].as_str().unwrap());
    assert_eq!(other.get("/watchlist").await.json(), json!([]));
    Got::from(other.api(Method::DELETE, &entry)).await.has_status(404);
    other.sign_in().await.post(&format!("{entry}/remove"), &[]).await.has_status(404);
    other
        .post("/watchlist", &json!({"company_name": "Elm", "every": "1m"}))
        .await
        .refuses(422, "an hour or more");
    let last =
        async || -> Value { owner.get("/watchlist").await.json()[0]["last"]["run_id"].clone() };
    until("the first check", async || last().await.is_string()).await;
    let check = format!("/runs/{}", last().await.as_str().unwrap());
    other.get(&check).await.has_status(404);
    owner.get(&check).await.has_status(200);
    Got::from(owner.api(Method::DELETE, &entry)).await.has_status(204);
}

#[tokio::test]
async fn a_page_that_one_user_has_fetched_is_not_in_the_cache_of_another() {
    let mut cluster = Cluster::new().await;
    let (_, site) = watchlist::priced_site(&mut cluster.home).await;
    cluster.home.set("BRIEFWIRE_CACHE_HOURS", "1");
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let (owner, other) = (gateway.user(home, "sales").await, gateway.user(home, "legal").await);
    let request = json!({"company_name": "Alder", "website_url": site.url});
    for (caller, fetches) in [(&owner, 1), (&owner, 1), (&other, 2)] {
        caller.settled(&caller.submit("/briefs", &request).await).await;
        assert_eq!(site.seen().iter().filter(|it| it.path() == "/pricing").count(), fetches);
    }
}
