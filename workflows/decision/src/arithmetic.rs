//! The arithmetic of the decision frameworks. A model supplies the inputs, and nothing else.

mod amounts;
mod cash;
mod scores;
#[cfg(test)]
mod tests;
mod tree;

pub use amounts::{Input, Measure, inputs};
use briefwire_domain::{Claim, ClaimId, Topic};
use briefwire_text::currency;

use crate::types::{Analysis, Application, Origin, Workings};

/// The results, and each of them as a sentence.
#[derive(Debug)]
pub struct Worked {
    pub workings: Workings,
    pub sentences: Vec<String>,
}

/// None for a shape without figures. The error tells a model what to fix.
pub fn work_out(analysis: &Analysis) -> Result<Option<Worked>, String> {
    if let Some(Input { label, .. }) =
        inputs(&mut analysis.clone()).iter().find(|it| !it.is_in_range())
    {
        return Err(format!("the value of \"{label}\" is outside its range"));
    }
    match analysis {
        Analysis::CostBenefit(case) => cash::work_out(case),
        Analysis::WeightedMatrix(matrix) => {
            scores::work_out(&matrix.options, &[], &matrix.criteria)
        }
        Analysis::KepnerTregoe(case) => scores::work_out(&case.options, &case.musts, &case.wants),
        Analysis::DecisionTree(tree) => tree::work_out(tree),
        _ => return Ok(None),
    }
    .map(Some)
}

/// Does the arithmetic again, and looks each input up in the claim that it cites.
pub fn audit(application: &Application, claims: &[Claim]) -> Vec<String> {
    let claim = |id: &ClaimId| claims.iter().find(|claim| claim.id == *id);
    let mut faults = Vec::new();
    for input in inputs(&mut application.analysis.clone()) {
        let mut cited = input.amount.claims.iter().filter_map(claim);
        let holds = match input.amount.origin {
            Origin::Given => cited.any(|claim| input.is_stated_in(claim)),
            Origin::Assumption => {
                cited.any(|it| it.topic == Topic::Assumption && it.text == input.sentence())
            }
        };
        faults.extend(
            (!holds).then(|| format!("no claim that it cites says {:?}", input.sentence())),
        );
    }
    let stated =
        Vec::from_iter(application.results.iter().filter_map(claim).map(|it| it.text.clone()));
    match work_out(&application.analysis)
        .map(|worked| worked.map(|it| (it.workings, it.sentences)).unzip())
    {
        Ok((workings, sentences))
            if workings == application.workings
                && sentences.as_deref().unwrap_or_default() == stated => {}
        Ok(_) => faults.push("its results do not follow from its figures".to_owned()),
        Err(problem) => faults.push(problem),
    }
    faults.into_iter().map(|fault| format!("{}: {fault}", application.title)).collect()
}

fn rounded(value: f64, decimals: i32) -> f64 {
    // Adding zero turns a negative zero into the plain one.
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

fn require(holds: bool, problem: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

fn require_currency(code: &str) -> Result<(), String> {
    require(currency::is_code(code), "the currency must be an ISO code, such as USD")
}

fn require_options<'a>(
    names: impl Iterator<Item = &'a String>,
    fewest: usize,
) -> Result<(), String> {
    let names: Vec<&str> = names.map(|name| name.trim()).collect();
    let different =
        std::collections::BTreeSet::from_iter(names.iter().filter(|name| !name.is_empty()));
    require(
        names.len() >= fewest && different.len() == names.len(),
        format!("give {fewest} or more options, each with a name of its own"),
    )
}
