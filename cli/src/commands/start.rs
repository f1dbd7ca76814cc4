//! The commands that start a run and see it through.

use std::path::{Path, PathBuf};
use std::time::Duration;

use briefwire_brief::BriefWorkflow;
use briefwire_client::start::{self, Outcome, run_of};
use briefwire_engine::Run;
use briefwire_protocol::{BriefRequest, ModelId, OnEscalation, Parameters, RequestError, Role};
use briefwire_providers::Service;
use briefwire_runtime::{Request, Workflow, service_of};
use briefwire_strategy::StrategyWorkflow;
use briefwire_strategy::types::{DeepResearch, StrategyParameters};
use briefwire_workflows::WORKFLOWS;

use super::follow;
use super::request::{PreparedRequest, RequestBuilder};
use crate::arguments::{BriefArguments, Common, StrategyArguments, Subject};
use crate::exit::{CliError, Exit};
use crate::input::{answers, template};
use crate::session::{Roles, Session, with_bus};
use crate::terminal::at_a_terminal;
use crate::watch::RunWatcher;
use crate::{bundle, print};

const PATIENCE: Duration = Duration::from_secs(5);

pub async fn brief(arguments: &BriefArguments, common: &Common) -> Result<Exit, CliError> {
    let BriefArguments { subject, our_company, template } = arguments;
    let template = template::read(template.template.as_deref())?;
    let workflow = (&BriefWorkflow as _, Parameters::default());
    let prepared = prepare(subject, (our_company.as_deref(), template), workflow, common)?;
    deliver(prepared, subject.out.clone(), common).await
}

pub async fn strategy(arguments: &StrategyArguments, common: &Common) -> Result<Exit, CliError> {
    let question = arguments.question.clone().ok_or_else(|| {
        CliError::bad_input(
            "there is no question; add one, as in --question \"Can it defend its margins?\"",
        )
    })?;
    let strategy = StrategyParameters {
        question_is_public: arguments.question_is_public,
        role: arguments.asker.role,
        horizon: arguments.horizon.clone(),
        answers: answers::read(arguments.answers.as_deref())?,
        generate_slides: !arguments.no_slides,
        generate_report: !arguments.no_report,
        ..StrategyParameters::new(question)
    };
    let subject = &arguments.subject;
    let prepared =
        prepare(subject, (None, None), (&StrategyWorkflow, Parameters::new(&strategy)), common)?;
    deliver(prepared, subject.out.clone(), common).await
}

/// For a request whose documents are in the store, or will be copied there.
pub async fn run_request(
    request: Request,
    out: Option<PathBuf>,
    common: &Common,
) -> Result<Exit, CliError> {
    deliver(PreparedRequest::without_files(&request, common)?, out, common).await
}

/// This process will do the work, so what it lacks can be said before anything starts.
fn check_own_models(
    Request { workflow, common: request, parameters }: &Request,
    common: &Common,
) -> Result<(), CliError> {
    let BriefRequest { model, role_models, judge_model, fallback_model, .. } = request;
    let models = model.iter().chain(role_models.values()).chain(judge_model).chain(fallback_model);
    let mut services: Vec<_> = models.filter_map(service_of).map(|(service, _)| service).collect();
    let has_model =
        |role| role_models.get(role).or(model.as_ref()).and_then(ModelId::provider).is_some();
    if workflow.description().needs_model && ![Role::Analyst, Role::Synthesis].iter().all(has_model)
    {
        return Err(RequestError::needs_model(workflow.description()).into());
    }
    let research = parameters.read::<StrategyParameters>().and_then(|it| it.deep_research);
    services.extend(matches!(research, Some(DeepResearch::Gemini(_))).then_some(Service::Gemini));
    let network = common.workers.network();
    let reach = |service| network.endpoint(service, common.workers.offline).map(drop);
    services.into_iter().try_for_each(reach).map_err(CliError::bad_input)
}

pub async fn deliver(
    prepared: PreparedRequest,
    out: Option<PathBuf>,
    common: &Common,
) -> Result<Exit, CliError> {
    let id = run_of(&prepared.request);
    let folder =
        out.unwrap_or_else(|| bundle::default_folder(&prepared.request.common.company_name, &id));
    bundle::check_folder(&folder)?;
    if common.workers.nats_url.is_none() {
        check_own_models(&prepared.request, common)?;
    }
    with_bus(common, Roles::IfAlone, async |session: &Session| {
        let mut watch = RunWatcher::new(&session.bus, &id);
        start(session, &mut watch, &prepared).await?;
        let run =
            follow::to_the_end(&session.bus, &mut watch, common, OnEscalation::Proceed).await?;
        bundle::write(&session.bus, &run, &folder).await?;
        follow::conclude(&run.tracking(), Some(&folder), common)
    })
    .await
}

fn prepare(
    Subject { target, style, out, id }: &Subject,
    (our_company, template): (Option<&Path>, Option<String>),
    (workflow, parameters): (&'static dyn Workflow, Parameters),
    common: &Common,
) -> Result<PreparedRequest, CliError> {
    let mut builder = RequestBuilder::new(out.as_deref(), common);
    let shared = BriefRequest {
        our_company: builder.profile(our_company)?,
        template,
        styles: builder.styles(style)?,
        ..BriefRequest::default()
    };
    let request =
        BriefRequest { request_id: id.clone(), ..builder.target(target)?.request(&shared) };
    builder.build(Request { workflow, common: request, parameters })
}

/// Returns once the run is in the log, whether this call or an earlier one put it there. One that had
/// failed is resumed.
async fn start(
    session: &Session,
    watch: &mut RunWatcher<'_>,
    prepared: &PreparedRequest,
) -> Result<(), CliError> {
    let id = watch.id.clone();
    let with_default = |policy| {
        let mut request = prepared.request.clone();
        request.common.on_escalation.get_or_insert(policy);
        request
    };
    // The same command is the same request, whether or not it was at a terminal the first time.
    let own_request = |run: &Run| {
        Some(with_default(run.spec().policy.on_escalation))
            .filter(|request| request.fingerprint() == run.spec().fingerprint)
            .ok_or_else(|| RequestError::id_taken(&id))
    };
    let run = match watch.run().await? {
        Some(run) if run.has_failed() => {
            let request = own_request(&run)?;
            eprintln!("Run {id} had failed, and is resumed.");
            send(session, prepared, &request).await?
        }
        Some(run) => run,
        None => {
            let policy = if at_a_terminal() { OnEscalation::Wait } else { OnEscalation::Proceed };
            send(session, prepared, &with_default(policy)).await?
        }
    };
    own_request(&run)?;
    let engine = match &run.spec().binding.model {
        ModelId::EvidenceOnly => {
            "evidence-only: no model is used, so it quotes and calculates; set --model for analysis"
                .to_owned()
        }
        model => format!("with {model}"),
    };
    print::note(&format!("Run {id} on {}, {engine}", prepared.request.common.company_name));
    Ok(())
}

/// Publishes the request, and waits until the run's log shows that an orchestrator has taken it.
async fn send(
    session: &Session,
    prepared: &PreparedRequest,
    request: &Request,
) -> Result<Run, CliError> {
    session.check_room().await?;
    prepared.upload(&session.bus, &run_of(request)).await?;
    let (mut sent, mut told) = (start::send(&session.bus, WORKFLOWS, request, None).await?, false);
    loop {
        match sent.outcome(PATIENCE).await? {
            Outcome::Taken(run) => return Ok(*run),
            Outcome::Rejected(rejected) => return Err(CliError::BadInput(rejected.error)),
            Outcome::Queued if std::mem::replace(&mut told, true) => {}
            Outcome::Queued => eprintln!(
                "The request is stored and waits for an orchestrator. Is `briefwire up` running on this broker, and \
                 is its storage under 80% full?"
            ),
        }
    }
}
