//! Every process is killed, the broker too. Calls are counted at the services, not in the product.

use std::collections::BTreeSet;
use std::process::Stdio;

use briefwire_strategy::types::{InterviewDomain, Study};
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::world::World;
use super::{QUESTION, bundle, strategist};
use crate::support::{
    Cluster, Home, ModelServer, Process, ROLES, RUN, example_request, free_port, until,
};

struct Fleet {
    server: Child,
    roles: Vec<Process>,
}

impl Fleet {
    async fn start(home: &Home, port: u16) -> Self {
        let mut server = Command::new(&home.nats_server);
        server.arg("-c").arg(home.path("server.conf")).stderr(Stdio::null()).kill_on_drop(true);
        let server = server.spawn().unwrap();
        until("the broker", async || {
            async_nats::connect(format!("127.0.0.1:{port}")).await.is_ok()
        })
        .await;
        let programs = ROLES.map(|role| format!("briefwire-{role}"));
        let roles = join_all(programs.iter().map(|program| home.start(program, &[]))).await;
        Self { server, roles }
    }

    async fn kill(mut self) {
        join_all(self.roles.into_iter().map(Process::kill)).await;
        self.server.kill().await.unwrap();
    }
}

async fn status(home: &Home) -> Value {
    serde_json::from_str(&home.run(&["status", "s", "--json"]).await.stdout).unwrap_or_default()
}

#[tokio::test]
async fn killing_everything_in_the_interview_and_in_research_loses_no_answer_and_starts_nothing_twice()
 {
    let (mut home, port) = (Home::new().await, free_port());
    let model = ModelServer::start(&mut home, strategist::competent).await;
    let world = World::start(&mut home, |_| None).await;
    world.let_research_end(false);
    home.set("BRIEFWIRE_NATS_URL", &format!("nats://127.0.0.1:{port}"));
    home.set("BRIEFWIRE_DEEP_RESEARCH", "gemini");
    let store = home.path("store");
    let config = format!(
        "listen: 127.0.0.1:{port}\njetstream {{ store_dir: {store:?}, sync_interval: always }}"
    );
    home.write("server.conf", config);
    let documents = example_request()["documents"].take();
    let request = json!({"request_id": "s", "company_name": "Dunmarrick", "question": QUESTION, "documents": documents, "generate_slides": false});
    home.write("request.json", request.to_string());

    let fleet = Fleet::start(&home, port).await;
    home.run(&["submit", "request.json"]).await.exits(0);
    until("the interview", async || status(&home).await["status"] == "waiting").await;
    home.run(&["answer", "s", "advantages.moat=The first answer came before the first crash."])
        .await
        .exits(0);
    let read = model.calls("DocumentReadingReply").len();
    fleet.kill().await;

    let fleet = Fleet::start(&home, port).await;
    let open = status(&home).await["escalation"]["questions"].to_string();
    assert!(open.contains("jtbd.hired_for") && !open.contains("advantages.moat"));
    home.run(&[
        "answer",
        "s",
        "jtbd.hired_for=The second answer came between the two crashes.",
        "--finish",
    ])
    .await
    .exits(0);
    let polled = || BTreeSet::from_iter(world.polls());
    until("each research to be polled", async || polled().len() == 4).await;
    fleet.kill().await;

    let polls = world.polls().len();
    let _fleet = Fleet::start(&home, port).await;
    until("polling to resume", async || world.polls().len() > polls).await;
    world.let_research_end(true);
    home.run(&["follow", "s"]).await.exits(0);
    home.run(&["export", "s", "--out", "out"]).await.exits(0);

    let analysis = bundle(&home).await.analysis;
    for (domain, words) in
        [(InterviewDomain::Advantages, "first crash"), (InterviewDomain::Jtbd, "two crashes")]
    {
        let first = &analysis.interview.user_context[&domain].raw_responses[0];
        assert!(first.response.text().unwrap().contains(words));
    }
    assert_eq!((world.requests("/interactions").len(), polled().len()), (4, 4));
    assert_eq!(analysis.research_cache[&Study::IndustryTrends].leads.len(), 4);
    assert_eq!(
        (model.calls("DocumentReadingReply").len(), model.calls("InterviewReadingReply").len()),
        (read, 1)
    );
}

#[tokio::test]
async fn research_that_no_worker_has_in_hand_is_cancelled_with_its_run() {
    let (mut cluster, _) = Cluster::with_model(strategist::competent).await;
    let world = World::start(&mut cluster.home, |_| None).await;
    world.let_research_end(false);
    cluster.home.set("BRIEFWIRE_DEEP_RESEARCH", "gemini");
    let (_others, analyst) =
        (cluster.roles_but("analyst").await, cluster.role("analyst", &[]).await);
    let mut request = example_request();
    request.as_object_mut().unwrap().remove("our_company");
    request["question"] = QUESTION.into();
    cluster.publish("briefwire.request.strategy", request).await;
    let polled = || BTreeSet::from_iter(world.polls());
    until("each research to be polled", async || polled().len() == 4).await;
    analyst.kill().await;
    cluster.home.run(&["cancel", RUN]).await.exits(0);

    let _analyst = cluster.role("analyst", &[]).await;
    cluster.idle().await;
    assert_eq!(world.requests("/cancel").len(), 4);
}
