//! The settings that depend on which workflows a program has.

use briefwire_protocol::{Agent, Role, TaskId};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::WorkerSettings;
use crate::Registry;

/// `-h` shows these, and `--help` all.
const IN_SHORT_HELP: [&str; 7] =
    ["nats_url", "model", "offline", "on_escalation", "config", "budget", "contact"];

/// Completes a command that has [`WorkerSettings`]: makes them global, adds the workflows' flags, and
/// checks the names of their agents.
pub fn with_workflows(command: Command, workflows: Registry) -> Command {
    let shared = WorkerSettings::augment_args(Command::new("shared"));
    let is_shared = |flag: &Arg| shared.get_arguments().any(|it| it.get_id() == flag.get_id());
    let for_every_subcommand = |flag: Arg| {
        let is_rare = !IN_SHORT_HELP.contains(&flag.get_id().as_str());
        if is_shared(&flag) { flag.global(true).hide_short_help(is_rare) } else { flag }
    };
    let command = command
        .mut_args(for_every_subcommand)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_flags_may_follow_a_subcommand() {
        let command = WorkerSettings::augment_args(Command::new("a").subcommand(Command::new("b")));
        let line = ["a", "b", "--offline", "--expected-seconds", "research=9"];
        let matches = with_workflows(command, Registry::default()).get_matches_from(line);
        let settings = WorkerSettings::from_arg_matches(&matches).unwrap();
        assert!(settings.offline && settings.recovery.expected_seconds().into_values().eq([9]));
        assert!(expectation("nobody=9", Registry::default()).unwrap_err().contains("research"));
    }
}
