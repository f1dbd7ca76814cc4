//! What is refused before any run is looked at.

use briefwire_domain::sha256;
use reqwest::Method;
use serde_json::json;

use super::{Gateway, Got, token};
use crate::support::{Cluster, Home, until};

#[tokio::test]
async fn with_no_login_it_serves_only_loopback_and_its_own_pages() {
    for flags in [["--http", "0.0.0.0:0"], ["--public-url", "https://briefs.example"]] {
        Home::new()
            .await
            .run(&[&["up", "--auth", "none"], &flags[..]].concat())
            .await
            .refuses("leave out --auth none");
    }
    let cluster = Cluster::new().await;
    let gateway = Gateway::open(&cluster.home).await;
    let caller = gateway.caller("");
    let with = async |method, path: &str, name: &str, value: &str| {
        Got::from(caller.bare(method, path).header(name, value).form(&[("company_name", "Alder")]))
            .await
    };
    for path in ["/", "/api/v1/runs"] {
        with(Method::GET, path, "Host", "rebound.example").await.has_status(403);
        with(Method::GET, path, "Host", "localhost.rebound.example:8420").await.has_status(403);
        with(Method::GET, path, "Host", "localhost:8420").await.has_status(200);
    }
    for (name, value) in [
        ("Origin", "https://other.example"),
        ("Origin", "null"),
        ("Origin", "http://127.0.0.1:1"),
        ("Sec-Fetch-Site", "cross-site"),
    ] {
        with(Method::POST, "/watchlist", name, value).await.has_status(403).says("another site");
    }
    assert_eq!(caller.get("/watchlist").await.json(), json!([]));
    let own = with(Method::POST, "/watchlist", "Origin", &gateway.url).await.has_status(303);
    assert!(own.header("content-security-policy").starts_with("default-src 'none'"));
    caller.get("/watchlist").await.says("Alder");
}

#[tokio::test]
async fn every_route_needs_a_token_which_is_stored_hashed_and_can_be_revoked() {
    let cluster = Cluster::new().await;
    let (home, _orchestrator) = (&cluster.home, cluster.role("orchestrator", &[]).await);
    let mut gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let secret = token(home, &["laptop", "--for", "sales"]).await;
    home.run(&["token", "create", "laptop"]).await.refuses("laptop");
    let stored = cluster.bus().await.token(&sha256(&secret)).await.unwrap().unwrap();
    assert!(!json!(stored).to_string().contains(&secret));

    let (stranger, caller) = (gateway.caller(&sha256(&secret)), gateway.caller(&secret));
    let described = stranger.page("/openapi.json").await.has_status(200).json();
    let session = caller.sign_in().await;
    for (number, (path, operations)) in described["paths"].as_object().unwrap().iter().enumerate() {
        // There are more routes than a stranger may try in a minute.
        if number % 20 == 19 {
            gateway.kill().await;
            gateway.revive(home).await;
        }
        for method in operations.as_object().unwrap().keys() {
            let request =
                stranger.api(method.to_uppercase().parse().unwrap(), &path["/api/v1".len()..]);
            Got::from(request.header("Cookie", &session.cookie)).await.refuses(401, "Bearer");
        }
    }
    assert_eq!(
        stranger.page("/inbox").await.has_status(303).header("location"),
        "/login?next=%2Finbox"
    );
    let log_in = async |token: &str, next: &str| {
        Got::from(caller.bare(Method::POST, "/login").form(&[("token", token), ("next", next)]))
            .await
    };
    log_in("wrong", "/").await.has_status(403).says("not known");
    let signed_in = log_in(&secret, "//other.example").await.has_status(303);
    assert_eq!(signed_in.header("location"), "/");
    assert!(signed_in.header("set-cookie").ends_with("HttpOnly; SameSite=Lax"));

    let other = caller.sign_in().await;
    for fields in
        [&[("company_name", "Alder")][..], &[("company_name", "Alder"), ("csrf", &other.csrf)]]
    {
        Got::from(session.request(Method::POST, "/watchlist").form(fields))
            .await
            .has_status(403)
            .says("another session");
    }
    other.post("/logout", &[]).await.has_status(303);
    other.get("/").await.has_status(303);

    let run = caller.submit("/briefs", &json!({"company_name": "Alder", "documents": [{"name": "a.txt", "text": "It sells."}]})).await;
    let mut events = caller.events(&run, None).await;
    home.run(&["token", "revoke", "laptop"]).await.exits(0);
    caller.get("/runs").await.has_status(401);
    session.get("/").await.has_status(303);
    while let Some(event) = events.next().await {
        assert_ne!(event.name, "done");
    }
    assert_eq!(home.run(&["token", "list", "--json"]).await.json(), json!([]));
}

#[tokio::test]
async fn bodies_and_rates_are_limited() {
    let mut cluster = Cluster::new().await;
    cluster.home.set("BRIEFWIRE_MAX_DOCUMENT_BYTES", "1000");
    cluster.home.set("BRIEFWIRE_MAX_REQUEST_BYTES", "2000");
    let home = &cluster.home;
    let gateway = Gateway::start(home, &["--auth", "tokens", "--requests-per-minute", "5"]).await;
    let (busy, calm) = (gateway.user(home, "busy").await, gateway.user(home, "calm").await);
    Got::from(busy.api(Method::POST, "/uploads").body("x".repeat(1001)))
        .await
        .refuses(413, "send less");
    busy.post("/briefs", &json!({"company_name": "x".repeat(2001)}))
        .await
        .refuses(413, "send less");
    let mut statuses = Vec::new();
    for _ in 0..20 {
        statuses.push(busy.get("/runs").await.status);
    }
    assert!(statuses.starts_with(&[200; 3]) && statuses.contains(&429), "{statuses:?}");

    let session = calm.sign_in().await;
    let file = reqwest::multipart::Part::bytes(vec![b'x'; 1_060_000]).file_name("big.txt");
    let form =
        reqwest::multipart::Form::new().text("csrf", session.csrf.clone()).part("documents", file);
    Got::from(session.request(Method::POST, "/new/brief").multipart(form))
        .await
        .has_status(413)
        .says("send less");

    let guesser = gateway.caller("a-guess");
    let guesses = futures::future::join_all((0..120).map(|_| guesser.get("/runs"))).await;
    assert!(guesses.iter().any(|it| it.status == 429));
    calm.get("/runs").await.has_status(200);
}

#[tokio::test]
async fn on_the_private_broker_only_the_operator_may_name_any_model() {
    let home = Home::new().await;
    let secret = token(&home, &["sales"]).await;
    let up = home.start("briefwire", &["up", "--http", "127.0.0.1:0", "--auth", "tokens"]).await;
    let caller = super::Caller::at(up.ready.rsplit(' ').next().unwrap(), &secret);
    let request = json!({"company_name": "Alder", "model": "openai/other", "request_id": "own"});
    caller.post("/briefs", &request).await.refuses(422, "does not allow openai/other");
    home.write("request.json", request.to_string());
    home.run(&["submit", "request.json"]).await.exits(0);
    until("the run", async || home.run(&["status", "own"]).await.code == 0).await;
    Got::from(caller.bare(Method::POST, "/login").form(&[("token", "x".repeat(1_060_000))]))
        .await
        .has_status(413);
}
