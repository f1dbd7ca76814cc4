mod answer;
mod bench;
mod control;
mod dead_letters;
mod decide;
mod diff;
mod doctor;
mod follow;
mod inspect;
mod landscape;
mod parcel;
mod replay;
mod serve;
mod start;
mod storage;
mod submit;
mod tokens;
mod verify;
mod watchlist;

use briefwire_bus::{Bus, Queue};
use briefwire_protocol::{BriefRequest, Description, Domain, WorkflowName};
use briefwire_runtime::Request;
use briefwire_workflows::WORKFLOWS;
use clap::CommandFactory;

use crate::arguments::{Arguments, Command, Common};
use crate::exit::{CliError, Exit};
use crate::print;

pub async fn run(command: Command, common: &Common) -> Result<Exit, CliError> {
    match command {
        Command::Brief(arguments) => start::brief(&arguments, common).await,
        Command::Strategy(arguments) => start::strategy(&arguments, common).await,
        Command::Questions { company, asker } => Ok(answer::stock(&company, asker.role, common)),
        Command::Decide(arguments) => decide::start(&arguments, common).await,
        Command::Decisions(arguments) => decide::history(&arguments, common).await,
        Command::Reopen(arguments) => decide::reopen(&arguments, common).await,
        Command::Rerun(arguments) => decide::rerun(&arguments, common).await,
        Command::Frameworks => decide::frameworks(common),
        Command::Landscape(arguments) => landscape::run(&arguments, common).await,
        Command::Diff(arguments) => diff::run(&arguments, common).await,
        Command::Watchlist { action } => watchlist::run(&action, common).await,
        Command::Answer(arguments) => answer::run(&arguments, common).await,
        Command::Up(http) => serve::up(http, common).await,
        Command::Mcp => serve::mcp(common).await,
        Command::Token { action } => tokens::run(&action, common).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "briefwire", &mut script);
            print::out(String::from_utf8_lossy(&script));
            Ok(Exit::Success)
        }
        Command::Submit { file } => submit::run(&file, common).await,
        Command::Runs { limit } => inspect::runs(limit, common).await,
        Command::Status(run) => inspect::status(&run.run_id, common).await,
        Command::Follow(run) => follow::run(&run.run_id, common).await,
        Command::Export { run, out } => inspect::export(&run.run_id, out.as_deref(), common).await,
        Command::Escalations => inspect::escalations(common).await,
        Command::Resolve(arguments) => control::resolve(&arguments, common).await,
        Command::Cancel { run, person } => control::cancel(&run.run_id, &person, common).await,
        Command::Timeline(run) => inspect::timeline(&run.run_id, common).await,
        Command::Replay(arguments) => replay::run(&arguments, common).await,
        Command::DeadLetters { action } => dead_letters::run(action.as_ref(), common).await,
        Command::Delete { runs } => storage::delete(&runs, common).await,
        Command::Backup { file } => storage::backup(&file, common).await,
        Command::Restore { file } => storage::restore(&file, common).await,
        Command::Verify { dir } => verify::run(&dir, common),
        Command::Doctor => Ok(doctor::run(common).await),
        Command::Setup => setup(common).await,
        Command::Bench(arguments) => bench::run(&arguments, common).await,
    }
}

async fn setup(common: &Common) -> Result<Exit, CliError> {
    let settings = &common.workers;
    let Some(connection) = settings.connection() else {
        print::out(briefwire_broker::find_server(settings.offline).await?.to_string_lossy());
        return Ok(Exit::Success);
    };
    let bus = Bus::connect(&connection).await?;
    for queue in Queue::all(&WORKFLOWS.agents()).chain(briefwire_delivery::notice_queues(settings))
    {
        queue.depth(&bus).await?;
    }
    print::out(format!("The streams and consumers at {} are ready.", bus.address()));
    Ok(Exit::Success)
}

/// Fills in what a request leaves open from the command's flags, and gives it an id if it has none.
fn with_flags(
    Request { workflow, common: request, mut parameters }: Request,
    common: &Common,
) -> Request {
    workflow.apply_settings(&mut parameters, &common.workers);
    let new_id = || uuid::Uuid::new_v4().simple().to_string().chars().take(12).collect();
    let (models, sources) = (&common.workers.models, &common.workers.sources);
    // A request that names its own model is not given another's companions.
    let (mut role_models, fallback_model) = match request.model {
        Some(_) => Default::default(),
        None => (models.role_models(), models.fallback_model.clone()),
    };
    role_models.extend(request.role_models);
    let own_or =
        |own: Vec<Domain>, flags: &[Domain]| if own.is_empty() { flags.to_vec() } else { own };
    let filled = BriefRequest {
        role_models,
        fallback_model: request.fallback_model.or(fallback_model),
        budget: request.budget.or(models.budget),
        allow_domains: own_or(request.allow_domains, &sources.allow_domain),
        deny_domains: [request.deny_domains, sources.deny_domain.clone()].concat(),
        since: request.since.or(sources.since),
        until: request.until.or(sources.until),
        request_id: Some(request.request_id.unwrap_or_else(new_id)),
        model: request.model.or(common.workers.model.clone()),
        offline: request.offline.or(common.workers.offline.then_some(true)),
        on_escalation: request.on_escalation.or(common.workers.on_escalation),
        ..request
    };
    Request { workflow, common: filled, parameters }
}

fn run_of(request: &Request) -> briefwire_protocol::RunId {
    briefwire_protocol::RunId::for_request(request.common.request_id.as_deref().unwrap_or_default())
}

/// A run of a workflow that this program lacks cannot be read, and so is never asked about.
pub fn describe(workflow: &WorkflowName) -> Description {
    WORKFLOWS.get(workflow.as_str()).map(|it| it.description()).unwrap_or_default()
}
