//! A decision's figures as a form, beside what follows from them.

use std::collections::BTreeMap;

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use briefwire_client::tokens::new_request_id;
use briefwire_client::what_if::read_figure;
use briefwire_runtime::Figures;
use minijinja::context;

use super::page::{data, render};
use super::posted::PostedForm;
use crate::access::Access;
use crate::problem::Problem;

/// The form's field for a figure is this and its id.
const FIGURE: &str = "figure:";

type Typed = Vec<(String, String)>;

fn figures(typed: &Typed) -> Result<Figures, Problem> {
    let given = typed
        .iter()
        .filter(|it| !it.1.trim().is_empty())
        .filter_map(|(name, text)| Some((name.strip_prefix(FIGURE)?, text)));
    given.map(|(id, text)| Ok((id.to_owned(), read_figure(text)?))).collect()
}

pub async fn show(
    access: Access,
    Path(id): Path<String>,
    Query(typed): Query<Typed>,
) -> Result<Response, Problem> {
    page(&access, &id, &typed, None).await
}

/// Figures that do not work out leave the report's results in place, under the reason.
async fn page(
    access: &Access,
    id: &str,
    typed: &Typed,
    refusal: Option<Problem>,
) -> Result<Response, Problem> {
    let opened = access.open(id).await?;
    let (worked, problem) = match async { access.what_if(&opened, &figures(typed)?).await }.await {
        Ok(worked) => (worked, refusal),
        Err(problem) => (access.what_if(&opened, &Figures::new()).await?, Some(problem)),
    };
    let content = context! {
        run => data(opened.summary()),
        calculations => data(worked.calculations),
        typed => data(BTreeMap::from_iter(typed.iter().cloned())),
        problem => data(problem),
        key => new_request_id(),
    };
    Ok(render("what-if", Some(&access.viewer), content))
}

pub async fn rerun(Path(id): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    let (access, typed) = (&posted.access, &posted.fields);
    if posted.get("rerun").is_none() {
        return page(access, &id, typed, None).await;
    }
    match async {
        access.rerun_with(&id, &figures(typed)?, posted.get("key").map(str::to_owned)).await
    }
    .await
    {
        Ok(receipt) => Ok(Redirect::to(&format!("/runs/{}", receipt.run_id)).into_response()),
        Err(problem) => {
            Ok((problem.status(), page(access, &id, typed, Some(problem)).await?).into_response())
        }
    }
}
