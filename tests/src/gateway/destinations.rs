//! A user's work goes where they choose, and nowhere else.

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Caller, Got, token};
use crate::delivery::{google, is_upload, receiver, use_webhook, verified, verified_by};
use crate::support::{Home, Process, Services, disputed, until};

const PRIVATE_PATH: &str = "/a-path-that-is-the-secret";

/// `briefwire up`, and a caller for each of two users.
async fn up(home: &Home, flags: &[&str]) -> (Process, Caller, Caller) {
    let tokens = [token(home, &["sales"]).await, token(home, &["legal"]).await];
    let up = home.start("briefwire", &[&["up", "--http", "127.0.0.1:0"], flags].concat()).await;
    let [sales, legal] = tokens.map(|it| Caller::at(up.ready.rsplit(' ').next().unwrap(), &it));
    (up, sales, legal)
}

async fn choose(caller: &Caller, kind: &str, address: &str) -> Got {
    caller.put(&format!("/destinations/{kind}"), &json!({"address": address})).await
}

fn has_got(receiver: &Services, words: &str) -> bool {
    receiver.seen().iter().any(|it| it.body.contains(words))
}

#[tokio::test]
async fn a_user_gets_their_notices_and_the_operator_only_that_a_run_needs_attention() {
    let (mut home, hook, slack) = (Home::new().await, receiver(&[]).await, receiver(&[]).await);
    use_webhook(&mut home, &hook);
    home.set("SLACK_WEBHOOK_URL", &slack.url);
    let (_up, sales, legal) = up(&home, &["--allow-private", "127.0.0.1"]).await;
    let (own_hook, own_slack, others) =
        (receiver(&[]).await, receiver(&[]).await, receiver(&[]).await);
    let chosen = choose(&sales, "webhook", &own_hook.url).await.has_status(200).json();
    let secret = chosen["secret"].as_str().unwrap().strip_prefix("whsec_").unwrap();
    let (session, address) = (sales.sign_in().await, format!("{}{PRIVATE_PATH}", own_slack.url));
    session.post("/delivery/slack", &[("address", &address)]).await.has_status(303);
    choose(&legal, "slack", &others.url).await.has_status(200);

    let run = sales.submit("/briefs", &disputed::request()).await;
    until("the question", async || has_got(&own_slack, &format!("Reply at {}{run}", sales.url)))
        .await;
    until("the escalation", async || has_got(&own_hook, "run.escalation")).await;
    sales.post(&format!("{run}/resolutions"), &json!({"action": "proceed"})).await.has_status(202);
    until("the result", async || has_got(&own_slack, "is ready") && has_got(&own_hook, "run.done"))
        .await;
    let asked = verified_by(&STANDARD.decode(secret).unwrap(), &own_hook.seen()[0]);
    assert_eq!([&asked["type"], &asked["company"]], ["run.escalation", "Tarnwick"]);

    // The operator's notices keep their order, so none of the user's run can follow this one's.
    home.write("own.json", json!({"company_name": "Alder"}).to_string());
    home.run(&["submit", "own.json"]).await.exits(0);
    until("the operator's own", async || has_got(&hook, "Alder") && has_got(&slack, "Alder")).await;
    let id = run.rsplit('/').next().unwrap();
    let told = verified(&hook.seen()[0]);
    assert_eq!([&told["type"], &told["company"]], [&json!("run.attention"), &Value::Null]);
    assert_eq!(
        told["data"],
        json!({"run_id": id, "owner": "sales", "reason": "material_conflict"})
    );
    assert!(has_got(&slack, &format!("Run {id} of the user sales needs attention")));
    for operators in [&hook, &slack] {
        assert!(["Tarnwick", "48.2", "disputed"].iter().all(|words| !has_got(operators, words)));
    }
    assert!(others.seen().is_empty() && !has_got(&own_slack, "Alder"));

    let shown = [
        sales.get("/destinations").await.says("127.0.0.1"),
        session.get("/delivery").await.says("127.0.0.1"),
        sales.get(&run).await,
        sales.get(&format!("{run}/artifacts/brief.json")).await,
    ];
    assert!(shown.iter().all(|it| !it.text.contains(PRIVATE_PATH) && !it.text.contains(secret)));
    assert_eq!(legal.get("/destinations").await.json().as_array().unwrap().len(), 1);
    Got::from(sales.api(Method::DELETE, "/destinations/slack")).await.has_status(204);
    assert_eq!(sales.get("/destinations").await.json()[0]["kind"], "webhook");
    home.run(&["token", "revoke", "sales"]).await.exits(0);
    let again = Caller::at(&sales.url, &token(&home, &["sales"]).await);
    assert_eq!(again.get("/destinations").await.json(), json!([]));
}

#[tokio::test]
async fn a_private_address_is_refused_when_it_is_chosen_and_again_when_it_is_used() {
    let (home, slack) = (Home::new().await, receiver(&[]).await);
    let (open, sales, _) = up(&home, &["--allow-private", "127.0.0.1"]).await;
    choose(&sales, "slack", &slack.url).await.has_status(200);
    open.stop().await;

    let closed = home.start("briefwire", &["up", "--http", "127.0.0.1:0"]).await;
    let sales = Caller::at(closed.ready.rsplit(' ').next().unwrap(), &sales.token);
    for address in [&slack.url, &slack.url.replace("127.0.0.1", "localhost"), "no address"] {
        choose(&sales, "webhook", address).await.refuses(422, "public");
    }
    choose(&sales, "mail", &slack.url).await.refuses(422, "slack, teams, email, webhook or docs");
    choose(&sales, "docs", "f2").await.refuses(422, "not set up");
    sales.submit("/briefs", &disputed::request()).await;
    until("the refusal", async || sales.get("/destinations").await.text.contains("public")).await;
    assert!(slack.seen().is_empty());
}

#[tokio::test]
async fn a_users_receiver_cannot_send_a_notice_on_or_put_words_before_the_operator() {
    let (home, elsewhere) = (Home::new().await, receiver(&[]).await);
    let target = elsewhere.url.clone();
    let slack = Services::start(move |seen| {
        (StatusCode::TEMPORARY_REDIRECT, [("location", target.clone())], seen.body.clone())
            .into_response()
    })
    .await;
    let (_up, sales, _) = up(&home, &["--allow-private", "127.0.0.1"]).await;
    choose(&sales, "slack", &slack.url).await.has_status(200);
    sales.submit("/briefs", &disputed::request()).await;
    until("the refusal", async || sales.get("/destinations").await.text.contains("refused")).await;
    let letters = home.run(&["dead-letters", "--json"]).await.json();
    assert_eq!(letters[0]["error"], "Slack refused it; check the address");
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn a_users_report_goes_to_their_docs_folder_and_never_to_the_operators() {
    let mut home = Home::new().await;
    let google = google(&mut home, |seen, _| match is_upload(seen) {
        true => Json(json!({"id": "d1", "webViewLink": "https://docs.example/d1"})).into_response(),
        false => Json(json!({"files": []})).into_response(),
    })
    .await;
    let (_up, sales, legal) = up(&home, &[]).await;
    choose(&sales, "docs", "https://drive.example/drive/folders/f2").await.has_status(200);
    let mut request = disputed::request();
    request["on_escalation"] = "proceed".into();
    let runs = [&sales, &legal]
        .map(async |user| user.settled(&user.submit("/briefs", &request).await).await);
    let ended = futures::future::join_all(runs).await;
    assert_eq!(ended[0]["done"]["document_url"], "https://docs.example/d1");
    assert!(ended[1]["done"]["document_url"].is_null() && !ended[1].to_string().contains("export"));
    let uploads = Vec::from_iter(google.seen().into_iter().filter(is_upload));
    assert!(uploads.len() == 1 && uploads[0].body.contains(r#""parents":["f2"]"#));
}

#[tokio::test]
async fn logs_and_traces_have_nothing_of_a_users_run() {
    let (mut home, collector) = (Home::new().await, receiver(&[]).await);
    home.set("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url);
    let (secret, address) =
        (token(&home, &["sales"]).await, format!("127.0.0.1:{}", crate::support::free_port()));
    let log = std::fs::File::create(home.path("log")).unwrap();
    let up = home.spawn("briefwire", &["up", "--http", &address, "--log", "debug"], log.into());
    until("the gateway", async || std::net::TcpStream::connect(&address).is_ok()).await;
    let sales = Caller::at(&format!("http://{address}"), &secret);
    let refused = json!({"company_name": "Tarnwick", "model": "openai/Tarnwick"});
    sales.post("/briefs", &refused).await.refuses(422, "Tarnwick");
    let mut request = disputed::request();
    request["on_escalation"] = "abort".into();
    let ended = sales.settled(&sales.submit("/briefs", &request).await).await;
    assert!(ended["done"]["error"].as_str().unwrap().contains("48.2"));
    until("the run's span", async || has_got(&collector, r#""name":"run""#)).await;
    up.stop().await;

    let log = home.read("log");
    assert!(log.contains("run ended") && log.contains("request rejected"), "{log}");
    for words in ["Tarnwick", "48.2 million"] {
        assert!(!log.contains(words) && !has_got(&collector, words), "{words} in:\n{log}");
    }
}
