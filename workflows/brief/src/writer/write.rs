//! One draft, by either engine.

use briefwire_agent::LanguageModel;
use briefwire_domain::{Draft, RejectedClaim, SectionId};
use briefwire_evidence::Checker;
use briefwire_questions::Answered;
use briefwire_runtime::TaskError;
use briefwire_writing::fact_base::FactBase;
use briefwire_writing::wording::{counted, list};

use crate::writer::assemble::{Authorship, assemble};
use crate::writer::compose::compose;
use crate::writer::model::{Writer, Written};
use crate::writer::tables;

/// A few dropped sentences are the check at work. This many say something about the model.
const MANY_DROPPED: usize = 5;

pub struct DraftResult {
    pub draft: Draft,
    pub rejected: Vec<RejectedClaim>,
    pub caveat: Option<String>,
}

pub fn from_evidence(fact_base: &FactBase, checker: &Checker, own: Answered) -> DraftResult {
    let (draft, rejected) =
        assemble((compose(fact_base), own.sections), &Authorship::Code, fact_base, checker);
    DraftResult { draft, rejected, caveat: None }
}

/// Code writes each section that the model leaves empty, loses to the check, or is not paid for.
pub async fn with_model(
    writer: &Writer<'_, impl LanguageModel>,
    own: Answered,
) -> Result<DraftResult, TaskError> {
    let stand_in = compose(writer.fact_base);
    let kept = writer.revision.kept(writer.fact_base, &stand_in);
    let Written {
        mut prose,
        mut rejected,
        mut verdicts,
        unpaid,
        confidence,
        replies,
        faulty_replies,
    } = writer.write(&kept).await?;
    let mut replaced = Vec::new();
    for (id, parts) in stand_in {
        let has_content = !parts.is_empty() || !tables::of(id, writer.fact_base).is_empty();
        if !prose.contains_key(&id) && !kept.contains_key(&id) && has_content {
            prose.insert(id, parts);
            replaced.push(id);
        }
    }
    let (unpaid, failed): (Vec<SectionId>, Vec<SectionId>) =
        replaced.iter().partition(|id| unpaid.contains(id));
    let unpaid = written_by_code("The budget did not cover", &unpaid);
    let failed = written_by_code("The model gave no text that passed the check for", &failed);
    let is_habit = faulty_replies * 2 > replies;
    let unreliable = match rejected.len() {
        0 if is_habit && faulty_replies == replies => Some(
            "Each of the model's replies held a statement that failed the check against the \
             sources. All were fixed before they reached the brief."
                .to_owned(),
        ),
        dropped @ 1.. if is_habit || dropped >= MANY_DROPPED => Some(format!(
            "{dropped} of the model's sentences failed the check against the sources and {} left out.",
            if dropped == 1 { "was" } else { "were" }
        )),
        _ => None,
    };
    let caveat =
        [unpaid, failed, unreliable].into_iter().flatten().reduce(|a, b| format!("{a} {b}"));
    let by = Authorship::Model { replaced, kept, confidence };
    let (mut draft, dropped) =
        assemble((prose, own.sections), &by, writer.fact_base, writer.checker);
    verdicts.extend(own.verdicts);
    verdicts.extend(writer.revision.previous.into_iter().flat_map(|it| it.verdicts.clone()));
    draft.keep_verdicts(&verdicts, Vec::new());
    rejected.extend(dropped.into_iter().chain(own.rejected));
    Ok(DraftResult { draft, rejected, caveat })
}

fn written_by_code(cause: &str, sections: &[SectionId]) -> Option<String> {
    let titles: Vec<_> = sections.iter().map(|id| id.title()).collect();
    let (count, titles) = (counted(sections.len(), "section"), list(&titles));
    let them = if sections.len() == 1 { "it" } else { "them" };
    let caveat =
        format!("{cause} {count}, so code wrote {them} from the evidence alone: {titles}.");
    (!sections.is_empty()).then_some(caveat)
}
