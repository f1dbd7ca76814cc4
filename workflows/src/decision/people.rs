//! The two times that a decision waits for a person.

use briefwire_schemas::decision::{self, Outcome, QUESTIONER, RANKER, SELECTION, Sufficiency};
use briefwire_schemas::{OnEscalation, Question};

use crate::engine::{Run, Step};

impl Step {
    /// False if the four are settled.
    pub(super) fn ask_which_frameworks(&mut self) -> bool {
        let (Some(ranking), Some((top, decision::ChosenBy::Ranking))) =
            (self.run.ranking(), self.run.selection())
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
        self.run.spec.policy.on_escalation != OnEscalation::Proceed
            && self.ask_after(ranking.lines(), &RANKER, vec![question])
    }

    /// False if none is left to ask.
    pub(super) fn put_the_frameworks_questions(&mut self) -> bool {
        let Some(Outcome::Questions { questions }) = self.run.outcome(&QUESTIONER) else {
            return false;
        };
        let standing = |(status, label): (Sufficiency, &str)| {
            let alike = self.run.assessments().into_iter().filter(|it| it.status == status);
            let names = Vec::from_iter(alike.map(|it| it.framework));
            (!names.is_empty()).then(|| format!("{label}: {}.", names.join(", ")))
        };
        let groups =
            [(Sufficiency::Sufficient, "Ready"), (Sufficiency::Insufficient, "In need of more")];
        self.ask_after(
            groups.into_iter().filter_map(standing).collect(),
            &QUESTIONER,
            questions.clone(),
        )
    }
}

pub fn fault_in(run: &Run, question: &str, answer: &str) -> Option<String> {
    let ranking = run.ranking().filter(|_| question == SELECTION)?;
    decision::choose_from_ranking(answer, &ranking.ids()).err()
}
