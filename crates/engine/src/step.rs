//! Deciding what follows an event.

use briefwire_protocol::{ErrorCode, ErrorInfo, Output, RunStatus, TaskId};
use chrono::{DateTime, Utc};

use super::{Command, Event, Run};

/// A run, and the commands decided so far. Each takes effect on the run as it is decided.
pub struct Step {
    pub run: Run,
    /// When the event came.
    pub now: DateTime<Utc>,
    commands: Vec<Command>,
}

impl Step {
    /// `run` has the event applied already.
    pub(crate) fn decide(run: Run, event: &Event, now: DateTime<Utc>) -> Vec<Command> {
        let mut step = Self { run, now, commands: Vec::new() };
        match (event, step.run.broken_invariant()) {
            (Event::Cancelled { by }, _) => {
                let who = by.as_deref().unwrap_or("a person");
                step.end(RunStatus::Cancelled, format!("{who} cancelled the run"));
            }
            (Event::Resolved { decision, .. }, _) => step.resolve(decision),
            (Event::Retried { .. }, _) => step.retry(),
            (Event::Spent { .. }, _) => {}
            (_, Some(fault)) => step.rebuild(fault),
            (Event::Requested(_), None) => step.begin(),
            (Event::Answered { .. } | Event::Reported { .. }, None) => step.order_first(),
            (Event::Woken { .. }, None) => step.try_services_again(),
            (Event::BriefPaused { cause }, None) => step.tell_of_a_paused_brief(cause.clone()),
            (Event::Checked { due, tasks }, None) => step.check(*due, tasks),
            (Event::Delivered { task, .. }, None) => step.after_delivery(task),
        }
        step.stop_if_looping();
        // The watch lapses while a run waits and nothing is at work.
        let starts_work = matches!(
            event,
            Event::Requested(_)
                | Event::Resolved { .. }
                | Event::Answered { .. }
                | Event::Woken { .. }
                | Event::Retried { .. }
        );
        if let Some(due) = step.run.next_check(now, &[]).filter(|_| starts_work) {
            step.commands.insert(0, Command::Watch { due });
        }
        step.commands
    }

    pub fn emit(&mut self, command: Command) {
        self.run.apply_command(&command);
        self.commands.push(command);
    }

    pub fn begin(&mut self) {
        let cycle: Vec<&str> = self.run.spec.plan.cycle().into_iter().map(TaskId::as_str).collect();
        if cycle.is_empty() {
            return self.order_first();
        }
        let tasks = cycle.join(", ");
        self.end(
            RunStatus::Failed,
            format!("these tasks wait for each other, so none could start: {tasks}"),
        );
    }

    /// Orders the first work that the run does not have.
    pub fn order_first(&mut self) {
        self.run.flow.advance(self);
    }

    pub fn after_delivery(&mut self, task: &TaskId) {
        self.resume_if_served();
        self.resume_if_service_is_back(task);
        let Some(agent) = self.run.agent(task) else { return };
        if self.run.task(agent).is_some_and(|state| state.failure.is_some()) {
            return self.after_failure(agent);
        }
        let flow = self.run.flow;
        match self.run.output(agent).cloned() {
            Some(Output::Candidates { candidates, has_documents }) => {
                self.ask_which_company(&candidates, has_documents)
            }
            Some(Output::Dossier { .. }) => flow.after_research(self),
            Some(Output::Own(_)) => flow.after_own_task(self),
            Some(Output::Ledger { .. }) => self.after_reconciling(),
            Some(Output::Draft { .. }) => self.order_evaluation(),
            Some(Output::Evaluation(_)) => self.after_evaluation(),
            Some(Output::Bundle { .. }) => self.after_publishing(),
            Some(Output::Exported { url }) => self.finish(Some(url)),
            None => self.rebuild(format!("{} delivered neither output nor error", agent.name)),
        }
    }

    /// The backstop behind all other bounds.
    fn stop_if_looping(&mut self) {
        let most = self.run.spec.policy.max_transitions;
        if self.run.done.is_none() && self.run.transitions >= most && !self.commands.is_empty() {
            self.commands.retain(|command| !matches!(command, Command::Assign(_)));
            let cause = format!("it took {most} steps without ending");
            let remedy =
                "look at its timeline, and ask the operator to allow more if all were needed";
            let hint = "see `briefwire timeline` and --max-transitions";
            self.fail(ErrorInfo::new(ErrorCode::Failed, cause, remedy).with_hint(hint));
        }
    }
}
