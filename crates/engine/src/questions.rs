//! Putting questions to a person. Each answer is logged as it comes, so none is asked for twice.

use briefwire_protocol::{
    Action, Agent, Answers, Escalation, EscalationReason, Exchange, Question, Response,
};

use super::{Run, Step};

impl Step {
    /// Asks those that have been neither asked nor answered. False if there are none.
    pub fn ask_questions(&mut self, agent: &Agent, questions: Vec<Question>) -> bool {
        self.ask_after(Vec::new(), agent, questions)
    }

    /// The same, with `details` to be read first.
    pub fn ask_after(
        &mut self,
        details: Vec<String>,
        agent: &Agent,
        mut questions: Vec<Question>,
    ) -> bool {
        let Run { answers, asked, .. } = &self.run;
        questions
            .retain(|it| !answers.contains_key(&it.id) && asked.iter().all(|old| old.id != it.id));
        if questions.is_empty() {
            return false;
        }
        let summary = match questions.len() {
            1 => "It has a question that its sources do not answer.".to_owned(),
            count => format!("It has {count} questions that its sources do not answer."),
        };
        let escalation = Escalation {
            questions,
            details,
            actions: vec![Action::Proceed, Action::Abort],
            ..Escalation::new(EscalationReason::Questions, summary)
        };
        self.ask(agent, escalation);
        true
    }
}

impl Run {
    /// A question that nobody replied to counts as skipped.
    pub fn response_to(&self, question: &Question) -> Response {
        self.answers.get(&question.id).map_or(Response::Skipped, |typed| Response::of(typed))
    }

    /// The questions that were put to a person and have a reply, in the order that they were asked.
    pub fn conversation(&self) -> Vec<Exchange> {
        let replied = self.asked.iter().filter(|question| self.answers.contains_key(&question.id));
        replied
            .map(|it| Exchange { response: self.response_to(it), question: it.clone() })
            .collect()
    }

    /// Why these answers cannot be taken, if they cannot. Within a round, an answer may be replaced.
    pub fn refuses(&self, given: &Answers) -> Option<String> {
        let id = &self.spec.run_id;
        let open = self.open_escalation().filter(|open| open.reason == EscalationReason::Questions);
        let Some(open) = open else {
            return Some(format!("run {id} has no open question; see `briefwire status {id}`"));
        };
        let misfit = Answers::check(&given.answers, open.questions.iter().map(|it| it.id.as_str()));
        let mut answers = given.answers.iter();
        misfit.err().or_else(|| answers.find_map(|(id, text)| self.flow.refuses(self, id, text)))
    }

    pub(crate) fn apply_answers(&mut self, given: &Answers) {
        self.answers.extend(given.answers.clone());
        let is_complete = self.what_is_open().is_some_and(|open| open.questions.is_empty());
        self.was_cut_short |= given.finish && !is_complete;
        self.waiting &= !(given.finish || is_complete);
    }

    /// The open escalation, without the questions that have been answered since.
    pub(crate) fn what_is_open(&self) -> Option<Escalation> {
        let mut open = self.open_escalation()?.clone();
        open.questions.retain(|question| !self.answers.contains_key(&question.id));
        Some(open)
    }
}
