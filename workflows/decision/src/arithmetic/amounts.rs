//! The figures of an analysis, and whether anybody gave them.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Claim, ClaimKind};
use briefwire_text::phrases::Words;
use briefwire_text::quantity::{self, Quantity, Unit, format_count, format_money};

use crate::types::{Amount, Analysis, FlowKind, Frequency, Objective};

const MAX_YEARS: f64 = 50.0;
const MAX_SIZE: f64 = 1e15;

#[derive(Debug, Clone, PartialEq)]
pub enum Measure {
    /// Not negative, in this currency.
    Price(String),
    Payoff(String),
    Percent,
    Years,
    Weight,
    Count,
}

pub struct Input<'a> {
    pub label: String,
    pub measure: Measure,
    pub amount: &'a mut Amount,
}

impl Measure {
    pub fn show(&self, value: f64) -> String {
        match self {
            Self::Price(currency) | Self::Payoff(currency) => format_money(value, currency),
            Self::Percent => format!("{}%", format_count(value)),
            Self::Years => {
                format!("{} year{}", format_count(value), if value == 1.0 { "" } else { "s" })
            }
            Self::Weight | Self::Count => format_count(value),
        }
    }
}

impl Input<'_> {
    pub fn sentence(&self) -> String {
        one_line(&format!("{} is {}.", self.label, self.measure.show(self.amount.value)))
    }

    /// Whether a person or a source gave this very number, in a unit that fits.
    pub fn is_stated_in(&self, claim: &Claim) -> bool {
        let fits = |stated: &Quantity| match (&self.measure, &stated.unit) {
            (Measure::Price(ours) | Measure::Payoff(ours), Unit::Currency(theirs)) => {
                // People write other dollars with a bare sign too.
                ours == theirs
                    || (ours.ends_with('D') && stated.span.of(&claim.text).starts_with('$'))
            }
            (Measure::Price(_) | Measure::Payoff(_), Unit::Plain) => {
                stated.scaled || stated.value >= 1e3
            }
            (Measure::Years, Unit::Plain) => {
                claim.text.around(stated.span).1.past("-").opens_with("year|years|yr|yrs")
            }
            (Measure::Percent | Measure::Weight, Unit::Percent)
            | (Measure::Weight | Measure::Count, Unit::Plain) => true,
            _ => false,
        };
        let size = self.amount.value.abs();
        let is_it =
            |stated: &Quantity| (stated.value.abs() - size).abs() <= size * 1e-9 && fits(stated);
        claim.kind == ClaimKind::Fact && quantity::find(&claim.text).iter().any(is_it)
    }

    pub(super) fn is_in_range(&self) -> bool {
        let value = self.amount.value;
        match self.measure {
            Measure::Price(_) | Measure::Weight | Measure::Count => {
                (0.0..MAX_SIZE).contains(&value)
            }
            Measure::Payoff(_) => value.abs() < MAX_SIZE,
            Measure::Percent => (0.0..=100.0).contains(&value),
            Measure::Years => (1.0..=MAX_YEARS).contains(&value) && value.fract() == 0.0,
        }
    }
}

pub fn inputs(analysis: &mut Analysis) -> Vec<Input<'_>> {
    let mut found = Vec::new();
    let mut add = |label: String, measure: &Measure, amount| {
        found.push(Input { label, measure: measure.clone(), amount })
    };
    match analysis {
        Analysis::CostBenefit(case) => {
            add("The discount rate".into(), &Measure::Percent, &mut case.discount_rate);
            add("The period that is counted".into(), &Measure::Years, &mut case.years);
            for project in &mut case.options {
                for flow in &mut project.flows {
                    let how_often = match flow.frequency {
                        Frequency::Once => "one-off",
                        Frequency::Monthly => "monthly",
                        Frequency::Yearly => "yearly",
                    };
                    let kind = if flow.kind == FlowKind::Cost { "cost" } else { "benefit" };
                    let label =
                        format!("{}: the {how_often} {kind} “{}”", project.option, flow.name);
                    let each = if flow.units.is_some() { ", for each unit," } else { "" };
                    add(label + each, &Measure::Price(case.currency.clone()), &mut flow.amount);
                    if let Some(units) = &mut flow.units {
                        let label =
                            format!("{}: the number of units in “{}”", project.option, flow.name);
                        add(label, &Measure::Count, units);
                    }
                }
            }
        }
        Analysis::WeightedMatrix(matrix) => return weights(&mut matrix.criteria),
        Analysis::KepnerTregoe(case) => return weights(&mut case.wants),
        Analysis::DecisionTree(tree) => {
            let payoff = Measure::Payoff(tree.currency.clone());
            for branch in &mut tree.options {
                let label =
                    |what: &str, name: &str| format!("{}: the {what} of “{name}”", branch.option);
                let price = Measure::Price(tree.currency.clone());
                add(format!("{}: the cost", branch.option), &price, &mut branch.cost);
                for event in &mut branch.outcomes {
                    add(label("chance", &event.name), &Measure::Percent, &mut event.probability);
                    add(label("payoff", &event.name), &payoff, &mut event.payoff);
                    for ending in &mut event.next {
                        let name = format!("{}, then {}", event.name, ending.name);
                        if let Some(probability) = &mut ending.probability {
                            add(label("chance", &name), &Measure::Percent, probability);
                        }
                        add(label("payoff", &name), &payoff, &mut ending.payoff);
                    }
                }
            }
        }
        _ => {}
    }
    found
}

fn weights(objectives: &mut [Objective]) -> Vec<Input<'_>> {
    let inputs = objectives.iter_mut().map(|it| Input {
        label: format!("The weight of “{}”", it.name),
        measure: Measure::Weight,
        amount: &mut it.weight,
    });
    inputs.collect()
}
