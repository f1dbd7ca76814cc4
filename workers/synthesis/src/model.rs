//! The writer with a model: the five sections at once, then the verdict that rests on them.

mod prompt;
mod reply;

use briefwire_evidence::Checker;
use briefwire_runtime::{Model, TaskError};
use briefwire_schemas::{
    Area, FailureClass, Paragraph, Part, RejectedClaim, SectionId, Sentence, SentenceKind,
};
use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use self::prompt::Revision;
use self::reply::{BriefSection, BriefVerdict, SentenceRepairs};
use crate::assemble::Prose;
use crate::material::Material;

/// The part of a model that the writer needs.
pub trait Author: Sync {
    fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> impl Future<Output = Result<T, TaskError>> + Send;

    fn input_budget(&self) -> usize;
}

impl Author for Model {
    async fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> Result<T, TaskError> {
        Model::ask(self, system, user).await
    }

    fn input_budget(&self) -> usize {
        Model::input_budget(self)
    }
}

pub struct Writer<'a, A> {
    pub author: &'a A,
    pub material: &'a Material<'a>,
    pub checker: &'a Checker<'a>,
    pub revision: Revision<'a>,
    /// On a second attempt, a model that is still away costs its sections and not the brief.
    pub is_retry: bool,
}

/// Checked prose. A section of which nothing stood is absent.
#[derive(Default)]
pub struct Written {
    pub prose: Prose,
    /// The sentences that were dropped.
    pub rejected: Vec<RejectedClaim>,
}

impl<A: Author> Writer<'_, A> {
    pub async fn write(&self) -> Result<Written, TaskError> {
        let mut all = Written::default();
        for section in try_join_all(Area::ALL.map(|area| self.section(area))).await? {
            all.prose.extend(section.prose);
            all.rejected.extend(section.rejected);
        }
        let verdict = self.verdict(&all.prose).await?;
        all.prose.extend(verdict.prose);
        all.rejected.extend(verdict.rejected);
        Ok(all)
    }

    async fn section(&self, area: Area) -> Result<Written, TaskError> {
        let id = area.section();
        if !self.material.claims.iter().any(|claim| claim.section == id) {
            return Ok(Written::default());
        }
        let user = prompt::section(area, self.material, self.revision, self.author.input_budget());
        let reply = self.ask::<BriefSection>(prompt::SECTION, &user).await?;
        self.vet(reply.map(|reply| (id, reply.into_parts())).into_iter().collect()).await
    }

    async fn verdict(&self, sections: &Prose) -> Result<Written, TaskError> {
        let budget = self.author.input_budget();
        let user = prompt::verdict(sections, self.material, self.revision, budget);
        let reply = self.ask::<BriefVerdict>(prompt::VERDICT, &user).await?;
        let parts = reply.into_iter().flat_map(BriefVerdict::into_parts);
        let ids = [SectionId::ExecutiveSummary, SectionId::Implications];
        let mut written = self.vet(ids.into_iter().zip(parts).collect()).await?;
        written.prose.retain(|id, parts| {
            *id != SectionId::Implications || matches!(parts.first(), Some(Part::List { .. }))
        });
        Ok(written)
    }

    /// None where the model gave no usable answer and code can write in its place.
    async fn ask<T: JsonSchema + DeserializeOwned + Send>(
        &self,
        system: &str,
        user: &str,
    ) -> Result<Option<T>, TaskError> {
        match self.author.ask(system, user).await {
            Ok(reply) => Ok(Some(reply)),
            Err(TaskError::Failed(failure))
                if failure.class == FailureClass::InvalidOutput
                    || (failure.class == FailureClass::Transient && self.is_retry) =>
            {
                tracing::warn!(cause = failure.message, "the model gave no usable answer");
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn check(&self, sentence: &Sentence) -> Result<(), RejectedClaim> {
        match sentence.kind {
            SentenceKind::Note => Ok(()),
            _ => self.checker.sentence(sentence, &self.material.claims),
        }
    }

    /// Sends the sentences that fail back once, and drops those that are not mended.
    async fn vet(&self, mut prose: Prose) -> Result<Written, TaskError> {
        let failed: Vec<_> = paragraphs(&mut prose)
            .flat_map(|paragraph| &paragraph.sentences)
            .filter_map(|sentence| Some((sentence.clone(), self.check(sentence).err()?)))
            .collect();
        let mut mended: Vec<Option<Sentence>> = vec![None; failed.len()];
        if !failed.is_empty() {
            let user = prompt::repair(&failed, self.material, self.author.input_budget());
            let reply = self.ask::<SentenceRepairs>(prompt::REPAIR, &user).await?;
            for repair in reply.into_iter().flat_map(|reply| reply.repairs) {
                if let Some(slot) = repair.number.checked_sub(1).and_then(|at| mended.get_mut(at)) {
                    *slot = repair.sentence.into_sentence().filter(|s| self.check(s).is_ok());
                }
            }
        }

        let mut rejected = Vec::new();
        let mut outcomes = failed.into_iter().zip(mended).peekable();
        for paragraph in paragraphs(&mut prose) {
            paragraph.sentences.retain_mut(|sentence| {
                match outcomes.next_if(|((failed, _), _)| failed == sentence) {
                    None => {}
                    Some((_, Some(mended))) => {
                        *sentence = Sentence { strong: sentence.strong, ..mended }
                    }
                    Some(((_, rejection), None)) => {
                        rejected.push(rejection);
                        return false;
                    }
                }
                true
            });
        }
        prose.retain(|_, parts| {
            parts.retain_mut(prune);
            !parts.is_empty()
        });
        Ok(Written { prose, rejected })
    }
}

fn paragraphs(prose: &mut Prose) -> impl Iterator<Item = &mut Paragraph> {
    prose.values_mut().flatten().flat_map(|part| match part {
        Part::Paragraph(paragraph) => std::slice::from_mut(paragraph),
        Part::List { items, .. } => items.as_mut_slice(),
        Part::Heading { .. } | Part::Table { .. } => &mut [],
    })
}

/// Removes what dropped sentences left hollow. False if nothing is left.
fn prune(part: &mut Part) -> bool {
    if let Part::List { items, .. } = part {
        // An implication needs a conclusion and something for it to stand on.
        items.retain(|item| {
            item.sentences.len() > 1
                && item.sentences.iter().any(|s| s.kind == SentenceKind::Inference)
        });
    }
    part.sentences().iter().any(|sentence| sentence.kind != SentenceKind::Note)
}
