//! The judge: a fresh call that sees statements and their source text, and nothing that led to them.
//! A text passes only on a verdict, so a judge that fails lets nothing through.

mod batch;
mod reply;

use std::collections::BTreeMap;

use briefwire_domain::{Argued, Claim, JudgeVerdict, RejectedClaim, RejectionReason, Standard};
use briefwire_evidence::{Checker, CitedText};
use briefwire_runtime::TaskError;

pub(crate) use self::batch::ask;
use crate::LanguageModel;

/// What a judge says of one text.
#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    Supported(JudgeVerdict),
    /// `says` are words of the text, and `words` those of a passage.
    Contradicted {
        says: String,
        words: Vec<String>,
    },
    Missing {
        says: String,
    },
    /// It gave no answer that code could confirm.
    None,
}

/// One agent's judge. It reads each text once, and all that is queued in as few calls as fit. Agents
/// that work at the same time each need their own, or their calls would depend on who came first.
pub struct Judge<'m, M> {
    model: &'m M,
    background: Vec<String>,
    queued: Vec<CitedText>,
    rulings: BTreeMap<CitedText, Ruling>,
}

impl<'m, M: LanguageModel> Judge<'m, M> {
    /// `background` is from [`Checker::background`].
    pub fn new(model: &'m M, background: Vec<String>) -> Self {
        Self { model, background, queued: Vec::new(), rulings: BTreeMap::new() }
    }

    /// Has these texts join the next reading.
    pub fn queue(&mut self, texts: impl IntoIterator<Item = CitedText>) {
        for text in texts {
            if !self.rulings.contains_key(&text) && !self.queued.contains(&text) {
                self.queued.push(text);
            }
        }
    }

    pub fn queue_statements(
        &mut self,
        argued: &mut impl Argued,
        checker: &Checker,
        claims: &[Claim],
    ) {
        argued.retain_statements(&mut |statement| {
            self.queue(checker.cited_statement(&statement, claims));
            true
        });
    }

    /// Reads these texts, and all that are queued.
    pub async fn read(&mut self, texts: Vec<CitedText>) -> Result<(), TaskError> {
        self.queue(texts);
        let texts = std::mem::take(&mut self.queued);
        if !texts.is_empty() {
            let rulings = self.model.judge(&self.background, &texts).await?;
            self.rulings.extend(texts.into_iter().zip(rulings));
        }
        Ok(())
    }

    pub fn ruling(&self, text: &CitedText) -> &Ruling {
        self.rulings.get(text).unwrap_or(&Ruling::None)
    }

    /// The verdict on a text that has been read, or why it may not be delivered.
    pub fn verdict(&self, text: &CitedText) -> Result<&JudgeVerdict, RejectedClaim> {
        let (reason, detail) = match self.ruling(text) {
            Ruling::Supported(verdict) => return Ok(verdict),
            Ruling::Contradicted { words, .. } => (
                RejectionReason::Contradicted,
                format!("the judge finds that its source says otherwise: “{}”", words.join(" … ")),
            ),
            Ruling::Missing { says } => (
                RejectionReason::Unsupported,
                format!("the judge finds that its sources do not state this: “{says}”"),
            ),
            Ruling::None => {
                (RejectionReason::Unjudged, "the judge gave no verdict on it".to_owned())
            }
        };
        Err(RejectedClaim { text: text.shown.clone(), reason, detail })
    }

    /// Removes each statement that the judge does not support, and says why.
    pub async fn retain_statements(
        &mut self,
        argued: &mut (impl Argued + Send),
        checker: &Checker<'_>,
        claims: &[Claim],
    ) -> Result<Vec<RejectedClaim>, TaskError> {
        self.queue_statements(argued, checker, claims);
        self.read(Vec::new()).await?;
        let mut rejected = Vec::new();
        argued.retain_statements(&mut |statement| {
            let text = checker.cited_statement(&statement, claims);
            text.is_none_or(|text| self.verdict(&text).map_err(|it| rejected.push(it)).is_ok())
        });
        Ok(rejected)
    }

    /// Keeps those of some names, searches or the like that assert nothing.
    pub async fn retain_labels(&mut self, labels: &mut Vec<String>) -> Result<(), TaskError> {
        self.read(labels.iter().map(|it| CitedText::label(it)).collect()).await?;
        labels.retain(|label| self.verdict(&CitedText::label(label)).is_ok());
        Ok(())
    }

    /// All that it has given on statements.
    pub fn verdicts(&self) -> Vec<JudgeVerdict> {
        let given = self.rulings.values().filter_map(|ruling| match ruling {
            Ruling::Supported(verdict) if verdict.standard != Standard::Label => {
                Some(verdict.clone())
            }
            _ => None,
        });
        given.collect()
    }
}
