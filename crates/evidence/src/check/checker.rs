//! Whether a quote is in its source, and what the other checks share: the sources and a `Fault`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use briefwire_domain::comparison::CompanyClaims;
use briefwire_domain::{
    Claim, Evidence, RejectedClaim, RejectionReason, Source, SourceId, Span, Target, Topic,
};
use briefwire_text::period::Order;
use briefwire_text::prose::cuts_word;

use crate::focus::{Focus, focus};

/// Checks claims and prose against sources. It needs only their metadata and text, so that a bundle
/// can be checked on its own.
pub struct Checker<'a> {
    pub(crate) target: &'a Target,
    pub(crate) sources: BTreeMap<&'a SourceId, Stored<'a>>,
    /// In a comparison, the companies that it compares.
    pub(super) members: Vec<&'a CompanyClaims>,
}

pub(crate) struct Stored<'a> {
    pub source: &'a Source,
    pub text: &'a str,
    focus: OnceLock<Focus>,
    order: OnceLock<Order>,
}

impl Stored<'_> {
    pub(super) fn order(&self) -> Order {
        *self.order.get_or_init(|| Order::of(self.text))
    }
}

/// Why something failed, before it is tied to the text that failed.
pub(super) struct Fault(pub RejectionReason, pub String);

pub(super) type Passed = Result<(), Fault>;

impl Fault {
    pub(super) fn of(self, text: &str) -> RejectedClaim {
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
        Self { target, sources: sources.into_iter().map(store).collect(), members: Vec::new() }
    }

    /// The source of `evidence`, if the quote and its context stand there and `claim` may use it.
    pub(super) fn verified(
        &self,
        claim: &Claim,
        evidence: &Evidence,
    ) -> Result<&Stored<'a>, Fault> {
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

    pub(crate) fn focus(&self, stored: &Stored) -> Focus {
        *stored.focus.get_or_init(|| focus(self.target, stored.source, stored.text))
    }
}
