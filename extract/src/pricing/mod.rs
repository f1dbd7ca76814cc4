//! The company's list prices: the newest list of each product line, and the one before it.

mod cadence;
mod lists;
mod pages;

use briefwire_schemas::{ContextRole, Detail, Plan, SourceType, Span, Topic};
use briefwire_text::period::Period;

use crate::draft::{Draft, Value};
use crate::phrases::{Phrases, Words};
use crate::reading::{Corpus, Reading};
use crate::stated::{self, Money};
use cadence::Cadence;

const ADD_ONS_SHOWN: usize = 3;
const PLANS_SHOWN: usize = 8;
const FEATURES_SHOWN: usize = 5;

#[derive(Debug, Clone)]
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
    /// What it has over the plan before it, each with its place.
    includes: Vec<(String, Span)>,
    span: Span,
    context: Vec<(ContextRole, Span)>,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut documents: Vec<&Reading> = corpus.documents.iter().collect();
    documents.sort_by_key(|document| std::cmp::Reverse(document.date));
    let (mut drafts, mut shown) = (Vec::new(), Vec::<(Offer, &Reading)>::new());
    for document in documents {
        let mut offers = lists::offers(corpus, document);
        let is_own_release = document.own && document.kind == SourceType::PressRelease;
        if offers.is_empty() && (document.is_site() || is_own_release) {
            offers = pages::offers(document);
        }
        let (add_ons, plans): (Vec<_>, Vec<_>) = offers.into_iter().partition(|offer| offer.add_on);
        let add_ons = add_ons.into_iter().filter(|offer| offer.price.is_some()).take(ADD_ONS_SHOWN);
        for offer in plans.into_iter().take(PLANS_SHOWN).chain(add_ons) {
            let newer = || {
                shown.iter().filter(|(_, its)| document.date.is_some() && its.date > document.date)
            };
            let is_old = newer().any(|(known, _)| known.line == offer.line);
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

impl Offer {
    fn new(name: &str, price: Option<Money>, span: Span) -> Self {
        Self {
            name: name.to_owned(),
            line: None,
            price,
            is_from: false,
            cadence: Cadence::default(),
            add_on: false,
            includes: Vec::new(),
            span,
            context: Vec::new(),
        }
    }

    fn draft(&self, corpus: &Corpus, document: &Reading, is_old: bool) -> Draft {
        let name =
            self.line.as_ref().map_or(self.name.clone(), |line| format!("{line} {}", self.name));
        let kind = if self.add_on { "add-on" } else { "plan" };
        let is_named = corpus.names(&name) || self.line.is_some();
        let owner = if is_named { "The".to_owned() } else { format!("{}’s", corpus.name()) };
        let cadence = self.cadence.words();
        let (price, says) = match &self.price {
            None => ("Contact sales".to_owned(), "is priced on request".to_owned()),
            Some(money) => {
                let verb = if is_old { "listed" } else { "lists" };
                let at = if self.is_from { "from" } else { "at" };
                let cadence = if money.value == 0.0 { "" } else { &cadence };
                (money.words(), format!("{verb} {at} {} {cadence}", money.words()))
            }
        };
        let comma = if !is_old && document.date.is_some() { "," } else { "" };
        let when = stated::when(document.date.map(Period::Date));
        let text = format!("{owner} {name} {kind} {}{comma}{when}.", says.trim_end());
        // Price facts and plans are compared as ways to buy the product, which an add-on is not.
        if self.add_on {
            let evidence = document.evidence_with(self.span, &self.context);
            return Draft::new(Topic::PricingTiers, text, evidence).dated(document.date);
        }
        let fact = self.price.as_ref().map(|money| self.cadence.fact(money));
        let fact = fact.map(|fact| fact.qualifier(&name).period(document.date));
        let draft = |features: &[(String, Span)]| {
            let spans = [self.span].into_iter().chain(features.iter().map(|(_, span)| *span));
            let evidence = spans.map(|span| document.evidence_with(span, &self.context)).collect();
            let includes = features.iter().map(|(feature, _)| feature.clone()).collect();
            let (name, price, cadence) = (name.clone(), price.clone(), cadence.clone());
            Draft::citing(Topic::PricingTiers, &text, evidence)
                .facts(fact.clone())
                .detail(Detail::Plan(Plan { name, price, cadence, includes }))
                .dated(document.date)
        };
        // A feature that the check cannot match must not cost the plan its price.
        let shown = if is_old { 0 } else { self.includes.len().min(FEATURES_SHOWN) };
        let full = draft(self.includes.get(..shown).unwrap_or_default());
        if shown == 0 || full.is_admitted(corpus.library) { full } else { draft(&[]) }
    }
}

/// The prices in a statement of the reader's profile.
pub(crate) fn stated_prices(text: &str) -> Vec<Value> {
    const PRICING: Phrases = "price|prices|priced|pricing|plan|plans|cost|costs|charge|charges|\
        per|/|monthly|a month";
    const OTHER_MONEY: Phrases = "revenue|revenues|arr|raised|funding|value|valued|valuation|\
        budget|deal|deals|contract|contracts";
    let is_price = text.has(PRICING) && !text.has(OTHER_MONEY);
    let amounts = if is_price { stated::amounts(text, None) } else { Vec::new() };
    let price = |(index, amount): (usize, &stated::Amount)| {
        // Each amount has the words between it and its neighbours.
        let start =
            index.checked_sub(1).and_then(|at| Some(text.len() - amounts.get(at)?.after.len()));
        let end = amounts.get(index + 1).map_or(text.len(), |next| next.before.len());
        let own = Cadence::read(text.get(text.len() - amount.after.len()..end).unwrap_or_default());
        let cadence = if own.per.is_empty() { Cadence::read(text) } else { own };
        let lead = amount.before.get(start.unwrap_or(0)..).unwrap_or_default();
        let plans = lead.places(pages::PLAN_WORDS).map(|plan| plan.of(lead));
        let plan = plans.filter(|plan| plan.starts_with(char::is_uppercase)).last();
        plan.into_iter().fold(cadence.fact(&amount.money), Value::qualifier)
    };
    amounts.iter().enumerate().map(price).collect()
}
