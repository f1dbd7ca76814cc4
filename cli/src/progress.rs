//! A live line for each agent at a terminal; elsewhere, a line for each change.

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;

use briefwire_protocol::{AgentStatus, AgentTracking, TaskId, Tracking};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::print::{plain, word};

pub struct Progress {
    terminal: Option<MultiProgress>,
    bars: BTreeMap<TaskId, ProgressBar>,
    shown: BTreeMap<TaskId, (AgentStatus, u32)>,
    findings: BTreeSet<String>,
    is_paused: bool,
}

impl Progress {
    pub fn new() -> Self {
        let terminal = std::io::stderr()
            .is_terminal()
            .then(MultiProgress::new)
            .filter(|bars| !bars.is_hidden());
        let (bars, shown, findings, is_paused) = Default::default();
        Self { terminal, bars, shown, findings, is_paused }
    }

    pub fn show(&mut self, tracking: &Tracking) {
        let was_paused = std::mem::replace(&mut self.is_paused, tracking.pause.is_some());
        if let Some(pause) = tracking.pause.as_ref().filter(|_| !was_paused) {
            self.say(&format!(
                "Paused: {pause}. The run goes on by itself, and all that is paid for is kept."
            ));
        }
        for finding in tracking.agents.iter().flat_map(|it| &it.findings) {
            if self.findings.insert(finding.clone()) {
                self.say(&format!("First finding, not yet reviewed: {finding}"));
            }
        }
        for agent in &tracking.agents {
            let state = (agent.status, agent.attempt);
            let changed = self.shown.insert(agent.task_id.clone(), state) != Some(state);
            match &self.terminal {
                Some(terminal) => {
                    let new = || {
                        terminal
                            .add(ProgressBar::new_spinner().with_finish(ProgressFinish::Abandon))
                    };
                    let bar = self.bars.entry(agent.task_id.clone()).or_insert_with(new);
                    if changed {
                        bar.set_style(style(agent.status));
                    }
                    bar.set_message(line(agent, true));
                    bar.tick();
                }
                None if changed && agent.status != AgentStatus::Pending => {
                    eprintln!("{}", line(agent, agent.status != AgentStatus::Running).trim_end());
                }
                None => {}
            }
        }
    }

    fn say(&self, text: &str) {
        let print = || eprintln!("{}", plain(text));
        self.terminal.as_ref().map_or_else(print, |bars| bars.suspend(print));
    }
}

fn line(agent: &AgentTracking, with_notes: bool) -> String {
    let attempt =
        if agent.attempt > 1 { format!("(attempt {}) ", agent.attempt) } else { String::new() };
    let notes = if with_notes { plain(&agent.notes) } else { String::new() };
    format!("{:<17} {:<8} {attempt}{notes}", agent.name, word(&agent.status))
}

fn style(status: AgentStatus) -> ProgressStyle {
    let template = match status {
        AgentStatus::Pending | AgentStatus::Stopped => "  {wide_msg:.dim}",
        AgentStatus::Running => "{spinner:.cyan} {wide_msg}",
        AgentStatus::Complete => "✓ {wide_msg}",
        // Its note says what was left out, so it must not be cut off.
        AgentStatus::Partial | AgentStatus::Paused => "! {msg:.yellow}",
        AgentStatus::Blocked => "✗ {msg:.red}",
    };
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}
