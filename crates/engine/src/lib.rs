//! The state machine behind every run: the log, attempts, deadlines, waits for people, and the way
//! from a ledger to a bundle. It has no I/O, clock or randomness, and knows no workflow. A log and an
//! event go in, and an entry with commands comes out. Start with [`Run`] and [`Flow`].
//!
//! State is rebuilt from logged events and logged commands, never by deciding again, so a later
//! version may decide differently and still read an earlier one's runs.
//!
//! ```
//! use briefwire_engine::Plan;
//! use briefwire_protocol::{PUBLISHER, RESEARCHER, TaskId, WRITER};
//!
//! // A workflow gives its stages, and the engine works out which task waits for which.
//! let plan = Plan::in_stages(vec![vec![&RESEARCHER], vec![&WRITER], vec![&PUBLISHER]]);
//! assert!(plan.after(&TaskId::of(&RESEARCHER)).contains(&TaskId::of(&PUBLISHER)));
//! ```

mod admit;
mod assignment;
mod budget;
mod caveats;
mod children;
mod conflicts;
mod deadlines;
mod diagnosis;
mod escalate;
mod failure;
mod finish;
mod flow;
mod gate;
mod identity;
mod log;
mod orders;
mod outage;
mod plan;
mod policy;
mod questions;
mod rebuild;
mod rerun;
mod results;
mod resume;
mod state;
mod step;
mod timeline;
mod tracking;

pub use admit::{Admission, DamagedLog};
pub use caveats::PAST_DEADLINE;
pub use diagnosis::unreadable_log;
pub use flow::{Flow, Flows};
pub use log::{AttemptProgress, AttemptStatus, Cause, Command, Entry, Event, Order, Spec};
pub use plan::Plan;
pub use policy::Policy;
pub use rerun::{RerunError, ReusedWork};
pub use state::{Run, ScoredDraft, TaskState};
pub use step::Step;
pub use timeline::timeline;
