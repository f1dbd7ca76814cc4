//! The watchlist's schedule. Every replica looks at it, and each step is taken once: it is a
//! compare-and-set of the company's record, or the start of a run whose id that record holds.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use briefwire_bus::{BusError, Refusal};
use briefwire_client::{ClientError, StoredReport, allowance, compare, copy, read_run};
use briefwire_engine::{Run, Spec};
use briefwire_protocol::{
    BriefRequest, Check, EscalationReason, LastCheck, ModelId, OnEscalation, Parameters, Parent,
    RunId, WatchId, Watched,
};
use briefwire_runtime::{AdmitError, Request};
use chrono::{DateTime, Utc};

use crate::Orchestrator;
use crate::bind::bind;

const INTERVAL: Duration = Duration::from_secs(1);
/// These bound a record and a notice, each of which is one message.
const MOST_UNCONFIRMED: usize = 100;
const MOST_CHANGES: usize = 100;
const MAX_QUOTE_BYTES: usize = 2_000;

/// When each is due. None is for one that is being checked.
type Schedule = BTreeMap<WatchId, Option<DateTime<Utc>>>;

impl Orchestrator {
    pub(crate) async fn watch_forever(&self) -> ! {
        let (mut schedule, mut revision) = (Schedule::new(), 0);
        loop {
            tokio::time::sleep(INTERVAL).await;
            if let Err(error) = self.check_due_watches(&mut schedule, &mut revision).await {
                tracing::debug!(%error, "the watchlist was not looked at");
            }
        }
    }

    async fn check_due_watches(
        &self,
        schedule: &mut Schedule,
        revision: &mut u64,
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
            if time.is_some() && at_work >= self.worker.settings.max_batch_runs {
                break;
            }
            let Some((watch, revision)) = bus.watch(&id).await? else {
                schedule.remove(&id);
                continue;
            };
            match self.advance(watch, revision, now).await {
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
        let Some(check) = watch.checking.clone() else {
            if watch.next_due <= now {
                bus.check_room().await?;
                let due = watch.next_due.timestamp_millis();
                let probe = RunId::for_request(&format!("watch-{}-{due}", watch.id));
                (watch.next_due, watch.checking) =
                    (watch.due_after(now), Some(Check { probe, full: None, is_quiet: false }));
                bus.swap_watch(&watch, revision).await?;
            }
            return Ok(true);
        };
        if check.is_quiet {
            let blobs = bus.blobs_by_run().await?.remove(&check.probe).unwrap_or_default();
            bus.delete_run(&check.probe, &blobs).await?;
            bus.tidy().await?;
            let run_id = watch.baseline.clone().unwrap_or(check.probe);
            let last = LastCheck { at: now, run_id, outcome: "no source changed".to_owned() };
            bus.swap_watch(&Watched { checking: None, last: Some(last), ..watch }, revision)
                .await?;
            return Ok(false);
        }
        let id = check.full.as_ref().unwrap_or(&check.probe);
        let outcome = match read_run(bus, self.workflows(), id).await {
            // Another replica may have found it quiet, and deleted it.
            Ok(None) if bus.watch(&watch.id).await?.is_none_or(|(_, now)| now != revision) => {
                return Ok(true);
            }
            Ok(None) => match self.begin(&watch, id, check.full.is_some()).await? {
                Some(refusal) => Ok(Some(format!("refused: {refusal}"))),
                None => return Ok(true),
            },
            Ok(Some(run)) if run.tracking().done.is_none() => {
                return Ok(run.open_escalation().is_none());
            }
            Ok(Some(run)) => self.conclude(&mut watch, &check, &run).await,
            Err(error) => Err(error),
        };
        let outcome = outcome
            .or_else(|error| error.lasting().map(|cause| Some(format!("failed: {cause}"))))?;
        if let Some(outcome) = outcome {
            (watch.checking, watch.last) =
                (None, Some(LastCheck { at: now, run_id: id.clone(), outcome }));
        }
        bus.swap_watch(&watch, revision).await?;
        Ok(watch.checking.is_some())
    }

    /// Gives the reason if the operator's settings refuse it.
    async fn begin(
        &self,
        watch: &Watched,
        id: &RunId,
        with_model: bool,
    ) -> Result<Option<String>, Refusal> {
        let mut common =
            BriefRequest { on_escalation: Some(OnEscalation::Proceed), ..watch.request.clone() };
        if !with_model {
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
        // What the last check fetched would hide a change.
        spec.binding.max_age_seconds = Some(watch.every.seconds() / 2);
        copy::uploads(&self.worker.bus, &request.common, &watch.id.uploads_id(), id).await?;
        self.start(spec).await.map(|()| None)
    }

    /// Takes an ended run into `watch`. None if the check has another step.
    async fn conclude(
        &self,
        watch: &mut Watched,
        check: &Check,
        run: &Run,
    ) -> Result<Option<String>, ClientError> {
        let (bus, id) = (&self.worker.bus, &run.spec().run_id);
        if let Some(error) = run.tracking().done.and_then(|done| done.error) {
            return Ok(Some(format!("failed: {error}")));
        }
        let (latest, baseline) =
            (StoredReport::of(bus, run).await?, self.report_if_kept(&watch.baseline).await?);
        remember_choice(watch, &latest);
        if check.full.is_none() {
            let hashes = |it: &StoredReport| {
                BTreeSet::from_iter(it.brief.draft.sources.iter().map(|it| it.sha256.clone()))
            };
            let probe = self.report_if_kept(&watch.probe).await?.filter(|_| baseline.is_some());
            if probe.is_some_and(|earlier| hashes(&latest).is_subset(&hashes(&earlier))) {
                watch.checking = Some(Check { is_quiet: true, ..check.clone() });
                return Ok(None);
            }
            // A request that is refused is begun too, which says why.
            if !bind(&watch.request, &self.worker.settings)
                .is_ok_and(|it| it.model == ModelId::EvidenceOnly)
            {
                watch.checking = Some(Check {
                    full: Some(RunId::for_request(&format!("{id}-m"))),
                    ..check.clone()
                });
                return Ok(None);
            }
        }
        (watch.probe, watch.baseline) = (Some(check.probe.clone()), Some(id.clone()));
        let Some(baseline) = baseline else {
            return Ok(Some("first brief, with nothing to compare".to_owned()));
        };
        let mut found = compare(bus, &baseline, &latest, &watch.unconfirmed).await?;
        found.unconfirmed.retain(|it| it.quote.len() <= MAX_QUOTE_BYTES);
        found.unconfirmed.sort_by_key(|it| std::cmp::Reverse(it.date));
        found.unconfirmed.truncate(MOST_UNCONFIRMED);
        watch.unconfirmed = std::mem::take(&mut found.unconfirmed);
        let (changes, material) = (found.changes.len(), found.material().count());
        let outcome = format!("changes: {changes}, of which material: {material}");
        found.changes.truncate(MOST_CHANGES);
        for side in
            found.changes.iter_mut().flat_map(|it| it.before.iter_mut().chain(&mut it.after))
        {
            side.quote.truncate(side.quote.floor_char_boundary(MAX_QUOTE_BYTES));
        }
        if !found.changes.is_empty() {
            bus.announce(&found).await?;
        }
        Ok(Some(outcome))
    }

    /// None if a person has deleted it.
    async fn report_if_kept(&self, id: &Option<RunId>) -> Result<Option<StoredReport>, BusError> {
        let Some(id) = id else { return Ok(None) };
        StoredReport::read(&self.worker.bus, self.workflows(), id)
            .await
            .map(Some)
            .or_else(|error| error.lasting().map(|_| None))
    }
}

/// A person who has said which company is meant is not asked at every check.
fn remember_choice(Watched { request, .. }: &mut Watched, latest: &StoredReport) {
    if latest.brief.decisions.iter().any(|it| it.reason == EscalationReason::AmbiguousCompany) {
        let target = &latest.brief.draft.target;
        request.ticker = request.ticker.take().or(target.ticker.clone());
        request.website_url = request.website_url.take().or(target.website_url.clone());
    }
}
