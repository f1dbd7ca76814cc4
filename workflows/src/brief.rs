//! The company brief: research, five analysts, reconcile, write, evaluate, publish.
//!
//! State is rebuilt from logged events and logged commands, never by deciding again, so a later
//! version may decide differently and still read an earlier one's runs.

mod budget;
mod caveats;
mod escalate;
mod gate;
mod identity;
mod log;
mod orders;
mod outage;
mod queries;
mod results;
mod state;
mod step;
mod tracking;

pub use log::{Cause, Command, Entry, Event, Order, Spec};
pub use state::{Admission, DamagedLog, Run};

#[cfg(test)]
mod tests;
