//! The threat level, by a rule that the brief states.

use briefwire_schemas::{ClaimId, Field, Sentence};
use briefwire_text::quantity::{self, Unit};

use super::inference;
use super::overlap::{OFFER, Ours, closest, named_rival};
use crate::figures::Figure;
use crate::material::Material;
use crate::wording::{has_word, list};

pub const RULE: &str = "The threat level comes from three tests: size (more revenue than ours, \
    where our profile gives it; else revenue or valuation of a billion, or 1,000 employees), growth (revenue up 5% or more on the year) and funds (a \
    profit, or else 100 million raised). It is high if at least two are met and none is failed, \
    low if at least two are failed, and otherwise moderate. A test with no evidence counts for \
    nothing. High falls to moderate when the sources show no overlap with our profile.";

/// Currencies whose units are near enough in worth to share thresholds.
const MAJOR: [&str; 6] = ["USD", "EUR", "GBP", "CHF", "CAD", "AUD"];
const LARGE_AMOUNT: f64 = 1e9;
const LARGE_STAFF: f64 = 1_000.0;
const WELL_FUNDED: f64 = 1e8;
pub const GROWING_PERCENT: f64 = 5.0;

struct Test {
    met: bool,
    finding: &'static str,
    claims: Vec<ClaimId>,
}

/// The verdict, or none if no test could be made.
pub fn verdict(material: &Material) -> Option<Sentence> {
    let tests: Vec<_> =
        [size(material), growth(material), funds(material)].into_iter().flatten().collect();
    let findings = |met| -> Vec<_> {
        tests.iter().filter(|test| test.met == met).map(|test| test.finding).collect()
    };
    let (met, failed) = (findings(true), findings(false));
    let description = match (list(&met), list(&failed)) {
        _ if tests.is_empty() => return None,
        (only, other) | (other, only) if other.is_empty() => only,
        (met, failed) => format!("{met}, but {failed}"),
    };
    let mut claims: Vec<_> = tests.iter().flat_map(|test| test.claims.clone()).collect();

    let mut shared = closest(material, &OFFER, Ours::Offered).map_or(Vec::new(), |o| o.claims());
    shared.extend(named_rival(material).map(|fact| fact.claim.clone()));
    let is_apart = material.profile.is_some() && shared.is_empty();
    let level = match (met.len(), failed.len()) {
        (2.., 0) if !is_apart => "high",
        (_, 2..) => "low",
        _ => "moderate",
    };
    let reach = match (is_apart, shared.is_empty()) {
        (true, _) => "; the sources show no overlap with our offer",
        (false, false) => "; its offer overlaps with ours",
        (false, true) => "",
    };
    claims.extend(shared);
    let wherever = if material.profile.is_none() { " wherever we compete with it" } else { "" };
    let name = material.name();
    let text = format!("The threat from {name} is {level}{wherever}: it is {description}{reach}.");
    claims.dedup();
    Some(inference(text, claims))
}

/// The tests that the sources give no figure for.
pub fn untested(material: &Material) -> Vec<&'static str> {
    let tests =
        [("size", size(material)), ("growth", growth(material)), ("funds", funds(material))];
    tests.into_iter().filter(|(_, test)| test.is_none()).map(|(name, _)| name).collect()
}

fn in_major_currency(figure: &Figure) -> bool {
    figure.currency().is_some_and(|code| MAJOR.contains(&code))
}

fn size(material: &Material) -> Option<Test> {
    let revenue = material.year(Field::Revenue).map(|trend| trend.now);
    if let Some(test) = revenue.and_then(|revenue| size_against_ours(revenue, material)) {
        return Some(test);
    }
    let amounts = [revenue, material.figure(Field::Valuation)].into_iter().flatten();
    let largest = amounts.filter(in_major_currency).max_by(|a, b| a.value.total_cmp(&b.value));
    let (figure, threshold) = match largest {
        Some(amount) => (amount, LARGE_AMOUNT),
        None => (material.figure(Field::Employees)?, LARGE_STAFF),
    };
    let met = figure.value >= threshold;
    let finding = if met { "large" } else { "of modest size" };
    Some(Test { met, finding, claims: vec![figure.claim()] })
}

fn size_against_ours(revenue: Figure, material: &Material) -> Option<Test> {
    let (claim, ours) = material.ours().iter().map(|finding| &finding.claim).find_map(|claim| {
        let is_result = has_word(&claim.text, "revenue turnover") && !has_word(&claim.text, "target goal aim");
        let in_kind = |unit: &Unit| matches!(unit, Unit::Currency(code) if Some(&**code) == revenue.currency());
        let amount = quantity::find(&claim.text).into_iter().find(|q| in_kind(&q.unit))?;
        is_result.then_some((claim, amount.value))
    })?;
    let met = revenue.value > ours;
    let finding = if met { "larger than us" } else { "no larger than us" };
    Some(Test { met, finding, claims: vec![revenue.claim(), claim.id.clone()] })
}

fn growth(material: &Material) -> Option<Test> {
    let trend = material.momentum()?;
    let change = trend.change()?;
    Some(Test { met: change >= GROWING_PERCENT, finding: pace(change), claims: trend.claims() })
}

/// A change in revenue, in words that follow "is".
pub fn pace(change: f64) -> &'static str {
    match change {
        20.0.. => "growing fast",
        GROWING_PERCENT.. => "growing",
        1.0.. => "growing slowly",
        -1.0.. => "standing still",
        _ => "shrinking",
    }
}

fn funds(material: &Material) -> Option<Test> {
    let profit = material.year(Field::NetIncome).map(|trend| trend.now);
    let raised = material.figure(Field::TotalFunding).filter(in_major_currency);
    let (figure, met, finding) = match (profit, raised) {
        (Some(profit), _) if profit.value > 0.0 => (profit, true, "profitable"),
        (_, Some(raised)) if raised.value >= WELL_FUNDED => (raised, true, "well funded"),
        (Some(loss), _) => (loss, false, "unprofitable"),
        (None, raised) => (raised?, false, "modestly funded"),
    };
    Some(Test { met, finding, claims: vec![figure.claim()] })
}
