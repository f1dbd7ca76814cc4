//! What a default `briefwire up` shows to its owner, and to anyone else on the machine.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{Caller, Session};
use crate::support::{Home, disputed, soon};

#[cfg(target_os = "macos")]
pub const TOKEN_FILE: &str = "Library/Application Support/briefwire/token";
#[cfg(not(target_os = "macos"))]
pub const TOKEN_FILE: &str = ".local/share/briefwire/token";

#[tokio::test]
async fn by_default_only_who_started_it_gets_in_and_finds_the_runs_of_their_commands() {
    let home = Home::new().await;
    disputed::start(&home).await;
    let log = std::fs::File::create(home.path("log")).unwrap();
    let mut command = home.command("briefwire", &["up", "--http", "127.0.0.1:0", "--log", "debug"]);
    let mut up = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut lines = BufReader::new(up.stdout.take().unwrap()).lines();
    let mut printed = Vec::new();
    for _ in 0..3 {
        printed.push(soon("a line", lines.next_line()).await.unwrap().unwrap());
    }
    let [url, link] = [0, 1].map(|at| printed[at].rsplit(' ').next().unwrap());
    let (link, token) = (link.strip_prefix(url).unwrap(), home.read(TOKEN_FILE).trim().to_owned());
    assert!(printed[0].starts_with("ready") && printed[2].ends_with(TOKEN_FILE));
    let file = home.path(TOKEN_FILE);
    for path in [&file, &file.with_file_name("broker")] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }

    let (stranger, run) = (Caller::at(url, ""), format!("/runs/{}", disputed::RUN));
    let visit = async |path: &str| stranger.page(path).await.has_status(303);
    stranger.get("/runs").await.has_status(401);
    stranger.post(&format!("{run}/cancel"), &json!({})).await.has_status(401);
    for path in ["/", &run, "/login/link", "/login/link?code=a-guess"] {
        assert!(visit(path).await.header("location").starts_with("/login?"), "{path}");
    }

    let signed_in = visit(link).await;
    assert_eq!(signed_in.header("location"), "/");
    assert_eq!(visit(link).await.header("location"), "/login?spent=true");
    let cookie = signed_in.header("set-cookie").split(';').next().unwrap().to_owned();
    let session = Session { caller: &stranger, cookie, csrf: String::new() };
    session.get("/").await.has_status(200).says("Tarnwick");
    let owner = Caller::at(url, &token);
    owner.sign_in().await.get(&run).await.has_status(200);
    assert_eq!(owner.get(&run).await.json()["status"], "waiting");
    let request = json!({"company_name": "Alder", "request_id": "by-api"});
    assert_eq!(owner.submit("/briefs", &request).await, "/runs/by-api");
    assert!(home.run(&["status", "by-api", "--json"]).await.json()["owner"].is_null());

    let (code, log) = (link.rsplit('=').next().unwrap(), home.read("log"));
    assert!(!printed.concat().contains(&token) && !log.contains(&token) && !log.contains(code));
    std::fs::remove_file(file).unwrap();
    owner.get("/runs").await.has_status(401);
    session.get("/").await.has_status(303);
}

#[tokio::test]
async fn the_private_broker_takes_no_client_without_its_token() {
    let home = Home::new().await;
    let up = home.start("briefwire", &["up", "--http", "off"]).await;
    let address = up.ready.split(' ').find(|word| word.contains("127.0.0.1:")).unwrap();
    home.run(&["runs", "--nats-url", address]).await.refuses("credentials");
}
