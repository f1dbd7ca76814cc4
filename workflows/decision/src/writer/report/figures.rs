//! The frameworks that calculate. Every amount is cited or is labelled an assumption.

use briefwire_domain::Sentence;
use briefwire_text::quantity::format_money;
use briefwire_writing::section::{SectionBuilder, inference, judged, label, rated};

use crate::arithmetic::Measure;
use crate::types::*;

/// Beyond this many years, the yearly totals are in the JSON only.
const MOST_YEARS_SHOWN: usize = 12;

fn amount(amount: &Amount, shown: String) -> Sentence {
    let text = match amount.origin {
        Origin::Given => shown,
        Origin::Assumption => format!("{shown} (assumption)"),
    };
    Sentence { claims: amount.claims.clone(), ..Sentence::note(text) }
}

fn measured(it: &Amount, measure: &Measure) -> Sentence {
    amount(it, measure.show(it.value))
}

pub fn cost_benefit(out: &mut SectionBuilder, case: &CostBenefit, appraisals: &[Appraisal]) {
    let setting = |name: &str, it: &Amount, measure: Measure| {
        amount(it, format!("{name}: {}", measure.show(it.value)))
    };
    let rate = setting("Discount rate", &case.discount_rate, Measure::Percent);
    out.list(false, [vec![rate], vec![setting("Period", &case.years, Measure::Years)]]);
    let row =
        |CashFlow { name, kind, amount, units, frequency, first_year: first, last_year }: &CashFlow| {
            let last = (*last_year).min(case.years.value as u32);
            let years = if last > *first {
                format!("years {first} to {last}")
            } else {
                format!("year {first}")
            };
            let when = match frequency {
                Frequency::Once if *first == 0 => "Once, today".to_owned(),
                Frequency::Once => format!("Once, in year {first}"),
                Frequency::Monthly => format!("Monthly, {years}"),
                Frequency::Yearly => format!("Yearly, {years}"),
            };
            let mut paid = measured(amount, &Measure::Price(case.currency.clone()));
            if let Some(units) = units.as_ref().map(|it| measured(it, &Measure::Count)) {
                paid.text += &format!(" × {}", units.text);
                paid.claims.extend(units.claims);
            }
            [Sentence::note(name), rated(kind), paid, Sentence::note(when)]
        };
    for project in &case.options {
        out.heading(&project.option);
        out.table(
            ["Cash flow", "Kind", "Amount", "When, as the model reads it"],
            project.flows.iter().map(row),
        );
    }
    out.heading("Net cash by year");
    let money = |value: f64| Sentence::note(format_money(value.round(), &case.currency));
    let row = |name: Sentence, value: &dyn Fn(&Appraisal) -> Sentence| {
        Vec::from_iter([name].into_iter().chain(appraisals.iter().map(value)))
    };
    let years = appraisals.first().map_or(0, |it| it.net_by_year.len()).min(MOST_YEARS_SHOWN + 1);
    let mut rows = Vec::from_iter((0..years).map(|year| {
        let name = if year == 0 { "Today".to_owned() } else { format!("Year {year}") };
        row(Sentence::note(name), &|it| {
            money(it.net_by_year.get(year).copied().unwrap_or_default())
        })
    }));
    rows.push(row(Sentence::note("Net present value").strong(), &|it| {
        money(it.net_present_value).strong()
    }));
    out.grid(["When"].into_iter().chain(appraisals.iter().map(|it| it.option.as_str())), rows);
    out.bullets("What has no price", false, &case.intangibles);
}

pub fn scores(
    out: &mut SectionBuilder,
    options: &[String],
    objectives: &[Objective],
    scoring: &Scoring,
) {
    let row = |(objective, weight): (&Objective, &f64)| {
        let scores = objective.scores.iter().map(|score| Sentence::note(score.to_string()));
        let lead =
            [Sentence::note(&objective.name), amount(&objective.weight, format!("{weight}%"))];
        Vec::from_iter(lead.into_iter().chain(scores))
    };
    let totals =
        scoring.totals.iter().map(|total| total.map_or("out".to_owned(), |it| format!("{it:.2}")));
    let last = ["Weighted total".to_owned(), "100%".to_owned()]
        .into_iter()
        .chain(totals)
        .map(|it| Sentence::note(it).strong());
    let rows = objectives.iter().zip(&scoring.weights).map(row).chain([last.collect()]);
    out.note("The scores, from 0 to 10, are assumptions of the model, unless a person has set them. The weights are scaled to add up to 100%.");
    out.grid(
        ["Criterion", "Weight"].into_iter().chain(options.iter().map(String::as_str)),
        rows.collect(),
    );
    reasons(out, objectives.iter().map(|it| (&it.name, &it.reason)));
}

fn reasons<'a>(
    out: &mut SectionBuilder,
    named: impl Iterator<Item = (&'a String, &'a Option<briefwire_domain::Point>)>,
) {
    let items = named.filter_map(|(name, reason)| {
        reason.as_ref().map(|it| vec![label(name), inference(&it.text, &it.claims)])
    });
    out.list(false, items);
}

pub fn kepner_tregoe(out: &mut SectionBuilder, case: &KepnerTregoe, scoring: &Scoring) {
    out.heading("Musts");
    let row = |must: &Must| {
        Vec::from_iter([Sentence::note(&must.name)].into_iter().chain(must.met.iter().map(rated)))
    };
    out.grid(
        ["Must"].into_iter().chain(case.options.iter().map(String::as_str)),
        case.musts.iter().map(row).collect(),
    );
    reasons(out, case.musts.iter().map(|it| (&it.name, &it.reason)));
    out.or_else("None was stated.");
    out.heading("Wants");
    scores(out, &case.options, &case.wants, scoring);
    out.heading("Adverse consequences");
    let row = |Consequence { claims, option, text, probability, seriousness }: &Consequence| {
        [Sentence::note(option), judged(text, claims), rated(probability), rated(seriousness)]
    };
    out.table(
        ["Option", "What could go wrong", "Chance", "Seriousness"],
        case.adverse_consequences.iter().map(row),
    );
    out.no_heading();
}

pub fn tree(out: &mut SectionBuilder, tree: &DecisionTree) {
    let money = Measure::Payoff(tree.currency.clone());
    for Branch { option, cost, outcomes } in &tree.options {
        let mut rows = vec![[
            Sentence::note("Its cost"),
            Sentence::note("Certain"),
            amount(cost, money.show(0.0 - cost.value)),
        ]];
        for Event { name, probability, payoff, fork, next } in outcomes {
            rows.push([
                Sentence::note(name),
                measured(probability, &Measure::Percent),
                measured(payoff, &money),
            ]);
            rows.extend(next.iter().map(|ending| {
                let chance = ending.probability.as_ref().filter(|_| *fork == Fork::Chance);
                let chance =
                    chance.map_or(Sentence::note("A choice"), |it| measured(it, &Measure::Percent));
                [
                    Sentence::note(format!("… and then: {}", ending.name)),
                    chance,
                    measured(&ending.payoff, &money),
                ]
            }));
        }
        out.heading(option);
        out.table(["Branch", "Chance", "Payoff"], rows);
    }
    out.bullets("What the tree leaves out", false, &tree.considerations);
}
