//! The company brief: research, five analysts, reconcile, write, evaluate, publish.
//!
//! State is rebuilt from logged events and logged commands, never by deciding again, so a later
//! version may decide differently and still read an earlier one's runs.

mod admit;
mod assignment;
mod budget;
mod caveats;
mod conflicts;
mod deadlines;
mod diagnosis;
mod escalate;
mod failure;
mod finish;
mod gate;
mod identity;
mod log;
mod orders;
mod outage;
mod queries;
mod rebuild;
mod rerun;
mod results;
mod sample;
mod state;
mod step;
mod timeline;
mod tracking;

pub use admit::{Admission, DamagedLog};
pub use diagnosis::unreadable_log;
pub use log::{Cause, Command, Entry, Event, Order, Seen, Sighting, Spec};
pub use orders::plan;
pub use rerun::{Inheritance, RerunError};
pub use sample::sample_plan;
pub use state::Run;
pub use timeline::timeline;

#[cfg(test)]
mod tests;
