//! One recommendation from the frameworks' analyses.

use briefwire_agent::prompt::{failure_line, tagged};
use briefwire_domain::{
    Argued, Claim, Draft, Ledger, RejectedClaim, SectionId, Topic, in_turns, outline,
};
use briefwire_evidence::Checker;
use briefwire_protocol::{Delivery, Dossier, FailureClass, Output, Report};
use briefwire_runtime::{Checked, Task, TaskError};
use briefwire_text::prose::estimate_tokens;
use serde_json::json;

use super::doubts::{self, Doubts};
use super::report;
use crate::types::*;

const INSTRUCTIONS: &str = include_str!("../../prompts/writer.md");
const MEND: &str = "Your last reply lost the statements under <failed>. Give the whole reply again, with each mended.";

pub async fn write(task: &Task, writing: &Writing) -> Result<Delivery, TaskError> {
    let (dossier, ledger): (Dossier, Ledger) =
        (task.load(&writing.dossier).await?, task.load(&writing.ledger).await?);
    let (sources, texts) = briefwire_writing::quoted_texts(task, &dossier, &ledger).await?;
    let mut applications = Vec::new();
    for blob in &writing.notes {
        applications.push(task.load::<Notes>(blob).await?.application);
    }
    let grounding: Option<Report> = match &writing.case.material.grounding {
        Some(grounding) => Some(task.load_report(&grounding.paper).await?),
        None => None,
    };
    let Doubts { caveats, ceiling } =
        doubts::of(writing, &applications, &ledger.conflicts, grounding.as_ref());
    let claims = Vec::from_iter(ledger.findings.iter().map(|it| it.claim.clone()));
    let papers = Papers {
        applications: &applications,
        claims: &claims,
        caveats: &caveats,
        request: request(task, writing).await?,
    };

    let model = task.required_model()?;
    let budget = model.input_budget().saturating_sub(estimate_tokens(INSTRUCTIONS));
    let check = |mut advice: Advice| {
        let checker =
            Checker::new(&dossier.target, sources.iter().zip(texts.iter().map(String::as_str)));
        let rejected = checker.sift(&mut advice, &claims);
        keep_known_frameworks(&mut advice, &applications);
        let worth = gist(&advice, ceiling).map_or(0, |_| advice.citations().len());
        Checked { reply: advice, rejected, worth }
    };
    let Checked { reply: advice, rejected, .. } =
        model.ask_and_mend(INSTRUCTIONS, |failures| papers.prompt(failures, budget), check).await?;
    let gist = gist(&advice, ceiling).ok_or_else(|| {
        let cause =
            rejected.first().map(|first| format!(" ({})", first.detail)).unwrap_or_default();
        TaskError::new(
            FailureClass::InvalidOutput,
            format!(
                "it has no recommendation, rationale or confidence that passes the check{cause}"
            ),
        )
    })?;

    let Writing { case, user, ranking, chosen_by, assessments, .. } = writing.clone();
    let caveat = Some(caveats.join("\n\n")).filter(|text| !text.is_empty());
    let deliberation = Deliberation {
        title: case.title,
        user,
        from_run: case.material.grounding.as_ref().map(|it| it.run_id.clone()),
        ranking,
        selected_frameworks: case.frameworks,
        chosen_by,
        assessments,
        exchanges: case.exchanges,
        agent_reports: applications,
        final_recommendation: FinalRecommendation {
            advice,
            caveats,
            confidence_score: gist.confidence,
            confidence_ceiling: ceiling,
        },
    };
    let draft = report::draft(&deliberation, &case.material, dossier.target, &sources, ledger);
    let draft = task.store(&DecisionDraft { draft, question: case.question, deliberation }).await?;
    let said = format!("confidence {}%", gist.confidence);
    Ok(Delivery {
        caveat,
        rejected,
        ..Delivery::complete(Output::Draft { draft, gist: Some(json!(gist)) }, said)
    })
}

/// None for advice that lacks one of its main parts.
fn gist(advice: &Advice, ceiling: u8) -> Option<Gist> {
    let recommendation = advice.recommendation.as_ref().filter(|_| !advice.rationale.is_empty())?;
    Some(Gist {
        recommendation: recommendation.text.trim().to_owned(),
        confidence: advice.confidence.as_ref()?.value.min(ceiling),
    })
}

/// No view is put in the mouth of a framework that did not deliver.
fn keep_known_frameworks(advice: &mut Advice, applications: &[Application]) {
    for comparisons in [&mut advice.agreements, &mut advice.differences] {
        comparisons.retain_mut(|comparison| {
            let is_named = |it: &&Application| {
                comparison.frameworks.iter().any(|name| {
                    [&it.framework, &it.title]
                        .iter()
                        .any(|own| own.eq_ignore_ascii_case(name.trim()))
                })
            };
            comparison.frameworks =
                applications.iter().filter(is_named).map(|it| it.framework.clone()).collect();
            !comparison.frameworks.is_empty()
        });
    }
}

/// With the last draft and the gate's instructions, if it was sent back.
async fn request(task: &Task, writing: &Writing) -> Result<String, TaskError> {
    let wanted = &task.assignment.revision_instructions;
    let Some(previous) = writing.previous.as_ref().filter(|_| !wanted.is_empty()) else {
        return Ok("Give the recommendation.".to_owned());
    };
    let previous: Draft = task.load(previous).await?;
    let lines = previous
        .section(SectionId::ExecutiveSummary)
        .into_iter()
        .flat_map(|it| it.markdown.lines());
    let wanted = String::from_iter(wanted.iter().map(|it| format!("\n- {}", it.instruction)));
    // The number keeps a second review with the same words from getting the first reply.
    Ok(format!(
        "{}\nGive the recommendation. This is draft {}: a reviewer sent the last one back.{wanted}",
        tagged("last_draft", lines.map(str::to_owned), 900),
        task.round()
    ))
}

struct Papers<'a> {
    applications: &'a [Application],
    claims: &'a [Claim],
    caveats: &'a [String],
    request: String,
}

impl Papers<'_> {
    fn prompt(&self, failures: &[RejectedClaim], budget: usize) -> String {
        let of = |it: &Application| {
            let conclusion =
                outline(&it.conclusion).into_iter().map(|line| format!("conclusion{line}"));
            let statements = outline(&it.analysis)
                .into_iter()
                .filter(|line| line.contains("]: ") && !line.contains("origin: "));
            Vec::from_iter(
                conclusion.chain(statements).map(|line| format!("{}: {line}", it.framework)),
            )
        };
        let mut rest = tagged(
            "analyses",
            in_turns(self.applications.iter().map(of)).into_iter(),
            budget * 35 / 100,
        ) + &tagged("caveats", self.caveats.iter().cloned(), budget / 10)
            + &tagged("failed", failures.iter().map(failure_line), budget / 10);
        rest += &format!("\n{}\n{}", self.request, if failures.is_empty() { "" } else { MEND });
        let mut claims =
            Vec::from_iter(self.claims.iter().filter(|claim| claim.topic != Topic::Request));
        claims.sort_by_key(|claim| {
            [Topic::Given, Topic::Calculation].iter().position(|it| *it == claim.topic).unwrap_or(2)
        });
        tagged(
            "claims",
            claims.into_iter().map(line),
            budget.saturating_sub(estimate_tokens(&rest)),
        ) + rest.trim_end()
    }
}

fn line(claim: &Claim) -> String {
    let heading =
        claim.evidence.iter().flat_map(|it| &it.context).next_back().map_or("", |it| &it.quote);
    let origin = match claim.topic {
        Topic::Given | Topic::Assumption | Topic::Calculation => heading,
        _ => "research",
    };
    format!("{} [{origin}]: {}", claim.id, claim.text)
}
