//! The workflows that the programs of Briefwire serve. To add one, add its line.

use briefwire_runtime::Registry;

pub static WORKFLOWS: Registry = Registry(&[
    &briefwire_brief::BriefWorkflow,
    &briefwire_strategy::StrategyWorkflow,
    &briefwire_decision::DecisionWorkflow,
    &briefwire_landscape::LandscapeWorkflow,
    &briefwire_check::CheckWorkflow,
    &briefwire_ask::AskWorkflow,
]);
