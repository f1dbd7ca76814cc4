//! A model's key findings and action items, in place of those that the rules give.

use briefwire_agent::prompt::{LastDraft, cited_line, claim_line, is_contested, origin};
use briefwire_agent::{Judged, Prompt, SimpleAgent};
use briefwire_domain::{
    Argued, Claim, Draft, Line, Point, SectionId, Sentence, Statement, Topic, argument, in_turns,
    markdown,
};
use briefwire_protocol::BlobRef;
use briefwire_runtime::{Model, Task, TaskError};
use briefwire_text::prose::estimate_tokens;
use briefwire_writing::wording::stopped;
use schemars::JsonSchema;
use serde::Deserialize;

use super::findings::Item;
use super::overview::Overview;
use super::report::ReportBuilder;
use crate::types::Member;

const INSTRUCTIONS: &str = include_str!("../../prompts/writer.md");
const MOST_TOKENS: usize = 24_000;

#[derive(Deserialize, JsonSchema)]
struct LandscapeView {
    key_findings: Vec<Passage>,
    action_items: Vec<Passage>,
}
argument!(LandscapeView: key_findings, action_items);

#[derive(Deserialize, JsonSchema)]
struct Passage {
    lead: Point,
    support: Vec<Line>,
}
argument!(Passage: lead, support);

/// Gives a caveat if the rules' own items have to stay.
pub async fn rewrite(
    task: &Task,
    model: &Model,
    report: &mut ReportBuilder,
    previous: Option<&BlobRef>,
) -> Result<Option<String>, TaskError> {
    let sections = &[SectionId::KeyFindings, SectionId::ActionItems];
    let last = LastDraft { draft: previous, sections, tokens: 1_500 };
    let request =
        &last.request(task, "Give the key findings and the action items.", |_| true).await?;
    let (panel, claims) = (&report.panel(), &report.draft.claims);
    let check = &|view: &mut LandscapeView| {
        let mut rejected = Vec::new();
        view.retain_statements(&mut |Statement { claims: ids, kind, texts }| {
            let mut sentences =
                texts.into_iter().map(|(_, text)| Sentence::new(kind, text, ids.clone()));
            sentences.all(|it| {
                it.text.contains(char::is_alphanumeric)
                    && panel.sentence(&it, claims).map_err(|it| rejected.push(it)).is_ok()
            })
        });
        rejected
    };
    let worth = &|view: &LandscapeView| {
        view.key_findings.iter().chain(&view.action_items).map(|it| 1 + it.support.len()).sum()
    };
    let (data, checker) = (&|prompt: &mut Prompt| add_data(prompt, report), &panel.whole);
    let agent =
        SimpleAgent { instructions: INSTRUCTIONS, request, data, checker, claims, check, worth };
    let Judged { output: view, rejected, verdicts } = agent.run(model).await?;
    let [findings, actions] = [view.key_findings, view.action_items]
        .map(|it| Vec::from_iter(it.iter().map(Passage::item)));
    report.rejected = rejected;
    report.draft.verdicts.extend(verdicts);
    if findings.is_empty() || actions.is_empty() {
        return Ok(Some("The model gave no key finding or no action that passed the check, so code wrote both from the evidence alone.".to_owned()));
    }
    (report.findings, report.actions, report.is_by_model) = (findings, actions, true);
    Ok(None)
}

impl Passage {
    fn item(&self) -> Item {
        let sentences = [self.lead.sentence().strong()]
            .into_iter()
            .chain(self.support.iter().map(Line::sentence));
        sentences.map(|it| Sentence { text: stopped(&it.text), ..it }).collect()
    }
}

fn add_data(prompt: &mut Prompt, report: &ReportBuilder) {
    prompt.limit_to(MOST_TOKENS - estimate_tokens(INSTRUCTIONS));
    let draft = &report.draft;
    let cite = |it: &Sentence| cited_line(&it.claims, &it.text);
    let cells = draft.comparison.iter().map(|row| {
        Vec::from_iter(row.cells.iter().map(|(metric, cell)| {
            format!("{}, {}: {}", row.company, metric.label(), cite(&cell.sentence))
        }))
    });
    let conclusions = report.overviews.iter().map(|it| {
        let stated = it.verdict.iter().map(&cite);
        let advice = it.implications.iter().map(|item| {
            Vec::from_iter(item.iter().filter(|it| !it.claims.is_empty()).map(cite)).join(" ")
        });
        Vec::from_iter(stated.chain(advice).map(|line| format!("{}: {line}", it.name)))
    });
    let missing = report
        .members
        .iter()
        .filter(|it| it.own.error.is_some())
        .map(|it| format!("Nothing is known of {}.", it.name));
    if let Some(name) = &draft.prepared_for {
        prompt.line(&format!("The reader's company is {name}."));
    }
    prompt.block("table", prompt.share(35), in_turns(cells));
    prompt.block("limits", prompt.share(5), report.notes.iter().cloned().chain(missing));
    prompt.block("conclusions", prompt.share(20), in_turns(conclusions));
    let claims = report.researched().map(|(member, overview)| claims(member, overview, draft));
    prompt.fill("claims", in_turns(claims));
}

/// Those that its brief's first page and its battlecard draw on.
fn claims(member: &Member, overview: &Overview, draft: &Draft) -> Vec<String> {
    let Overview { verdict, summary, buyers, strengths, weaknesses, news, price_rise, .. } =
        overview;
    let groups = [verdict, summary, strengths, weaknesses, buyers, news, price_rise].into_iter();
    let groups = groups.chain(&overview.implications).chain(&overview.changes);
    let sentences = groups.flatten().chain(overview.rivals.iter().map(|(_, stated)| stated));
    let ids = Vec::from_iter(sentences.flat_map(|it| it.claims.clone()));
    let line = |claim: &Claim| {
        let origin = match claim.topic {
            Topic::OurCompany => "our profile".to_owned(),
            _ => origin(claim.evidence.first().and_then(|quote| draft.source(&quote.source))),
        };
        let origin = format!("{}; {origin}", member.name);
        claim_line(claim, &origin, is_contested(claim, &draft.conflicts))
    };
    markdown::support(&ids, &draft.claims).into_iter().map(line).collect()
}
