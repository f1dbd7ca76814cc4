//! From the measures that apply to a score, a verdict and instructions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use briefwire_protocol::{Dimension, Evaluation, RevisionInstruction, TaskId, Verdict, WRITER};

use crate::measure::{Fault, Scorecard};

/// Weighted scores are compared in hundredths, so that no band depends on rounding.
const PASS_FROM: u32 = 750;
const FAIL_UNDER: u32 = 500;
/// One dimension under this stops a pass.
pub const WEAK_UNDER: u8 = 5;
/// Two dimensions under this fail the brief.
const BROKEN_UNDER: u8 = 4;
const UNCITED_TO_FAIL: usize = 3;
/// More than this for one dimension would crowd out the rest of an agent's prompt.
const INSTRUCTIONS_PER_DIMENSION: usize = 6;

pub fn evaluate(card: Scorecard) -> Evaluation {
    let scores: BTreeMap<_, _> = card.measures.iter().map(|(d, m)| (*d, m.score)).collect();
    let points: u32 = scores.iter().map(|(d, score)| d.weight() * u32::from(*score)).sum();
    let hundredths = points * 100 / scores.keys().map(|d| d.weight()).sum::<u32>().max(1);
    let failures = failures(&card, &scores, hundredths);
    let verdict = if !failures.is_empty() {
        Verdict::Fail
    } else if hundredths >= PASS_FROM && scores.values().all(|score| *score >= WEAK_UNDER) {
        Verdict::Pass
    } else {
        Verdict::Revise
    };
    Evaluation {
        verdict,
        score: f64::from(hundredths) / 100.0,
        dimension_scores: scores,
        scored_by: card.measures.iter().map(|(d, measure)| (*d, measure.scorer)).collect(),
        shortfalls: match verdict {
            Verdict::Pass => Vec::new(),
            _ => card.measures.values().flat_map(|it| it.shortfalls.clone()).collect(),
        },
        revision_instructions: match verdict {
            Verdict::Pass => Vec::new(),
            Verdict::Revise | Verdict::Fail => instructions(card),
        },
        escalation_reason: (!failures.is_empty()).then(|| failures.join(" ")),
    }
}

fn failures(card: &Scorecard, scores: &BTreeMap<Dimension, u8>, hundredths: u32) -> Vec<String> {
    let mut reasons = Vec::new();
    if hundredths < FAIL_UNDER {
        reasons.push(format!("The score, {:.2}, is under 5.", f64::from(hundredths) / 100.0));
    }
    let broken: Vec<_> = scores
        .iter()
        .filter(|(_, score)| **score < BROKEN_UNDER)
        .map(|(dimension, score)| format!("{} ({score})", dimension.label()))
        .collect();
    if broken.len() >= 2 {
        reasons.push(format!("These scored under {BROKEN_UNDER}: {}.", broken.join(", ")));
    }
    reasons.extend(card.missing.iter().map(|id| format!("The section {} is missing.", id.title())));
    if !card.has_implications {
        reasons.push(
            "The brief draws no strategic implication that is specific to this company.".to_owned(),
        );
    }
    if card.uncited_critical >= UNCITED_TO_FAIL {
        let count = card.uncited_critical;
        reasons.push(format!("{count} critical statements cannot be traced to a source."));
    }
    reasons
}

/// Weakest dimension first: after a FAIL, the first instruction decides who works again. Among
/// equals analysts come first, as the writer cannot make up for what they did not find.
fn instructions(card: Scorecard) -> Vec<RevisionInstruction> {
    let mut ranked = Vec::new();
    for (dimension, measure) in card.measures {
        for fault in measure.faults.into_iter().take(INSTRUCTIONS_PER_DIMENSION) {
            let Fault { task, claim, instruction, .. } = fault;
            let rank = (measure.score, task == TaskId::of(&WRITER), Reverse(dimension.weight()));
            ranked.push((rank, RevisionInstruction { task, dimension, claim, instruction }));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, instruction)| instruction).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::Measure;

    fn card(scores: [u8; 8]) -> Scorecard {
        let measures = Dimension::ALL.into_iter().zip(scores.map(Measure::of)).collect();
        Scorecard { measures, has_implications: true, missing: Vec::new(), uncited_critical: 0 }
    }

    #[track_caller]
    fn check(card: Scorecard, score: f64, verdict: Verdict) {
        let evaluation = evaluate(card);
        assert_eq!((evaluation.score, evaluation.verdict), (score, verdict));
        assert_eq!(evaluation.escalation_reason.is_some(), verdict == Verdict::Fail);
    }

    #[test]
    fn the_score_is_the_weighted_mean() {
        check(card([8, 5, 6, 7, 7, 6, 8, 7]), 6.5, Verdict::Revise);
    }

    #[test]
    fn each_band_starts_at_its_edge() {
        check(card([8, 7, 8, 7, 8, 7, 8, 7]), 7.5, Verdict::Pass);
        check(card([8, 7, 8, 7, 8, 7, 7, 7]), 7.45, Verdict::Revise);
        check(card([5; 8]), 5.0, Verdict::Revise);
        check(card([5, 5, 5, 5, 5, 5, 4, 5]), 4.95, Verdict::Fail);
    }

    #[test]
    fn a_high_mean_does_not_excuse_a_weak_part() {
        check(card([10, 10, 10, 10, 10, 1, 10, 10]), 9.1, Verdict::Revise);
        check(card([10, 10, 10, 10, 3, 3, 10, 10]), 8.6, Verdict::Fail);
        check(Scorecard { has_implications: false, ..card([10; 8]) }, 10.0, Verdict::Fail);
        check(Scorecard { uncited_critical: 3, ..card([10; 8]) }, 10.0, Verdict::Fail);
    }
}
