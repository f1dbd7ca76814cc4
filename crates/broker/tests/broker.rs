//! The private broker, with real servers.
#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use async_nats::{Client, ConnectOptions, jetstream};
use briefwire_broker::{Access, Broker, find_server};
use secrecy::ExposeSecret;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

const SOON: Duration = Duration::from_secs(20);
const A_WHILE: Duration = Duration::from_millis(500);
const OWNER_FOLDER: &str = "BRIEFWIRE_TEST_OWNER_FOLDER";

async fn data_dir() -> TempDir {
    find_server(false).await.unwrap();
    tempfile::Builder::new().prefix("it's a \"data\" $folder 名 ").tempdir().unwrap()
}

async fn open(data: &TempDir) -> Broker {
    Broker::open(data.path(), true).await.unwrap()
}

async fn connect(access: &Access) -> Client {
    let options = ConnectOptions::with_token(access.token.expose_secret().into());
    options.connect(&access.url).await.unwrap()
}

async fn store_message(access: &Access) -> u64 {
    let jetstream = jetstream::new(connect(access).await);
    jetstream.get_or_create_stream("notes").await.unwrap();
    jetstream.publish("notes", "kept".into()).await.unwrap().await.unwrap().sequence
}

fn server_pid(data: &TempDir) -> String {
    fs::read_to_string(data.path().join("broker/nats-server.pid")).unwrap()
}

async fn signal(name: &str, target: &str) {
    let mut kill = Command::new("/bin/sh");
    kill.args(["-c", r#"kill -s "$0" -- "$1""#, name, target]);
    assert!(kill.status().await.unwrap().success());
}

async fn is_listening(access: &Access) -> bool {
    tokio::net::TcpStream::connect(access.url.trim_start_matches("nats://")).await.is_ok()
}

async fn wait_for(file: &Path) {
    let appeared = async {
        while !file.exists() {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(SOON, appeared).await.unwrap();
}

/// An owner in a process and process group of its own, as a shell would start it.
async fn spawn_owner(data: &TempDir) -> Child {
    let owner = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "owner_process"])
        .env(OWNER_FOLDER, data.path())
        .stdout(Stdio::null())
        .process_group(0)
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    wait_for(&data.path().join("ready")).await;
    owner
}

#[tokio::test]
#[ignore = "the other tests run it as their child process"]
async fn owner_process() {
    use tokio::signal::unix::{SignalKind, signal};
    let Some(data) = std::env::var_os(OWNER_FOLDER) else { return };
    let mut interrupt = signal(SignalKind::interrupt()).unwrap();
    let broker = Broker::open(data.as_ref(), true).await.unwrap();
    fs::write(Path::new(&data).join("ready"), "").unwrap();
    interrupt.recv().await;
    sleep(A_WHILE).await;
    assert_eq!(store_message(broker.access()).await, 1);
    broker.stop().await;
}

#[tokio::test]
async fn it_listens_on_loopback_and_keeps_its_token_private() {
    let data = data_dir().await;
    let broker = open(&data).await;
    let access = broker.access();
    assert!(access.url.starts_with("nats://127.0.0.1:"), "{}", access.url);
    assert!(async_nats::connect(&access.url).await.is_err());
    assert!(ConnectOptions::with_token("wrong".into()).connect(&access.url).await.is_err());
    assert!(connect(access).await.server_info().jetstream);

    let token = access.token.expose_secret();
    let folder = data.path().join("broker");
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(&folder), 0o700);
    let modes_of_files_with_token: Vec<_> = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| fs::read_to_string(path).is_ok_and(|text| text.contains(token)))
        .map(|path| mode(&path))
        .collect();
    assert_eq!(modes_of_files_with_token, [0o600, 0o600]);
    assert!(!format!("{broker:?}").contains(token));
    assert!(fs::read_to_string(folder.join("nats-server.log")).unwrap().contains("JetStream"));
    broker.stop().await;
}

/// No client can see this, short of cutting the power.
#[tokio::test]
async fn it_is_set_to_flush_before_it_acknowledges() {
    let data = data_dir().await;
    open(&data).await.stop().await;
    let config = fs::read_to_string(data.path().join("broker/nats-server.conf")).unwrap();
    assert!(config.contains(r#"sync_interval: "always""#));
}

#[tokio::test]
async fn the_store_outlives_a_stop_and_a_drop() {
    let data = data_dir().await;
    let first = open(&data).await;
    let access = first.access().clone();
    assert_eq!(store_message(&access).await, 1);
    first.stop().await;
    assert!(!is_listening(&access).await);

    let second = open(&data).await;
    assert_eq!(store_message(second.access()).await, 2);
    drop(second);

    let third = open(&data).await;
    assert!(third.is_owned());
    assert_eq!(store_message(third.access()).await, 3);
    third.stop().await;
}

#[tokio::test]
async fn of_concurrent_openers_one_owns_and_the_others_attach() {
    let data = data_dir().await;
    let mut brokers = <[Broker; 3]>::from(tokio::join!(open(&data), open(&data), open(&data)));
    brokers.sort_by_key(Broker::is_owned);
    assert_eq!(brokers.each_ref().map(Broker::is_owned), [false, false, true]);

    let [leaver, mut stayer, mut owner] = brokers;
    assert_eq!(store_message(leaver.access()).await, 1);
    leaver.stop().await;
    assert!(timeout(A_WHILE, stayer.lost()).await.is_err());
    assert!(timeout(A_WHILE, owner.lost()).await.is_err());
    assert_eq!(store_message(stayer.access()).await, 2);

    owner.stop().await;
    let successor = open(&data).await;
    timeout(SOON, stayer.lost()).await.unwrap();
    successor.stop().await;
}

#[tokio::test]
async fn a_killed_server_is_lost_to_its_owner_and_to_those_attached() {
    let data = data_dir().await;
    let (mut owner, mut attached) = (open(&data).await, open(&data).await);
    store_message(owner.access()).await;
    signal("KILL", &server_pid(&data)).await;
    timeout(SOON, attached.lost()).await.unwrap();
    timeout(SOON, owner.lost()).await.unwrap();
    drop(owner);

    let successor = open(&data).await;
    assert_eq!(store_message(successor.access()).await, 2);
    successor.stop().await;
}

#[tokio::test]
async fn the_server_dies_with_a_killed_owner() {
    let data = data_dir().await;
    let mut owner = spawn_owner(&data).await;
    let mut attached = open(&data).await;
    assert!(!attached.is_owned());
    owner.kill().await.unwrap();
    timeout(SOON, attached.lost()).await.unwrap();
    assert!(!is_listening(attached.access()).await);
}

#[tokio::test]
async fn no_second_server_starts_while_an_earlier_one_is_still_exiting() {
    let data = data_dir().await;
    let first = open(&data).await;
    store_message(first.access()).await;
    let slow_server = server_pid(&data);
    signal("STOP", &slow_server).await;
    drop(first);

    let mut opening = Box::pin(open(&data));
    assert!(timeout(2 * A_WHILE, &mut opening).await.is_err());
    assert_eq!(server_pid(&data), slow_server);
    signal("CONT", &slow_server).await;
    let second = timeout(SOON, opening).await.unwrap();
    assert_eq!(store_message(second.access()).await, 2);
    second.stop().await;
}

#[tokio::test]
async fn an_opener_straight_after_a_kill_becomes_the_owner() {
    let data = data_dir().await;
    let mut owner = spawn_owner(&data).await;
    store_message(open(&data).await.access()).await;
    owner.kill().await.unwrap();
    let successor = open(&data).await;
    assert!(successor.is_owned());
    assert_eq!(store_message(successor.access()).await, 2);
    successor.stop().await;
}

#[tokio::test]
async fn ctrl_c_leaves_the_server_to_its_owner() {
    let data = data_dir().await;
    let mut owner = spawn_owner(&data).await;
    signal("INT", &format!("-{}", owner.id().unwrap())).await;
    assert!(timeout(SOON, owner.wait()).await.unwrap().unwrap().success());
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why() {
    let data = data_dir().await;
    fs::create_dir(data.path().join("broker")).unwrap();
    fs::write(data.path().join("broker/jetstream"), "a file where the store belongs").unwrap();
    let error = Broker::open(data.path(), true).await.unwrap_err().to_string();
    assert!(error.contains("JetStream") && error.contains("nats-server.log"), "{error}");
}
