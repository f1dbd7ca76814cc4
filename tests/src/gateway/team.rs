//! Several users at work on one brief.

use serde_json::{Value, json};

use super::{Caller, Gateway};
use crate::support::{Cluster, ROLES, example_request, items};

const COMPANY: &str = "/companies/dunmarrick";

async fn reaches(caller: &Caller, run: &str) -> bool {
    let parts =
        ["", "/events", "/timeline", "/versions", "/artifacts/brief.md", "/evidence?q=price"];
    let compared = format!("{run}/changes?since={}", run.trim_start_matches("/runs/"));
    let mut statuses = Vec::new();
    for path in
        parts.map(|it| format!("{run}{it}")).into_iter().chain([compared, COMPANY.to_owned()])
    {
        statuses.push(caller.get(&path).await.status);
    }
    for list in ["/runs", "/runs?q=dunmarrick", "/companies", "/search?q=technicians"] {
        statuses.push(if caller.get(list).await.text.contains("Dunmarrick") { 200 } else { 404 });
    }
    let id = run.trim_start_matches("/runs/");
    for (tool, arguments) in [
        ("get_result", json!({"run_id": id})),
        ("follow_run", json!({"run_id": id, "wait_seconds": 0})),
        ("search_evidence", json!({"run_id": id, "query": "revenue"})),
        ("search_library", json!({"query": "technicians"})),
        ("list_runs", json!({})),
    ] {
        statuses.push(if caller.tool(tool, arguments).await.contains("Dunmarrick") {
            200
        } else {
            404
        });
    }
    statuses.dedup();
    assert!(matches!(statuses[..], [200] | [404]), "{statuses:?}");
    statuses == [200]
}

fn share(what: &Value, with: Value, access: &str) -> Value {
    json!({"what": what, "with": with, "access": access})
}

#[tokio::test]
async fn a_run_is_private_until_it_is_shared_and_again_afterwards() {
    let cluster = Cluster::new().await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &["--auth", "tokens"]).await;
    let (ana, bo, cy) = (
        gateway.user(home, "ana").await,
        gateway.user(home, "bo").await,
        gateway.user(home, "cy").await,
    );
    let run = ana.submit("/briefs", &example_request()).await;
    let (what, edits) = (json!({"run": ana.settled(&run).await["run_id"]}), format!("{run}/edits"));
    assert!(reaches(&ana, &run).await && !reaches(&bo, &run).await);
    ana.post("/shares", &share(&what, json!({"user": "nobody"}), "read"))
        .await
        .says("nobody is called");
    bo.post("/shares", &share(&what, json!({"user": "bo"}), "edit")).await.has_status(404);

    ana.post("/shares", &share(&what, json!({"user": "bo"}), "read")).await.has_status(200);
    assert!(reaches(&bo, &run).await && !reaches(&cy, &run).await);
    bo.post(&edits, &json!({"action": "comment", "text": "Check the price."}))
        .await
        .has_status(200);
    bo.post(&edits, &json!({"action": "sign_off"})).await.refuses(403, "to read");
    bo.post(&format!("{run}/cancel"), &json!({})).await.has_status(403);
    bo.post("/shares", &share(&what, json!({"user": "cy"}), "read"))
        .await
        .refuses(403, "not yours");
    cy.post(&edits, &json!({"action": "comment", "text": "Hello."})).await.has_status(404);

    ana.post("/shares", &share(&what, json!({"user": "bo"}), "edit")).await.has_status(200);
    let [one, other] =
        ["Ana's words.", "Bo's words."].map(|text| json!({"action": "remark", "text": text}));
    tokio::join!(ana.post(&edits, &one), bo.post(&edits, &other));
    let history = ana.get(&format!("{run}/versions")).await.json();
    let newest = format!("/runs/{}", items(&history["versions"])[2]["run_id"].as_str().unwrap());
    assert_eq!(bo.settled(&newest).await["owner"], "ana");
    bo.get(&format!("{newest}/artifacts/brief.md")).await.says("Ana's words").says("Bo's words");
    assert_eq!(history["comments"][0]["by"], "bo");

    let question = json!({"question": "How long is the contract?", "from_runs": [what["run"]]});
    cy.post("/answers", &question).await.refuses(422, "there is no run");
    assert!(cy.tool("ask", question.clone()).await.contains("there is no run"));
    let asked = bo.submit("/answers", &question).await;
    bo.settled(&asked).await;
    bo.get(&format!("{asked}/artifacts/answer.md")).await.says("12-month contract");

    ana.post("/shares", &share(&what, json!({"user": "bo"}), "none")).await.has_status(200);
    bo.get(&format!("{asked}/artifacts/sources/s1.txt")).await.has_status(404);
    assert!(!reaches(&bo, &run).await && !reaches(&bo, &newest).await);
    home.run(&["team", "sales", "--add", "bo"]).await.exits(0);
    ana.post(
        "/shares",
        &share(&json!({"company": "dunmarrick"}), json!({"team": "sales"}), "read"),
    )
    .await
    .has_status(200);
    assert!(reaches(&bo, &newest).await && !reaches(&cy, &newest).await);
    home.run(&["team", "sales", "--remove", "bo"]).await.exits(0);
    assert!(!reaches(&bo, &newest).await);
}

#[tokio::test]
async fn a_shared_watchlist_is_read_by_its_readers_and_changed_by_its_editors() {
    let cluster = Cluster::new().await;
    let gateway = Gateway::start(&cluster.home, &["--auth", "tokens"]).await;
    let (ana, bo) =
        (gateway.user(&cluster.home, "ana").await, gateway.user(&cluster.home, "bo").await);
    let watch = ana.post("/watchlist", &json!({"company_name": "Dunmarrick"})).await.json();
    let entry = format!("/watchlist/{}", watch["id"].as_str().unwrap());
    for (access, seen, status) in [("none", 0, 404), ("read", 1, 403), ("edit", 1, 204)] {
        ana.post("/shares", &share(&json!("watchlist"), json!({"user": "bo"}), access))
            .await
            .has_status(200);
        assert_eq!(items(&bo.get("/watchlist").await.json()).len(), seen);
        super::Got::from(bo.api(reqwest::Method::DELETE, &entry)).await.has_status(status);
    }
}

#[tokio::test]
async fn a_company_counts_each_report_once_and_not_after_it_is_deleted() {
    let cluster = Cluster::new().await;
    let (home, _roles) = (&cluster.home, cluster.roles(ROLES).await);
    let gateway = Gateway::start(home, &[]).await;
    let (ana, bo) = (gateway.user(home, "ana").await, gateway.user(home, "bo").await);
    let listed = async |caller: &Caller| {
        let company = caller.get("/companies").await.json()[0].clone();
        let versions =
            Vec::from_iter(items(&company["reports"]).iter().map(|it| it["version"].clone()));
        json!([company["report_count"], versions])
    };
    let mut runs = Vec::new();
    for id in ["first", "second"] {
        let mut request = example_request();
        request["request_id"] = id.into();
        runs.push(ana.submit("/briefs", &request).await);
        ana.settled(runs.last().unwrap()).await;
    }
    let remark = json!({"action": "remark", "text": "We met them in May."});
    let version = ana.post(&format!("{}/edits", runs[0]), &remark).await.json();
    ana.settled(&format!("/runs/{}", version["run_id"].as_str().unwrap())).await;
    let first = json!({"run": runs[0].trim_start_matches("/runs/")});
    ana.post("/shares", &share(&first, json!({"user": "bo"}), "read")).await.has_status(200);
    assert_eq!([listed(&ana).await, listed(&bo).await], [json!([2, [1, 2]]), json!([1, [2]])]);

    home.run(&["delete", runs[1].trim_start_matches("/runs/")]).await.exits(0);
    assert_eq!(listed(&ana).await, json!([1, [2]]));
}
