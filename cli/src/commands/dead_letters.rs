use briefwire_bus::Bus;
use briefwire_protocol::{Body, DeadLetter, Envelope};
use serde::Serialize;

use crate::arguments::{Common, DeadLetterAction};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;

const PREVIEW_CHARS: usize = 120;

#[derive(Serialize)]
struct Listed<'a> {
    number: u64,
    #[serde(flatten)]
    letter: &'a DeadLetter,
}

pub async fn run(action: Option<&DeadLetterAction>, common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let letters = bus.dead_letters().await?;
        match action {
            None => list(&letters, common),
            Some(DeadLetterAction::Drop { numbers }) => {
                for (number, _) in chosen(&letters, numbers)? {
                    bus.drop_dead_letter(*number).await?;
                    print::out(format!("Dropped {number}."));
                }
            }
            Some(DeadLetterAction::Resend { numbers }) => {
                let chosen = chosen(&letters, numbers)?;
                for (number, letter) in &chosen {
                    check_is_awaited(bus, *number, letter).await?;
                }
                for (number, letter) in chosen {
                    bus.resend(*number, letter).await?;
                    print::out(format!("Sent {number} again, on {}.", letter.subject));
                }
            }
        }
        Ok(Exit::Success)
    })
    .await
}

fn list(letters: &[(u64, DeadLetter)], common: &Common) {
    if common.json {
        let listed = letters.iter().map(|(number, letter)| Listed { number: *number, letter });
        return print::json(&listed.collect::<Vec<_>>());
    }
    for (number, DeadLetter { subject, error, body, .. }) in letters {
        let preview: String = body.replace('\n', " ").chars().take(PREVIEW_CHARS).collect();
        print::out(format!("{number}  {subject}\n  Why   {error}\n  Body  {preview}\n"));
    }
    let advice = match letters {
        [] => "There are no dead letters.",
        _ => "Fix the cause, then: briefwire dead-letters resend NUMBER (or drop NUMBER)",
    };
    eprintln!("{advice}");
}

fn chosen<'a>(
    letters: &'a [(u64, DeadLetter)],
    numbers: &[u64],
) -> Result<Vec<&'a (u64, DeadLetter)>, CliError> {
    match numbers.iter().find(|number| letters.iter().all(|(listed, _)| listed != *number)) {
        Some(number) => Err(CliError::BadInput(format!(
            "there is no dead letter {number}; see `briefwire dead-letters`"
        ))),
        None => Ok(letters.iter().filter(|(number, _)| numbers.contains(number)).collect()),
    }
}

/// A dead task counts as a failed attempt. Once its run has gone on, to resend it would only cost money.
async fn check_is_awaited(bus: &Bus, number: u64, letter: &DeadLetter) -> Result<(), CliError> {
    let Ok(Envelope { run_id, task_id, attempt, body, .. }) = serde_json::from_str(&letter.body)
    else {
        return Ok(());
    };
    let (Body::TaskAssignment(_) | Body::RevisionRequest(_)) = body else { return Ok(()) };
    let run = RunWatcher::new(bus, &run_id).existing().await?;
    if run.open_orders().any(|order| order.task == task_id && order.attempt == attempt) {
        return Ok(());
    }
    Err(CliError::BadInput(format!(
        "run {run_id} no longer waits for dead letter {number}, so nothing was sent. Drop it; to do the task \
         again, use `briefwire resolve {run_id} retry` or `briefwire replay {run_id} --from {task_id}`"
    )))
}
