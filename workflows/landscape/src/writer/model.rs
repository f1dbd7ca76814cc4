//! A model's key findings and action items, in place of those that the rules give.

use briefwire_agent::prompt::{failure_line, tagged};
use briefwire_domain::{
    Claim, ClaimId, Draft, Line, Point, RejectedClaim, Resolution, SectionId, Sentence, Topic,
    in_turns, markdown,
};
use briefwire_protocol::BlobRef;
use briefwire_runtime::{Checked, Model, Task, TaskError};
use briefwire_text::prose::estimate_tokens;
use briefwire_writing::wording::stopped;
use schemars::JsonSchema;
use serde::Deserialize;

use super::findings::Item;
use super::portrait::Portrait;
use super::report::Report;
use crate::types::Member;

const INSTRUCTIONS: &str = include_str!("../../prompts/writer.md");
const MEND: &str = "Your last reply lost the sentences under <failed>. Give the whole reply again, with each mended.";
const MOST_TOKENS: usize = 24_000;

#[derive(Deserialize, JsonSchema)]
struct LandscapeView {
    key_findings: Vec<Passage>,
    action_items: Vec<Passage>,
}

#[derive(Deserialize, JsonSchema)]
struct Passage {
    lead: Point,
    support: Vec<Line>,
}

/// Gives a caveat if the rules' own items have to stay.
pub async fn rewrite(
    task: &Task,
    model: &Model,
    report: &mut Report,
    previous: Option<&BlobRef>,
) -> Result<Option<String>, TaskError> {
    let request = request(task, previous).await?;
    let budget =
        model.input_budget().min(MOST_TOKENS).saturating_sub(estimate_tokens(INSTRUCTIONS));
    let check = |LandscapeView { key_findings, action_items }| {
        let (panel, mut rejected) = (report.panel(), Vec::new());
        let mut holds = |it: &Sentence| {
            panel.sentence(it, &report.draft.claims).map_err(|it| rejected.push(it)).is_ok()
        };
        let reply = [key_findings, action_items]
            .map(|passages| Vec::from_iter(passages.iter().filter_map(|it| it.item(&mut holds))));
        Checked { worth: reply.iter().flatten().flatten().count(), reply, rejected }
    };
    let prompt = |failures: &[RejectedClaim]| prompt(report, &request, failures, budget);
    let Checked { reply: [findings, actions], rejected, .. } =
        model.ask_and_mend(INSTRUCTIONS, prompt, check).await?;
    report.rejected = rejected;
    if findings.is_empty() || actions.is_empty() {
        return Ok(Some("The model gave no key finding or no action that passed the check, so code wrote both from the evidence alone.".to_owned()));
    }
    (report.findings, report.actions, report.is_by_model) = (findings, actions, true);
    Ok(None)
}

impl Passage {
    /// None if its lead fails.
    fn item(&self, holds: &mut impl FnMut(&Sentence) -> bool) -> Option<Item> {
        let tidy = |sentence: Sentence| Sentence { text: stopped(&sentence.text), ..sentence };
        let support =
            Vec::from_iter(self.support.iter().map(|it| tidy(it.sentence())).filter(&mut *holds));
        let lead = Some(tidy(self.lead.sentence()).strong()).filter(|lead| holds(lead))?;
        Some([vec![lead], support].concat())
    }
}

/// With the last draft and the gate's instructions, if it was sent back.
async fn request(task: &Task, previous: Option<&BlobRef>) -> Result<String, TaskError> {
    let wanted = &task.assignment.revision_instructions;
    let Some(previous) = previous.filter(|_| !wanted.is_empty()) else {
        return Ok("Give the key findings and the action items.".to_owned());
    };
    let previous: Draft = task.load(previous).await?;
    let own = [SectionId::KeyFindings, SectionId::ActionItems]
        .into_iter()
        .filter_map(|id| previous.section(id));
    Ok(format!(
        "{}\nGive the key findings and the action items. This is draft {}: a reviewer sent the last one back.{}",
        tagged("last_draft", own.flat_map(|it| it.markdown.lines()).map(str::to_owned), 1_500),
        task.round(),
        String::from_iter(wanted.iter().map(|it| format!("\n- {}", it.instruction)))
    ))
}

fn prompt(report: &Report, request: &str, failures: &[RejectedClaim], budget: usize) -> String {
    let draft = &report.draft;
    let cite = |it: &Sentence| {
        format!(
            "[{}] {}",
            Vec::from_iter(it.claims.iter().map(ClaimId::as_str)).join(", "),
            it.text
        )
    };
    let cells = draft.comparison.iter().map(|row| {
        Vec::from_iter(row.cells.iter().map(|(metric, cell)| {
            format!("{}, {}: {}", row.company, metric.label(), cite(&cell.sentence))
        }))
    });
    let conclusions = report.portraits.iter().map(|it| {
        let said = it.verdict.iter().map(&cite);
        let advice = it.implications.iter().map(|item| {
            Vec::from_iter(item.iter().filter(|it| !it.claims.is_empty()).map(cite)).join(" ")
        });
        Vec::from_iter(said.chain(advice).map(|line| format!("{}: {line}", it.name)))
    });
    let missing = report
        .members
        .iter()
        .filter(|it| it.own.error.is_some())
        .map(|it| format!("Nothing is known of {}.", it.name));
    let reader = draft
        .prepared_for
        .as_ref()
        .map(|name| format!("The reader's company is {name}.\n"))
        .unwrap_or_default();
    let rest = tagged("table", in_turns(cells).into_iter(), budget * 35 / 100)
        + &tagged("limits", report.notes.iter().cloned().chain(missing), budget / 20)
        + &tagged("conclusions", in_turns(conclusions).into_iter(), budget / 5)
        + &tagged("failed", failures.iter().map(failure_line), budget / 10)
        + &format!("\n{reader}{request}\n{}", if failures.is_empty() { "" } else { MEND });
    let researched =
        report.members.iter().filter(|it| it.own.error.is_none()).zip(&report.portraits);
    let claims = in_turns(researched.map(|(member, portrait)| claims(member, portrait, draft)));
    tagged("claims", claims.into_iter(), budget.saturating_sub(estimate_tokens(&rest)))
        + rest.trim_end()
}

/// Those that its brief's first page and its battlecard draw on.
fn claims(member: &Member, portrait: &Portrait, draft: &Draft) -> Vec<String> {
    let Portrait {
        verdict,
        summary,
        buyers,
        strengths,
        weaknesses,
        news,
        price_rise,
        implications,
        changes,
        rivals,
        ..
    } = portrait;
    let groups = [verdict, summary, strengths, weaknesses, buyers, news, price_rise]
        .into_iter()
        .chain(implications)
        .chain(changes);
    let sentences = groups.flatten().chain(rivals.iter().map(|(_, said)| said));
    let ids = Vec::from_iter(sentences.flat_map(|it| it.claims.clone()));
    let line = |claim: &Claim| {
        let is_contested = draft
            .conflicts
            .iter()
            .any(|it| it.resolution == Resolution::Contested && it.claims.contains(&claim.id));
        let source = claim.evidence.first().and_then(|quote| draft.source(&quote.source));
        let origin = match source {
            _ if claim.topic == Topic::OurCompany => "our profile".to_owned(),
            Some(it) => format!(
                "{}{}",
                it.source_type.label(),
                it.published.map(|date| date.format(", %Y-%m").to_string()).unwrap_or_default()
            ),
            None => "derived".to_owned(),
        };
        format!(
            "{} [{}; {origin}{}]: {}",
            claim.id,
            member.name,
            if is_contested { "; CONTESTED" } else { "" },
            claim.text
        )
    };
    markdown::support(&ids, &draft.claims).into_iter().map(line).collect()
}
