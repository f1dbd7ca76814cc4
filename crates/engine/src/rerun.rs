//! A run that starts in the middle, with the earlier results of another.

use std::collections::BTreeMap;

use briefwire_protocol::{
    Agent, AgentStatus, ChildBrief, Delivery, EscalationReason, Failure, LoggedDecision, Question,
    RESEARCHER, Role, RunId, TaskId, Usage,
};
use serde::{Deserialize, Serialize};

use super::{Cause, Entry, Order, Run};

/// The step that stands for all the analysts.
const ANALYSE: &str = "analyse";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RerunError {
    #[error("{0:?} is not a step; use {ANALYSE} or one of {1}")]
    UnknownStep(String, String),
    #[error("run {0} did not finish {1}; start from that step or an earlier one")]
    Unfinished(RunId, TaskId),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReusedWork {
    pub run_id: RunId,
    pub from: String,
    tasks: Vec<ReusedTask>,
    rulings: Vec<LoggedDecision>,
    search_given_up: Option<String>,
    /// A person is not asked again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    answers: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    asked: Vec<Question>,
    /// The briefs that it started.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<ChildBrief>,
}

impl ReusedWork {
    pub fn keeps(&self, agent: &Agent) -> bool {
        self.tasks.iter().any(|kept| kept.order.task == TaskId::of(agent))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct ReusedTask {
    order: Order,
    /// A failure, for an analyst that the earlier run went on without.
    outcome: Result<Delivery, Failure>,
}

impl Run {
    /// What a new run takes from this one if it starts at `from`. `log` is this run's.
    pub fn work_to_reuse(&self, log: &[Entry], from: &str) -> Result<ReusedWork, RerunError> {
        let agents = self.agents();
        // `apply` stands for `apply-1` to `apply-4`.
        let is_named = |slug: &str| slug == from || slug.split('-').next() == Some(from);
        let starts = (agents.iter()).filter(|agent| {
            is_named(agent.slug) || (from == ANALYSE && agent.role == Role::Analyst)
        });
        let starts: Vec<TaskId> = starts.map(|agent| TaskId::of(agent)).collect();
        if starts.is_empty() {
            let steps = Vec::from_iter(agents.iter().map(|agent| agent.slug)).join(", ");
            return Err(RerunError::UnknownStep(from.to_owned(), steps));
        }
        let is_redone = |task: &TaskId| {
            starts.iter().any(|start| start == task || self.spec.plan.after(start).contains(task))
        };
        let run = self.at_its_best(log);
        let went_on_without = |agent: &Agent| {
            let task = TaskId::of(agent);
            let later = self.spec.plan.after(&task);
            agent.role == Role::Analyst || later.iter().any(|task| run.tasks.contains_key(task))
        };
        let kept = agents.iter().filter(|agent| !is_redone(&TaskId::of(agent)));
        let tasks = kept.map(|&agent| {
            let unfinished = || RerunError::Unfinished(self.spec.run_id.clone(), TaskId::of(agent));
            let state = run.task(agent).ok_or_else(unfinished)?;
            let outcome = match (&state.result, &state.failure) {
                _ if *agent == RESEARCHER && run.dossier().is_none() => return Err(unfinished()),
                (Some(result), _) => Ok(without_spending(result)),
                (None, Some(failure))
                    if state.status == AgentStatus::Blocked && went_on_without(agent) =>
                {
                    Err(failure.clone())
                }
                (None, _) => return Err(unfinished()),
            };
            Ok(ReusedTask { order: state.order.clone(), outcome })
        });
        let searches_again =
            agents.iter().any(|it| it.role == Role::Analyst && is_redone(&TaskId::of(it)));
        let still_holds = |ruling: &&LoggedDecision| match ruling.reason {
            EscalationReason::AmbiguousCompany => !is_redone(&TaskId::of(&RESEARCHER)),
            _ => !searches_again,
        };
        let mut children = self.children.clone();
        for report in children.iter_mut().filter_map(|it| it.report.as_mut()) {
            (report.reused, report.usage) = (true, Usage::default());
        }
        Ok(ReusedWork {
            children: Some(children).filter(|_| !self.awaits_briefs()).unwrap_or_default(),
            run_id: self.spec.run_id.clone(),
            from: from.to_owned(),
            tasks: tasks.collect::<Result<_, _>>()?,
            rulings: run.rulings.iter().filter(still_holds).cloned().collect(),
            search_given_up: run.search_given_up.clone().filter(|_| !searches_again),
            answers: self.answers.clone(),
            asked: self.asked.clone(),
        })
    }

    /// The brief that went out is the best draft, which need not be the last.
    fn at_its_best(&self, log: &[Entry]) -> Self {
        let mut run = Self::new(self.flow, &self.spec, self.clock.started);
        for entry in log {
            run.apply_event(&entry.event, entry.at);
            if run.best.is_some() && run.best == self.best {
                break;
            }
            entry.commands.iter().for_each(|command| run.apply_command(command));
        }
        run
    }

    pub(crate) fn inherit(&mut self, reused: &ReusedWork) {
        self.rulings.clone_from(&reused.rulings);
        // The new request's answers replace the earlier ones.
        let own = std::mem::replace(&mut self.answers, reused.answers.clone());
        self.answers.extend(own);
        self.asked.clone_from(&reused.asked);
        self.children.clone_from(&reused.children);
        self.search_given_up.clone_from(&reused.search_given_up);
        for ReusedTask { order, outcome } in &reused.tasks {
            // The new run has all of its own revisions and retries.
            self.apply_order(&Order { cause: Cause::Ready, ..order.clone() });
            match (outcome, self.tasks.get_mut(&order.task)) {
                (Ok(delivery), _) => self.apply_delivery(&order.task, delivery),
                (Err(failure), Some(state)) => {
                    (state.status, state.failure) = (AgentStatus::Blocked, Some(failure.clone()));
                }
                (Err(_), None) => {}
            }
        }
    }
}

/// What the earlier run spent and rejected counts for that run alone.
fn without_spending(result: &Delivery) -> Delivery {
    Delivery {
        rejected: Vec::new(),
        usage: Usage::default(),
        calls: Vec::new(),
        setup: None,
        ..result.clone()
    }
}
