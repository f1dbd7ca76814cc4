//! The expected values were worked out apart from this code: sums in exact fractions, and flips by
//! trying every weight in steps of 0.001%.

use briefwire_domain::{Claim, ClaimId, Topic};
use serde_json::{Value, json};

use super::*;
use crate::types::*;

fn amount(value: f64) -> Value {
    json!({"claims": [], "value": value, "origin": "assumption"})
}

fn worked(analysis: Value) -> Result<Worked, String> {
    work_out(&serde_json::from_value(analysis).unwrap()).map(Option::unwrap)
}

/// A flow is its signed amount, its frequency, and its first and last year.
fn project(rate: f64, years: f64, flows: &[(f64, &str, u32, u32)]) -> Value {
    let flows = flows.iter().map(|(value, frequency, first, last)| {
        let kind = if *value < 0.0 { "cost" } else { "benefit" };
        json!({"name": "x", "kind": kind, "amount": amount(value.abs()), "frequency": frequency, "first_year": first, "last_year": last})
    });
    json!({"shape": "cost_benefit", "currency": "USD", "discount_rate": amount(rate), "years": amount(years),
        "options": [{"option": "Buy", "flows": Vec::from_iter(flows)}], "intangibles": []})
}

#[test]
fn net_present_value_and_payback() {
    let press = project(
        10.0,
        4.0,
        &[(-100e3, "once", 0, 0), (45e3, "yearly", 1, 4), (-5e3, "yearly", 1, 9)],
    );
    let late = [
        (-250e3, "once", 0, 0),
        (12e3, "monthly", 2, 5),
        (-30e3, "yearly", 1, 5),
        (-60e3, "once", 4, 5),
    ];
    let mut slots = project(10.0, 3.0, &[(-60e3, "once", 0, 0), (65.0, "monthly", 1, 3)]);
    slots["options"][0]["flows"][1]["units"] = amount(40.0);
    let twice = [
        (-100.0, "once", 0, 0),
        (150.0, "once", 1, 1),
        (-100.0, "once", 2, 2),
        (100.0, "once", 3, 3),
    ];
    for (case, value, payback) in [
        (press.clone(), 26_794.62, Some(2.5)),
        (slots, 17_589.78, Some(1.92)),
        (project(8.0, 5.0, &late), 27_733.82, Some(3.96)),
        (project(10.0, 3.0, &twice), 28.85, Some(2.5)),
        (project(5.0, 2.0, &[(-1_000.0, "once", 0, 0), (100.0, "yearly", 1, 2)]), -814.06, None),
        (project(0.0, 2.0, &[(10.0, "yearly", 1, 2)]), 20.0, Some(0.0)),
    ] {
        let Workings::CashFlows { options } = worked(case).unwrap().workings else { panic!() };
        assert_eq!((options[0].net_present_value, options[0].payback_years), (value, payback));
    }
    assert_eq!(
        worked(press).unwrap().sentences,
        [
            "Buy: the net present value is $26,795 over 4 years, at a discount rate of 10%.",
            "Buy: payback takes 2.5 years.",
            "Buy: its gain is gone if the benefits fall by 18.8%."
        ]
    );
}

fn objectives(rows: &[(f64, [u8; 3])]) -> Value {
    let named = rows.iter().zip(["Ease", "Price", "Support"]);
    named.map(|((weight, scores), name)| json!({"name": name, "weight": amount(*weight), "reason": null, "scores": scores})).collect()
}

fn matrix(rows: &[(f64, [u8; 3])]) -> Value {
    json!({"shape": "weighted_matrix", "options": ["A", "B", "C"], "criteria": objectives(rows)})
}

fn scoring(analysis: Value) -> Scoring {
    let Workings::Scores(scoring) = worked(analysis).unwrap().workings else { panic!() };
    scoring
}

const ROWS: [(f64, [u8; 3]); 3] = [(5.0, [9, 6, 5]), (3.0, [5, 8, 7]), (2.0, [7, 6, 9])];

#[test]
fn weighted_totals_and_the_weights_that_flip_the_winner() {
    let Scoring { weights, totals, leaders, flips } = scoring(matrix(&ROWS));
    assert_eq!(
        (weights, totals, leaders),
        (vec![50.0, 30.0, 20.0], vec![Some(7.4), Some(6.6), Some(6.4)], vec!["A".to_owned()])
    );
    let flips = Vec::from_iter(
        flips.iter().map(|it| (it.criterion.as_str(), it.to, it.new_leader.as_str())),
    );
    assert_eq!(flips, [("Price", 44.7, "B"), ("Ease", 33.3, "C"), ("Support", 46.7, "C")]);

    let tie = scoring(matrix(&[(50.0, [8, 6, 5]), (30.0, [5, 9, 7]), (20.0, [7, 6, 9])]));
    assert_eq!((tie.leaders.len(), tie.flips.len()), (2, 0));
    for unbeatable in [&[(1.0, [9, 6, 5]), (1.0, [7, 7, 2])][..], &[(1.0, [9, 6, 5])]] {
        assert!(
            worked(matrix(unbeatable)).unwrap().sentences[3].contains("no change of one weight")
        );
    }
}

#[test]
fn an_option_that_fails_a_must_cannot_win() {
    let case = |met: [&str; 3]| {
        json!({"shape": "kepner_tregoe", "options": ["A", "B", "C"], "wants": objectives(&ROWS),
            "musts": [{"name": "In the country", "reason": null, "met": met}], "adverse_consequences": []})
    };
    let Scoring { totals, leaders, .. } = scoring(case(["no", "unknown", "yes"]));
    assert_eq!((totals, leaders), (vec![None, Some(6.6), Some(6.4)], vec!["B".to_owned()]));
    assert_eq!(worked(case(["no"; 3])).unwrap().sentences[3], "No option meets every must.");
}

fn tree(success: f64) -> Value {
    let event = |chance, payoff, fork: &str, next: &[(Option<f64>, f64)]| {
        let next = next.iter().map(|(chance, payoff)| json!({"name": "y", "probability": chance.map(amount), "payoff": amount(*payoff)}));
        json!({"name": "x", "probability": amount(chance), "payoff": amount(payoff), "fork": fork, "next": Vec::from_iter(next)})
    };
    let pilot = [
        event(40.0, 10.0, "chance", &[(Some(75.0), 400.0), (Some(25.0), -200.0)]),
        event(60.0, 0.0, "choice", &[(None, -90.0), (None, 5.0)]),
    ];
    json!({"shape": "decision_tree", "currency": "EUR", "considerations": [], "options": [
        {"option": "Make", "cost": amount(200.0), "outcomes": [event(success, 900.0, "chance", &[]), event(70.0, 50.0, "choice", &[])]},
        {"option": "Pilot", "cost": amount(30.0), "outcomes": pilot},
        {"option": "Wait", "cost": amount(0.0), "outcomes": []},
    ]})
}

#[test]
fn expected_values_average_a_chance_and_take_the_best_choice() {
    let Workings::Tree { options } = worked(tree(30.0)).unwrap().workings else { panic!() };
    let values = Vec::from_iter(options.iter().map(|it| [it.expected_value, it.worst, it.best]));
    assert_eq!(values, [[105.0, -150.0, 700.0], [77.0, -220.0, 380.0], [0.0; 3]]);
}

#[test]
fn figures_that_cannot_be_worked_out_say_what_to_mend() {
    for (analysis, says) in [
        (tree(50.0), "add up to 120"),
        (tree(-30.0), "outside its range"),
        (matrix(&[(1.0, [11, 6, 5])]), "one score from 0 to 10"),
        (matrix(&[(0.0, [9, 6, 5])]), "weights above 0"),
        (project(10.0, 1e9, &[(1.0, "once", 0, 0)]), "outside its range"),
        (project(10.0, 3.0, &[(1.0, "yearly", 0, 3)]), "from year 1"),
        (project(10.0, 3.0, &[(1.0, "once", 4, 4)]), "by year 3"),
    ] {
        assert!(worked(analysis).unwrap_err().contains(says), "{says}");
    }
}

#[test]
fn an_amount_is_given_only_if_a_claim_has_that_number_in_a_fitting_unit() {
    let said = "About $120k up front, €900 a month and 2.5m later; 8% over 5 years, with 3 people.";
    let claim = Claim::fact(ClaimId::new('a', 1), Topic::Given, said, Vec::new());
    let dollars = || Measure::Price("USD".into());
    for (measure, value, is_given) in [
        (dollars(), 120e3, true),
        (Measure::Payoff("USD".into()), -120e3, true),
        (Measure::Price("EUR".into()), 900.0, true),
        (Measure::Percent, 8.0, true),
        (Measure::Years, 5.0, true),
        (dollars(), 125e3, false),
        (dollars(), 900.0, false),
        (dollars(), 8.0, false),
        (Measure::Percent, 5.0, false),
        (Measure::Years, 3.0, false),
    ] {
        let amount = &mut Amount { claims: Vec::new(), value, origin: Origin::Given };
        let input = Input { label: String::new(), measure, amount };
        assert_eq!(input.is_stated_in(&claim), is_given, "{value}");
    }
}
