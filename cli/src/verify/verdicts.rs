//! What each statement of a bundle rests on, and whether each verdict still has its statement.

use std::collections::BTreeMap;

use briefwire_domain::{Claim, JudgeVerdict, Section, Sentence, VerdictIndex};
use briefwire_protocol::{ModelId, Report};
use serde::Serialize;

use super::Verification;

/// Each claim and sentence is counted once.
#[derive(Debug, Default, Serialize)]
pub struct Grounds {
    /// The words of a source.
    pub verbatim: usize,
    pub printed_by_code: usize,
    /// By the model that judged them.
    pub judged: BTreeMap<String, usize>,
    /// A model may have written them, before there was a judge.
    pub not_judged: usize,
    /// False for a bundle from before there was a judge.
    pub has_verdicts: bool,
}

impl Grounds {
    pub fn lines(&self) -> Vec<String> {
        let judged = self.judged.iter().map(|(model, count)| format!("{count} judged by {model}"));
        let counts = [
            format!("{} verbatim", self.verbatim),
            format!("{} printed by code", self.printed_by_code),
        ];
        let rest = Vec::from_iter(
            judged.chain((self.not_judged > 0).then(|| format!("{} not judged", self.not_judged))),
        );
        let rest =
            if rest.is_empty() { "none judged by a model".to_owned() } else { rest.join(", ") };
        let old =
            "This bundle is from before Briefwire had a judge, so its sentences were not judged.";
        let limit = "This command checks quotes, figures and that each verdict belongs to its sentence. It cannot itself check meaning.";
        let notes =
            (!self.has_verdicts).then_some(old).into_iter().chain([limit]).map(str::to_owned);
        [format!("Statements: {}, {rest}.", counts.join(", "))].into_iter().chain(notes).collect()
    }
}

impl Verification {
    /// `further` are the statements that are neither claims nor in the draft's sections or table.
    pub(super) fn check_verdicts(
        &mut self,
        report: &Report,
        has_verdicts: bool,
        further: &[Sentence],
    ) {
        let draft = &report.draft;
        let index = VerdictIndex::new(&draft.verdicts, &draft.claims);
        let cells =
            draft.comparison.iter().flat_map(|row| row.cells.values()).map(|it| &it.sentence);
        let claims = Vec::from_iter(draft.claims.iter().map(Claim::sentence));
        let sentences = draft
            .sections
            .iter()
            .flat_map(Section::sentences)
            .chain(cells)
            .chain(further)
            .chain(&claims);
        let may_be_a_models = !has_verdicts && report.engine != ModelId::EvidenceOnly.to_string();
        let (mut grounds, mut used) = (Grounds { has_verdicts, ..Grounds::default() }, Vec::new());
        for sentence in sentences.filter(|it| it.is_statement()) {
            let verdicts = index.on(sentence);
            let mut cited = sentence.claims.iter().filter_map(|id| draft.claim(id));
            *match verdicts.first() {
                Some(verdict) => grounds.judged.entry(verdict.model.clone()).or_default(),
                None if cited.any(|it| it.is_quoted_by(&sentence.text)) => &mut grounds.verbatim,
                None if may_be_a_models => &mut grounds.not_judged,
                None => &mut grounds.printed_by_code,
            } += 1;
            used.extend(verdicts.into_iter().map(std::ptr::from_ref));
        }
        used.sort();
        for claim in &draft.claims {
            if claim
                .verdict
                .as_deref()
                .is_some_and(|own| !index.on(&claim.sentence()).contains(&own))
            {
                self.add(
                    [&claim.id],
                    "its verdict was given on other words or other evidence".to_owned(),
                );
            }
        }
        for JudgeVerdict { assertions, .. } in
            draft.verdicts.iter().filter(|it| used.binary_search(&std::ptr::from_ref(*it)).is_err())
        {
            let opening = assertions.first().map_or("", |it| &it.says);
            self.add([], format!("the sentence that was judged on {opening:?} has since been changed or removed, or cites other evidence"));
        }
        self.statements = grounds;
    }
}
