//! Which task needs which.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_protocol::{Agent, EXPORTER, TaskId};
use serde::{Deserialize, Serialize};

/// Each task, with the tasks whose output it needs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan(pub BTreeMap<TaskId, Vec<TaskId>>);

impl Plan {
    /// Each task needs those of the stage before its own. The export comes last.
    pub fn in_stages(mut stages: Vec<Vec<&Agent>>) -> Self {
        stages.push(vec![&EXPORTER]);
        let (mut plan, mut before) = (BTreeMap::new(), Vec::new());
        for stage in stages {
            let tasks: Vec<TaskId> = stage.iter().map(|agent| TaskId::of(agent)).collect();
            plan.extend(tasks.iter().map(|task| (task.clone(), before.clone())));
            before = tasks;
        }
        Self(plan)
    }

    /// How many tasks come before this one on its way.
    pub fn depth(&self, task: &TaskId) -> usize {
        let before = std::iter::successors(Some(task), |task| self.0.get(task)?.first());
        before.take(self.0.len() + 1).count() - 1
    }

    /// The tasks that wait for each other, if any do.
    pub fn cycle(&self) -> Vec<&TaskId> {
        self.0.keys().filter(|task| self.after(task).contains(task)).collect()
    }

    /// The tasks that need this one's output, directly or not.
    pub fn after<'a>(&'a self, task: &'a TaskId) -> BTreeSet<&'a TaskId> {
        let (mut found, mut open) = (BTreeSet::new(), vec![task]);
        while let Some(needed) = open.pop() {
            let needing = self.0.iter().filter(|(_, needs)| needs.contains(needed));
            open.extend(needing.map(|(task, _)| task).filter(|task| found.insert(*task)));
        }
        found
    }
}
