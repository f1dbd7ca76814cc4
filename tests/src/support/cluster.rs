//! An operator's own broker, roles as separate processes, and a plain NATS client.

use std::process::Stdio;

use async_nats::{Subscriber, jetstream};
use briefwire_bus::{Bus, Connection, Position};
use briefwire_engine::Entry;
use briefwire_protocol::RunId;
use futures::StreamExt;
use futures::future::join_all;
use serde_json::Value;
use tokio::process::{Child, Command};

use super::{Asked, Home, ModelServer, Process, Reply, soon, until};

pub const ROLES: [&str; 6] =
    ["orchestrator", "researcher", "analyst", "synthesis", "quality-gate", "publisher"];

pub struct Cluster {
    pub server: Child,
    pub home: Home,
    pub client: async_nats::Client,
    url: String,
}

pub struct Listener(Subscriber);

impl Listener {
    pub async fn next(&mut self) -> Value {
        serde_json::from_slice(&soon("a message", self.0.next()).await.unwrap().payload).unwrap()
    }

    /// All that has arrived so far.
    pub async fn drain(mut self) -> Vec<Value> {
        self.0.drain().await.unwrap();
        self.0.map(|message| serde_json::from_slice(&message.payload).unwrap()).collect().await
    }
}

/// Starts a nats-server, and makes it the broker of `home`'s programs. Gives its address too.
pub async fn serve(home: &mut Home, configure: impl FnOnce(&mut Command)) -> (Child, String) {
    let ports = home.path("ports");
    std::fs::create_dir(&ports).unwrap();
    let mut command = Command::new(&home.nats_server);
    command.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"]).arg(home.path("store"));
    configure(command.arg("--ports_file_dir").arg(&ports));
    let server = command.stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    let listed = || {
        let file = std::fs::read_dir(&ports).ok()?.next()?.ok()?.path();
        let ports: Value = serde_json::from_slice(&std::fs::read(file).ok()?).ok()?;
        Some(ports["nats"][0].as_str()?.to_owned())
    };
    until("nats-server to listen", async || listed().is_some()).await;
    let url = listed().unwrap();
    home.set("BRIEFWIRE_NATS_URL", &url);
    (server, url)
}

impl Cluster {
    pub async fn new() -> Self {
        Self::at(Home::new().await).await
    }

    pub async fn with_model(
        script: impl Fn(&Asked) -> Reply + Send + Sync + 'static,
    ) -> (Self, ModelServer) {
        let (home, model) = Home::with_model(script).await;
        (Self::at(home).await, model)
    }

    /// Its store is the folder `store` there.
    pub async fn at(mut home: Home) -> Self {
        let (server, url) = serve(&mut home, |_| {}).await;
        Self { server, home, client: async_nats::connect(&url).await.unwrap(), url }
    }

    pub async fn role(&self, role: &str, arguments: &[&str]) -> Process {
        self.home.start(&format!("briefwire-{role}"), arguments).await
    }

    /// All at once, so that they race to create the streams.
    pub async fn roles(&self, roles: impl IntoIterator<Item = &str>) -> Vec<Process> {
        join_all(roles.into_iter().map(|role| self.role(role, &[]))).await
    }

    pub async fn roles_but(&self, absent: &str) -> Vec<Process> {
        self.roles(ROLES.into_iter().filter(|role| *role != absent)).await
    }

    pub async fn listen(&self, subject: &'static str) -> Listener {
        let subscriber = self.client.subscribe(subject).await.unwrap();
        self.client.flush().await.unwrap();
        Listener(subscriber)
    }

    /// With no header, as any client can. The reply is JetStream's acknowledgement.
    pub async fn publish(&self, subject: &str, body: impl ToString) {
        let reply = self.client.request(subject.to_owned(), body.to_string().into()).await.unwrap();
        assert!(serde_json::from_slice::<Value>(&reply.payload).unwrap()["seq"].as_u64() > Some(0));
    }

    pub async fn request(&self, body: impl ToString) {
        self.publish("briefwire.request.brief", body).await;
    }

    pub async fn bus(&self) -> Bus {
        Bus::connect(&Connection { url: self.url.clone(), replicas: 1, ..Default::default() })
            .await
            .unwrap()
    }

    pub async fn log(&self, run: &str) -> Vec<Entry> {
        self.bus().await.read_log(&RunId::for_request(run), &mut Position::default()).await.unwrap()
    }

    pub fn jetstream(&self) -> jetstream::Context {
        jetstream::new(self.client.clone())
    }

    pub async fn stream(&self, name: &str) -> jetstream::stream::Stream {
        self.jetstream().get_stream(name).await.unwrap()
    }

    pub async fn stored(&self, stream: &str) -> u64 {
        self.stream(stream).await.cached_info().state.messages
    }

    /// Waits until every queued message has been acknowledged.
    pub async fn idle(&self) {
        for queue in
            ["BRIEFWIRE_REQUESTS", "BRIEFWIRE_TASKS", "BRIEFWIRE_OUTPUTS", "BRIEFWIRE_INPUTS"]
        {
            until("the queues to empty", async || self.stored(queue).await == 0).await;
        }
    }
}
