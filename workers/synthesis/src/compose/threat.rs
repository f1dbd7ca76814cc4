//! The threat level, by a rule that the brief states.

use briefwire_schemas::{ClaimId, Field, Sentence};

use super::{inference, overlap};
use crate::figures::Figure;
use crate::material::Material;
use crate::wording::list;

pub const RULE: &str = "The threat level comes from three tests: size (revenue or valuation of a \
    billion, or else 1,000 employees), growth (revenue up 5% or more on the year) and funds (a \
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

    let closest = overlap::closest(material, &overlap::OFFER);
    let is_apart = material.profile.is_some() && closest.is_none();
    let level = match (met.len(), failed.len()) {
        (2.., 0) if !is_apart => "high",
        (_, 2..) => "low",
        _ => "moderate",
    };
    let reach = match closest {
        Some(overlap) => {
            claims.extend(overlap.claims());
            ", and its offer overlaps with ours"
        }
        None if is_apart => "; the sources show no overlap with our offer",
        None => "",
    };
    let wherever = if material.profile.is_none() { " wherever we compete with it" } else { "" };
    let name = material.name();
    let text = format!("The threat from {name} is {level}{wherever}: it is {description}{reach}.");
    claims.dedup();
    Some(inference(text, claims))
}

fn in_major_currency(figure: &Figure) -> bool {
    figure.currency().is_some_and(|code| MAJOR.contains(&code))
}

fn size(material: &Material) -> Option<Test> {
    let revenue = material.year(Field::Revenue).map(|trend| trend.now);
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
