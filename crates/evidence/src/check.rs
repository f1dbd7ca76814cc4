//! The check: whether a claim says what its evidence says.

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
mod columns;
mod dating;
mod direction;
mod facts;
mod figure;
mod formula;
mod ground;
mod measure;
mod names;
mod negation;
mod neighbours;
mod panel;
mod parts;
mod reported;
mod roles;
mod statement;
mod subject;
mod timing;
mod verbatim;
mod vocabulary;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use briefwire_domain::{
    Claim, ClaimId, ClaimKind, Detail, Evidence, Finding, RejectedClaim, RejectionReason, Sentence,
    SentenceKind, Source, SourceId, Span, Target, Topic,
};
use briefwire_text::period::Order;
use briefwire_text::prose::cuts_word;

pub(crate) use self::figure::FORECAST;
use self::ground::Ground;
pub(crate) use self::ground::pieces;
pub use self::panel::Panel;
pub use self::reported::Unclear;
use self::statement::Latitude;
pub use self::subject::is_own_product;
use crate::focus::{Focus, focus};
use crate::trust;

/// Checks claims and prose against sources. It needs only their metadata and text, so that a bundle
/// can be checked on its own.
pub struct Checker<'a> {
    target: &'a Target,
    sources: BTreeMap<&'a SourceId, Stored<'a>>,
}

struct Stored<'a> {
    source: &'a Source,
    text: &'a str,
    focus: OnceLock<Focus>,
    order: OnceLock<Order>,
}

impl Stored<'_> {
    fn order(&self) -> Order {
        *self.order.get_or_init(|| Order::of(self.text))
    }
}

/// Why something failed, before it is tied to the text that failed.
struct Fault(RejectionReason, String);

type Verdict = Result<(), Fault>;

fn fault<T>(reason: RejectionReason, detail: impl Into<String>) -> Result<T, Fault> {
    Err(Fault(reason, detail.into()))
}

impl Fault {
    fn of(self, text: &str) -> RejectedClaim {
        RejectedClaim { text: text.to_owned(), reason: self.0, detail: self.1 }
    }
}

impl<'a> Checker<'a> {
    pub fn new(
        target: &'a Target,
        sources: impl IntoIterator<Item = (&'a Source, &'a str)>,
    ) -> Self {
        let store = |(source, text): (&'a Source, &'a str)| {
            (&source.id, Stored { source, text, focus: OnceLock::new(), order: OnceLock::new() })
        };
        Self { target, sources: sources.into_iter().map(store).collect() }
    }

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
        let latitude = match sentence.kind {
            _ if claims.iter().any(is_repeated) => return Ok(()),
            SentenceKind::Note => return Ok(()),
            SentenceKind::Fact => Latitude::Restates,
            SentenceKind::Calculated => Latitude::Calculates,
            SentenceKind::Estimate | SentenceKind::Inference | SentenceKind::Assumed => {
                Latitude::Judges
            }
        };
        self.ground_of(&sentence.claims, claims)
            .and_then(|ground| statement::check(&sentence.text, &ground, latitude))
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
        let mut ground = Ground::new(self, "the quote");
        for evidence in &claim.evidence {
            let stored = self.verified(claim, evidence)?;
            if subject::must_be_target(self.target, finding, stored.source) {
                subject::check(self, finding, evidence, stored)?;
            }
            ground.add_evidence(evidence, stored);
        }
        if let (Some(figure), Some(first)) = (&claim.figure, claim.evidence.first()) {
            return reported::check(figure, finding, self.verified(claim, first)?);
        }
        if let (Some(count), Some(first)) = (&claim.count, claim.evidence.first()) {
            return briefwire_reviews::audit(count, finding, self.verified(claim, first)?.text)
                .or_else(|detail| fault(RejectionReason::Value, detail));
        }
        if Unclear::is_said_by(claim) && finding.facts.is_empty() {
            return Ok(());
        }
        call::check(self, claim)?;
        basis::check_date(claim, &ground)?;
        ground.counts.push(claim.evidence.len());
        let latitude = match &finding.detail {
            Some(Detail::Theme(theme)) => {
                parts::count_theme(self, theme, claim, &mut ground)?;
                Latitude::Summarises
            }
            _ => Latitude::Quotes,
        };
        statement::check(&claim.text, &ground, latitude)?;
        parts::check(finding, &ground)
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
        let mut ground = self.ground_of(&claim.based_on, accepted)?;
        if let Some(calculation) = claim.calculation.as_ref().filter(|_| is_estimate) {
            ground.derived = formula::derive(calculation, &ground)?;
        }
        let latitude = if is_estimate { Latitude::Calculates } else { Latitude::Judges };
        statement::check(&claim.text, &ground, latitude)?;
        parts::check(finding, &ground)
    }

    /// The source of `evidence`, if the quote and its context stand there and `claim` may use it.
    fn verified(&self, claim: &Claim, evidence: &Evidence) -> Result<&Stored<'a>, Fault> {
        let (id, name) = (&evidence.source, &self.target.name);
        let stored =
            self.sources.get(id).ok_or(fault!(UnknownSource, "there is no source {id}"))?;
        let context = evidence.context.iter().map(|part| (&part.quote, part.span));
        for (quote, Span(from, to)) in [(&evidence.quote, evidence.span)].into_iter().chain(context)
        {
            let stands = !quote.trim().is_empty() && Span(from, to).of(stored.text) == quote;
            require!(stands, QuoteNotFound, "{quote:?} is not in {id} at bytes {from} to {to}")?;
        }
        require!(
            !cuts_word(stored.text, evidence.span.0) && !cuts_word(stored.text, evidence.span.1),
            QuoteNotFound,
            "the quote starts or ends inside a word or number; quote it whole"
        )?;
        match (stored.source.our_company, claim.topic == Topic::OurCompany) {
            (true, false) => {
                Err(fault!(Subject, "{id} is the reader's own profile, not about {name}"))
            }
            (false, true) => Err(fault!(Subject, "{id} is not the reader's own profile")),
            _ => Ok(stored),
        }
    }

    /// What the claims `ids` say and quote, with the claims that they rest on in turn.
    fn ground_of(&self, ids: &[ClaimId], claims: &[Claim]) -> Result<Ground<'_>, Fault> {
        require!(!ids.is_empty(), Ungrounded, "it cites no claim")?;
        let mut ground = Ground::new(self, "the cited claims");
        ground.counts.push(ids.len());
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
            ground.add_claim(claim);
            for base in &claim.based_on {
                if !queue.contains(&base) {
                    queue.push(base);
                }
            }
        }
        Ok(ground)
    }

    fn focus(&self, stored: &Stored) -> Focus {
        *stored.focus.get_or_init(|| focus(self.target, stored.source, stored.text))
    }
}
