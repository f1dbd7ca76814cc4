//! `/api/v1`, as a program uses it.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Caller, Gateway, Got};
use crate::support::{Cluster, Home, ROLES, disputed, example_request, items, until};

#[tokio::test]
async fn up_serves_a_brief_from_an_upload_to_its_files_and_a_key_starts_one_run() {
    let home = Home::new().await;
    let up = home.start("briefwire", &["up", "--http", "127.0.0.1:0"]).await;
    let token = home.read(super::sign_in::TOKEN_FILE);
    let caller = Caller::at(up.ready.rsplit(' ').next().unwrap(), token.trim());
    let mut request = example_request();
    let text = "Dunmarrick opened an office in Tallinn in March 2026.";
    let upload = caller.upload(text).await;
    request["documents"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "note.txt", "upload": upload}));
    let submit = async |request: &Value| {
        let post = caller.api(Method::POST, "/briefs").header("Idempotency-Key", "k1");
        Got::from(post.body(request.to_string())).await
    };
    assert_eq!(submit(&request).await.has_status(201).header("location"), "/api/v1/runs/k1");
    assert_eq!(
        submit(&request).await.has_status(200).json(),
        json!({"run_id": "k1", "admission": "existing"})
    );
    request["ticker"] = "DUN".into();
    submit(&request).await.refuses(409, "a different request");
    assert_eq!(caller.settled("/runs/k1").await["status"], "delivered");

    home.run(&["export", "k1", "--out", "out"]).await.exits(0);
    for artifact in items(&caller.get("/runs/k1/artifacts").await.has_status(200).json()) {
        let name = artifact["name"].as_str().unwrap();
        let response =
            caller.api(Method::GET, &format!("/runs/k1/artifacts/{name}")).send().await.unwrap();
        assert!(
            response.bytes().await.unwrap() == std::fs::read(home.path("out").join(name)).unwrap(),
            "{name}"
        );
    }
    caller.get("/runs/k1/artifacts/brief.md").await.says("Dunmarrick");
    let html = caller.get("/runs/k1/artifacts/brief.html").await;
    assert!(html.header("content-security-policy").starts_with("sandbox"));
    caller.get("/runs/k1/artifacts/..%2F..%2Fetc").await.refuses(404, "file");
    caller.get("/runs/k1/evidence?q=Tallinn").await.has_status(200).says(text);
    assert_eq!(caller.get("/runs").await.json()["items"].as_array().unwrap().len(), 1);
    up.stop().await;
}

#[tokio::test]
async fn events_resume_at_another_replica_with_none_lost_or_repeated() {
    let cluster = Cluster::new().await;
    let _roles = cluster.roles(ROLES).await;
    let (mut first, second) =
        (Gateway::open(&cluster.home).await, Gateway::open(&cluster.home).await);
    let run = first.caller("").submit("/briefs", &disputed::request()).await;
    let (mut events, mut moments) = (first.caller("").events(&run, None).await, Vec::new());
    let mut last = None;
    loop {
        let event = events.next().await.unwrap();
        if event.data["status"] == "waiting" {
            break;
        } else if event.name == "moment" {
            last = event.id;
            moments.push(event.data);
        }
    }
    first.kill().await;

    let caller = second.caller("");
    assert_eq!(caller.get("/escalations").await.json()["items"][0]["run_id"], disputed::RUN);
    let resolutions = format!("{run}/resolutions");
    caller
        .post(&resolutions, &json!({"action": "choose", "choice": 9}))
        .await
        .refuses(422, "takes one of");
    caller
        .post(&format!("{run}/answers"), &json!({"finish": true}))
        .await
        .refuses(409, "no open question");
    caller.post(&resolutions, &json!({"action": "choose", "choice": 1})).await.has_status(202);
    let (mut events, mut name) = (caller.events(&run, last).await, String::new());
    while let Some(event) = events.next().await {
        moments.extend(event.id.map(|_| event.data));
        name = event.name;
    }
    assert_eq!(name, "done");
    assert_eq!(json!(moments), caller.get(&format!("{run}/timeline")).await.json()["moments"]);
    caller.post(&resolutions, &json!({"action": "abort"})).await.refuses(409, "no longer waits");
    assert_eq!(caller.get("/escalations").await.json()["items"], json!([]));
}

#[tokio::test]
async fn a_request_waits_for_an_orchestrator_and_lists_are_paged_and_searched() {
    let cluster = Cluster::new().await;
    let gateway = Gateway::open(&cluster.home).await;
    let caller = gateway.caller("");
    let request = |name: &str| json!({"company_name": name, "request_id": name, "documents": [{"name": "a.txt", "text": "It sells."}]});
    assert_eq!(
        caller.post("/briefs", &request("alder")).await.has_status(202).json()["admission"],
        "queued"
    );
    caller.get("/runs/alder").await.has_status(202);
    caller.page("/runs/alder").await.has_status(200).says("waits for an orchestrator");

    caller.get("/runs/alder/events").await.refuses(503, "waits for an orchestrator");
    let doomed = json!({"question": "Should we move?", "request_id": "doomed"});
    caller.post("/decisions", &doomed).await.has_status(202);

    let _orchestrator = cluster.role("orchestrator", &[]).await;
    until("the refusal", async || caller.get("/runs/doomed").await.status != 202).await;
    caller.get("/runs/doomed").await.refuses(422, "needs a model");
    for name in ["birch", "cedar"] {
        caller.submit("/briefs", &request(name)).await;
    }
    let ids = |page: &Value| {
        Value::from_iter(page["items"].as_array().unwrap().iter().map(|it| it["run_id"].clone()))
    };
    let page = caller.get("/runs?limit=2").await.json();
    caller.submit("/briefs", &request("elm")).await;
    let rest = caller.get(&format!("/runs?limit=2&cursor={}", page["next"])).await.json();
    assert_eq!(
        (ids(&page), ids(&rest), &rest["next"]),
        (json!(["cedar", "birch"]), json!(["alder"]), &Value::Null)
    );
    assert_eq!(ids(&caller.get("/runs?q=BIR").await.json()), json!(["birch"]));
    assert_eq!(ids(&caller.get("/runs?workflow=decision").await.json()), json!([]));
    caller.post("/runs/birch/cancel", &json!({})).await.has_status(202);
    assert_eq!(caller.settled("/runs/birch").await["status"], "cancelled");

    caller
        .post("/decisions", &json!({"question": "Should we move?"}))
        .await
        .refuses(422, "needs a model");
    let empty = caller.post("/briefs", &json!({"company_name": " "})).await.refuses(422, "empty");
    assert_eq!(empty.json()["field"], "company_name");
    caller.post("/briefs", &json!([])).await.refuses(400, "not a JSON object");
    caller.get("/runs?limit=0").await.refuses(422, "1 to 100");
    caller.get("/runs?limit=many").await.refuses(400, "limit");
    caller.get("/runs/birch/evidence?q=sells").await.refuses(409, "birch");
    caller.get("/nothing").await.refuses(404, "nothing at this address");
    caller.get("/briefs").await.refuses(405, "Allow");
}

#[tokio::test]
async fn without_its_broker_it_says_so_and_does_not_hang() {
    let mut cluster = Cluster::new().await;
    let gateway = Gateway::open(&cluster.home).await;
    cluster.server.kill().await.unwrap();
    let got = gateway.caller("").get("/runs").await.refuses(503, "again");
    assert_eq!(got.header("retry-after"), "5");
}

#[tokio::test]
async fn a_landscape_shows_which_of_its_briefs_waits_for_a_person() {
    let cluster = Cluster::new().await;
    let _roles = cluster.roles(ROLES).await;
    let gateway = Gateway::open(&cluster.home).await;
    let (caller, mut company) = (gateway.caller(""), disputed::request());
    company.as_object_mut().unwrap().remove("request_id");
    let run = caller.submit("/landscapes", &json!({"companies": [company, "Elm"]})).await;
    let mut events = caller.events(&run, None).await;
    while events.next().await.unwrap().data["agents"][0]["status"] != "paused" {}
    caller.page(&run).await.says("waits for you");
}
