//! Every subject, built and parsed in one place. Only ids go into them, never names.

use briefwire_protocol::{Agent, Role, RunId, TaskId, UserName, WatchId};

pub const REJECTED: &str = "briefwire.rejected";

pub fn request(workflow: &str, batch: bool) -> String {
    format!("briefwire.request.{workflow}{}", if batch { ".batch" } else { "" })
}

/// The gateway's request for one of its users. The owner shares a token with the workflow, so that
/// the stream and its consumers take it as they are.
pub fn request_for(workflow: &str, owner: Option<&UserName>) -> String {
    request(&owner.map_or(workflow.to_owned(), |owner| format!("{workflow}@{owner}")), false)
}

pub fn task(agent: &Agent) -> String {
    format!("briefwire.task.{}.{}", agent.role, agent.slug)
}

pub fn revision(agent: &Agent) -> String {
    format!("briefwire.revision.{}.{}", agent.role, agent.slug)
}

pub fn output(role: Role, run: &RunId, task: &TaskId) -> String {
    format!("briefwire.output.{role}.{run}.{task}")
}

pub fn progress(role: Role, run: &RunId, task: &TaskId) -> String {
    format!("briefwire.progress.{role}.{run}.{task}")
}

pub fn escalation(run: &RunId) -> String {
    format!("briefwire.escalation.{run}")
}

pub fn resolve(run: &RunId) -> String {
    format!("briefwire.control.{run}.resolve")
}

pub fn answer(run: &RunId) -> String {
    format!("briefwire.control.{run}.answer")
}

pub fn cancel(run: &RunId) -> String {
    format!("briefwire.control.{run}.cancel")
}

pub fn delete(run: &RunId) -> String {
    format!("briefwire.control.{run}.delete")
}

/// Asks an orchestrator to send again all that the run waits on.
pub fn resume(run: &RunId) -> String {
    format!("briefwire.control.{run}.resume")
}

/// A result, an escalation or a change, for one destination alone. `subject` is where it was first stored.
pub fn notice(destination: &str, subject: &str) -> String {
    match subject.strip_prefix("briefwire.") {
        Some(rest) if !rest.starts_with("notice.") => {
            format!("briefwire.notice.{destination}.{rest}")
        }
        _ => subject.to_owned(),
    }
}

/// The destination in the subject of a [`notice`].
pub fn destination_of(subject: &str) -> Option<&str> {
    subject.strip_prefix("briefwire.notice.")?.split('.').next()
}

/// The run that a subject names, if it names one.
pub fn run_of(subject: &str) -> Option<RunId> {
    let tokens: Vec<&str> = subject.strip_prefix("briefwire.")?.split('.').collect();
    match tokens[..] {
        ["log" | "done" | "escalation" | "control" | "journal" | "change", run, ..]
        | ["output" | "progress", _, run, ..]
        | ["notice", _, _, run] => run.parse().ok(),
        _ => None,
    }
}

pub fn done(run: &RunId) -> String {
    format!("briefwire.done.{run}")
}

pub fn watch(id: &WatchId) -> String {
    format!("briefwire.watch.{id}")
}

pub fn change(run: &RunId) -> String {
    format!("briefwire.change.{run}")
}

pub fn dead(role: Role) -> String {
    format!("briefwire.dead.{role}")
}

pub(crate) const LOG_PREFIX: &str = "briefwire.log.";

pub fn log(run: &RunId) -> String {
    format!("{LOG_PREFIX}{run}")
}

/// What the subject of a message to the orchestrator says. Permissions guard subjects, not bodies.
#[derive(Debug, PartialEq, Eq)]
pub enum Inbound<'a> {
    Request { workflow: &'a str, owner: Option<UserName> },
    Output { role: &'a str, run: RunId, task: TaskId },
    Resolve { run: RunId },
    Answer { run: RunId },
    Cancel { run: RunId },
    Resume { run: RunId },
    Delete { run: RunId },
}

impl<'a> Inbound<'a> {
    pub fn parse(subject: &'a str) -> Option<Self> {
        let tokens: Vec<&str> = subject.strip_prefix("briefwire.")?.split('.').collect();
        Some(match tokens[..] {
            ["request", workflow] | ["request", workflow, "batch"] => {
                match workflow.split_once('@') {
                    Some((workflow, owner)) => {
                        Self::Request { workflow, owner: Some(owner.parse().ok()?) }
                    }
                    None => Self::Request { workflow, owner: None },
                }
            }
            ["output", role, run, task] => {
                Self::Output { role, run: run.parse().ok()?, task: task.parse().ok()? }
            }
            ["control", run, "resolve"] => Self::Resolve { run: run.parse().ok()? },
            ["control", run, "answer"] => Self::Answer { run: run.parse().ok()? },
            ["control", run, "cancel"] => Self::Cancel { run: run.parse().ok()? },
            ["control", run, "resume"] => Self::Resume { run: run.parse().ok()? },
            ["control", run, "delete"] => Self::Delete { run: run.parse().ok()? },
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_subjects_parse_back() {
        let (run, task): (RunId, TaskId) = ("r1".parse().unwrap(), "evaluate".parse().unwrap());
        assert_eq!(
            Inbound::parse(&request("brief", true)),
            Some(Inbound::Request { workflow: "brief", owner: None })
        );
        let owner = "ana".parse().ok();
        assert_eq!(
            Inbound::parse(&request_for("brief", owner.as_ref())),
            Some(Inbound::Request { workflow: "brief", owner })
        );
        assert_eq!(Inbound::parse(&cancel(&run)), Some(Inbound::Cancel { run: run.clone() }));
        assert_eq!(
            Inbound::parse(&output(Role::QualityGate, &run, &task)),
            Some(Inbound::Output { role: "quality-gate", run, task })
        );
        assert_eq!(Inbound::parse("briefwire.control.é.cancel"), None);
    }
}
