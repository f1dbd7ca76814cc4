//! A log as an account for people: what failed, where and why, what was tried, and whether it worked.

use briefwire_protocol::{
    Delivery, Failure, FailureClass, Incident, Output, RunStatus, TaskId, Timeline, TimelineEntry,
};
use chrono::{DateTime, Utc};

use super::{Cause, Command, Entry, Event, Order, Run};

/// `log` is the run's own.
pub fn timeline(run: &Run, log: &[Entry]) -> Timeline {
    let timeline =
        Timeline { run_id: run.spec.run_id.clone(), moments: Vec::new(), incidents: Vec::new() };
    let mut builder = TimelineBuilder { timeline, now: run.clock.started };
    let mut rulings = run.rulings.iter().filter(|ruling| ruling.at >= run.clock.started);
    for entry in log {
        builder.now = entry.at;
        match &entry.event {
            Event::Requested(spec) => {
                let origin = spec.inherited.as_ref().map(|inherited| {
                    format!(", reusing run {} before {}", inherited.run_id, inherited.from)
                });
                builder.say(None, format!("requested{}", origin.unwrap_or_default()));
            }
            Event::Delivered { task, attempt, delivery } => {
                builder.delivery((task, *attempt), delivery)
            }
            Event::Resolved { .. } => {
                if let Some(ruling) = rulings.next() {
                    builder.act(None, format!("{} {}", ruling.who(), ruling.deed()));
                }
            }
            Event::Answered { given, .. } => {
                let ids = given.answers.keys().map(|id| format!("answered {id}"));
                let end = given.finish.then(|| "skipped the other questions".to_owned());
                builder
                    .say(None, format!("a person {}", Vec::from_iter(ids.chain(end)).join(", ")));
            }
            Event::Reported { child, report, .. } => {
                let name = run.children.get(*child).map_or("", |it| &it.company.company_name);
                let ending = match &report.outcome {
                    Ok(_) if report.reused => "reused".to_owned(),
                    Ok(_) => "delivered".to_owned(),
                    Err(error) => format!("failed: {error}"),
                };
                builder.say(None, format!("the brief on {name} (run {}) {ending}", report.run_id));
            }
            Event::Retried { by, .. } => {
                builder
                    .say(None, format!("resumed by {}", by.as_deref().unwrap_or("its requester")));
            }
            Event::Woken { .. }
            | Event::Checked { .. }
            | Event::Cancelled { .. }
            | Event::Spent { .. }
            | Event::BriefPaused { .. } => {}
        }
        entry.commands.iter().for_each(|command| builder.command(command));
    }
    builder.timeline
}

type Place<'a> = (&'a TaskId, u32);

struct TimelineBuilder {
    timeline: Timeline,
    now: DateTime<Utc>,
}

impl TimelineBuilder {
    fn delivery(&mut self, place: Place, delivery: &Delivery) {
        if delivery.handovers > 0 {
            let message = "its worker stopped, or lost the broker".to_owned();
            self.fail(Some(place), &Failure { class: FailureClass::Transient, message });
            let times = match delivery.handovers {
                1 => "once".to_owned(),
                times => format!("{times} times"),
            };
            self.act(Some(place), format!("taken over {times}, with its journaled calls reused"));
        }
        match (&delivery.error, &delivery.output) {
            (Some(failure), _) => self.fail(Some(place), failure),
            (None, output) => {
                let notes = match output {
                    Some(Output::Evaluation(it)) => format!("{} {:.1}", it.verdict, it.score),
                    _ => delivery.notes.clone(),
                };
                self.say(Some(place), format!("delivered: {notes}"));
                self.open(Some(place.0)).for_each(|incident| incident.recovered = Some(true));
            }
        }
    }

    fn command(&mut self, command: &Command) {
        match command {
            Command::Assign(order) if order.cause == Cause::Ready => {
                self.say(Some((&order.task, order.attempt)), asked(order))
            }
            Command::Assign(order) => self.act(Some((&order.task, order.attempt)), asked(order)),
            Command::Withdraw { task, attempt, failure: Some(failure) } => {
                self.fail(Some((task, *attempt)), failure)
            }
            Command::Withdraw { task, attempt, failure: None } => {
                self.say(Some((task, *attempt)), "withdrawn".to_owned())
            }
            Command::StartBrief(child) => {
                self.say(None, format!("asked for a brief on {}", child.company.company_name))
            }
            Command::Block { task } => self.act(Some((task, 0)), "blocked".to_owned()),
            Command::Escalate { task, escalation } => {
                self.act(Some((task, 0)), format!("escalated: {}", escalation.summary))
            }
            Command::Rebuild { cause } => {
                // A task may have found the damage, and reported it already.
                if self.open(None).all(|incident| incident.cause != *cause) {
                    self.fail(
                        None,
                        &Failure { class: FailureClass::State, message: cause.clone() },
                    );
                }
                self.act(None, "rebuilt from its request and its journal".to_owned());
            }
            Command::ExcludeDowntime { since } => {
                let seconds = (self.now - *since).num_seconds();
                self.say(None, format!("no orchestrator was at work for {seconds} s"));
            }
            Command::FinishWithoutModel => self.act(None, "code finishes it alone".to_owned()),
            Command::Resume => self.say(None, "resumed by itself".to_owned()),
            Command::GiveUpSearch { .. } => self.act(None, "goes on without search".to_owned()),
            Command::Finish(done) => {
                let ending = match (done.status, &done.error) {
                    (RunStatus::Cancelled, Some(why)) => format!("cancelled: {why}"),
                    (_, Some(why)) => format!("failed: {why}"),
                    (RunStatus::DeliveredWithCaveat, _) => "delivered with a caveat".to_owned(),
                    _ => "delivered".to_owned(),
                };
                self.say(None, ending);
                for incident in self.open(None) {
                    incident.recovered = Some(incident.task.is_none() && done.error.is_none());
                }
            }
            Command::Reopen { .. } => {
                let lost =
                    self.timeline.incidents.iter_mut().filter(|it| it.recovered == Some(false));
                lost.for_each(|incident| incident.recovered = None);
            }
            Command::Wake { .. } | Command::Watch { .. } => {}
        }
    }

    /// Attempt 0 stands for a task as a whole.
    fn say(&mut self, place: Option<Place>, text: String) {
        let (task, attempt) = parts(place);
        self.timeline.moments.push(TimelineEntry { at: self.now, task, attempt, text });
    }

    /// Something that is done, and counts as tried for the latest open incident that it bears on.
    fn act(&mut self, place: Option<Place>, text: String) {
        if let Some(incident) = self.open(place.map(|(task, _)| task)).last() {
            incident.tried.push(text.clone());
        }
        self.say(place, text);
    }

    fn fail(&mut self, place: Option<Place>, Failure { class, message }: &Failure) {
        self.say(place, format!("failed: {message}"));
        let (task, attempt) = parts(place);
        self.timeline.incidents.push(Incident {
            at: self.now,
            task,
            attempt,
            class: *class,
            cause: message.clone(),
            tried: Vec::new(),
            recovered: None,
        });
    }

    /// Those of a task, or all, whose outcome is not known yet.
    fn open(&mut self, task: Option<&TaskId>) -> impl Iterator<Item = &mut Incident> {
        self.timeline.incidents.iter_mut().filter(move |incident| {
            incident.recovered.is_none() && (task.is_none() || incident.task.as_ref() == task)
        })
    }
}

fn parts(place: Option<Place>) -> (Option<TaskId>, Option<u32>) {
    (place.map(|(task, _)| task.clone()), place.map(|(_, number)| number).filter(|n| *n > 0))
}

fn asked(order: &Order) -> String {
    let how = match order.cause {
        Cause::Ready => "assigned",
        Cause::Retry => "tried again",
        Cause::Regenerate => "asked again, and told what was wrong",
        Cause::Simplified => "asked again, for less",
        Cause::LookUp => "asked to look up what became of its call",
        Cause::Person => "tried again at a person's request",
        Cause::Revision => "asked to revise",
        Cause::FullRetry => "redone, as the gate failed the draft",
        Cause::Resumed => "tried again after a pause",
    };
    format!("{how}{}", if order.without_model { ", without the model" } else { "" })
}
