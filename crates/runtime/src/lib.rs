//! What every worker shares: settings, start-up and shutdown, and the frame around one task. This is
//! where the bus is fitted to the providers. It knows workflows only through a
//! [`Registry`]. Start with [`Workflow`] and [`Task`].
//!
//! ```
//! // A registry without workflows still has the agents that all of them share.
//! let workflows = briefwire_runtime::Registry(&[]);
//! let researcher = workflows.agent(&"research".parse().unwrap()).unwrap();
//! assert!(workflows.owner_of(researcher).is_none());
//! ```

mod computed;
mod console;
mod deadline;
mod error;
mod handler;
mod health;
mod memory;
pub mod metrics;
mod model;
mod observed;
mod process;
mod registry;
mod replay;
pub mod settings;
mod stores;
mod task;
pub mod telemetry;
mod traces;
mod what_if;
mod work;
mod worker;
mod workflow;

pub use briefwire_bus::BusError;
pub use briefwire_providers::traces::Span;
pub use console::{Console, Estimate, Form};
pub use deadline::{Deadline, DeadlinePause};
pub use error::{TaskError, unless_retryable};
pub use model::{Model, service_of};
pub use process::{main, main_with, stop_signal};
pub use registry::Registry;
pub use replay::replay;
pub use task::{Task, blocking};
pub use what_if::{Adjustable, Calculation, Figures, WhatIf};
pub use work::{OwnWorkflow, Work};
pub use worker::Worker;
pub use workflow::{
    AdmitError, Editing, NewRun, Request, Statements, Workflow, read_result, require, wrong_kind,
};

/// For every program. The system's allocator took a sixth of a brief's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
