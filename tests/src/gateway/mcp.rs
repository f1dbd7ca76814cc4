//! `briefwire mcp`, with the official SDK's client.

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use rmcp::transport::TokioChildProcess;
use serde_json::{Value, json};

use crate::support::{Home, disputed, soon};

#[tokio::test]
async fn a_client_starts_a_brief_settles_its_dispute_reads_it_and_searches_its_evidence() {
    let home = Home::new().await;
    let server = TokioChildProcess::new(home.command("briefwire", &["mcp"])).unwrap();
    let client = soon("a session", ().serve(server)).await.unwrap();
    assert_eq!(client.list_all_tools().await.unwrap().len(), 10);
    let call = async |tool: &'static str, arguments: Value| {
        let request =
            CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = soon(tool, client.call_tool(request)).await.unwrap();
        let text = result.content[0].as_text().unwrap().text.clone();
        if result.is_error == Some(true) { Err(text) } else { Ok(text) }
    };
    let run = json!({"run_id": disputed::RUN});
    let settled = async || loop {
        let status: Value =
            serde_json::from_str(&call("follow_run", run.clone()).await.unwrap()).unwrap();
        if status["status"] != "running" {
            break status;
        }
    };

    assert!(call("start_run", json!({})).await.unwrap_err().contains("company_name"));
    assert!(call("start_run", disputed::request()).await.unwrap().contains("started"));
    assert!(settled().await["waits_for"]["choices"][1].to_string().contains("$48.2 million"));
    assert!(call("get_result", run.clone()).await.is_err());
    call("resolve_escalation", json!({"run_id": disputed::RUN, "action": "choose", "choice": 2}))
        .await
        .unwrap();
    assert!(settled().await["status"].as_str().unwrap().starts_with("delivered"));

    let brief = call("get_result", run.clone()).await.unwrap();
    assert!(
        brief.starts_with("# Tarnwick")
            && brief.contains("$48.2 million")
            && brief.contains("\n[1] "),
        "{brief}"
    );
    let found = call("search_evidence", json!({"run_id": disputed::RUN, "query": "headquartered"}))
        .await
        .unwrap();
    assert!(found.contains("Tarnwick is headquartered in Leeds, England"), "{found}");
    let question = json!({"question": "Where is it headquartered?", "from_runs": [disputed::RUN]});
    let answer = call("ask", question).await.unwrap();
    assert!(answer.contains("Leeds, England") && answer.contains("To follow it up"), "{answer}");
    assert!(call("list_runs", json!({"query": "tarn"})).await.unwrap().contains(disputed::RUN));
    client.cancel().await.unwrap();
    home.run(&["export", disputed::RUN, "--out", "out"]).await.exits(0);
    home.run(&["verify", "out"]).await.exits(0);
}
