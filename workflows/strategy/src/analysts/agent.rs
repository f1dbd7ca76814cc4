//! The agent that every analyst runs, under the instructions that all of them share.

pub use briefwire_agent::analyst::Analysis;
use briefwire_agent::{Findings, analyst};
use briefwire_runtime::{Task, TaskError};

use super::inputs::Inputs;

pub const COMMON: &str = include_str!("../../prompts/analysts/common.md");

pub async fn run<T: Analysis>(
    task: &Task,
    instructions: &str,
    inputs: &Inputs,
    checked: &mut Findings,
) -> Result<analyst::Answer<T>, TaskError> {
    analyst::run(task, &format!("{COMMON}\n{instructions}"), inputs, checked).await
}
