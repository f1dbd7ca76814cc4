//! A run that only follows its plan. It measures the engine: it has the log, the deadlines and the
//! retries of a brief, and none of its work.

use briefwire_schemas::{Agent, Payload, SAMPLE_AGENTS, SampleTask, TaskId};

use super::Cause;
use super::step::Step;
use crate::plan::Plan;

pub fn sample_plan() -> Plan {
    let tasks = SAMPLE_AGENTS.each_ref().map(TaskId::of);
    let needs = |place: usize| match place {
        ..5 => Vec::new(),
        5 => tasks[..5].to_vec(),
        _ => tasks[place - 1..place].to_vec(),
    };
    Plan(tasks.iter().enumerate().map(|(place, task)| (task.clone(), needs(place))).collect())
}

impl Step {
    pub fn follow_plan(&mut self, sample: SampleTask) {
        let Self { run, .. } = self;
        let is_done = |task: &TaskId| run.tasks.get(task).is_some_and(|it| it.result.is_some());
        let tasks = run.spec.plan.0.iter();
        if tasks.clone().all(|(task, _)| is_done(task)) {
            return self.finish(None);
        }
        let ready = tasks
            .filter(|(task, needs)| !run.tasks.contains_key(task) && needs.iter().all(is_done));
        for agent in ready.filter_map(|(task, _)| Agent::for_task(task)).collect::<Vec<_>>() {
            self.order(agent, Cause::Ready, Some(Payload::Sample(sample)));
        }
    }
}
