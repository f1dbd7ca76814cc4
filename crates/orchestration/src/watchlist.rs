//! The watchlist's schedule. Every replica looks at it, and each step is taken once: it is a
//! compare-and-set of the company's record, or the start of a run whose id that record holds.

mod conclusion;
mod glance;
mod lookout;

use std::collections::BTreeMap;
use std::time::Duration;

use briefwire_bus::{BusError, Refusal};
use briefwire_client::{allowance, copy, read_run};
use briefwire_engine::Spec;
use briefwire_protocol::{
    BriefRequest, Check, ModelId, OnEscalation, Parameters, Parent, RunId, Template, WatchId,
    Watched,
};
use briefwire_runtime::{AdmitError, Request};
use chrono::{DateTime, Utc};
use tokio::task::JoinSet;

use self::conclusion::{conclude, end};
use crate::Orchestrator;

const INTERVAL: Duration = Duration::from_secs(1);
/// For each replica. A glance mostly waits for its site.
const MOST_GLANCES: usize = 128;

/// When each is due. None is for one that is being checked.
type Schedule = BTreeMap<WatchId, Option<DateTime<Utc>>>;

impl Orchestrator {
    pub(crate) async fn watch_forever(&self) -> ! {
        let (mut schedule, mut revision) = (Schedule::new(), 0);
        let mut glances = JoinSet::new();
        loop {
            tokio::time::sleep(INTERVAL).await;
            while glances.try_join_next().is_some() {}
            if let Err(error) =
                self.check_due_watches(&mut schedule, &mut revision, &mut glances).await
            {
                tracing::debug!(%error, "the watchlist was not looked at");
            }
        }
    }

    async fn check_due_watches(
        &self,
        schedule: &mut Schedule,
        revision: &mut u64,
        glances: &mut JoinSet<()>,
    ) -> Result<(), BusError> {
        let bus = &self.worker.bus;
        let written = bus.watches_after(revision).await?;
        schedule.extend(
            written.into_iter().map(|it| (it.id, it.checking.is_none().then_some(it.next_due))),
        );
        if schedule.is_empty() {
            return Ok(());
        }
        let now = bus.now().await?;
        let mut due = Vec::from_iter(
            schedule
                .iter()
                .filter(|(_, due)| **due <= Some(now))
                .map(|(id, due)| (*due, id.clone())),
        );
        due.sort();
        let mut at_work = 0;
        for (time, id) in due {
            // A long list must leave room for people's requests.
            if time.is_some()
                && (at_work >= self.worker.settings.max_batch_runs || glances.len() >= MOST_GLANCES)
            {
                break;
            }
            let Some((watch, revision)) = bus.watch(&id).await? else {
                schedule.remove(&id);
                continue;
            };
            let is_to_glance = match &watch.checking {
                Some(check) => check.glancing_until.map(|until| until <= now),
                None => Some(watch.next_due <= now),
            };
            let step = match is_to_glance {
                Some(true) => glance::begin(&self.worker, (watch, revision), now, glances)
                    .await
                    .map(|()| true),
                Some(false) => Ok(watch.checking.is_some()),
                None => self.advance(watch, revision, now).await,
            };
            match step {
                Ok(is_at_work) => at_work += u64::from(is_at_work),
                Err(Refusal::Retry(cause) | Refusal::Dead(cause)) => {
                    tracing::debug!(%id, "a check will go on later: {cause}")
                }
            }
        }
        Ok(())
    }

    /// Takes one step, and says whether a run of it is at work.
    async fn advance(
        &self,
        mut watch: Watched,
        revision: u64,
        now: DateTime<Utc>,
    ) -> Result<bool, Refusal> {
        let bus = &self.worker.bus;
        let Some(check) = watch.checking.clone() else { return Ok(false) };
        if check.is_quiet {
            let blobs = bus.blobs_by_run().await?.remove(&check.probe).unwrap_or_default();
            bus.delete_run(&check.probe, &blobs).await?;
            bus.tidy().await?;
            watch.checking = None;
            bus.swap_watch(&watch, revision).await?;
            return Ok(false);
        }
        let id = check.full.as_ref().unwrap_or(&check.probe);
        let ended = match read_run(bus, self.workflows(), id).await {
            // Another replica may have found it quiet, and deleted it.
            Ok(None) if bus.watch(&watch.id).await?.is_none_or(|(_, now)| now != revision) => {
                return Ok(true);
            }
            Ok(None) => match self.begin(&watch, id, &check).await? {
                Some(refusal) => Err(format!("refused: {refusal}")),
                None => return Ok(true),
            },
            Ok(Some(run)) => match run.tracking().done {
                None => return Ok(run.open_escalation().is_none()),
                Some(done) => done.error.map_or(Ok(id), |error| Err(format!("failed: {error}"))),
            },
            Err(error) => Err(format!("failed: {}", error.lasting()?)),
        };
        let concluded = match ended {
            Ok(id) => conclude(&self.worker, &mut watch, &check, id).await,
            // What the probe found is told without a model.
            Err(_) if check.full.is_some() && watch.baseline.is_some() => {
                conclude(&self.worker, &mut watch, &check, &check.probe).await
            }
            Err(cause) => {
                end(&mut watch, (id, now), cause);
                Ok(())
            }
        };
        if let Err(error) = concluded {
            end(&mut watch, (id, now), format!("failed: {}", error.lasting()?));
        }
        bus.swap_watch(&watch, revision).await?;
        Ok(watch.checking.is_some())
    }

    /// Gives the reason if the operator's settings refuse it.
    async fn begin(
        &self,
        watch: &Watched,
        id: &RunId,
        check: &Check,
    ) -> Result<Option<String>, Refusal> {
        let mut common =
            BriefRequest { on_escalation: Some(OnEscalation::Proceed), ..watch.request.clone() };
        if check.full.is_none() {
            (common.model, common.role_models) = (Some(ModelId::EvidenceOnly), BTreeMap::new());
            (common.judge_model, common.fallback_model) = (None, None);
        }
        let Some(workflow) = self.workflows().brief() else {
            return Err(Refusal::Retry("this orchestrator writes no briefs".to_owned()));
        };
        if let Err(error) =
            allowance::check_storage(&self.worker.bus, watch.owner.as_deref(), 0).await
        {
            return Ok(Some(error.lasting()?));
        }
        let request = Request { workflow, common, parameters: Parameters::default() };
        let mut spec = match self.specify(id, &request, watch.owner.clone()).await {
            Ok(spec) => {
                Spec { parent: Some(Parent::Watch(watch.id.clone())), docs_folder: None, ..spec }
            }
            Err(AdmitError::Refused(error)) => return Ok(Some(error.to_string())),
            Err(AdmitError::Bus(error)) => return Err(error.into()),
        };
        // A cached page would hide what the glance saw. The model reads what the probe has fetched.
        spec.binding.max_age_seconds =
            Some(if check.full.is_some() { watch.every.seconds() / 2 } else { 1 });
        if !check.noted.is_empty() {
            spec.binding
                .template
                .get_or_insert_with(Template::default)
                .changes
                .clone_from(&check.noted);
        }
        copy::uploads(&self.worker.bus, &request.common, &watch.id.uploads_id(), id).await?;
        self.start(spec).await.map(|()| None)
    }
}
