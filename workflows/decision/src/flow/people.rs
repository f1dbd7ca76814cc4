//! The two times that a decision waits for a person.

use briefwire_engine::{Run, Step};
use briefwire_protocol::{OnEscalation, Question};

use super::context;
use crate::types;
use crate::types::{QUESTIONER, RANKER, SELECTION, StepResult, Sufficiency};

/// False if the four are settled.
pub fn ask_which_frameworks(step: &mut Step) -> bool {
    let (Some(ranking), Some((top, types::ChosenBy::Ranking))) =
        (context::ranking(&step.run), context::selection(&step.run))
    else {
        return false;
    };
    let question = Question {
        id: SELECTION.to_owned(),
        text: format!(
            "Use {}? Answer yes, or give four names or places in the ranking.",
            top.join(", ")
        ),
        why: "Each of the four examines the decision in its own way.".to_owned(),
        fallback: "The top four are used.".to_owned(),
    };
    step.run.spec.policy.on_escalation != OnEscalation::Proceed
        && step.ask_after(ranking.lines(), &RANKER, vec![question])
}

/// False if none is left to ask.
pub fn put_the_frameworks_questions(step: &mut Step) -> bool {
    let Some(StepResult::Questions { questions }) = context::outcome(&step.run, &QUESTIONER) else {
        return false;
    };
    let group = |(status, label): (Sufficiency, &str)| {
        let alike = context::assessments(&step.run).into_iter().filter(|it| it.status == status);
        let names = Vec::from_iter(alike.map(|it| it.framework));
        (!names.is_empty()).then(|| format!("{label}: {}.", names.join(", ")))
    };
    let groups =
        [(Sufficiency::Sufficient, "Ready"), (Sufficiency::Insufficient, "In need of more")];
    step.ask_after(groups.into_iter().filter_map(group).collect(), &QUESTIONER, questions)
}

pub fn fault_in(run: &Run, question: &str, answer: &str) -> Option<String> {
    let ranking = context::ranking(run).filter(|_| question == SELECTION)?;
    types::choose_from_ranking(answer, &ranking.ids()).err()
}
