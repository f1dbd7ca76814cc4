//! The stored form of a run.

use std::borrow::Cow;

use briefwire_protocol::{
    Answers, BlobRef, ChildBrief, ChildOutcome, Decision, Delivery, Done, Escalation, Failure,
    ModelCall, Parameters, Parent, Payload, RevisionInstruction, RunId, RunSettings, SpanContext,
    TaskId,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{Plan, Policy};

/// An event, and what was decided on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub format_version: u32,
    pub at: DateTime<Utc>,
    pub event: Event,
    pub commands: Vec<Command>,
}

impl Entry {
    /// The order for this attempt, if this entry gave it.
    pub fn order(&self, task: &TaskId, attempt: u32) -> Option<&Order> {
        self.commands.iter().find_map(|command| match command {
            Command::Assign(it) if it.task == *task && it.attempt == attempt => Some(&**it),
            _ => None,
        })
    }

    /// What the first entry of a log asks for.
    pub fn spec(&self) -> Option<&Spec> {
        let Event::Requested(spec) = &self.event else { return None };
        Some(spec)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// It begins a run of any workflow.
    #[serde(rename = "brief_requested")]
    Requested(Box<Spec>),
    Delivered {
        task: TaskId,
        attempt: u32,
        delivery: Box<Delivery>,
    },
    /// What an attempt had spent when it was stopped, if no later one reports that.
    Spent {
        task: TaskId,
        calls: Vec<ModelCall>,
    },
    /// `message` tells a redelivery of one decision from a second decision.
    Resolved {
        message: String,
        #[serde(flatten)]
        decision: Decision,
    },
    Answered {
        message: String,
        given: Answers,
    },
    /// The brief of a [`Command::StartBrief`] has ended. Children count from 0.
    Reported {
        #[serde(rename = "seat")]
        child: usize,
        report: Box<ChildOutcome>,
        /// How often the landscape had been resumed.
        #[serde(default)]
        resumptions: u32,
        /// The brief failed while its model was down.
        #[serde(default)]
        in_outage: bool,
    },
    /// One of a landscape's briefs waits for its model. It is logged only if a person is then told.
    BriefPaused {
        cause: String,
    },
    /// A failed run is asked for again, and goes on under this policy.
    Retried {
        message: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<String>,
        policy: Box<Policy>,
    },
    /// The time of a [`Command::Wake`] has come.
    Woken {
        due: DateTime<Utc>,
    },
    /// The run's time to be checked has come. It is logged only if something follows from it.
    Checked {
        due: DateTime<Utc>,
        tasks: Vec<AttemptStatus>,
    },
    Cancelled {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        by: Option<String>,
    },
}

/// What is known of an attempt that has not delivered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AttemptStatus {
    pub task: TaskId,
    pub attempt: u32,
    pub seen: AttemptProgress,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptProgress {
    /// A worker has started it, and this is its deadline.
    Due(DateTime<Utc>),
    /// It is behind others, in a queue that moves.
    InLine,
    /// No worker is taking tasks of its kind, or its message is gone.
    Unserved,
}

/// All that is fixed when a run is admitted. Only its policy changes, when it is resumed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub run_id: RunId,
    pub request_id: Option<String>,
    /// Tells a repeat of the request from another request with the same id.
    pub fingerprint: String,
    pub company_name: String,
    /// Its [`briefwire_protocol::BriefRequest`].
    pub request: BlobRef,
    /// With the operator's settings where the request left them open.
    #[serde(rename = "ask", default, skip_serializing_if = "Parameters::is_default")]
    pub parameters: Parameters,
    pub budget: Option<f64>,
    pub binding: RunSettings,
    pub policy: Policy,
    pub plan: Plan,
    /// The Drive folder that gets the brief as a Google Doc.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub docs_folder: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherited: Option<super::ReusedWork>,
    /// The requester's span, if the request named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller_span: Option<SpanContext>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Parent>,
    /// Briefs with one key were asked the same, and one can stand in for another.
    #[serde(rename = "likeness", default, skip_serializing_if = "Option::is_none")]
    pub reuse_key: Option<String>,
}

impl Spec {
    /// With no budget, model or owner, and the default policy.
    pub fn new(run_id: RunId, company_name: String, parameters: Parameters, plan: Plan) -> Self {
        Self {
            run_id,
            request_id: None,
            fingerprint: String::new(),
            company_name,
            request: BlobRef::of(&[]),
            parameters,
            budget: None,
            binding: RunSettings::default(),
            policy: Policy::default(),
            plan,
            docs_folder: None,
            inherited: None,
            caller_span: None,
            parent: None,
            reuse_key: None,
        }
    }

    /// None for a log that does not begin with a request.
    pub fn in_force(log: &[Entry]) -> Option<Cow<'_, Self>> {
        let spec = log.first()?.spec()?;
        let resumed = log.iter().rev().find_map(|entry| match &entry.event {
            Event::Retried { policy, .. } => Some(Self { policy: *policy.clone(), ..spec.clone() }),
            _ => None,
        });
        Some(resumed.map_or(Cow::Borrowed(spec), Cow::Owned))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    Assign(Box<Order>),
    /// Asks for a brief on one company of a landscape, and then an [`Event::Reported`].
    #[serde(rename = "commission")]
    StartBrief(Box<ChildBrief>),
    /// Takes an attempt back, so that its worker stops and its result is refused.
    Withdraw {
        task: TaskId,
        attempt: u32,
        /// None where the task is not at fault.
        failure: Option<Failure>,
    },
    /// Gives a task up. Nothing is sent.
    Block {
        task: TaskId,
    },
    Escalate {
        task: TaskId,
        escalation: Escalation,
    },
    /// Asks for an [`Event::Woken`].
    Wake {
        due: DateTime<Utc>,
    },
    /// Asks for [`Event::Checked`], from this time on and for as long as any task is at work.
    Watch {
        due: DateTime<Utc>,
    },
    /// No orchestrator has been at work since this time, so it counts against no deadline. Nothing is sent.
    #[serde(rename = "excuse")]
    ExcludeDowntime {
        since: DateTime<Utc>,
    },
    /// Forgets all results, to make them anew from the request and the journal. Nothing is sent.
    Rebuild {
        cause: String,
    },
    /// From here on code works alone, to end a run that is past its deadline. Nothing is sent.
    #[serde(rename = "hurry")]
    FinishWithoutModel,
    /// Closes the open escalation, as its cause has passed. Nothing is sent.
    Resume,
    /// From here on no task searches the web. Nothing is sent.
    GiveUpSearch {
        cause: String,
    },
    Finish(Done),
    /// Withdraws the result of a failed run, which goes on.
    Reopen {
        /// Of that result.
        resumptions: u32,
        /// The attempts that the failure stopped. Their messages may still be in a queue.
        stopped: Vec<(TaskId, u32)>,
        /// The tasks whose work is forgotten, to be made anew.
        tasks: Vec<TaskId>,
        /// The children whose briefs are to be resumed.
        #[serde(rename = "seats")]
        children: Vec<usize>,
    },
}

/// One attempt that is asked of an agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub task: TaskId,
    pub attempt: u32,
    pub cause: Cause,
    pub payload: Payload,
    pub instructions: Vec<RevisionInstruction>,
    pub previous_failure: Option<String>,
    /// Set when the run's model has failed this task and code is to do it alone.
    pub without_model: bool,
    #[serde(default)]
    pub without_search: bool,
    #[serde(default)]
    pub allowance_usd: Option<f64>,
    /// An attempt before it ran out of time.
    #[serde(default)]
    pub simplified: bool,
    /// See [`briefwire_protocol::Assignment`], for this and the next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreported_attempts: Vec<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// Its inputs are ready, or have changed.
    Ready,
    /// The attempt before it failed.
    Retry,
    /// The output before it was not valid.
    Regenerate,
    /// The attempt before it ran out of time.
    Simplified,
    /// The attempt before it left a call's outcome unknown.
    LookUp,
    /// A person asked for it.
    Person,
    /// The gate said REVISE.
    Revision,
    /// The gate said FAIL.
    FullRetry,
    /// It was paused for an outage, or was stopped when its run failed.
    Resumed,
}

impl Cause {
    /// Whether it goes on from a failure, so that the count of attempts goes on too.
    pub fn follows_failure(self) -> bool {
        matches!(
            self,
            Self::Retry | Self::Regenerate | Self::Simplified | Self::LookUp | Self::Resumed
        )
    }
}
