//! What a stored message tells, and how much of that is worth sending.

use briefwire_protocol::{Body, Envelope, Escalation, EscalationReason, News, Parent, RunStatus};

pub fn parse(body: &[u8]) -> Result<News, String> {
    match serde_json::from_slice(body) {
        Ok(Envelope { run_id, body: Body::Escalation(escalation), .. }) => {
            Ok(News::Escalation { run_id, escalation: escalation.into() })
        }
        _ => serde_json::from_slice(body)
            .map(News::Done)
            .or_else(|error| serde_json::from_slice(body).map(News::Changed).map_err(|_| error))
            .map_err(|error| format!("not a result, an escalation or a change: {error}")),
    }
}

/// A landscape speaks for its briefs, and the watchlist is silent until it has news or fails.
pub fn is_routine(news: &News, parent: &Parent) -> bool {
    match news {
        News::Done(done) => done.error.is_none() || matches!(parent, Parent::Run(_)),
        News::Escalation { escalation, .. } => escalation.actions.is_empty(),
        News::Changed(_) | News::Attention { .. } => false,
    }
}

/// For the operator, of a run that is not theirs. None if it needs no attention.
pub fn without_content(news: &News, owner: Option<&str>) -> Option<News> {
    let reason = match news {
        News::Escalation { escalation, .. } if !is_settled_doubt(escalation) => {
            Some(escalation.reason)
        }
        News::Done(done) if done.status == RunStatus::Failed => None,
        _ => return None,
    };
    Some(News::Attention { run_id: news.run_id().clone(), owner: owner.map(Into::into), reason })
}

/// It is about the run's subject and not about the service, and nobody was asked.
fn is_settled_doubt(escalation: &Escalation) -> bool {
    use EscalationReason::*;
    let doubts =
        [AmbiguousCompany, MaterialConflict, RevisionsExhausted, BelowQualityBar, Questions];
    escalation.actions.is_empty() && doubts.contains(&escalation.reason)
}
