//! Workers that fail, hang, die and stay away, and a person who may or may not answer.

use super::*;

#[derive(Clone)]
pub struct Queued {
    pub order: Order,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Waiting,
    /// Its role has no worker.
    Unserved,
    Started(DateTime<Utc>),
    Hung(DateTime<Utc>),
}

impl Queued {
    /// No worker has it after a restart.
    pub fn as_stored(&self) -> Self {
        Self { stage: Stage::Waiting, ..self.clone() }
    }
}

impl Simulation {
    pub(super) fn enqueue(&mut self, order: Order) {
        let is_away = self.unlucky() && self.rng.u8(..20) == 0;
        self.tasks
            .push(Queued { order, stage: if is_away { Stage::Unserved } else { Stage::Waiting } });
    }

    /// A worker may miss the word, and deliver all the same.
    pub(super) fn withdraw(&mut self, task: &TaskId, attempt: u32) {
        let missed = self.unlucky();
        for queued in &mut self.tasks {
            if (&queued.order.task, queued.order.attempt) == (task, attempt) {
                queued.stage = if missed { Stage::Started(self.now) } else { Stage::Unserved };
            }
        }
    }

    pub(super) fn sightings(&self) -> Vec<AttemptStatus> {
        let sight = |order: &Order| {
            let copies = self.tasks.iter().filter(|queued| queued.order == *order);
            let seen =
                copies.fold(AttemptProgress::Unserved, |seen, queued| match (queued.stage, seen) {
                    (Stage::Started(due) | Stage::Hung(due), _) => AttemptProgress::Due(due),
                    (Stage::Waiting, AttemptProgress::Unserved) => AttemptProgress::InLine,
                    _ => seen,
                });
            AttemptStatus { task: order.task.clone(), attempt: order.attempt, seen }
        };
        self.run().map(|run| run.open_orders().map(sight).collect()).unwrap_or_default()
    }

    /// False if no worker has anything to do.
    pub(super) fn work(&mut self) -> bool {
        let is_active =
            |at: &usize| matches!(self.tasks[*at].stage, Stage::Waiting | Stage::Started(_));
        let active: Vec<usize> = (0..self.tasks.len()).filter(is_active).collect();
        let Some(at) = self.rng.choice(active) else { return false };
        let Queued { order, stage } = self.tasks.swap_remove(at);
        let agent = WORKFLOWS.agent(&order.task).unwrap();
        let due = self.now + Policy::default().allowed(agent);
        let stage = match stage {
            Stage::Waiting if self.unlucky() && self.rng.u8(..3) == 0 => Stage::Hung(due),
            Stage::Waiting => Stage::Started(due),
            _ => {
                let delivery = Box::new(match self.failure(&order, agent) {
                    Some(class) => Delivery::failed(Failure { class, message: "it broke".into() }),
                    None => {
                        let run = self.run_after(1).unwrap();
                        Delivery::complete(work::output(&run, &order, &mut self.rng), "")
                    }
                });
                let (task, attempt) = (order.task.clone(), order.attempt);
                self.send(Event::Delivered { task, attempt, delivery });
                // Killed before it acknowledged, so that another does the task again.
                if !self.unlucky() {
                    return true;
                }
                Stage::Waiting
            }
        };
        self.tasks.push(Queued { order, stage });
        true
    }

    fn failure(&mut self, order: &Order, agent: &Agent) -> Option<FailureClass> {
        use FailureClass::*;
        if self.unlucky() && self.rng.u8(..6) == 0 {
            let seconds = self.rng.choice([1, 20, 60, 200])?;
            self.model_is_back = self.now + TimeDelta::seconds(seconds);
        }
        let has_model = Role::WITH_MODELS.contains(&agent.role);
        if has_model && !order.without_model && self.now < self.model_is_back {
            return Some(ModelOutage);
        }
        if self.unlucky() {
            let classes = [Transient, Transient, Transient, InvalidOutput, InvalidOutput, Unknown];
            let rare = [State, Settings, NoAccess, Input, Budget, Outage, Outage, SearchRefused];
            return if self.rng.u8(..3) == 0 {
                self.rng.choice(rare)
            } else {
                self.rng.choice(classes)
            };
        }
        None
    }

    /// False if the person does nothing.
    pub(super) fn decide(&mut self) -> bool {
        if let Some(run) = self.run().filter(|run| run.has_failed() && self.patience > 0) {
            self.patience -= 1;
            let (message, policy) = (self.sent.to_string(), run.spec.policy.clone().into());
            self.send(Event::Retried { message, by: None, policy });
            return true;
        }
        let Some(open) = self.run().and_then(|run| run.open_escalation().cloned()) else {
            return false;
        };
        if self.patience == 0 || (!self.timers.is_empty() && self.rng.bool()) {
            return false;
        }
        self.patience -= 1;
        if self.rng.u8(..20) == 0 {
            self.send(Event::Cancelled { by: None });
            return true;
        }
        if let Some(question) = self.rng.choice(&open.questions).filter(|_| self.rng.u8(..4) > 0) {
            let answers = [(question.id.clone(), "yes".to_owned())].into();
            let given = Answers { answers, finish: self.rng.bool() };
            self.send(Event::Answered { message: self.sent.to_string(), given });
            return true;
        }
        let action = open.actions[self.rng.usize(..open.actions.len())];
        let decision = Decision {
            escalation: self.rng.bool().then_some(open.number),
            choice: (action == Action::Choose).then_some(1),
            value: (action == Action::Supply).then(|| "42".into()),
            ..action.into()
        };
        self.send(Event::Resolved { message: self.sent.to_string(), decision });
        true
    }
}
