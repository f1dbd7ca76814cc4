//! The page on which a user chooses their destinations.

use axum::Extension;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use minijinja::{Value, context};

use super::page::{data, render};
use super::posted::Posted;
use crate::access::{Access, Chosen, DestinationRequest};
use crate::problem::Problem;

pub async fn show(Extension(access): Extension<Access>) -> Result<Response, Problem> {
    page(&access, context! {}).await
}

pub async fn choose(Path(kind): Path<String>, posted: Posted) -> Result<Response, Problem> {
    let address = posted.get("address").unwrap_or_default().to_owned();
    let access = &posted.access;
    match access.choose(&kind, DestinationRequest { address }).await {
        Ok(Chosen { secret: Some(secret), .. }) => {
            page(access, context! { sent => kind, secret }).await
        }
        Ok(_) => Ok(Redirect::to("/delivery").into_response()),
        Err(problem) => {
            let form = context! { sent => kind, problem => data(&problem) };
            Ok((problem.code(), page(access, form).await?).into_response())
        }
    }
}

pub async fn remove(Path(kind): Path<String>, posted: Posted) -> Result<Redirect, Problem> {
    posted.access.remove_destination(&kind).await.map(|()| Redirect::to("/delivery"))
}

async fn page(access: &Access, form: Value) -> Result<Response, Problem> {
    let destinations = data(access.destinations().await?);
    Ok(render("delivery", Some(&access.viewer), context! { destinations, ..form }))
}
