mod answer;
mod ask;
mod bench;
mod check;
mod companies;
mod control;
mod dead_letters;
mod decide;
mod diff;
mod digest;
mod doctor;
mod follow;
mod init;
mod inspect;
mod landscape;
mod replay;
mod request;
mod review;
mod serve;
mod sharing;
mod start;
mod storage;
mod submit;
mod team;
mod tokens;
mod users;
mod verify;
mod watchlist;

use briefwire_bus::{Bus, Queue};
use briefwire_client::email::EmailRequest;
use briefwire_client::sharing::Right;
use briefwire_protocol::{Edit, EditAction};
use briefwire_runtime::settings::with_workflows;
use briefwire_workflows::WORKFLOWS;
use clap::CommandFactory;

use crate::arguments::{Arguments, Command, Common, LibraryCommand};
use crate::exit::{CliError, Exit};
use crate::print;

pub async fn run(command: Command, common: &Common) -> Result<Exit, CliError> {
    match command {
        Command::Brief(arguments) => start::brief(&arguments, common).await,
        Command::Strategy(arguments) => start::strategy(&arguments, common).await,
        Command::Questions { company, asker } => {
            Ok(answer::print_interview(&company, asker.role, common))
        }
        Command::Decide(arguments) => decide::start(&arguments, common).await,
        Command::Decisions(arguments) => decide::history(&arguments, common).await,
        Command::Reopen(arguments) => decide::reopen(&arguments, common).await,
        Command::Rerun(arguments) => decide::rerun(&arguments, common).await,
        Command::WhatIf(arguments) => team::what_if(&arguments, common).await,
        Command::Templates { name } => crate::input::template::show(name.as_deref()),
        Command::Frameworks => decide::frameworks(common),
        Command::Landscape(arguments) => landscape::run(&arguments, common).await,
        Command::Ask(arguments) => ask::run(&arguments, common).await,
        Command::Check(arguments) => check::run(&arguments, common).await,
        Command::Library(command) => library(command, common).await,
        Command::Diff(arguments) => diff::run(&arguments, common).await,
        Command::Watchlist { action } => watchlist::run(&action, common).await,
        Command::Answer(arguments) => answer::run(&arguments, common).await,
        Command::Up(http) => serve::up(http, common).await,
        Command::Mcp => serve::mcp(common).await,
        Command::Token { action } => tokens::run(&action, common).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            let mut command = with_workflows(Arguments::command(), WORKFLOWS);
            clap_complete::generate(shell, &mut command, "briefwire", &mut script);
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
        Command::Init => init::run(common).await,
        Command::Doctor => {
            Ok(doctor::report(&common.workers, common.workers.network(), common.json).await)
        }
        Command::Setup => setup(common).await,
        Command::Bench(arguments) => bench::run(&arguments, common).await,
    }
}

async fn library(command: LibraryCommand, common: &Common) -> Result<Exit, CliError> {
    let edit = |action, claim, text| Edit { action, claim, text, section: None };
    match command {
        LibraryCommand::Correct { edited, claim, action, text } => {
            review::edit(&edited, edit(action, Some(claim), text), common).await
        }
        LibraryCommand::Remark { edited, text, section } => {
            review::edit(
                &edited,
                Edit { section, ..edit(EditAction::Remark, None, Some(text)) },
                common,
            )
            .await
        }
        LibraryCommand::SignOff(edited) => {
            review::edit(&edited, edit(EditAction::SignOff, None, None), common).await
        }
        LibraryCommand::Comment { run, text, claim, person } => {
            review::comment(
                &run.run_id,
                edit(EditAction::Comment, claim, Some(text)),
                &person,
                common,
            )
            .await
        }
        LibraryCommand::Versions(run) => review::versions(&run.run_id, common).await,
        LibraryCommand::Companies { name, add, remove } => {
            companies::run(name.as_deref(), (&add, &remove), common).await
        }
        LibraryCommand::Profile { file } => companies::profile(file.as_deref(), common).await,
        LibraryCommand::Style { files, remove } => companies::style(&files, remove, common).await,
        LibraryCommand::Search { words, limit } => team::search(&words, limit, common).await,
        LibraryCommand::Battlecard { run, company, row, text, replace, person } => {
            let written = row.zip(text).map(|(row, text)| (row, text, replace));
            team::battlecard((&run.run_id, &company), written, &person, common).await
        }
        LibraryCommand::Refresh { run, out, id } => {
            team::refresh(&run.run_id, (out, id), common).await
        }
        LibraryCommand::Email { run, to, note, person } => {
            team::email(&run.run_id, EmailRequest { to, note }, &person, common).await
        }
        LibraryCommand::Users(arguments) => users::run(&arguments, common).await,
        LibraryCommand::Share { share, edit } => {
            sharing::share(&share, Some(if edit { Right::Edit } else { Right::Read }), common).await
        }
        LibraryCommand::Unshare(share) => sharing::share(&share, None, common).await,
        LibraryCommand::Team { name, add, remove } => {
            sharing::team(name.as_ref(), (&add, &remove), common).await
        }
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
