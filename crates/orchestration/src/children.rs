//! The briefs that a run has started, as a landscape does. Each look at it starts those that are missing and takes in those that
//! have ended, so a crash at any point is fixed by the next.

use std::collections::BTreeMap;

use briefwire_bus::{Bus, BusError, Refusal, subjects};
use briefwire_client::{ClientError, StoredReport, allowance, copy, read_run};
use briefwire_domain::{Draft, Field, Limits, sha256};
use briefwire_engine::{Command, Entry, Event, Plan, Policy, Run, Spec};
use briefwire_protocol::{
    BlobRef, BriefRequest, ChildOutcome, ChildReport, Company, Done, Parameters, Parent, Pause,
    RequestDocument, RunId, RunSettings, Usage, slug, without_hints,
};
use briefwire_runtime::Worker;
use serde_json::json;

use crate::record::Log;
use crate::{Orchestrator, library};

/// Of a budget. The rest is for the landscape's own writer and gate.
const BRIEFS_SHARE: f64 = 0.85;
const MOST_RIVALS: usize = 50;
const MAX_ERROR_CHARS: usize = 600;

fn listed(documents: &[RequestDocument]) -> Vec<u8> {
    json!(documents).to_string().into_bytes()
}

/// Of all that bears on what a brief says.
pub fn reuse_key(request: &BriefRequest, binding: &RunSettings) -> String {
    let BriefRequest { company_name, website_url, ticker, crunchbase_id, .. } = request;
    let BriefRequest { product_name, our_company, documents, document_list, .. } = request;
    let inline = (!documents.is_empty()).then(|| BlobRef::of(&listed(documents)));
    let lists = Vec::from_iter(inline.iter().chain(document_list));
    let RunSettings { owner, model, role_models, judge_model, depth, scope, offline, .. } = binding;
    let company =
        json!([company_name, website_url, ticker, crunchbase_id, product_name, our_company, lists]);
    sha256(
        json!([
            "brief",
            company,
            binding.corrections,
            binding.template,
            owner,
            model,
            role_models,
            judge_model,
            depth,
            scope,
            offline
        ])
        .to_string(),
    )
}

/// What the end of a run means for others. Doing it twice does no harm.
pub async fn after_finish(
    Worker { bus, settings, .. }: &Worker,
    spec: &Spec,
    log: &[Entry],
    done: &Done,
) -> Result<(), BusError> {
    if let Some(reuse_key) = spec.reuse_key.as_ref().filter(|_| done.error.is_none()) {
        bus.keep_memo(reuse_key, &spec.run_id, spec.run_id.as_str().as_bytes()).await?;
    }
    if spec.budget.is_some() && spec.binding.owner.is_some() {
        allowance::settle(bus, settings.workflows, spec.binding.owner.as_deref(), None).await?;
    }
    if let Some(Parent::Run(parent)) = &spec.parent {
        bus.set_timer(parent, bus.now().await?).await?;
    }
    let has_children =
        log.iter().flat_map(|it| &it.commands).any(|it| matches!(it, Command::StartBrief(_)));
    let parent =
        has_children.then(|| Run::replay(&settings.workflows, log).ok().flatten()).flatten();
    for id in Vec::from_iter(parent.iter().flat_map(Run::open_briefs).map(|(.., id)| id)) {
        let by = format!("the end of run {}", spec.run_id);
        bus.publish(subjects::cancel(&id), None, &json!({ "by": by })).await?;
    }
    Ok(())
}

/// How a company's brief stands.
enum BriefState {
    AtWork,
    Paused { cause: String },
    Ended { report: Box<ChildOutcome>, in_outage: bool },
}

impl Orchestrator {
    pub(crate) async fn advance_briefs(
        &self,
        log: &mut Log<'_>,
        parent: &Run,
    ) -> Result<(), Refusal> {
        for (child, brief, id) in Vec::from_iter(parent.open_briefs()) {
            let (report, in_outage) = match self.look_at_brief(parent, &brief.company, &id).await {
                Ok(BriefState::Ended { report, in_outage }) => (report, in_outage),
                Ok(BriefState::AtWork) => continue,
                Ok(BriefState::Paused { cause }) => {
                    log.record(Event::BriefPaused { cause }, None).await?;
                    continue;
                }
                Err(error) => {
                    let outcome = Err(error.lasting()?);
                    let (usage, delivered) = (Usage::default(), Vec::new());
                    let report =
                        ChildOutcome { run_id: id, reused: false, usage, delivered, outcome };
                    (report.into(), false)
                }
            };
            let resumptions = parent.resumptions();
            log.record_unprompted(Event::Reported { child, report, resumptions, in_outage })
                .await?;
        }
        Ok(())
    }

    async fn look_at_brief(
        &self,
        parent: &Run,
        company: &Company,
        id: &RunId,
    ) -> Result<BriefState, ClientError> {
        let (bus, limits) = (&self.worker.bus, self.worker.settings.limits.limits());
        let ended = |report: Option<ChildOutcome>, in_outage| {
            report
                .map_or(BriefState::AtWork, |it| BriefState::Ended { report: it.into(), in_outage })
        };
        let Some(brief) = read_run(bus, self.workflows(), id).await? else {
            return Ok(ended(self.reuse_or_start(parent.spec(), company, id).await?, false));
        };
        if self.resume_brief(parent, &brief).await? {
            return Ok(BriefState::AtWork);
        } else if let Some(Pause { cause, .. }) = brief.pause() {
            return Ok(BriefState::Paused { cause });
        }
        let report = collect_outcome(bus, &parent.spec().run_id, &brief, false, &limits).await?;
        Ok(ended(report, brief.has_failed_in_outage()))
    }

    /// Resumes a brief that had failed when its landscape was resumed. False if there is nothing to do.
    async fn resume_brief(&self, parent: &Run, brief: &Run) -> Result<bool, BusError> {
        let (id, message) = (&brief.spec().run_id, format!("landscape {}", parent.resumptions()));
        let is_meant = parent.last_resumed_at().is_some_and(|at| brief.is_resumed_by(&message, at));
        let is_due = match (brief.was_resumed_by(&message), brief.tracking().done) {
            (false, _) => is_meant,
            // A crash came between the log and the bus.
            (true, None) => self.worker.bus.has_ended(id).await?,
            (true, Some(_)) => false,
        };
        if is_due {
            let policy = self.policy_of_a_brief(parent.spec()).into();
            let by = Some(format!("run {}", parent.spec().run_id));
            let retried = Event::Retried { message, by, policy };
            if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) =
                self.log(id).await.record_unprompted(retried).await
            {
                tracing::debug!(run = %id, "it will be resumed at the next look: {cause}");
            }
        }
        Ok(is_due)
    }

    fn policy_of_a_brief(&self, parent: &Spec) -> Policy {
        let max_input_tokens = self.worker.settings.recovery.max_input_tokens(parent.binding.depth);
        Policy { max_input_tokens, ..parent.policy.clone() }
    }

    /// None if a brief is started.
    async fn reuse_or_start(
        &self,
        parent: &Spec,
        company: &Company,
        id: &RunId,
    ) -> Result<Option<ChildOutcome>, ClientError> {
        let (bus, limits) = (&self.worker.bus, self.worker.settings.limits.limits());
        let mut request = company.request(&bus.get_json(&parent.run_id, &parent.request).await?);
        let owner = parent.binding.owner.as_deref();
        (request.styles, request.rerun) = Default::default();
        let (added, corrections) = library::add_documents(bus, owner, &mut request).await?;
        let own = self.workflows().get(parent.parameters.workflow.as_str());
        let mut binding = RunSettings {
            corrections,
            styles: Vec::new(),
            borrowed: Vec::new(),
            ..parent.binding.clone()
        };
        if own.is_some_and(|it| it.needs_only_the_sources_of_briefs()) {
            (binding.model, binding.role_models, binding.judge_model, binding.fallback_model) =
                Default::default();
        }
        let reuse_key = reuse_key(&request, &binding);
        // One that cannot be read is made anew.
        if let Ok(Some(brief)) = self.fresh(&reuse_key).await
            && let Ok(report) = collect_outcome(bus, &parent.run_id, &brief, true, &limits).await
        {
            return Ok(report);
        }
        copy::uploads(bus, &request, &parent.run_id, id).await?;
        copy::uploads(bus, &added, &RunId::of_library(owner), id).await?;
        let most = own.map_or(1, |it| it.most_briefs(&parent.parameters));
        let parameters = Parameters::default();
        let stages = self.workflows().brief().map(|it| it.stages(&parameters)).unwrap_or_default();
        let spec = Spec {
            fingerprint: request.fingerprint(),
            request: bus.put_json(id, &request).await?,
            budget: parent.budget.map(|budget| budget * BRIEFS_SHARE / most as f64),
            binding: RunSettings { requested_at: bus.now().await?, ..binding },
            policy: self.policy_of_a_brief(parent),
            caller_span: Some(parent.span()),
            parent: Some(Parent::Run(parent.run_id.clone())),
            reuse_key: Some(reuse_key),
            ..Spec::new(id.clone(), request.company_name, parameters, Plan::in_stages(stages))
        };
        if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) = self.start(spec).await {
            tracing::debug!(run = %id, "it will be started at the next look: {cause}");
        }
        Ok(None)
    }

    async fn fresh(&self, reuse_key: &str) -> Result<Option<Run>, ClientError> {
        let bus = &self.worker.bus;
        let Some(id) = bus.memo(reuse_key).await? else { return Ok(None) };
        let (now, life) = (bus.now().await?, self.worker.settings.sources.cache_life());
        let is_fresh = |run: &Run| {
            (now - run.spec().binding.requested_at).to_std().is_ok_and(|age| age < life)
        };
        let run =
            read_run(bus, self.workflows(), &RunId::for_request(&String::from_utf8_lossy(&id)))
                .await?;
        // A deleted run's id may have gone to another.
        let is_alike = |run: &Run| run.spec().reuse_key.as_deref() == Some(reuse_key);
        Ok(run.filter(|run| is_alike(run) && is_fresh(run) && run.is_whole()))
    }
}

/// None if the brief has not ended.
async fn collect_outcome(
    bus: &Bus,
    parent: &RunId,
    brief: &Run,
    reused: bool,
    limits: &Limits,
) -> Result<Option<ChildOutcome>, ClientError> {
    let tracking = brief.tracking();
    let Some(done) = tracking.done else { return Ok(None) };
    let outcome = match done.error {
        // It is printed in the report, whose readers have no use for flags.
        Some(error) => Err(without_hints(&error).chars().take(MAX_ERROR_CHARS).collect()),
        None => {
            let stored = StoredReport::of(bus, brief).await?;
            let sources = copy::report(bus, (brief, &stored), parent, |_| true).await?.sources;
            Ok(ChildReport {
                rivals: rivals(&stored.brief.draft, limits),
                paper: stored.blob,
                sources,
            })
        }
    };
    let usage = if reused { Usage::default() } else { tracking.usage };
    Ok(Some(ChildOutcome {
        run_id: done.run_id,
        reused,
        usage,
        delivered: brief.own_outputs().into_keys().collect(),
        outcome,
    }))
}

/// By how many sources name each, and then how surely. The reader's own company is none.
fn rivals(draft: &Draft, limits: &Limits) -> Vec<String> {
    let ours = draft.prepared_for.as_deref().map(slug);
    let mut weights = BTreeMap::<String, (usize, f64, &str)>::new();
    for (at, fact) in draft.facts.iter().enumerate().filter(|(_, it)| it.field == Field::Competitor)
    {
        let Some((name, claim)) = fact.value.text().zip(draft.claim(&fact.claim)) else { continue };
        if Some(slug(name)) != ours && name.chars().count() <= limits.max_name_chars.min(80) {
            weights.entry(slug(name)).or_insert((at, 0.0, name)).1 +=
                claim.confidence * claim.evidence.len() as f64;
        }
    }
    let mut ranked = Vec::from_iter(weights.into_values());
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    ranked
        .into_iter()
        .take(MOST_RIVALS)
        .map(|(.., name)| briefwire_domain::markdown::one_line(name))
        .collect()
}
