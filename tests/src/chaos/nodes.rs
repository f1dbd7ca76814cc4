//! Three nats-servers, of which one at a time is killed, cut off from the other two, or left
//! without room on its disk.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use async_nats::jetstream::stream::ClusterInfo;
use briefwire_bus::{Bus, Connection};
use fastrand::Rng;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::time::sleep;

use super::{Faults, route};
use crate::support::{Home, free_port, until};

const STREAMS: [&str; 7] = [
    "BRIEFWIRE_LOG",
    "BRIEFWIRE_JOURNAL",
    "BRIEFWIRE_TASKS",
    "BRIEFWIRE_OUTPUTS",
    "BRIEFWIRE_REQUESTS",
    "BRIEFWIRE_RESULTS",
    "OBJ_BRIEFWIRE_BLOBS",
];

pub struct Nodes {
    nodes: Vec<Node>,
    cut: watch::Sender<Option<usize>>,
    pub client: async_nats::Client,
}

struct Node {
    port: u16,
    command: Command,
    process: Child,
}

impl Nodes {
    pub async fn start(home: &Home) -> Self {
        let (cut, dead_end) = (watch::Sender::new(None), route::dead_end().await);
        let (client_ports, route_ports) =
            ([(); 3].map(|()| free_port()), [(); 3].map(|()| free_port()));
        let mut nodes = Vec::new();
        for (node, port) in client_ports.into_iter().enumerate() {
            // In a ring: two nodes that dial each other can go on closing each other's links as duplicates.
            let peer = (node + 1) % 3;
            let link = route::open(route_ports[peer], [node, peer], cut.subscribe()).await;
            let (store, listen) = (home.path(format!("store-{node}")), route_ports[node]);
            let config = format!(
                r#"server_name: "{node}", listen: "127.0.0.1:{port}"
                jetstream {{ store_dir: {store:?}, sync_interval: always }}
                cluster {{ name: chaos, listen: "127.0.0.1:{listen}", advertise: "127.0.0.1:{dead_end}", routes: ["nats://127.0.0.1:{link}"] }}"#
            );
            home.write(&format!("node-{node}.conf"), config);
            let mut command = Command::new(&home.nats_server);
            command.arg("-c").arg(home.path(format!("node-{node}.conf")));
            command.stderr(log(&format!("node-{node}"))).kill_on_drop(true);
            nodes.push(Node { port, process: command.spawn().unwrap(), command });
        }
        let options = async_nats::ConnectOptions::new().retry_on_initial_connect();
        let urls: Vec<String> = nodes.iter().map(Node::url).collect();
        Self { nodes, cut, client: options.connect(urls).await.unwrap() }
    }

    pub fn urls(&self) -> String {
        self.nodes.iter().map(Node::url).collect::<Vec<_>>().join(",")
    }

    pub async fn bus(&self) -> Bus {
        let (connection, mut bus) =
            (Connection { url: self.urls(), replicas: 3, ..Default::default() }, None);
        until("the cluster to form", async || {
            bus = Bus::connect(&connection).await.inspect_err(|error| println!("{error}")).ok();
            bus.is_some()
        })
        .await;
        bus.unwrap()
    }

    pub async fn torment(&mut self, mut rng: Rng, faults: &Faults) -> ! {
        for round in 0.. {
            let is_first_turn = round < 3;
            sleep(Duration::from_secs(if is_first_turn { 4 } else { rng.u64(20..40) })).await;
            let stream = if is_first_turn { STREAMS[0] } else { rng.choice(STREAMS).unwrap() };
            let leader =
                self.cluster_of(stream).await.and_then(|it| it.leader?.parse::<usize>().ok());
            let Some(leader) = leader else { continue };
            let fault = ["stream leader killed", "node cut off", "leader's disk full"][round % 3];
            let suffer = async {
                let process = &mut self.nodes[leader].process;
                match round % 3 {
                    0 => {
                        process.kill().await.unwrap();
                        sleep(Duration::from_secs(rng.u64(2..10))).await;
                    }
                    1 => {
                        self.cut.send_replace(Some(leader));
                        sleep(Duration::from_secs(rng.u64(8..20))).await;
                    }
                    _ => {
                        refuse_writes(process);
                        sleep(Duration::from_secs(rng.u64(2..10))).await;
                        // As its operator would, once there is room again.
                        process.kill().await.unwrap();
                    }
                }
                self.mend().await;
            };
            faults.outage(fault, suffer).await;
        }
        unreachable!()
    }

    /// Returns once every stream has three current copies again.
    pub async fn mend(&mut self) {
        self.cut.send_replace(None);
        for Node { process, command, .. } in &mut self.nodes {
            if process.try_wait().unwrap().is_some() {
                *process = command.spawn().unwrap();
            }
        }
        for stream in STREAMS {
            let is_whole = |cluster: ClusterInfo| {
                cluster.leader.is_some()
                    && cluster.replicas.iter().filter(|it| it.current).count() == 2
            };
            until(stream, async || self.cluster_of(stream).await.is_some_and(is_whole)).await;
        }
    }

    async fn cluster_of(&self, stream: &str) -> Option<ClusterInfo> {
        let stream =
            async_nats::jetstream::new(self.client.clone()).get_stream(stream).await.ok()?;
        stream.cached_info().cluster.clone()
    }
}

impl Node {
    fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }
}

/// A limit of zero on the size of files fails each write, and needs no file system of its own.
fn refuse_writes(process: &Child) {
    let none = Rlimit { current: Some(0), maximum: Some(0) };
    prlimit(Pid::from_raw(process.id().unwrap() as i32), Resource::Fsize, none).unwrap();
}

/// A file in the folder that `CHAOS_LOGS` names, if it names one.
pub fn log(name: &str) -> Stdio {
    std::env::var_os("CHAOS_LOGS").map_or_else(Stdio::null, |folder| {
        let file = PathBuf::from(folder).join(format!("{name}.log"));
        std::fs::File::options().create(true).append(true).open(file).unwrap().into()
    })
}
