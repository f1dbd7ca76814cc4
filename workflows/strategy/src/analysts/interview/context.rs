//! How much is known of each domain, and from whom.

use briefwire_domain::{Claim, Point};
use briefwire_evidence::Passage;
use briefwire_protocol::Exchange;

use crate::types::{
    ContextSource, Discrepancy, DocumentAnswer, DomainContext, Interview, InterviewDomain, UserRole,
};

/// What a domain's confidence would be if it were complete, by who supplied it.
const FROM_DOCUMENTS: f64 = 1.0;
const FROM_A_PERSON: f64 = 0.8;

pub struct Responses<'a> {
    pub role: UserRole,
    pub exchanges: &'a [Exchange],
    /// By the question's id.
    pub answers: &'a [(String, Passage)],
    pub by_documents: &'a [DocumentAnswer],
    pub claims: &'a [Claim],
}

impl Responses<'_> {
    pub fn summary(&self, completed: bool, discrepancies: Vec<Discrepancy>) -> Interview {
        let domains = || InterviewDomain::ALL.iter().copied();
        Interview {
            interview_completed: completed,
            questions_asked: self.exchanges.len(),
            questions_answered: self
                .exchanges
                .iter()
                .filter(|it| it.response.text().is_some())
                .count(),
            user_context: domains().map(|domain| (domain, self.context(domain))).collect(),
            context_completeness: domains()
                .map(|domain| (domain, self.covered(domain, 1.0, 1.0)))
                .collect(),
            discrepancies,
        }
    }

    /// The share of the role's questions that are answered, each weighted by who answered it.
    fn covered(&self, domain: InterviewDomain, by_document: f64, by_person: f64) -> f64 {
        let own = self.role.questions().into_iter().filter(|it| it.domain() == Some(domain));
        let weight = |id: &str| match self.by_documents.iter().any(|it| it.question == id) {
            true => by_document,
            false if self.answers.iter().any(|(answered, _)| answered == id) => by_person,
            false => 0.0,
        };
        let weights: Vec<f64> = own.map(|question| weight(question.id)).collect();
        (100.0 * weights.iter().sum::<f64>() / weights.len().max(1) as f64).round() / 100.0
    }

    fn context(&self, domain: InterviewDomain) -> DomainContext {
        let is_own = |id: &str| InterviewDomain::of_question(id) == Some(domain);
        let raw_responses: Vec<_> =
            self.exchanges.iter().filter(|it| is_own(&it.question.id)).cloned().collect();
        let documents: Vec<_> =
            self.by_documents.iter().filter(|it| is_own(&it.question)).collect();
        let answers: Vec<_> =
            self.answers.iter().filter(|(id, _)| is_own(id)).map(|(_, it)| it).collect();
        let is_insight = |claim: &&Claim| {
            let within = |answer: &&Passage| {
                let mut quotes =
                    claim.evidence.iter().filter(|quote| quote.source == answer.source);
                quotes.any(|quote| answer.span.0 <= quote.span.0 && quote.span.1 <= answer.span.1)
            };
            answers.iter().any(within) || documents.iter().any(|it| it.claims.contains(&claim.id))
        };
        let point =
            |claim: &Claim| Point { claims: vec![claim.id.clone()], text: claim.text.clone() };
        let unanswered = raw_responses.iter().filter(|it| {
            it.response.text().is_none()
                && documents.iter().all(|known| known.question != it.question.id)
        });
        let gaps_remaining: Vec<_> =
            unanswered.map(|it| format!("{} {}", it.question.text, it.question.fallback)).collect();
        DomainContext {
            synthesized_insights: self.claims.iter().filter(is_insight).map(point).collect(),
            confidence_level: self.covered(domain, FROM_DOCUMENTS, FROM_A_PERSON),
            source: match (answers.is_empty(), documents.is_empty()) {
                (false, _) => ContextSource::UserResponse,
                (true, false) => ContextSource::Document,
                // The analyst has only the fallbacks to go on.
                _ if raw_responses
                    .iter()
                    .any(|it| it.response == briefwire_protocol::Response::DontKnow) =>
                {
                    ContextSource::Unknown
                }
                _ => ContextSource::Inferred,
            },
            gaps_remaining,
            raw_responses,
        }
    }
}
