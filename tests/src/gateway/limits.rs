//! Monthly budgets, storage quotas, and deleting a run.

use reqwest::Method;
use serde_json::json;

use super::{Gateway, Got};
use crate::support::{Cluster, ROLES, Reply, example_request, script};

#[tokio::test]
async fn runs_that_start_together_cannot_pass_a_monthly_budget_and_deleting_gives_nothing_back() {
    let (mut cluster, _) = Cluster::with_model(|asked| match script::competent(asked) {
        Reply::Json(reply) => Reply::Billed(reply, (1_000, 100)),
        other => other,
    })
    .await;
    cluster.home.write("prices.toml", r#""openai/*" = { input = 1, output = 4 }"#);
    cluster.home.set("BRIEFWIRE_PRICES", "prices.toml");
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let (ana, bo) = (gateway.user(home, "ana").await, gateway.user(home, "bo").await);
    home.run(&["users", "ana", "--monthly-budget", "$4"]).await.exits(0);
    let request = |id: &str| {
        let mut request = example_request();
        (request["request_id"], request["budget"]) = (id.into(), json!(4));
        request
    };
    let [one, other] = ["one", "other"].map(request);
    let both = tokio::join!(ana.post("/briefs", &one), ana.post("/briefs", &other));
    let (started, refused) = if both.0.status == 201 { both } else { (both.1, both.0) };
    refused.says("monthly budget of $4.00");
    let run = format!("/runs/{}", started.json()["run_id"].as_str().unwrap());
    let cost = ana.settled(&run).await["usage"]["cost_usd"].as_f64().unwrap();
    let spent = async || ana.get("/allowance").await.json()["spent_usd"].as_f64().unwrap();
    assert!(cost > 0.0 && (spent().await - cost).abs() < 1e-9);

    Got::from(bo.api(Method::DELETE, &run)).await.has_status(404);
    Got::from(ana.api(Method::DELETE, &run)).await.has_status(204);
    ana.get(&run).await.has_status(404);
    assert!((spent().await - cost).abs() < 1e-9);
    home.run(&["users", "ana", "--monthly-budget", &cost.to_string()]).await.exits(0);
    ana.post("/briefs", &request("third")).await.says("is spent");
    bo.submit("/briefs", &request("third")).await;
}

#[tokio::test]
async fn a_full_quota_refuses_more_until_a_run_is_deleted() {
    let cluster = Cluster::new().await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let ana = gateway.user(home, "ana").await;
    home.run(&["users", "--storage-quota", "100"]).await.refuses("such as 500MB");
    home.run(&["users", "--storage-quota", "0.2 mb"]).await.exits(0);
    let run = ana.submit("/briefs", &example_request()).await;
    ana.settled(&run).await;
    let more = json!({"company_name": "Alder", "documents": [{"name": "a.txt", "text": "Alder sells software."}]});
    ana.post("/briefs", &more).await.refuses(507, "storage quota of 0.2 MB");
    for (method, path) in
        [(Method::POST, "/uploads"), (Method::PUT, "/companies/alder/documents/a.txt")]
    {
        Got::from(ana.api(method, path).body("Alder sells software.")).await.has_status(507);
    }
    ana.sign_in().await.get("/companies").await.says("of 0.2 MB");
    Got::from(ana.api(Method::DELETE, &run)).await.has_status(204);
    ana.submit("/briefs", &more).await;
}
