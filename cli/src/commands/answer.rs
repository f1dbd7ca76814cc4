//! Answering a run's questions. Each answer is stored as soon as it is given.

use std::time::Duration;

use briefwire_bus::{Bus, subjects};
use briefwire_protocol::{Answers, Question};
use briefwire_strategy::types::UserRole;

use crate::arguments::{AnswerArguments, Common, Replies};
use crate::exit::{CliError, Exit};
use crate::input::answers;
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::terminal::{Keyboard, at_a_terminal};
use crate::watch::{POLL, RunWatcher};

/// How long to wait for an orchestrator to log an answer. It is stored either way.
const PATIENCE: Duration = Duration::from_secs(15);

pub fn print_interview(company: &str, role: UserRole, common: &Common) -> Exit {
    show(&Vec::from_iter(role.questions().iter().map(|it| it.put_to(role, company))), common);
    Exit::Success
}

fn show(questions: &[Question], common: &Common) {
    print::result(&questions, common, || print::out(answers::template(questions).trim_end()));
}

pub async fn run(arguments: &AnswerArguments, common: &Common) -> Result<Exit, CliError> {
    let (id, given) = (&arguments.run.run_id, given(&arguments.replies, arguments.finish)?);
    with_bus(common, Roles::OrchestratorIfAlone, async |Session { bus, .. }: &Session| {
        let mut watch = RunWatcher::new(bus, id);
        give(bus, &mut watch, &given).await?;
        if given == Answers::default() {
            if !at_a_terminal() || common.json {
                show_details(&mut watch).await?;
                show(&open_questions(&mut watch).await?, common);
                eprintln!("Fill this in, and send it with: briefwire answer {id} --answers FILE");
                return Ok(Exit::Waiting);
            }
            interview(bus, &mut watch, &mut Keyboard::default()).await?;
        }
        print::out(match open_questions(&mut watch).await?.len() {
            0 => format!("The answers are stored. See the run through with: briefwire follow {id}"),
            left => format!("The answers are stored. Questions still open: {left}. Answer them, or skip them with: briefwire answer {id} --finish"),
        });
        Ok(Exit::Success)
    })
    .await
}

/// Sends the answers, if there are any and the run can take them all.
pub async fn give(bus: &Bus, watch: &mut RunWatcher<'_>, given: &Answers) -> Result<(), CliError> {
    caught_up(bus, watch).await?;
    match watch.existing().await?.refuses(given) {
        Some(reason) => Err(CliError::BadInput(reason)),
        None if *given == Answers::default() => Ok(()),
        None => send(bus, watch, given).await,
    }
}

async fn show_details(watch: &mut RunWatcher<'_>) -> Result<(), CliError> {
    let open = watch.existing().await?.tracking().escalation;
    open.iter().flat_map(|open| &open.details).for_each(|line| print::note(line));
    Ok(())
}

pub fn given(arguments: &Replies, finish: bool) -> Result<Answers, CliError> {
    let mut answers = answers::read(arguments.answers.as_deref())?;
    for pair in &arguments.given {
        let (id, text) = pair.split_once('=').ok_or_else(|| {
            CliError::BadInput(format!(
                "{pair:?} names no question; write it like advantages.moat=\"Its data\""
            ))
        })?;
        answers.insert(id.trim().to_owned(), text.to_owned());
    }
    if let Some(file) = arguments.answers.as_ref().filter(|_| answers.is_empty() && !finish) {
        return Err(CliError::BadInput(format!(
            "{} holds no answer; fill it in, or add --finish",
            file.display()
        )));
    }
    Ok(Answers { answers, finish })
}

async fn open_questions(watch: &mut RunWatcher<'_>) -> Result<Vec<Question>, CliError> {
    Ok(watch.existing().await?.tracking().escalation.map(|open| open.questions).unwrap_or_default())
}

/// Orchestrators take inputs in any order, so the next one must not overtake this.
async fn send(bus: &Bus, watch: &RunWatcher<'_>, given: &Answers) -> Result<(), CliError> {
    bus.publish(subjects::answer(&watch.id), None, given).await?;
    caught_up(bus, watch).await
}

async fn caught_up(bus: &Bus, watch: &RunWatcher<'_>) -> Result<(), CliError> {
    let deadline = tokio::time::Instant::now() + PATIENCE;
    while bus.has_queued_decision(&watch.id).await? {
        if tokio::time::Instant::now() > deadline {
            eprintln!("An answer is stored and waits for an orchestrator.");
            break;
        }
        tokio::time::sleep(POLL / 4).await;
    }
    Ok(())
}

/// Asks the open questions at the terminal. False if the person leaves some for later.
pub async fn interview(
    bus: &Bus,
    watch: &mut RunWatcher<'_>,
    keyboard: &mut Keyboard,
) -> Result<bool, CliError> {
    let questions = open_questions(watch).await?;
    show_details(watch).await?;
    eprintln!(
        "\nAnswer each in one line, or type: skip (or Enter), don't know, finish (skips the rest), later (leaves the run waiting).\n\
         Answers go to the run's model and are cited as yours. They go into no search."
    );
    for (Question { id, text, why, .. }, number) in questions.iter().zip(1..) {
        // Someone else may be answering too.
        if open_questions(watch).await?.iter().all(|open| open.id != *id) {
            continue;
        }
        print::note(&format!("\n{number}/{}  {text}\n      Why: {why}", questions.len()));
        let answers = loop {
            eprint!("> ");
            let Some(line) = keyboard.line().await else { return Ok(false) };
            let answers = Answers { answers: [(id.clone(), line.clone())].into(), finish: false };
            let run = watch.existing().await?;
            if run.open_escalation().is_none() {
                return Ok(true);
            }
            match (line.trim().to_lowercase().as_str(), run.refuses(&answers)) {
                ("later", _) => return Ok(false),
                ("finish", _) => {
                    send(bus, watch, &Answers { finish: true, ..Answers::default() }).await?;
                    return Ok(true);
                }
                (_, None) => break answers,
                (_, Some(problem)) => print::note(&problem),
            }
        };
        send(bus, watch, &answers).await?;
    }
    eprintln!();
    Ok(true)
}
