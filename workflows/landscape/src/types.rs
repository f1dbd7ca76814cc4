//! The types of a competitor landscape. Start with [`LandscapeParameters`] and [`Landscape`].

mod report;
mod request;
mod tasks;

pub use report::{
    Battlecard, Coverage, Depth, Landscape, LandscapeDraft, Member, Research, Study, TaskResult,
    TaskStatus,
};
pub use request::{
    LandscapeParameters, LandscapeRequest, MAX_COMPANIES, NOT_SHARED, NameOrCompany, title,
};
pub use tasks::Step;
