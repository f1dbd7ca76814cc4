mod cluster;
pub mod disputed;
pub mod fickle;
mod mail_server;
mod model_server;
mod programs;
pub mod script;
mod services;

use std::path::{Path, PathBuf};
use std::time::Duration;

use briefwire_domain::{ClaimKind, sha256};
use briefwire_protocol::Report;
pub use cluster::{Cluster, ROLES, serve};
pub use mail_server::MailServer;
pub use model_server::{Asked, Format, ModelServer, Reply};
pub use programs::{Finished, Home, Process};
pub use services::{Seen, Services};

/// Only a hung test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub async fn soon<T>(what: &str, future: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, future)
        .await
        .unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    soon(what, async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    })
    .await;
}

/// What follows the first `start` in `text`, up to the next `end`. Empty if there is no `start`.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split(start).nth(1).unwrap_or_default().split(end).next().unwrap()
}

#[track_caller]
pub fn items(list: &serde_json::Value) -> &[serde_json::Value] {
    list.as_array().unwrap()
}

/// Serves on a port of loopback, and gives its address.
pub async fn host(routes: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, routes).await });
    url
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn example(name: &str) -> PathBuf {
    in_repository("examples").join(name)
}

/// From below the range that the system hands out, so that it stays free while nothing listens.
pub fn free_port() -> u16 {
    let is_free = |port: &u16| std::net::TcpListener::bind(("127.0.0.1", *port)).is_ok();
    std::iter::repeat_with(|| fastrand::u16(10_000..30_000)).find(is_free).unwrap()
}

pub fn openssl(folder: &Path, arguments: &str) -> String {
    let mut command = std::process::Command::new("openssl");
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The run of [`example_request`].
pub const RUN: &str = "example-dunmarrick";

pub fn example_request() -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(example("request.json")).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_gap(brief: &Report, words: &str) {
    let gaps = &brief.draft.gaps;
    assert!(gaps.iter().any(|gap| gap.reason.contains(words)), "no {words:?} in {gaps:#?}");
}

/// Reads a bundle, and checks as an outside program would that each claim leads to stored text.
pub fn traced_bundle(folder: &Path) -> Report {
    traced_paper(folder, "brief.json")
}

fn traced_paper(folder: &Path, json: &str) -> Report {
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let brief: Report = serde_json::from_str(&read(json)).unwrap();
    for source in &brief.draft.sources {
        assert_eq!(sha256(read(&format!("sources/{}.txt", source.id))), source.sha256);
    }
    for claim in &brief.draft.claims {
        assert!(if claim.kind == ClaimKind::Fact {
            !claim.evidence.is_empty()
        } else {
            !claim.based_on.is_empty()
        });
        assert!(claim.based_on.iter().all(|id| brief.draft.claim(id).is_some()));
        for evidence in &claim.evidence {
            assert_eq!(
                evidence.span.of(&read(&format!("sources/{}.txt", evidence.source))),
                evidence.quote
            );
        }
    }
    brief
}
