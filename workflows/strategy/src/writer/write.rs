//! The narrative, and then the summary and the chapters that follow from it.

use briefwire_domain::{Argued, Draft, Lines, Point, RejectedClaim, SectionId, argument, outline};
use briefwire_protocol::{BlobRef, Delivery, FailureClass, Output};
use briefwire_runtime::{Task, TaskError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Papers;
use super::confidence::{Scale, in_words};
use super::context::Context;
use super::prompt::{self, Block, Prompt};
use super::report::{self, Written};
use crate::types::*;

const MAX_TAKEAWAYS: usize = 5;

#[derive(Clone, Deserialize, JsonSchema)]
struct Narrative {
    paragraphs: Vec<Lines>,
}
argument!(Narrative: paragraphs);

/// The verdict follows its reasons, and the headline follows the verdict.
#[derive(Clone, Deserialize, JsonSchema)]
struct StrategySummary {
    key_takeaways: Vec<Takeaway>,
    critical_risks: Vec<RiskItem>,
    strategic_verdict: StrategicVerdict,
    summary_headline: Option<Point>,
    summary_body: Vec<Lines>,
    recommendations: Recommendations,
    immediate_actions: Vec<ActionItem>,
}
argument!(StrategySummary: key_takeaways, critical_risks, strategic_verdict, summary_headline, summary_body, recommendations, immediate_actions);

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Chapters {
    pub introduction: Chapter,
    pub external_environment: Chapter,
    pub firm_analysis: Chapter,
    pub strategic_position: Chapter,
}
argument!(Chapters: introduction, external_environment, firm_analysis, strategic_position);

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Chapter {
    pub key_insight: Option<Point>,
    pub paragraphs: Vec<Lines>,
}
argument!(Chapter: key_insight, paragraphs);

pub async fn report(
    task: &Task,
    papers: &Papers,
    context: Context,
    previous: Option<&BlobRef>,
) -> Result<Delivery, TaskError> {
    let synthesis = papers.bodies().find_map(|body| match body {
        NotesBody::Swot { swot, flags } => Some((swot.clone(), flags.clone())),
        _ => None,
    });
    let (swot, flags) = synthesis.ok_or_else(TaskError::wrong_payload)?;
    let scale = Scale { papers, mode: context.mode };
    let prompt = |instructions, blocks, request| Prompt {
        papers,
        instructions,
        blocks,
        first: swot.citations(),
        request,
    };
    let conclusions = |percent| -> [Block; 2] {
        [("swot", outline(&swot), percent), ("flags", outline(&flags), 5)]
    };

    let blocks = [&conclusions(20)[..], &[prompt::analyses(papers, 30)]].concat();
    let narrating = prompt(
        include_str!("../../prompts/writer/narrative.md"),
        blocks,
        "Give the narrative.".into(),
    );
    let (narrative, mut rejected): (Narrative, _) = narrating.ask(task).await?;

    let previous: Option<Draft> = match previous {
        Some(draft) => Some(task.load(draft).await?),
        None => None,
    };
    let evidence = scale.metadata(&papers.lenses.citations(), Vec::new()).overall;
    let request =
        format!("Confidence in the evidence is {}. Give the summary.", in_words(evidence));
    let story = ("narrative", outline(&narrative.paragraphs), 10);
    let mut blocks =
        [&[story.clone()][..], &conclusions(15), &[prompt::analyses(papers, 18)]].concat();
    let request = with_review(task, previous.as_ref(), None, request, &mut blocks);
    let summing = prompt(include_str!("../../prompts/writer/summary.md"), blocks, request);

    let (chapter_ids, mut blocks) =
        (&SectionId::STRATEGY[1..5], vec![story, prompt::analyses(papers, 40)]);
    let request = with_review(
        task,
        previous.as_ref(),
        Some(chapter_ids),
        "Give the chapters.".into(),
        &mut blocks,
    );
    let writing = Prompt {
        first: Vec::new(),
        ..prompt(include_str!("../../prompts/writer/chapters.md"), blocks, request)
    };
    // A failure waits for the other call, which is paid for either way.
    let (summary, chapters) =
        futures::join!(summing.ask::<StrategySummary>(task), writing.ask::<Chapters>(task));
    let (summary, dropped) = summary?;
    let (executive_summary, advice) =
        executive_summary(summary, &dropped, &flags, &scale, &context)?;
    let (chapters, also_dropped) = match chapters {
        // The chapters still have the analysts' own tables.
        Err(TaskError::Failed(failure))
            if matches!(failure.class, FailureClass::Budget | FailureClass::InvalidOutput) =>
        {
            Default::default()
        }
        chapters => chapters?,
    };
    rejected.extend(dropped.into_iter().chain(also_dropped));

    let caveat = Some(context.caveats().join("\n\n")).filter(|text| !text.is_empty());
    let said = executive_summary.strategic_verdict.verdict.label().to_lowercase();
    let written = Written {
        swot: scale.swot(swot),
        flags,
        narrative: narrative.paragraphs,
        executive_summary,
        advice,
        chapters,
    };
    let date = task.assignment.binding.requested_at.date_naive();
    let draft = task.store(&report::assemble(&scale, context, written, date)).await?;
    Ok(Delivery {
        caveat,
        rejected,
        ..Delivery::complete(Output::Draft { draft, gist: None }, said)
    })
}

/// Adds what the gate asks of these chapters, or with none, of the summary. A prompt that gains
/// nothing stays the same, and is answered from the journal.
fn with_review(
    task: &Task,
    previous: Option<&Draft>,
    chapters: Option<&[SectionId]>,
    request: String,
    blocks: &mut Vec<Block>,
) -> String {
    let wanted =
        task.assignment.revision_instructions.iter().map(|wanted| wanted.instruction.as_str());
    let names = |text: &str, ids: &[SectionId]| ids.iter().any(|id| text.contains(id.title()));
    let own = chapters.unwrap_or(&[SectionId::ExecutiveSummary, SectionId::Recommendations]);
    let is_own = |text: &&str| {
        names(text, own) || (chapters.is_none() && !names(text, &SectionId::STRATEGY[1..5]))
    };
    let wanted: Vec<_> = wanted.filter(is_own).collect();
    let Some(previous) = previous.filter(|_| !wanted.is_empty()) else { return request };
    let sections = own.iter().filter_map(|id| previous.section(*id));
    blocks.push((
        "last_draft",
        sections
            .flat_map(|it| it.markdown.lines())
            .filter(|it| !it.starts_with('|'))
            .map(str::to_owned)
            .collect(),
        15,
    ));
    // The number keeps a second review with the same words from getting the first reply.
    format!(
        "{request} This is draft {}: a reviewer sent the last one back.\n- {}",
        task.round(),
        wanted.join("\n- ")
    )
}

fn executive_summary(
    reply: StrategySummary,
    dropped: &[RejectedClaim],
    flags: &[CoherenceFlag],
    scale: &Scale,
    context: &Context,
) -> Result<(ExecutiveSummary, Recommendations), TaskError> {
    let confidence = scale.metadata(&reply.citations(), context.limits(None));
    let headline = reply.summary_headline.filter(|_| !reply.strategic_verdict.reasoning.is_empty());
    let Some(summary_headline) = headline else {
        let cause = dropped.first().map(|first| format!(" ({})", first.detail)).unwrap_or_default();
        let problem = format!(
            "the summary has no headline, or no reasoning for its verdict, that passes the check{cause}"
        );
        return Err(TaskError::new(FailureClass::InvalidOutput, problem));
    };
    let summary = ExecutiveSummary {
        summary_headline,
        summary_body: reply.summary_body,
        key_takeaways: reply
            .key_takeaways
            .into_iter()
            .take(MAX_TAKEAWAYS)
            .map(|it| scale.traced(it))
            .collect(),
        strategic_verdict: reply.strategic_verdict,
        critical_risks: scale.risks(reply.critical_risks, flags),
        immediate_actions: reply.immediate_actions,
        confidence,
    };
    Ok((summary, reply.recommendations))
}
