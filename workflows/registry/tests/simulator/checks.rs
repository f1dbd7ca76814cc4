//! What must hold once a simulation has come to rest. It reads the log, and not the workflow's state.

use super::*;

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

impl Simulation {
    pub(super) fn check_end(&self) -> Result<(), String> {
        self.check_result()
            .and_then(|()| self.check_attempts())
            .and_then(|()| self.check_outages())
            .map_err(|fault| self.with_its_log(fault))
    }

    pub(super) fn with_its_log(&self, fault: String) -> String {
        let lines = self.log.iter().map(|entry| {
            let commands = entry.commands.iter().map(|command| match command {
                Command::Assign(order) => {
                    format!("{} {} {:?}", order.task, order.attempt, order.cause)
                }
                Command::Escalate { escalation, .. } => format!("{:?}", escalation.reason),
                other => format!("{other:?}").chars().take(40).collect(),
            });
            let event: String = format!("{:?}", entry.event).chars().take(90).collect();
            format!("{event} => {}", commands.collect::<Vec<_>>().join(", "))
        });
        format!("{fault}\n{}", lines.collect::<Vec<_>>().join("\n"))
    }

    /// For when nothing is under way. What a timer's entry has ordered may wait for the next timer.
    pub(super) fn has_lost_an_order(&self) -> bool {
        let is_lost = |order: &Order| {
            let has_ordered_it = |entry: &Entry| {
                matches!(entry.event, Event::Requested(_) | Event::Delivered { .. })
                    && entry.order(&order.task, order.attempt).is_some()
            };
            self.tasks.iter().all(|it| it.order != *order) && self.log.iter().any(has_ordered_it)
        };
        self.run().is_some_and(|run| run.open_orders().any(is_lost))
    }

    /// Whether it waits for a person, who has been told.
    pub(super) fn has_told_of(&self, run: &Run) -> bool {
        run.open_escalation().is_some_and(|it| self.announced.contains(&it.number))
    }

    fn commands(&self) -> impl DoubleEndedIterator<Item = &Command> {
        self.log.iter().flat_map(|entry| &entry.commands)
    }

    fn check_result(&self) -> Result<(), String> {
        let Some(run) = self.run() else { return Err("the request was lost".to_owned()) };
        let mut ended = None;
        for command in self.commands() {
            match (command, ended) {
                (Command::Finish(done), None) => ended = Some(done.status),
                (Command::Reopen { .. }, Some(RunStatus::Failed)) => ended = None,
                (Command::Watch { .. }, _) => {}
                (Command::Reopen { .. }, _) => {
                    return Err("it was resumed, and had not failed".into());
                }
                (_, Some(_)) => return Err("it went on after its end".into()),
                (_, None) => {}
            }
        }
        let reopenings = self.commands().filter(|it| matches!(it, Command::Reopen { .. })).count();
        let results =
            Vec::from_iter(self.results.iter().filter(|it| it.resumptions as usize >= reopenings));
        let Some(Command::Finish(done)) = self.commands().next_back() else {
            require(results.is_empty(), "it has a result, and has not ended")?;
            return require(self.has_told_of(&run), "it is stuck, and nobody was told");
        };
        require(!results.is_empty(), "its result was never published")?;
        require(results.iter().all(|result| *result == done), "it has two results")?;
        require(done.error.is_some() == done.artifacts.is_empty(), "it has no brief and no error")?;
        // Either would hide a fault of the workflow behind a run that ends.
        let looped = done.error.as_ref().is_some_and(|error| error.contains("--max-transitions"));
        require(!looped, "only the cap on transitions ended it")?;
        let unprovoked =
            |it: &Command| matches!(it, Command::Rebuild { cause } if cause != "it broke");
        require(!self.commands().any(unprovoked), "it broke its own state")
    }

    /// An outage of the model costs no task its attempts or its model, and ends a run only at its limit.
    fn check_outages(&self) -> Result<(), String> {
        let limit = self.run().map_or(0, |run| run.spec.policy.outage_seconds);
        let mut first = None;
        for entry in self.log.iter().filter(|_| limit > 0) {
            let Event::Delivered { delivery, .. } = &entry.event else { continue };
            if delivery.error.as_ref().is_none_or(|it| it.class != FailureClass::ModelOutage) {
                continue;
            }
            let lasted = (entry.at - *first.get_or_insert(entry.at)).num_seconds();
            for command in &entry.commands {
                let fits = match command {
                    Command::Finish(done) => {
                        done.status == RunStatus::Failed && lasted >= limit.into()
                    }
                    Command::Escalate { escalation, .. } => escalation.actions.is_empty(),
                    Command::Assign(order) => order.cause == Cause::Resumed,
                    other => matches!(other, Command::Wake { .. } | Command::Resume),
                };
                require(fits, "an outage of the model did more than pause it")?;
            }
        }
        Ok(())
    }

    fn check_attempts(&self) -> Result<(), String> {
        // For each task: its last attempt, whether that is open, and its attempts in a row.
        let mut tasks = BTreeMap::<&TaskId, (u32, bool, u32)>::new();
        for entry in &self.log {
            if let Event::Delivered { task, attempt, .. } = &entry.event {
                let (last, open, _) = tasks.entry(task).or_default();
                require(
                    last == attempt && std::mem::take(open),
                    "a late or second result was taken",
                )?;
            }
            for command in &entry.commands {
                match command {
                    Command::Withdraw { task, .. } => tasks.entry(task).or_default().1 = false,
                    Command::Finish(_) => {
                        tasks.values_mut().for_each(|it| (it.1, it.2) = (false, 0))
                    }
                    Command::Assign(order) => {
                        let (last, open, in_a_row) = tasks.entry(&order.task).or_default();
                        require(order.attempt == *last + 1 && !*open, "two attempts at once")?;
                        *in_a_row = match order.cause {
                            Cause::Resumed => *in_a_row,
                            cause if cause.follows_failure() => *in_a_row + 1,
                            _ => 1,
                        };
                        // The policy's two, one that is simplified, and one by code alone.
                        require(*in_a_row <= 4, "too many attempts")?;
                        (*last, *open) = (order.attempt, true);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
