//! Building and running the real binaries.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use briefwire_protocol::{Incident, Report, Timeline};
use rustix::process::{Pid, Signal, kill_process};
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::{Asked, ModelServer, Reply, example, soon, traced_bundle, traced_paper};

/// `BRIEFWIRE_TEST_BINARIES` names a folder of binaries to test in place of a fresh build.
static BINARIES: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(folder) = std::env::var_os("BRIEFWIRE_TEST_BINARIES") {
        return folder.into();
    }
    // The same features and environment as `cargo test --workspace`, so that this only links.
    let mut build = std::process::Command::new(env!("CARGO"));
    build
        .args(["build", "--quiet", "--workspace", "--all-targets"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        build.env_remove(name);
    }
    assert!(build.status().unwrap().success(), "the binaries did not build");
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
});

/// A scratch folder to run programs in, offline and with none of the developer's settings.
pub struct Home {
    folder: TempDir,
    pub nats_server: PathBuf,
    variables: Vec<(String, String)>,
}

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }

    /// It took its input for bad, and said why.
    #[track_caller]
    pub fn refuses(self, words: &str) -> Self {
        self.exits(2).complains(words)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no {words:?} in:\n{}", self.stdout);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Home {
    pub async fn new() -> Self {
        LazyLock::force(&BINARIES);
        let nats_server = briefwire_broker::find_server(false).await.unwrap();
        Self { folder: tempfile::tempdir().unwrap(), nats_server, variables: Vec::new() }
    }

    pub async fn with_model(
        script: impl Fn(&Asked) -> Reply + Send + Sync + 'static,
    ) -> (Self, ModelServer) {
        let mut home = Self::new().await;
        let model = ModelServer::start(&mut home, script).await;
        (home, model)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.push((name.to_owned(), value.to_owned()));
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Replaces words in a file.
    pub fn alter(&self, name: &str, from: &str, to: &str) {
        self.write(name, self.read(name).replace(from, to));
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.bare(BINARIES.join(program));
        command.args(arguments).arg("--offline");
        command
    }

    fn bare(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.folder.path())
            .env("BRIEFWIRE_NATS_SERVER", &self.nats_server)
            .env("BRIEFWIRE_BREAKER_SECONDS", "1")
            .envs(self.variables.clone())
            .stdin(Stdio::null())
            .kill_on_drop(true);
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Finished {
        Self::finish(self.command("briefwire", arguments)).await
    }

    /// Runs it on a pseudo-terminal, by util-linux's `script`. All that it shows is in `stdout`.
    #[cfg(target_os = "linux")]
    pub async fn at_terminal(&self, arguments: &[&str], typed: &str) -> Finished {
        let quoted = String::from_iter(arguments.iter().map(|argument| format!(" '{argument}'")));
        let line = format!("'{}' --offline{quoted}", BINARIES.join("briefwire").display());
        self.write("typed", typed);
        let mut command = self.bare("script");
        command
            .args(["-qec", &line, "/dev/null"])
            .stdin(std::fs::File::open(self.path("typed")).unwrap());
        Self::finish(command).await
    }

    /// Runs a script that may mount file systems, which nothing else sees. It is given `$BRIEFWIRE`,
    /// and the example's documents as `$SOURCES`.
    #[cfg(target_os = "linux")]
    pub async fn shell_as_root(&self, script: &str) -> Finished {
        let mut command = self.bare("unshare");
        command.args(["--map-root-user", "--mount", "bash", "-c", script]);
        command.env("BRIEFWIRE", BINARIES.join("briefwire")).env("SOURCES", example("dunmarrick"));
        Self::finish(command).await
    }

    async fn finish(mut command: Command) -> Finished {
        let output = soon("briefwire to exit", command.output()).await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Briefs on the example company for the example reader.
    pub async fn brief(&self, arguments: &[&str]) -> Finished {
        let (sources, profile) = (example("dunmarrick"), example("our-company.md"));
        let usual = [
            "brief",
            "Dunmarrick",
            "--sources",
            sources.to_str().unwrap(),
            "--our-company",
            profile.to_str().unwrap(),
        ];
        self.run(&[&usual, arguments].concat()).await
    }

    /// The bundle of a [`Self::brief`] that succeeds, which is left in `out`.
    pub async fn delivered(&self, arguments: &[&str]) -> Report {
        self.brief(&[&["--out", "out"], arguments].concat()).await.exits(0);
        traced_bundle(&self.path("out"))
    }

    /// The bundle of a brief that has ended, which is left in `out`.
    pub async fn exported(&self, run: &str) -> Report {
        self.run(&["export", run, "--out", "out"]).await.exits(0);
        traced_bundle(&self.path("out"))
    }

    /// Reads `json` from the bundle in `out`, once `verify` has found no fault in it.
    pub async fn verified<T: DeserializeOwned>(&self, json: &str) -> T {
        self.run(&["verify", "out"]).await.exits(0);
        traced_paper(&self.path("out"), json);
        serde_json::from_str(&self.read(&format!("out/{json}"))).unwrap()
    }

    /// Starts a program, and does not wait for it.
    pub fn spawn(&self, program: &str, arguments: &[&str], stderr: Stdio) -> Process {
        Process::spawn(self.command(program, arguments), stderr)
    }

    /// The failures of a run, each as "task: what was tried: whether it worked".
    pub async fn incidents(&self, run: &str) -> Vec<String> {
        let timeline = self.run(&["timeline", run, "--json"]).await.exits(0).stdout;
        let told = |Incident { task, tried, recovered, .. }| {
            let task = task.map_or("run".to_owned(), |task| task.to_string());
            format!("{task}: {}: {recovered:?}", tried.join("; "))
        };
        serde_json::from_str::<Timeline>(&timeline)
            .unwrap()
            .incidents
            .into_iter()
            .map(told)
            .collect()
    }

    /// Starts a program that serves, and waits until it says that it is ready.
    pub async fn start(&self, program: &str, arguments: &[&str]) -> Process {
        let mut child = self
            .command(program, arguments)
            .args(["--log", "off"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let ready = soon("a ready line", lines.next_line()).await.unwrap().unwrap();
        assert!(ready.starts_with("ready"), "{ready}");
        Process { child, ready }
    }
}

/// Killed when dropped.
pub struct Process {
    child: Child,
    pub ready: String,
}

impl Process {
    pub fn spawn(mut command: Command, stderr: Stdio) -> Self {
        Self {
            child: command.stdout(Stdio::null()).stderr(stderr).spawn().unwrap(),
            ready: String::new(),
        }
    }

    /// Sends SIGTERM and checks that the process ends well.
    pub async fn stop(mut self) {
        self.signal(Signal::TERM);
        assert!(soon("a clean stop", self.child.wait()).await.unwrap().success());
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.child.id().unwrap() as i32).unwrap(), signal).unwrap();
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }
}
