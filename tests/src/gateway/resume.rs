//! A run that pauses or fails, as the API and the console show and resume it.

use serde_json::json;

use super::Gateway;
use crate::support::fickle::{Fickle, Workflow};
use crate::support::{Cluster, ROLES, until};

#[tokio::test]
async fn the_same_request_or_the_consoles_button_resumes_a_failed_run() {
    let mut cluster = Cluster::new().await;
    let model = Fickle::start(&mut cluster.home, Workflow::Decision).await;
    let _workers = cluster.roles(ROLES).await;
    let gateway = Gateway::start(&cluster.home, &["--auth", "tokens"]).await;
    let ana = gateway.user(&cluster.home, "ana").await;
    let request = json!({"question": "Should we build or buy?", "request_id": "d", "on_escalation": "proceed"});
    model.go_down(401, 0);
    let run = ana.submit("/decisions", &request).await;
    assert_eq!(ana.settled(&run).await["status"], "failed");

    assert_eq!(ana.submit("/decisions", &request).await, run);
    assert_eq!(ana.settled(&run).await["done"]["resumptions"], 1);

    model.go_down(503, 0);
    let console = ana.sign_in().await;
    console.get(&run).await.says(">Resume<");
    console.post(&format!("{run}/resolve"), &[("action", "retry")]).await.has_status(303);
    until("the pause", async || console.get(&run).await.text.contains("Paused.")).await;
    model.come_back();
    assert!(ana.settled(&run).await["status"].as_str().unwrap().starts_with("delivered"));
    ana.post("/decisions", &request).await.has_status(200);
}
