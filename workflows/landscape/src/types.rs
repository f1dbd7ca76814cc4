//! The types of a competitor landscape. Start with [`LandscapeParameters`] and [`Landscape`].

mod report;
mod request;
mod tasks;

pub use briefwire_domain::comparison::Battlecard;
use briefwire_protocol::{About, Description};
pub use report::{
    Coverage, Depth, Landscape, LandscapeDraft, Member, Research, Study, TaskResult, TaskStatus,
};
pub use request::{
    LandscapeParameters, LandscapeRequest, MAX_COMPANIES, NOT_SHARED, NameOrCompany, title,
};
pub use tasks::Step;

pub(crate) const DESCRIPTION: Description = Description {
    name: "landscape",
    file_stem: "landscape",
    route: "/landscapes",
    noun: "landscape",
    heading: "Competitor landscape",
    summary: "Competitors side by side",
    about: About::SeveralCompanies,
    needs_model: false,
};
