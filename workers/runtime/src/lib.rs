//! What every worker shares: settings, start-up and shutdown, and the frame around one task. This is
//! where the bus is fitted to the providers. Start with [`Worker`] and [`Work`].

mod assignee;
mod deadline;
mod error;
mod health;
mod memory;
pub mod metrics;
mod model;
mod observed;
mod process;
mod replay;
pub mod settings;
mod stores;
mod task;
pub mod telemetry;
mod traces;
mod worker;

pub use briefwire_nats::BusError;
pub use briefwire_providers::traces::Span;
pub use deadline::{Deadline, Excused};
pub use error::TaskError;
pub use model::{Checked, Model, service_of};
pub use process::{main, main_with, stop_signal};
pub use replay::replay;
pub use task::{Task, blocking};
pub use worker::{Work, Worker};
