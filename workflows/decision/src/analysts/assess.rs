//! The first pass: whether a framework has enough to go on.

use briefwire_agent::{Prompt, ask, budget};
use briefwire_domain::markdown::one_line;
use briefwire_protocol::Delivery;
use briefwire_runtime::{Task, TaskError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::citable::CitableClaims;
use crate::types::{Assessment, Case, Framework, MAX_QUESTIONS, Need, StepResult, Sufficiency};

const INSTRUCTIONS: &str = include_str!("../../prompts/analysts/assess.md");
const MAX_CHARS: usize = 500;

#[derive(Deserialize, JsonSchema)]
struct FirstPass {
    /// Empty if there is enough.
    questions: Vec<Need>,
}

pub async fn sufficiency(
    task: &Task,
    case: &Case,
    framework: &Framework,
) -> Result<Delivery, TaskError> {
    let (model, system) = (task.required_model()?, super::system(framework, INSTRUCTIONS));
    let mut prompt = Prompt::new(budget(&model, &system), "Give your questions, if you have any.");
    let citable = CitableClaims::of(task, case).await?;
    citable.add_to(&mut prompt);
    let reply: FirstPass = ask(&model, &system, &prompt.finish()).await?;
    let tidy =
        reply.questions.iter().map(|it| Need { why: tidy(&it.why), question: tidy(&it.question) });
    let mut questions =
        Vec::from_iter(tidy.filter(|it| !it.question.is_empty()).take(MAX_QUESTIONS));
    let texts = questions.iter().map(|it| format!("{} {}", it.question, it.why));
    let mut stands = citable.judge_labels(&model, texts.collect()).await?.into_iter();
    questions.retain(|_| stands.next() == Some(true));
    let (status, note) = match questions.len() {
        0 => (Sufficiency::Sufficient, format!("{} has enough", framework.id)),
        count => {
            (Sufficiency::Insufficient, format!("{} needs more; questions: {count}", framework.id))
        }
    };
    Ok(super::delivered(
        StepResult::Assessment(Assessment { framework: framework.id.clone(), status, questions }),
        note,
    ))
}

/// It goes to a terminal, and into a comment of an answers file.
pub fn tidy(text: &str) -> String {
    one_line(text).chars().filter(|c| !c.is_control()).take(MAX_CHARS).collect()
}
