//! From a stranger's request to a run, or to `briefwire.rejected`.

use briefwire_nats::subjects::Inbound;
use briefwire_nats::{BusError, Incoming, Refusal, subjects};
use briefwire_runtime::metrics;
use briefwire_runtime::settings::WorkerSettings;
use briefwire_schemas::{
    Ask, Binding, BlobRef, DestinationKind, OnEscalation, Rejected, Request, RequestError, RunId,
    UserName, Workflow, sha256,
};
use briefwire_workflows::engine::{Event, Run, Spec, plan, sample_plan};
use briefwire_workflows::recovery::Policy;

use crate::bind::{bind, budget, settings_for, settle};
use crate::record::Recorded;
use crate::{Orchestrator, decision, landscape, rerun};

impl Orchestrator {
    pub(crate) async fn admit(
        &self,
        workflow: &str,
        owner: Option<UserName>,
        message: &Incoming,
    ) -> Result<(), Refusal> {
        let (bus, settings) = (&self.worker.bus, &self.worker.settings);
        let request = match parse(workflow, &message.body, settings) {
            Ok(request) => request,
            Err(error) => return Ok(self.reject(message, error).await?),
        };
        let run = match &request.common.request_id {
            Some(id) => RunId::for_request(id),
            None => RunId::for_request(&sha256(&message.identity)[..16]),
        };
        // A run that exists keeps its settings, whatever the operator allows by now.
        let mut log = self.log(&run).await;
        // Asked first: a run that has ended has a log, unless it is being deleted.
        let has_ended = bus.has_ended(&run).await?;
        let owner = owner.map(|name| name.to_string());
        let spec = match log.run().await? {
            Some(other) if other.spec().binding.owner != owner => {
                return Ok(self.reject(message, RequestError::id_taken(&run)).await?);
            }
            Some(run)
                if run.spec().fingerprint == request.fingerprint()
                    && run.is_resumed_by(&message.identity, message.stored_at) =>
            {
                return log
                    .record(self.retried(&run, message, None), Some(message))
                    .await
                    .map(drop);
            }
            Some(run) => Spec { fingerprint: request.fingerprint(), ..run.spec().clone() },
            None if has_ended => {
                return Err(Refusal::Retry(format!(
                    "run {run} is half deleted; finish that with `briefwire delete {run}`"
                )));
            }
            None => match self.specify(&run, &request, owner).await? {
                Ok(spec) => Spec { caller_span: message.span.clone(), ..spec },
                Err(error) => return Ok(self.reject(message, error).await?),
            },
        };
        if log.record(Event::BriefRequested(spec.into()), Some(message)).await? == Recorded::IdTaken
        {
            self.reject(message, RequestError::id_taken(&run)).await?;
        }
        Ok(())
    }

    /// A failed run goes on under today's settings, as one of them may be what ended it.
    pub(crate) fn retried(&self, run: &Run, message: &Incoming, by: Option<String>) -> Event {
        let Spec { ask, policy: old, .. } = run.spec();
        let policy = policy(ask, Some(old.on_escalation), &self.worker.settings).into();
        Event::Retried { message: message.identity.clone(), by, policy }
    }

    /// Begins a run that no request asked for, unless another replica has.
    pub(crate) async fn start(&self, spec: Spec) -> Result<(), Refusal> {
        let id = spec.run_id.clone();
        self.log(&id).await.record_unprompted(Event::BriefRequested(spec.into())).await
    }

    pub(crate) async fn specify(
        &self,
        run: &RunId,
        whole: &Request,
        owner: Option<String>,
    ) -> Result<Result<Spec, RequestError>, Refusal> {
        let (bus, request) = (&self.worker.bus, &whole.common);
        let settings = &settings_for(owner.as_deref(), &self.worker.settings);
        let bound = bind(request, settings)
            .map(|binding| Binding { owner, ..binding })
            .and_then(|mut binding| Ok((settle(whole, &mut binding, settings)?, binding)));
        let (mut ask, binding) = match bound {
            Ok(bound) => bound,
            Err(error) => return Ok(Err(error)),
        };
        let (inherited, earlier) =
            match rerun::inherit(bus, run, whole, binding.owner.as_deref()).await? {
                Ok(inherited) => inherited.unzip(),
                Err(error) => return Ok(Err(error)),
            };
        if let Ask::Decision(dilemma) = &mut ask {
            let material = earlier.as_ref().and_then(|ask| ask.dilemma()?.material.as_ref());
            if let Err(error) =
                decision::equip(bus, (run, &binding), dilemma, material, settings).await?
            {
                return Ok(Err(error));
            }
        }
        if let Ask::Landscape(survey) = &mut ask
            && let Err(error) = landscape::equip(bus, run, survey).await?
        {
            return Ok(Err(error));
        }
        let is_reusable = ask.is_brief() && settings.sample.is_none() && inherited.is_none();
        let docs_folder = match &binding.owner {
            Some(user) => bus.destination(user, DestinationKind::Docs).await?.map(|it| it.address),
            None => settings.delivery.docs_folder.clone(),
        };
        Ok(Ok(Spec {
            likeness: is_reusable.then(|| landscape::likeness(request, &binding)),
            parent: None,
            run_id: run.clone(),
            request_id: request.request_id.clone(),
            fingerprint: whole.fingerprint(),
            company_name: request.company_name.clone(),
            request: match settings.sample {
                Some(_) => BlobRef::of(&[]),
                None => bus.put_json(run, request).await?,
            },
            budget: budget(request, settings),
            binding,
            policy: policy(&whole.ask, request.on_escalation, settings),
            plan: settings.sample.map_or_else(|| plan(&ask), |_| sample_plan()),
            docs_folder: docs_folder
                .filter(|_| ask.inquiry().is_none_or(|inquiry| inquiry.generate_report)),
            ask,
            inherited,
            caller_span: None,
            sample: settings.sample,
        }))
    }

    pub(crate) async fn reject(
        &self,
        message: &Incoming,
        error: RequestError,
    ) -> Result<(), BusError> {
        let rejected = Rejected::new(&message.body, error);
        metrics::rejected_requests().increment(1);
        let why = match Inbound::parse(&message.subject) {
            Some(Inbound::Request { owner: Some(_), .. }) => "its user is told why",
            _ => &rejected.error,
        };
        tracing::info!(request_id = rejected.request_id, "request rejected: {why}");
        self.worker
            .bus
            .publish(subjects::REJECTED.to_owned(), Some(&message.identity), &rejected)
            .await
    }
}

fn parse(workflow: &str, body: &[u8], settings: &WorkerSettings) -> Result<Request, RequestError> {
    let Some(known) = Workflow::for_slug(workflow) else {
        let subjects = Workflow::ALL.map(|known| subjects::request(known.slug(), false));
        let problem = format!(
            "these workers have no workflow `{workflow}`; publish on one of {}",
            subjects.join(", ")
        );
        return Err(RequestError::new("subject", problem));
    };
    Request::parse(known, body, &settings.limits.limits())
}

fn policy(ask: &Ask, on_escalation: Option<OnEscalation>, settings: &WorkerSettings) -> Policy {
    let (size, further_attempts) = match ask {
        // A strategy analysis has some four times the calls of a brief.
        Ask::Strategy(_) => (4, 0),
        Ask::Landscape(survey) => (survey.most() as u64 + 1, 1),
        Ask::Brief | Ask::Decision(_) => (1, 0),
    };
    Policy {
        research_seconds: settings.strategy.research_seconds,
        max_attempts: settings.recovery.max_attempts.saturating_add(further_attempts),
        max_revisions: settings.recovery.max_revisions,
        max_full_retries: settings.recovery.max_full_retries,
        max_input_tokens: settings.recovery.max_run_input_tokens.saturating_mul(size),
        on_escalation: on_escalation.or(settings.on_escalation).unwrap_or_default(),
        expected_seconds: settings.recovery.expected_seconds(),
        stall_seconds: settings.recovery.stall_seconds,
        outage_seconds: settings.recovery.outage_seconds,
        run_deadline_seconds: settings.recovery.run_deadline_seconds,
        max_transitions: settings.recovery.max_transitions,
    }
}
