//! The interview: the role's questions that no document answers, then one round of follow-ups.

use briefwire_engine::{Cause, Run, Step};
use briefwire_protocol::{AgentStatus, Exchange, OnEscalation, Payload, Question};

use super::payloads::{self, digest};
use crate::types;
use crate::types::{
    DOCUMENTS, FOLLOW_UP, INTERVIEWER, QUESTIONS, StockQuestion, StrategyParameters,
};

/// Takes the interview one step on, beyond the interviewer's first task. False if there is none.
pub fn hold(step: &mut Step) -> bool {
    let Some(strategy) = step.run.spec.parameters.read::<StrategyParameters>() else {
        return false;
    };
    if step.run.status_of(&INTERVIEWER) == AgentStatus::Pending {
        return step.ask_questions(&INTERVIEWER, first_round(&step.run, &strategy));
    }
    let follow_ups = digest(&step.run, &INTERVIEWER).map(|it| it.follow_ups);
    let follow_ups = follow_ups.filter(|_| step.run.is_settled(&INTERVIEWER)).unwrap_or_default();
    if step.ask_questions(&INTERVIEWER, follow_ups.clone()) {
        return true;
    }
    // Its second result proposes none, so this happens once.
    let has_more = follow_ups.iter().any(|it| step.run.response_to(it).text().is_some());
    if has_more {
        step.order(&INTERVIEWER, Cause::Ready, payloads::of(&step.run, &INTERVIEWER));
    }
    has_more
}

fn first_round(run: &Run, strategy: &StrategyParameters) -> Vec<Question> {
    let by_documents = digest(run, &DOCUMENTS).map(|it| it.answered).unwrap_or_default();
    let is_open = |question: &&StockQuestion| by_documents.iter().all(|id| id != question.id);
    let open = strategy.role.questions().into_iter().filter(is_open);
    open.map(|question| question.put_to(strategy.role, &run.spec.company_name)).collect()
}

pub(super) fn task(run: &Run, strategy: &StrategyParameters) -> Option<Payload> {
    let mut questions = first_round(run, strategy);
    // An answer that came with the request counts even where a document has one: they may differ.
    for stock in QUESTIONS.iter().filter(|stock| run.answers.contains_key(stock.id)) {
        if questions.iter().all(|question| question.id != stock.id) {
            questions.push(stock.put_to(strategy.role, &run.spec.company_name));
        }
    }
    let follow_ups = run.asked.iter().filter(|question| question.id.ends_with(FOLLOW_UP));
    let before = questions.len();
    questions.extend(follow_ups.cloned());
    let is_heard = run.spec.policy.on_escalation == OnEscalation::Wait;
    let step = types::Step::Interview {
        case: payloads::case(run, &INTERVIEWER)?,
        completed: questions.iter().all(|question| run.answers.contains_key(&question.id)),
        may_follow_up: is_heard && questions.len() == before && !run.was_cut_short,
        exchanges: (questions.into_iter())
            .map(|question| Exchange { response: run.response_to(&question), question })
            .collect(),
    };
    Some(Payload::own(&step))
}
