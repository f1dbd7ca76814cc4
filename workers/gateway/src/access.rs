//! All that one viewer can do. Whatever reads or changes a run gets it from [`Access::open`].

mod act;
mod catalog;
mod destinations;
mod digest;
mod evidence;
mod library;
mod listing;
mod review;
mod sharing;
mod submit;
mod watchlist;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::FromRequestParts;
use axum::http::Extensions;
use axum::http::request::Parts;
use briefwire_bus::{Bus, BusError};
use briefwire_client::sharing::Right;
use briefwire_client::{ClientError, Follower, StoredReport};
use briefwire_domain::{Limits, sha256};
use briefwire_engine::{Event, Run, timeline};
use briefwire_protocol::{Artifact, Depth, ErrorCode, RemoveHints, RunId, Tracking};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{Estimate, Registry};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub use self::destinations::{ChosenDestination, DestinationRequest};
pub use self::digest::{FeedAddress, Schedule};
pub use self::evidence::{Evidence, EvidenceQuery};
pub use self::library::SavedProfile;
pub use self::listing::{Page, RunQuery};
pub use self::review::TeamCard;
pub use self::sharing::{Given, Named, ShareRequest};
pub use self::submit::{Admission, Receipt, Submission};
pub use self::watchlist::{FoundChanges, MarkRequest, Timeline, Watch, WatchRequest};
use crate::problem::Problem;
use crate::sign_in::OperatorLogin;
use crate::viewer::{Proof, Viewer};

/// For each user.
const MOST_STREAMS: usize = 200;
/// The most that a form holds, apart from its files.
pub const FORM_BYTES: u64 = 1 << 20;

/// What all requests to one replica share.
#[derive(Clone)]
pub struct Gateway {
    pub bus: Bus,
    pub limits: Limits,
    pub operator: Option<Arc<OperatorLogin>>,
    /// Where browsers reach the console.
    pub console: Arc<str>,
    pub settings: Arc<WorkerSettings>,
    streams: Arc<Mutex<BTreeMap<String, Arc<Semaphore>>>>,
    catalog: Arc<catalog::Catalog>,
    searched_runs: Arc<evidence::SearchedRuns>,
}

#[derive(Clone)]
pub struct Access {
    pub gateway: Gateway,
    pub viewer: Viewer,
}

#[derive(serde::Serialize)]
pub struct DepthChoice {
    depth: Depth,
    estimate: String,
    is_usual: bool,
}

/// A run that the viewer may reach.
pub struct VisibleRun {
    pub run: Run,
    right: Right,
    pub follower: Follower,
    bus: Bus,
}

impl Gateway {
    pub fn workflows(&self) -> Registry {
        self.settings.workflows
    }

    pub fn new(bus: &Bus, settings: &WorkerSettings) -> Self {
        Self {
            bus: bus.clone().impatient(),
            limits: settings.limits.limits(),
            operator: None,
            console: Arc::default(),
            settings: settings.clone().into(),
            streams: Arc::default(),
            catalog: Arc::default(),
            searched_runs: Arc::default(),
        }
    }

    /// None for a secret that is wrong, revoked or expired.
    pub async fn identify(&self, proof: Proof) -> Result<Option<Viewer>, BusError> {
        let hash = match &proof {
            Proof::Bearer(secret) => Some(sha256(secret)),
            Proof::Session(secret) => self.bus.session(&sha256(secret)).await?,
        };
        let Some(hash) = hash else { return Ok(None) };
        if self.operator.as_ref().and_then(|it| it.token_hash()).is_some_and(|own| own == hash) {
            return Ok(Some(Viewer::Operator { proof }));
        }
        Ok(self.bus.token(&hash).await?.map(|token| Viewer::User { token, hash, proof }))
    }

    pub fn access(&self, viewer: Viewer) -> Access {
        Access { gateway: self.clone(), viewer }
    }

    /// None where there is no model, as depth then changes nothing.
    pub fn depths(&self, estimate: &Estimate) -> Vec<DepthChoice> {
        let (models, model) = (&self.settings.models, self.settings.model.as_ref());
        let Some(model) = model.filter(|it| it.provider().is_some()) else { return Vec::new() };
        let price = models.prices.as_ref().and_then(|prices| prices.price(model));
        let choice = |depth| {
            let tokens = (estimate.input_tokens)(depth);
            let cost =
                price.map(|it| format!(" (${:.2} before caching)", tokens as f64 * it.input / 1e6));
            let estimate = format!(
                "up to about {} tokens of input{}{}",
                briefwire_text::quantity::grouped(tokens as f64, 0),
                cost.unwrap_or_default(),
                estimate.unit
            );
            DepthChoice { depth, estimate, is_usual: depth == models.depth.unwrap_or_default() }
        };
        [Depth::Quick, Depth::Standard, Depth::Deep].map(choice).into()
    }

    pub fn has_a_model(&self) -> bool {
        let has_one = |model: &briefwire_protocol::ModelId| model.provider().is_some();
        self.settings.model.iter().any(has_one)
            || self.settings.models.role_models().values().any(has_one)
    }

    pub fn max_upload_bytes(&self) -> u64 {
        self.limits.max_document_bytes.saturating_add(FORM_BYTES)
    }

    async fn check_room(&self) -> Result<(), Problem> {
        let capacity = self.settings.storage.max_storage_bytes;
        Ok(self.bus.clone().for_workers(capacity).impatient().check_room().await?)
    }
}

/// The id in an address: a run's, or that of an entry on the watchlist.
#[derive(Deserialize, JsonSchema)]
pub struct Id {
    #[schemars(length(min = 1))]
    pub id: String,
}

impl FromRequestParts<()> for Access {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &()) -> Result<Self, Problem> {
        Self::of(&request.extensions)
    }
}

impl Access {
    /// The one that the middleware has given a request.
    pub fn of(extensions: &Extensions) -> Result<Self, Problem> {
        let stranger = || Problem::new(ErrorCode::NotSignedIn, "you are not signed in", "sign in");
        extensions.get().cloned().ok_or_else(stranger)
    }

    /// False once the viewer's token is revoked, or the run is no longer shared with them.
    pub async fn may_still_follow(&self, opened: &VisibleRun) -> Result<bool, Problem> {
        let Some(proof) = self.viewer.proof() else { return Ok(true) };
        Ok(self.gateway.identify(proof.clone()).await?.is_some()
            && self.right_to(opened.run.spec()).await?.is_some())
    }

    /// None while the viewer has all the event streams that they may.
    pub fn stream_permit(&self) -> Option<OwnedSemaphorePermit> {
        let mut streams = self.gateway.streams.lock().unwrap_or_else(PoisonError::into_inner);
        let own = streams.entry(self.viewer.name().unwrap_or_default().to_owned());
        own.or_insert_with(|| Semaphore::new(MOST_STREAMS).into()).clone().try_acquire_owned().ok()
    }

    pub async fn open(&self, id: &str) -> Result<VisibleRun, Problem> {
        let bus = self.gateway.bus.clone();
        let id = RunId::for_request(id);
        let mut follower = Follower::new(&bus, self.gateway.workflows(), &id);
        let mut read = follower.run().await;
        if matches!(read, Ok(None)) {
            let why_not_a_run = self.why_not_a_run(&id).await?;
            // It may have been admitted meanwhile.
            read = follower.run().await;
            if let (Ok(None), Some(problem)) = (&read, why_not_a_run) {
                return Err(problem);
            }
        }
        match read {
            Ok(Some(run)) => {
                let right =
                    self.right_to(run.spec()).await?.ok_or_else(|| Problem::missing("run"))?;
                Ok(VisibleRun { run, right, follower, bus })
            }
            Err(ClientError::Bus(error)) if error.is_transient() => Err(error.into()),
            Err(error) if self.viewer.sees_all() => Err(error.into()),
            // Whose a damaged log is cannot be told.
            _ => Err(Problem::missing("run")),
        }
    }

    /// The briefs that a run has started, and that wait for a person.
    pub async fn waiting_briefs(&self, parent: &Run) -> Vec<Tracking> {
        let mut waiting = Vec::new();
        for id in Vec::from_iter(parent.open_briefs().map(|(.., id)| id)) {
            let brief = self.open(id.as_str()).await.ok().map(|it| it.summary());
            waiting.extend(brief.filter(|it| it.escalation.is_some()));
        }
        waiting
    }
}

impl VisibleRun {
    pub fn id(&self) -> &RunId {
        &self.run.spec().run_id
    }

    pub fn may_edit(&self) -> bool {
        self.right == Right::Edit
    }

    /// Reads on, and says whether anything has happened.
    pub async fn refresh(&mut self) -> Result<bool, Problem> {
        let before = self.follower.log().len();
        let run = self.follower.run().await?;
        // The id of a deleted run may be another's by now.
        let is_new_run =
            self.follower.log().iter().skip(1).any(|it| matches!(it.event, Event::Requested(_)));
        self.run = run.filter(|_| !is_new_run).ok_or_else(|| Problem::missing("run"))?;
        Ok(self.follower.log().len() > before)
    }

    /// From its log alone.
    pub fn summary(&self) -> Tracking {
        self.run.tracking().for_users()
    }

    /// With what each working agent last reported.
    pub async fn tracking(&self) -> Result<Tracking, Problem> {
        Ok(self.follower.tracking(&self.run).await?.for_users())
    }

    pub fn timeline(&self) -> briefwire_protocol::Timeline {
        timeline(&self.run, self.follower.log()).for_users()
    }

    pub async fn report(&self) -> Result<StoredReport, Problem> {
        Ok(StoredReport::of(&self.bus, &self.run).await?)
    }

    /// Its files, and then the texts of its sources. None until it has delivered.
    pub async fn artifacts(&self) -> Result<Vec<Artifact>, Problem> {
        let Some((done, sources)) = self.run.tracking().done.zip(self.run.bundle_sources()) else {
            return Ok(Vec::new());
        };
        Ok([done.artifacts, self.bus.get_json(self.id(), sources).await?].concat())
    }

    pub async fn artifact(&self, name: &str) -> Result<Vec<u8>, Problem> {
        let artifact = self
            .artifacts()
            .await?
            .into_iter()
            .find(|it| it.name == name)
            .ok_or_else(|| Problem::missing("file"))?;
        Ok(self.bus.get_bytes(self.id(), &artifact.blob).await?)
    }
}

#[cfg(test)]
mod tests {
    use briefwire_engine::{Admission, Plan, Spec};
    use briefwire_protocol::{
        Delivery, Failure, FailureClass, HOW_TO_GIVE_SOURCES, RESEARCHER, TaskId,
    };
    use briefwire_workflows::WORKFLOWS;

    use super::*;

    #[test]
    fn users_read_no_flag_or_command_in_a_failed_run_or_an_escalation() {
        for (class, shows) in
            [(FailureClass::Input, "no_sources"), (FailureClass::Settings, "retry")]
        {
            let plan = Plan::in_stages(WORKFLOWS.brief().unwrap().stages(&Default::default()));
            let spec = Spec::new(RunId::for_request("r"), "Acme".into(), Default::default(), plan);
            let message = format!("nothing was found. {HOW_TO_GIVE_SOURCES}");
            let delivery = Delivery::failed(Failure { class, message }).into();
            let failed = Event::Delivered { task: TaskId::of(&RESEARCHER), attempt: 1, delivery };
            let mut log = Vec::new();
            for event in [Event::Requested(spec.into()), failed] {
                let admitted = Run::admit(&WORKFLOWS, &log, event, Default::default());
                let Ok(Admission::New(entry)) = admitted else { panic!("{admitted:?}") };
                log.push(entry);
            }
            let run = Run::replay(&WORKFLOWS, &log).unwrap().unwrap();
            assert!(serde_json::json!(run.tracking()).to_string().contains("--ticker"));
            let shown = (run.tracking().for_users(), timeline(&run, &log).for_users());
            let shown = serde_json::json!(shown).to_string();
            assert!(shown.contains(shows) && shown.contains("nothing was found"), "{shown}");
            assert!(!shown.contains("--") && !shown.contains("`briefwire"), "{shown}");
        }
    }
}
