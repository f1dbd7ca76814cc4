//! A run as it goes, and what a person does about it.

use std::collections::BTreeMap;

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_protocol::{About, Action, AgentTracking, Answers, Decision};
use briefwire_runtime::Console;
use minijinja::{Value, context};

use super::page::{data, render, render_around};
use super::posted::PostedForm;
use crate::access::Access;
use crate::problem::Problem;

/// A form's field for the answer to a question is this and its id.
const ANSWER: &str = "answer:";

pub async fn show(access: Access, Path(id): Path<String>) -> Result<Response, Problem> {
    page(&access, &id, context! { typed => context! {} }).await
}

async fn page(access: &Access, id: &str, form: Value) -> Result<Response, Problem> {
    let opened = match access.open(id).await {
        Err(problem) if problem.is_queued() => {
            return Ok(render("run", Some(&access.viewer), context! { queued => true }));
        }
        opened => opened?,
    };
    let (run, spec) = (opened.tracking().await?, opened.run.spec());
    // A landscape's companies come before all its own tasks.
    let mut stages = BTreeMap::<_, Vec<&AgentTracking>>::new();
    for agent in &run.agents {
        stages
            .entry(agent.run_id.is_none().then(|| spec.plan.depth(&agent.task_id)))
            .or_default()
            .push(agent);
    }

    let workflow = access.gateway.workflows().get(run.workflow.as_str());
    let Console { questions, data: own, .. } =
        workflow.and_then(|it| it.console()).unwrap_or_default();
    let asks = run.escalation.as_ref().is_some_and(|open| !open.questions.is_empty());
    let questions = questions.filter(|_| asks).map(|template| ("questions", template));
    let content = context! {
        heading => opened.run.flow.description().heading,
        question => spec.parameters.question().filter(|_| opened.run.flow.description().about != About::Question),
        stages => data(Vec::from_iter(stages.values())),
        timeline => data(opened.timeline()),
        conversation => data(opened.run.conversation()),
        own => data(own),
        waiting => data(access.waiting_briefs(&opened.run).await),
        quotes => data(opened.disputed_quotes().await),
        run => data(&run),
        ..form
    };
    Ok(render_around("run", questions, Some(&access.viewer), content))
}

/// Goes back to the run, or shows it with what was wrong and what was typed.
async fn after<T>(
    outcome: Result<T, Problem>,
    posted: &PostedForm,
    id: &str,
) -> Result<Response, Problem> {
    match outcome {
        Ok(_) if posted.get("back").is_some() => Ok(Redirect::to("/inbox").into_response()),
        Ok(_) => Ok(Redirect::to(&format!("/runs/{}", briefwire_protocol::RunId::for_request(id)))
            .into_response()),
        Err(problem) => {
            let form = context! { problem => data(&problem), typed => data(posted.typed()) };
            Ok((problem.status(), page(&posted.access, id, form).await?).into_response())
        }
    }
}

pub async fn resolve(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    let resolved = async {
        let action: Action = posted
            .get("action")
            .unwrap_or_default()
            .parse()
            .map_err(|problem| Problem::invalid("action", problem))?;
        let choice = posted
            .get("choice")
            .and_then(|it| it.parse().ok())
            .filter(|_| action == Action::Choose);
        let value = posted.get("value").map(str::to_owned).filter(|_| action == Action::Supply);
        match (action, choice, &value) {
            (Action::Choose, None, _) => {
                return Err(Problem::invalid("choice", "none is picked; pick one first"));
            }
            (Action::Supply, _, None) => {
                return Err(Problem::invalid("value", "it is empty; type it"));
            }
            _ => {}
        }
        let escalation = posted.get("escalation").and_then(|it| it.parse().ok());
        let note = posted.get("note").map(str::to_owned);
        let decision = Decision { action, escalation, choice, value, note, by: None };
        posted.access.resolve(&id, decision).await
    };
    after(resolved.await, &posted, &id).await
}

pub async fn answer(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    // A button that declines comes after its question's text, and takes its place.
    let typed = posted.fields.iter().filter_map(|(name, text)| {
        Some((name.strip_prefix(ANSWER)?.to_owned(), text.trim().to_owned()))
    });
    let mut answers = BTreeMap::from_iter(typed.filter(|(_, text)| !text.is_empty()));
    // A question may be answered by ticking options.
    if let Some(question) = posted.get("selecting") {
        let chosen = Vec::from_iter(posted.all("option"));
        if chosen.is_empty() {
            let problem = Problem::invalid(question, "none is ticked; tick those that you want");
            return after::<()>(Err(problem), &posted, &id).await;
        }
        answers.insert(question.to_owned(), chosen.join(",") + ",");
    }
    let given = Answers { answers, finish: posted.get("finish").is_some() };
    after(posted.access.answer(&id, given).await, &posted, &id).await
}

pub async fn cancel(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    after(posted.access.cancel(&id).await, &posted, &id).await
}

pub async fn refresh(Path(id): Path<String>, posted: PostedForm) -> Result<Redirect, Problem> {
    let receipt = posted.access.refresh(&id, posted.get("key").map(str::to_owned)).await?;
    Ok(Redirect::to(&format!("/runs/{}", receipt.run_id)))
}

pub async fn delete(Path(id): Path<String>, posted: PostedForm) -> Result<Redirect, Problem> {
    posted.access.delete(&id).await.map(|_| Redirect::to("/"))
}
