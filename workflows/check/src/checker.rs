//! The checker's task. Code reads each statement first, and a judge can only find more fault.

mod lookup;
mod memo;
mod sources;
#[cfg(test)]
mod tests;
mod verdict;

use briefwire_agent::{Judge, Ruling};
use briefwire_domain::Standard;
use briefwire_evidence::{CitedText, Entry, Library, Reading};
use briefwire_protocol::{Delivery, FailureClass, Output};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_writing::wording::counted;

use self::lookup::{Found, Lookup};
use self::memo::Sentence;
use self::sources::Sources;
use crate::report;
use crate::types::{
    CheckStatus, CheckTask, Checked, MAX_STATEMENTS, Memo, Outcome, Statement, Verdict,
};

/// A statement, with what code has made of it.
struct Examined {
    sentence: Sentence,
    found: Found,
    reading: Reading,
}

pub async fn check(task: &Task, order: &CheckTask) -> Result<Delivery, TaskError> {
    let Sources { memo, library, quoted, dossier } = Sources::load(task, order).await?;
    let sentences = memo::sentences(&memo);
    if sentences.len() > MAX_STATEMENTS {
        let (name, count) = (&memo.source.name, sentences.len());
        let problem = format!(
            "{name} has {count} statements and the limit is {MAX_STATEMENTS}; check it in parts"
        );
        return Err(TaskError::new(FailureClass::Input, problem));
    }
    task.progress(format!("checking {}", counted(sentences.len(), "statement"))).await;
    let (examined, library) =
        blocking(move || (examine(sentences, &library, quoted), library)).await?;
    let (mut rulings, mut budget_reached) = (vec![Ruling::None; examined.len()], false);
    let model = task.model()?;
    if let Some(model) = &model {
        let texts = Vec::from_iter(examined.iter().map(|it| it.for_the_judge(&library)));
        let mut judge = Judge::new(model, library.checker().background(&[]));
        match judge.read(texts.iter().flatten().cloned().collect()).await {
            // The run tells the reader.
            Err(TaskError::Failed(failure)) if failure.class == FailureClass::Budget => {
                budget_reached = true
            }
            outcome => outcome?,
        }
        let ruling = |(text, examined): (&Option<CitedText>, &Examined)| match text {
            Some(text) => judge.ruling(text).clone(),
            None => Ruling::Missing { says: examined.sentence.reads_as.clone() },
        };
        rulings = texts.iter().zip(&examined).map(ruling).collect();
    }
    let judge = task.assignment.binding.model_of(task.agent.role).to_string();
    let statement = |(examined, ruling)| verdict::statement(examined, ruling, &judge, &library);
    let statements = Vec::from_iter(examined.into_iter().zip(rulings).map(statement));
    let (status, caveat) =
        (CheckStatus::of(&statements), caveat(&memo, &statements, model.is_some()));
    let memo = Memo { name: memo.source.name, text: memo.document.text };
    let draft = report::draft(Outcome { memo, statements }, &library, dossier.gaps.clone());
    let (notes, dossier, draft) =
        (status.to_string(), task.store(&dossier).await?, task.store(&draft).await?);
    Ok(Delivery {
        caveat,
        budget_reached,
        ..Delivery::complete(Output::own(&Checked { dossier, draft, status }), notes)
    })
}

/// `quoted` are passages to look at besides those that a search finds.
fn examine(
    sentences: Vec<Sentence>,
    library: &Library,
    quoted: Vec<briefwire_domain::Evidence>,
) -> Vec<Examined> {
    let (lookup, checker) = (Lookup::new(library, quoted), library.checker());
    let examine = |sentence: Sentence| {
        let found = lookup.find(&sentence);
        Examined {
            reading: checker.read_against(&sentence.reads_as, &found.lines),
            sentence,
            found,
        }
    };
    sentences.into_iter().map(examine).collect()
}

impl Examined {
    /// None if no passage bears on it at all.
    fn for_the_judge(&self, library: &Library) -> Option<CitedText> {
        let Sentence { reads_as, context, .. } = &self.sentence;
        let shown =
            if context.is_empty() { reads_as.clone() } else { format!("{{{context}}} {reads_as}") };
        let passages = self.found.for_the_judge(&self.reading);
        (!passages.is_empty())
            .then(|| library.checker().quoting(&shown, Standard::Judgement, passages))
    }
}

fn caveat(memo: &Entry, statements: &[Statement], has_judge: bool) -> Option<String> {
    let (name, CheckStatus { contradicted, not_found, unjudged, .. }) =
        (&memo.source.name, CheckStatus::of(statements));
    let is_unread = |it: &Statement| it.verdict == Verdict::Unjudged && it.evidence.is_empty();
    let nothing = match statements {
        [] => Some(format!("{name} has no statement that can be checked.")),
        _ if !has_judge && statements.iter().all(is_unread) => Some(format!(
            "{name} has no statement that can be checked without a model: none has a figure or a quotation."
        )),
        _ => None,
    };
    let all = counted(statements.len(), "statement");
    let faults = (contradicted + not_found > 0).then(|| {
        format!("Of {all}, the sources contradict {contradicted} and do not show {not_found}.")
    });
    let silent = (has_judge && unjudged > 0)
        .then(|| format!("The judge gave no verdict on {}.", counted(unjudged, "statement")));
    Some(Vec::from_iter([nothing, faults, silent].into_iter().flatten()).join("\n\n"))
        .filter(|it| !it.is_empty())
}
