//! Two fictional people who share briefs and correct them, through a gateway whose broker is failing.

use std::collections::BTreeSet;
use std::time::Duration;

use briefwire_bus::Bus;
use briefwire_domain::Field;
use briefwire_protocol::{Report, RunId};
use serde_json::{Value, json};

use super::requests;
use crate::gateway::{Caller, Gateway, Got, token};
use crate::support::{Home, items};

pub struct Team {
    _gateway: Gateway,
    owner: Caller,
    colleague: Caller,
}

/// As a careful client would, it asks again after a fault of the server's, and while the status is `not_yet`.
async fn answered(not_yet: u16, ask: impl AsyncFn() -> Got) -> Got {
    loop {
        let got = ask().await;
        if got.status < 500 && got.status != not_yet {
            return got;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

impl Team {
    pub async fn start(home: &Home) -> Self {
        let gateway = Gateway::start(home, &["--requests-per-minute", "100000"]).await;
        let owner = gateway.caller(&token(home, &["ana"]).await);
        Self { colleague: gateway.caller(&token(home, &["bo"]).await), owner, _gateway: gateway }
    }

    /// The colleague strikes a claim of a shared brief. Gives the run if it stays shared, as every other does.
    pub async fn review(&self, bus: &Bus, number: usize) -> Option<String> {
        let mut request = requests::company(number, "mere");
        (request["request_id"], request["model"]) = (json!(format!("t{number}")), json!("none"));
        request["on_escalation"] = json!("proceed");
        let run = run_in(answered(0, async || self.owner.post("/briefs", &request).await).await);
        let headcount = |brief: &Report| {
            brief
                .draft
                .facts
                .iter()
                .find(|it| it.field == Field::Employees)
                .map(|it| it.claim.clone())
        };
        let claim = headcount(&brief_of(bus, &run).await).unwrap();
        self.share(&run, "edit").await;
        // A node that is cut off answers from the past.
        let (edits, edit) =
            (format!("/runs/{run}/edits"), json!({"action": "reject", "claim": claim}));
        let version =
            run_in(answered(404, async || self.colleague.post(&edits, &edit).await).await);
        assert_eq!(
            headcount(&brief_of(bus, &version).await),
            None,
            "{version} lacks its correction"
        );
        if number.is_multiple_of(2) {
            return Some(run.to_string());
        }
        self.share(&run, "none").await;
        answered(200, async || self.colleague.get(&format!("/runs/{version}")).await)
            .await
            .has_status(404);
        None
    }

    async fn share(&self, run: &RunId, access: &str) {
        let share = json!({"what": {"run": run}, "with": {"user": "bo"}, "access": access});
        answered(0, async || self.owner.post("/shares", &share).await).await.has_status(200);
    }

    pub async fn shared_runs(&self) -> BTreeSet<String> {
        let shares = answered(0, async || self.owner.get("/shares").await).await.json();
        items(&shares)
            .iter()
            .map(|it: &Value| it["what"]["run"].as_str().unwrap().to_owned())
            .collect()
    }
}

fn run_in(got: Got) -> RunId {
    let reply = got.json();
    reply["run_id"].as_str().unwrap_or_else(|| panic!("{reply}")).parse().unwrap()
}

async fn brief_of(bus: &Bus, run: &RunId) -> Report {
    loop {
        if let Ok(Some(done)) = bus.result(run).await {
            let file = done.artifacts.iter().find(|it| it.name == "brief.json");
            if let Ok(brief) =
                bus.get_json(run, &file.unwrap_or_else(|| panic!("{done:?}")).blob).await
            {
                return brief;
            }
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
