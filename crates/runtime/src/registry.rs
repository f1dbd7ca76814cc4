//! The workflows that a program serves.

use briefwire_engine::{Flow, Flows};
use briefwire_protocol::{Agent, Payload, SHARED_AGENTS, TaskId, WorkflowName};

use crate::Workflow;

#[derive(Clone, Copy, Default)]
pub struct Registry(pub &'static [&'static dyn Workflow]);

impl Registry {
    pub fn all(self) -> impl Iterator<Item = &'static dyn Workflow> {
        self.0.iter().copied()
    }

    pub fn get(self, name: &str) -> Option<&'static dyn Workflow> {
        self.all().find(|workflow| workflow.description().name == name)
    }

    /// The one that watches and other runs start.
    pub fn brief(self) -> Option<&'static dyn Workflow> {
        self.get(WorkflowName::default().as_str())
    }

    /// Each of which has a queue.
    pub fn agents(self) -> Vec<&'static Agent> {
        SHARED_AGENTS.into_iter().chain(self.all().flat_map(|it| it.own_agents())).collect()
    }

    pub fn agent(self, task: &TaskId) -> Option<&'static Agent> {
        self.agents().into_iter().find(|agent| agent.slug == task.as_str())
    }

    /// None for a shared agent.
    pub fn owner_of(self, agent: &Agent) -> Option<&'static dyn Workflow> {
        self.all().find(|workflow| workflow.own_agents().contains(&agent))
    }

    /// None for research, which is the same in every workflow.
    pub fn for_payload(self, payload: &Payload) -> Option<&'static dyn Workflow> {
        match payload {
            Payload::Research(_) => None,
            Payload::Evaluate(task) => self.get(task.workflow.as_str()),
            Payload::Publish(task) => self.get(task.workflow.as_str()),
            Payload::Export(task) => self.get(task.workflow.as_str()),
            Payload::Own(step) => self.all().find(|workflow| workflow.takes(&step.kind)),
        }
    }
}

impl Flows for Registry {
    fn flow(&self, name: &WorkflowName) -> Option<&'static dyn Flow> {
        self.get(name.as_str()).map(|workflow| workflow as _)
    }
}
