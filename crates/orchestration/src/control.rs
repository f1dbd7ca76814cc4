//! Reading what a person sent.

use briefwire_bus::{Incoming, Refusal};
use briefwire_client::{index, removal};
use briefwire_engine::Event;
use briefwire_protocol::{Answers, Decision, RunId};
use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::Orchestrator;

impl Orchestrator {
    /// Takes a decision on an escalation, or the word to resume a run that has failed.
    pub(crate) async fn resolve(&self, id: &RunId, message: &Incoming) -> Result<(), Refusal> {
        let decision = decision(&message.body).map_err(Refusal::Dead)?;
        let mut log = self.log(id).await;
        let event = match log.run().await? {
            Some(run) if run.has_failed() && decision.resumes_a_failed_run() => {
                self.retried(&run, message, decision.by)
            }
            _ => Event::Resolved { message: message.identity.clone(), decision },
        };
        log.record(event, Some(message)).await.map(drop)
    }

    /// The body is the time of the run's request, as its id may be another's by now.
    pub(crate) async fn delete(&self, id: RunId, message: &Incoming) -> Result<(), Refusal> {
        let meant: DateTime<Utc> = serde_json::from_slice(&message.body)
            .map_err(|error| Refusal::Dead(format!("not the run's `requested_at` ({error})")))?;
        let bus = &self.worker.bus;
        if index::spec_of(bus, &id).await?.is_none_or(|it| it.binding.requested_at == meant)
            && let Err(error) = removal::delete(bus, self.workflows(), &[id]).await
        {
            let cause = error.lasting()?;
            tracing::info!("a run was not deleted: {cause}");
        }
        Ok(())
    }
}

fn decision(body: &[u8]) -> Result<Decision, String> {
    let decision: Decision = serde_json::from_slice(body).map_err(|error| {
        format!(r#"not a decision ({error}); send {{"action": "proceed"}}, or another of the escalation's actions"#)
    })?;
    decision.check_length().map(|()| decision)
}

pub fn answers(body: &[u8]) -> Result<Answers, String> {
    let remedy = r#"send {"answers": {"QUESTION ID": "TEXT"}}, or {"finish": true}"#;
    match serde_json::from_slice(body) {
        Ok(given) if given == Answers::default() => Err(format!("it holds no answer; {remedy}")),
        given => given.map_err(|error| format!("not a set of answers ({error}); {remedy}")),
    }
}

/// Any body cancels. One like `{"by": "NAME"}` also says who did.
pub fn canceller(body: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Signed {
        by: String,
    }
    let Signed { by } = serde_json::from_slice(body).ok()?;
    Some(by.chars().take(Decision::MAX_TEXT_CHARS).collect())
}
