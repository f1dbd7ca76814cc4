//! The briefs that a run has started for itself.

use briefwire_domain::sha256;
use briefwire_protocol::{AgentStatus, AgentTracking, ChildBrief, RunId, TaskId};

use crate::Run;

impl Run {
    pub fn awaits_briefs(&self) -> bool {
        self.children.iter().any(|child| child.report.is_none())
    }

    /// The briefs that it starts unless it can reuse one, each with its place among the children.
    pub fn briefs(&self) -> impl Iterator<Item = (usize, &ChildBrief, RunId)> {
        // No request can take this id first, nor is it that of a deleted namesake's brief.
        let salt = sha256(self.spec.binding.requested_at.to_rfc3339());
        let id = move |at: usize| {
            RunId::for_request(&format!("{}-{}-{}", self.spec.run_id, at + 1, &salt[..6]))
        };
        self.children.iter().enumerate().map(move |(at, child)| (at, child, id(at)))
    }

    /// Those that it has no report of.
    pub fn open_briefs(&self) -> impl Iterator<Item = (usize, &ChildBrief, RunId)> {
        self.briefs().filter(|(_, child, _)| child.report.is_none())
    }

    /// Whether another run may take this brief in place of a new one.
    pub fn is_whole(&self) -> bool {
        let is_delivered = self.done.as_ref().is_some_and(|done| done.error.is_none());
        let failed =
            self.tasks.values().any(|state| state.result.is_none() || state.order.without_model);
        is_delivered
            && !failed
            && !self.is_past_deadline
            && !self.budget_reached
            && self.search_given_up.is_none()
    }

    pub(crate) fn company_tracking(&self) -> impl Iterator<Item = AgentTracking> {
        self.briefs().map(|(at, child, id)| {
            let report = child.report.as_ref();
            let run_id = report.map_or(id, |it| it.run_id.clone());
            let (status, notes) = match (report, child.error()) {
                (_, Some(error)) => (AgentStatus::Blocked, error.to_owned()),
                (Some(it), _) if it.reused => {
                    (AgentStatus::Complete, format!("reused run {run_id}"))
                }
                (Some(_), _) => (AgentStatus::Complete, format!("run {run_id}")),
                (None, _) if self.done.is_some() => (AgentStatus::Stopped, format!("run {run_id}")),
                (None, _) => (AgentStatus::Running, format!("run {run_id}")),
            };
            AgentTracking {
                name: child.company.company_name.clone(),
                task_id: TaskId::of_company(at + 1),
                status,
                output_received: child.found().is_some(),
                confidence: None,
                attempt: 1,
                revisions: 0,
                notes,
                findings: Vec::new(),
                usage: report.map(|it| it.usage).unwrap_or_default(),
                calls: Vec::new(),
                run_id: Some(run_id),
            }
        })
    }
}
