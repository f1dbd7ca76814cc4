//! Code's part of the check: quotes, figures and arithmetic. It rejects only what it can show to be
//! wrong. What a sentence means is for the judge in `briefwire-agent`, and `cited_text` has its input.
//!
//! `checker` finds each quote in its source; a model's quote is first looked up by `briefwire-agent`
//! (`quotes.rs`). Each other module checks one part of what the claim says, such as a `figure`.

/// A [`Fault`], from its reason and the arguments of `format!`.
macro_rules! fault {
    ($reason:ident, $($detail:tt)+) => {
        $crate::check::Fault(briefwire_domain::RejectionReason::$reason, format!($($detail)+))
    };
}

/// Passes if the condition holds, and else is this fault.
macro_rules! require {
    ($holds:expr, $($fault:tt)+) => { if $holds { Ok(()) } else { Err(fault!($($fault)+)) } };
}

mod argument;
mod arithmetic;
mod calculation;
mod checker;
mod cited;
mod cited_text;
mod collect;
mod columns;
mod comparison;
mod dating;
mod facts;
mod figure;
mod foreign;
mod formula;
mod parts;
mod reported;
mod rows;
mod sign;
mod statement;
mod timing;
mod verbatim;

use briefwire_domain::{
    Claim, ClaimId, ClaimKind, ContextRole, Detail, Evidence, Finding, RejectedClaim, Sentence,
    SentenceKind, SourceId,
};
use briefwire_text::prose::sentences_at;

pub use self::arithmetic::evaluate;
pub use self::checker::Checker;
pub(crate) use self::checker::Stored;
use self::checker::{Fault, Passed};
use self::cited::Cited;
pub(crate) use self::cited::is_data;
pub use self::cited_text::{CitedText, Excerpt};
pub use self::comparison::ComparisonChecker;
pub use self::foreign::Reading;
pub use self::reported::Unclear;
use self::statement::TextKind;
use crate::{speaker, trust};

impl Checker<'_> {
    /// Checks a claim's text, facts and detail against its quotes, or against the `accepted` claims
    /// that it is based on.
    pub fn finding(&self, finding: &Finding, accepted: &[Claim]) -> Result<(), RejectedClaim> {
        let passed = match finding.claim.kind {
            _ if finding.claim.text.trim().is_empty() => {
                Err(fault!(Ungrounded, "the claim has no text"))
            }
            _ if verbatim::form_of(finding.claim.topic).is_some() => verbatim::check(self, finding),
            ClaimKind::Fact => self.quoted(finding),
            ClaimKind::Estimate | ClaimKind::Inference => self.reasoned(finding, accepted),
        };
        passed.map_err(|fault| fault.of(&finding.claim.text))
    }

    /// Checks prose against the claims that it cites, which are looked up in `claims`.
    pub fn sentence(&self, sentence: &Sentence, claims: &[Claim]) -> Result<(), RejectedClaim> {
        let kind = match sentence.kind {
            _ if is_repeat(&sentence.text, &sentence.claims, claims) => return Ok(()),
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
        self.admit_after(Vec::new(), findings)
    }

    /// The same, where they may also rest on claims that were `accepted` before.
    pub fn admit_after(
        &self,
        mut accepted: Vec<Claim>,
        findings: Vec<Finding>,
    ) -> (Vec<Finding>, Vec<RejectedClaim>) {
        let (mut admitted, mut rejected) = (Vec::new(), Vec::new());
        for mut finding in findings {
            match self.finding(&finding, &accepted) {
                Ok(()) => {
                    let source = |id: &SourceId| self.sources.get(id).map(|stored| stored.source);
                    finding.claim.speaker = self.speaker(&finding.claim);
                    finding.claim.confidence = trust::confidence(&finding.claim, source, &accepted);
                    accepted.push(finding.claim.clone());
                    admitted.push(finding);
                }
                Err(rejection) => rejected.push(rejection),
            }
        }
        (admitted, rejected)
    }

    /// Who said the claim's quotes. A call's own labels outrank what the claim says. An answer may be
    /// quoted with its question, and is then the answerer's.
    fn speaker(&self, claim: &Claim) -> Option<String> {
        let is_claimed = |quote: &&Evidence| {
            let turn = quote.context.iter().find(|it| it.role == ContextRole::Speaker);
            turn.zip(claim.speaker.as_ref()).is_some_and(|(turn, name)| turn.quote.contains(name))
        };
        let quote = claim.evidence.iter().find(is_claimed).or(claim.evidence.first());
        let of_call = quote.and_then(|quote| {
            let stored = self.sources.get(&quote.source)?;
            speaker::of_quote(quote, stored.source, stored.text, claim.speaker.as_deref())
        });
        of_call.or(claim.speaker.clone())
    }

    fn quoted(&self, finding: &Finding) -> Passed {
        let claim = &finding.claim;
        require!(!claim.evidence.is_empty(), Ungrounded, "a fact needs at least one quote")?;
        let mut cited = Cited::new(self, "the quote");
        for evidence in &claim.evidence {
            cited.add_evidence(evidence, self.verified(claim, evidence)?);
        }
        if let (Some(figure), Some(first)) = (&claim.figure, claim.evidence.first()) {
            return reported::check(figure, finding, self.verified(claim, first)?);
        }
        if let (Some(count), Some(first)) = (&claim.count, claim.evidence.first()) {
            return briefwire_reviews::audit(count, finding, self.verified(claim, first)?.text)
                .map_err(|detail| fault!(Value, "{detail}"));
        }
        let is_whole = |quote: &Evidence| {
            let text = self.sources.get(&quote.source).map_or("", |it| it.text);
            quote.quote == claim.text
                && (is_data(quote) || sentences_at(text, quote.span) == [quote.span])
        };
        let is_bare = finding.facts.is_empty() && finding.detail.is_none();
        if is_bare && (Unclear::is_said_by(claim) || claim.evidence.iter().any(is_whole)) {
            return Ok(());
        }
        cited.counts.push(claim.evidence.len());
        if let Some(Detail::Theme(theme)) = &finding.detail {
            parts::count_theme(theme, claim, &mut cited)?;
        }
        statement::check(&claim.text, &cited, TextKind::Restates)?;
        parts::check(finding, &cited)
    }

    fn reasoned(&self, finding: &Finding, accepted: &[Claim]) -> Passed {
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
        if let Some(id) = ids.iter().find(|id| claims.iter().all(|claim| claim.id != **id)) {
            return Err(fault!(Ungrounded, "{id} is not a claim that passed its check"));
        }
        let mut cited = Cited::new(self, "the cited claims");
        cited.counts.push(ids.len());
        briefwire_domain::markdown::support(ids, claims)
            .into_iter()
            .for_each(|it| cited.add_claim(it));
        Ok(cited)
    }
}

/// Whether `text` only repeats its one claim, which is a stored text's own words or code's own.
fn is_repeat(text: &str, ids: &[ClaimId], claims: &[Claim]) -> bool {
    let is_fixed = |claim: &Claim| {
        verbatim::form_of(claim.topic).is_some()
            || Unclear::is_said_by(claim)
            || claim.evidence.iter().any(|it| it.quote == text)
    };
    claims.iter().any(|claim| {
        ids == std::slice::from_ref(&claim.id) && claim.text == text && is_fixed(claim)
    })
}
