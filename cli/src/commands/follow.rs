//! Staying with a run to its end, and saying how it went.

use std::path::Path;
use std::time::Duration;

use briefwire_ask::types::AnswerStatus;
use briefwire_bus::{Bus, subjects};
use briefwire_check::types::CheckStatus;
use briefwire_decision::types::DecisionStatus;
use briefwire_engine::Run;
use briefwire_protocol::{
    Action, Decision, Done, Escalation, EscalationReason, OnEscalation, RunId, RunStatus, Tracking,
};

use super::{answer, control};
use crate::arguments::{Common, Person};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::progress::Progress;
use crate::session::{Roles, Session, with_bus};
use crate::terminal::{Keyboard, at_a_terminal};
use crate::watch::{POLL, RunWatcher};

/// Time for an orchestrator to log a request that it has just taken from the queue.
const ADMISSION: Duration = Duration::from_secs(1);
/// How long a failed run is given to be resumed by a request in the queue.
const RESUMPTION: Duration = Duration::from_secs(10);
/// How long a command that would leave a run waiting first gives a search outage to pass.
const OUTAGE_PATIENCE: Duration = Duration::from_secs(45);

pub async fn run(id: &RunId, common: &Common) -> Result<Exit, CliError> {
    with_bus(common, Roles::IfAlone, async |session: &Session| {
        let mut watch = RunWatcher::new(&session.bus, id);
        let mut last_queued = tokio::time::Instant::now();
        while watch.run().await?.is_none() {
            if session.bus.queued_requests().await? > 0 {
                last_queued = tokio::time::Instant::now();
            } else if last_queued.elapsed() > ADMISSION {
                return Err(watch.unknown());
            }
            tokio::time::sleep(POLL).await;
        }
        // A request that is still queued may be the one that resumes it.
        let deadline = tokio::time::Instant::now() + RESUMPTION;
        while session.bus.queued_requests().await? > 0
            && watch.existing().await?.has_failed()
            && tokio::time::Instant::now() < deadline
        {
            tokio::time::sleep(POLL).await;
        }
        // Someone who only looks on decides nothing unasked.
        let run = to_the_end(&session.bus, &mut watch, common, OnEscalation::Wait).await?;
        conclude(&run.tracking(), None, common)
    })
    .await
}

/// Shows progress until the run ends or is left waiting. `unattended` holds with no flag and no terminal.
pub async fn to_the_end(
    bus: &Bus,
    watch: &mut RunWatcher<'_>,
    common: &Common,
    unattended: OnEscalation,
) -> Result<Run, CliError> {
    let (mut decided, mut keyboard) = (0, Keyboard::default());
    loop {
        let mut progress = Progress::new();
        let run = watch.until_settled(decided, |tracking| progress.show(tracking)).await?;
        drop(progress);
        let tracking = run.tracking();
        if tracking.status == RunStatus::Running {
            let Some(id) = watch.held_up_by(&run).await? else { continue };
            let brief =
                Box::pin(to_the_end(bus, &mut RunWatcher::new(bus, &id), common, unattended))
                    .await?
                    .tracking();
            let Some(open) = &brief.escalation else { continue };
            eprintln!("{}", print::escalation(&brief, open));
            return Ok(run);
        }
        let Some(open) = &tracking.escalation else { return Ok(run) };
        let policy = common.workers.on_escalation.or((!at_a_terminal()).then_some(unattended));
        let decision = match policy {
            None if open.reason == EscalationReason::Questions => {
                match answer::interview(bus, watch, &mut keyboard).await? {
                    true => continue,
                    false => return watch.existing().await,
                }
            }
            None => tokio::select! {
                decision = ask(&tracking, open, &mut keyboard) => decision,
                // Someone else has decided, or the cause has passed.
                moved_on = watch.until_past(open.number) => {
                    eprintln!();
                    moved_on?;
                    continue;
                }
            },
            // A private broker stops with this command, and the run could then not resume by itself.
            Some(OnEscalation::Wait) if open.reason == EscalationReason::SearchDown => {
                eprintln!("{}", open.summary);
                match tokio::time::timeout(OUTAGE_PATIENCE, watch.until_past(open.number)).await {
                    Ok(moved_on) => {
                        moved_on?;
                        continue;
                    }
                    Err(_) => None,
                }
            }
            Some(OnEscalation::Wait) => None,
            // To proceed would say that the company is none of those listed, which nobody has said.
            Some(OnEscalation::Proceed) if open.reason == EscalationReason::AmbiguousCompany => {
                None
            }
            Some(OnEscalation::Proceed) => open.decision(Action::Proceed, None),
            Some(OnEscalation::Abort) => open.decision(Action::Abort, None),
        };
        let Some(decision) = decision else { return Ok(run) };
        let by =
            decision.by.or_else(|| Some("--on-escalation".to_owned()).filter(|_| policy.is_some()));
        let decision = Decision { by, ..decision };
        decided = open.number;
        bus.publish(subjects::resolve(&watch.id), None, &decision).await?;
    }
}

/// None leaves the run waiting.
async fn ask(tracking: &Tracking, open: &Escalation, keyboard: &mut Keyboard) -> Option<Decision> {
    eprintln!("\n{}", print::escalation(tracking, open));
    loop {
        eprint!("Or type {} now (Enter leaves it waiting): ", open.options(", "));
        let line = keyboard.line().await.filter(|line| !line.trim().is_empty())?;
        let line = line.trim();
        let (word, answer) = match line.split_once(' ') {
            _ if line.parse::<usize>().is_ok() => ("choose", Some(line)),
            Some((word, answer)) => (word, Some(answer)),
            None => (line, None),
        };
        if let Some(decision) = word.parse().ok().and_then(|it| control::decision(open, it, answer))
        {
            return Some(Decision { by: Person::default().name(), ..decision });
        }
    }
}

fn how_to_resume(Done { run_id: id, request_id, status, .. }: &Done) -> String {
    if *status != RunStatus::Failed {
        return String::new();
    }
    let by_command = match request_id.as_deref() == Some(id.as_str()) {
        true => format!("\n  the command that started it, with --id {id}; or"),
        false => String::new(),
    };
    format!(
        "\nAll that was paid for is kept. Resume the run with:{by_command}\n  \
         briefwire resolve {id} retry && briefwire follow {id}"
    )
}

/// Prints the result. `folder` is where its bundle was written.
pub fn conclude(
    tracking: &Tracking,
    folder: Option<&Path>,
    common: &Common,
) -> Result<Exit, CliError> {
    let say = |text: String| {
        if common.json { print::note(&text) } else { print::out(text) }
    };
    if common.json {
        print::json(tracking);
    }
    let id = &tracking.run_id;
    let Some(done) = &tracking.done else {
        say(tracking.escalation.as_ref().map_or_else(
            || format!("Run {id} has not finished; see it through with `briefwire follow {id}`"),
            |open| print::escalation(tracking, open),
        ));
        // A landscape waits by way of its briefs.
        let waits =
            tracking.escalation.is_some() || tracking.agents.iter().any(|it| it.run_id.is_some());
        return Ok(if waits { Exit::Waiting } else { Exit::Failed });
    };
    if let Some(error) = &done.error {
        let (noun, advice) = (print::describe(&tracking.workflow).noun, how_to_resume(done));
        return Err(CliError::Failed(format!("run {id} gave no {noun}: {error}{advice}")));
    }
    if let Some((verdict, score)) = done.verdict.zip(done.score) {
        let heading = print::describe(&tracking.workflow).heading;
        let name = if tracking.workflow.is_brief() { "Brief" } else { heading };
        say(format!(
            "{name} on {} (run {id}, {}): {verdict}, {score:.1} out of 10",
            tracking.target_company, tracking.engine
        ));
    }
    if let Some((advice, confidence)) =
        tracking.read::<DecisionStatus>().and_then(|it| it.recommendation.zip(it.confidence))
    {
        say(format!("Recommendation: {advice} (confidence {confidence}%)"));
    }
    if let Some(AnswerStatus { opening }) = tracking.read() {
        say(format!("Answer (run {id}, {}): {opening}", tracking.engine));
    }
    if let Some(counts) = tracking.read::<CheckStatus>() {
        say(format!("Statements (run {id}, {}): {counts}", tracking.engine));
    }
    if tracking.usage.model_calls > 0 {
        say(format!("Models: {}", print::usage(&tracking.usage)));
    }
    done.caveats.iter().for_each(|caveat| say(format!("Caveat: {caveat}")));
    done.document_url.iter().for_each(|url| say(url.clone()));
    match folder {
        Some(folder) => {
            let mut shown = Vec::from_iter(
                done.artifacts.iter().filter_map(|it| it.name.split_inclusive('/').next()),
            );
            shown.dedup();
            shown.into_iter().for_each(|name| say(folder.join(name).display().to_string()));
        }
        None => say(format!("Get it with: briefwire export {id} --out DIR")),
    }
    Ok(if common.strict && !done.caveats.is_empty() { Exit::Caveat } else { Exit::Success })
}
