//! The settings that depend on which workflows a program has.

use briefwire_protocol::{Agent, Role, TaskId};
use clap::{ArgMatches, Command, FromArgMatches};

use super::WorkerSettings;
use crate::Registry;

/// Adds the workflows' flags to a command that has [`WorkerSettings`], and checks the names of their agents.
pub fn with_workflows(command: Command, workflows: Registry) -> Command {
    let command = command
        .mut_arg("agents", |it| it.value_parser(move |text: &str| analysts(text, workflows)))
        .mut_arg("expected_seconds", |it| {
            it.value_parser(move |text: &str| expectation(text, workflows))
        });
    workflows.all().fold(command, |command, workflow| workflow.add_settings(command))
}

fn analysts(text: &str, workflows: Registry) -> Result<String, String> {
    let agents = workflows.agents().into_iter().filter(|agent| agent.role == Role::Analyst);
    let names = workflows.all().map(|it| it.description().name).chain(agents.map(|it| it.slug));
    let names = Vec::from_iter(names);
    let known = names.iter().find(|name| **name == text.trim());
    known.map(ToString::to_string).ok_or_else(|| format!("use {}", names.join(", ")))
}

fn expectation(text: &str, workflows: Registry) -> Result<(TaskId, u32), String> {
    let parsed = text.split_once('=').and_then(|(task, seconds)| {
        let task = task.trim().parse().ok().filter(|task| workflows.agent(task).is_some())?;
        Some((task, seconds.trim().parse().ok().filter(|seconds| *seconds > 0)?))
    });
    parsed.ok_or_else(|| {
        let tasks = Vec::from_iter(workflows.agents().into_iter().map(|agent| agent.slug));
        format!("write it like research=600; the tasks are {}", tasks.join(", "))
    })
}

impl WorkerSettings {
    /// `matches` are those of a command that went through [`with_workflows`].
    pub fn serving(self, workflows: Registry, matches: ArgMatches) -> Self {
        Self { workflows, matches, ..self }
    }

    /// The flags that a workflow has added.
    pub fn read<T: FromArgMatches>(&self) -> T {
        T::from_arg_matches(&self.matches).expect("the command has the workflow's flags")
    }

    /// Those that this process serves in a role.
    pub fn agents_in(&self, role: Role) -> Vec<&'static Agent> {
        let is_chosen = |agent: &Agent| {
            let workflow = self.workflows.owner_of(agent).map(|it| it.description().name);
            self.agents.iter().any(|name| name == agent.slug || Some(name.as_str()) == workflow)
        };
        let mut agents = self.workflows.agents();
        agents.retain(|agent| agent.role == role);
        if role == Role::Analyst && !self.agents.is_empty() {
            agents.retain(|agent| is_chosen(agent));
        }
        agents
    }
}
