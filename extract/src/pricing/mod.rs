//! The company's list prices: the newest list of each product line, and the one before it.

mod lists;
mod pages;

use std::collections::BTreeSet;

use briefwire_schemas::{ContextRole, Detail, Field, Plan, Span, Topic};
use briefwire_text::quantity::format_money;

use crate::draft::{Draft, Value, as_of};
use crate::money::first_amount;
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};

const ADD_ONS_SHOWN: usize = 3;
const PLANS_SHOWN: usize = 8;
const FEATURES_SHOWN: usize = 5;

#[derive(Debug, Clone)]
struct Offer {
    name: String,
    /// The product line, where the source names one.
    line: Option<String>,
    /// None where the price is on request.
    price: Option<(f64, String)>,
    cadence: Cadence,
    add_on: bool,
    /// What it has over the plan before it, each with its place.
    includes: Vec<(String, Span)>,
    span: Span,
    context: Vec<(ContextRole, Span)>,
}

/// What a price is paid for: `["user", "month"]`.
#[derive(Debug, Clone, Default)]
struct Cadence {
    per: Vec<String>,
    billed_annually: bool,
}

impl Cadence {
    fn read(text: &str) -> Self {
        let billing = pattern!(r"(?i)(?:billed|paid|paying) (?:annually|yearly|monthly)");
        let billed_annually = billing
            .find(text)
            .is_some_and(|found| !found.as_str().to_lowercase().ends_with("monthly"));
        let text = billing.replace_all(text, "");
        let who = pattern!(r"(?i)\b(?:user|seat|member|person|agent|editor|licen[cs]e)\b")
            .is_match(&text)
            .then_some("user");
        // Any other unit is kept as it stands: without it the price would read as a flat fee.
        let unit = pattern!(r"(?:\bper |/ ?)([a-z]{3,}(?: (?:users?|agent|seat))?)")
            .captures_iter(&text)
            .filter_map(|parts| parts.get(1));
        let other = unit
            .map(|unit| unit.as_str())
            .find(|unit| !pattern!(r"^(?:month|year|annum|mth)").is_match(unit));
        let who = who.or(other);
        let when = pattern!(r"(?i)(\bmo\b|month)|\byr\b|year|annual")
            .captures(&text)
            .map(|found| if found.get(1).is_some() { "month" } else { "year" });
        Self { per: who.into_iter().chain(when).map(str::to_owned).collect(), billed_annually }
    }

    fn words(&self) -> String {
        let per: Vec<String> = self.per.iter().map(|unit| format!("per {unit}")).collect();
        per.join(" ") + if self.billed_annually { ", billed annually" } else { "" }
    }

    fn unit(&self, currency: &str) -> String {
        [currency]
            .into_iter()
            .chain(self.per.iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join("/")
    }
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut sources: Vec<(&Reading, Vec<Offer>)> = Vec::new();
    for document in &corpus.documents {
        let mut offers = lists::offers(corpus, document);
        if offers.is_empty() && document.is_site() {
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
            Some((amount, currency)) => {
                let price = format_money(*amount, currency);
                let verb = if is_old { "listed" } else { "lists" };
                let says = if *amount == 0.0 {
                    format!("{verb} at {price}")
                } else {
                    format!("{verb} at {price} {cadence}")
                };
                (price, says)
            }
        };
        let comma = if !is_old && document.date.is_some() { "," } else { "" };
        let text =
            format!("{owner} {name} {kind} {}{comma}{}.", says.trim_end(), as_of(document.date));
        // Price facts and plans are compared as ways to buy the product, which an add-on is not.
        if self.add_on {
            let evidence = document.evidence_with(self.span, &self.context);
            return Draft::new(Topic::PricingTiers, text, evidence).dated(document.date);
        }
        let fact = self.price.as_ref().map(|(amount, currency)| {
            Value::money(Field::Price, *amount, &self.cadence.unit(currency))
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
    let is_price = pattern!(r"(?i)pric|plan|cost|charg|\bper\b|/|monthly|a month").is_match(text)
        && !pattern!(r"(?i)revenue|\bARR\b|raised|funding|valu|budget|deal|contract")
            .is_match(text);
    let amounts: Vec<_> = pattern!("<MONEY>").find_iter(text).filter(|_| is_price).collect();
    let price = |(index, found): (usize, &regex::Match)| {
        let (amount, currency) = first_amount(found.as_str())?;
        let end = amounts.get(index + 1).map_or(text.len(), regex::Match::start);
        let after = Cadence::read(text.get(found.end()..end)?);
        let cadence = if after.per.is_empty() { Cadence::read(text) } else { after };
        let start = index
            .checked_sub(1)
            .and_then(|previous| amounts.get(previous))
            .map_or(0, regex::Match::end);
        let plan = pattern!(pages::PLAN_WORD).find_iter(text.get(start..found.start())?).last();
        let value =
            Value::money(Field::Price, amount, &cadence.unit(&currency)).basis("list price");
        Some(match plan {
            Some(plan) => value.qualifier(plan.as_str()),
            None => value,
        })
    };
    amounts.iter().enumerate().filter_map(price).collect()
}
