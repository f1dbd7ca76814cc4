//! A landscape's briefs. Each look at it starts those that are missing and takes in those that
//! have ended, so a crash at any point is mended by the next.

use std::collections::BTreeMap;

use briefwire_client::{ClientError, Paper, read_run};
use briefwire_nats::{Bus, BusError, Refusal, subjects};
use briefwire_schemas::landscape::{Company, Found, Report, Survey, slug};
use briefwire_schemas::{
    Ask, Binding, BlobRef, BriefRequest, Done, Draft, Field, HOW_TO_GIVE_SOURCES, Limits, Parent,
    Pause, RequestDocument, RequestError, RunId, Usage, sha256,
};
use briefwire_workflows::engine::{Entry, Event, Run, Spec, plan};
use briefwire_workflows::recovery::Policy;
use serde_json::json;

use crate::record::Log;
use crate::{Orchestrator, copy};

/// Of a budget. The rest is for the landscape's own writer and gate.
const BRIEFS_SHARE: f64 = 0.85;
const MOST_RIVALS: usize = 50;
const MAX_ERROR_CHARS: usize = 600;
/// A brief's error is printed in the report, whose readers have no use for its flags.
const IN_PLAIN_WORDS: &str = "Check the name, give documents about it, or set up a search service";

/// Moves each company's documents into a stored list, to keep the log small.
pub async fn equip(
    bus: &Bus,
    run: &RunId,
    survey: &mut Survey,
) -> Result<Result<(), RequestError>, BusError> {
    for company in survey
        .companies
        .iter_mut()
        .chain(&mut survey.candidates)
        .filter(|it| !it.documents.is_empty())
    {
        if company.document_list.is_some() {
            let problem = format!(
                "{} has both `documents` and a `document_list`; put all in one",
                company.company_name
            );
            return Ok(Err(RequestError::new("companies", problem)));
        }
        company.document_list =
            Some(bus.put_bytes(run, &listed(&std::mem::take(&mut company.documents))).await?);
    }
    Ok(Ok(()))
}

fn listed(documents: &[RequestDocument]) -> Vec<u8> {
    json!(documents).to_string().into_bytes()
}

/// Of all that bears on what a brief says.
pub fn likeness(request: &BriefRequest, binding: &Binding) -> String {
    let BriefRequest {
        company_name,
        website_url,
        ticker,
        crunchbase_id,
        product_name,
        our_company,
        documents,
        document_list,
        ..
    } = request;
    let inline = (!documents.is_empty()).then(|| BlobRef::of(&listed(documents)));
    let lists = Vec::from_iter(inline.iter().chain(document_list));
    let Binding { owner, model, role_models, scope, offline, .. } = binding;
    let company =
        json!([company_name, website_url, ticker, crunchbase_id, product_name, our_company, lists]);
    sha256(json!(["brief", company, owner, model, role_models, scope, offline]).to_string())
}

/// What the end of a run means for others. Doing it twice does no harm.
pub async fn after_finish(
    bus: &Bus,
    spec: &Spec,
    log: &[Entry],
    done: &Done,
) -> Result<(), BusError> {
    if let Some(likeness) = spec.likeness.as_ref().filter(|_| done.error.is_none()) {
        bus.keep_memo(likeness, &spec.run_id, spec.run_id.as_str().as_bytes()).await?;
    }
    if let Some(Parent::Landscape(parent)) = &spec.parent {
        bus.set_timer(parent, bus.now().await?).await?;
    }
    let landscape = spec.ask.survey().and_then(|_| Run::replay(log).ok().flatten());
    for id in Vec::from_iter(landscape.iter().flat_map(Run::open_briefs).map(|(.., id)| id)) {
        bus.publish(
            subjects::cancel(&id),
            None,
            &json!({ "by": format!("the end of run {}", spec.run_id) }),
        )
        .await?;
    }
    Ok(())
}

/// How a company's brief stands.
enum Standing {
    AtWork,
    Paused { cause: String },
    Ended { report: Box<Report>, in_outage: bool },
}

impl Orchestrator {
    pub(crate) async fn tend_briefs(
        &self,
        log: &mut Log<'_>,
        landscape: &Run,
    ) -> Result<(), Refusal> {
        let open = Vec::from_iter(
            landscape.open_briefs().map(|(at, seat, id)| (at, seat.company.clone(), id)),
        );
        for (seat, company, id) in open {
            let (report, in_outage) = match self.look_at_brief(landscape, &company, &id).await {
                Ok(Standing::Ended { report, in_outage }) => (report, in_outage),
                Ok(Standing::AtWork) => continue,
                Ok(Standing::Paused { cause }) => {
                    log.record(Event::BriefPaused { cause }, None).await?;
                    continue;
                }
                Err(error) => {
                    let outcome = Err(error.lasting()?);
                    let (usage, delivered) = (Usage::default(), Vec::new());
                    (Report { run_id: id, reused: false, usage, delivered, outcome }.into(), false)
                }
            };
            let resumptions = landscape.resumptions();
            log.record_unprompted(Event::Reported { seat, report, resumptions, in_outage }).await?;
        }
        Ok(())
    }

    async fn look_at_brief(
        &self,
        landscape: &Run,
        company: &Company,
        id: &RunId,
    ) -> Result<Standing, ClientError> {
        let (bus, limits) = (&self.worker.bus, self.worker.settings.limits.limits());
        let ended = |report: Option<Report>, in_outage| {
            report.map_or(Standing::AtWork, |it| Standing::Ended { report: it.into(), in_outage })
        };
        let Some(brief) = read_run(bus, id).await? else {
            return Ok(ended(self.reuse_or_start(landscape.spec(), company, id).await?, false));
        };
        if self.resume_brief(landscape, &brief).await? {
            return Ok(Standing::AtWork);
        } else if let Some(Pause { cause, .. }) = brief.pause() {
            return Ok(Standing::Paused { cause });
        }
        let report = take_in(bus, &landscape.spec().run_id, &brief, false, &limits).await?;
        Ok(ended(report, brief.has_failed_in_outage()))
    }

    /// Resumes a brief that had failed when its landscape was resumed. False if there is nothing to do.
    async fn resume_brief(&self, landscape: &Run, brief: &Run) -> Result<bool, BusError> {
        let (id, message) =
            (&brief.spec().run_id, format!("landscape {}", landscape.resumptions()));
        let is_meant =
            landscape.last_resumed_at().is_some_and(|at| brief.is_resumed_by(&message, at));
        let is_due = match (brief.was_resumed_by(&message), brief.tracking().done) {
            (false, _) => is_meant,
            // A crash came between the log and the bus.
            (true, None) => self.worker.bus.has_ended(id).await?,
            (true, Some(_)) => false,
        };
        if is_due {
            let policy = self.policy_of_a_brief(landscape.spec()).into();
            let by = Some(format!("run {}", landscape.spec().run_id));
            let retried = Event::Retried { message, by, policy };
            if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) =
                self.log(id).await.record_unprompted(retried).await
            {
                tracing::debug!(run = %id, "it will be resumed at the next look: {cause}");
            }
        }
        Ok(is_due)
    }

    fn policy_of_a_brief(&self, landscape: &Spec) -> Policy {
        let max_input_tokens = self.worker.settings.recovery.max_run_input_tokens;
        Policy { max_input_tokens, ..landscape.policy.clone() }
    }

    /// None if a brief is started.
    async fn reuse_or_start(
        &self,
        landscape: &Spec,
        company: &Company,
        id: &RunId,
    ) -> Result<Option<Report>, ClientError> {
        let (bus, limits) = (&self.worker.bus, self.worker.settings.limits.limits());
        let request = company.request(&bus.get_json(&landscape.run_id, &landscape.request).await?);
        let likeness = likeness(&request, &landscape.binding);
        // One that cannot be read is made anew.
        if let Ok(Some(brief)) = self.fresh(&likeness).await
            && let Ok(report) = take_in(bus, &landscape.run_id, &brief, true, &limits).await
        {
            return Ok(report);
        }
        copy::uploads(bus, &request, &landscape.run_id, id).await?;
        let most = landscape.ask.survey().map_or(1, Survey::most);
        let spec = Spec {
            run_id: id.clone(),
            request_id: None,
            fingerprint: request.fingerprint(),
            request: bus.put_json(id, &request).await?,
            company_name: request.company_name,
            ask: Ask::Brief,
            budget: landscape.budget.map(|budget| budget * BRIEFS_SHARE / most as f64),
            binding: Binding { requested_at: bus.now().await?, ..landscape.binding.clone() },
            policy: self.policy_of_a_brief(landscape),
            plan: plan(&Ask::Brief),
            docs_folder: None,
            inherited: None,
            caller_span: Some(landscape.span()),
            sample: None,
            parent: Some(Parent::Landscape(landscape.run_id.clone())),
            likeness: Some(likeness),
        };
        if let Err(Refusal::Retry(cause) | Refusal::Dead(cause)) = self.start(spec).await {
            tracing::debug!(run = %id, "it will be started at the next look: {cause}");
        }
        Ok(None)
    }

    async fn fresh(&self, likeness: &str) -> Result<Option<Run>, ClientError> {
        let bus = &self.worker.bus;
        let Some(id) = bus.memo(likeness).await? else { return Ok(None) };
        let (now, life) = (bus.now().await?, self.worker.settings.sources.cache_life());
        let is_fresh = |run: &Run| {
            (now - run.spec().binding.requested_at).to_std().is_ok_and(|age| age < life)
        };
        let run = read_run(bus, &RunId::for_request(&String::from_utf8_lossy(&id))).await?;
        // A deleted run's id may have gone to another.
        let is_alike = |run: &Run| run.spec().likeness.as_deref() == Some(likeness);
        Ok(run.filter(|run| is_alike(run) && is_fresh(run) && run.is_whole()))
    }
}

/// None if the brief has not ended.
async fn take_in(
    bus: &Bus,
    landscape: &RunId,
    brief: &Run,
    reused: bool,
    limits: &Limits,
) -> Result<Option<Report>, ClientError> {
    let tracking = brief.tracking();
    let Some(done) = tracking.done else { return Ok(None) };
    let outcome = match done.error {
        Some(error) => {
            let error = error.replace(HOW_TO_GIVE_SOURCES, IN_PLAIN_WORDS);
            Err(error.chars().take(MAX_ERROR_CHARS).collect())
        }
        None => {
            let paper = Paper::of(bus, brief).await?;
            let sources = copy::paper(bus, (brief, &paper), landscape, |_| true).await?;
            Ok(Found { rivals: rivals(&paper.brief.draft, limits), paper: paper.blob, sources })
        }
    };
    let usage = if reused { Usage::default() } else { tracking.usage };
    Ok(Some(Report {
        run_id: done.run_id,
        reused,
        usage,
        delivered: brief.reports().into_keys().collect(),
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
        .map(|(.., name)| briefwire_schemas::markdown::one_line(name))
        .collect()
}
