//! A power cut, which takes all that a lone server has not flushed.

use std::collections::BTreeSet;
use std::process::Stdio;

use briefwire_engine::Command;

use crate::support::script::competent;
use crate::support::{Cluster, RUN, example_request, until};

impl Cluster {
    /// Its queues of orders and of outputs come back empty, and their consumers as they were.
    async fn cut_the_power(&mut self) {
        let port = self.client.server_info().port.to_string();
        self.server.kill().await.unwrap();
        for stream in ["BRIEFWIRE_TASKS", "BRIEFWIRE_OUTPUTS"] {
            let messages = self.home.path(format!("store/jetstream/$G/streams/{stream}/msgs"));
            std::fs::remove_dir_all(&messages).unwrap();
            std::fs::create_dir(&messages).unwrap();
        }
        let mut server = tokio::process::Command::new(&self.home.nats_server);
        server.args(["-js", "-a", "127.0.0.1", "-p", &port, "-sd"]).arg(self.home.path("store"));
        self.server = server.stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
        let stream = async || self.jetstream().get_stream("BRIEFWIRE_TASKS").await.is_ok();
        until("the broker to be back", stream).await;
    }
}

#[tokio::test]
async fn lost_orders_and_outputs_are_made_again_without_an_attempt_or_a_call_more() {
    let (mut cluster, model) = Cluster::with_model(competent).await;
    let (orchestrator, _researcher) =
        (cluster.role("orchestrator", &[]).await, cluster.role("researcher", &[]).await);
    cluster.request(example_request()).await;
    until("the analysts' orders", async || cluster.log(RUN).await.len() == 2).await;
    until("them to be stored", async || cluster.stored("BRIEFWIRE_TASKS").await == 5).await;

    // An orchestrator that stays up finds the orders gone.
    cluster.cut_the_power().await;
    until("the orders again", async || cluster.stored("BRIEFWIRE_TASKS").await == 5).await;
    orchestrator.stop().await;
    let _analyst = cluster.role("analyst", &[]).await;
    until("five outputs", async || cluster.stored("BRIEFWIRE_OUTPUTS").await == 5).await;
    let calls = model.calls("Findings").len();

    // One that starts finds the outputs gone.
    cluster.cut_the_power().await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    until("the analyses to be logged", async || cluster.log(RUN).await.len() == 7).await;
    assert!(calls >= 5);
    assert_eq!(model.calls("Findings").len(), calls);
    let commands = cluster.log(RUN).await.into_iter().flat_map(|entry| entry.commands);
    let attempts = commands.filter_map(|it| match it {
        Command::Assign(order) => Some(order.attempt),
        _ => None,
    });
    assert_eq!(BTreeSet::from_iter(attempts), [1].into());
}

#[tokio::test]
async fn an_order_that_a_restart_has_kept_is_not_sent_again() {
    let cluster = Cluster::new().await;
    let orchestrator = cluster.role("orchestrator", &[]).await;
    cluster.request(example_request()).await;
    until("the order", async || cluster.stored("BRIEFWIRE_TASKS").await == 1).await;
    cluster.request(serde_json::json!({"company_name": "Zelkova", "request_id": "zz"})).await;
    until("another", async || cluster.stored("BRIEFWIRE_TASKS").await == 2).await;
    orchestrator.stop().await;
    // The broker would drop a recent repeat by itself.
    let mut config = cluster.stream("BRIEFWIRE_TASKS").await.cached_info().config.clone();
    config.duplicate_window = std::time::Duration::from_millis(100);
    cluster.jetstream().update_stream(config).await.unwrap();
    cluster.stream("BRIEFWIRE_TASKS").await.delete_message(2).await.unwrap();
    tokio::time::sleep(std::time::Duration::from_millis(500)).await;

    let mut orders = cluster.listen("briefwire.task.>").await;
    let _orchestrator = cluster.role("orchestrator", &[]).await;
    // Runs are looked at in the order of their ids.
    assert_eq!(orders.next().await["run_id"], "zz");
}
