//! The writer's own claims: each derived figure, with its inputs and its formula.

use std::sync::{Mutex, PoisonError};

use briefwire_domain::{
    Calculation, Claim, ClaimId, Finding, RejectedClaim, Sentence, SentenceKind, Topic, markdown,
};
use briefwire_evidence::{Checker, CitedText};

use crate::fact_base::FactBase;

/// Sections are written at once and add to it in any order, so its ids are provisional.
#[derive(Default)]
pub struct Workings(Mutex<Vec<Claim>>);

impl Workings {
    /// The id of the claim with this calculation. It is checked with each sentence that cites it.
    pub fn add(&self, text: &str, inputs: &[ClaimId], calculation: Calculation) -> ClaimId {
        let mut claims = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let same = |claim: &&Claim| {
            claim.text == text
                && claim.based_on == inputs
                && claim.calculation.as_ref() == Some(&calculation)
        };
        if let Some(claim) = claims.iter().find(same) {
            return claim.id.clone();
        }
        let id = ClaimId::new(ClaimId::WRITER, claims.len() + 1);
        let inputs = inputs.to_vec();
        claims.push(Claim::calculated(id.clone(), Topic::Assessment, text, inputs, calculation));
        id
    }

    pub fn get(&self, id: &ClaimId) -> Option<Claim> {
        let claims = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        claims.iter().find(|claim| &claim.id == id).cloned()
    }
}

impl FactBase<'_> {
    /// A sentence of code's own with one derived figure.
    pub fn calculated(&self, text: String, mut claims: Vec<ClaimId>, formula: String) -> Sentence {
        let calculation = Calculation { formulas: vec![formula], assumptions: Vec::new() };
        claims.push(self.workings.add(&text, &claims, calculation));
        Sentence::new(SentenceKind::Calculated, text, claims)
    }

    /// Checks a sentence, and first the calculations that it cites.
    pub fn check(&self, sentence: &Sentence, checker: &Checker) -> Result<(), RejectedClaim> {
        let own: Vec<_> = sentence.claims.iter().filter_map(|id| self.workings.get(id)).collect();
        if own.is_empty() {
            return checker.sentence(sentence, &self.claims);
        }
        let inputs: Vec<_> =
            own.iter().flat_map(|claim| &claim.based_on).chain(&sentence.claims).cloned().collect();
        let mut claims: Vec<_> =
            markdown::support(&inputs, &self.claims).into_iter().cloned().collect();
        for claim in own {
            let finding = Finding { claim, facts: Vec::new(), detail: None };
            checker.finding(&finding, &claims)?;
            claims.push(finding.claim);
        }
        checker.sentence(sentence, &claims)
    }

    /// A sentence as the judge is to see it, with the calculations that it cites.
    pub fn cited(&self, sentence: &Sentence, checker: &Checker) -> CitedText {
        let own = sentence.claims.iter().filter_map(|id| self.workings.get(id));
        let others = markdown::support(&sentence.claims, &self.claims).into_iter().cloned();
        checker.cited_sentence(sentence, &Vec::from_iter(others.chain(own)))
    }

    /// The calculations that these sentences cite, numbered in their order, as they now cite them.
    pub fn settle<'s>(&self, sentences: impl Iterator<Item = &'s mut Sentence>) -> Vec<Claim> {
        let mut settled: Vec<(ClaimId, Claim)> = Vec::new();
        for id in sentences.flat_map(|sentence| &mut sentence.claims) {
            if let Some((_, claim)) = settled.iter().find(|(provisional, _)| provisional == id) {
                *id = claim.id.clone();
            } else if let Some(mut claim) = self.workings.get(id) {
                claim.id = ClaimId::new(ClaimId::WRITER, settled.len() + 1);
                claim.confidence = self.confidence_of(&claim);
                let provisional = std::mem::replace(id, claim.id.clone());
                settled.push((provisional, claim));
            }
        }
        settled.into_iter().map(|(_, claim)| claim).collect()
    }

    /// Arithmetic is as sure as its weakest input, unless it assumes something.
    fn confidence_of(&self, claim: &Claim) -> f64 {
        const WITH_ASSUMPTION: f64 = 0.7;
        let assumes = claim.calculation.as_ref().is_some_and(|c| !c.assumptions.is_empty());
        let inputs = claim.based_on.iter().filter_map(|id| self.claim(id));
        inputs.map(|c| c.confidence).fold(if assumes { WITH_ASSUMPTION } else { 1.0 }, f64::min)
    }
}
