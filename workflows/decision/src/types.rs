//! The types of a decision analysis. Start with [`DecisionParameters`] and [`DecisionPaper`].
//!
//! A model fills in the shapes, and is shown the doc comments of their fields.

mod figures;
mod framework;
mod ranking;
mod report;
mod request;
mod shapes;
mod tasks;

pub use figures::{
    Amount, Appraisal, Branch, CashFlow, Consequence, CostBenefit, DecisionTree, Ending, Event,
    Expectation, Flip, FlowKind, Fork, Frequency, KepnerTregoe, Met, Must, Objective, Origin,
    Project, Scoring, WeightedMatrix, Workings,
};
pub use framework::{Framework, SELECTION, SLOTS, Shape, choose, choose_from_ranking};
pub use ranking::{Criterion, Ranked, Ranking, Relevance, Trait, TraitRating};
pub use report::{
    Advice, Application, Assessment, ChosenBy, Comparison, DecisionDraft, DecisionPaper,
    Deliberation, FinalRecommendation, Gist, MAX_QUESTIONS, Need, Standing, Sufficiency,
};
pub use request::{DecisionParameters, DecisionRequest, Grounding, Material};
pub use shapes::{
    Analysis, Balance, Cause, Certainty, Factor, FiveWhys, FiveWs, General, Horizons, Level,
    PreMortem, ProsCons, Stage, SwotGrid, TenTenTen, Weight, Why,
};
pub use tasks::{
    APPLIERS, ASSESSORS, Case, Delivered, Notes, Outcome, QUESTIONER, RANKER, Step, Writing, agents,
};
