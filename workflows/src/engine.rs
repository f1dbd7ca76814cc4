//! What all workflows share: the log, attempts, deadlines, waits for people, and the way from a
//! ledger to a bundle. Each workflow adds its own steps as a `Flow`.
//!
//! State is rebuilt from logged events and logged commands, never by deciding again, so a later
//! version may decide differently and still read an earlier one's runs.

mod admit;
mod assignment;
mod budget;
pub(crate) mod caveats;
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
mod questions;
mod rebuild;
mod rerun;
mod results;
mod retry;
mod sample;
mod state;
mod step;
mod timeline;
mod tracking;

pub use admit::{Admission, DamagedLog};
pub use diagnosis::unreadable_log;
pub(crate) use flow::Flow;
pub use flow::plan;
pub use log::{Cause, Command, Entry, Event, Order, Seen, Sighting, Spec};
pub use rerun::{Inheritance, RerunError};
pub use sample::sample_plan;
pub use state::Run;
pub(crate) use step::Step;
pub use timeline::timeline;
