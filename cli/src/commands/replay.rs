//! Doing a run again: all of it from its journal, or anew from one step on.

use briefwire_brief::BriefWorkflow;
use briefwire_bus::Bus;
use briefwire_decision::types::DecisionParameters;
use briefwire_engine::{Entry, Event, Order, Run};
use briefwire_protocol::{
    Agent, Attempt, BriefRequest, Delivery, EXPORTER, Output, Parameters, Rerun, Role, RunId,
    TaskId,
};
use briefwire_runtime::{OwnWorkflow, Request, TaskError, replay};
use briefwire_workflows::WORKFLOWS;
use serde::Serialize;

use super::request::with_flags;
use super::start;
use crate::arguments::{Common, ReplayArguments};
use crate::exit::{CliError, Exit};
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;
use crate::{bundle, print};

#[derive(Serialize)]
struct ReplayResult {
    run_id: RunId,
    identical: bool,
    steps: Vec<Replayed>,
}

#[derive(Serialize)]
struct Replayed {
    task: TaskId,
    attempt: u32,
    /// Null where the result is the logged one, to the byte.
    difference: Option<String>,
}

pub async fn run(arguments: &ReplayArguments, common: &Common) -> Result<Exit, CliError> {
    arguments.out.as_deref().map_or(Ok(()), bundle::check_folder)?;
    match &arguments.from {
        Some(step) => rerun(step, arguments, common).await,
        None => {
            let job = async |session: &Session| from_journal(&session.bus, arguments, common).await;
            with_bus(common, Roles::Never, job).await
        }
    }
}

async fn from_journal(
    bus: &Bus,
    arguments: &ReplayArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    let id = &arguments.run.run_id;
    let mut watch = RunWatcher::new(bus, id);
    let run = watch.existing().await?;
    if run.bundle_sources().is_none() {
        return Err(CliError::Failed(format!(
            "run {id} has no brief to replay (it is {}); see `briefwire timeline {id}`, or start a new run \
             from one of its steps with --from",
            print::word(&run.tracking().status)
        )));
    }
    let (mut steps, mut published) = (Vec::new(), None);
    for (agent, order, logged) in finished_attempts(watch.log()) {
        let output = attempt(bus, &run, (agent, order), logged).await.map(|it| it.output);
        let difference = match &output {
            Ok(output) if *output == logged.output => None,
            Ok(_) => Some("its result is not the logged one".to_owned()),
            Err(error) => Some(error.to_string()),
        };
        let outcome = difference.as_deref().unwrap_or("the same");
        print::note(&format!("{} {}: {outcome}", order.task, order.attempt));
        steps.push(Replayed { task: order.task.clone(), attempt: order.attempt, difference });
        if let Ok(Some(Output::Bundle { artifacts, sources })) = output {
            published = Some((artifacts, sources));
        }
    }
    let usual = || bundle::default_folder(&run.spec().company_name, id);
    let folder = arguments.out.clone().unwrap_or_else(usual);
    if let Some((artifacts, sources)) = &published {
        bundle::write_files(bus, id, artifacts, sources, &folder).await?;
    }
    let identical = steps.iter().all(|step| step.difference.is_none());
    if common.json {
        print::json(&ReplayResult { run_id: id.clone(), identical, steps });
    } else if identical {
        let (count, folder) = (steps.len(), folder.display());
        print::out(format!(
            "All {count} steps gave their logged results. The bundle is in {folder}"
        ));
    }
    if identical {
        return Ok(Exit::Success);
    }
    Err(CliError::Failed(format!(
        "the replay differs from run {id}, as it does when another version of Briefwire made the run or its \
         store is damaged. `briefwire export {id}` gives the brief as it was delivered"
    )))
}

/// The attempts that gave an output, in the log's order. An export is an effect, and is not done again.
fn finished_attempts(log: &[Entry]) -> Vec<(&'static Agent, &Order, &Delivery)> {
    let finished = log.iter().filter_map(|entry| {
        let Event::Delivered { task, attempt, delivery } = &entry.event else { return None };
        let agent = WORKFLOWS.agent(task).filter(|agent| **agent != EXPORTER)?;
        let order = log.iter().find_map(|entry| entry.order(task, *attempt))?;
        delivery.output.is_some().then_some((agent, order, &**delivery))
    });
    finished.collect()
}

async fn attempt(
    bus: &Bus,
    run: &Run,
    (agent, order): (&'static Agent, &Order),
    logged: &Delivery,
) -> Result<Delivery, TaskError> {
    let (spec, setup) = (run.spec(), &logged.setup.clone().unwrap_or_default());
    let attempt =
        Attempt { run: spec.run_id.clone(), task: order.task.clone(), number: order.attempt };
    let (who, task) = ((agent, attempt), spec.assignment(agent, order));
    match agent.role {
        Role::Researcher => {
            replay(bus, WORKFLOWS, &briefwire_research::work(), who, task, setup).await
        }
        _ => replay(bus, WORKFLOWS, &OwnWorkflow, who, task, setup).await,
    }
}

async fn rerun(step: &str, arguments: &ReplayArguments, common: &Common) -> Result<Exit, CliError> {
    let rerun =
        Rerun { run_id: arguments.run.run_id.clone(), from: step.to_owned(), version: None };
    let request = request_again(rerun, arguments.id.clone(), |_| Ok(()), common).await?;
    start::run_request(request, arguments.out.clone(), common).await
}

/// An earlier run's request, as a new one that reuses its results. `suits` may refuse that run.
pub async fn request_again(
    rerun: Rerun,
    request_id: Option<String>,
    suits: impl Fn(&Parameters) -> Result<(), String>,
    common: &Common,
) -> Result<Request, CliError> {
    let (id, step) = (&rerun.run_id, &rerun.from);
    let (mut request, model, mut parameters) =
        with_bus(common, Roles::Never, async |session: &Session| {
            let mut watch = RunWatcher::new(&session.bus, id);
            let run = watch.existing().await?;
            suits(&run.spec().parameters).map_err(CliError::BadInput)?;
            let refused = |error| CliError::BadInput(format!("--from: {error}"));
            run.work_to_reuse(watch.log(), step).map_err(refused)?;
            let request: BriefRequest = session.bus.get_json(id, &run.spec().request).await?;
            Ok((request, run.spec().binding.model.clone(), run.spec().parameters.clone()))
        })
        .await?;
    // The earlier run's models hold, unless this command names another.
    match common.workers.model {
        Some(_) => {
            (request.model, request.role_models, request.judge_model, request.fallback_model) =
                Default::default()
        }
        None => request.model = Some(model),
    }
    let request = BriefRequest {
        request_id,
        rerun: Some(rerun),
        on_escalation: None,
        budget: common.workers.models.budget.or(request.budget),
        ..request
    };
    // The earlier run has its answers, and they may have changed since its request.
    parameters.edit(|decision: &mut DecisionParameters| {
        decision.answers.clear();
        decision.embedding_model = None;
    });
    let workflow = WORKFLOWS.get(parameters.workflow.as_str()).unwrap_or(&BriefWorkflow);
    Ok(with_flags(Request { workflow, common: request, parameters }, common))
}
