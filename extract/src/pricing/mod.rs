//! The company's list prices: the newest list of each product line, and the one before it.

mod cadence;
mod lists;
mod pages;

use std::collections::BTreeSet;

use briefwire_schemas::{ContextRole, Detail, Field, Plan, SourceType, Span, Topic};
use briefwire_text::period::Period;

use crate::draft::{Draft, Value};
use crate::phrases::{self, Phrases};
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
    let mut sources: Vec<(&Reading, Vec<Offer>)> = Vec::new();
    for document in &corpus.documents {
        let is_own_release = document.own && document.kind == SourceType::PressRelease;
        let mut offers = lists::offers(corpus, document);
        if offers.is_empty() && (document.is_site() || is_own_release) {
            offers = pages::offers(document);
        }
        let mut seen = BTreeSet::new();
        offers.retain(|offer| seen.insert((offer.line.clone(), offer.name.clone())));
        sources.extend((!offers.is_empty()).then_some((document, offers)));
    }
    sources.sort_by_key(|(document, _)| std::cmp::Reverse(document.date));
    let mut drafts = Vec::new();
    let mut shown: Vec<(&Offer, &Reading)> = Vec::new();
    for (document, offers) in &sources {
        let is_old = |offer: &Offer| {
            document.date.is_some()
                && shown
                    .iter()
                    .any(|(known, newer)| known.line == offer.line && newer.date > document.date)
        };
        let plans = offers.iter().filter(|offer| !offer.add_on).take(PLANS_SHOWN);
        let add_ons = offers
            .iter()
            .filter(|offer| offer.add_on && offer.price.is_some() && !is_old(offer))
            .take(ADD_ONS_SHOWN);
        let mut kept = Vec::new();
        for offer in plans.chain(add_ons) {
            let namesakes = || {
                shown.iter().filter(|(known, _)| {
                    known.name == offer.name && (known.line == offer.line || offer.line.is_none())
                })
            };
            // An old list matters only where a plan that still exists has changed its price.
            let changed = namesakes().count() == 1
                && namesakes()
                    .all(|(known, _)| known.price != offer.price && known.price.is_some())
                && offer.price.is_some();
            if changed || (namesakes().count() == 0 && !is_old(offer)) {
                drafts.push(offer.draft(corpus, document, is_old(offer)));
                kept.push((offer, *document));
            }
        }
        shown.extend(kept);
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
        let owner = if corpus.names(&name) || self.line.is_some() {
            "The".to_owned()
        } else {
            format!("{}’s", corpus.name())
        };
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
        let fact = self.price.as_ref().map(|money| {
            Value::money(Field::Price, money.value, &self.cadence.unit(&money.currency))
                .qualifier(&name)
                .period(document.date)
                .basis("list price")
        });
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
    #[rustfmt::skip]
    const PRICING: Phrases = &[
        "price", "prices", "priced", "pricing", "plan", "plans", "cost", "costs", "charge", "charges",
        "per", "/", "monthly", "a month",
    ];
    #[rustfmt::skip]
    const OTHER_MONEY: Phrases = &[
        "revenue", "revenues", "arr", "raised", "funding", "value", "valued", "valuation", "budget",
        "deal", "deals", "contract", "contracts",
    ];
    let is_price = phrases::has(text, PRICING) && !phrases::has(text, OTHER_MONEY);
    let amounts = if is_price { stated::amounts(text, None) } else { Vec::new() };
    let price = |(index, amount): (usize, &stated::Amount)| {
        // Each amount has the words between it and its neighbours.
        let start = index
            .checked_sub(1)
            .and_then(|at| amounts.get(at))
            .map_or(0, |last| text.len() - last.after.len());
        let end = amounts.get(index + 1).map_or(text.len(), |next| next.before.len());
        let own = Cadence::read(text.get(text.len() - amount.after.len()..end).unwrap_or_default());
        let cadence = if own.per.is_empty() { Cadence::read(text) } else { own };
        let lead = amount.before.get(start..).unwrap_or_default();
        let plans = phrases::find(lead, pages::PLAN_WORDS).map(|plan| plan.of(lead));
        let value =
            Value::money(Field::Price, amount.money.value, &cadence.unit(&amount.money.currency));
        plans
            .filter(|plan| plan.starts_with(char::is_uppercase))
            .last()
            .into_iter()
            .fold(value.basis("list price"), Value::qualifier)
    };
    amounts.iter().enumerate().map(price).collect()
}
