//! Webhooks, Slack and Google Docs, each played by a server on loopback.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ring::hmac;
use serde_json::{Value, json};

use crate::decision::adviser;
use crate::search::web::holds;
use crate::support::{Home, ModelServer, Seen, Services, disputed, openssl, until};

const SECRET: [u8; 32] = [7; 32];
const SLACK_PATH: &str = "/services/a-path-that-is-the-secret";

/// It answers with these statuses in turn, and then with 200.
pub async fn receiver(statuses: &'static [u16]) -> Services {
    let count = AtomicUsize::new(0);
    Services::start(move |_| {
        let status = statuses.get(count.fetch_add(1, Ordering::SeqCst)).unwrap_or(&200);
        StatusCode::from_u16(*status).unwrap().into_response()
    })
    .await
}

pub fn use_webhook(home: &mut Home, hook: &Services) {
    home.set("BRIEFWIRE_WEBHOOK_URL", &format!("{}/hook", hook.url));
    home.set("BRIEFWIRE_WEBHOOK_SECRET", &format!("whsec_{}", STANDARD.encode(SECRET)));
}

pub fn verified(seen: &Seen) -> Value {
    verified_by(&SECRET, seen)
}

/// Checks the signature as a receiver would.
pub fn verified_by(secret: &[u8], seen: &Seen) -> Value {
    let header = |name: &str| seen.headers[&format!("webhook-{name}")].to_str().unwrap();
    let signed = format!("{}.{}.{}", header("id"), header("timestamp"), seen.body);
    let signature = STANDARD.decode(header("signature").strip_prefix("v1,").unwrap()).unwrap();
    hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, secret), signed.as_bytes(), &signature)
        .unwrap();
    serde_json::from_str(&seen.body).unwrap()
}

#[tokio::test]
async fn an_escalation_and_a_result_reach_the_webhook_and_slack() {
    let (mut home, hook, slack) = (Home::new().await, receiver(&[]).await, receiver(&[]).await);
    use_webhook(&mut home, &hook);
    home.set("SLACK_WEBHOOK_URL", &format!("{}{SLACK_PATH}", slack.url));
    disputed::start(&home).await;

    let asked = verified(&hook.seen()[0]);
    assert_eq!([&asked["type"], &asked["data"]["reason"]], ["run.escalation", "material_conflict"]);
    assert!(slack.seen()[0].body.contains("briefwire resolve disputed choose NUMBER"));

    home.run(&["resolve", disputed::RUN, "choose", "1"]).await.exits(0);
    home.run(&["follow", disputed::RUN]).await.exits(0);

    let done = verified(hook.seen().last().unwrap());
    assert_eq!(
        [&done["type"], &done["company"], &done["data"]["run_id"]],
        ["run.done", "Tarnwick", "disputed"]
    );
    assert!(
        slack.seen().last().unwrap().body.contains("The brief on Tarnwick (run disputed) is ready")
    );
    assert_eq!(hook.seen().len(), slack.seen().len());
    assert!(!holds(&home.path(""), SLACK_PATH) && !holds(&home.path(""), &STANDARD.encode(SECRET)));
}

#[tokio::test]
async fn a_run_that_skips_its_questions_by_itself_asks_for_no_answer() {
    let (mut home, slack) = (Home::new().await, receiver(&[]).await);
    home.set("SLACK_WEBHOOK_URL", &slack.url);
    let _model = ModelServer::start(&mut home, adviser::competent).await;
    home.run(&["decide", "Should we buy a billing system or keep our own?"]).await.exits(0);

    let posts = String::from_iter(slack.seen().into_iter().map(|it| it.body));
    assert!(posts.contains("does not wait") && posts.contains("is ready"), "{posts}");
    for words in ["Answer with", "Decide with", "waits for", "Advice"] {
        assert!(!posts.contains(words), "{posts}");
    }
}

#[tokio::test]
async fn a_receiver_that_is_down_is_tried_again_and_a_refused_notice_can_be_resent() {
    let (mut home, hook, slack) =
        (Home::new().await, receiver(&[500; 3]).await, receiver(&[403]).await);
    use_webhook(&mut home, &hook);
    home.set("SLACK_WEBHOOK_URL", &slack.url);
    let _up = home.start("briefwire", &["up"]).await;
    home.delivered(&[]).await;

    until("the fourth try", async || hook.seen().len() == 4).await;
    let tries = hook.seen();
    assert!(tries.iter().all(|it| it.headers["webhook-id"] == tries[0].headers["webhook-id"]));
    let letters = home.run(&["dead-letters", "--json"]).await.json();
    assert_eq!((letters.as_array().unwrap().len(), slack.seen().len()), (1, 1));

    home.run(&["dead-letters", "resend", &letters[0]["number"].to_string()]).await.exits(0);
    until("the second post", async || slack.seen().len() == 2).await;
    assert_eq!(home.run(&["dead-letters", "--json"]).await.json(), json!([]));
    assert_eq!(hook.seen().len(), 4);
}

#[tokio::test]
async fn a_destination_that_is_badly_set_up_is_named_before_any_run() {
    let mut home = Home::new().await;
    home.brief(&["--docs-folder", "f1"]).await.refuses("GOOGLE_APPLICATION_CREDENTIALS");
    home.set("BRIEFWIRE_WEBHOOK_URL", "http://127.0.0.1:1");
    home.brief(&[]).await.refuses("BRIEFWIRE_WEBHOOK_SECRET must be");
}

/// `drive` is told how many uploads have come so far.
pub async fn google(
    home: &mut Home,
    drive: impl Fn(&Seen, usize) -> Response + Send + Sync + 'static,
) -> Services {
    let uploads = AtomicUsize::new(0);
    let google = Services::start(move |seen| {
        uploads.fetch_add(is_upload(seen).into(), Ordering::SeqCst);
        match seen.path() {
            "/token" => Json(json!({"access_token": "t0ken"})).into_response(),
            _ => drive(seen, uploads.load(Ordering::SeqCst)),
        }
    })
    .await;
    let key = openssl(&home.path(""), "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048");
    let key = json!({"client_email": "robot@project.example", "private_key": key});
    home.write("key.json", key.to_string());
    home.set("GOOGLE_APPLICATION_CREDENTIALS", "key.json");
    home.set("BRIEFWIRE_ENDPOINT_GOOGLE", &google.url);
    home.set("BRIEFWIRE_DOCS_FOLDER", "https://drive.example/drive/folders/f1?usp=sharing");
    google
}

pub fn is_upload(seen: &Seen) -> bool {
    seen.path().starts_with("/upload/")
}

#[tokio::test]
async fn scenario_03_unknown_execution_status() {
    let mut home = Home::new().await;
    let file = json!({"id": "d1", "webViewLink": "https://docs.example/d1"});
    // Drive makes the document, and its answer is lost.
    let google = google(&mut home, move |seen, uploads| match is_upload(seen) {
        true => StatusCode::GATEWAY_TIMEOUT.into_response(),
        false => Json(json!({"files": vec![file.clone(); uploads]})).into_response(),
    })
    .await;
    let brief = home.brief(&["--id", "r1"]).await.exits(0);

    assert!(brief.stdout.contains("https://docs.example/d1"));
    let uploads: Vec<Seen> = google.seen().into_iter().filter(is_upload).collect();
    assert!(uploads.len() == 1 && uploads[0].body.contains(r#""parents":["f1"]"#));
    assert_eq!(
        home.incidents("r1").await,
        ["export: asked to look up what became of its call: Some(true)"]
    );
}

#[tokio::test]
async fn when_google_fails_the_markdown_is_delivered_and_a_person_is_told() {
    let (mut home, hook) = (Home::new().await, receiver(&[]).await);
    use_webhook(&mut home, &hook);
    google(&mut home, |_, _| StatusCode::NOT_FOUND.into_response()).await;
    home.brief(&["--out", "out"]).await.exits(0).complains("share the folder");

    assert!(home.read("out/brief.md").contains("Executive Summary"));
    let told: Vec<Value> = hook.seen().iter().map(verified).collect();
    assert_eq!(
        [&told[0]["data"]["reason"], &told[1]["data"]["status"]],
        ["delivery_failed", "delivered"]
    );
}
