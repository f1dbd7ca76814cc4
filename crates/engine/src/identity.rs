//! A name that several companies could have. The run asks, and never picks one itself.

use briefwire_domain::{Choice, Identity};
use briefwire_protocol::{
    Action, Escalation, EscalationReason, OnEscalation, Output, Parent, Payload, RESEARCHER,
    ResearchTask, RunStatus,
};

use super::Run;
use crate::Step;

impl Step {
    pub fn ask_which_company(&mut self, candidates: &[Identity], has_documents: bool) {
        let describe = |candidate: &Identity| match &candidate.description {
            Some(description) => format!("{candidate}: {description}"),
            None => candidate.to_string(),
        };
        let name = &self.run.spec.company_name;
        let summary = format!(
            "The request does not settle which company \"{name}\" is. Choose one, proceed if it is none of \
             these, or ask again with its ticker or website."
        );
        let escalation = Escalation {
            caveat: none_of_these(name),
            actions: vec![Action::Choose, Action::Proceed, Action::Abort],
            choices: candidates.iter().map(describe).collect(),
            ..Escalation::new(EscalationReason::AmbiguousCompany, summary)
        };
        match self.run.spec.policy.on_escalation {
            OnEscalation::Proceed if has_documents => {
                let caveat = documents_only(name);
                self.raise(&RESEARCHER, Escalation { actions: Vec::new(), caveat, ..escalation });
                self.order_research(Some(Choice::DocumentsOnly));
            }
            // One company must not hold up a landscape that nobody attends.
            OnEscalation::Proceed if matches!(self.run.spec.parent, Some(Parent::Run(_))) => {
                let error = format!(
                    "its name could mean {}; name it by its ticker or website",
                    escalation.choices.join(", or ")
                );
                self.end(RunStatus::Failed, error);
            }
            // With nothing but the name, to proceed would be to guess.
            OnEscalation::Proceed | OnEscalation::Wait => self.raise(&RESEARCHER, escalation),
            OnEscalation::Abort => self.ask(&RESEARCHER, escalation),
        }
    }

    /// `number` counts from 1. With none, the company is none of the candidates.
    pub fn research_chosen(&mut self, number: Option<usize>) {
        let chosen = match (self.run.output(&RESEARCHER), number) {
            (Some(Output::Candidates { candidates, .. }), Some(number)) => {
                number.checked_sub(1).and_then(|index| candidates.get(index)).cloned()
            }
            _ => None,
        };
        let choice = chosen.map_or(Choice::NoneOfThese, |company| Choice::Company(company.into()));
        self.order_research(Some(choice));
    }
}

impl Run {
    pub(crate) fn identity_caveat(&self) -> Option<String> {
        let Payload::Research(ResearchTask { choice, .. }) = &self.task(&RESEARCHER)?.order.payload
        else {
            return None;
        };
        match choice.as_ref()? {
            Choice::Company(_) => None,
            Choice::NoneOfThese => Some(none_of_these(&self.spec.company_name)),
            Choice::DocumentsOnly => Some(documents_only(&self.spec.company_name)),
        }
    }
}

fn none_of_these(name: &str) -> String {
    format!("Other companies are also called {name}, and a page found by search may be about one.")
}

fn documents_only(name: &str) -> String {
    format!(
        "More than one company could be meant by {name}, so only the documents that were given were read."
    )
}
