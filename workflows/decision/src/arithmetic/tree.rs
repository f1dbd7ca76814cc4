//! Expected values, rolled back from the ends of a tree.

use briefwire_domain::markdown::one_line;
use briefwire_text::quantity::format_money;

use super::{Worked, require, require_currency, require_options, rounded};
use crate::types::{Branch, DecisionTree, Event, Expectation, Fork, Workings};

/// In points, so that three thirds may be written as 33 each.
const SLACK: f64 = 1.0;

#[derive(Clone, Copy)]
struct Worth {
    expected: f64,
    worst: f64,
    best: f64,
}

impl Worth {
    const NOTHING: Self = Self { expected: 0.0, worst: 0.0, best: 0.0 };

    fn plus(self, amount: f64) -> Self {
        Self {
            expected: self.expected + amount,
            worst: self.worst + amount,
            best: self.best + amount,
        }
    }
}

pub fn work_out(tree: &DecisionTree) -> Result<Worked, String> {
    require_currency(&tree.currency)?;
    require_options(tree.options.iter().map(|it| &it.option), 2)?;
    let options = tree.options.iter().map(expectation).collect::<Result<Vec<_>, _>>()?;
    let money = |value: &f64| format_money(value.round(), &tree.currency);
    let sentence = |Expectation { option, expected_value, worst, best }: &Expectation| {
        let range = match worst == best {
            true => "whatever happens".to_owned(),
            false => format!("with {} at worst and {} at best", money(worst), money(best)),
        };
        one_line(&format!("{option}: the expected value is {}, {range}.", money(expected_value)))
    };
    Ok(Worked {
        sentences: options.iter().map(sentence).collect(),
        workings: Workings::Tree { options },
    })
}

fn expectation(Branch { option, cost, outcomes }: &Branch) -> Result<Expectation, String> {
    let events = outcomes.iter().map(|event| Ok((event.probability.value, worth(event)?)));
    let whole = by_chance(option, events.collect::<Result<_, String>>()?)?.plus(-cost.value);
    let [expected_value, worst, best] =
        [whole.expected, whole.worst, whole.best].map(|it| rounded(it, 2));
    Ok(Expectation { option: option.clone(), expected_value, worst, best })
}

fn worth(Event { name, payoff, fork, next, .. }: &Event) -> Result<Worth, String> {
    let later = match fork {
        Fork::Choice => Worth::NOTHING
            .plus(next.iter().map(|it| it.payoff.value).reduce(f64::max).unwrap_or_default()),
        Fork::Chance => {
            let endings = next.iter().map(|it| {
                (
                    it.probability.as_ref().map_or(0.0, |chance| chance.value),
                    Worth::NOTHING.plus(it.payoff.value),
                )
            });
            by_chance(name, endings.collect())?
        }
    };
    Ok(later.plus(payoff.value))
}

fn by_chance(name: &str, outcomes: Vec<(f64, Worth)>) -> Result<Worth, String> {
    if outcomes.is_empty() {
        return Ok(Worth::NOTHING);
    }
    let sum: f64 = outcomes.iter().map(|(chance, _)| chance).sum();
    require(
        (sum - 100.0).abs() <= SLACK,
        format!("the probabilities after \"{name}\" add up to {sum}, not to 100"),
    )?;
    let possible = || outcomes.iter().filter(|(chance, _)| *chance > 0.0);
    Ok(Worth {
        expected: possible().map(|(chance, it)| chance * it.expected).sum::<f64>() / sum,
        worst: possible().map(|(_, it)| it.worst).fold(f64::MAX, f64::min),
        best: possible().map(|(_, it)| it.best).fold(f64::MIN, f64::max),
    })
}
