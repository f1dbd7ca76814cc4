//! The check: whether a claim says what its evidence says.
//!
//! `checker` finds each quote in its source; a model's quote is first looked up by `briefwire-agent`
//! (`quotes.rs`). Each other module checks one part of what the claim says, such as a `figure`.

/// A [`Fault`], from its reason and the arguments of `format!`.
macro_rules! fault {
    ($reason:ident, $($detail:tt)+) => {
        $crate::check::Fault(briefwire_domain::RejectionReason::$reason, format!($($detail)+))
    };
}

/// A [`Verdict`] that passes if the condition holds, and else is this fault.
macro_rules! require {
    ($holds:expr, $($fault:tt)+) => { if $holds { Ok(()) } else { Err(fault!($($fault)+)) } };
}

mod argument;
mod arithmetic;
mod balance;
mod basis;
mod calculation;
mod call;
mod checker;
mod cited;
mod collect;
mod columns;
mod comparison;
mod dating;
mod direction;
mod facts;
mod figure;
mod formula;
mod measure;
mod names;
mod negation;
mod neighbours;
mod parts;
mod reported;
mod roles;
mod statement;
mod subject;
mod timing;
mod trends;
mod verbatim;
mod vocabulary;

use briefwire_domain::{
    Claim, ClaimId, ClaimKind, Detail, Finding, RejectedClaim, Sentence, SentenceKind, SourceId,
};

pub use self::checker::Checker;
use self::checker::{Fault, Stored, Verdict};
use self::cited::Cited;
pub use self::comparison::ComparisonChecker;
pub use self::reported::Unclear;
use self::statement::TextKind;
pub use self::subject::is_own_product;
use crate::trust;

impl Checker<'_> {
    /// Checks a claim's text, facts and detail against its quotes, or against the `accepted` claims
    /// that it is based on.
    pub fn finding(&self, finding: &Finding, accepted: &[Claim]) -> Result<(), RejectedClaim> {
        let verdict = match finding.claim.kind {
            _ if finding.claim.text.trim().is_empty() => {
                Err(fault!(Ungrounded, "the claim has no text"))
            }
            _ if verbatim::form_of(finding.claim.topic).is_some() => verbatim::check(self, finding),
            ClaimKind::Fact => self.quoted(finding),
            ClaimKind::Estimate | ClaimKind::Inference => self.reasoned(finding, accepted),
        };
        verdict.map_err(|fault| fault.of(&finding.claim.text))
    }

    /// Checks prose against the claims that it cites, which are looked up in `claims`.
    pub fn sentence(&self, sentence: &Sentence, claims: &[Claim]) -> Result<(), RejectedClaim> {
        let is_repeated = |claim: &Claim| {
            let is_unclear = || claim.text == sentence.text && Unclear::is_said_by(claim);
            sentence.claims == [claim.id.clone()]
                && (verbatim::is_repeat(&sentence.text, claim) || is_unclear())
        };
        let kind = match sentence.kind {
            _ if claims.iter().any(is_repeated) => return Ok(()),
            SentenceKind::Note => return Ok(()),
            SentenceKind::Fact => TextKind::Restates,
            SentenceKind::Calculated => TextKind::Calculates,
            SentenceKind::Estimate | SentenceKind::Inference | SentenceKind::Assumed => {
                TextKind::Judges
            }
        };
        self.cited_by(&sentence.claims, claims)
            .and_then(|cited| statement::check(&sentence.text, &cited, kind))
            .map_err(|fault| fault.of(&sentence.text))
    }

    /// Checks `findings` in order, so that each may rest on earlier ones, and sets the confidence and
    /// the speaker of those that pass.
    pub fn admit(&self, findings: Vec<Finding>) -> (Vec<Finding>, Vec<RejectedClaim>) {
        let (mut admitted, mut accepted, mut rejected) = (Vec::new(), Vec::new(), Vec::new());
        for mut finding in findings {
            match self.finding(&finding, &accepted) {
                Ok(()) => {
                    let source = |id: &SourceId| self.sources.get(id).map(|stored| stored.source);
                    finding.claim.speaker =
                        call::speaker(self, &finding.claim).or(finding.claim.speaker);
                    finding.claim.confidence = trust::confidence(&finding.claim, source, &accepted);
                    accepted.push(finding.claim.clone());
                    admitted.push(finding);
                }
                Err(rejection) => rejected.push(rejection),
            }
        }
        (admitted, rejected)
    }

    fn quoted(&self, finding: &Finding) -> Verdict {
        let claim = &finding.claim;
        require!(!claim.evidence.is_empty(), Ungrounded, "a fact needs at least one quote")?;
        let mut cited = Cited::new(self, "the quote");
        for evidence in &claim.evidence {
            let stored = self.verified(claim, evidence)?;
            if subject::must_be_target(self.target, finding, stored.source) {
                subject::check(self, finding, evidence, stored)?;
            }
            cited.add_evidence(evidence, stored);
        }
        if let (Some(figure), Some(first)) = (&claim.figure, claim.evidence.first()) {
            return reported::check(figure, finding, self.verified(claim, first)?);
        }
        if let (Some(count), Some(first)) = (&claim.count, claim.evidence.first()) {
            return briefwire_reviews::audit(count, finding, self.verified(claim, first)?.text)
                .map_err(|detail| fault!(Value, "{detail}"));
        }
        if Unclear::is_said_by(claim) && finding.facts.is_empty() {
            return Ok(());
        }
        call::check(self, claim)?;
        basis::check_date(claim, &cited)?;
        cited.counts.push(claim.evidence.len());
        let kind = match &finding.detail {
            Some(Detail::Theme(theme)) => {
                parts::count_theme(theme, claim, &mut cited)?;
                TextKind::Summarises
            }
            _ => TextKind::Quotes,
        };
        statement::check(&claim.text, &cited, kind)?;
        parts::check(finding, &cited)
    }

    fn reasoned(&self, finding: &Finding, accepted: &[Claim]) -> Verdict {
        let claim = &finding.claim;
        let is_estimate = claim.kind == ClaimKind::Estimate;
        let has_method = claim.method.as_deref().is_some_and(|method| !method.trim().is_empty());
        require!(has_method || !is_estimate, Ungrounded, "an estimate must state its method")?;
        let is_circular = claim.based_on.contains(&claim.id);
        require!(!is_circular, Ungrounded, "a claim cannot be based on itself")?;
        for evidence in &claim.evidence {
            self.verified(claim, evidence)?;
        }
        let mut cited = self.cited_by(&claim.based_on, accepted)?;
        if let Some(calculation) = claim.calculation.as_ref().filter(|_| is_estimate) {
            cited.derived = formula::derive(calculation, &cited)?;
        }
        let kind = if is_estimate { TextKind::Calculates } else { TextKind::Judges };
        statement::check(&claim.text, &cited, kind)?;
        parts::check(finding, &cited)
    }

    /// What the claims `ids` say and quote, with the claims that they rest on in turn.
    fn cited_by(&self, ids: &[ClaimId], claims: &[Claim]) -> Result<Cited<'_>, Fault> {
        require!(!ids.is_empty(), Ungrounded, "it cites no claim")?;
        let mut cited = Cited::new(self, "the cited claims");
        cited.counts.push(ids.len());
        let mut queue: Vec<&ClaimId> = ids.iter().collect();
        let mut next = 0;
        while let Some(&id) = queue.get(next) {
            next += 1;
            let claim = match claims.iter().find(|claim| claim.id == *id) {
                Some(claim) => claim,
                None if next > ids.len() => continue,
                None => {
                    return Err(fault!(Ungrounded, "{id} is not a claim that passed its check"));
                }
            };
            cited.add_claim(claim);
            for base in &claim.based_on {
                if !queue.contains(&base) {
                    queue.push(base);
                }
            }
        }
        Ok(cited)
    }
}
