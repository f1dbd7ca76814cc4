//! One recommendation from the frameworks' analyses.

use briefwire_agent::prompt::{LastDraft, claim_line};
use briefwire_agent::{Judged, Prompt, SimpleAgent, unusable};
use briefwire_domain::{Argued, Claim, SectionId, Topic};
use briefwire_protocol::{Delivery, Output, Report};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::Inputs;
use serde_json::{Value, json};

use super::doubts::{self, Doubts};
use super::report;
use crate::types::*;

const INSTRUCTIONS: &str = include_str!("../../prompts/writer.md");

pub async fn write(task: &Task, writing: &Writing) -> Result<Delivery, TaskError> {
    let inputs = Inputs::load(task, &writing.dossier, &writing.ledger).await?;
    let ledger = &inputs.ledger;
    let (mut applications, mut verdicts) = (Vec::new(), Vec::new());
    for blob in &writing.notes {
        let notes: Notes = task.load(blob).await?;
        applications.push(notes.application);
        verdicts.extend(notes.verdicts);
    }
    let grounding: Option<Report> = match &writing.case.material.grounding {
        Some(grounding) => Some(task.load_report(&grounding.paper).await?),
        None => None,
    };
    let Doubts { caveats, ceiling } =
        doubts::of(writing, &applications, &ledger.conflicts, grounding.as_ref());
    let claims = Vec::from_iter(ledger.findings.iter().map(|it| it.claim.clone()));
    let sections = &[SectionId::ExecutiveSummary];
    let last = LastDraft { draft: writing.previous.as_ref(), sections, tokens: 900 };
    let request = &last.request(task, "Give the recommendation.", |_| true).await?;
    let data = &|prompt: &mut Prompt| {
        prompt.nested("analyses", prompt.share(35), &analyses(&applications));
        prompt.block("caveats", prompt.share(10), &caveats);
        prompt.fill("claims", claim_lines(&claims));
    };
    let (checker, claims) = (&inputs.checker(), &claims);
    let check = &|advice: &mut Advice| {
        keep_known_frameworks(advice, &applications);
        checker.retain_supported(advice, claims)
    };
    let worth = &|advice: &Advice| gist(advice, ceiling).map_or(0, |_| advice.citations().len());
    let agent =
        SimpleAgent { instructions: INSTRUCTIONS, request, data, checker, claims, check, worth };
    let Judged { output: advice, rejected, verdicts: own } =
        agent.run(&task.required_model()?).await?;
    verdicts.extend(own);
    let problem = "it has no recommendation, rationale or confidence that passes the check";
    let gist = gist(&advice, ceiling).ok_or_else(|| unusable(problem, &rejected))?;

    let Writing { case, user, ranking, chosen_by, assessments, .. } = writing.clone();
    let caveat = Some(caveats.join("\n\n")).filter(|text| !text.is_empty());
    let mut deliberation = Deliberation {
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
    let mut draft = report::draft(&deliberation, &case.material, &inputs);
    draft.keep_verdicts(&verdicts, deliberation.sentences());
    let draft = task.store(&DecisionDraft { draft, question: case.question, deliberation }).await?;
    let note = format!("confidence {}%", gist.confidence);
    Ok(Delivery {
        caveat,
        rejected,
        ..Delivery::complete(Output::Draft { draft, gist: Some(json!(gist)) }, note)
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
            let names = std::mem::take(&mut comparison.frameworks);
            let has = |own: &str| names.iter().any(|name| own.eq_ignore_ascii_case(name.trim()));
            let named = applications.iter().filter(|it| has(&it.framework) || has(&it.title));
            comparison.frameworks.extend(named.map(|it| it.framework.clone()));
            !comparison.frameworks.is_empty()
        });
    }
}

/// Each framework's conclusion and statements, under its id.
fn analyses(applications: &[Application]) -> Value {
    let of = |it: &Application| json!({"conclusion": it.conclusion, "analysis": it.analysis});
    let mut all = Value::from_iter(applications.iter().map(|it| (&it.framework, of(it))));
    all.as_object_mut().into_iter().flatten().for_each(|(_, own)| _ = keep_statements(own));
    all
}

/// Keeps statements, and the names of what they are about. Amounts and scores reach the writer as
/// claims, which it can cite. False if no statement is left.
fn keep_statements(value: &mut Value) -> bool {
    match value {
        Value::Object(fields) if fields.contains_key("claims") => !fields.contains_key("origin"),
        Value::Object(fields) => {
            fields.retain(|_, field| field.is_string() || keep_statements(field));
            fields.values().any(|field| !field.is_string())
        }
        Value::Array(items) => {
            items.retain_mut(keep_statements);
            !items.is_empty()
        }
        _ => false,
    }
}

/// What the person said, then what code worked out, then the rest.
fn claim_lines(claims: &[Claim]) -> impl Iterator<Item = String> {
    let mut claims = Vec::from_iter(claims.iter().filter(|claim| claim.topic != Topic::Request));
    claims.sort_by_key(|it| (it.topic != Topic::Given, it.topic != Topic::Calculation));
    claims.into_iter().map(|claim| {
        let heading = claim.evidence.iter().flat_map(|it| &it.context).next_back();
        let is_own = matches!(claim.topic, Topic::Given | Topic::Assumption | Topic::Calculation);
        let origin = if is_own { heading.map_or("", |it| &it.quote) } else { "research" };
        claim_line(claim, origin, false)
    })
}

#[test]
fn the_writer_sees_each_statement_under_its_own_option() {
    let option = |name, pro| json!({"option": name, "cons": [], "pros": [{"claims": ["ans1"], "text": pro, "weight": "major"}]});
    let analysis =
        json!({"shape": "pros_cons", "options": [option("Buy", "Fast"), option("Keep", "Free")]});
    let applied = json!([{"framework": "pros-cons", "title": "", "analysis": analysis, "results": [], "assumptions": []}]);
    let mut prompt = Prompt::new(1_000, "");
    let applied = serde_json::from_value::<Vec<_>>(applied).unwrap();
    prompt.nested("analyses", 1_000, &analyses(&applied));
    let expected = "
<analyses>
pros-cons:
  analysis: shape: pros_cons
    options:
      - option: Buy
        pros:
          - [ans1] Fast; weight: major
      - option: Keep
        pros:
          - [ans1] Free; weight: major
</analyses>";
    assert_eq!(prompt.finish(), expected);
}
