//! The types of a competitor landscape. Start with [`Survey`] and [`Landscape`].

mod paper;
mod request;
mod tasks;

pub use paper::{
    Battlecard, Coverage, Depth, Landscape, LandscapeDraft, Member, Research, Study, TaskResult,
    TaskStatus,
};
pub use request::{LandscapeRequest, MAX_COMPANIES, NOT_SHARED, NameOrCompany, Survey, title};
pub use tasks::Step;
