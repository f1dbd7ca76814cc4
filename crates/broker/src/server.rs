//! One nats-server process, tied to the life of this one.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use tokio::process::{Child, ChildStdin, Command};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use crate::folder::Folder;
use crate::{Access, BrokerError, lock};

const CONFIG: &str = "nats-server.conf";
const PORTS: &str = "ports";
/// A large store is checked before the server listens.
const START_PATIENCE: Duration = Duration::from_secs(120);
/// Longer than the supervisor gives an earlier server to exit.
const STORE_PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy)]
pub enum Flush {
    BeforeAcknowledging,
    /// Every two minutes. A power cut loses what was accepted since.
    Lazily,
}

#[derive(Debug)]
pub struct Server {
    child: Child,
    /// Closing it stops the server.
    lifeline: Option<ChildStdin>,
}

impl Server {
    pub async fn start(
        program: &Path,
        folder: &Folder,
        capacity: u64,
        flush: Flush,
    ) -> Result<(Self, Access), BrokerError> {
        let store_lock = lock::take(&folder.store_lock(), STORE_PATIENCE).await?;
        let token = format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
        folder.write_private(CONFIG, &config(&token, capacity, flush))?;
        let ports = folder.path().join(PORTS);
        let _ = fs::remove_dir_all(&ports);
        fs::create_dir(&ports).map_err(BrokerError::at(&ports))?;

        let failed = |problem| BrokerError::Start { problem, log: folder.log() };
        let mut child = Command::new("/bin/sh")
            .args(["-c", include_str!("supervise.sh"), "briefwire-broker"])
            .arg(program)
            .args(["--config", CONFIG])
            .current_dir(folder.path())
            // Out of reach of the terminal's Ctrl-C, as the parent needs it to stop cleanly.
            .process_group(0)
            .stdin(Stdio::piped())
            // The server prints nothing there, but so it holds the lock until it has exited.
            .stdout(store_lock)
            .stderr(fresh_log(&folder.log())?)
            .spawn()
            .map_err(|cause| failed(format!("/bin/sh cannot be run: {cause}")))?;
        let mut server = Self { lifeline: child.stdin.take(), child };

        let url = tokio::select! {
            url = timeout(START_PATIENCE, announced_url(&ports)) => url.map_err(|_| {
                failed(format!("it was not listening after {} s", START_PATIENCE.as_secs()))
            }),
            () = server.exited() => Err(failed(last_words(&folder.log()))),
        }?;
        Ok((server, Access { url, token: token.into() }))
    }

    pub async fn exited(&mut self) {
        // Waiting fails only for a child that is already gone.
        let _ = self.child.wait().await;
    }

    pub async fn stop(&mut self) {
        self.lifeline = None;
        self.exited().await;
    }
}

/// Paths are relative to the server's working folder, so none needs quoting.
fn config(token: &str, capacity: u64, flush: Flush) -> String {
    let interval = match flush {
        Flush::BeforeAcknowledging => "always",
        Flush::Lazily => "2m",
    };
    format!(
        r#"# Written anew at each start.
host: "127.0.0.1"
port: -1
ports_file_dir: "{PORTS}"
pid_file: "nats-server.pid"
authorization {{ token: "{token}", timeout: 10 }}
jetstream {{ store_dir: ".", max_file_store: {capacity}, sync_interval: "{interval}" }}
"#
    )
}

/// Keeps the log of the start before, which is the one that explains a crash.
fn fresh_log(path: &Path) -> Result<File, BrokerError> {
    let _ = fs::rename(path, path.with_extension("log.1"));
    File::options().create(true).append(true).mode(0o600).open(path).map_err(BrokerError::at(path))
}

fn last_words(log: &Path) -> String {
    let log = fs::read_to_string(log).unwrap_or_default();
    log.lines().next_back().map_or("it exited".into(), |line| format!("it exited after {line:?}"))
}

/// The server picks a free port, and writes it to a file once it listens.
async fn announced_url(ports: &Path) -> String {
    #[derive(Deserialize)]
    struct Ports {
        nats: Vec<String>,
    }
    let read = || {
        let file = fs::read_dir(ports).ok()?.next()?.ok()?.path();
        serde_json::from_slice::<Ports>(&fs::read(file).ok()?).ok()?.nats.pop()
    };
    loop {
        if let Some(url) = read() {
            return url;
        }
        sleep(lock::POLL).await;
    }
}
