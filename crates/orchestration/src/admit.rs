//! From a stranger's request to a run, or to `briefwire.rejected`.

use briefwire_bus::subjects::Inbound;
use briefwire_bus::{BusError, Incoming, Refusal, subjects};
use briefwire_client::{ClientError, allowance, copy};
use briefwire_domain::sha256;
use briefwire_engine::{Event, Plan, Policy, Run, Spec};
use briefwire_protocol::{
    DestinationKind, OnEscalation, PUBLISHER, Parameters, Rejected, RequestError, Role, RunId,
    RunSettings, UserName,
};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{AdmitError, NewRun, Request, metrics};

use crate::bind::{bind, budget, require_prices, settings_for};
use crate::record::Recorded;
use crate::{Orchestrator, children, library, rerun};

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
                let retried = self.retried(&run, message, None);
                return log.record(retried, Some(message)).await.map(drop);
            }
            Some(run) => Spec { fingerprint: request.fingerprint(), ..run.spec().clone() },
            None if has_ended => {
                return Err(Refusal::Retry(format!(
                    "run {run} is half deleted; finish that with `briefwire delete {run}`"
                )));
            }
            None => match self.specify(&run, &request, owner).await {
                Ok(spec) => Spec { caller_span: message.span.clone(), ..spec },
                Err(AdmitError::Refused(error)) => return Ok(self.reject(message, error).await?),
                Err(AdmitError::Bus(error)) => return Err(error.into()),
            },
        };
        if log.record(Event::Requested(spec.into()), Some(message)).await? == Recorded::IdTaken {
            self.reject(message, RequestError::id_taken(&run)).await?;
        }
        Ok(())
    }

    /// A failed run goes on under today's settings, as one of them may be what ended it.
    pub(crate) fn retried(&self, run: &Run, message: &Incoming, by: Option<String>) -> Event {
        let Spec { parameters, policy: old, binding, .. } = run.spec();
        let policy =
            policy(parameters, Some(old.on_escalation), binding.depth, &self.worker.settings)
                .into();
        Event::Retried { message: message.identity.clone(), by, policy }
    }

    /// Begins a run that no request asked for, unless another replica has.
    pub(crate) async fn start(&self, spec: Spec) -> Result<(), Refusal> {
        let id = spec.run_id.clone();
        self.log(&id).await.record_unprompted(Event::Requested(spec.into())).await
    }

    pub(crate) async fn specify(
        &self,
        run: &RunId,
        whole: &Request,
        owner: Option<String>,
    ) -> Result<Spec, AdmitError> {
        let (bus, Request { workflow, common: request, .. }) = (&self.worker.bus, whole);
        let settings = &settings_for(owner.as_deref(), &self.worker.settings);
        let mut binding = RunSettings { owner, ..bind(request, settings)? };
        let lacks_model = |role: &Role| binding.model_of(*role).provider().is_none();
        if workflow.description().needs_model
            && [Role::Analyst, Role::Synthesis].iter().any(lacks_model)
        {
            return Err(RequestError::needs_model(workflow.description()).into());
        }
        let earlier =
            rerun::earlier(bus, self.workflows(), whole, binding.owner.as_deref()).await?;
        let (mut budget, mut parameters) = (budget(request, settings), whole.parameters.clone());
        let (owner, mut request) = (binding.owner.clone(), request.clone());
        let version = request.rerun.as_ref().and_then(|it| it.version);
        // Only publishing again costs nothing.
        let spends = binding.models().next().is_some()
            && earlier.as_ref().is_none_or(|it| it.1.from != PUBLISHER.slug);
        let monthly = allowance::of(bus, owner.as_deref()).await?.monthly_budget.filter(|_| spends);
        let has_budget = budget.or(monthly).is_some();
        if has_budget {
            require_prices(&binding)?;
        }
        match &earlier {
            Some((before, _)) => {
                binding.corrections = rerun::corrections(bus, before, version).await?;
                binding.borrowed.clone_from(&before.spec.binding.borrowed);
            }
            None => {
                library::add_saved(bus, (owner.as_deref(), run), *workflow, &mut request).await?
            }
        }
        if earlier.is_none() && workflow.reads_the_library() {
            let added;
            (added, binding.corrections) =
                library::add_documents(bus, owner.as_deref(), &mut request).await?;
            copy::uploads(bus, &added, &RunId::of_library(owner.as_deref()), run).await?;
        }
        let request = &request;
        let rerun = earlier.as_ref().map(|(run, kept)| (run, kept));
        let admission = NewRun { bus, settings, id: run, binding: &mut binding, has_budget, rerun };
        workflow.admit(admission, &mut parameters).await?;
        let inherited = earlier.map(|(_, reused)| reused);
        if let Some(inherited) = &inherited {
            rerun::copy_objects(bus, &inherited.run_id, run).await?;
        }
        binding.styles = library::checked_styles(bus, run, request).await?;
        if let Some(limit) = monthly {
            budget = match allowance::set_aside(
                bus,
                self.workflows(),
                (owner.as_deref(), limit),
                (run, budget),
            )
            .await
            {
                Err(ClientError::Refused(info)) => {
                    return Err(RequestError { field: None, info }.into());
                }
                Err(error) => return Err(RequestError::new("budget", error.lasting()?).into()),
                Ok(usd) => Some(usd),
            };
        }
        let mut policy = policy(&parameters, request.on_escalation, binding.depth, settings);
        // A version changes what the person asked for, and sets no analyst to work again.
        if version.is_some() {
            (policy.max_revisions, policy.max_full_retries) = (0, 0);
        }
        let is_reusable = parameters.workflow.is_brief() && inherited.is_none();
        let docs_folder = match &binding.owner {
            Some(user) => bus.destination(user, DestinationKind::Docs).await?.map(|it| it.address),
            None => settings.delivery.docs_folder.clone(),
        };
        let plan = Plan::in_stages(workflow.stages(&parameters));
        let mut spec = Spec {
            reuse_key: is_reusable.then(|| children::reuse_key(request, &binding)),
            request_id: request.request_id.clone(),
            fingerprint: whole.fingerprint(),
            budget,
            policy,
            binding,
            docs_folder: docs_folder.filter(|_| workflow.writes_a_report(&parameters)),
            inherited,
            ..Spec::new(run.clone(), request.company_name.clone(), parameters, plan)
        };
        if workflow.stores_its_request() {
            spec.request = bus.put_json(run, request).await?;
        }
        Ok(spec)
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
    let Some(known) = settings.workflows.get(workflow) else {
        let names = settings.workflows.all().map(|it| it.description().name);
        let subjects = Vec::from_iter(names.map(|name| subjects::request(name, false)));
        let problem = format!(
            "these workers have no workflow `{workflow}`; publish on one of {}",
            subjects.join(", ")
        );
        return Err(RequestError::new("subject", problem));
    };
    Request::parse(known, body, &settings.limits.limits())
}

fn policy(
    parameters: &Parameters,
    on_escalation: Option<OnEscalation>,
    depth: briefwire_protocol::Depth,
    settings: &WorkerSettings,
) -> Policy {
    let mut policy = Policy {
        own: Default::default(),
        max_attempts: settings.recovery.max_attempts,
        max_revisions: settings.recovery.max_revisions,
        max_full_retries: settings.recovery.max_full_retries,
        max_input_tokens: settings.recovery.max_input_tokens(depth),
        always_revises_once: settings.recovery.max_run_input_tokens.is_none(),
        on_escalation: on_escalation.or(settings.on_escalation).unwrap_or_default(),
        expected_seconds: settings.recovery.expected_seconds(),
        stall_seconds: settings.recovery.stall_seconds,
        outage_seconds: settings.recovery.outage_seconds,
        run_deadline_seconds: settings.recovery.run_deadline_seconds,
        max_transitions: settings.recovery.max_transitions,
    };
    if let Some(workflow) = settings.workflows.get(parameters.workflow.as_str()) {
        workflow.adjust_policy(&mut policy, parameters, settings);
    }
    policy
}
