//! Structured judgement against the claims that it cites.

use briefwire_domain::{Argued, Claim, ClaimId, RejectedClaim, SentenceKind, Statement, Topic};

use super::statement::{self, TextKind};
use super::{Checker, is_repeat};

impl Checker<'_> {
    /// Removes each statement that fails its check, and says why it failed.
    ///
    /// A judgement may use the figures of the run's question. It then cites that too.
    pub fn retain_supported(
        &self,
        argued: &mut impl Argued,
        claims: &[Claim],
    ) -> Vec<RejectedClaim> {
        let request = claims.iter().find(|claim| claim.topic == Topic::Request).map(|it| &it.id);
        let mut rejected = Vec::new();
        argued.retain_statements(&mut |statement| {
            let mut own: Vec<ClaimId> = Vec::new();
            for id in statement.claims.iter().filter(|id| Some(*id) != request) {
                if !own.contains(id) {
                    own.push(id.clone());
                }
            }
            let may_borrow = statement.kind == SentenceKind::Inference && !own.is_empty();
            let verdict = self.statement(&statement, own.clone(), claims).or_else(|rejection| {
                let Some(request) = request.filter(|_| may_borrow) else { return Err(rejection) };
                own.push(request.clone());
                self.statement(&statement, own, claims).map_err(|_| rejection)
            });
            verdict.map(|ids| *statement.claims = ids).map_err(|it| rejected.push(it)).is_ok()
        });
        rejected
    }

    /// Gives `ids` back if the statement stands on them.
    fn statement(
        &self,
        Statement { kind, texts, .. }: &Statement,
        ids: Vec<ClaimId>,
        claims: &[Claim],
    ) -> Result<Vec<ClaimId>, RejectedClaim> {
        let lead = texts.iter().map(|(_, text)| *text).find(|text| !text.trim().is_empty());
        // One that only points at claims has no field for text.
        if lead.is_none() && !texts.is_empty() {
            return Err(fault!(Ungrounded, "it has no text").of(""));
        }
        let cited = self
            .cited_by(&ids, claims)
            .map_err(|fault| fault.of(lead.unwrap_or("A list of claims.")))?;
        let is_fact = *kind == SentenceKind::Fact;
        let kind = if is_fact { TextKind::Restates } else { TextKind::Judges };
        for (_, text) in texts.iter().filter(|(_, text)| !is_repeat(text, &ids, claims)) {
            statement::check(text, &cited, kind).map_err(|fault| fault.of(text))?;
        }
        Ok(ids)
    }
}
