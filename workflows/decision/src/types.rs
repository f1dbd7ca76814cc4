//! The types of a decision analysis. Start with [`DecisionParameters`] and [`DecisionReport`].
//!
//! A model fills in the shapes, and is shown the doc comments of their fields.

mod figures;
mod framework;
mod ranking;
mod report;
mod request;
mod shapes;
mod tasks;

use briefwire_protocol::{About, Description};
pub use figures::{
    Amount, Appraisal, Branch, CashFlow, Consequence, CostBenefit, DecisionTree, Ending, Event,
    Expectation, Flip, FlowKind, Fork, Frequency, KepnerTregoe, Met, Must, Objective, Origin,
    Project, Scoring, WeightedMatrix, Workings,
};
pub use framework::{Framework, SELECTION, SLOTS, Shape, choose, choose_from_ranking};
pub use ranking::{Criterion, Ranked, Ranking, Relevance, Trait, TraitRating};
pub use report::{
    Advice, Application, Assessment, ChosenBy, Comparison, DecisionDraft, DecisionReport,
    DecisionStatus, Deliberation, FinalRecommendation, Gist, MAX_QUESTIONS, Need, Sufficiency,
};
pub use request::{DecisionParameters, DecisionRequest, StoredInputs};
pub use shapes::{
    Analysis, Balance, Cause, Certainty, Factor, FiveWhys, FiveWs, General, Horizons, Level,
    PreMortem, ProsCons, Stage, SwotGrid, TenTenTen, Weight, Why,
};
pub use tasks::{
    APPLIERS, APPLY, ASSESSORS, Case, Delivered, Notes, QUESTIONER, RANKER, Step, StepResult,
    Writing, agents,
};

pub(crate) const DESCRIPTION: Description = Description {
    name: "decision",
    file_stem: "decision",
    route: "/decisions",
    noun: "recommendation",
    heading: "Decision analysis",
    summary: "Four frameworks, one recommendation",
    about: About::Question,
    needs_model: true,
};
