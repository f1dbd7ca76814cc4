//! Figures that nobody gave, and what code works out, as stored texts that statements can cite.

use std::collections::BTreeSet;

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Argued, Claim, ClaimId, Finding, JudgeVerdict, SourceType, Topic};
use briefwire_evidence::Entry;
use briefwire_runtime::Adjustable;
use schemars::JsonSchema;
use serde::Deserialize;

use super::citable::CitableClaims;
use crate::arithmetic::Worked;
use crate::types::{Analysis, Application, Notes, Origin};
use crate::{arithmetic, what_if};

/// Each slot numbers its claims from its own thousand.
const IDS_PER_SLOT: usize = 1_000;
/// Scores are too many to list one by one, and nobody gave them either.
const SCORES: &str = "Every score that no person has set is the model's own judgement.";
/// Starts the ids of the figures that a person has set.
const SET: &str = "set";

#[derive(Clone, Deserialize, JsonSchema)]
pub struct Assumption {
    /// n1, n2 and so on.
    pub id: String,
    pub text: String,
    #[serde(skip)]
    pub verdict: Option<JudgeVerdict>,
}

/// Adds the application's assumptions to the record. An amount is given only if a claim states it,
/// whatever the model says.
pub fn enter(
    citable: &mut CitableClaims,
    application: &mut Application,
    stated: &[Assumption],
    slot: usize,
) {
    let scores = has_scores(&application.analysis).then(|| Assumption {
        id: String::new(),
        text: SCORES.into(),
        verdict: None,
    });
    let stated =
        Vec::from_iter(scores.iter().chain(stated).filter(|it| !one_line(&it.text).is_empty()));
    let mut lines = Vec::from_iter(stated.iter().map(|it| one_line(&it.text)));
    let (claims, first) = (citable.claims(), first_number(slot));
    for input in arithmetic::inputs(&mut application.analysis) {
        let is_witness =
            |claim: &&Claim| input.amount.claims.contains(&claim.id) && input.is_stated_in(claim);
        (input.amount.origin, input.amount.claims) = match claims.iter().find(is_witness) {
            Some(claim) => (Origin::Given, vec![claim.id.clone()]),
            None => {
                lines.push(input.sentence());
                (Origin::Assumption, vec![ClaimId::prefixed("asm", first + lines.len() - 1)])
            }
        };
    }
    let title = format!("{}: what the model assumed", application.title);
    let entry = written(&title, SourceType::Assumption, lines);
    let entered = citable.add(entry, Topic::Assumption, ("asm", first));
    for (Finding { claim, .. }, assumption) in entered.iter_mut().zip(&stated) {
        // What it was read against is not what its claim rests on.
        let verdict =
            assumption.verdict.clone().map(|it| JudgeVerdict { evidence: Vec::new(), ..it });
        claim.verdict = verdict.map(Box::new);
    }
    application.assumptions = entered.iter().map(|it| it.claim.id.clone()).collect();
    application.analysis.retain_statements(&mut |statement| {
        for id in statement.claims.iter_mut() {
            let place = stated.iter().position(|it| it.id == id.as_str());
            *id = place.and_then(|at| application.assumptions.get(at)).unwrap_or(id).clone();
        }
        true
    });
}

/// Those of an earlier application that the model put into words.
pub fn stated_in(Notes { application, findings, .. }: &Notes) -> Vec<Assumption> {
    let mut analysis = application.analysis.clone();
    let of_amounts = Vec::from_iter(
        arithmetic::inputs(&mut analysis).into_iter().flat_map(|it| it.amount.claims.clone()),
    );
    let claims =
        findings.iter().map(|it| &it.claim).filter(|it| application.assumptions.contains(&it.id));
    let stated = claims.filter(|it| it.text != SCORES && !of_amounts.contains(&it.id));
    stated
        .map(|it| Assumption {
            id: it.id.to_string(),
            text: it.text.clone(),
            verdict: it.verdict.as_deref().cloned(),
        })
        .collect()
}

/// Adds the figures that a person has set, now or in the earlier run, and has the amounts cite them.
pub fn enter_set(
    citable: &mut CitableClaims,
    analysis: &mut Analysis,
    (earlier, changed): (&Notes, &[Adjustable]),
    slot: usize,
) {
    let is_on = |text: &str, label: &str| text.starts_with(&format!("{} is ", one_line(label)));
    let before =
        earlier.findings.iter().map(|it| &it.claim).filter(|it| it.id.as_str().starts_with(SET));
    let kept = before
        .map(|it| it.text.clone())
        .filter(|text| !changed.iter().any(|it| is_on(text, &it.label)));
    let lines = kept.chain(changed.iter().map(what_if::sentence)).collect();
    let entry = written(
        &format!("{}: the figures that were set", earlier.application.title),
        SourceType::Interview,
        lines,
    );
    let set = citable.add(entry, Topic::Given, (SET, first_number(slot)));
    for input in arithmetic::inputs(analysis) {
        let own = Vec::from_iter(
            set.iter()
                .filter(|it| is_on(&it.claim.text, &input.label))
                .map(|it| it.claim.id.clone()),
        );
        if !own.is_empty() {
            input.amount.claims = own;
        }
    }
}

/// Adds the results to the record, as claims that rest on the inputs.
pub fn enter_results(
    citable: &mut CitableClaims,
    application: &mut Application,
    worked: Worked,
    slot: usize,
) {
    let inputs = arithmetic::inputs(&mut application.analysis);
    let mut based_on =
        BTreeSet::from_iter(inputs.into_iter().flat_map(|it| it.amount.claims.clone()));
    if has_scores(&application.analysis) {
        based_on.extend(application.assumptions.first().cloned());
    }
    let title = format!("{}: what code worked out", application.title);
    let entry = written(&title, SourceType::Calculation, worked.sentences);
    for Finding { claim, .. } in
        citable.add(entry, Topic::Calculation, ("calc", first_number(slot)))
    {
        claim.based_on = based_on.iter().cloned().collect();
        application.results.push(claim.id.clone());
    }
    application.workings = Some(worked.workings);
}

fn has_scores(analysis: &Analysis) -> bool {
    matches!(analysis, Analysis::WeightedMatrix(_) | Analysis::KepnerTregoe(_))
}

fn first_number(slot: usize) -> usize {
    (slot + 1) * IDS_PER_SLOT + 1
}

fn written(title: &str, kind: SourceType, lines: Vec<String>) -> Entry {
    let lines = Vec::from_iter(lines.into_iter().map(|line| (None, line)));
    Entry::written("this analysis", title, kind, &lines)
}
