//! Deciding what follows an event.

use briefwire_schemas::{
    Agent, AgentStatus, Area, Done, EVALUATOR, FINANCIAL_ANALYST, FailureClass, Output, Role,
    RunStatus, TaskId, WRITER,
};
use chrono::{DateTime, Utc};

use super::{Cause, Command, Event, Order, Run};

/// A run, and the commands decided so far. Each takes effect on the run as it is decided.
pub(super) struct Step {
    pub run: Run,
    /// When the event came.
    pub now: DateTime<Utc>,
    commands: Vec<Command>,
}

impl Step {
    /// `run` has the event applied already.
    pub fn decide(run: Run, event: &Event, now: DateTime<Utc>) -> Vec<Command> {
        let mut step = Self { run, now, commands: Vec::new() };
        match event {
            Event::BriefRequested(_) => step.order_research(None),
            Event::Resolved { action, choice, .. } => step.resolve(*action, *choice),
            Event::Woken { .. } => step.try_search_again(),
            Event::Cancelled => {
                step.end(RunStatus::Cancelled, "a person cancelled the run".to_owned())
            }
            Event::Delivered { task, delivery, .. } => {
                step.resume_if_search_is_back(task);
                match (Agent::for_task(task), &delivery.output) {
                    (_, Some(output)) => step.after_output(output),
                    (Some(agent), None) => step.after_failure(agent),
                    (None, None) => {}
                }
            }
        }
        step.commands
    }

    pub fn emit(&mut self, command: Command) {
        self.run.apply_command(&command);
        self.commands.push(command);
    }

    fn after_output(&mut self, output: &Output) {
        match output {
            Output::Candidates { candidates, has_documents } => {
                self.ask_which_company(candidates, *has_documents)
            }
            Output::Dossier { .. } => {
                Area::ALL.into_iter().for_each(|area| self.order_analysis(area, Cause::Ready))
            }
            Output::Report { .. } => self.after_analyst(),
            Output::Ledger { .. } => self.after_reconciling(),
            Output::Draft { .. } => self.order_evaluation(),
            Output::Evaluation(_) => self.after_evaluation(),
            Output::Bundle { artifacts, .. } => {
                let caveats = self.run.final_caveats();
                let done = self.done(RunStatus::delivered(&caveats));
                self.emit(Command::Finish(Done { artifacts: artifacts.clone(), caveats, ..done }));
            }
        }
    }

    fn after_failure(&mut self, agent: &Agent) {
        let Some(state) = self.run.task(agent) else { return };
        let Some(failure) = state.failure.clone() else { return };
        if state.status == AgentStatus::Paused {
            return self.pause(agent, failure.message);
        }
        let has_model = self.run.has_model(agent);
        let again = Order {
            attempt: state.order.attempt + 1,
            cause: Cause::Retry,
            previous_failure: Some(failure.message.clone()),
            ..state.order.clone()
        };
        if self.run.spec.policy.retries(failure.class, state.failures_in_a_row) {
            return self.assign(again);
        }
        let has_draft = self.run.best.is_some();
        // The analysts' work is paid for, and code can write and score it alone.
        if has_model && !has_draft && [&WRITER, &EVALUATOR].contains(&agent) {
            return self.assign(Order { without_model: true, ..again });
        }
        self.emit(Command::Block { task: TaskId::of(agent) });
        // A wrong key or address stops every analyst alike, so there is nothing to wait for.
        let hopeless = failure.class == FailureClass::Settings && self.run.reports().is_empty();
        match agent.role {
            Role::Analyst if hopeless => self.end(RunStatus::Failed, failure.message),
            Role::Analyst if *agent == FINANCIAL_ANALYST && self.run.output(agent).is_none() => {
                self.escalate_blocked(agent, failure.message);
            }
            Role::Analyst => self.after_analyst(),
            Role::Synthesis | Role::QualityGate if has_draft => self.deliver_below_the_bar(),
            _ => self.end(RunStatus::Failed, failure.message),
        }
    }

    /// Goes on once no analyst is at work and no person is awaited.
    pub fn after_analyst(&mut self) {
        let states = || Area::ALL.into_iter().filter_map(|area| self.run.task(area.agent()));
        if self.run.waiting || states().any(|state| state.is_unfinished()) {
            return;
        }
        let found_something = |area: Area| {
            matches!(self.run.output(area.agent()), Some(Output::Report { claims: 1.., .. }))
        };
        if Area::ALL.into_iter().any(found_something) {
            return self.order_reconciling();
        }
        let error = match states().find_map(|state| state.failure.as_ref()) {
            Some(failure) => format!("no analyst could deliver: {}", failure.message),
            None => format!(
                "no source says anything that could be checked about {} ({}); check the spelling of the name, \
                 and give its website, its ticker or documents about it",
                self.run.spec.company_name,
                self.run.notes(&briefwire_schemas::RESEARCHER),
            ),
        };
        self.end(RunStatus::Failed, error);
    }

    fn after_reconciling(&mut self) {
        let raised = |note: &String| {
            self.run.escalations.iter().any(|escalation| escalation.details.contains(note))
        };
        let contested = self.run.material_disputes();
        if contested.iter().all(raised) {
            self.order_writing(Cause::Ready);
        } else {
            self.escalate_conflicts(contested);
        }
    }

    /// Ends the run without a brief.
    pub fn end(&mut self, status: RunStatus, error: String) {
        self.emit(Command::Finish(Done { error: Some(error), ..self.done(status) }));
    }

    fn done(&self, status: RunStatus) -> Done {
        let evaluation = self.run.best.as_ref().map(|best| &best.evaluation);
        Done {
            run_id: self.run.spec.run_id.clone(),
            request_id: self.run.spec.request_id.clone(),
            status,
            verdict: evaluation.map(|evaluation| evaluation.verdict),
            score: evaluation.map(|evaluation| evaluation.score),
            artifacts: Vec::new(),
            caveats: Vec::new(),
            error: None,
        }
    }
}
