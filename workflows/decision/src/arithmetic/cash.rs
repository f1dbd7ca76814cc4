//! Net present value and payback.

use briefwire_domain::markdown::one_line;
use briefwire_text::quantity::format_money;

use super::{Measure, Worked, require, require_currency, require_options, rounded};
use crate::types::{Appraisal, CashFlow, CostBenefit, FlowKind, Frequency, Project, Workings};

pub fn work_out(case: &CostBenefit) -> Result<Worked, String> {
    require_currency(&case.currency)?;
    require_options(case.options.iter().map(|it| &it.option), 1)?;
    let (rate, years) = (case.discount_rate.value, case.years.value as u32);
    for Project { option, flows } in &case.options {
        require(!flows.is_empty(), format!("\"{option}\" has no cash flow"))?;
        for CashFlow { name, frequency, first_year, last_year, .. } in flows {
            let is_timed = *frequency == Frequency::Once || (1..=*last_year).contains(first_year);
            let problem = format!(
                "\"{name}\" must start by year {years}; if it recurs, from year 1 and not after its last year"
            );
            require(is_timed && *first_year <= years, problem)?;
        }
    }
    let options: Vec<_> = case.options.iter().map(|it| appraise(it, rate / 100.0, years)).collect();
    let sentences = options.iter().flat_map(|it| sentences(it, case)).collect();
    Ok(Worked { workings: Workings::CashFlows { options }, sentences })
}

fn appraise(project: &Project, rate: f64, years: u32) -> Appraisal {
    let by_year = |kind: FlowKind| -> Vec<f64> {
        let flows = || project.flows.iter().filter(|flow| flow.kind == kind);
        (0..=years).map(|year| flows().map(|flow| paid_in(flow, year)).sum()).collect()
    };
    let present = |amounts: &[f64]| -> f64 {
        amounts.iter().zip(0..).map(|(amount, year)| amount / (1.0 + rate).powi(year)).sum()
    };
    let (benefits, costs) = (by_year(FlowKind::Benefit), by_year(FlowKind::Cost));
    let net: Vec<f64> =
        benefits.iter().zip(&costs).map(|(benefit, cost)| rounded(benefit - cost, 2)).collect();
    Appraisal {
        option: project.option.clone(),
        present_benefits: rounded(present(&benefits), 2),
        present_costs: rounded(present(&costs), 2),
        net_present_value: rounded(present(&net), 2),
        payback_years: payback(&net),
        net_by_year: net,
    }
}

fn paid_in(flow: &CashFlow, year: u32) -> f64 {
    let (last_year, payments) = match flow.frequency {
        Frequency::Once => (flow.first_year, 1.0),
        Frequency::Monthly => (flow.last_year, 12.0),
        Frequency::Yearly => (flow.last_year, 1.0),
    };
    let amount = flow.amount.value * flow.units.as_ref().map_or(1.0, |units| units.value);
    if (flow.first_year..=last_year).contains(&year) { amount * payments } else { 0.0 }
}

/// When the running total is last below zero, as a later outlay can undo an early payback.
fn payback(net: &[f64]) -> Option<f64> {
    let (mut total, mut recovered) = (0.0, 0.0);
    for (amount, year) in net.iter().zip(0..) {
        let next = rounded(total + amount, 2);
        if total < 0.0 && next >= 0.0 {
            recovered = f64::from(year - 1) - total / amount;
        }
        total = next;
    }
    (total >= 0.0).then(|| rounded(recovered, 2))
}

fn sentences(appraisal: &Appraisal, case: &CostBenefit) -> Vec<String> {
    let Appraisal { option, present_benefits: benefits, net_present_value: value, .. } = appraisal;
    let (years, rate) =
        (Measure::Years.show(case.years.value), Measure::Percent.show(case.discount_rate.value));
    let payback = match appraisal.payback_years {
        None => format!("it does not pay back within {years}"),
        Some(0.0) => "it is never out of pocket at the end of a year".to_owned(),
        Some(time) => format!("payback takes {}", Measure::Years.show(rounded(time, 1))),
    };
    let margin = (*benefits > 0.0 && appraisal.present_costs > 0.0).then(|| {
        let share = Measure::Percent.show(rounded(value.abs() / benefits * 100.0, 1));
        match *value < 0.0 {
            true => format!("it would break even if the benefits were {share} higher"),
            false => format!("its gain is gone if the benefits fall by {share}"),
        }
    });
    let value = format!(
        "the net present value is {} over {years}, at a discount rate of {rate}",
        format_money(value.round(), &case.currency)
    );
    [value, payback]
        .into_iter()
        .chain(margin)
        .map(|result| one_line(&format!("{option}: {result}.")))
        .collect()
}
