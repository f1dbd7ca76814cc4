//! The company's list prices: the newest list of each product line, and the one before it.

mod cadence;
mod lists;
mod pages;

use briefwire_domain::{Detail, Evidence, Plan, SourceType, Span, Topic};
use briefwire_text::phrases::{Phrases, Words};
use cadence::Cadence;

use crate::draft::{Draft, Value, as_of};
use crate::reading::{Corpus, Reading};
use crate::stated::{self, Money};

const ADD_ONS_SHOWN: usize = 3;
const PLANS_SHOWN: usize = 8;
const FEATURES_SHOWN: usize = 5;

/// A label with one of these is on a price that no longer holds.
const OLD: Phrases = "old|previous|previously|former|legacy|original|before|was|were|until|retired";
const NEW: Phrases = "new|now|after";

struct Offer {
    name: String,
    /// The product line, where the source names one.
    line: Option<String>,
    /// None where the price is on request.
    price: Option<Money>,
    /// The price is the least that it costs.
    is_from: bool,
    cadence: Cadence,
    add_on: bool,
    /// Each feature, and where it stands.
    includes: Vec<(String, Span)>,
    evidence: Evidence,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut documents: Vec<&Reading> = corpus.documents.iter().collect();
    documents.sort_by_key(|document| std::cmp::Reverse(document.date));
    let (mut drafts, mut shown) = (Vec::new(), Vec::<(Offer, &Reading)>::new());
    for document in documents {
        let (add_ons, plans): (Vec<_>, Vec<_>) =
            offers(corpus, document).into_iter().partition(|offer| offer.add_on);
        let add_ons = add_ons.into_iter().filter(|offer| offer.price.is_some()).take(ADD_ONS_SHOWN);
        for offer in plans.into_iter().take(PLANS_SHOWN).chain(add_ons) {
            let is_old = shown.iter().any(|(known, its)| {
                document.date.is_some() && its.date > document.date && known.line == offer.line
            });
            let is_same = |known: &Offer| {
                known.name == offer.name && (known.line == offer.line || offer.line.is_none())
            };
            let namesakes: Vec<_> = shown.iter().filter(|(known, _)| is_same(known)).collect();
            // An old list matters only where a plan that still exists has changed its price.
            let is_news = match namesakes.as_slice() {
                [] => !is_old,
                [(known, its)] if !std::ptr::eq(*its, document) && !offer.add_on => {
                    known.price.as_ref().zip(offer.price.as_ref()).is_some_and(|(a, b)| a != b)
                }
                _ => false,
            };
            if is_news {
                drafts.push(offer.draft(corpus, document, is_old));
                shown.push((offer, document));
            }
        }
    }
    drafts
}

/// The document's prices, but for those that it shows as past or whose currency is in doubt.
fn offers(corpus: &Corpus, document: &Reading) -> Vec<Offer> {
    let mut offers = lists::offers(corpus, document);
    let is_own_release = document.own && document.kind == SourceType::PressRelease;
    if offers.is_empty() && (document.is_site() || is_own_release) {
        offers = pages::offers(document);
    }
    offers.truncate(200);
    let text = if offers.is_empty() { "" } else { document.text };
    // These taxes are not American, so that a bare `$` beside them may be any dollar.
    let is_abroad = text.has("gst|hst|abn") && !text.has("usd|us$|us dollars|vat|sales tax");
    let is_changing = text.has("new price|new prices|new pricing");
    offers.retain(|offer| {
        let above = briefwire_text::prose::before(text, offer.evidence.span.0, 3_000).lines().rev();
        let mut labels = above.filter(|line| line.word_count() <= 6 && !line.contains(" | "));
        let label = labels
            .find(|line| line.has("price|prices|pricing|plans") || line.is(NEW) || line.is(OLD));
        let is_past = label.is_some_and(|it| it.has(OLD) || is_changing && it.has("current"));
        !(is_past || is_abroad && offer.price.as_ref().is_some_and(|it| it.currency == "USD"))
    });
    offers
}

impl Offer {
    fn new(name: &str, price: Option<Money>, cadence: Cadence, evidence: Evidence) -> Self {
        let (name, includes) = (name.to_owned(), Vec::new());
        Self { name, line: None, price, is_from: false, cadence, add_on: false, includes, evidence }
    }

    fn draft(&self, corpus: &Corpus, document: &Reading, is_old: bool) -> Draft {
        let name =
            self.line.as_ref().map_or(self.name.clone(), |line| format!("{line} {}", self.name));
        let kind = if self.add_on { "add-on" } else { "plan" };
        let is_named = corpus.names(&name) || self.line.is_some();
        let owner = if is_named { "The".to_owned() } else { corpus.possessive() };
        let cadence = self.cadence.words();
        let says = self.price.as_ref().map_or("is priced on request".to_owned(), |money| {
            let verb = if is_old { "listed" } else { "lists" };
            let at = if self.is_from { "from" } else { "at" };
            let cadence = if money.value == 0.0 { "" } else { &cadence };
            format!("{verb} {at} {} {cadence}", money.words())
        });
        let comma = if !is_old && document.date.is_some() { "," } else { "" };
        let when = as_of(document.date);
        let text = format!("{owner} {name} {kind} {}{comma}{when}.", says.trim_end());
        // Price facts and plans are compared as ways to buy the product, which an add-on is not.
        if self.add_on {
            return Draft::new(Topic::PricingTiers, text, self.evidence.clone())
                .dated(document.date);
        }
        let price = self.price.as_ref().map_or("Contact sales".to_owned(), Money::words);
        let with_features = |most: usize| {
            let (includes, spans): (Vec<_>, Vec<_>) =
                self.includes.iter().take(most).cloned().unzip();
            let quotes = spans.into_iter().map(|span| document.evidence(span));
            let evidence = [self.evidence.clone()].into_iter().chain(quotes).collect();
            let fact = self.price.as_ref().map(|money| self.cadence.fact(money));
            let (name, price, cadence) = (name.clone(), price.clone(), cadence.clone());
            Draft::citing(Topic::PricingTiers, text.clone(), evidence)
                .dated(document.date)
                .facts(fact.map(|fact| fact.qualifier(&name).period(document.date)))
                .detail(Detail::Plan(Plan { name, price, cadence, includes }))
        };
        // A feature that the check refuses must not cost the price.
        let full = with_features(if is_old { 0 } else { FEATURES_SHOWN });
        if full.is_admitted(corpus.library) { full } else { with_features(0) }
    }
}

/// The prices in a statement of the reader's profile.
pub(crate) fn stated_prices(text: &str) -> Vec<Value> {
    const PRICING: Phrases = "price|prices|priced|pricing|plan|plans|cost|costs|charge|charges|\
        per|/|monthly|a month";
    const OTHER_MONEY: Phrases = "revenue|revenues|arr|raised|funding|value|valued|valuation|\
        budget|deal|deals|contract|contracts";
    let is_price = text.has(PRICING) && !text.has(OTHER_MONEY);
    let price = |amount: stated::Amount| {
        let own = Cadence::read(amount.terms);
        let cadence = if own.per.is_empty() { Cadence::read(text) } else { own };
        let plans = amount.lead.places(pages::PLAN_WORDS).map(|plan| plan.of(amount.lead));
        let plan = plans.filter(|plan| plan.is_titled()).last();
        plan.into_iter().fold(cadence.fact(&amount.money), Value::qualifier)
    };
    stated::amounts(text, None).into_iter().filter(|_| is_price).map(price).collect()
}
