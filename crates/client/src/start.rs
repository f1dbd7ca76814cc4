//! Publishing a request, and learning whether it has become a run.

use std::time::Duration;

use briefwire_bus::{Bus, subjects};
use briefwire_engine::{Run, Spec};
use briefwire_protocol::{BriefRequest, Rejected, RunId, UserName};
use briefwire_runtime::{Registry, Request};
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::time::{Instant, timeout};

use crate::{ClientError, Follower, copy};

/// How long a caller that must answer someone waits for an orchestrator.
pub const PATIENCE: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(20);

pub enum Outcome {
    /// The run has this id. It may be another request's, if that came first.
    Taken(Box<Run>),
    Rejected(Box<Rejected>),
    /// It is stored, and no orchestrator has taken it yet.
    Queued,
}

/// A request that has been published.
pub struct Sent {
    follower: Follower,
    rejections: BoxStream<'static, Rejected>,
    request_id: Option<String>,
    /// How often its run will have been resumed once it is taken.
    resumptions: u32,
}

/// The request must have an id. If its run has failed, it is resumed.
pub async fn send(
    bus: &Bus,
    workflows: Registry,
    request: &Request,
    owner: Option<&UserName>,
) -> Result<Sent, ClientError> {
    let mut follower = Follower::new(bus, workflows, &run_of(request));
    let failed = follower.run().await?.filter(Run::has_failed);
    let rejections = bus.rejections().await?.boxed();
    let subject = subjects::request_for(request.workflow.description().name, owner);
    bus.publish(subject, None, request).await?;
    let resumptions = failed.map_or(0, |run| run.resumptions() + 1);
    Ok(Sent { follower, rejections, request_id: request.common.request_id.clone(), resumptions })
}

impl Sent {
    pub async fn outcome(&mut self, patience: Duration) -> Result<Outcome, ClientError> {
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            let rejected = timeout(POLL, self.rejections.next()).await.ok().flatten();
            let run = self.follower.run().await?;
            if let Some(run) = run.filter(|run| run.resumptions() >= self.resumptions) {
                return Ok(Outcome::Taken(run.into()));
            } else if let Some(rejected) = rejected.filter(|it| it.request_id == self.request_id) {
                return Ok(Outcome::Rejected(rejected.into()));
            }
        }
        Ok(Outcome::Queued)
    }
}

pub fn run_of(request: &Request) -> RunId {
    RunId::for_request(request.common.request_id.as_deref().unwrap_or_default())
}

/// What a run was asked, with no id and no earlier run.
pub async fn request_of(
    bus: &Bus,
    workflows: Registry,
    spec: &Spec,
) -> Result<Request, ClientError> {
    let workflow = workflows.get(spec.parameters.workflow.as_str());
    let workflow = workflow.ok_or_else(|| ClientError::no_run(&spec.run_id))?;
    let asked: BriefRequest = bus.get_json(&spec.run_id, &spec.request).await?;
    let common = BriefRequest { request_id: None, rerun: None, ..asked };
    Ok(Request { workflow, common, parameters: spec.parameters.clone() })
}

/// The same as a new run under `id`, which gets its own copy of each file.
pub async fn afresh(
    bus: &Bus,
    workflows: Registry,
    spec: &Spec,
    id: &str,
) -> Result<Request, ClientError> {
    let mut request = request_of(bus, workflows, spec).await?;
    request.common.request_id = Some(id.to_owned());
    let companies = request.workflow.companies(&request.parameters);
    let own = Vec::from_iter(companies.iter().map(|it| it.request(&BriefRequest::default())));
    for part in own.iter().chain([&request.common]) {
        copy::uploads(bus, part, &spec.run_id, &run_of(&request)).await?;
    }
    Ok(request)
}
