//! Weighted totals, and the change of one weight that flips the winner.

use briefwire_domain::markdown::one_line;

use super::{Worked, require, require_options, rounded};
use crate::types::{Flip, Met, Must, Objective, Scoring, Workings};

const TIE: f64 = 1e-9;
const FLIPS_STATED: usize = 2;

pub fn work_out(
    options: &[String],
    musts: &[Must],
    objectives: &[Objective],
) -> Result<Worked, String> {
    require_options(options.iter(), 2)?;
    for Objective { name, scores, .. } in objectives {
        let fits = scores.len() == options.len() && scores.iter().all(|score| *score <= 10);
        require(fits, format!("\"{name}\" needs one score from 0 to 10 for each option"))?;
    }
    for Must { name, met, .. } in musts {
        require(met.len() == options.len(), format!("\"{name}\" needs one entry for each option"))?;
    }
    let sum: f64 = objectives.iter().map(|it| it.weight.value).sum();
    require(sum > 0.0, "give criteria with weights above 0")?;

    let weights: Vec<f64> = objectives.iter().map(|it| it.weight.value / sum).collect();
    let failed = |option: usize| musts.iter().find(|must| must.met[option] == Met::No);
    let weighted = || objectives.iter().zip(&weights);
    let total = |option: usize| -> f64 {
        weighted().map(|(it, weight)| weight * f64::from(it.scores[option])).sum()
    };
    let status: Vec<usize> =
        (0..options.len()).filter(|option| failed(*option).is_none()).collect();
    let best = status.iter().map(|option| total(*option)).fold(0.0, f64::max);
    let leaders: Vec<usize> = status.iter().copied().filter(|it| best - total(*it) < TIE).collect();

    let mut flips = Vec::new();
    if let [leader] = leaders[..] {
        for (objective, weight) in objectives.iter().zip(&weights) {
            let crossings = status.iter().filter_map(|&rival| {
                let edge = f64::from(objective.scores[leader]) - f64::from(objective.scores[rival]);
                Some((crossing(*weight, edge, best - total(rival))?, rival))
            });
            let nearest =
                crossings.min_by(|a, b| (a.0 - weight).abs().total_cmp(&(b.0 - weight).abs()));
            flips.extend(nearest.map(|(to, rival)| Flip {
                criterion: objective.name.clone(),
                from: rounded(weight * 100.0, 1),
                to: rounded(to * 100.0, 1),
                new_leader: options[rival].clone(),
            }));
        }
    }
    flips.sort_by(|a, b| (a.to - a.from).abs().total_cmp(&(b.to - b.from).abs()));
    let scoring = Scoring {
        weights: weights.iter().map(|weight| rounded(weight * 100.0, 1)).collect(),
        totals: (0..options.len())
            .map(|it| failed(it).is_none().then(|| rounded(total(it), 2)))
            .collect(),
        leaders: leaders.iter().map(|leader| options[*leader].clone()).collect(),
        flips,
    };
    let totals = options.iter().enumerate().map(|(at, option)| match failed(at) {
        Some(must) => format!("{option}: it is ruled out, as it fails “{}”.", must.name),
        None => format!("{option}: the weighted total is {} out of 10.", rounded(total(at), 2)),
    });
    let sentences = totals.chain(outcome(&scoring, status.len())).map(|it| one_line(&it)).collect();
    Ok(Worked { workings: Workings::Scores(scoring), sentences })
}

/// The weight at which a `lead` is gone, where the leader is `edge` ahead on that criterion. The lead
/// is linear in the weight: `rest` at 0, and `edge` at 1.
fn crossing(weight: f64, edge: f64, lead: f64) -> Option<f64> {
    let rest = (weight < 1.0).then(|| (lead - weight * edge) / (1.0 - weight))?;
    (edge * rest < -TIE).then(|| rest / (rest - edge))
}

fn outcome(Scoring { leaders, flips, .. }: &Scoring, status: usize) -> Vec<String> {
    let sentence = match leaders.as_slice() {
        [] => "No option meets every must.".to_owned(),
        [leader] if status == 1 => format!("Only “{leader}” is not ruled out."),
        [leader] if flips.is_empty() => {
            format!("“{leader}” leads, and no change of one weight would alter that.")
        }
        [leader] => {
            let flip = |Flip { criterion, from, to, new_leader }: &Flip| {
                let way = if to > from { "rises" } else { "falls" };
                format!(
                    "“{new_leader}” overtakes “{leader}” if the weight of “{criterion}” {way} from {from}% past {to}%."
                )
            };
            return flips.iter().take(FLIPS_STATED).map(flip).collect();
        }
        _ => format!("“{}” tie for the lead.", leaders.join("” and “")),
    };
    vec![sentence]
}
