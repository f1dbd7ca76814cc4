use std::process::Command;

use axum::response::Response;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::testing::{Mock, Seen, caller, listener, reply, with_header};
use crate::{ErrorKind, Service};

fn secret(first: u8) -> String {
    format!("whsec_{}", STANDARD.encode(Vec::from_iter(first..first + 32)))
}

fn webhook(url: &str, secrets: &str) -> Result<Webhook, SetupError> {
    Webhook::new(&caller(Service::Webhook, url, secrets))
}

#[test]
fn a_webhook_is_signed_with_each_of_its_secrets() {
    let hook = webhook("http://127.0.0.1:1", &format!("{} {}", secret(0), secret(1))).unwrap();
    let signatures = hook.signatures("msg_1", 1_700_000_000, r#"{"a":1}"#);
    let (first, second) = signatures.split_once(' ').unwrap();
    assert_eq!(first, "v1,AMaOha7DUT/0J0JMycRuYOBSvbx3WtwLd2khXXbaVj4=");
    assert!(second.starts_with("v1,") && second != first);
    for bad in ["", "whsec_c2hvcnQ=", "not base64!"] {
        assert!(matches!(webhook("http://127.0.0.1:1", bad), Err(SetupError::Secret)), "{bad}");
    }
}

#[tokio::test]
async fn a_webhook_keeps_its_id_through_retries_and_follows_no_redirect() {
    let mock = Mock::start(|seen| match seen.earlier {
        0 => reply(502, ""),
        1 => with_header(reply(429, ""), "retry-after", "0"),
        2 => reply(204, ""),
        3 => with_header(reply(307, ""), "location", "/elsewhere"),
        _ => reply(410, ""),
    })
    .await;
    let hook = webhook(&format!("{}/hook?team=1", mock.url), &secret(0)).unwrap();
    hook.post("msg_1", "{}").await.unwrap();
    assert_eq!(hook.post("msg_1", "{}").await.unwrap_err().kind, ErrorKind::Refused);
    assert_eq!(hook.post("msg_1", "{}").await.unwrap_err().kind, ErrorKind::Gone);
    for seen in mock.seen() {
        let header = |name: &str| seen.headers[name].to_str().unwrap();
        let expected = hook.signatures("msg_1", header("webhook-timestamp").parse().unwrap(), "{}");
        assert_eq!((header("webhook-id"), header("webhook-signature")), ("msg_1", &*expected));
        assert_eq!(seen.target, "/hook?team=1");
    }
}

#[tokio::test]
async fn slack_gets_plain_text_once_and_a_refused_post_may_be_sent_again() {
    let mock = Mock::start(|seen| match seen.earlier {
        0 => reply(404, "no_service"),
        _ => reply(200, "ok"),
    })
    .await;
    let slack = Slack::new(&caller(Service::Slack, &format!("{}/secret", mock.url), "")).unwrap();
    let error = slack.post("m", "<!channel> & co").await.unwrap_err().message;
    assert!(error.contains("no_service") && !error.contains("secret"), "{error}");
    for _ in 0..2 {
        slack.post("m", "<!channel> & co").await.unwrap();
    }
    assert_eq!(mock.seen().len(), 2);
    assert_eq!(mock.seen()[1].body, r#"{"text":"&lt;!channel&gt; &amp; co","mrkdwn":false}"#);
}

#[tokio::test]
async fn a_slack_post_whose_answer_is_lost_is_never_repeated() {
    let (listener, url) = listener().await;
    let slack = Slack::new(&caller(Service::Slack, &url, "")).unwrap();
    let hang_up = async { listener.accept().await.unwrap().0.readable().await.unwrap() };
    let (first, ()) = tokio::join!(slack.post("m", "text"), hang_up);
    assert_eq!(first.unwrap_err().kind, ErrorKind::Unknown);
    // A second post would now be refused, which is another error.
    drop(listener);
    assert_eq!(slack.post("m", "text").await.unwrap_err().kind, ErrorKind::Unknown);
}

struct Google {
    mock: Mock,
    folder: TempDir,
}

fn openssl(folder: &TempDir, arguments: &str) -> String {
    let mut command = Command::new("openssl");
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

impl Google {
    async fn start(drive: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        let mock = Mock::start(move |seen| match seen.target.as_str() {
            "/token" => reply(200, json!({"access_token": "t0ken", "expires_in": 3599})),
            _ => drive(seen),
        });
        let folder = tempfile::tempdir().unwrap();
        let key = openssl(&folder, "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048");
        let file = json!({"client_email": "robot@project.example", "private_key": key});
        std::fs::write(folder.path().join("key.pem"), key).unwrap();
        std::fs::write(folder.path().join("key.json"), file.to_string()).unwrap();
        Self { mock: mock.await, folder }
    }

    fn drive(&self) -> Drive {
        let key = self.folder.path().join("key.json");
        let caller = caller(Service::Google, &self.mock.url, key.to_str().unwrap());
        Drive::new(&caller, Some("reader@firm.example")).unwrap()
    }

    fn uploads(&self) -> Vec<Seen> {
        self.mock.seen().into_iter().filter(is_upload).collect()
    }
}

fn is_upload(seen: &Seen) -> bool {
    seen.target.starts_with("/upload/drive/v3/files?uploadType=multipart")
}

const UPLOAD: Upload = Upload {
    name: "Acme",
    folder: "f1",
    tag: "t1",
    content_type: "text/markdown",
    content: b"# Acme",
};

#[tokio::test]
async fn a_document_is_uploaded_once_under_a_token_that_its_key_signed_for() {
    let google = Google::start(|seen| match (is_upload(seen), seen.earlier) {
        (false, _) => reply(200, json!({"files": []})),
        (true, 2) => {
            reply(403, json!({"error": {"errors": [{"reason": "userRateLimitExceeded"}]}}))
        }
        (true, _) => reply(200, json!({"id": "d1", "webViewLink": "https://docs.example/d1"})),
    })
    .await;
    let drive = google.drive();
    for _ in 0..2 {
        assert_eq!(drive.create(&UPLOAD).await.unwrap(), "https://docs.example/d1");
    }

    let [_throttled, upload] = &google.uploads()[..] else { panic!("not two uploads") };
    assert_eq!(upload.headers["authorization"], "Bearer t0ken");
    let kind = upload.headers["content-type"].to_str().unwrap();
    let boundary = format!("--{}", kind.strip_prefix("multipart/related; boundary=").unwrap());
    let parts: Vec<&str> = upload.body.split(&boundary).collect();
    assert!(parts[1].contains(r#""parents":["f1"],"appProperties":{"briefwire":"t1"}"#));
    assert_eq!(parts[2..], ["\r\nContent-Type: text/markdown\r\n\r\n# Acme\r\n", "--\r\n"]);

    let form = google.mock.seen().remove(0).body;
    let (signed, signature) = form.split_once("&assertion=").unwrap().1.rsplit_once('.').unwrap();
    let decoded = |part| URL_SAFE_NO_PAD.decode(part).unwrap();
    let claims: Value =
        serde_json::from_slice(&decoded(signed.split_once('.').unwrap().1)).unwrap();
    assert_eq!([&claims["iss"], &claims["sub"]], ["robot@project.example", "reader@firm.example"]);
    std::fs::write(google.folder.path().join("signed"), signed).unwrap();
    std::fs::write(google.folder.path().join("signature"), decoded(signature)).unwrap();
    let verify = "dgst -sha256 -prverify key.pem -signature signature signed";
    assert_eq!(openssl(&google.folder, verify).trim(), "Verified OK");
}

#[tokio::test]
async fn an_upload_of_unknown_outcome_is_looked_up_and_not_repeated() {
    let google = Google::start(|seen| match seen.earlier {
        1 => reply(200, json!({"files": []})),
        2 => reply(502, ""),
        4 => reply(200, json!({"files": [], "nextPageToken": "p2"})),
        _ => reply(200, json!({"files": [{"id": "d1"}]})),
    })
    .await;
    assert_eq!(google.drive().create(&UPLOAD).await.unwrap_err().kind, ErrorKind::Unknown);
    assert!(google.drive().create(&UPLOAD).await.unwrap().ends_with("/d/d1/edit"));
    assert_eq!(google.uploads().len(), 1);
}

#[tokio::test]
async fn a_folder_outside_a_shared_drive_is_explained() {
    let google = Google::start(|seen| match is_upload(seen) {
        true => reply(403, json!({"error": {"errors": [{"reason": "storageQuotaExceeded"}]}})),
        false => reply(200, json!({"files": []})),
    })
    .await;
    assert!(google.drive().create(&UPLOAD).await.unwrap_err().message.contains("shared drive"));
    assert_eq!(google.uploads().len(), 1);
}
