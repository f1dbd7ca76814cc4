//! A delivered decision's sums with a reader's own figures. No model takes part.

use briefwire_domain::markdown::one_line;
use briefwire_protocol::RequestError;
use briefwire_runtime::{Adjustable, Calculation, Figures, WhatIf};

use crate::arithmetic::{self, Measure};
use crate::types::{Amount, Analysis, Application, Fork, Origin};

const SCORE: &str = "of 10";

/// Every figure of the analysis that can be set, with the value that it has.
fn adjustable(Application { framework, analysis, .. }: &Application) -> Vec<Adjustable> {
    let entry = |id, label: String, unit: &str, value, is_assumed| Adjustable {
        id,
        label: one_line(&label),
        unit: unit.to_owned(),
        reported: value,
        value,
        is_assumed,
    };
    let mut analysis = analysis.clone();
    let mut all = Vec::from_iter(arithmetic::inputs(&mut analysis).into_iter().zip(1..).map(
        |(it, number)| {
            let unit = match &it.measure {
                Measure::Price(currency) | Measure::Payoff(currency) => currency,
                Measure::Percent => "%",
                Measure::Years => "years",
                Measure::Weight | Measure::Count => "",
            };
            entry(
                format!("{framework}.{number}"),
                it.label.clone(),
                unit,
                it.amount.value,
                it.amount.origin == Origin::Assumption,
            )
        },
    ));
    for (label, score) in scores(&mut analysis) {
        all.push(entry(
            format!("{framework}.{}", all.len() + 1),
            label,
            SCORE,
            f64::from(*score),
            true,
        ));
    }
    all
}

fn scores(analysis: &mut Analysis) -> Vec<(String, &mut u8)> {
    let (options, objectives) = match analysis {
        Analysis::WeightedMatrix(it) => (&it.options, &mut it.criteria),
        Analysis::KepnerTregoe(it) => (&it.options, &mut it.wants),
        _ => return Vec::new(),
    };
    let of_all = objectives.iter_mut().flat_map(|it| {
        let name = &it.name;
        options
            .iter()
            .zip(&mut it.scores)
            .map(move |(option, score)| (format!("{option}: the score on “{name}”"), score))
    });
    of_all.collect()
}

/// The chances of one fork that were not set share what those that were have left.
fn rebalance(mut chances: Vec<(&mut Amount, f64)>) {
    let is_set = |(now, before): &(&mut Amount, f64)| now.value != *before;
    let set = Vec::from_iter(chances.extract_if(.., |it| is_set(it)));
    let (left, earlier) = (
        100.0 - set.iter().map(|it| it.0.value).sum::<f64>(),
        chances.iter().map(|it| it.1).sum::<f64>(),
    );
    let count = chances.len() as f64;
    for (amount, before) in chances.into_iter().filter(|_| !set.is_empty() && left >= 0.0) {
        amount.value = (left * if earlier > 0.0 { before / earlier } else { 1.0 / count } * 100.0)
            .round()
            / 100.0;
    }
}

/// The analysis with those of the figures that are its own, and each of its figures as it then stands.
pub fn adjusted(
    application: &Application,
    figures: &Figures,
) -> Result<(Analysis, Vec<Adjustable>), RequestError> {
    let (mut all, mut analysis) = (adjustable(application), application.analysis.clone());
    let values = Vec::from_iter(
        all.iter()
            .map(|it| figures.get(&it.id).map_or(it.reported, |it| (it * 100.0).round() / 100.0)),
    );
    // A reported value may have more decimals than one that is set.
    let mut values = values.into_iter().zip(&all).map(|(value, it)| {
        if figures.get(&it.id) == Some(&it.reported) { it.reported } else { value }
    });
    arithmetic::inputs(&mut analysis)
        .into_iter()
        .zip(values.by_ref())
        .for_each(|(input, value)| input.amount.value = value);
    for ((label, score), value) in scores(&mut analysis).into_iter().zip(values) {
        let refusal = || {
            RequestError::new(
                "figures",
                format!("{label} is {value}; give a whole number from 0 to 10"),
            )
        };
        *score = (0..=10).find(|it| f64::from(*it) == value).ok_or_else(refusal)?;
    }
    if let (Analysis::DecisionTree(now), Analysis::DecisionTree(before)) =
        (&mut analysis, &application.analysis)
    {
        for (branch, earlier) in now.options.iter_mut().zip(&before.options) {
            rebalance(
                branch
                    .outcomes
                    .iter_mut()
                    .zip(&earlier.outcomes)
                    .map(|(it, old)| (&mut it.probability, old.probability.value))
                    .collect(),
            );
            for (event, old) in branch
                .outcomes
                .iter_mut()
                .zip(&earlier.outcomes)
                .filter(|it| it.1.fork == Fork::Chance)
            {
                let chances = event.next.iter_mut().zip(&old.next);
                rebalance(
                    chances
                        .filter_map(|(it, old)| {
                            Some((it.probability.as_mut()?, old.probability.as_ref()?.value))
                        })
                        .collect(),
                );
            }
        }
    }
    let now = adjustable(&Application { analysis: analysis.clone(), ..application.clone() });
    all.iter_mut().zip(now).for_each(|(it, now)| it.value = now.value);
    Ok((analysis, all))
}

/// A figure that a person has set, in words from which it can be read back exactly.
pub fn sentence(Adjustable { label, unit, value, .. }: &Adjustable) -> String {
    let digits = briefwire_text::quantity::grouped(value.abs(), 2);
    let number = format!(
        "{}{}",
        if *value < 0.0 { "-" } else { "" },
        digits.trim_end_matches('0').trim_end_matches('.')
    );
    format!("{label} is {number}{}{unit}.", if unit.is_empty() || unit == "%" { "" } else { " " })
}

pub fn of(applications: &[Application], figures: &Figures) -> Result<WhatIf, RequestError> {
    let mut calculations = Vec::new();
    for application in applications.iter().filter(|it| it.workings.is_some()) {
        let results = |analysis| {
            let refusal = |problem| {
                RequestError::new(
                    "figures",
                    format!("in {}, {problem}; correct that", application.title),
                )
            };
            Ok(arithmetic::work_out(analysis)
                .map_err(refusal)?
                .map(|it| it.sentences)
                .unwrap_or_default())
        };
        let (analysis, own) = adjusted(application, figures)?;
        let (title, reported) = (application.title.clone(), results(&application.analysis)?);
        calculations.push(Calculation {
            title,
            figures: own,
            results: results(&analysis)?,
            reported,
        });
    }
    match figures
        .keys()
        .find(|id| calculations.iter().flat_map(|it| &it.figures).all(|it| it.id != **id))
    {
        Some(id) => Err(RequestError::new(
            "figures",
            format!("this decision has no figure {id}; take the id from its list of figures"),
        )),
        None => Ok(WhatIf { calculations }),
    }
}
