//! Health checks, and the shipped dashboards and alerts against a real Prometheus.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::search::web::Web;
use crate::support::script::competent;
use crate::support::{Cluster, ROLES, disputed, free_port, in_repository, until};

const MISSING: &str =
    "prometheus and promtool must be on PATH; scripts/get-prometheus fetches them";

/// The whole reply; empty if nothing listens.
pub async fn get(port: u16, path: &str) -> String {
    let mut reply = String::new();
    if let Ok(mut socket) = tokio::net::TcpStream::connect(("127.0.0.1", port)).await {
        socket.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
        socket.read_to_string(&mut reply).await.unwrap();
    }
    reply
}

async fn promtool(arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new("promtool");
    let output =
        command.args(arguments).current_dir(in_repository("grafana/prometheus")).output().await;
    let output = output.expect(MISSING);
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(text) } else { Err(text) }
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

/// The metrics that a text names, without a histogram's suffixes.
fn names_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '_');
    let names =
        words.filter(|word| word.starts_with("briefwire_") && word.len() > "briefwire_".len());
    names
        .map(|it| {
            ["_bucket", "_sum", "_count"]
                .into_iter()
                .find_map(|end| it.strip_suffix(end))
                .unwrap_or(it)
        })
        .collect()
}

fn series_in(metrics: &str) -> BTreeSet<String> {
    let samples = metrics.lines().filter(|line| line.starts_with("briefwire_"));
    samples.map(|line| line.rsplit_once(' ').unwrap().0.to_owned()).collect()
}

fn dashboard_queries() -> Vec<String> {
    let mut queries = Vec::new();
    for file in std::fs::read_dir(in_repository("grafana/dashboards")).unwrap() {
        let dashboard: Value =
            serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let mut cells = BTreeSet::new();
        for panel in dashboard["panels"].as_array().unwrap() {
            let [x, y, w, h] =
                ["x", "y", "w", "h"].map(|key| panel["gridPos"][key].as_u64().unwrap());
            let mut own = (x..x + w).flat_map(|x| (y..y + h).map(move |y| (x, y)));
            let fits = x + w <= 24 && own.all(|cell| cells.insert(cell));
            assert!(fits, "{} overlaps", panel["title"]);
            let source = format!("uid: {}", panel["datasource"]["uid"].as_str().unwrap());
            assert!(read("grafana/provisioning/datasources/prometheus.yml").contains(&source));
            let targets = panel["targets"].as_array().unwrap().iter();
            queries.extend(targets.map(|target| target["expr"].as_str().unwrap().to_owned()));
        }
    }
    queries
}

#[tokio::test]
async fn a_worker_is_alive_and_not_ready_while_its_broker_is_away() {
    let (mut cluster, port) = (Cluster::new().await, free_port());
    let _analyst = cluster.role("analyst", &["--metrics", &format!("127.0.0.1:{port}")]).await;
    assert!(get(port, "/readyz").await.starts_with("HTTP/1.0 200"));

    cluster.server.kill().await.unwrap();

    assert!(get(port, "/readyz").await.starts_with("HTTP/1.0 503"));
    assert!(get(port, "/healthz").await.starts_with("HTTP/1.0 200"));
}

#[tokio::test]
async fn prometheus_answers_every_dashboard_query_after_real_runs() {
    let (mut cluster, model) = Cluster::with_model(competent).await;
    Web::start(&mut cluster.home).await;
    cluster.home.write("prices.toml", r#""openai/*" = { input = 1, output = 10 }"#);
    cluster.home.set("BRIEFWIRE_PRICES", "prices.toml");
    let (ports, mut workers, mut targets) = (ROLES.map(|_| free_port()), Vec::new(), Vec::new());
    for (role, address) in ROLES.into_iter().zip(ports.map(|port| format!("127.0.0.1:{port}"))) {
        workers.push(cluster.role(role, &["--metrics", &address]).await);
        targets.push(json!({"targets": [address], "labels": {"role": role}}));
    }
    let scrape =
        json!({"job_name": "briefwire", "scrape_interval": "1s", "static_configs": targets});
    cluster.home.write("prometheus.yml", json!({"scrape_configs": [scrape]}).to_string());
    let address = format!("127.0.0.1:{}", free_port());
    let mut prometheus = Command::new("prometheus");
    prometheus.args([
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        "--web.listen-address",
        &address,
    ]);
    let _prometheus = prometheus
        .current_dir(cluster.home.path(""))
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .expect(MISSING);
    let values = async |query: &str| -> Result<Vec<f64>, String> {
        let query = query.replace("$__rate_interval", "5m").replace("$__range", "5m");
        let answer =
            promtool(&["query", "instant", "-o", "json", &format!("http://{address}"), &query])
                .await?;
        let samples: Vec<Value> = serde_json::from_str(&answer).unwrap();
        Ok(samples.iter().map(|it| it["value"][1].as_str().unwrap().parse().unwrap()).collect())
    };
    let reaches = async |query: &str, value: f64| {
        until(query, async || values(query).await == Ok(vec![value])).await;
    };
    let all_metrics =
        async || futures::future::join_all(ports.map(|it| get(it, "/metrics"))).await.concat();
    reaches("sum(up)", 6.0).await;
    let at_start = all_metrics().await;

    for _ in 0..2 {
        cluster.home.brief(&[]).await.exits(0);
    }
    disputed::start_with(&cluster.home, &["--model", "none"]).await;
    cluster.publish("briefwire.task.analyst.team", "garbage").await;

    let calls = model.calls("").len() as f64;
    reaches(r#"sum(briefwire_runs_total{status=~"delivered.*"})"#, 2.0).await;
    reaches(r#"sum(briefwire_provider_requests_total{service="openai"})"#, calls).await;
    reaches("sum(briefwire_cost_microdollars_total)", calls * 200.0).await;
    reaches(r#"briefwire_open_escalations{reason="material_conflict"}"#, 1.0).await;
    reaches("briefwire_kept_dead_letters", 1.0).await;
    let queries = dashboard_queries();
    for query in &queries {
        let found = values(query).await.unwrap();
        assert!(found.iter().any(|value| value.is_finite()), "{query} gave {found:?}");
    }
    assert_eq!(series_in(&all_metrics().await), series_in(&at_start), "a series came late");
    let (alerts, docs) = (read("grafana/prometheus/alerts.yml"), read("docs/reference/metrics.md"));
    assert!(queries.len() > 30 && names_in(&alerts).is_subset(&names_in(&at_start)));
    assert_eq!(names_in(&docs), names_in(&at_start));

    cluster.home.run(&["resolve", disputed::RUN, "abort"]).await.exits(0);
    reaches("sum(briefwire_open_escalations)", 0.0).await;
}

#[tokio::test]
async fn prometheus_takes_the_alerts_and_each_has_a_test_and_a_runbook_entry() {
    promtool(&["check", "config", "prometheus.yml"]).await.unwrap();
    promtool(&["test", "rules", "alerts.test.yml"]).await.unwrap();
    let (tests, runbook) =
        (read("grafana/prometheus/alerts.test.yml"), read("docs/guides/runbook.md"));
    let alerts = read("grafana/prometheus/alerts.yml");
    let names: Vec<&str> =
        alerts.lines().filter_map(|it| it.trim().strip_prefix("- alert: ")).collect();
    assert_eq!(names, runbook.lines().filter_map(|it| it.strip_prefix("## ")).collect::<Vec<_>>());
    assert!(names.iter().all(|name| tests.contains(&format!("alertname: {name}\n"))));
}
