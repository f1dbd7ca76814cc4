//! What a decision has settled so far.

use briefwire_schemas::decision::{
    self, ASSESSORS, Assessment, Case, ChosenBy, Outcome, RANKER, Ranking, SEATS, SELECTION,
    Standing,
};
use briefwire_schemas::markdown::one_line;
use briefwire_schemas::{Agent, Exchange, Output, Question};

use crate::engine::Run;

impl Run {
    pub(super) fn outcome(&self, agent: &Agent) -> Option<&Outcome> {
        let Output::Decision { outcome } = self.output(agent)? else { return None };
        Some(outcome)
    }

    pub(super) fn ranking(&self) -> Option<&Ranking> {
        let Outcome::Ranking(ranking) = self.outcome(&RANKER)? else { return None };
        Some(ranking)
    }

    pub(super) fn assessments(&self) -> Vec<Assessment> {
        let of = |agent| match self.outcome(agent)? {
            Outcome::Assessment(assessment) => Some(assessment.clone()),
            _ => None,
        };
        ASSESSORS.iter().filter_map(of).collect()
    }

    /// The top four, unless the request or a person has named others.
    pub(super) fn selection(&self) -> Option<(Vec<String>, ChosenBy)> {
        let (named, ranked) = (&self.spec.ask.dilemma()?.frameworks, self.ranking()?.ids());
        if !named.is_empty() {
            return Some((named.clone(), ChosenBy::Request));
        }
        let reply = self.answers.get(SELECTION);
        let changed = reply.and_then(|typed| decision::choose_from_ranking(typed, &ranked).ok()?);
        let top = || ranked.iter().take(SEATS).map(ToString::to_string).collect();
        Some((changed.unwrap_or_else(top), reply.map_or(ChosenBy::Ranking, |_| ChosenBy::Person)))
    }

    /// What came unasked, under its label; then each question that was asked.
    fn exchanges(&self) -> Vec<Exchange> {
        let unasked = self.answers.keys().filter(|id| self.asked.iter().all(|it| it.id != **id));
        let labels = unasked.map(|id| Question {
            id: id.clone(),
            text: one_line(id),
            why: String::new(),
            fallback: String::new(),
        });
        let questions = labels.chain(self.asked.iter().cloned()).filter(|it| it.id != SELECTION);
        questions
            .map(|question| Exchange { response: self.response_to(&question), question })
            .collect()
    }

    pub(super) fn case(&self) -> Option<Case> {
        let dilemma = self.spec.ask.dilemma()?;
        Some(Case {
            question: dilemma.question.clone(),
            title: dilemma.title(),
            exchanges: self.exchanges(),
            frameworks: self.selection().map(|(frameworks, _)| frameworks).unwrap_or_default(),
            material: dilemma.material.clone()?,
        })
    }

    /// None for a run of another workflow.
    pub(crate) fn standing(&self) -> Option<Standing> {
        let dilemma = self.spec.ask.dilemma()?;
        let is_delivered = self.done.as_ref().is_some_and(|done| done.error.is_none());
        let gist = self.best.as_ref().filter(|_| is_delivered).and_then(|best| best.gist.clone());
        let (recommendation, confidence) =
            gist.map(|it| (it.recommendation, it.confidence)).unzip();
        let chosen = self.selection().filter(|_| self.task(&ASSESSORS[0]).is_some());
        let mut exchanges = self.exchanges();
        exchanges.retain(|it| !self.waiting || self.answers.contains_key(&it.question.id));
        Some(Standing {
            question: dilemma.question.clone(),
            user: dilemma.user.clone(),
            ranking: self.ranking().cloned(),
            frameworks: chosen.map(|(frameworks, _)| frameworks).unwrap_or_default(),
            exchanges,
            recommendation,
            confidence,
        })
    }
}
