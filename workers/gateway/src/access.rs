//! All that one viewer can do. Whatever reads or changes a run gets it from [`Access::open`].

mod act;
mod destinations;
mod evidence;
mod listing;
mod submit;
mod watchlist;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use briefwire_bus::Bus;
use briefwire_client::{ClientError, Follower, StoredReport};
use briefwire_domain::Limits;
use briefwire_engine::{Event, Run, timeline};
use briefwire_protocol::{Artifact, RunId, Timeline, Tracking};
use briefwire_runtime::Registry;
use briefwire_runtime::settings::WorkerSettings;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub use self::destinations::{Chosen, DestinationRequest};
pub use self::evidence::{Evidence, EvidenceQuery};
pub use self::listing::{Page, RunQuery};
pub use self::submit::{Admission, Receipt, Submission};
pub use self::watchlist::{Found, Watch, WatchRequest};
use crate::problem::Problem;
use crate::sign_in::OperatorLogin;
use crate::viewer::Viewer;

/// For each user.
const MOST_STREAMS: usize = 200;
/// The most that a form holds, apart from its files.
pub const FORM_BYTES: u64 = 1 << 20;

/// What all of a replica's desks share.
#[derive(Clone)]
pub struct Gateway {
    pub bus: Bus,
    pub limits: Limits,
    pub operator: Option<Arc<OperatorLogin>>,
    /// Where browsers reach the console.
    pub console: Arc<str>,
    settings: Arc<WorkerSettings>,
    streams: Arc<Mutex<BTreeMap<String, Arc<Semaphore>>>>,
    capacity: Option<u64>,
    search_texts: Arc<listing::SearchTexts>,
}

#[derive(Clone)]
pub struct Access {
    pub gateway: Gateway,
    pub viewer: Viewer,
}

/// A run that the viewer may reach.
pub struct Opened {
    pub run: Run,
    follower: Follower,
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
            capacity: settings.storage.max_storage_bytes,
            search_texts: Arc::default(),
        }
    }

    pub fn access(&self, viewer: Viewer) -> Access {
        Access { gateway: self.clone(), viewer }
    }

    pub fn max_upload_bytes(&self) -> u64 {
        self.limits.max_document_bytes.saturating_add(FORM_BYTES)
    }

    async fn check_room(&self) -> Result<(), Problem> {
        Ok(self.bus.clone().for_workers(self.capacity).impatient().check_room().await?)
    }
}

impl Access {
    /// None while the viewer has all the event streams that they may.
    pub fn place_for_stream(&self) -> Option<OwnedSemaphorePermit> {
        let mut streams = self.gateway.streams.lock().unwrap_or_else(PoisonError::into_inner);
        let own = streams.entry(self.viewer.name().unwrap_or_default().to_owned());
        own.or_insert_with(|| Semaphore::new(MOST_STREAMS).into()).clone().try_acquire_owned().ok()
    }

    pub async fn open(&self, id: &str) -> Result<Opened, Problem> {
        let bus = self.gateway.bus.clone();
        let id = RunId::for_request(id);
        let mut follower = Follower::new(&bus, self.gateway.workflows(), &id);
        let mut read = follower.run().await;
        if matches!(read, Ok(None)) {
            let fate = self.fate(&id).await?;
            // It may have been admitted meanwhile.
            read = follower.run().await;
            if let (Ok(None), Some(problem)) = (&read, fate) {
                return Err(problem);
            }
        }
        match read {
            Ok(Some(run)) if self.viewer.may_see(run.spec().binding.owner.as_deref()) => {
                Ok(Opened { run, follower, bus })
            }
            Err(ClientError::Bus(error)) if error.is_transient() => Err(error.into()),
            Err(error) if self.viewer.sees_all() => Err(error.into()),
            // Whose a damaged log is cannot be told.
            _ => Err(Problem::missing("run")),
        }
    }
}

impl Opened {
    pub fn id(&self) -> &RunId {
        &self.run.spec().run_id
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

    pub async fn tracking(&self) -> Result<Tracking, Problem> {
        Ok(self.follower.tracking(&self.run).await?)
    }

    pub fn timeline(&self) -> Timeline {
        timeline(&self.run, self.follower.log())
    }

    pub async fn paper(&self) -> Result<StoredReport, Problem> {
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
