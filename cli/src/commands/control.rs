//! A person's decisions. Each is stored for an orchestrator, so it holds even if none is running.

use briefwire_bus::subjects;
use briefwire_protocol::{Action, Decision, Escalation, RunId, RunStatus};

use crate::arguments::{Common, Person, ResolveArguments};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;

/// The decision that `answer` makes of an action, if the escalation takes it.
pub fn decision(open: &Escalation, action: Action, answer: Option<&str>) -> Option<Decision> {
    let (choice, value) = match (action, answer.map(str::trim)) {
        (Action::Choose, Some(number)) => (Some(number.parse().ok()?), None),
        (_, value) => (None, value.map(str::to_owned)),
    };
    let decision = Decision { escalation: Some(open.number), choice, value, ..action.into() };
    open.takes(&decision).then_some(decision)
}

pub async fn resolve(arguments: &ResolveArguments, common: &Common) -> Result<Exit, CliError> {
    let ResolveArguments { run, action, answer, note, person } = arguments;
    let (id, by) = (&run.run_id, person.name());
    let typed = Decision { value: answer.clone(), by, note: note.clone(), ..(*action).into() };
    typed.check_length().map_err(CliError::BadInput)?;
    with_bus(common, Roles::Never, async |session: &Session| {
        let tracking = RunWatcher::new(&session.bus, id).existing().await?.tracking();
        let decision = match (&tracking.escalation, tracking.status) {
            (Some(open), _) => decision(open, *action, answer.as_deref())
                .ok_or_else(|| format!("this escalation takes one of: {}", open.options(", "))),
            (None, RunStatus::Failed) => Some(typed.clone())
                .filter(Decision::resumes_a_failed_run)
                .ok_or_else(|| format!("run {id} has failed; `briefwire resolve {id} retry` resumes it")),
            (None, _) if tracking.pause.is_some() => Err(format!(
                "run {id} waits for its model and for no decision; it goes on by itself while workers are \
                 up, as under `briefwire follow {id}`"
            )),
            (None, status) => Err(format!(
                "run {id} waits for no decision (it is {}); see `briefwire escalations`",
                print::word(&status)
            )),
        };
        let decision = decision.map_err(CliError::BadInput)?;
        let decision = Decision { by: typed.by.clone(), note: note.clone(), ..decision };
        session.bus.publish(subjects::resolve(id), None, &decision).await?;
        print::out(format!("Decision stored. See the run through with: briefwire follow {id}"));
        Ok(Exit::Success)
    })
    .await
}

pub async fn cancel(id: &RunId, person: &Person, common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::IfAlone, async |Session { bus, .. }: &Session| {
        let mut watch = RunWatcher::new(bus, id);
        if watch.existing().await?.tracking().done.is_none() {
            bus.publish(subjects::cancel(id), None, &serde_json::json!({"by": person.name()}))
                .await?;
            eprintln!("The cancellation is stored; waiting for an orchestrator to act on it.");
        }
        let run = watch.until_settled(u32::MAX, |_| {}).await?;
        print::out(format!("Run {id} is {}.", print::word(&run.tracking().status)));
        Ok(Exit::Success)
    })
    .await
}
