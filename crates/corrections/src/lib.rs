//! People's corrections, as they change the claims that a result is written from. How they are kept is
//! the client's business, and how they are shown the renderer's. Start with [`apply`].

use std::collections::BTreeMap;

use briefwire_agent::Judge;
use briefwire_domain::{Claim, ClaimId, Finding, Ledger, Source, text_digest};
use briefwire_protocol::{
    CONTRADICTED, CorrectedClaim, Correction, Corrections, Dossier, EditAction,
};
use briefwire_runtime::{Task, TaskError, unless_retryable};
use briefwire_writing::Inputs;
use briefwire_writing::wording::day;
use chrono::{DateTime, Utc};

/// Strikes what the run's corrections strike. Gives their replacements, and any caveat.
pub async fn apply<'a>(
    task: &Task,
    all: impl IntoIterator<Item = &'a mut Vec<Finding>>,
    dossier: &Dossier,
) -> Result<(Vec<Finding>, Option<String>), TaskError> {
    let mut struck = strike(all, &task.assignment.binding.corrections, dossier);
    let questions = std::mem::take(&mut struck.questions).into_values();
    let caveat = questions.reduce(|all, one| format!("{all}\n\n{one}"));
    Ok((replacements(task, struck, dossier).await?, caveat))
}

#[derive(Default)]
pub struct Struck {
    /// Each claim that has a replacement, with the new words as its text.
    reworded: Vec<Claim>,
    /// For each correction that newer evidence goes against.
    questions: BTreeMap<DateTime<Utc>, String>,
}

impl Struck {
    /// Removes what people have struck, and all that rests on it.
    fn take_from(
        &mut self,
        findings: &mut Vec<Finding>,
        corrections: &Corrections,
        sources: &[&Source],
    ) {
        let mut removed = Vec::new();
        for (correction, claim) in corrections.struck() {
            let is_it = |it: &Finding| {
                !it.claim.id.is_corrected() && claim.is_like(&CorrectedClaim::of(it))
            };
            // Those who corrected this very result have seen all of its evidence.
            let mut newer = findings
                .iter()
                .filter(|it| is_it(it))
                .filter_map(|it| newer_source(it, (correction, claim), sources));
            if let Some(source) = newer.next().filter(|_| !corrections.own.contains(correction)) {
                let question = format!(
                    "{CONTRADICTED}, {}, repeats what was corrected on {}, so the statement stands here. Confirm it, or correct it again. {}",
                    source.title,
                    day(correction.at.date_naive()),
                    correction.deed()
                );
                self.questions.insert(correction.at, question);
                continue;
            }
            let struck = Vec::from_iter(findings.extract_if(.., |it| is_it(it)).map(|it| it.claim));
            let new_text =
                correction.text.clone().filter(|_| correction.action == EditAction::Replace);
            let quoted = struck.iter().find(|it| !it.evidence.is_empty());
            self.reworded
                .extend(quoted.zip(new_text).map(|(old, text)| Claim { text, ..old.clone() }));
            removed.extend(struck.into_iter().map(|it| it.id));
        }
        while let Some(id) = removed.pop() {
            removed.extend(
                findings.extract_if(.., |it| it.claim.based_on.contains(&id)).map(|it| it.claim.id),
            );
        }
    }
}

pub fn strike<'a>(
    all: impl IntoIterator<Item = &'a mut Vec<Finding>>,
    corrections: &Corrections,
    dossier: &Dossier,
) -> Struck {
    let (mut struck, sources) =
        (Struck::default(), Vec::from_iter(dossier.sources.iter().map(|it| &it.source)));
    all.into_iter().for_each(|findings| struck.take_from(findings, corrections, &sources));
    struck
}

/// One that says it in words that the person has not seen, and is dated after all that they had.
fn newer_source<'a>(
    finding: &Finding,
    (correction, claim): (&Correction, &CorrectedClaim),
    sources: &[&'a Source],
) -> Option<&'a Source> {
    let known_to = claim.evidence_to.unwrap_or(correction.at.date_naive());
    let unseen =
        finding.claim.evidence.iter().filter(|it| !claim.quotes.contains(&text_digest(&it.quote)));
    let mut cited =
        unseen.filter_map(|quote| sources.iter().copied().find(|it| it.id == quote.source));
    cited.find(|source| source.published > Some(known_to))
}

/// Those that the struck claims' own quotes bear out. Code alone cannot read meaning, so without a
/// judge only the source's very words pass. The rest are shown as their authors' statements.
pub async fn replacements(
    task: &Task,
    struck: Struck,
    dossier: &Dossier,
) -> Result<Vec<Finding>, TaskError> {
    let mut reworded = struck.reworded;
    reworded.dedup_by(|one, other| one.text == other.text);
    let finding = |(old, number): (Claim, usize)| {
        let new = Claim::fact(
            ClaimId::prefixed(ClaimId::CORRECTED, number),
            old.topic,
            old.text,
            old.evidence,
        );
        Finding {
            claim: Claim { section: old.section, as_of: old.as_of, ..new },
            facts: Vec::new(),
            detail: None,
        }
    };
    let findings = Vec::from_iter(reworded.into_iter().zip(1..).map(finding));
    if findings.is_empty() {
        return Ok(findings);
    }
    let ledger = Ledger { findings, ..Ledger::default() };
    let mut inputs =
        Inputs { dossier: dossier.clone(), ledger, sources: Vec::new(), texts: Vec::new() };
    inputs.load_quoted(task).await?;
    let checker = inputs.checker();
    let (mut findings, _) = checker.admit(inputs.ledger.findings.clone());
    if let Some(model) = task.model()? {
        let mut judge = Judge::new(&model, checker.background(&[]));
        let claims = Vec::from_iter(findings.iter().map(|it| it.claim.clone()));
        let cited = |claim: &Claim| checker.cited_sentence(&claim.sentence(), &claims);
        // What a judge that fails leaves unread gets no verdict.
        _ = unless_retryable(judge.read(claims.iter().map(cited).collect()).await)?;
        for Finding { claim, .. } in &mut findings {
            claim.verdict = judge.verdict(&cited(claim)).ok().cloned().map(Box::new);
        }
        findings.retain(|it| it.claim.verdict.is_some());
    } else {
        findings.retain(|it| {
            !it.claim.text.contains(['“', '…']) && it.claim.is_quoted_by(&it.claim.text)
        });
        // Without the marks, a source's "we" would read as the reader's own firm.
        findings
            .iter_mut()
            .for_each(|it| it.claim.text = format!("Its source says: “{}”", it.claim.text));
    }
    Ok(findings)
}
